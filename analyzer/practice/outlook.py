"""What may yet come of a hand, read from the rules alone: the cards left play no part."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from analyzer.rules.flow import links, reach
from analyzer.rules.rulebook import Rulebook

Pick = Callable[[Iterable[Fraction]], Fraction]  # min or max


class Outlook:
    """The amounts that a hand may yet come to from each node of the rules, per unit staked."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules, self.flow = rules, rules.flow
        # These are the least and the most that any plays and any cards can bring each wager.
        self.least = {wager: self._back(nets, min, min) for wager, nets in rules.nets.items()}
        self.most = {wager: self._back(nets, max, max) for wager, nets in rules.nets.items()}
        self._least_stake = self._back([Fraction(e.stake) for e in self.flow.endings], min, min)
        # The safest plays make sure of this much on the main bet, whatever the cards.
        self._sure = self._back(rules.nets[rules.main], max, min)

    def committed(self, node: int) -> Fraction:
        """What the main bet must have on the felt: its stake, or a loss that may pass that."""
        return max(Fraction(1), self._least_stake[node], -self._sure[node])

    def next_card_endings(self, choice: int) -> list[int]:
        """The endings that the very next card can bring, after any play."""
        nodes = self.flow.nodes
        draws = (nodes[n] for n in self.flow.through_choices([choice]) if nodes[n].draws)
        endings = {nodes[after].ending for draw in draws for after in draw.after}
        return sorted(ending for ending in endings if ending is not None)

    def is_open(self, wager: str, node: int) -> bool:
        """Whether a wager's result is still to be decided."""
        return self.least[wager][node] < self.most[wager][node]

    def stopping(self, node: int) -> Fraction | None:
        """The main bet's result if the hand is over, or the best that a play can end it with.

        It is None if the hand can't end without another card.
        """
        nodes, nets = self.flow.nodes, self.rules.nets[self.rules.main]
        endings = (nodes[number].ending for number in self.flow.through_choices([node]))
        return max((nets[ending] for ending in endings if ending is not None), default=None)

    def results(self, node: int) -> list[Fraction]:
        """All that the main bet can come to, highest first, or none if a choice is still ahead."""
        ahead = set[int]()
        for number in reach([node], self._by_card):
            if self.flow.nodes[number].plays:
                return []
            if (ending := self.flow.nodes[number].ending) is not None:
                ahead.add(ending)
        return sorted({self.rules.nets[self.rules.main][n] for n in ahead}, reverse=True)

    def _by_card(self, number: int) -> tuple[int, ...]:
        """The nodes that one card leads to from a node, or none if no card is drawn there."""
        node = self.flow.nodes[number]
        return links(node, node.after) if node.draws else ()

    def _back(self, amounts: Sequence[Fraction], play: Pick, card: Pick) -> dict[int, Fraction]:
        """Carry the endings' amounts back to every node, picking among plays and among cards."""
        flow = self.flow

        def at_end(number: int) -> Fraction:
            endings = (flow.nodes[n].ending for n in flow.reachable([number], through_tails=True))
            return card(amounts[ending] for ending in endings if ending is not None)

        return flow.fold(at_end, play, lambda _, later: card(later))
