"""The report, the workbook, the card and the notebook's views."""

import csv
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import openpyxl
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure

import analyzer
from analyzer import (
    Shoe,
    report,
    save_chart,
    simple_chart,
    solve,
    strategy_card,
    workbook,
)
from analyzer.frames.markup import markdown
from analyzer.rules.parameters.paths import vary
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import percent
from tests.cases import RIPPLE, SHORT, SHORT_TIE, OneCard
from tests.results.test_against_walks import Matching, Raise

HOSTILE = "=1+1 <script>alert($x$)</script>"
ONE_CALL = analyzer.CardSharks(levels=(1,), pays=(1,), switch=(False,))


def test_the_report_stands_alone_and_its_recipe_remakes_it():
    page = report(SHORT_TIE, Shoe.decks(2), out="first.html", hands=1000).read_text("utf-8")
    best = solve(SHORT_TIE, Shoe.decks(2))
    chance = best.outcomes["Tie on call 3, ace"]
    for text in (
        str(best.ev),
        "20 to 1",
        f"{float(1 / chance - 1):,.2f} to 1",
        "Level 2 has 2 calls",
    ):
        assert text in page
    assert 'Tie on call 1, <span class="word">non-ace</span>' in page
    assert not re.search(r"<script|<link|https?:", page)
    exec(re.findall("<pre>(.*?)</pre>", page, re.S)[0].replace("&#39;", "'"), {})
    assert Path("report.html").read_text("utf-8") == page


def words(file):
    return " ".join(re.sub("<[^>]*>", " ", file.read_text("utf-8").partition("<body>")[2]).split())


def test_liability_is_not_best_plays_largest_payout():
    game, shoe = analyzer.CardSharks(levels=(2,), pays=(3,), cash_out=(None, 2.95)), Shoe.decks(1)
    page = words(report(game, shoe, out="r.html", hands=100))
    assert "Largest possible payout 3 to 1" in page
    assert "at most 2.95 to 1 on the main bet, but other play can win 3" in page
    book = openpyxl.load_workbook(workbook(game, shoe, out="r.xlsx", hands=100), data_only=True)
    summary = {row[0]: row[1] for row in book["Summary"].values}
    assert (summary["Largest payout in best play"], summary["Largest possible payout"]) == (2.95, 3)
    assert list(book["Liability"].values)[-1] == ("main", 3, 1, 3, "yes")


def test_the_report_has_the_opening_values_that_fit():
    shoe = Shoe.decks(1)
    page = words(report(RIPPLE, shoe, out="r.html", hands=100))
    advice = (analyzer.advise(RIPPLE, "K", shoe, dealer=hers, exact=False) for hers in "234")
    row = " ".join(f"{max(each.values.values()):.3f}" for each in advice)
    assert f" K {row} ".replace("-", "−") in page
    assert "Opening values" not in words(report(Matching(4), shoe, out="r.html", hands=100))


def test_the_report_of_a_raised_bet():
    page = words(report(Raise(), Shoe.decks(1), out="r.html", hands=100))
    assert "Average stake 2.0000 Element of risk −0.9804 %" in page
    assert f"black 0.500000000 {3 / 51:.9f}" in page


def test_a_study_of_other_rules_is_refused():
    study = analyzer.count_study(SHORT, Shoe.decks(1), shoes=1, seed=1)
    with pytest.raises(ValueError, match="other rules"):
        report(RIPPLE, Shoe.decks(1), out="report.html", study=study)


def test_a_name_stays_text_in_every_output():
    game = OneCard(title=HOSTILE)
    best, chart = solve(game), simple_chart(game)
    page = report(game, out="r.html", hands=100).read_text("utf-8")
    for html in (page, best._repr_html_(), best.strategy._repr_html_()):
        assert "<script" not in html
        assert "&lt;script&gt;" in html
    svg = ElementTree.parse(strategy_card(game, out="card.svg"))
    assert not [element for element in svg.iter() if element.tag.endswith("script")]
    for file in (workbook(game, out="r.xlsx", hands=100), save_chart(chart, "chart.xlsx")):
        cells = [c for sheet in openpyxl.load_workbook(file) for row in sheet for c in row]
        assert {c.data_type for c in cells if "script" in str(c.value)} == {"s"}
    rows = csv.reader(save_chart(chart, "chart.csv").read_text().splitlines())
    assert not [cell for row in rows for cell in row if cell.startswith("=")]


@pytest.mark.parametrize(
    ("kind", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")]
)
def test_a_card_is_one_page_and_the_same_on_every_run(kind, start):
    one, two = (strategy_card(ONE_CALL, out=f"{name}.{kind}").read_bytes() for name in "ab")
    assert one.startswith(start)
    assert one == two
    assert kind != "pdf" or b"/Count 1 " in one


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_cards_drawn_at_once_are_the_same_and_leave_matplotlib_alone(suffix, monkeypatch):
    def draw(name):
        return strategy_card(ONE_CALL, Shoe.decks(1), out=f"{name}.{suffix}").read_bytes()

    def watched(*args, **options):
        seen.append(dict.copy(matplotlib.rcParams))
        return save(*args, **options)

    alone, settings, seen, save = draw("alone"), dict.copy(matplotlib.rcParams), [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", watched)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(draw, "abcd")) == [alone] * 4
    assert [*seen, dict.copy(matplotlib.rcParams)] == [settings] * 5


def test_a_plot_shows_in_a_notebook_and_can_be_pickled():
    figure = analyzer.plot_pocket_curve(analyzer.pocket_curve(SHORT, lines=3, exact=False))
    for each in (figure, pickle.loads(pickle.dumps(figure))):
        assert DisplayFormatter().format(each)[0]["image/png"]


def test_a_report_and_a_card_compile_their_game_once(monkeypatch):
    def counted(rules, game):
        games.append(game)
        build(rules, game)

    games, build = [], Rulebook.__init__
    monkeypatch.setattr(Rulebook, "__init__", counted)
    report(SHORT, Shoe.decks(1), out="r.html", hands=100)
    strategy_card(SHORT, Shoe.decks(1), out="card.svg")
    assert games == [SHORT, SHORT]


def test_only_reading_a_workbook_needs_the_xlsx_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    chart = simple_chart(SHORT)
    assert analyzer.load_chart(save_chart(chart, "chart.csv"), SHORT) == chart
    with pytest.raises(ImportError, match=r"\.\[xlsx\]"):
        analyzer.load_chart(save_chart(chart, "chart.xlsx"), SHORT)


def test_any_wagers_get_tabs_of_their_own():
    names = ["main", "Main", "pair", "a/b [c]", "player's", "x" * 28, "", "Wager 2"]

    class Many(OneCard):
        def wagers(self):
            return dict.fromkeys(names, super().wagers()["main"])

    book = openpyxl.load_workbook(workbook(Many(), out="r.xlsx", hands=100))
    tabs = ["Main bet", "Wager 2", "Pair bet", *(f"Wager {n}" for n in range(4, 8)), "Wager 2 bet"]
    assert book.sheetnames[1:9] == tabs
    evs = next(row for row in book["Summary"].values if row[0] == "EV")
    assert [formula.split("'")[3] for formula in evs[1:]] == tabs
    shipped = openpyxl.load_workbook(workbook(SHORT_TIE, out="r.xlsx", hands=100))
    assert shipped.sheetnames[1:3] == ["Main bet", "Tie bet"]


def test_text_stays_text_in_markdown():
    table = pd.DataFrame({"a|b": ["007", "1e3", "x|y\n<b>*z*"], "house_edge_pair": [0.5, 0.25, 0]})
    rows = [re.split(r" *(?<!\\)\| *", line)[1:-1] for line in markdown(table).splitlines()]
    assert rows[0] == [r"A\|b", "House edge pair"]
    assert rows[2:] == [
        ["007", "0.5"],
        ["1e3", "0.25"],
        [r"x\|y \<b\>\*z\*", "0"],
    ]


def test_long_counts_are_also_given_whole():
    game = analyzer.CardSharks(levels=(6,), pays=(3,), switch=(False,))
    sheet = openpyxl.load_workbook(workbook(game, out="r.xlsx", hands=100))["Main bet"]
    counts = solve(game).return_table()["combinations"]
    assert counts.iloc[-1] > 2**53  # A float would lose digits of it.
    assert [cell.value for cell in sheet["H"][4:]] == list(map(str, counts))


def test_the_report_shows_what_playing_for_a_side_bet_does():
    watched, shoe = vary(SHORT_TIE, {"tie_bet.stake": 0}), Shoe.decks(1)
    page = words(report(watched, shoe, out="r.html", hands=100))
    book = openpyxl.load_workbook(workbook(watched, shoe, out="r.xlsx", hands=100))
    rows = list(book["Side bets"].values)[-2:]
    for game, play, row in zip((watched, SHORT_TIE), ("the main bet", "both"), rows, strict=True):
        main, tie = (wager.house_edge for wager in solve(game, shoe).wagers.values())
        edges = [float(edge) for edge in (main, tie, main + tie)]
        assert row[:2] == ("Tie", f"For {play}")
        assert row[2:] == pytest.approx(edges)
        assert f"For {play} {' '.join(map(percent, edges))}".replace("-", "−") in page
    assert "Side bets" not in words(report(SHORT, shoe, out="r.html", hands=100))


@pytest.mark.parametrize(
    ("module", "extra", "call"),
    [
        ("matplotlib", "plot", lambda: strategy_card(SHORT, out="card.pdf")),
        ("anywidget", "widget", lambda: analyzer.practice_table(SHORT)),
    ],
)
def test_a_missing_extra_is_named(module, extra, call, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"\.\[{extra}\]"):
        call()
    assert not list(Path().iterdir())
