"""The practice table in JupyterLab."""

import re

import pytest

from tests.practice.browser import FLAWS, OUT_OF_VIEW, picture

pytestmark = pytest.mark.slow

TIE = "TieBet(non_ace=(1, 2, 3, 4, 5, 6), ace=(5, 9, 10, 15, 20, 25))"
SLOW_FIRST_CARD = """
import time
from analyzer.auditing.dealing_shoe import DealingShoe
deal = DealingShoe.deal
def slowly(shoe):
    DealingShoe.deal = deal
    time.sleep(600)
DealingShoe.deal = slowly
"""
CELLS = {
    "wave": "practice_table(CatchAWave(), seed=39)",
    "sharks": f"practice_table(CardSharks(tie_bet={TIE}), seed=22)",
    "restart": "practice_table(CatchAWave(), seed=1)",
    "shutdown": "practice_table(CatchAWave(), seed=1)",
    "low": "practice_table(CatchAWave(), seed=23)",
    "focus": "practice_table(CatchAWave(), seed=1)",
    "interrupt": f"{SLOW_FIRST_CARD}practice_table(CatchAWave(), seed=1)",
}


@pytest.fixture
def table(run_cell, request):
    table = run_cell(f"from analyzer import *\n{CELLS[request.param]}").locator(".hilo")
    table.wait_for()
    return table


def shows(table, selector, text):
    from playwright.sync_api import expect

    expect(table.locator(selector)).to_have_text(text)


def answered(table):
    from playwright.sync_api import expect

    expect(table).to_have_attribute("data-unanswered", "0")


def click(table, name):
    table.get_by_role("button", name=re.compile(rf"^{name}\b")).click()
    answered(table)


@pytest.mark.parametrize("table", ["wave"], indirect=True)
def test_catch_a_wave_with_the_mouse(table):
    page, picked = table.page, ".chip[aria-pressed=true]"
    shows(table, picked, "1")
    shows(table, ".limits", "8 decks · Min 1 · Max 500")
    table.locator(".tray").hover()
    page.mouse.wheel(0, 120)
    shows(table, picked, "5")
    for _ in range(2):
        click(table, "Box 1")
    click(table, "100 chip")
    for _ in range(6):
        click(table, "Box 2")
    shows(table, ".message", re.compile("maximum is 500"))
    click(table, "Clear")
    shows(table, "[data-name=Balance] dd", "1,000")

    click(table, "25 chip")
    for box in ("Box 1", "Box 3"):
        click(table, box)
    click(table, "5 chip")
    for box in ("Box 1", "Box 3"):
        click(table, box)
    shows(table, ".total", ["30", "", "30", ""])
    table.locator(".felt").click(position={"x": 6, "y": 20})
    shows(table, picked, [])
    click(table, "Box 3")
    shows(table, ".total", ["30", "", "25", ""])

    click(table, "Deal")
    shows(table, ".face b", ["K", "5", "J"])
    for play, cards in (("Hi", "K 5 9 J"), ("Low", "K 5 9 4 J"), ("Hi", "K 5 9 4 7 J")):
        click(table, play)
        shows(table, ".face b", cards.split())
    click(table, "Coach")
    shows(table, ".best > span", "Stays")  # the label, and its key
    assert not table.page.evaluate(FLAWS)  # under Jupyter's own styles
    picture(table, "jupyter-catch-a-wave")
    click(table, "Stay")
    shows(table, ".message", "Your play on box 3.")
    click(table, "Low")
    shows(table, ".dealer .face b", ["K", "7"])
    shows(table, ".result", ["Won 60", "", "Lost 25", ""])  # four cards to two; a wrong call
    shows(table, "[data-name=Balance] dd", "1,035")
    shows(table, "[data-name=Mistakes] dd", "0")
    click(table, "Rebet")
    shows(table, "[data-name=Balance] dd", "980")


@pytest.mark.parametrize("table", ["sharks"], indirect=True)
def test_card_sharks_from_the_keyboard(table):
    def press(*keys):
        for key in keys:
            table.page.keyboard.press(key)
            answered(table)

    table.focus()
    press("ArrowRight", "1", "1", "ArrowLeft", "2", "2", "2", "Backspace", "2")
    shows(table, ".total", ["10", "2"])
    shows(table, ".pays [data-name='Tie on call 5, ace'] dd", "20 to 1")
    press("d")
    for key, cards in zip("slhlkh", ("5", "5 J", "5 J 2", "5 J 2 A", "", ""), strict=True):
        if cards:
            shows(table, ".face b", cards.split())
        table.locator(f".action[aria-keyshortcuts={key}]").wait_for()
        press(key)
    shows(table, ".face b", ["5", "J", "2", "A", "2", "A"])
    press("?", "h")  # Hi on an ace is a mistake, though this time it ties
    shows(table, ".outcome", "Tie on call 5, ace")
    shows(table, ".result", ["Won 10", "Won 40"])
    shows(table, "[data-name=Balance] dd", "1,050")
    assert "Hi cost" in table.locator(".remark").inner_text()
    assert table.locator("[data-name=Mistakes] dd").inner_text().startswith("−")
    assert not table.page.evaluate(FLAWS)  # under Jupyter's own styles
    picture(table, "jupyter-card-sharks")


@pytest.mark.parametrize("table", ["restart"], indirect=True)
def test_jupyter_keeps_ctrl_s_and_a_restart_is_noticed(table):
    page = table.page
    table.focus()
    page.keyboard.press("1")  # in a notebook, this would turn the cell into a heading
    shows(table, ".total", ["1", "", "", ""])
    with page.expect_request(lambda sent: sent.method == "PUT" and "/api/contents/" in sent.url):
        page.keyboard.press("Control+s")

    page.get_by_role("button", name=re.compile(r"^Restart the kernel( \(|$)")).click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    shows(table, ".message", "This table has lost its kernel. Run the cell again for a new one.")


@pytest.mark.parametrize("table", ["interrupt"], indirect=True)
def test_an_interrupt_during_the_deal_leaves_a_working_table(table):
    click(table, "Box 1")
    table.get_by_role("button", name="Deal").click()
    shows(table, ".message", "Dealing…")
    table.page.get_by_role("button", name="Interrupt the kernel").click()
    shows(table, ".message", "Your last move was not made. Make it again.")
    shows(table, ".total", ["1", "", "", ""])
    shows(table, "[data-name=Balance] dd", "999")
    click(table, "Deal")
    click(table, "Stay")
    shows(table, "[data-name=Hands] dd", "1")


@pytest.mark.parametrize("table", ["focus"], indirect=True)
def test_keys_are_lit_only_while_they_work_and_escape_returns_to_the_notebook(table):
    page, key = table.page, table.locator(".spot kbd").first
    assert not key.is_visible()
    click(table, "Box 1")
    click(table, "Rules")
    page.keyboard.press("Escape")  # The first closes the rules.
    assert (table.locator(".rules").count(), key.is_visible()) == (0, True)
    page.keyboard.press("Escape")
    assert not key.is_visible()
    page.keyboard.press("b")  # the notebook's key for a new cell
    page.locator(".jp-Cell").nth(1).wait_for()


@pytest.mark.parametrize("table", ["shutdown"], indirect=True)
def test_a_kernel_that_is_shut_down_is_noticed(table):
    from playwright.sync_api import expect

    click(table, "Box 1")
    click(table, "Deal")
    table.page.get_by_role("menuitem", name="Kernel").click()
    table.page.locator(".lm-Menu-item[data-command='kernelmenu:shutdown']").click()
    expect(table.locator(".message")).to_contain_text("lost its kernel", timeout=30_000)
    assert table.get_by_role("button", name="Stay").is_disabled()


@pytest.mark.parametrize("table", ["low"], indirect=True)
def test_the_stage_fits_the_notebooks_pane(table):
    page, stage = table.page, table.locator(".stage")
    page.set_viewport_size({"width": 1366, "height": 650})
    table.focus()
    for key in "1234?dllhllhsss":
        page.keyboard.press(key)
        answered(table)
        stage.evaluate("stage => stage.scrollIntoView()")
        assert page.evaluate(OUT_OF_VIEW) == []
    assert stage.bounding_box()["height"] <= page.locator(".jp-Notebook").bounding_box()["height"]
    picture(page, "jupyter-low-window")
