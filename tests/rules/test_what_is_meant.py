"""A card is what people take it for, and best play sees no card that may be face down."""

import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pytest

from analyzer import (
    Card,
    CardSharks,
    Choose,
    Draw,
    Game,
    Rank,
    Settle,
    Shoe,
    TooLargeError,
    Wager,
    evaluate,
    simulate,
    solve,
    solve_many,
)
from analyzer.cards.probe import Probe
from analyzer.games import SHIPPED, CasinoWar, HiLo, RedDog
from analyzer.rules.exploring import check_lookups
from analyzer.rules.rulebook import Rulebook
from tests.cases import SHORT

EVENS = {"main": Wager({"Win": 1, "Lose": -1})}


class Held(NamedTuple):
    cards: tuple


class Asks(Game):
    """One card, which wins if it passes a test: as it is dealt, or later, out of the state."""

    def __init__(self, wins, suits=False, later=False):
        self.wins, self.suits, self.later = wins, suits, later

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw((lambda card: Held((card,))) if self.later else self.end, suits=self.suits)
        return self.end(state.cards[0])

    def end(self, card):
        return Settle("Win" if self.wins(card) else "Lose")

    def wagers(self):
        return EVENS


POINTS = {rank: min(rank, 10) for rank in Rank}


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("wins", "suits", "cards"),
    [
        (lambda card: card in ("J", "Q", "K"), False, 12),
        (lambda card: card in [9, "t", "king"], False, 12),
        (lambda card: card != "A", False, 48),
        (lambda card: card in {11, "J"}, False, 4),
        (lambda card: card in {11, 12} or card == "K", False, 12),
        (lambda card: POINTS[card] == 10, False, 20),
        (lambda card: str(card) in {"J", "Q"}, False, 8),
        (cache(lambda card: card == "K"), False, 4),
        (lambda card: card.suit == "h", True, 13),
        (lambda card: card in {Card("Ks"), "Q♠"}, True, 2),
        (lambda card: card.suit in ("Spades", "♡"), True, 26),
        (lambda card: card.suit in {"♥", "♦"} and card.suit in "♥♠", True, 13),
        (lambda card: card == "Ks" or card == Rank.ACE or card == "2", True, 9),
    ],
)
def test_text_means_the_card(wins, suits, cards, later):
    assert solve(Asks(wins, suits, later)).outcomes["Win"] == Fraction(cards, 52)


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("wins", "suits"),
    [
        (lambda card: card in {"J", "Q", "K"}, False),
        (lambda card: card in {9, "t"}, False),
        (lambda card: card not in {2, 3} and {"Ace": True}.get(card), False),
        (lambda card: card == "K♠", False),
        (lambda card: card == "K" and card in {"K"}, False),
        (lambda card: card.rank in set("JQK"), True),
        (lambda card: card.suit in {"h", "d"}, True),
        (lambda card: card in {"Ks"}, True),
        (lambda card: card.suit in "hd", True),
        (lambda card: card.suit.lower() == "h", True),
        (lambda card: card in {Rank.ACE}, True),
    ],
)
def test_text_that_would_be_passed_over_is_refused(wins, suits, later):
    with pytest.raises(ValueError, match=r"would never|has no suit"):
        solve(Asks(wins, suits, later))


PAINT, TEXT = {Rank.JACK, Rank.QUEEN, Rank.KING}, {"J", "Q", "K"}
SUIT_ORDER = {Card(f"2{suit}").suit: place for place, suit in enumerate("cdhs")}


def among(cards, card):
    return card in cards


def remembered(test):
    memo = {}

    def ask(card):
        if card not in memo:
            memo[card] = test(card)
        return memo[card]

    return ask


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("wins", "suits"),
    [
        (lambda card: POINTS[card] == 10 and card in TEXT, False),
        (lambda card: POINTS.get(card) == 10 and card in TEXT, False),
        (lambda card: POINTS.get(card) + 1 > 10 and card in TEXT, False),
        (lambda card: card in PAINT and POINTS[card] == 10 and card in {"king"}, False),
        (lambda card: card in TEXT and card in PAINT, False),
        (lambda card: card in {2} or (card in TEXT and POINTS.get(card) == 10), False),
        (lambda card: among(PAINT, card) and among(TEXT, card), False),
        (lambda card: card in {Rank.JACK: TEXT}.get(card, set()), False),
        (lambda card: {(rank, 1): True for rank in Rank}[card, 1] and card in TEXT, False),
        (cache(lambda card: POINTS[card] == 10 and card in TEXT), False),
        (remembered(lambda card: POINTS[card] == 10 and card in TEXT), False),
        (lambda card: POINTS[card] == 10 and card == "K♠", False),
        (lambda card: card in PAINT and card == "K♠", False),
        (lambda card: POINTS[card.rank] == 10 and card.suit in {"h", "d"}, True),
        (lambda card: card.rank in PAINT and card.suit in "hd", True),
        (lambda card: SUIT_ORDER[card.suit] > 1 and card.rank in TEXT, True),
    ],
)
def test_a_rightly_keyed_lookup_hides_no_text(wins, suits, later):
    with pytest.raises(ValueError, match=r"would never|has no suit"):
        solve(Asks(wins, suits, later))


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("wins", "suits", "cards"),
    [
        (lambda card: POINTS[card] == 10 and card in ("J", "Q", "K"), False, 12),
        (lambda card: card in PAINT and card in {11, "J", 12} and card in {11, 12}, False, 8),
        (lambda card: SUIT_ORDER[card.suit] > 1 and card.rank in PAINT, True, 6),
        (remembered(lambda card: card in PAINT and POINTS.get(card) == 10), False, 12),
    ],
)
def test_lookups_that_find_their_cards_are_accepted(wins, suits, cards, later):
    assert solve(Asks(wins, suits, later)).outcomes["Win"] == Fraction(cards, 52)


def test_the_probe_leaves_no_wrong_answer_in_a_users_cache():
    is_paint = lru_cache(maxsize=12)(lambda card: card in PAINT)
    solve(Asks(is_paint))
    assert {rank for rank in reversed(Rank) if is_paint(rank)} == PAINT


def test_a_lookup_hides_no_text_in_a_strategy():
    def strategy(at):
        is_high = POINTS[at.card] == 10 and at.card in TEXT
        return "Keep" if "Keep" in at.plays else "Low" if is_high else "Hi"

    with pytest.raises(ValueError, match="would never take"):
        evaluate(SHORT, strategy, Shoe([1] * 13))


@pytest.mark.parametrize("game", [HiLo(calls=2) if g is HiLo else g() for g in SHIPPED.values()])
def test_no_shipped_game_looks_a_card_up_by_its_text(game):
    flow = Rulebook(game).flow
    check_lookups(game, flow, suspects={id(node.state) for node in flow.nodes})


class Keeps(Asks):
    """One card, of which the state keeps a part for the next step to test."""

    def __init__(self, keep, wins, suits):
        self.keep, self.wins, self.suits = keep, wins, suits

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: Held((self.keep(card),)), suits=self.suits)
        return self.end(state.cards[0])


@dataclass(frozen=True)
class Boxed:
    kept: object


@pytest.mark.parametrize(
    ("keep", "wins", "suits"),
    [
        (lambda card: card.suit, lambda suit: suit in "hd", True),
        (lambda card: Boxed(card.suit), lambda box: box.kept in "hd", True),
        (lambda card: frozenset({card}), lambda hand: "K" in hand, False),
        (lambda card: frozenset({card}), lambda hand: bool(hand & TEXT), False),
        (lambda card: (card, card), lambda pair: pair in {("K", "K")}, False),
    ],
)
def test_text_is_refused_where_a_step_asks_nothing_of_the_card_itself(keep, wins, suits):
    with pytest.raises(ValueError, match="would never"):
        solve(Keeps(keep, wins, suits))


def test_a_game_is_probed_whatever_its_module():
    game = type("Shipped", (Asks,), {"__module__": "analyzer.games.new"})
    with pytest.raises(ValueError, match="would never"):
        solve(game(lambda card: card in TEXT))


def test_only_steps_that_may_miss_a_card_are_probed(monkeypatch):
    probed = []
    monkeypatch.setattr(Probe, "refuse_lookups_by_text", lambda _, code, at: probed.append(at))
    solve(Asks(lambda card: card > 10 or card == 2, later=True))
    assert not probed
    solve(Asks(lambda card: card > 13 and card in PAINT, later=True))
    assert probed == [f"state {Held((Rank.ACE,))!r}"]


def test_cards_stop_counting_their_uses_when_the_rules_fail():
    with pytest.raises(ZeroDivisionError):
        solve(Asks(lambda card: card / 0))
    assert Rank.__hash__ is int.__hash__


def low_on(cards, looks=False):
    def strategy(at):
        if looks:
            assert at.left.size
        return "Keep" if "Keep" in at.plays else "Low" if at.card in cards else "Hi"

    return strategy


@pytest.mark.parametrize("looks", [False, True])
def test_a_strategy_s_text_means_the_card_or_is_refused(looks):
    high, deck = (9, 10, "J", "Q", "K", "A"), Shoe([1] * 13)
    right = evaluate(SHORT, low_on(range(9, 15)), deck).ev
    assert evaluate(SHORT, low_on(high, looks), deck).ev == right
    for cards in (set(high), dict.fromkeys(high)):
        with pytest.raises(ValueError, match="would never take"):
            evaluate(SHORT, low_on(cards, looks), deck)
        with pytest.raises(ValueError, match="would never take"):
            simulate(SHORT, low_on(cards, looks), deck, hands=100, seed=1)


@dataclass(frozen=True)
class Doubling(Game):
    """The higher card wins, and the player may double. `order` is who gets what, and when."""

    order: str = "player dealer choice"
    shown: bool = False
    worth: object = int

    def start(self):
        return tuple(self.order.split()), None, None, 1

    def step(self, state):
        steps, mine, hers, stake = state
        if not steps:
            return Settle("Win" if self.worth(mine) > self.worth(hers) else "Lose", stake=stake)
        if steps[0] == "player":
            return Draw(lambda card: (steps[1:], card, hers, stake))
        if steps[0] == "dealer":
            return Draw(lambda card: (steps[1:], mine, card, stake), dealer=True)
        plays = {"Stand": (steps[1:], mine, hers, 1), "Raise": (steps[1:], mine, hers, 2)}
        return Choose(plays, cell={"card": mine, "hers": self.worth(hers) if self.shown else 0})

    def wagers(self):
        return EVENS


@pytest.mark.parametrize("order", ["player dealer choice", "dealer player choice"])
def test_a_face_down_card_is_refused_with_both_remedies(order):
    with pytest.raises(ValueError, match=r"put it in the cell.*deal it when it is turned up"):
        solve(Doubling(order), Shoe.decks(1))


def test_either_remedy_serves():
    assert solve(Doubling("player choice dealer"), Shoe.decks(1)).ev == Fraction(37, 221)
    assert solve(Doubling(shown=True), Shoe.decks(1)).ev == Fraction(7, 17)


def test_cards_that_play_on_alike_may_share_a_cell():
    best = solve(Doubling(shown=True, worth=lambda card: min(int(card), 10)), Shoe.infinite())
    wins = Fraction(sum(min(a, 10) > min(b, 10) for a in Rank for b in Rank), 169)
    assert best.ev == 2 * wins - (1 - wins)


def straying(chance, draw, looks):
    def strategy(at):
        if looks:
            assert at.left
        return "Surrender" if draw() < chance else "War"

    return strategy


@pytest.mark.parametrize("shoe", [Shoe([1, 3] + [0] * 11), Shoe.infinite()], ids=str)
@pytest.mark.parametrize("looks", [False, True])
def test_a_function_that_plays_at_random_is_dealt_to_hand_by_hand(shoe, looks):
    game, strategy = CasinoWar(), straying(0.3, random.Random(1).random, looks)
    run = simulate(game, strategy, shoe, hands=4000, seed=1)
    ties = run.hands * (1 - run.outcomes["Win"] - run.outcomes["Lose"])
    assert run.hands * run.outcomes["Surrender"] == pytest.approx(0.3 * ties, abs=2 * ties**0.5)
    for compute in (
        run.strategy_table,
        lambda: evaluate(game, strategy, shoe),
        lambda: solve_many(game, [shoe], strategy=strategy),
    ):
        with pytest.raises(ValueError, match="plays at random"):
            compute()


@pytest.mark.parametrize("source", [random.Random, np.random.default_rng])
def test_a_function_that_strays_but_seldom_is_noticed(source):
    with pytest.raises(ValueError, match="plays at random"):
        evaluate(CasinoWar(), straying(2e-4, source(5).random, False))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: HiLo(calls=8),
        lambda: CardSharks(pays=(1, 10**13)),
        lambda: solve(RedDog(three_of_a_kind_pays="2000000000000")),
    ],
)
def test_what_is_past_a_limit_is_too_large(ask):
    with pytest.raises(TooLargeError):
        ask()
