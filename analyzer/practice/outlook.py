"""What may yet come of a hand, read from the rules alone: the cards left play no part."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from analyzer.rules.flow import Flow, links, reach
from analyzer.rules.rulebook import Rulebook

Pick = Callable[[Iterable[Fraction]], Fraction]  # min or max


class Prospect:
    """What some bets may yet come to from each node of the rules. `nets` has each ending's."""

    def __init__(self, flow: Flow, nets: Sequence[Fraction]) -> None:
        self.flow, self.nets = flow, nets
        # These are the least and the most that any plays and any cards can bring.
        self.least, self.most = _back(flow, nets, min, min), _back(flow, nets, max, max)

    def decided(self, node: int) -> Fraction | None:
        """The result, or None if a play or a card may yet change it."""
        if (ending := self.flow.nodes[node].ending) is not None:
            return self.nets[ending]
        least = self.least.get(node)  # Nothing is known part of the way down a tail.
        return least if least == self.most.get(node) else None

    def stopping(self, node: int) -> Fraction | None:
        """The result if the hand is over, or the best that a play can end it with.

        It is None if the hand can't end without another card.
        """
        endings = (self.flow.nodes[number].ending for number in self.flow.through_choices([node]))
        return max((self.nets[ending] for ending in endings if ending is not None), default=None)

    def results(self, node: int) -> set[Fraction]:
        """All that the bets can come to, or nothing if a choice is still ahead."""
        ahead = [self.flow.nodes[number] for number in reach([node], self._by_card)]
        if any(each.plays for each in ahead):
            return set()
        return {self.nets[each.ending] for each in ahead if each.ending is not None}

    def _by_card(self, number: int) -> tuple[int, ...]:
        """The nodes that one card leads to from a node, or none if no card is drawn there."""
        node = self.flow.nodes[number]
        return links(node, node.after) if node.draws else ()


class Outlook:
    """The prospects of a game's wagers, and the money that its plays commit, per unit staked."""

    def __init__(self, rules: Rulebook) -> None:
        self.flow = flow = rules.flow
        self._prospect = lru_cache(32)(lambda shares: Prospect(flow, rules.staked(dict(shares))))
        self.wagers = {wager: self.of({wager: 1}) for wager in rules.wagers}
        stakes, nets = [Fraction(ending.stake) for ending in flow.endings], rules.nets[rules.main]
        self._least_stake = _back(flow, stakes, min, min)
        # The safest plays make sure of this much on the main bet, whatever the cards.
        self._sure = _back(flow, nets, max, min)
        # No play commits the main bet to more than this.
        self._dearest = max(*stakes, -min(nets), Fraction(1))

    def of(self, stakes: Mapping[str, int]) -> Prospect:
        """The prospect of some bets together, per unit of their total."""
        total = sum(stakes.values())
        return self._prospect(frozenset((w, Fraction(bet, total)) for w, bet in stakes.items()))

    def committed(self, node: int) -> Fraction:
        """What the main bet must have on the felt: its stake, or a loss that may pass that."""
        return max(Fraction(1), self._least_stake[node], -self._sure[node])

    def most_within(self, prospect: Prospect, node: int, funds: Fraction) -> Fraction:
        """The most that some bets can come to, if the main bet can commit no more than `funds`.

        The cheapest play is always allowed, as it is at the table.
        """
        if funds >= self._dearest:
            return prospect.most[node]
        most: dict[int, Fraction] = {}
        for number in self.flow.order:
            onward = self.flow.onward(number)
            if self.flow.nodes[number].plays:
                limit = max(funds, min(map(self.committed, onward)))
                onward = tuple(after for after in onward if self.committed(after) <= limit)
            most[number] = max((most[after] for after in onward), default=prospect.most[number])
        return most[node]

    def next_card_endings(self, choice: int) -> list[int]:
        """The endings that the very next card can bring, after any play."""
        nodes = self.flow.nodes
        draws = (nodes[n] for n in self.flow.through_choices([choice]) if nodes[n].draws)
        endings = {nodes[after].ending for draw in draws for after in draw.after}
        return sorted(ending for ending in endings if ending is not None)


def _back(flow: Flow, amounts: Sequence[Fraction], play: Pick, card: Pick) -> dict[int, Fraction]:
    """Carry the endings' amounts back to every node, picking among plays and among cards."""

    def at_end(number: int) -> Fraction:
        endings = (flow.nodes[n].ending for n in flow.reachable([number], through_tails=True))
        return card(amounts[ending] for ending in endings if ending is not None)

    return flow.fold(at_end, play, lambda _, later: card(later))
