"""The practice table in JupyterLab, in Chromium. Set CHROMIUM if the browser is not on PATH."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

TIE = "TieBet(non_ace=(1, 2, 3, 4, 5, 6), ace=(5, 9, 10, 15, 20, 25))"
NOTEBOOKS = {
    "wave": "CatchAWave(), seed=39",
    "sharks": f"CardSharks(tie_bet={TIE}), seed=22",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    import nbformat

    home = tmp_path_factory.mktemp("lab")
    for name, arguments in NOTEBOOKS.items():
        cell = nbformat.v4.new_code_cell(f"from analyzer import *\npractice_table({arguments})")
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell], metadata=kernel), home / f"{name}.ipynb"
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "ServerApp": {"ip": "127.0.0.1", "port": port, "allow_root": True, "open_browser": False},
        "IdentityProvider": {"token": "test"},
        "LabApp": {
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    }
    (home / "jupyter_server_config.json").write_text(json.dumps(settings))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(folders, str(home))
    command = [sys.executable, "-m", "jupyterlab"]
    with subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def table(lab, request):
    from playwright.sync_api import expect, sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "this check needs chromium on PATH"
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.goto(f"{lab}/doc/tree/{request.param}.ipynb?token=test")
        expect(page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_visible()
        for _ in range(6):  # JupyterLab can lose a widget that is made while it is still starting
            page.locator(".jp-Cell .cm-content").first.click()
            page.keyboard.press("Control+Enter")
            with suppress(AssertionError):
                expect(page.locator(".hilo")).to_be_visible(timeout=20_000)
                break
        yield page.locator(".hilo")
        browser.close()


def shows(table, selector, text):
    from playwright.sync_api import expect

    expect(table.locator(selector)).to_have_text(text)


def click(table, name):
    table.get_by_role("button", name=re.compile(rf"^{name}\b")).click()


def picture(table, name):
    """Set SCREENSHOTS to a folder to keep them."""
    table.screenshot(path=Path(os.environ.get("SCREENSHOTS", "."), f"{name}.png"))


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
    shows(table, ".message", "The maximum is 500 a spot.")
    click(table, "Clear")
    shows(table, ".balance b", "1,000")

    click(table, "25 chip")
    for box in ("Box 1", "Box 3"):
        click(table, box)
    click(table, "5 chip")
    for box in ("Box 1", "Box 3"):
        click(table, box)
    shows(table, ".total", ["30", "", "30", ""])
    table.locator(".felt").click(position={"x": 200, "y": 130})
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
    picture(table, "catch-a-wave")
    click(table, "Stay")
    shows(table, ".message", "Your play on box 3.")
    click(table, "Low")
    shows(table, ".dealer .face b", ["K", "7"])
    shows(table, ".won", ["+60", "", "−25", ""])  # four cards against two, and a wrong call
    shows(table, ".balance b", "1,035")
    shows(table, ".mistakes b", "0")
    click(table, "Rebet")
    shows(table, ".balance b", "980")


@pytest.mark.parametrize("table", ["sharks"], indirect=True)
def test_card_sharks_from_the_keyboard(table):
    def press(*keys):
        for key in keys:
            table.page.keyboard.press(key)

    table.focus()
    press("ArrowRight", "1", "1", "ArrowLeft", "2", "2", "2", "Escape", "2")
    shows(table, ".total", ["10", "2"])
    assert "Tie on call 5, ace: 20 to 1" in table.locator(".spot.side").get_attribute("title")
    press("d")
    for key, cards in zip("slhlkh", ("5", "5 J", "5 J 2", "5 J 2 A", "", ""), strict=True):
        if cards:
            shows(table, ".face b", cards.split())
        table.locator(f".action[aria-keyshortcuts={key}]").wait_for()
        press(key)
    shows(table, ".face b", ["5", "J", "2", "A", "2", "A"])
    press("?", "h")  # Hi on an ace is a mistake, though this time it ties
    shows(table, ".outcome", "Tie on call 5, ace")
    shows(table, ".won", ["+10", "+40"])
    shows(table, ".balance b", "1,050")
    assert "Hi cost" in table.locator(".remark").inner_text()
    assert table.locator(".mistakes b").inner_text().startswith("−")
    picture(table, "card-sharks")
