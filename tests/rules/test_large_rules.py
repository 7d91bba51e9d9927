"""Rules with very many states or outcomes: reading them, refusing them, and their tables."""

import io
import sys
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from graphlib import TopologicalSorter
from itertools import product
from typing import NamedTuple

import pytest
import tqdm

from analyzer import (
    CardSharks,
    Draw,
    Game,
    Settle,
    Shoe,
    TooLargeError,
    Wager,
    load_rules,
    save_rules,
    solve,
)
from analyzer.cards.card import DECK_INDEX
from analyzer.games import HiLo, hilo
from analyzer.publishing.figures import printed_returns
from analyzer.rules import exploring
from analyzer.rules.compiling import flow_of


class Showdown(NamedTuple):
    player: tuple
    dealer: tuple


class ThreeCards(Game):
    """As in Three Card Poker, each side's whole cards are kept until the showdown."""

    def __init__(self, each=3, on_deal=lambda state, card: None):
        self.each, self.on_deal = each, on_deal

    def start(self):
        return Showdown((), ())

    def step(self, state):
        if len(state.dealer) == self.each:
            return Settle("Win" if str(state.player) > str(state.dealer) else "Lose")
        return Draw(lambda card: self.deal(state, card), suits=True)

    def deal(self, state, card):
        self.on_deal(state, card)
        if len(state.player) < self.each:
            return Showdown((*state.player, card), ())
        return Showdown(state.player, (*state.dealer, card))

    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}


def test_rules_past_the_limit_are_read_once_and_their_largest_part_is_named(monkeypatch):
    monkeypatch.setattr(exploring, "MOST_STATES", 5000)
    dealt = Counter()
    named = r"5,000 states.* 5,000 are like Showdown\(.* player has 5,000 values\. Keep .* total"
    with pytest.raises(TooLargeError, match=named):
        solve(ThreeCards(on_deal=lambda *deal: dealt.update([deal])))
    assert set(dealt.values()) == {1}


def test_states_that_a_joker_adds_are_numbered_in_the_order_met():
    flow = flow_of(ThreeCards(each=1))
    assert flow.kinds.allow_jokers
    assert len(flow.nodes) == 1 + 53 + 53**2
    assert [after for node in flow.nodes for after in node.after] == [*range(1, len(flow.nodes))]
    assert all(flow.number(node.state) == number for number, node in enumerate(flow.nodes))


def test_rules_that_only_a_joker_takes_past_the_limit_serve_other_shoes(monkeypatch):
    monkeypatch.setattr(exploring, "MOST_STATES", 1 + 52 + 52**2)
    flow = flow_of(ThreeCards(each=1))
    flow.check_shoe(Shoe.decks(1))
    with pytest.raises(ValueError, match=r"has a joker.*past the limit"):
        flow.check_shoe(Shoe.decks(1, jokers=1))


@pytest.mark.parametrize("deals", [10, 52 * 53 + 10, 53 * 54 + 10], ids=["cards", "joker", "probe"])
def test_ctrl_c_stops_the_reading(deals):
    dealt = []

    def on_deal(_, card):
        dealt.append(hash(card))  # Only a step that hashes its card is probed.
        if len(dealt) == deals:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(ThreeCards(1, on_deal))
    assert len(dealt) == deals


def test_reading_shows_its_progress_once_it_has_taken_a_while(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    bar = tqdm.tqdm
    monkeypatch.setattr(sys, "stderr", Terminal())
    for delay in (3600, 0):
        monkeypatch.setattr(tqdm, "tqdm", lambda *a, d=delay, **k: bar(*a, **k | {"delay": d}))
        flow_of(ThreeCards(each=0))
        shown = sys.stderr.getvalue()
        assert ("rules read" in shown) == ("states checked" in shown) == (delay == 0)


def test_nodes_are_ordered_as_by_graphlib():
    flow = flow_of(CardSharks())
    graph = {number: node.after for number, node in enumerate(flow.nodes)}
    assert flow.order == list(TopologicalSorter(graph).static_order())


def test_a_hilo_too_large_opens_from_its_file_and_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(HiLo, "step", None)
    game = load_rules(save_rules(HiLo(skips=52), tmp_path / "rules.toml"))
    assert game == HiLo(skips=52)
    assert hilo.MOST_STATES == exploring.MOST_STATES
    with pytest.raises(TooLargeError, match="at most 6 skips"):
        solve(game)


@pytest.mark.parametrize("game", [HiLo(calls=3, skips=2), HiLo(calls=3, skips=1, cap=10)])
def test_hilo_knows_its_size_to_the_state(game, monkeypatch):
    states = len(flow_of(game).nodes)
    monkeypatch.setattr(hilo, "_most_skips", hilo._most_skips.__wrapped__)
    monkeypatch.setattr(hilo, "MOST_STATES", states)
    game.start()
    monkeypatch.setattr(hilo, "MOST_STATES", states - 1)
    with pytest.raises(TooLargeError):
        game.start()


class Coup(NamedTuple):
    dealt: int = 0  # 5 once the player has had her turn
    player: int = 0
    banker: int = 0
    held: int | None = None  # a rank that may yet be paired, or the player's third card
    pairs: tuple[bool, ...] = ()


def outcome(player, banker, third, pairs):
    return f"{player} to {banker}, third card {third}, pairs {pairs}"


@dataclass(frozen=True)
class Baccarat(Game):
    """The Banker bet, with Tie, Player Pair, Banker Pair and Dragon 7 beside it."""

    decks = 8

    def start(self):
        return Coup()

    def step(self, coup):
        dealt, player, banker, third, pairs = coup
        is_natural = dealt == 4 and max(player, banker) >= 8
        if dealt < 4 or (dealt == 4 and player <= 5 and not is_natural):
            return Draw(lambda card: self.deal(coup, card))
        draws_on = {3: set(range(10)) - {8}, 4: range(2, 8), 5: range(4, 8), 6: (6, 7)}
        draws = banker <= 5 if dealt == 4 else banker <= 2 or third in draws_on.get(banker, ())
        if is_natural or not draws:
            return Settle(outcome(player, banker, False, pairs))
        return Draw(lambda card: Settle(outcome(player, self.plus(banker, card), True, pairs)))

    def plus(self, total, card):
        return (total + min(card.aces_low, 10)) % 10

    def deal(self, coup, card):
        side = "banker" if coup.dealt in (2, 3) else "player"
        coup = coup._replace(dealt=coup.dealt + 1, **{side: self.plus(getattr(coup, side), card)})
        if coup.dealt in (2, 4):
            return coup._replace(held=None, pairs=(*coup.pairs, coup.held == card))
        return coup._replace(held=self.plus(0, card) if coup.dealt == 5 else int(card))

    def wagers(self):
        either = False, True
        ends = list(product(range(10), range(10), either, product(either, either)))

        def wager(pay, stake=0):
            return Wager({outcome(*end): pay(*end) for end in ends}, stake=stake)

        return {
            "main": wager(lambda p, b, *_: "0.95" if b > p else -(p > b), stake=1),
            "tie": wager(lambda p, b, *_: 8 if p == b else -1),
            "player pair": wager(lambda *end: 11 if end[3][0] else -1),
            "banker pair": wager(lambda *end: 11 if end[3][1] else -1),
            "dragon": wager(lambda p, b, third, _: 40 if third and b == 7 > p else -1),
        }


@pytest.fixture(scope="module")
def baccarat():
    return solve(Baccarat())


def test_the_banker_bet_has_its_exact_ev(baccarat):
    assert baccarat.ev == Fraction(-114753351728, 10847218479825)
    assert baccarat.wagers["player pair"].ev == 12 * Fraction(31, 415) - 1


def test_many_outcomes_with_one_pay_share_a_line_in_a_table_to_be_read(baccarat):
    assert len(baccarat.outcomes) == 800
    for name, rows in {"main": 3, "tie": 2, "player pair": 2, "dragon": 2}.items():
        wager = baccarat.wagers[name]
        *lines, total = wager.return_table(exact=True, grouped=True).to_dict("records")
        assert {line["pays"]: line["probability"] for line in lines} == wager.distribution
        assert sum(line["combinations"] for line in lines) == total["combinations"]
        assert total["return"] == wager.ev
        assert len(wager.return_table(grouped=False)) == len(wager.return_table(exact=True)) == 801
        assert (
            len(lines) + 1 == rows + 1 == len(printed_returns(wager)) == len(wager.return_table())
        )


class Doors(Game):
    """A card picks one of some outcomes. All lose, and the last few on a raised stake."""

    def __init__(self, plain, raised):
        self.ends = [Settle(f"Door {n}", stake=1 + (n >= plain)) for n in range(plain + raised)]

    def start(self):
        return "deal"

    def step(self, state):
        return Draw(lambda card: self.ends[DECK_INDEX[card] % len(self.ends)], suits=True)

    def wagers(self):
        return {"main": Wager({end.outcome: -1 for end in self.ends})}


def test_only_more_than_20_outcomes_of_one_stake_are_gathered():
    names = solve(Doors(21, 20)).return_table(grouped=True)["outcome"].tolist()
    kept = [f"Door {n}" for n in range(21, 41)]
    assert names == ["21 outcomes that lose, such as Door 0", *kept, "Total"]
