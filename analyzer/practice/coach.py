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
    """Prices the player's bets and plays, and keeps the ledger of finished rounds, in money."""

    def __init__(self, rules: Rulebook, shoe: Shoe) -> None:
        self.rules, self._prices = rules, HandPricer(rules, rules.flow.stock(shoe))
        self.ledger = Split(0.0, 0.0, 0.0)
        # This is the part of the ledger's mistakes where the player could not afford the best play.
        self.short_of_money = 0.0
        self._given_away = self._forced = 0.0  # These are the totals of the round in play.

    def worth(self, shoe: Shoe, stakes: Stakes) -> float:
        """What best play earns from one box's bets, dealt from these cards."""
        if (stock := self.rules.flow.stock(shoe)) != self._prices.stock:
            self._prices = HandPricer(self.rules, stock)
        return self._prices.worth(stakes)

    def judge(self, advice: Advice, play: str, best_covered: str) -> tuple[float, float]:
        """Enter a play, and return what it gave away by choice and what for want of money.

        `best_covered` is the best play that the player could afford.
        """
        cost, forced = given_away(advice, play), given_away(advice, best_covered)
        self._given_away += cost
        self._forced += forced
        return cost - forced, forced

    def settle(self, shoe: Shoe, boxes: Iterable[Stakes], net: Fraction) -> None:
        """Enter a finished round in the ledger. `shoe` is the cards that it was dealt from."""
        hand = Split.of(net, sum(self.worth(shoe, stakes) for stakes in boxes), self._given_away)
        self.ledger = Split(*map(add, self.ledger, hand))
        self.short_of_money -= self._forced
        self._given_away = self._forced = 0.0


class Lesson(NamedTuple):
    """A strategy's play for the hand, or None if it has none, and the words to show with it."""

    play: str | None
    quote: str
    line: int = 0  # the number of the pocket strategy's line that is quoted, from 1, or else 0


class Tutor:
    """Teaches a strategy: it gives the strategy's play for a hand, and the line that says so."""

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
            # The strategy has no play anywhere, so this raises the error that says why.
            self._play(choices[0], shoe, [])

    def lesson(self, choice: int, unseen: Shoe, own: Sequence[Face]) -> Lesson:
        """The strategy's lesson at a choice. `unseen` still holds `own`, the hand's cards.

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
    """A cost as money, or as "under 0.01" if it would round to nothing."""
    return money(cost) if round(cost, 2) else f"under {money(0.01)}"


def remark_on(play: str, cost: float, best: str, taught: str | None) -> str:
    """The coach's remark on a play that cost so much against `best`, or "" if none is due.

    `taught` is the strategy's play, if there is one.
    """
    loss = f"cost {amount(cost)} against {best}"
    if taught is None:
        return f"{play} {loss}." if cost else ""
    if play == taught:
        return f"{play} follows the strategy, but {loss}." if cost else ""
    return f"{play} {loss if cost else 'was best play'}. The strategy plays {taught}."
