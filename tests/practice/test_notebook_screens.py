"""What JupyterLab shows for the manual's own cells, for an audit and for a resumed study."""

import pytest

from tests.test_docs import ROOT, blocks_in

pytestmark = pytest.mark.slow

SMALL_GAME = """
from analyzer import *
game, deck = CardSharks(levels=(2,), pays=(1,), switch=(False,)), Shoe.decks(1)
"""
AUDIT = """
hands = deal_hands(game, simple_chart(game), deck, hands=20, seed=1)
hands.loc[0, "net"] += 5
audit(game, hands)
"""
RESUMED_STUDY = """
import time
from analyzer.studies.counting.dealing import Dealer
count_study(game, deck, shoes=2, seed=1, workers=1, path="study.db")
Dealer.deal = lambda *given: time.sleep(600)  # so that the bar stays
count_study(game, deck, shoes=5, seed=1, workers=1, path="study.db")
"""


def first_cell(page):
    return blocks_in(ROOT / "docs" / page)[0][2]


def shows(page, text):
    from playwright.sync_api import expect

    expect(page.locator(".jp-Cell-outputArea").last).to_contain_text(text)


def press(page, keys):
    for key in keys:
        page.locator(".hilo").press(key)
        page.locator(".hilo[data-unanswered='0']").wait_for()


def test_the_manuals_table_keeps_a_name_for_its_hands(run_cell):
    page = run_cell(first_cell("practice.md"))
    press(page, "1ds")
    page.keyboard.press("Escape")
    page.keyboard.press("b")
    page.locator(".jp-Cell .cm-content").nth(1).fill("table.hands()")
    page.keyboard.press("Control+Enter")
    shows(page, "Stay")


def test_the_walkthroughs_cell_prints_the_edge(run_cell):
    shows(run_cell(first_cell("walkthrough.md")), "the house edge is 2.77%")


def test_the_manuals_game_says_why_a_hand_lost(run_cell):
    table = "from analyzer import practice_table\npractice_table(BeatTwo(), seed=1)"
    page = run_cell(first_cell("adding-a-game.md") + table)
    press(page, "1ds")
    shows(page, "Your 6 does not beat the dealer's 10. The bet loses.")


def test_an_audits_findings_are_a_table(run_cell):
    page = run_cell(SMALL_GAME + AUDIT)
    finding = page.get_by_role("row").filter(has_text="Did any hand break the rules?")
    assert "Flagged" in finding.inner_text()


def test_a_resumed_studys_bar_counts_the_shoes_kept(run_cell):
    shows(run_cell(SMALL_GAME + RESUMED_STUDY), "2/5 shoes, 2 kept from before")
