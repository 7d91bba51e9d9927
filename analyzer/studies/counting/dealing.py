"""One shoe, dealt to the cut card."""

from dataclasses import dataclass, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from analyzer.cards.shoe import Shoe
from analyzer.engines.simulator import play_round, stream
from analyzer.engines.sweep import check_size
from analyzer.results.batch import Pricer
from analyzer.rules.fields import as_data
from analyzer.rules.flow import flow_of
from analyzer.rules.game import Game
from analyzer.strategies.chart import Chart
from analyzer.strategies.solved import Solved
from analyzer.support.arrays import Array
from analyzer.support.checks import share, whole


@dataclass(frozen=True)
class Plan:
    """All that decides a shoe's rounds, but for its number."""

    game: Game
    shoe: Shoe
    penetration: float
    burn: int
    players: int
    seed: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "penetration", share("penetration", self.penetration))
        object.__setattr__(self, "burn", whole("burn", self.burn))
        object.__setattr__(self, "players", whole("players", self.players, 1, 7))
        flow = flow_of(self.game)
        flow.wagers(self.game)
        flow.check_shoe(self.shoe, self.players)
        check_size(flow, self.shoe.counts)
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
        """The cards in front of the cut card, the burned ones among them."""
        return round(self.penetration * self.shoe.size)

    def as_data(self) -> dict[str, Any]:
        wagers = self.game.wagers().items()
        return {
            "game": self.game.name,
            "rules": as_data(self.game) if is_dataclass(self.game) else repr(vars(self.game)),
            "pays": {name: {o: str(pay) for o, pay in w.pays.items()} for name, w in wagers},
            "shoe": list(self.shoe.counts),
            "penetration": self.penetration,
            "burn": self.burn,
            "players": self.players,
            "seed": self.seed,
        }


class Rounds(NamedTuple):
    """One shoe's rounds, a column each. The last three have a row for each wager."""

    dealt: Array  # cards out of the shoe before the round, burned ones too
    left: Array  # [rank, round]: the cards unseen, burned ones too
    best: Array  # the first seat's EV under best play
    chart: Array  # and under the fresh shoe's simple chart
    played: Array  # what the first seat really won

    def band(self, bands: int, cut: int) -> Array:
        """Which of some equal stretches, from the top to the cut card, each round starts in."""
        return np.asarray(self.dealt * bands // cut)

    @classmethod
    def unpack(cls, table: Array) -> "Rounds":
        """From a row for each round, which is how they are stored."""
        dealt, left, rest = np.split(table.T, [1, 14])
        return cls(dealt[0].astype(int), left.astype(int), *np.split(rest, 3))


def deal_shoe(plan: Plan, chart: Chart, number: int) -> tuple[int, Array]:
    """Every seat plays best, knowing the cards of earlier rounds and its own hand."""
    pricer = Pricer(plan.game)
    order = stream(plan.seed, number).permutation(np.repeat(np.arange(13), plan.shoe.counts))
    cards, left = iter(order[plan.burn :].tolist()), np.array(plan.shoe.counts)
    rows = []
    while (dealt := plan.burn + plan.shoe.size - int(left.sum())) < plan.cut:
        counts = tuple(left.tolist())
        (best, sweep, choices), (fixed, _, _) = pricer.price(counts, [None, chart])
        player = Solved(plan.game, sweep, choices)
        first, *_ = play_round(plan.game, pricer.flow, player, cards, left, plan.players)
        played = [float(w.pays[pricer.flow.outcomes[first]]) for w in pricer.wagers.values()]
        rows.append([dealt, *counts, *best, *fixed, *played])
    return number, np.array(rows, float)
