"""The coach: what each play is worth, what a strategy would do, and what mistakes have cost."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import add
from typing import NamedTuple

from analyzer.auditing.ledger import HandPricer, Split, Stakes, given_away
from analyzer.cards.card import Face
from analyzer.cards.shoe import Shoe
from analyzer.engines.player import Hands
from analyzer.frames.amounts import money
from analyzer.results.advice import Advice
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.strategies.pocket import PocketStrategy
from analyzer.strategies.worth import check_choices


class Coach:
    """Keeps the ledger, in money and over finished hands."""

    def __init__(self, rules: Rulebook, shoe: Shoe) -> None:
        self.rules, self._prices = rules, HandPricer(rules, rules.flow.stock(shoe))
        self.ledger = Split(0.0, 0.0, 0.0)
        self.short_of_money = 0.0  # the part of its mistakes where the best play was out of reach
        self._given_away = self._forced = 0.0  # in this hand

    def worth(self, shoe: Shoe, stakes: Stakes) -> float:
        """What best play earns from one box's bets, dealt from these cards."""
        if (stock := self.rules.flow.stock(shoe)) != self._prices.stock:
            self._prices = HandPricer(self.rules, stock)
        return self._prices.worth(stakes)

    def judge(self, advice: Advice, play: str, best_covered: str) -> tuple[float, float]:
        """What a play gave away by choice, and what the want of money did."""
        cost, forced = given_away(advice, play), given_away(advice, best_covered)
        self._given_away += cost
        self._forced += forced
        return cost - forced, forced

    def settle(self, shoe: Shoe, boxes: Iterable[Stakes], net: Fraction) -> None:
        """Enter a finished hand, which was dealt from `shoe`."""
        hand = Split.of(net, sum(self.worth(shoe, stakes) for stakes in boxes), self._given_away)
        self.ledger = Split(*map(add, self.ledger, hand))
        self.short_of_money -= self._forced
        self._given_away = self._forced = 0.0


class Lesson(NamedTuple):
    play: str | None
    quote: str
    line: int = 0  # of a pocket strategy, from 1


class Tutor:
    """A strategy that the coach follows: its play for a hand, and the line that says so."""

    def __init__(self, strategy: Strategy, rules: Rulebook, shoe: Shoe) -> None:
        check_choices(rules, "needs no strategy")
        self.strategy, self.player = strategy, player_for(strategy, rules)
        self.lines = strategy.lines if isinstance(strategy, PocketStrategy) else []
        self.flow = rules.flow.split(self.player.sees)
        self.flow.stock(shoe)
        # A function that looks at the cards can be tried only on a real hand.
        needs_a_hand = self.player.runs_python and self.player.sees
        choices = self.flow.choices
        if not needs_a_hand and not any(self.lesson(n, shoe, []).play for n in choices):
            self._play(choices[0], shoe, [])  # raises why it is no strategy for this game

    def lesson(self, choice: int, unseen: Shoe, own: Sequence[Face]) -> Lesson:
        """`unseen` still holds `own`, the hand's cards.

        A learner goes where a strategy never would, so a gap in it must not stop the hand.
        """
        try:
            play = self._play(choice, unseen, own)
        except Exception as error:
            return Lesson(None, f"Best play is marked, since the strategy has none here: {error}")
        if isinstance(self.strategy, PocketStrategy):
            line = self.strategy.line_for(self.flow.nodes[choice].cell)
            return Lesson(play, line, self.lines.index(line) + 1)
        return Lesson(play, "")

    def _play(self, choice: int, unseen: Shoe, own: Sequence[Face]) -> str:
        flow = self.flow
        left = unseen.without(own, suits=flow.kinds.need_suits)
        hand = Hands.one(flow.kinds, flow.stock(unseen), flow.stock(left))
        return flow.nodes[choice].plays[self.player.play(choice, hand)]


def amount(cost: float) -> str:
    return money(cost) if round(cost, 2) else f"under {money(0.01)}"


def remark_on(play: str, cost: float, best: str, taught: str | None) -> str:
    """`taught` is the strategy's play, if any."""
    loss = f"cost {amount(cost)} against {best}"
    if taught is None:
        return f"{play} {loss}." if cost else ""
    if play == taught:
        return f"{play} follows the strategy, but {loss}." if cost else ""
    return f"{play} {loss if cost else 'was best play'}. The strategy plays {taught}."
