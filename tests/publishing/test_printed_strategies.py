"""Strategies set for a page: what a reader sees, and what loads from it again."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from analyzer import (
    CardSharks,
    CatchAWave,
    Chart,
    PocketStrategy,
    Shoe,
    load_chart,
    load_strategy,
    pocket_strategy,
    published_strategy,
    save_chart,
    simple_chart,
    solve,
    to_html,
    to_markdown,
)
from analyzer.games import SHIPPED, HiLo, RedDog, RideTheBus
from analyzer.rules.compiling import flow_of
from tests.cases import SHORT, examples
from tests.files.test_chart_layouts import WAVE_FILE, Spots, labels, words

DECK = Shoe.decks(1)
ONE_CALL = CardSharks(levels=(1,), pays=(1,), switch=(False,))


def seen(strategy):
    """The sentences and the rows that a browser shows, which are the same from both functions."""
    rendered = MarkdownIt().enable("table").render(to_markdown(strategy))
    from_markdown, from_html = (
        (
            [each.text for each in page.iter() if each.tag in ("p", "li")],
            [[cell.text or "" for cell in row] for row in page.iter("tr")],
        )
        for page in map(ElementTree.fromstring, (f"<div>{rendered}</div>", to_html(strategy)))
    )
    assert from_markdown == from_html
    return from_html


def loaded(text, game, name="page.md"):
    Path(name).write_text(text, "utf-8")
    return load_strategy(name, game)


def test_catch_a_wave_has_its_axes_named_and_its_like_rows_merged():
    sentences, (header, *rows) = seen(load_chart(WAVE_FILE, CatchAWave()))
    assert sentences == ["Dealer's card runs across."]
    assert header[:3] == ["Cards held", "Your last card", "2"]
    assert (len(rows), rows[0]) == (46, ["1", "2–3", *["Hi"] * 13])


def test_a_chart_that_would_be_mostly_empty_is_a_list():
    _, (header, *rows) = seen(simple_chart(RideTheBus()))
    assert header == ["Call", "The span", "The first card", "Play"]
    assert (len(rows), rows[1]) == (8, ["2", "any", "2–7", "Higher"])
    assert rows[4] == ["3", "1–5", "any", "Outside"]


@pytest.mark.parametrize(
    "game",
    [
        *(cls() for cls in SHIPPED.values() if cls is not HiLo and flow_of(cls()).cells),
        HiLo(calls=2),
        pytest.param(HiLo(), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_each_games_chart_loads_again(game):
    cells = flow_of(game).cells
    for stretch in (1, 5, 40):  # from no rows alike to most
        plays = {cell: cells[cell][n // stretch % len(cells[cell])] for n, cell in enumerate(cells)}
        del plays[next(iter(cells))]
        assert dict(loaded(to_markdown(Chart(game, plays)), game)) == plays


MARKUP = st.sampled_from(
    ["a|b", "a\\", "a†", "Play", "---", "# a", "`a`", "&lt;", "*", "1. a", "S=a"]
)


@examples(60)
@given(
    cells=st.lists(st.tuples(labels | MARKUP), min_size=1, max_size=4, unique=True)
    | st.lists(st.tuples(labels | MARKUP, labels | MARKUP), min_size=1, max_size=4, unique=True),
    plays=st.lists(words | MARKUP, min_size=2, max_size=3, unique=True),
    picks=st.lists(st.integers(0, 3), min_size=4, max_size=4),
)
@example([("2–4",), (2,), (3,), (4,)], ["a†", "a"], [0, 1, 1, 1])
@example([("---",), ("-",)], [":-", "--"], [0, 1, 1, 1])
@example([("S", 1), ("T", 2)], ["Stay", "Go"], [0, 0, 0, 0])
def test_a_chart_with_awkward_labels_loads_again_if_it_can_be_saved(cells, plays, picks):
    game = Spots(cells, plays)
    chosen = {cell: plays[n] for cell, n in zip(cells, picks, strict=False) if n < len(plays)}
    chart = Chart(game, chosen)
    try:
        save_chart(chart, "chart.csv")
    except ValueError:
        with pytest.raises(ValueError, match=r"print alike|prints as nothing"):
            to_markdown(chart)
    else:
        assert loaded(to_markdown(chart), game) == chosen


def test_a_saved_charts_title_is_not_taken_for_a_legend():
    game = Spots([(1,)], ["1.0", "a"])
    chart = Chart(game, {(1,): "1.0"})
    assert load_chart(save_chart(chart, "chart.csv"), game) == chart


@pytest.mark.parametrize("name", ["page.md", "page.txt", "page.csv"])
def test_the_published_strategy_keeps_its_rule_for_the_8(name):
    count = published_strategy()
    sentences, rows = seen(count)
    assert rows[2][:1] + rows[2][6:9] == ["Call 1–3", "Hi", "Hi†", "Low"]
    assert sentences[-1] == "Call Low on 8 at a true count below 0."
    back = loaded(to_markdown(count), CardSharks(), name)
    assert (back.chart, back.tags, back.lines) == (count.chart, count.tags, count.lines)


def test_a_counts_table_is_refused_without_its_sentences():
    table = to_markdown(published_strategy()).split("\n\n")[1]
    with pytest.raises(ValueError, match="cell I4 has 'Hi†', but no line says"):
        loaded(table, CardSharks())


def test_a_counts_chart_alone_says_what_it_leaves_out():
    chart = published_strategy().chart
    assert re.search(r"leaves out its count.*call Low on 8", seen(chart)[0][-1])
    assert loaded(to_markdown(chart), CardSharks()) == chart


def test_best_play_has_its_notes_and_a_cell_of_two_plays_is_refused():
    best = solve(SHORT, DECK).strategy
    sentences, rows = seen(best)
    assert "Hi/Low" in rows[-1]
    assert sentences[-1].startswith("On an 8, call the side with more cards left")
    with pytest.raises(ValueError, match=r"'Hi/Low' is more than one play.*best.strategy.chart"):
        loaded(to_markdown(best), SHORT)
    best = solve(RedDog(), DECK).strategy
    assert loaded(to_markdown(best), RedDog()) == best.chart


def test_a_game_with_no_choice_says_so():
    game = SHIPPED["dragon-tiger"]()
    for strategy in (solve(game).strategy, Chart(game, {})):
        assert seen(strategy) == (["The player has no choice to make."], [])


def test_a_pocket_strategy_is_its_sentences_and_its_house_edge():
    found = pocket_strategy(ONE_CALL, DECK, lines=2)
    edge = f"House edge {float(found.result.house_edge) * 100:.4f} % (exact), for 1 deck."
    sentences, _ = seen(found)
    assert (sentences[0], sentences[2:]) == (edge, found.lines)
    assert edge in found._repr_html_()
    for pocket in (found, PocketStrategy(ONE_CALL, ["Call Hi on 2, 3 or 5.", "Call Low."])):
        assert loaded(to_markdown(pocket), ONE_CALL) == pocket


def test_captions_are_not_taken_for_directions():
    class Renamed(CatchAWave):
        captions = {"held": "Rows", "card": "Dealer across", "dealer": "Down card"}  # noqa: RUF012

    game = Renamed()
    plays = {cell: legal[cell[1] > cell[2]] for cell, legal in flow_of(game).cells.items()}
    Path("page.md").write_text(to_markdown(Chart(game, plays)), "utf-8")
    assert dict(load_chart("page.md", game)) == plays


def test_a_function_is_refused():
    with pytest.raises(TypeError, match="a function has no chart"):
        to_html(lambda situation: "Hi")
