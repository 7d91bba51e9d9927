"""One shoe, dealt to the cut card."""

from dataclasses import dataclass, is_dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from analyzer.cards.kinds import BY_RANK, Kinds, as_seen
from analyzer.cards.shoe import Shoe, card_counts
from analyzer.engines.player import Player
from analyzer.engines.simulator import play_round, stream
from analyzer.results.batch import price
from analyzer.results.solving import set_up
from analyzer.rules.fields import as_data
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer
from analyzer.strategies.solved import Solved, SolvedPlayer
from analyzer.studies.counting.no_choice import price_rounds, prices_at_once
from analyzer.support.arrays import Array
from analyzer.support.checks import share, whole

if TYPE_CHECKING:
    from analyzer.engines.lattice.polynomial import Polynomial


def check_countable(shoe: Shoe) -> None:
    if shoe.is_infinite:
        raise ValueError(
            "an infinite shoe puts every card back, so there is nothing to count: "
            "give a shoe of whole decks, such as Shoe.decks(6) (--decks 6)"
        )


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
        check_countable(self.shoe)
        rules = Rulebook(self.game)
        flow = rules.flow
        flow.check_shoe(self.shoe, self.players)
        set_up(rules, self.shoe)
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
        flow = Rulebook(self.game).flow
        by_rank = as_seen(flow.kinds) == BY_RANK
        data = {
            "game": self.game.name,
            "rules": as_data(self.game) if is_dataclass(self.game) else repr(vars(self.game)),
            "pays": {name: {o: str(pay) for o, pay in w.pays.items()} for name, w in wagers},
            "shoe": list(self.shoe.counts if by_rank else card_counts(self.shoe)),
            "penetration": self.penetration,
            "burn": self.burn,
            "players": self.players,
            "seed": self.seed,
        }
        # Raises, and pays that the rules work out, are not among the wagers' pays.
        worked_out = [end for end in flow.endings if end.stake != 1 or end.pay is not None]
        if worked_out:
            data["endings"] = sorted([e.outcome, str(e.stake), str(e.pay)] for e in worked_out)
        return data


class Rounds(NamedTuple):
    """One shoe's rounds, a column each. The last three have a row for each wager."""

    dealt: Array  # cards out of the shoe before the round, burned ones too
    unseen: Array  # [kind, round]: by rank, or by card if suits matter; burned ones too
    left: Array  # [rank, round]: the same by rank, which is what a count sees
    best: Array  # the first seat's EV under best play
    chart: Array  # and under the fresh shoe's simple chart
    played: Array  # what the first seat really won

    def band(self, bands: int, cut: int) -> Array:
        """Which of some equal stretches, from the top to the cut card, each round starts in."""
        return np.asarray(self.dealt * bands // cut)

    @classmethod
    def unpack(cls, table: Array, kinds: Kinds) -> "Rounds":
        """From a row for each round, which is how they are stored."""
        dealt, unseen, rest = np.split(table.T, [1, 1 + len(kinds)])
        unseen = unseen.astype(int)
        return cls(dealt[0].astype(int), unseen, BY_RANK.regroup(unseen, kinds), *np.split(rest, 3))


class FixedChart(NamedTuple):
    """The chart that every round is also priced under, and its wagers' EVs as a polynomial."""

    chart: Chart
    polynomial: "Polynomial | None"

    @classmethod
    def of(cls, rules: Rulebook, chart: Chart) -> "FixedChart":
        from analyzer.engines.lattice.polynomial import polynomial_of  # which loads Numba

        if not rules.flow.choices:
            return cls(chart, None)
        player = ChartPlayer(chart, rules.flow)
        return cls(chart, polynomial_of(rules.flow, player, list(rules.nets.values())))


def deal_shoe(plan: Plan, fixed: FixedChart, number: int) -> tuple[int, Array]:
    """Every seat plays best, knowing the cards of earlier rounds and its own hand."""
    rules = Rulebook(plan.game)
    kinds, at_once = as_seen(rules.flow.kinds), prices_at_once(rules.flow)
    flow, by_chart = rules.flow.split(kinds), ChartPlayer(fixed.chart, rules.flow)
    order = stream(plan.seed, number).permutation(kinds.unshuffled(plan.shoe))
    cards, left = iter(order[plan.burn :].tolist()), np.array(kinds.stock(plan.shoe).counts)
    player: Player = by_chart
    size, cut = plan.shoe.size, plan.cut
    starts, unseen, prices, endings = [], [], [], []
    while (dealt := plan.burn + size - int(left.sum())) < cut:
        starts.append(dealt)
        unseen.append(left.copy())
        if not at_once:
            engine = set_up(rules, kinds.shoe(tuple(left.tolist())))
            best, analysis = price(rules, engine, None)
            if fixed.polynomial is None:
                prices.append([*best, *price(rules, engine, by_chart)[0]])
            else:
                prices.append([*best, *fixed.polynomial.values(engine.stock.counts)])
            player = SolvedPlayer(Solved(rules, analysis), flow)
        endings.append(play_round(plan.game, flow, player, cards, left, plan.players)[0])
    if at_once:  # with no choice to make, the chart is best play
        prices = np.tile(price_rounds(rules, np.transpose(unseen)).T, 2).tolist()
    played = np.array(list(rules.nets.values()), float).T[endings]
    return number, np.column_stack([starts, unseen, prices, played])
