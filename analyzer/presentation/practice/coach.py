"""The coach: what each play is worth, and how much of the player's result was their own doing."""

from collections.abc import Mapping
from fractions import Fraction

from analyzer.cards.shoe import Shoe
from analyzer.engines.sweep import Sweep
from analyzer.results.advice import Advice, advice_at, best_value
from analyzer.rules.flow import flow_of
from analyzer.rules.game import Game, State

Stakes = Mapping[str, int]  # one box's money, by wager


class Coach:
    """Keeps, in money and over finished hands: net = expected - mistakes + luck."""

    def __init__(self, game: Game, shoe: Shoe) -> None:
        self.game, self.shoe, self.flow = game, shoe, flow_of(game)
        self.expected = self.mistakes = self.luck = 0.0
        self._cost = 0.0  # of this hand's mistakes

    def pays(self, stakes: Stakes) -> list[Fraction]:
        """A box's net result in each outcome, at the stakes really on the table."""
        wagers = self.game.wagers()
        return [
            sum((stake * wagers[name].pays[outcome] for name, stake in stakes.items()), Fraction(0))
            for outcome in self.flow.outcomes
        ]

    def advise(self, state: State, left: Shoe, stakes: Stakes) -> Advice:
        return advice_at(self.game, state, left, self.pays(stakes), exact=False)

    def judge(self, advice: Advice, play: str) -> float:
        """What a play gave away."""
        cost = (
            0.0 if play in advice.best else float(advice.values[advice.play] - advice.values[play])
        )
        self._cost += cost
        return cost

    def settle(self, boxes: list[Stakes], net: Fraction) -> None:
        sweep = Sweep(self.flow, self.shoe.counts)
        expected = sum(best_value(self.game, sweep, self.pays(box), exact=False) for box in boxes)
        self.expected += float(expected)
        self.mistakes += self._cost
        self.luck += float(net - expected) + self._cost
        self._cost = 0.0
