"""The coach: what each play is worth, and how much of the player's result was their own doing."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from analyzer.cards.shoe import Shoe
from analyzer.presentation.practice.money import money
from analyzer.results.advice import Advice, advice_at
from analyzer.results.solving import set_up
from analyzer.rules.game import State
from analyzer.rules.rulebook import Pays, Rulebook

Stakes = Mapping[str, int]  # one box's money, by wager


class Coach:
    """Keeps, in money and over finished hands: net = expected - mistakes + luck."""

    def __init__(self, rules: Rulebook, shoe: Shoe) -> None:
        self.rules = rules
        self._shoe, self._engine = shoe, set_up(rules, shoe)
        self._worth: dict[Pays, float] = {}  # on that shoe
        self.expected = self.mistakes = self.luck = 0.0
        self._cost = 0.0  # of this hand's mistakes

    def worth(self, shoe: Shoe, stakes: Stakes) -> float:
        """What best play earns from one box's bets, dealt from these cards."""
        if shoe != self._shoe:
            self._shoe, self._engine, self._worth = shoe, set_up(self.rules, shoe), {}
        unit = stakes[self.rules.main]  # so that bets in one proportion share a solve
        pays = self.rules.staked({wager: Fraction(bet, unit) for wager, bet in stakes.items()})
        if pays not in self._worth:
            self._worth[pays] = float(self._engine.analyse(pays, None, exact=False).mean(pays))
        return unit * self._worth[pays]

    def advise(self, state: State, left: Shoe, stakes: Stakes) -> Advice:
        return advice_at(self.rules.flow, state, left, self.rules.staked(stakes), exact=False)

    def judge(self, advice: Advice, play: str) -> float:
        """What a play gave away."""
        cost = (
            0.0 if play in advice.best else float(advice.values[advice.play] - advice.values[play])
        )
        self._cost += cost
        return cost

    def settle(self, shoe: Shoe, boxes: Iterable[Stakes], net: Fraction) -> None:
        """Enter a finished hand, which was dealt from `shoe`."""
        expected = sum(self.worth(shoe, stakes) for stakes in boxes)
        self.expected += expected
        self.mistakes += self._cost
        self.luck += float(net) - expected + self._cost
        self._cost = 0.0


def remark_on(play: str, cost: float, best: str, taught: str | None, covered: bool) -> str:
    """`taught` is the strategy's play, if any. `covered` is whether the money met `best`."""
    amount = money(cost) if round(cost, 2) else f"under {money(0.01)}"
    loss = f"cost {amount} against {best}{'' if covered else ', which you could not cover'}"
    if taught is None:
        return f"{play} {loss}." if cost else ""
    if play == taught:
        return f"{play} follows the strategy, but {loss}." if cost else ""
    return f"{play} {loss if cost else 'was best play'}. The strategy plays {taught}."
