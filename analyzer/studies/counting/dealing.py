"""Dealing one shoe of a counting study to the cut card, and pricing each of its rounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from analyzer.cards.kinds import BY_RANK, Kinds, as_seen
from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Analysis
from analyzer.engines.player import Player
from analyzer.engines.pricing import Pricer
from analyzer.engines.simulator import CountedShoe, play_round
from analyzer.results.simple_chart import complete_chart
from analyzer.results.solving import set_up
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import ChartPlayer
from analyzer.strategies.solved import Solved, SolvedPlayer
from analyzer.studies.counting.fingerprint import fingerprint
from analyzer.support.arrays import Array
from analyzer.support.checks import share, whole


def check_countable(shoe: Shoe) -> None:
    """Refuse an infinite shoe, in which there is nothing to count."""
    if shoe.is_infinite:
        raise ValueError(
            "an infinite shoe puts every card back, so there is nothing to count: "
            "give a shoe of whole decks, such as Shoe.decks(6) (--decks 6)"
        )


@dataclass(frozen=True)
class Plan:
    """A study's game, shoe and way of dealing. With a shoe's number, they decide its rounds."""

    rules: Rulebook
    shoe: Shoe
    penetration: float
    burn: int
    players: int
    seed: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "penetration", share("penetration", self.penetration))
        object.__setattr__(self, "burn", whole("burn", self.burn))
        object.__setattr__(self, "players", whole("players", self.players, 1, 7))
        check_countable(self.shoe)
        flow = self.rules.flow
        flow.check_shoe(self.shoe, self.players)
        set_up(self.rules, self.shoe)
        if not flow.cards_needed():
            raise ValueError("this game deals no card to the player, so it can't be counted")
        if self.cut <= self.burn:
            raise ValueError(
                f"the cut card comes after {self.cut} cards and {self.burn} are burned, so no "
                "round is dealt: deal deeper, or burn fewer"
            )
        deepest = self.shoe.size - flow.cards_needed(self.players) + 1
        if self.cut > deepest:
            raise ValueError(
                f"a round that starts just before the cut card might not finish: with "
                f"{self.players} playing, use a penetration of at most "
                f"{int(1000 * deepest / self.shoe.size) / 1000}"
            )

    @property
    def cut(self) -> int:
        """The number of cards in front of the cut card, the burned ones among them."""
        return round(self.penetration * self.shoe.size)

    @cached_property
    def kinds(self) -> Kinds:
        """The kinds by which the unseen cards are counted: ranks, or cards if suits matter."""
        return as_seen(self.rules.flow.kinds)

    def as_data(self) -> dict[str, Any]:
        """The plan as plain data, by which a results file knows its study."""
        return {
            "rules": fingerprint(self.rules),
            "shoe": list(self.kinds.stock(self.shoe).counts),
            "penetration": self.penetration,
            "burn": self.burn,
            "players": self.players,
            "seed": self.seed,
        }


def shuffled(cards: Array, seed: int, number: int) -> Array:
    """The order of the cards in one numbered shoe, by the shuffle of Fisher and Yates.

    NumPy 2's `Generator.permutation` gives the same, but only the raw bits are promised to last.
    """
    words, order = _random_words(seed, number), cards.tolist()
    for last in range(len(order) - 1, 0, -1):
        mask = (1 << last.bit_length()) - 1
        pick = next(words) & mask
        while pick > last:
            pick = next(words) & mask
        order[last], order[pick] = order[pick], order[last]
    return np.array(order)


def _random_words(seed: int, number: int) -> Iterator[int]:
    """Yield a shoe's random bits 32 at a time, the low half of each 64 first."""
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(number,)))
    while True:
        yield from bits.random_raw(256).astype("<u8").view("<u4").tolist()


class Rounds(NamedTuple):
    """One shoe's rounds, a column each. `best`, `chart` and `played` have a row for each wager."""

    dealt: Array  # cards out of the shoe before the round, burned ones too
    unseen: Array  # [kind, round]: by rank, or by card if suits matter; burned ones too
    left: Array  # [rank, round]: the same by rank, which is what a count sees
    best: Array  # the first seat's EV under best play
    chart: Array  # the first seat's EV under the fresh shoe's simple chart
    played: Array  # what the first seat really won

    def band(self, bands: int, cut: int) -> Array:
        """Which of some equal stretches, from the top to the cut card, each round starts in."""
        return np.asarray(self.dealt * bands // cut)

    @classmethod
    def unpack(cls, table: Array, kinds: Kinds) -> "Rounds":
        """Read rounds from a table with a row for each, which is how they are stored."""
        dealt, unseen, rest = np.split(table.T, [1, 1 + len(kinds)])
        unseen = unseen.astype(int)
        return cls(dealt[0].astype(int), unseen, BY_RANK.regroup(unseen, kinds), *np.split(rest, 3))


class Dealer:
    """A dealer of a plan's shoes, who prices each round under best play and the simple chart."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.chart, _ = complete_chart(plan.rules, plan.shoe)

    @cached_property
    def _pricers(self) -> list[Pricer]:
        """The pricers of best play and the chart. They are large, so each process makes its own."""
        return Pricer.in_passes(self.plan.rules, ChartPlayer(self.chart, self.plan.rules.flow))

    def deal(self, number: int) -> Array:
        """Deal one of the plan's shoes, and give a row for each round, as `Rounds.unpack` reads.

        Every seat plays best, knowing the cards of earlier rounds and its own hand.
        """
        plan, rules, kinds, pricers = self.plan, self.plan.rules, self.plan.kinds, self._pricers
        flow, size, cut = rules.flow.split(kinds), plan.shoe.size, plan.cut
        order = shuffled(kinds.unshuffled(plan.shoe), plan.seed, number)
        shoe = CountedShoe.of_kinds(kinds, kinds.stock(plan.shoe), order[plan.burn :].tolist())
        player: Player = ChartPlayer(self.chart, flow)  # A game with no choice never asks it.
        starts, unseen, evs, endings = [], [], [], []
        while (dealt := plan.burn + size - int(shoe.left.sum())) < cut:
            starts.append(dealt)
            unseen.append(shoe.left.copy())
            if flow.choices:  # The round must be solved before it can be played.
                (price,) = pricers[0].prices(pricers[0].stocks(shoe.left[:, None], kinds))
                evs.append(price.evs.ravel())
                player = SolvedPlayer(Solved(rules, cast(Analysis, price.best)), flow)
            round_ = play_round(rules.game, flow, player, shoe, plan.players)
            endings.append(flow.ending_of(round_.boxes[0].state))
        # The passes that no play had to wait for are made over all the rounds together.
        priced = [evs] if flow.choices else []
        for pricer in pricers[len(priced) :]:
            prices = pricer.prices(pricer.stocks(np.transpose(unseen), kinds))
            priced.append([price.evs.ravel() for price in prices])
        played = np.array(list(rules.nets.values()), float).T[endings]
        return np.column_stack([starts, unseen, *priced, played])
