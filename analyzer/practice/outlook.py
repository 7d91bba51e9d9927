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
        stakes = [Fraction(ending.stake) for ending in self.flow.endings]
        self._least_stake = self._back(stakes, min, min)
        # The safest plays make sure of this much on the main bet, whatever the cards.
        self._sure = self._back(rules.nets[rules.main], max, min)
        # No play commits the main bet to more than this.
        self._dearest = max(*stakes, -min(rules.nets[rules.main]), Fraction(1))

    def committed(self, node: int) -> Fraction:
        """What the main bet must have on the felt: its stake, or a loss that may pass that."""
        return max(Fraction(1), self._least_stake[node], -self._sure[node])

    def most_within(self, node: int, funds: Fraction) -> Fraction:
        """The most that the main bet can come to, if no more than `funds` can be committed to it.

        The cheapest play is always allowed, as it is at the table.
        """
        flow, most = self.flow, self.most[self.rules.main]
        if funds >= self._dearest:
            return most[node]
        within: dict[int, Fraction] = {}
        for number in flow.order:
            onward = flow.onward(number)
            if flow.nodes[number].plays:
                limit = max(funds, min(map(self.committed, onward)))
                onward = tuple(after for after in onward if self.committed(after) <= limit)
            within[number] = max((within[after] for after in onward), default=most[number])
        return within[node]

    def next_card_endings(self, choice: int) -> list[int]:
        """The endings that the very next card can bring, after any play."""
        nodes = self.flow.nodes
        draws = (nodes[n] for n in self.flow.through_choices([choice]) if nodes[n].draws)
        endings = {nodes[after].ending for draw in draws for after in draw.after}
        return sorted(ending for ending in endings if ending is not None)

    def decided(self, wager: str, node: int) -> Fraction | None:
        """A wager's result, or None if a play or a card may yet change it."""
        if (ending := self.flow.nodes[node].ending) is not None:
            return self.rules.nets[wager][ending]
        least = self.least[wager].get(node)  # Nothing is known part of the way down a tail.
        return least if least == self.most[wager].get(node) else None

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
