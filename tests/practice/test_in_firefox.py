"""One seeded round in Firefox, with a reload. Set FIREFOX if the browser is not on PATH."""

import os
import shutil
import signal

import pytest

from tests.practice.browser import FLAWS, OUT_OF_VIEW, PATIENCE
from tests.practice.practising import started

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox(tmp_path):
    from marionette_driver.marionette import Marionette

    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "this check needs firefox on PATH"
    browser = Marionette(bin=path, headless=True, port=0, workspace=str(tmp_path))
    try:
        browser.start_session()
        browser.timeout.implicit = PATIENCE / 1000
        yield browser
    finally:
        browser.cleanup()


def test_a_round_is_played_and_outlasts_a_reload(firefox):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def sees(selector):
        find(".hilo[data-unanswered='0']")
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return firefox.execute_script(script, [selector])

    def click(*names):
        for name in names:
            find(f"button[aria-label^='{name}']").click()
            find(".hilo[data-unanswered='0']")

    with started("catch-a-wave --seed 39") as (process, address):
        firefox.navigate(address.geturl())
        click("25 chip", "Box 1", "Box 3", "5 chip", "Box 1", "Deal", "Hi")
        find(".hilo").send_keys("l")
        assert sees(".face b") == ["K", "5", "9", "4", "J"]
        before = sees(".stage")
        firefox.refresh()
        assert sees(".stage") == before
        click("Hi", "Stay", "Low")
        # Box 1 has four cards to the dealer's two, and box 3 made a wrong call.
        assert sees(".dealer .face b") == ["K", "7"]
        assert sees(".result") == ["Won 60", "", "Lost 25", ""]
        assert sees("[data-name=Balance] dd") == ["1,035"]
        for check in (FLAWS, OUT_OF_VIEW):
            assert firefox.execute_script(f"return ({check})()") == []
        process.send_signal(signal.SIGINT)
        assert find("[data-state=lost] .message").text.startswith("The table has closed.")
