"""The coach: what each play is worth, and how much of the player's result was their own doing."""

from collections.abc import Mapping
from fractions import Fraction

from analyzer.cards.shoe import Shoe
from analyzer.results.advice import Advice, advice_at
from analyzer.results.solving import set_up
from analyzer.rules.game import State
from analyzer.rules.rulebook import Rulebook

Stakes = Mapping[str, int]  # one box's money, by wager


class Coach:
    """Keeps, in money and over finished hands: net = expected - mistakes + luck."""

    def __init__(self, rules: Rulebook, shoe: Shoe) -> None:
        self.rules, self.engine = rules, set_up(rules, shoe)
        self.expected = self.mistakes = self.luck = 0.0
        self._cost = 0.0  # of this hand's mistakes

    def advise(self, state: State, left: Shoe, stakes: Stakes) -> Advice:
        return advice_at(self.rules.flow, state, left, self.rules.staked(stakes), exact=False)

    def judge(self, advice: Advice, play: str) -> float:
        """What a play gave away."""
        cost = (
            0.0 if play in advice.best else float(advice.values[advice.play] - advice.values[play])
        )
        self._cost += cost
        return cost

    def settle(self, boxes: list[Stakes], net: Fraction) -> None:
        tables = map(self.rules.staked, boxes)
        expected = sum(self.engine.analyse(pays, None, exact=False).mean(pays) for pays in tables)
        self.expected += float(expected)
        self.mistakes += self._cost
        self.luck += float(net - expected) + self._cost
        self._cost = 0.0
