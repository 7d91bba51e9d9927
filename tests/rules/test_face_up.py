"""Best play sees a card of the dealer's only where the rules say that the player does."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

import pytest

from analyzer import (
    Choose,
    Draw,
    Game,
    Rank,
    Settle,
    Wager,
    advise,
    check,
    count_study,
    evaluate,
    simple_chart,
    solve,
)
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting.fingerprint import fingerprint


@dataclass(frozen=True)
class OneCall(Game):
    """The dealer takes a card, of which the state `keeps` something. Then the player calls once."""

    keeps: object = lambda hers: 0
    shows: object = lambda kept: "any"
    face_up: bool | None = None
    dealer: bool = True
    decks = 1

    def start(self):
        return "hers"

    def step(self, state):
        if state == "hers":
            declared = {} if self.face_up is None else {"face_up": self.face_up}
            return Draw(self.take, dealer=self.dealer, **declared)
        kept, card, way = state
        if card is None:
            return Draw(lambda card: (kept, card, 0))
        if not way:
            plays = {"Hi": (kept, card, 1), "Low": (kept, card, -1)}
            return Choose(plays, cell={"hers": self.shows(kept), "card": card})
        side = ", side" if kept is True else ""
        return Draw(lambda dealt: Settle(("Win" if (dealt - card) * way > 0 else "Lose") + side))

    def take(self, hers):
        kept = self.keeps(hers)
        return kept if isinstance(kept, Settle) else (kept, None, 0)

    def wagers(self):
        main = {"Win": 1, "Lose": -1, "Win, side": 1, "Lose, side": -1}
        side = {outcome: 11 if "side" in outcome else -1 for outcome in main}
        return {"main": Wager(main), "side": Wager(side, stake=0)}


def seeing_her_card():
    """The EV of the better call, over every way to deal her card and then the player's."""
    cards, total = [rank for rank in Rank for _ in range(4)], 0
    for hers, own in permutations(cards, 2):
        above = sum(card > own for card in cards) - (hers > own)
        below = sum(card < own for card in cards) - (hers < own)
        total += Fraction(2 * max(above, below) - 50, 50)
    return total / (52 * 51)


UNSHOWN = {
    "burned": {},
    "kept but never used": {"keeps": int},
    "for a side bet": {"keeps": lambda hers: hers == "A"},
    "banded": {
        "keeps": lambda hers: hers == "A" or hers,
        "shows": lambda k: int(k is True or k > 8),
    },
}


@pytest.mark.parametrize("rules", UNSHOWN.values(), ids=UNSHOWN)
def test_a_card_that_the_cell_leaves_out_is_refused_until_it_is_declared(rules):
    remedies = r"face_up=True.*when it is turned up.*burned, leave it out.*changes any chance"
    with pytest.raises(ValueError, match=remedies):
        solve(OneCall(**rules))
    game = OneCall(**rules, face_up=True)
    assert solve(game).ev == seeing_her_card() > Fraction(99, 221)
    assert evaluate(game, simple_chart(game)).ev <= seeing_her_card()
    assert [advise(game, "8", dealer=hers).play for hers in "2K"] == ["Hi", "Low"]


@pytest.mark.slow
def test_a_declared_game_passes_its_checks():
    assert check(OneCall(**UNSHOWN["banded"], face_up=True))["holds"].all()


def test_a_card_that_is_burned_unless_it_ends_the_hand_is_refused():
    with pytest.raises(ValueError, match="cell leaves out"):
        solve(OneCall(lambda hers: Settle("Lose") if hers == "A" else 0))


def test_a_card_needs_no_declaring_if_the_choice_shows_it():
    assert solve(OneCall(int, int)).ev == seeing_her_card()
    assert solve(OneCall(lambda hers: int(hers > 8), int)).ev == seeing_her_card()
    only_an_ace_goes_on = OneCall(lambda hers: 0 if hers == "A" else Settle("Lose"))
    assert advise(only_an_ace_goes_on, "8", dealer="A").play == "Low"


@pytest.mark.parametrize("dealer", [False, True])
def test_a_card_declared_face_down_is_never_looked_at(dealer):
    with pytest.raises(ValueError, match="face_up=False before a choice"):
        solve(OneCall(int, int, face_up=False, dealer=dealer))


def test_face_up_is_true_or_false():
    with pytest.raises(TypeError, match="face_up must be True or False"):
        solve(OneCall(face_up="no"))


def test_declaring_a_card_changes_no_fingerprint():
    released = "2bedbf391e2d72a776fa48879f8f2eb58f3331dacf131041a744825cfa5e42ad"
    assert fingerprint(Rulebook(OneCall(face_up=True))) == released
    for face_up in (None, True):
        count_study(OneCall(int, int, face_up), shoes=1, seed=1, workers=1, path="study.sqlite")
