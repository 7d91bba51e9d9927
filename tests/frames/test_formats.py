"""Tables set for a page, read back as a browser would read them."""

import json
import pickle
from copy import deepcopy
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from analyzer import CardSharks, Shoe, compare, simple_chart, solve, to_html, to_markdown
from analyzer.frames.columns import declare
from analyzer.frames.markup import markdown_text
from tests.cases import RIPPLE

DECK = Shoe.decks(1)
ONE_CALL = CardSharks(levels=(1,), pays=(3,), switch=(False,))


def cells(table):
    """The same from both functions."""
    rendered = MarkdownIt().enable("table").render(to_markdown(table))
    from_markdown, from_html = (
        [[cell.text or "" for cell in row] for row in ElementTree.fromstring(page).iter("tr")]
        for page in (rendered, to_html(table))
    )
    assert from_markdown == from_html
    return from_html


def test_a_return_table_has_no_nan_no_needless_point_and_no_row_numbers():
    best = solve(ONE_CALL, DECK)
    header, win, _, total = cells(best.return_table())
    assert header == ["Outcome", "Pays", "Combinations", "Probability", "1 in N", "Return"]
    assert win == ["All calls right", "3", "1,920", "0.723981900", "1.38", "2.171945701"]
    assert total == ["Total", "", "2,652", "1.000000000", "", "1.895927602"]
    assert cells(best.return_table(exact=True))[1][1:] == [
        "3",
        "1,920",
        "160/221",
        "221/160",
        "480/221",
    ]
    assert cells(best.return_table().iloc[[2, 0]])[1:] == [total, win]


def test_an_index_that_means_something_is_kept():
    chart = simple_chart(RIPPLE, DECK)
    header, first, *_ = cells(chart.table())
    assert header[:4] + first[:3] == ["Held", "Card", "2", "3", "1", "2", chart[1, 2, 2]]
    table = pd.DataFrame({"low": [0.5, 3.0], "n": [2.0, None]}, index=["play", "bet"])
    assert cells(table) == [["", "Low", "N"], ["play", "0.5", "2"], ["bet", "3", ""]]
    assert list(table) == ["low", "n"]


def test_a_comparison_shows_its_games_only_if_nothing_else_tells_them_apart():
    header, *rows = cells(compare(ONE_CALL, {"pays[0]": [3, 3.2]}, shoes=[1], workers=1))
    assert (header[1], header[-1], [row[1] for row in rows]) == ("Pays[0]", "Kind", ["3", "3.2"])
    games = [ONE_CALL, replace(ONE_CALL, pays=(2,))]
    assert [row[-1] for row in cells(compare(games, shoes=[1], workers=1))[1:]] == list(
        map(str, games)
    )


@dataclass(frozen=True)
class Scored(CardSharks):
    score: int = 14
    cost: float = 0.5


def test_a_name_decides_nothing():
    names = ["score", "cost", "ev", "ev_exact", "seed", "house_edge"]
    assert cells(pd.DataFrame([[14, 0.5, 0.25, 1, 2000, 0.1]], columns=names)) == [
        ["Score", "Cost", "Ev", "Ev exact", "Seed", "House edge"],
        ["14", "0.5", "0.25", "1", "2,000", "0.1"],
    ]
    game = Scored(levels=(1,), pays=(3,), switch=(False,))
    grid = compare(game, {"score": [14], "cost": [0.5]}, shoes=[1], workers=1)
    assert cells(grid[["score", "cost", "house_edge"]]) == [
        ["Score", "Cost", "House edge"],
        ["14", "0.5", "-189.5928 %"],
    ]


def test_a_format_does_not_outlive_its_figures():
    table = compare(CardSharks(), shoes=[6, 4], exact=False, workers=1)[["house_edge"]]

    def first(edited):
        return cells(edited)[1][0]

    assert first(table) == first(table[:1]) == first(deepcopy(table)) == "1.7776 %"
    assert first(pickle.loads(pickle.dumps(table))) == "1.7776 %"
    assert [first(table.round(n)) for n in (4, 2, 7, 1)] == ["1.78 %", "2 %", "1.77756 %", "0"]
    assert first(table * 100) == "1.777557"
    assert first((table * 100).round(4)) == "1.7776"
    assert first((table * 100).round(5)) == "1.77756"
    assert first(-table) == "-0.017776"
    assert first(table.assign(house_edge=[0.5, 0.25])) == "0.5"
    table.attrs = json.loads(json.dumps(table.attrs))  # Parquet keeps them so, without the figures.
    assert first(table * 100) == "1.777557"


def test_a_figure_that_was_rounded_onto_another_gains_no_digits():
    table = declare(pd.DataFrame({"chance": [0.5, 0.49996]}), {"chance": ".6f"})
    assert cells(table)[1:] == [["0.500000"], ["0.499960"]]
    assert cells(table[1:].round(4))[1:] == [["0.5"]]


def test_text_stays_text():
    hostile = "<b>*a*|[b](c) &amp; `d`"
    assert cells(pd.DataFrame({hostile: [hostile]})) == [[hostile], [hostile]]
    for text in ("# a", "1. a", "- a", "+ a", "> a", "---", "2.5 a", hostile):
        paragraph = ElementTree.fromstring(MarkdownIt().render(markdown_text(text)))
        assert (paragraph.tag, paragraph.text) == ("p", text)


def test_what_is_no_table_is_refused():
    with pytest.raises(TypeError, match="return_table"):
        to_markdown(solve(ONE_CALL, DECK))
