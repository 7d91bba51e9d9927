"""Charts as people lay them out."""

import csv
import re
from datetime import datetime
from itertools import product
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from analyzer import (
    CardSharks,
    CatchAWave,
    Chart,
    Choose,
    Draw,
    Game,
    Settle,
    Shoe,
    Wager,
    evaluate,
    load_chart,
    published_strategy,
    save_chart,
    simple_chart,
    workbook,
)
from analyzer.command.strategies import strategy_in
from analyzer.files.text import decode
from analyzer.games import HiLo, RedDog
from tests.cases import examples

SAMPLES = Path(__file__).parent / "charts"
TABLES = Path(__file__).parents[2] / "tables"
SHARKS, WAVE = CardSharks(), CatchAWave()
SHORT_WAVE = CatchAWave(wave_cards=3, wave_pays=2)
RANKS = [*map(str, range(2, 11)), *"JQKA"]
RANGES = (SAMPLES / "sharks-ranges.csv").read_text("utf-8")

# The right value, read without our reader. It differs when `card` and `dealer` change places.
WAVE_FILE = TABLES / "catch-a-wave-8-decks-pays-6-chart.csv"
WAVE_ROWS = list(csv.reader(WAVE_FILE.read_text().splitlines()))[2:]
PLAYS = {(h, c, d): p for h, c, *row in WAVE_ROWS for d, p in zip(RANKS, row, strict=True)}
SWAPPED = [[h, d, *(PLAYS[h, c, d] for c in RANKS)] for h, d in product("123456", RANKS)]


def load(rows, game):
    text = rows if isinstance(rows, str) else "\n".join(map(",".join, rows))
    Path("mine.csv").write_text(text, "utf-8")
    return load_chart("mine.csv", game)


def load_book(rows, game, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    book.save("mine.xlsx")
    return load_chart("mine.xlsx", game)


def as_text(chart):
    return {tuple(map(str, cell)): play for cell, play in chart.items()}


def turned(rows):
    return list(zip(*rows, strict=True))


def blocks(top, rows=WAVE_ROWS):
    """Each number of cards held gets the rows that `top` makes of it, and then its own."""
    return [row for h in "123456" for row in (*top(h), *(r[1:] for r in rows if r[0] == h))]


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("sharks-*")), ids=lambda file: file.stem)
def test_card_sharks(file):
    assert load_chart(file, SHARKS) == published_strategy().chart


WAVES = {
    "captions": (SAMPLES / "wave-as-published.csv").read_text("utf-8"),
    "any dealer": (SAMPLES / "wave-any-dealer.csv").read_text("utf-8"),
    "markdown headings": (SAMPLES / "wave-markdown-headings.md").read_text("utf-8"),
    "card across": [["held", "dealer", *RANKS], *SWAPPED],
    "turned": turned([["held", "card", *RANKS], *WAVE_ROWS]),
    "turned, card across": turned([["held", "dealer", *RANKS], *SWAPPED]),
    "old title": [
        ["analyzer chart format 1: (dealer runs across)"],
        ["held,dealer", *RANKS],
        *SWAPPED,
    ],
    "caption above": [["", "", "Dealer's card"], ["", "", *RANKS], *WAVE_ROWS],
    "other caption above": [["", "", "Your card"], ["", "", *RANKS], *SWAPPED],
    "line above": [["card runs across"], ["", "", *RANKS], *SWAPPED],
    "two header rows": [["held", "card", "dealer"], ["", "", *RANKS], *WAVE_ROWS],
    "held apart": [["card", *RANKS], *blocks(lambda h: [[f"{h} cards held"]])],
    "bare held apart": [["card", *RANKS], *blocks(lambda h: [[h]])],
    "blocks": blocks(lambda h: [[], [f"Cards held: {h}"], ["Your last card", *RANKS]]),
    "held in corners": [["dealer across"], *blocks(lambda h: [[f"Held {h}", *RANKS]])],
    "list": [["Dealer", "Move", "Card", "Held"], *([d, p, c, h] for (h, c, d), p in PLAYS.items())],
}


@pytest.mark.parametrize("name", WAVES)
def test_catch_a_wave(name):
    assert as_text(load(WAVES[name], WAVE)) == PLAYS


@pytest.mark.parametrize(
    "rows",
    [
        [["", "", *RANKS], *WAVE_ROWS],
        [["held", "", *RANKS], *SWAPPED],
        [["", "Dealer", *RANKS], *WAVE_ROWS],
        [["The banker's card runs across"], ["held", "", *RANKS], *WAVE_ROWS],
        turned([["held", "", *RANKS], *WAVE_ROWS]),
        blocks(lambda h: [[f"Held {h}"], ["Dealer", *RANKS]]),
        [["held", "", "", "play"], *([*cell, play] for cell, play in PLAYS.items())],
    ],
)
def test_card_and_dealer_are_never_guessed(rows):
    with pytest.raises(ValueError, match=r"cell [A-C]\d: it is ambiguous.*'card' or 'dealer'"):
        load(rows, WAVE)


def test_blocks_headed_differently_are_refused():
    rows = blocks(lambda h: [[f"Held {h}"], ["dealer" if h == "3" else "card", *RANKS]])
    with pytest.raises(ValueError, match="cell A32: 'dealer' changes the headings"):
        load(rows, WAVE)


def test_a_caption_that_contradicts_a_heading_is_refused():
    with pytest.raises(ValueError, match="cell B2: 'Dealer' says that 'dealer' runs across, but"):
        load([["", "", "Dealer"], ["held", "dealer", *RANKS], *WAVE_ROWS], WAVE)


@pytest.mark.parametrize(
    "direction",
    [
        "card →",
        "Your card ->",
        "card ⟶",
        "card ⇨",
        "card runs left to right",
        "Top row: your card",
        "First column: dealer's up card",
        "dealer ↓ card →",
        "↓ dealer / → card",
        "dealer \\ card",
        "Dealer's card (down)",
        "Rows: dealer; columns: card",
        "The player's card runs across the top.",
        "The dealer's card is down the side",
        "analyzer chart format 1: Catch a Wave (card runs across)",
    ],
)
def test_a_direction_is_heeded_or_refused_wherever_it_stands(direction):
    swapped = [row for row in SWAPPED if row[0] in "12"]
    plays = {cell: play for cell, play in PLAYS.items() if cell[0] in "12"}
    header = ["held", "", *RANKS]
    for rows in (
        [["held", direction, *RANKS], *swapped],
        [[direction], [], ["Mine"], ["Checked"], [], header, *swapped],
        [[*header, "", direction], *swapped],
        [header, *swapped, [], [direction]],
    ):
        assert as_text(load(rows, SHORT_WAVE)) == plays
    with pytest.raises(ValueError, match="but a heading or another note says otherwise"):
        load([["held", "card", *RANKS], *swapped, [direction]], SHORT_WAVE)


LETTERS = ",Switch 1-2,Call 1-6\n2-4,S,Hi\n5 to 8,Sw,Hi\n9-J,Sw,Low\nQ+,S,Low\n"


def placed(note):
    """The chart with a note over it, under it and beside it."""
    return f"{note}\n{LETTERS}", f"{LETTERS}{note}", LETTERS.replace("Hi\n", f"Hi,,{note}\n", 1)


@pytest.mark.parametrize(
    "legend",
    [
        "S = Keep",
        "Key: Sw=Switch  s=keep",
        "Keep = S",
        "'S' = keep.",
        "S = Keep, Sw = swap",
        '"S = Keep, Sw = Switch"',
        "**S** = Keep",
    ],
)
def test_a_legend_is_heeded_wherever_it_stands(legend):
    for text in placed(legend):
        assert load(text, SHARKS) == published_strategy().chart


@pytest.mark.parametrize(
    "legend",
    [
        "S,Keep",
        "Keep,S",
        "S,=,Keep",
        "Sw,Switch,S,Keep",
        "S: Keep",
        "Keep (S)",
        "S - Stay",
        "S = don't switch",
        "S means keep",
        "S Keep",
        "[S] Keep",
        "S/Keep",
        "S. Keep",
        "S = K",
        "S denotes Keep",
        "Use S to keep the card",
        "S = Keep; S = Switch",
        "Hi = Low",
        "S = keep the card",
        "S = Keep unless it is an 8",
        "Never S = Keep",
        "S: don't switch",
        "S means stand",
        "Keep wherever the chart shows S",
        "Where you see s,keep",
        "Read Hi as Low",
        "Sw (Switch) -> Hi (higher)",
    ],
)
def test_a_legend_that_is_not_heeded_is_refused(legend):
    for text in placed(legend):
        with pytest.raises(ValueError, match=r"would be read as|cell A6"):
            load(text, SHARKS)


@pytest.mark.parametrize(
    "note",
    [
        "K = King",
        "K is for keep",
        "S: swap the card",
        "H = Higher, L = Lower",
        "H: Higher; L: Lower",
        "H means Hi",
        "The dealer's cards are low",
        "K is close at Switch 2",
        "Checked by H. Smith",
        "H,52",
        "from a\0database",
        "Hi-Low chart",
        "Switch on 5 to J.",
        "Each row is a decision",
    ],
)
def test_a_note_that_changes_nothing_is_passed_over(note):
    text = (SAMPLES / "sharks-notes-and-legend.csv").read_text("utf-8")
    assert load(f"{note}\n{text}{note}", SHARKS) == published_strategy().chart


@pytest.mark.parametrize(
    "note",
    [
        "Call Low on 8.",
        "Note: At Switch 2, keep on J.",
        "On an 8, call the side with more cards left, or Hi if they are level.",
    ],
)
def test_one_of_our_sentences_that_changes_the_play_is_refused(note):
    for text in placed(note):
        with pytest.raises(ValueError, match="would change the play"):
            load(text.replace(",S,", ",K,"), SHARKS)


def test_a_legend_in_prose_is_refused_and_its_remedy_works():
    chart = "held,card,dealer,play\n*,2-4,*,Hi\n*,5-10,*,H\n*,J-A,*,Low\n\n"
    with pytest.raises(ValueError, match=r"cell A6: .*'H' beside Stay.*read as Hi.*'X = Stay'"):
        load(chart + "Stay wherever the chart shows H", WAVE)
    edge = evaluate(WAVE, load(chart + "H = Stay", WAVE), exact=False).house_edge
    assert round(edge, 4) == 0.0752


@pytest.mark.parametrize("note", ["Hi-Low chart", "Call Hi on 2 to 8. Call Low on 9 to A."])
def test_plays_in_full_may_share_a_name_or_our_sentences(note):
    assert load(f"{note}\n{RANGES}", SHARKS) == published_strategy().chart


@pytest.mark.slow
def test_the_reports_words_are_no_legend_for_its_chart():
    file = workbook(SHORT_WAVE, Shoe.decks(1), out="report.xlsx", hands=100, exact=False)
    assert load_chart(file, SHORT_WAVE) == simple_chart(SHORT_WAVE, Shoe.decks(1))
    book = openpyxl.load_workbook(file, data_only=True)
    book["Chart"]["R1"] = "Stay wherever the chart shows Hi"
    book.save(file)
    with pytest.raises(ValueError, match=r"sheet 'Chart', cell A1: .* has 'Stay' beside Hi"):
        load_chart(file, SHORT_WAVE)


def load_sheets(*texts):
    book = openpyxl.Workbook()
    for text in texts:
        sheet = book.create_sheet()
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save("mine.xlsx")
    return load_chart("mine.xlsx", SHARKS)


def test_a_workbook_is_read_whole_or_refused():
    header, switches, calls = RANGES.splitlines()
    assert load_sheets(LETTERS, "S = Keep") == published_strategy().chart
    assert load_sheets(f"{header}\n{switches}", f"{header}\n{calls}") == published_strategy().chart
    with pytest.raises(ValueError, match="'Sheet2', B2 give Hi and Low"):
        load_sheets(RANGES, ",8\nCall 1,Low")
    with pytest.raises(ValueError, match="'Sheet2', cell A1: these plays are in no chart"):
        load_sheets(RANGES, "Low," * 13)


@pytest.mark.parametrize("address", ["A70000", "XFD2"])
def test_a_legend_is_heeded_however_far_away(address):
    load_book(csv.reader(LETTERS.splitlines()), SHARKS)
    book = openpyxl.load_workbook("mine.xlsx")
    book.active[address] = "S = Keep"
    book.save("mine.xlsx")
    assert load_chart("mine.xlsx", SHARKS) == published_strategy().chart


def test_the_command_says_how_it_read_a_chart_that_we_did_not_save(capsys):
    Path("mine.csv").write_text(LETTERS + "S = Keep")
    chart = strategy_in(Path("mine.csv"), SHARKS)
    strategy_in(save_chart(chart, "ours.csv"), SHARKS)
    assert capsys.readouterr() == (
        "",
        "Read mine.csv: decision runs across; card runs down; S is Keep; Sw is Switch.\n",
    )


def test_each_block_has_its_own_ranges():
    text = "decision,2-4,5-J,Q+\nSwitch 1-2,K,S,K\n\ndecision,2-8,9-10,J+\nCall 1-6,H,L,L"
    assert load(text, SHARKS) == published_strategy().chart
    with pytest.raises(ValueError, match="cell B4: '2~8' is not a card"):
        load(text.replace("2-8,9-10,J+", "2~8,9~10,J~A"), SHARKS)


def test_the_published_page():
    page = (TABLES / "catch-a-wave.md").read_text("utf-8")
    table = re.search(r"\| Cards held +\| Your last card +\| 2 .*?\n\n", page, re.S)[0]
    lines = table.splitlines()
    assert as_text(load(table, WAVE)) == PLAYS
    assert as_text(load_book([[line] for line in lines], WAVE)) == PLAYS
    assert as_text(load_book([line.split("|") for line in lines], WAVE)) == PLAYS


def test_the_manual():
    page = (TABLES.parent / "docs/files.md").read_text("utf-8")
    assert load(re.findall("```csv\n(.*?)```", page, re.S)[1], SHARKS) == published_strategy().chart


def test_merged_cells():
    rows = [["My chart"], ["", "2-4", "5-8", "9-J", "Q+"], ["Switch 1-2", "K", "S", None, "K"]]
    rows += [["Call 1-3", "Hi", None, "Low"], ["Call 4+"]]
    merged = "A1:E1", "C3:D3", "B4:C5", "D4:E5"
    assert load_book(rows, SHARKS, merged) == published_strategy().chart


def test_ranges_follow_the_chart():
    chart = load("call,A,2-7,8 to Q,K+\n1+,Same,Higher,Lower,Same", HiLo(calls=3))
    assert [chart[3, card][0] for card in "A278QK"] == list("SHHLLS")
    with pytest.raises(ValueError, match="cell C1: the range '8-A' runs backwards"):
        load("call,2-7,8-A\n1+,Higher,Lower", HiLo(calls=3))
    for text in ("Spread,Action\n6 or less,Stand\n7+,Raise", "1-6,7-11\nStand,Raise"):
        assert list(load(text, RedDog()).values()) == ["Stand"] * 6 + ["Raise"] * 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("9–J", "8–J", "cells C3 and D3 give Hi and Low .* overlap"),
        ("2-4", "4-Feb", "cell B1: '4-Feb' is a date"),
        ("2-4", "02/04/2025", "cell B1: '02/04/2025' is a date"),
        ("Q+", "11", "cell E1: '11' is not a card"),
        ("Call 1-6", "Call 1-7", "cell A3: 'Call 1-7' is unknown"),
        ("Q+\nSwitch 1-2,", "Q+,Notes\nSwitch 1-2,Keep,", "cell F2 has 'Keep' under 'Notes'"),
        ("Hi,Low,Low", "H,Low,Low\nH,Low", "cell A4: the note 'H, Low' has 'H' beside Low"),
    ],
)
def test_what_is_in_doubt_is_refused(old, new, message):
    with pytest.raises(ValueError, match=message):
        load(RANGES.replace(old, new), SHARKS)


def test_a_date_in_a_workbook_is_refused():
    rows = [["card", "Switch 1-2", "Call 1-6"], [datetime(2025, 2, 4), "K", "H"], ["5+", "S", "L"]]
    with pytest.raises(ValueError, match="cell A2: '2025-02-04' is a date"):
        load_book(rows, SHARKS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding(encoding):
    assert decode("2–4 é\r\n".encode(encoding)) == "2–4 é\n"


def test_bytes_in_no_such_encoding_are_refused():
    Path("mine.csv").write_bytes(RANGES.encode("cp1252") + b"\x81")
    with pytest.raises(ValueError, match="save it as UTF-8"):
        load_chart("mine.csv", SHARKS)


class Spots(Game):
    """A card picks one of the cells, which all offer the same plays."""

    def __init__(self, cells, plays):
        self.cells, self.plays = cells, plays

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: card % len(self.cells))
        cell = dict(zip(("spot", "play"), self.cells[state], strict=False))
        return Choose(dict.fromkeys(self.plays, Settle("Push")), cell=cell)

    def wagers(self):
        return {"main": Wager({"Push": 0})}


AWKWARD = "1.0|1|'a|a|=a|'=a|-|--|2-4|2|4|9+|play|spot|4-Feb|a,b|a;b| a|a\nb|\"|**a**|_x0041_"
words = st.sampled_from(AWKWARD.split("|")) | st.text(min_size=1, max_size=3)
labels = words | st.integers(-2, 4) | st.just(10**17 + 1)


@examples(60)
@given(
    cells=st.lists(st.tuples(labels), min_size=1, max_size=4, unique=True)
    | st.lists(st.tuples(labels, labels), min_size=1, max_size=4, unique=True),
    plays=st.lists(words, min_size=2, max_size=3, unique=True),
    picks=st.lists(st.integers(0, 3), min_size=4, max_size=4),
    name=st.sampled_from(["chart.csv", "chart.xlsx"]),
)
@example([("1.0",), ("1",), ("'a",), ("a",)], ["=a", "'=a"], [0, 1, 1, 0], "chart.csv")
@example([("2-4",), (2,), (3,), (4,)], ["2", "3"], [0, 1, 1, 1], "chart.csv")
@example([("a,b",)], ["Go", "Stop"], [0, 0, 0, 0], "chart.xlsx")
@example([("a;b",)], ["Go;on", "Stop"], [0, 0, 0, 0], "chart.xlsx")
@example([(1,), ("1",)], ["Go", "Stop"], [0, 1, 0, 0], "chart.csv")
def test_every_chart_that_is_saved_loads_again(cells, plays, picks, name):
    game = Spots(cells, plays)
    chosen = {cell: plays[n] for cell, n in zip(cells, picks, strict=False) if n < len(plays)}
    chart = Chart(game, chosen)
    groups = [*map(set, zip(*cells, strict=True)), plays + ["-"] * (len(chosen) < len(cells))]
    shown = [
        ["".join(c for c in str(x) if c.isprintable() and c != " ") for x in g] for g in groups
    ]
    try:
        file = save_chart(chart, name)
    except ValueError as error:
        assert re.search("print alike|prints as nothing", str(error))  # noqa: PT017
        assert any("" in group or len(set(group)) < len(group) for group in shown)
    else:
        assert dict(load_chart(file, game)) == chosen
