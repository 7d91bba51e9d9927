"""A strategy that the coach follows: its play for the hand in play, and the line that says so."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.cards.card import Face
from analyzer.cards.shoe import Shoe
from analyzer.engines.player import Hands
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.strategies.pocket import PocketStrategy
from analyzer.strategies.worth import check_choices


class Answer(NamedTuple):
    play: str | None
    quote: str


class Following:
    def __init__(self, strategy: Strategy, rules: Rulebook, shoe: Shoe) -> None:
        check_choices(rules, "needs no strategy")
        self.strategy, self.player = strategy, player_for(strategy, rules)
        self.flow = rules.flow.split(self.player.sees)
        self.flow.stock(shoe)
        # A function that looks at the cards can be tried only on a real hand.
        needs_a_hand = self.player.runs_python and self.player.sees
        choices = self.flow.choices
        if not needs_a_hand and not any(self.answer(n, shoe, []).play for n in choices):
            self._play(choices[0], shoe, [])  # raises why it is no strategy for this game

    def answer(self, choice: int, unseen: Shoe, own: Sequence[Face]) -> Answer:
        """`unseen` still holds `own`, the hand's cards.

        A learner goes where a strategy never would, so a gap in it must not stop the hand.
        """
        try:
            play = self._play(choice, unseen, own)
        except Exception as error:
            return Answer(None, f"Best play is marked, since the strategy has none here: {error}")
        if isinstance(self.strategy, PocketStrategy):
            return Answer(play, self.strategy.line_for(self.flow.nodes[choice].cell))
        return Answer(play, "")

    def _play(self, choice: int, unseen: Shoe, own: Sequence[Face]) -> str:
        flow = self.flow
        left = unseen.without(own, suits=flow.kinds.need_suits)
        hand = Hands.one(flow.kinds, flow.stock(unseen), flow.stock(left))
        return flow.nodes[choice].plays[self.player.play(choice, hand)]
