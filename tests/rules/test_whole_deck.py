"""Suits, jokers, infinite shoes, and pays that the rules work out."""

import pickle
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import comb

import pytest
import sympy

from analyzer import (
    Card,
    CardSharks,
    Choose,
    Draw,
    Game,
    Settle,
    Shoe,
    Wager,
    advise,
    count_study,
    effects_of_removal,
    ev_formula,
    evaluate,
    find_pay,
    infinite_deck,
    published_strategy,
    simulate,
    simulate_boxes,
    solve,
    solve_many,
)
from analyzer.games import DragonTiger, HiLo, RedDog
from analyzer.rules.compiling import flow_of
from tests.cases import RIPPLE, SHORT
from tests.engines.test_simulator import assert_agrees

DECK = Shoe.decks(1)


class RedOrBlack(Game):
    """Red wins 1 and black loses 1, and the player may stop at any time."""

    decks = 1

    def __init__(self, cards=52):
        self.cards = cards

    def start(self):
        return 0, 0, False

    def step(self, state):
        dealt, net, drawing = state
        if drawing:
            return Draw(lambda c: (dealt + 1, net + (1 if c.is_red else -1), False), suits=True)
        stop = Settle("Stop", pay=net)
        if dealt == self.cards:
            return stop
        return Choose({"Stop": stop, "Draw": (dealt, net, True)}, cell={"dealt": dealt, "net": net})

    def wagers(self):
        return {"main": Wager({})}


@pytest.mark.parametrize(
    ("each", "ev"), [(4, 1), pytest.param(26, 2.62447555, marks=pytest.mark.slow)]
)
def test_red_or_black_costs_two_kinds(each, ev):
    @cache
    def value(red, black):
        draws = [
            red and red * (1 + value(red - 1, black)),
            black and black * (value(red, black - 1) - 1),
        ]
        return max(0, Fraction(sum(draws), max(red + black, 1)))

    game = RedOrBlack(2 * each)
    shoe = DECK if each == 26 else Shoe({"K♥": each, "K♠": each})
    best = solve(game, shoe)
    assert len(flow_of(game).kinds) == 2
    assert best.ev == value(each, each) == solve(game, shoe, engine="recursion").ev
    assert solve(game, shoe, exact=False).ev == pytest.approx(ev)
    assert_agrees(simulate(game, best.strategy, shoe, hands=10**4, seed=1), best)


@dataclass(frozen=True)
class ThreeCards(Game):
    decks = 1

    def start(self):
        return ()

    def step(self, cards):
        return Draw(lambda c: (*cards, c) if len(cards) < 2 else self.hand(*cards, c), suits=True)

    def hand(self, *cards):
        ranks = sorted(card.rank for card in cards)
        if ranks[0] == ranks[2]:
            return Settle("Three of a kind")
        if len({card.suit for card in cards}) > 1:
            return Settle("Nothing")
        return Settle("Straight flush" if ranks[2] - ranks[0] == 2 else "Flush")

    def wagers(self):
        return {
            "main": Wager({"Straight flush": 40, "Three of a kind": 30, "Flush": 4, "Nothing": -1})
        }


@pytest.mark.slow
def test_a_side_bet_on_three_whole_cards():
    hands = {name: chance * comb(52, 3) for name, chance in solve(ThreeCards()).outcomes.items()}
    assert list(hands.values())[:3] == [4 * 11, 13 * 4, 4 * comb(13, 3) - 44]


class TestShoes:
    def test_ranks_alone_equal_whole_decks_but_do_not_serve_a_suited_game(self):
        assert (Shoe([4] * 13), hash(Shoe([4] * 13))) == (DECK, hash(DECK))
        solve(DragonTiger(), DECK)
        for shoe in (Shoe([4] * 13), DECK.without("K♠ 7"), replace(DECK, counts=[5] * 13)):
            with pytest.raises(ValueError, match=r"ranks alone.*suit of every card"):
                solve(DragonTiger(), shoe)

    def test_suits_may_be_demanded_or_dropped(self):
        shoe = Shoe.decks(2, jokers=2).without("K♠ 7h joker", suits=True)
        assert (shoe.size, shoe.count("K"), shoe.count("Ks", suits=True), shoe.jokers) == (
            103,
            7,
            1,
            1,
        )
        assert shoe != Shoe.decks(2, jokers=1).without("Kh 7h", suits=True)
        assert DECK.without("K♠ 7h", suits=False) == DECK.without("K 7")

    @pytest.mark.parametrize(
        "shoe",
        [DECK, Shoe.decks(2, jokers=3).without("Ks Ks 2d", suits=True), Shoe.infinite(jokers=1)],
    )
    def test_a_shoe_prints_as_the_call_that_makes_it(self, shoe):
        for copy in (eval(repr(shoe)), pickle.loads(pickle.dumps(shoe))):
            assert (copy, copy.knows_suits) == (shoe, True)

    @pytest.mark.parametrize(
        ("ask", "message"),
        [
            (lambda: DECK.without("K", suits=True), "needs its suit"),
            (lambda: DECK.without("Ks K♠", suits=True), "2 of the K♠ from a shoe that holds 1"),
            (lambda: DECK.without("joker"), "holds 0"),
            (lambda: Shoe([4] * 13).without("Ks", suits=True), "ranks alone"),
            (lambda: len(Shoe.infinite()), "no size"),
            (lambda: Card("joker").is_red, "a joker has no colour"),
            (lambda: solve(SHORT, Shoe.decks(1, jokers=1)), "don't say what one does.*no rank"),
            (lambda: solve(RedOrBlack(2), Shoe.decks(1, jokers=1)), "a joker has no colour"),
            (lambda: simulate(DragonTiger(), len, Shoe.decks(1, jokers=1)), "a joker has no rank"),
            (lambda: count_study(SHORT, Shoe.infinite()), "nothing to count"),
            (lambda: effects_of_removal(HiLo(calls=1)), "nothing to count"),
            (lambda: evaluate(SHORT, lambda at: at.seen, Shoe.infinite()), "no cards seen"),
            (lambda: Settle("Win", stake=0), "above 0"),
        ],
    )
    def test_what_makes_no_sense_is_refused_with_the_reason(self, ask, message):
        with pytest.raises(ValueError, match=message):
            ask()


@pytest.mark.parametrize("game", [SHORT, pytest.param(RIPPLE, marks=pytest.mark.slow)])
def test_an_infinite_shoe_serves_every_question(game):
    shoe = Shoe.infinite()
    best = solve(game, shoe)
    assert best.ev == infinite_deck(game).ev == evaluate(game, best.strategy.chart, shoe).ev
    assert solve_many(game, [shoe])["ev"][0] == float(best.ev)
    assert_agrees(simulate(game, best.strategy, shoe, hands=10**5, seed=1), best)
    run = simulate_boxes(game, best.strategy, shoe, bets=[1] * game.boxes, rounds=2000, seed=1)
    assert abs(run.ev - game.boxes * best.ev) < 4 * run.standard_error


def test_on_an_infinite_shoe_no_card_is_ever_gone():
    game, shoe = CardSharks(levels=(1,), pays=(1,)), Shoe.infinite()
    assert advise(game, "K keep", shoe, seen="A A A A A").values["Hi"] == Fraction(1 - 12, 13)
    count = published_strategy(game)
    assert evaluate(game, count, shoe).ev == evaluate(game, count.chart, shoe).ev


@dataclass(frozen=True)
class WorkedOut(Game):
    odds: Fraction = Fraction(1)
    raised_to: Fraction = Fraction(2)
    most: Fraction | None = None

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: card)
        pay = self.odds * (state - 8) if self.most is None else min(self.odds * 3, self.most)
        if state == 14:
            return Settle("Ace", stake=self.raised_to, pay=self.odds)
        return Settle("Win", pay=pay) if state > 8 else Settle("Lose")

    def wagers(self):
        return {"main": Wager({"Lose": -1})}


class TestPaysThatTheRulesWorkOut:
    @pytest.mark.parametrize(
        ("game", "pay"),
        [(WorkedOut(), "odds"), (HiLo(calls=2), "payback"), (RedDog(), "three_of_a_kind_pays")],
    )
    def test_a_root_is_a_true_one(self, game, pay):
        found = find_pay(game, pay, house_edge=0.025)
        assert solve(replace(game, **{pay: found})).house_edge == Fraction(1, 40)

    def test_a_formula_works_through_them(self):
        assert ev_formula(solve(HiLo(calls=2))) == sympy.Symbol("payback") - 1

    @pytest.mark.parametrize(
        ("ask", "message"),
        [
            (lambda: ev_formula(solve(WorkedOut())), "not a sum of terms in odds, raised_to"),
            (lambda: find_pay(HiLo(calls=2), "calls"), "changes nothing else: use payback"),
        ],
    )
    def test_or_says_why_it_cannot(self, ask, message):
        with pytest.raises(ValueError, match=message):
            ask()
