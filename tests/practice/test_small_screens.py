"""On a small screen, all of a round is in view without scrolling. It runs in Chromium."""

import pytest

from analyzer import CardSharks
from analyzer.games import SHIPPED, HiLo
from tests.cases import TIE
from tests.practice.browser import FLAWS, OUT_OF_VIEW

pytestmark = pytest.mark.slow

# These two variants have the most to show: a long heading, a side bet, and a fourth button.
GAMES = {name: game() for name, game in SHIPPED.items()}
GAMES |= {"card-sharks": CardSharks(tie_bet=TIE), "hilo": HiLo(calls=3, skips=2)}


# The last screen is the room that JupyterLab leaves in a window of 1366 by 650.
@pytest.mark.parametrize(("width", "height"), [(360, 560), (360, 640), (640, 360), (930, 522)])
@pytest.mark.parametrize("name", GAMES)
def test_every_card_spot_result_and_button_is_in_view(sit, name, width, height):
    game = GAMES[name]
    shuffled_often = None if game.usual_shoe().is_infinite else 0.02
    player = sit(game, seed=23, penetration=shuffled_often)
    player.page.set_viewport_size({"width": width, "height": height})
    spots = " ".join(str(n + 1) for n in range(game.boxes * len(game.wagers())))

    def check():
        player.page.evaluate("scrollTo(0, 0)")
        assert player.page.evaluate(OUT_OF_VIEW) == []
        assert player.page.evaluate(FLAWS) == []

    player.press("? ArrowRight ArrowRight")
    for _ in range(3):
        for keys in (spots, "d"):
            player.press(keys)
            check()
        while player.table.playing:
            player.click(player.table.recommended[-1])
            check()


@pytest.mark.parametrize("width", [360, 600, 930])
def test_five_buttons_fit_with_both_sides_of_each_call(sit, width):
    player = sit(GAMES["ride-the-bus"], seed=2)
    player.page.set_viewport_size({"width": width, "height": 560})
    player.click("100 chip", "Bet", "Coach", "Deal", "Red", "Higher", "Inside")
    player.page.evaluate("scrollTo(0, 0)")
    assert player.page.evaluate(OUT_OF_VIEW) == []


def test_the_news_of_a_shuffle_hides_no_result(sit):
    player = sit(GAMES["catch-a-wave"], seed=23, penetration=0.02)
    player.page.set_viewport_size({"width": 360, "height": 640})
    player.press("1 2 3 4 ? d l l h l l h s s s")
    assert player.page.get_by_text("the shoe has been shuffled").is_visible()
    assert player.page.evaluate(OUT_OF_VIEW) == []
