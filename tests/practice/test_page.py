"""What a player sees and does at the practice table, in Chromium."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

import pytest

from analyzer import CardSharks, CatchAWave, Shoe, pocket_strategy
from analyzer.games import SHIPPED, DragonTiger, HiLo, RedDog
from tests.cases import RIPPLE, TIE
from tests.practice.browser import FLAWS, picture

pytestmark = pytest.mark.slow

WIDTHS = [360, 600, 700, 1280]
SCREENS = [(360, 640), (1366, 657)]


def reads_well(player, name):
    """The table has no flaw at any width."""
    for width in WIDTHS:
        player.page.set_viewport_size({"width": width, "height": 1000})
        assert not player.page.evaluate(FLAWS), width
        picture(player.page.locator(".hilo"), f"{name}-{width}")


def test_card_sharks_shows_where_the_hand_stands(sit):
    player = sit(CardSharks(tie_bet=TIE), seed=544)
    assert player.page.get_by_text("Tie on call 5, ace").is_visible()
    assert player.figures(".pays")["Tie on call 5, ace"] == "20 to 1"
    player.press("ArrowRight 1 1 2 d")
    player.click("Switch", "Low", "Hi")
    assert player.figures(".standing") == {
        "Level": "1 of 2",
        "Call": "3 of 6",
        "Secured": "Nothing yet",
        "Can still win": "+135",  # 1 to 1 on 10, and 25 to 1 on 5
        "Tie pays now": "10 to 1 (+50)",  # the third call, on an ace
    }
    player.click("Low")
    standing = player.figures(".standing")
    assert (standing["Level"], standing["Secured"]) == ("2 of 2", "+5")
    assert player.page.locator(".card").first.get_attribute("class") == "card spent"
    assert player.page.get_by_role("img", name="out of play").count() == 1


def test_an_empty_bankroll_offers_a_rebuy_that_keeps_the_ledger(sit):
    player = sit(CatchAWave(), bankroll=60, minimum=10, maximum=50, seed=1)
    player.click("25 chip", "Box 1", "Box 1", "5 chip", "Box 2", "Box 2", "Deal", "Low", "Low")
    assert player.sees(".message") == [
        "You lose 60. You don't have enough left to bet. Rebuy to play on."
    ]
    before = player.figures(".ledger")
    player.click("Rebuy")
    assert player.figures(".ledger") == before | {"Bought in": "120"}
    assert player.figures(".balance") == {"Balance": "60"}
    assert (before["Hands"], before["Net"]) == ("1", "−60")
    player.click("Rebet")
    assert player.sees(".total") == ["50", "10", "", ""]


def test_four_boxes_can_be_read_at_any_width(sit):
    player = sit(CatchAWave(), seed=23)
    player.press("ArrowRight ArrowRight 1 2 3 4 ArrowLeft 1 2 3 4 ? d l l h l l h s")
    reads_well(player, "catch-a-wave-playing")
    player.press("s s")
    assert not player.table.playing
    reads_well(player, "catch-a-wave-settled")


def test_card_sharks_can_be_read_at_any_width(sit):
    tags = (1, 1, 1, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1)
    player = sit(CardSharks(tie_bet=TIE), seed=544, count=tags)
    player.press("ArrowRight 1 1 2 ? = d s l h l")
    reads_well(player, "card-sharks")


@pytest.mark.parametrize("name", sorted(set(SHIPPED) - {"card-sharks", "catch-a-wave"}))
def test_the_rest_of_the_family_can_be_played_and_read(sit, name):
    player = sit(SHIPPED[name](), seed=3)
    player.press("ArrowRight 1 ? d")
    reads_well(player, name)
    while player.table.playing:
        player.click(player.table.advice.play)
    reads_well(player, f"{name}-settled")
    assert player.figures(".ledger")["Hands"] == "1"


@pytest.mark.parametrize("answered", [True, False])
def test_a_double_click_makes_one_move(sit, answered):
    player = sit(RIPPLE, Shoe.decks(2))
    player.click("Box 1", "Box 2")
    mouse = player.page.mouse
    for name, action in (("Deal", ["deal"]), ("Stay", ["play", "Stay"])):
        player.button(name).hover()
        sent = []
        for count in (1, 2):
            mouse.down(click_count=count)
            mouse.up(click_count=count)
            player.page.clock.run_for(150)
            if answered or count == 2:
                sent += player.answer()
        assert sent == [action]
    assert player.sees(".message") == ["Your play on box 2."]


def test_quick_deliberate_clicks_on_stay_all_count(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    player.press("1 2 3 d")
    player.button("Stay").hover()
    for count in (1, 2, 3):  # as a browser counts clicks that are under half a second apart
        player.page.mouse.down(click_count=count)
        player.page.mouse.up(click_count=count)
        assert player.answer() == [["play", "Stay"]]
        player.page.clock.run_for(300)


def test_a_play_lost_while_jupyter_reconnects_can_be_made_again(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    player.press("1 2 d")
    player.button("Stay").click()
    player.page.evaluate("sent.splice(0)")
    player.page.clock.run_for(3000)
    player.answer()
    assert player.sees(".message") == ["Your last move was not made. Make it again."]
    player.click("Stay")
    assert player.sees(".message") == ["Your play on box 2."]


def test_a_play_tried_again_after_a_silence_is_made_once(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    player.press("1 2 3 d")
    player.button("Stay").click()
    player.page.clock.run_for(30_000)
    player.button("Stay").click()
    assert player.answer().count(["play", "Stay"]) == 2
    assert player.table.turn == 1


def test_no_play_is_made_on_a_card_not_yet_seen(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    player.press("1 2 d")
    player.page.keyboard.type("hh")
    assert player.answer() == [["play", "Hi"]]


def test_quick_clicks_on_a_spot_all_count(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    player.button("Box 1").dblclick()
    player.page.mouse.down()
    player.answer()  # the table is drawn again between press and release
    player.page.mouse.up()
    player.answer()
    assert player.sees(".total")[0] == "3"


def test_settled_chips_leave_the_felt(sit):
    player = sit(CatchAWave(), seed=39)
    player.press("ArrowRight ArrowRight 1 3 ArrowLeft 1 d h l h s l")
    assert player.sees(".result") == ["Won 60", "", "Lost 25", ""]
    assert player.sees(".spot .chip") == []
    assert player.sees(".total") == [""] * 4
    player.click("Rebet", "Box 1")
    assert player.sees(".total") == ["35", "", "25", ""]


def test_a_box_that_has_lost_gives_up_its_chips_at_once(sit):
    player = sit(CatchAWave(), seed=23)
    player.press("1 2 3 4 d l")
    assert player.sees(".result") == ["Lost 1", "", "", ""]
    assert player.sees(".total") == ["", "1", "1", "1"]


def test_only_a_deliberate_click_puts_the_chip_down(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    page, bare = player.page, {"x": 6, "y": 20}
    page.locator(".felt").click(position=bare)  # to focus the table
    page.get_by_text("Box 1").click()
    page.locator("input").click()
    page.locator(".felt").click(position=bare)  # to come back to it
    assert player.answer() == []
    page.locator(".felt").click(position=bare)
    assert player.answer() == [["put_down"]]
    player.click("5 chip", "Box 1", "Box 1", "Take back", "Box 1")
    assert player.sees(".total")[0] == "5"


def test_a_click_that_just_misses_a_spot_does_nothing(sit):
    player = sit(RedDog())
    player.click("Bet")
    at = player.page.locator(".place").bounding_box()
    for x, y in ((at["width"] / 2, -8), (-8, 30), (at["width"] + 8, 30)):
        player.page.mouse.click(at["x"] + x, at["y"] + y)
        player.page.clock.run_for(1000)
    assert player.answer() == []


@pytest.mark.parametrize("ending", ["d", "Escape"])
def test_taking_back_is_plain_to_see_and_ends_at_the_deal(sit, ending):
    player = sit(DragonTiger())

    def colour():
        return player.page.locator(".talk").evaluate("talk => getComputedStyle(talk).background")

    usual = colour()
    player.click("5 chip", "Dragon", "Take back")
    assert player.sees(".message")[0].startswith("Taking back")
    assert colour() != usual
    player.press(f"{ending} 2")
    assert (player.sees(".total")[1], colour()) == ("5", usual)


def test_the_wheel_picks_a_chip_only_over_the_chips(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    page = player.page
    page.clock.resume()
    page.locator(".tray").hover()
    page.mouse.wheel(0, 120)
    page.wait_for_function("sent.length")
    assert (player.answer(), page.evaluate("scrollY")) == ([["scroll", 1]], 0)
    page.locator(".felt").hover()
    page.mouse.wheel(0, 120)
    page.wait_for_function("scrollY || sent.length")
    assert player.answer() == []


def test_a_slow_deal_shows_work_and_a_silent_one_says_what_to_do(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    table, clock = player.page.locator(".hilo"), player.page.clock
    player.click("Box 1")
    player.button("Deal").click()
    clock.run_for(8000)
    assert (player.sees(".message"), table.get_attribute("data-state")) == (["Dealing…"], "working")
    clock.run_for(20_000)
    assert "your session is safe" in player.sees(".message")[0]
    assert table.get_attribute("data-state") == "lost"
    player.answer()  # it was only busy
    clock.run_for(60_000)
    assert player.sees(".message") == ["Your play on box 1."]
    assert table.get_attribute("data-state") == "live"


def test_a_bet_under_the_minimum_is_named_before_the_deal(sit):
    player = sit(RIPPLE, Shoe.decks(2), minimum=10)
    player.click("25 chip", "Box 1", "5 chip", "Box 3")
    (warning,) = player.sees(".message")
    assert "box 3" in warning.lower()
    assert "10" in warning
    player.click("Deal")
    assert player.sees(".message") == [warning]
    player.click("Box 3")
    assert player.sees(".message") == ["Deal when you are ready."]


def test_money_is_printed_one_way_and_a_remark_names_its_box(sit):
    player = sit(RIPPLE, Shoe.decks(2), bankroll=10**7, chips=[10**5], maximum=10**6)
    player.press("1 2 ? d")
    values = player.table.advice.values
    amounts = player.sees(".value")
    player.click(min(values, key=values.get))
    (remark,) = player.sees(".remark")
    assert "box 1" in remark.lower()
    assert f"{max(values.values()) - min(values.values()):,.2f}".removesuffix(".00") in remark
    amounts += player.sees(".ledger dd, .tray .chip, .total:not(:empty)")
    assert all(re.fullmatch(r"[+−]?\d{1,3}(,\d{3})*(\.\d\d)?", amount) for amount in amounts)


def test_a_push_says_so(sit):
    player = sit(RedDog(), Shoe.decks(1).without("2 3 4 5 6 7 8 9 10 J Q " * 4 + "K K A A"))
    player.press("1 d")  # two kings and two aces can only push
    assert player.sees(".result") == ["Push"]
    assert player.sees(".total") == [""]


def test_the_edge_and_the_count_are_shown_on_request(sit):
    player = sit(RIPPLE, Shoe.decks(2), penetration=0.75, count=(1,) * 6 + (0,) + (-1,) * 6)
    player.press("1 d")
    while player.table.playing:
        player.click(player.table.advice.play)
    hidden = player.figures(".shoe")
    player.click("Edge")
    shown = player.figures(".shoe")
    gone = player.sees(".face b")
    count = sum(rank in "234567" for rank in gone) - sum(rank in "9 10 J Q K A" for rank in gone)
    assert hidden["Cards left"] == str(104 - len(gone))
    assert int(shown["Running count"].replace("−", "-")) == count
    assert {"Edge before the bet", "Running count"} <= shown.keys() - hidden.keys()
    player.press("=")
    assert player.figures(".shoe") == hidden


def test_the_coach_quotes_a_pocket_strategy(sit):
    pocket = pocket_strategy(RIPPLE, Shoe.decks(2), lines=3)
    player = sit(RIPPLE, Shoe.decks(2), strategy=pocket, penetration=0.75)
    player.press("1 d")
    (quote,) = player.sees(".quote")  # the coach is on from the start
    assert player.sees(".lines li") == list(pocket.lines)
    (line,) = player.sees(".lines .in-use")
    assert quote == f"Box 1, line {pocket.lines.index(line) + 1}: {line}"
    player.click("Edge")
    assert player.sees(".best")[0].startswith(player.table.recommended[0])
    reads_well(player, "pocket-strategy")


def test_a_shuffle_is_announced_and_the_count_can_still_be_checked(sit):
    player = sit(RedDog(), Shoe.decks(1), penetration=0.04, count=(1,) * 7 + (-1,) * 6, seed=3)
    player.press("= 1 d")
    banner = player.page.get_by_text("the shoe has been shuffled")
    assert banner.is_visible()
    assert player.sees(".face b") == ["K", "Q"]
    assert player.figures(".shoe")["Before the shuffle"] == "−2"


def test_a_raise_that_cannot_be_covered_is_disabled_and_is_no_mistake(sit):
    player = sit(RedDog(), bankroll=30, seed=3)  # a king and a deuce
    player.press("ArrowRight ArrowRight 1 ? d")
    assert player.button("Raise").is_disabled()
    assert "you have 5" in player.button("Raise").inner_text()
    assert player.sees(".best")[0].startswith("Stand")
    player.click("Stand")
    ledger = player.figures(".ledger")
    assert ledger["Mistakes"] == "0"
    assert ledger["Short of money"].startswith("−")


def amount(text):
    return Decimal(re.sub("Won |,", "", text).replace("−", "-"))


def test_a_wave_is_paid_as_soon_as_it_is_shown_won(sit):
    player = sit(RIPPLE, Shoe.decks(2))
    player.press("ArrowRight 1 2 d")
    while player.table.turn == 0:
        player.click("Hi" if player.table.boxes[0].cards[-1].rank < 8 else "Low")
    won = player.sees(".result")[0]
    assert won.startswith("Won")
    assert amount(player.sees("[data-name=Balance] dd")[0]) == 1000 - 5 + amount(won)


def test_the_ledger_adds_up_to_the_cent(sit):
    player = sit(HiLo(), seed=1)
    for _ in range(8):
        player.press("1 d")
        while player.table.playing:
            plays = player.table.advice.values
            player.click("Cash out" if "Cash out" in plays else max(plays, key=len))
        shown = {
            name: amount(text) for name, text in player.figures("dl:not(.pays, .shoe)").items()
        }
        assert shown["Expected"] + shown["Mistakes"] + shown["Luck"] == shown["Net"]
        assert shown["Balance"] == 1000 + shown["Net"]


def test_a_play_keeps_its_key(sit):
    player, keys = sit(HiLo(skips=3), seed=0), {}
    player.press("1 d")
    for _ in range(2):
        for button in player.page.locator(".actions button").all():
            key, play = map(button.get_attribute, ["aria-keyshortcuts", "data-action"])
            keys.setdefault(play, set()).add(key)
        player.click("Skip")
    assert '["play","Same"]' in keys
    assert all(len(used) == 1 for used in keys.values())
    assert keys['["play","Same"]'] != keys['["play","Skip"]']


def places(player):
    return [button.bounding_box() for button in player.page.locator(".actions button").all()]


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_the_buttons_stay_put_when_a_hand_wraps(sit, width, height):
    player = sit(CatchAWave(), seed=3)  # box 1 catches a wave
    player.page.set_viewport_size({"width": width, "height": height})
    player.press("1 2 3 4 ? d")
    first = places(player)
    for _ in range(6):
        player.page.keyboard.press("h" if player.table.boxes[0].cards[-1].rank < 8 else "l")
        player.answer()
        assert places(player) == first
    assert len(player.table.boxes[0].cards) == 7
    assert player.page.locator(".felt").evaluate("felt => felt.scrollHeight == felt.clientHeight")


@pytest.mark.parametrize("name", SHIPPED)
def test_the_buttons_are_above_the_fold(sit, name):
    player = sit(SHIPPED[name](), seed=3)
    for keys in ("1 ?", "d"):
        player.press(keys)
        for width, height in SCREENS:
            player.page.set_viewport_size({"width": width, "height": height})
            player.page.evaluate("scrollTo(0, 0)")
            assert all(at["y"] + at["height"] <= height for at in places(player))


def test_the_rules_are_one_click_away_and_stay_text(sit):
    @dataclass(frozen=True, kw_only=True)
    class Marked(RedDog):
        name = "<i>Dog</i>"

        def describe(self):
            return ["<img src=x onerror=alert(1)> wins."]

    player = sit(Marked())
    rules = player.page.get_by_text("<img src=x onerror=alert(1)> wins.")
    assert not rules.is_visible()
    player.click("Rules")
    assert rules.is_visible()
    assert (player.sees("h3"), player.sees("img")) == (["<i>Dog</i>"], [])
    player.press("1")  # playing on puts them away
    assert not rules.is_visible()


def test_a_button_gives_its_terms_and_a_hand_its_reason(sit):
    player = sit(RedDog(), seed=3)  # a king and a deuce
    player.press("ArrowRight ArrowRight 1 d")
    assert player.sees(".terms") == ["+25 or −25", "25 more: +50 or −50"]
    assert player.figures(".pays")["Adjacent ranks"] == "Push"
    player.click("Raise")
    assert (player.sees(".raise .chip"), player.sees(".total")) == (["25"], ["50"])
    assert "between" in player.sees(".why")[0]


def test_each_call_stands_beside_the_card_that_decided_it(sit):
    player = sit(CatchAWave(), seed=39)
    player.press("1 d")
    while player.table.playing:
        player.click("Low")
    ranks = [card.rank for card in player.table.boxes[0].cards]
    marks = ["Low ✓" if new < old else "Low ✗" for old, new in pairwise(ranks)]
    assert player.sees(".cards .call") == ["", *marks]


def test_the_tiger_is_named_and_can_be_backed_alone(sit):
    player = sit(DragonTiger())
    player.click("Tiger", "Edge", "Deal")
    assert player.sees(".name") == ["Dragon", "Tiger"]
    assert [bool(result) for result in player.sees(".result")] == [False, True] + [False] * 4
    assert len(player.sees(".edge:not(:empty)")) == 6
