"""Charts, summaries, strategies and amounts, read back as a browser would show them."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

from analyzer.frames import markup, summaries
from analyzer.frames.amounts import odds
from analyzer.frames.grid import DARK, LIGHT, PALETTE, TOSS_UP, ink_on
from analyzer.frames.notebook import chart_html, list_html

TEXT = "<b>Hi</b> &amp; Low"


def elements(html, *tags):
    return [
        each for each in ElementTree.fromstring(f"<div>{html}</div>").iter() if each.tag in tags
    ]


@pytest.mark.parametrize(
    ("html", "places"),
    [
        (summaries.html(TEXT, summaries.Summary([[TEXT, TEXT]], [TEXT])), "strong th td p"),
        (list_html(TEXT, [TEXT, TEXT], TEXT), "p li li p"),
        (list_html(TEXT, [TEXT]), "p li"),
        (chart_html(None, [TEXT]), "p"),
    ],
    ids=["summary", "list", "list with no closing", "lines under a chart"],
)
def test_text_stays_text_in_a_notebook(html, places):
    shown = [(each.tag, each.text) for each in elements(html, *places.split()) if each.text]
    assert shown == [(tag, TEXT) for tag in places.split()]


def test_words_are_set_to_the_left_and_figures_to_the_right():
    html = markup.html([["Play", "EV"], ["Hi", "0.5"]], left=[True, False])
    styles = [cell.get("style") for cell in elements(html, "th", "td")]
    assert styles == ["text-align:left", "text-align:right"] * 2


def luminance(colour):
    """The relative luminance of an sRGB colour."""
    shares = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("fill", [*PALETTE, TOSS_UP, DARK, LIGHT])
def test_a_plays_letters_stand_out_from_its_colour(fill):
    darker, lighter = sorted(map(luminance, (fill, ink_on(fill))))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


@pytest.mark.parametrize("pay", ["2", "1/2", "2/3", "3/2", "19/3", "6.2", "0.17"])
def test_odds_give_the_win_and_then_the_stake(pay):
    win, stake = map(Fraction, odds(Fraction(pay)).split(" to "))
    assert win / stake == Fraction(pay)
