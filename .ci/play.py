"""Play seeded hands of every game in Chromium, and check each payout against the cards shown.

Give it the `analyzer` command to try: python .ci/play.py env/bin/analyzer
"""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import payouts
from playwright.sync_api import expect, sync_playwright

TIE_RULES = Path(__file__).resolve().parents[1] / "tables" / "card-sharks-tie-example.toml"
COUNT = "1,1,1,1,1,1,0,-1,-1,-1,-1,-1,-1"
BANKROLL, CHIP = 1000, 5
PATIENCE = 180_000  # milliseconds: a new install compiles on its first deal
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
# Each game's options, the hands to play, and pays that its seed was chosen to reach.
GAMES = {
    "card-sharks": (["--seed", "7", "--rules", TIE_RULES], 5, {-1, 1, 2, 3}),
    "catch-a-wave": (["--seed", "1", "--penetration", "0.75", "--count", COUNT], 4, {-1, 0, 1, 6}),
    "red-dog": (["--seed", "7", "--strategy", "simple"], 5, {-1, 0, 2, 5}),
    "casino-war": (["--seed", "2"], 5, {-2, -1, 1, 10}),
    "dragon-tiger": (["--seed", "1"], 10, {-1, -0.5, 1, 8}),
    "ride-the-bus": (["--seed", "3"], 5, {-1, 1, 19}),
    "hilo": (["--seed", "1"], 5, {-1, Fraction(99, 100) * Fraction(13, 12) - 1}),
}


@contextmanager
def opened(command):
    """Gives the address that the command prints, and afterwards stops it with Ctrl-C."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job's is off
    ) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), address
            yield address
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()


def click(page, control):
    """Click, and wait until the answer is drawn."""
    with page.expect_response("**/act?*"):
        control.click()
    expect(page.locator(".hilo")).to_have_attribute("data-unanswered", "0")


def press(page, label):
    click(page, page.get_by_role("button", name=label, exact=True))


def action_of(control):
    return json.loads(control.get_attribute("data-action"))


def cards_in(part):
    ranks, suits = (part.locator(f".face > {tag}").all_text_contents() for tag in ("b", "span"))
    return [payouts.Card(RANKS.index(r) + 2, s) for r, s in zip(ranks, suits, strict=True)]


def check_money(element, expected, about):
    text = element.text_content()
    shown = Fraction(re.sub("Won |,", "", text).replace("Lost ", "-").replace("Push", "0"))
    assert abs(shown - expected) <= Fraction(1, 200), f"{text}, not {float(expected)}: {about}"


def check_reload(page):
    shown = page.locator(".felt, .strip, .balance, .ledger").all_text_contents()
    page.reload()
    page.locator(".hilo").wait_for()
    assert page.locator(".felt, .strip, .balance, .ledger").all_text_contents() == shown


def play_hand(page, whim, reloads):
    """Mostly follow the coach, so that hands go far. Gives each box's plays."""
    boxes = page.locator(".box").all()
    plays = [[] for _ in boxes]
    press(page, "Deal")
    while legal := page.locator("""[data-action^='["play"']""").all():
        if reloads:
            check_reload(page)
        best = page.locator(".action.best").all() or legal  # None is starred if all are equal.
        button = whim.choice(best if whim.random() < 0.8 else legal)
        turns = ["turn" in box.get_attribute("class").split() for box in boxes]
        plays[turns.index(True) if len(boxes) > 1 else 0].append(action_of(button)[1])
        click(page, button)
    return plays


def check_hand(page, pays, plays):
    """Gives what each spot should have won, having seen that it did."""
    dealer, results = cards_in(page.locator(".dealer")), []
    for box, made in zip(page.locator(".box").all(), plays, strict=True):
        cards = cards_in(box.locator(".cards"))
        nets = pays(cards, made, dealer)
        for place in box.locator(".place").all():
            wager = action_of(place.locator(".spot"))[2]
            results.append(CHIP * nets.pop(wager))
            check_money(place.locator(".result"), results[-1], (wager, cards, made, dealer))
        assert not nets, f"no spot for {nets}"
    return results


def play_game(page, address, pays, hands):
    assert page.goto(address.partition("?")[0]).status == 403
    page.goto(address)
    coach = page.get_by_role("button", name="Coach", exact=True)
    if coach.get_attribute("aria-pressed") == "false":  # with a strategy it starts on
        click(page, coach)
    press(page, f"{CHIP} chip")
    for spot in page.locator(".spot").all():
        click(page, spot)
    whim, results = random.Random(1), []
    for hand in range(hands):
        if hand:
            press(page, "Rebet")
        results += check_hand(page, pays, play_hand(page, whim, reloads=hand == 1))
        balance = BANKROLL + sum(round(result, 2) for result in results)  # each is paid in cents
        check_money(page.locator("[data-name=Balance] dd"), balance, "the balance")
    check_reload(page)
    return {Fraction(result, CHIP) for result in results}


def main(analyzer, *names):
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "this check needs chromium on PATH"
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        for name in names or GAMES:
            options, hands, reached = GAMES[name]
            pays = getattr(payouts, name.replace("-", "_"))
            with opened([analyzer, "play", name, "--no-browser", *options]) as address:
                page = browser.new_page()
                page.set_default_timeout(PATIENCE)
                paid = play_game(page, address, pays, hands)
            page.close()
            listed = ", ".join(f"{float(pay):.3g}" for pay in sorted(paid))
            assert reached <= paid, f"{name} reached only {listed}"
            print(f"{name}: {hands} hands paid rightly, at {listed}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
