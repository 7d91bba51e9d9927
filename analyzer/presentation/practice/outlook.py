"""What may yet come of a hand, read from the rules alone: the cards left play no part."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from analyzer.rules.rulebook import Rulebook

Pick = Callable[[Iterable[Fraction]], Fraction]  # min or max


class Outlook:
    """Amounts are per unit staked, and by node."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules, self.flow = rules, rules.flow

    @cached_property
    def secured(self) -> dict[str, dict[int, Fraction]]:
        """For each wager, the most that the player can make sure of, whatever cards come."""
        return {wager: self._back(nets, max, min) for wager, nets in self.rules.nets.items()}

    @cached_property
    def most(self) -> dict[str, dict[int, Fraction]]:
        """For each wager, the most that it can still win."""
        return {wager: self._back(nets, max, max) for wager, nets in self.rules.nets.items()}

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

    @cached_property
    def _ways_in(self) -> Counter[int]:
        return Counter(after for n in self.flow.choices for after in set(self.flow.nodes[n].after))

    @cached_property
    def _least_stake(self) -> dict[int, Fraction]:
        return self._back([Fraction(ending.stake) for ending in self.flow.endings], min, min)

    def _back(self, amounts: Sequence[Fraction], play: Pick, card: Pick) -> dict[int, Fraction]:
        """Carry the endings' amounts back to every node, picking among plays and among cards."""
        flow = self.flow

        def at_end(number: int) -> Fraction:
            endings = (flow.nodes[n].ending for n in flow.reachable([number], through_tails=True))
            return card(amounts[ending] for ending in endings if ending is not None)

        return flow.fold(at_end, play, lambda _, later: card(later))
