"""What may yet come of a hand, read from the rules alone: the cards left play no part."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from analyzer.rules.rulebook import Rulebook

Pick = Callable[[Iterable[Fraction]], Fraction]  # min or max


class Outlook:
    """Amounts are per unit staked, and by node."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules, self.flow = rules, rules.flow
        # For each wager: the most that the player can make sure of, and the most still to be won.
        self.secured = {wager: self._back(nets, max, min) for wager, nets in rules.nets.items()}
        self.most = {wager: self._back(nets, max, max) for wager, nets in rules.nets.items()}
        self._least_stake = self._back([Fraction(e.stake) for e in self.flow.endings], min, min)
        choices = (self.flow.nodes[number] for number in self.flow.choices)
        self._ways_in = Counter(after for choice in choices for after in set(choice.after))

    def committed(self, node: int) -> Fraction:
        """What the main bet must have on the felt: its stake, or a loss that may pass that."""
        return max(Fraction(1), self._least_stake[node], -self.secured[self.rules.main][node])

    def next_card_endings(self, choice: int) -> list[int]:
        """The endings that the very next card can bring, after any play."""
        nodes = self.flow.nodes
        draws = (nodes[n] for n in self.flow.through_choices([choice]) if nodes[n].draws)
        endings = {nodes[after].ending for draw in draws for after in draw.after}
        return sorted(ending for ending in endings if ending is not None)

    def is_switch(self, node: int) -> bool:
        """Whether the play that leads here swaps the box's card for a new one.

        It does if the card is forgotten, so that several choices lead to this one draw, and the
        new card only ever brings another choice.
        """
        nodes = self.flow.nodes
        draw = nodes[node]
        if not draw.draws or draw.dealer or self._ways_in[node] < 2:
            return False
        return all(nodes[after].plays for after in draw.after)

    def _back(self, amounts: Sequence[Fraction], play: Pick, card: Pick) -> dict[int, Fraction]:
        """Carry the endings' amounts back to every node, picking among plays and among cards."""
        flow = self.flow

        def at_end(number: int) -> Fraction:
            endings = (flow.nodes[n].ending for n in flow.reachable([number], through_tails=True))
            return card(amounts[ending] for ending in endings if ending is not None)

        return flow.fold(at_end, play, lambda _, later: card(later))
