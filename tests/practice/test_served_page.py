"""The practice table in Chromium, with the real server and the real clock."""

import asyncio
import queue
import re
import signal
from contextlib import suppress
from threading import Thread

import pytest

from analyzer import CatchAWave, Shoe, audit
from analyzer.practice.server import serve
from analyzer.practice.session import Session
from tests.cases import RIPPLE
from tests.practice.browser import PATIENCE, table_of
from tests.practice.practising import started

pytestmark = pytest.mark.slow


@pytest.fixture
def windows(browser):
    """Serves a table, and gives a function that opens a window on it."""
    context, loop, serving = browser.new_context(), asyncio.new_event_loop(), []
    context.set_default_timeout(PATIENCE)

    def run(task):
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    def start(table):
        addresses = queue.Queue()
        task = loop.create_task(serve(Session(table), 0, addresses.put))
        serving.extend([task, Thread(target=run, args=[task])])
        serving[1].start()
        address = addresses.get(timeout=60)

        def window():
            page = context.new_page()
            page.goto(address)
            page.locator(".hilo").wait_for()
            return page

        return window

    yield start
    context.close()
    loop.call_soon_threadsafe(serving[0].cancel)
    serving[1].join()
    loop.close()


def answered(page):
    page.locator(".hilo[data-unanswered='0']").wait_for()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        answered(page)


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"^{name}($|[:,])"))


def cards(page):
    return page.locator(".box .face b").all_text_contents()


@pytest.mark.parametrize("redrawn_by_the_click", [False, True])
def test_a_play_in_a_stale_window_is_refused_and_the_window_redrawn(windows, redrawn_by_the_click):
    table = table_of(CatchAWave(), seed=23)
    window = windows(table)
    first = window()
    press(first, "ArrowRight 1 2 ArrowRight 3 4 d")
    second = window()
    second.clock.install(time=0)
    second.clock.pause_at(10**6)
    dealt = cards(second)
    press(first, "s")
    if redrawn_by_the_click:  # which gives the window the focus before it reaches the button
        second.evaluate("dispatchEvent(new Event('focus'))")
        second.get_by_text("Your play on box 2.").wait_for()
    button(second, "Hi").click()
    answered(second)
    assert (cards(second), table.turn) == (dealt, 1)
    assert "nothing was played" in second.locator(".message").inner_text()
    press(second, "s")
    assert table.turn == 2


def test_a_deal_is_refused_if_another_window_has_changed_the_bets(windows):
    table = table_of(RIPPLE, Shoe.decks(2))
    window = windows(table)
    first, second = window(), window()
    press(first, "1")
    press(second, "2")
    press(first, "d")
    assert not table.playing
    first.keyboard.type("3d")  # a window's own bets don't make it stale, though still unanswered
    answered(first)
    assert len(cards(first)) == 3


@pytest.mark.parametrize("arrives", [False, True], ids=["request lost", "answer lost"])
def test_a_failed_request_leaves_the_buttons_working(windows, arrives):
    table = table_of(RIPPLE, Shoe.decks(2))
    page = windows(table)()
    press(page, "1 2 3 d")

    def fail(route):
        if arrives:
            route.fetch()
        route.abort()

    page.route("**/act?*", fail, times=1)
    with page.expect_event("requestfailed"):
        page.keyboard.press("s")
    page.get_by_text("Your play on box 2." if arrives else "Make it again").wait_for(timeout=30_000)
    assert table.turn == arrives
    press(page, "s")
    assert table.turn == arrives + 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "terminal closed"])
def test_a_closed_table_says_so_and_logs_the_box_that_was_settled(browser, tmp_path, stop):
    log = tmp_path / "session.csv"
    with started(f"catch-a-wave --seed 23 --log {log.as_posix()}") as (process, address):
        page = browser.new_page()
        page.goto(address.geturl())
        page.locator(".hilo").wait_for()
        press(page, "1 2 3 d l")
        assert page.locator(".result").first.inner_text() == "Lost 1"
        process.send_signal(stop)
        _, said = process.communicate(timeout=60)
    page.get_by_text("The table has closed.").wait_for(timeout=30_000)
    assert button(page, "Stay").is_disabled()
    page.close()
    assert "The unfinished play on box 2 and box 3 is not logged" in said
    hands = audit(CatchAWave(), log).hands()
    assert hands[["plays", "net", "fault"]].to_numpy().tolist() == [["Low", -1, ""]]
