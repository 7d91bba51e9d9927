"""A game as it stood when a question was asked, so that no later change to it moves an answer."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from fractions import Fraction
from functools import cached_property

from analyzer.rules.compiling import flow_of
from analyzer.rules.game import Game, Settle
from analyzer.rules.layout import Layout
from analyzer.rules.pays import Wager

Pays = tuple[Fraction, ...]
"""A net result for each of a flow's endings."""


class Rulebook:
    """A game compiled: its flow, the layout of its chart, and its wagers.

    Making one refuses a wager that has no pay for some ending.
    """

    def __init__(self, game: Game) -> None:
        self.game, self.flow = game, flow_of(game)
        self.name, self.layout = game.name, Layout(game, self.flow)
        wagers = game.wagers()
        if not (
            isinstance(wagers, Mapping)
            and wagers
            and all(isinstance(wager, Wager) for wager in wagers.values())
        ):
            raise TypeError(f"wagers() must return a dict like {{'main': Wager(...)}}: {wagers!r}")
        self.wagers = deepcopy(dict(wagers))
        self.main = next(iter(wagers))
        if wagers[self.main].stake != 1:
            raise ValueError("the first wager is the main bet, and the unit: give it a stake of 1")
        self.nets = {name: self._nets(name) for name in wagers}
        """Each wager's results, per unit of its first stake."""

    @cached_property
    def pays(self) -> Pays:
        """The net result of all the wagers together at each ending, per unit of the main bet."""
        if len(self.wagers) == 1:
            return self.nets[self.main]
        return self.staked({name: wager.stake for name, wager in self.wagers.items()})

    def staked(self, stakes: Mapping[str, Fraction | int]) -> Pays:
        """The net result of some wagers together at each ending, at these stakes."""
        totals = [Fraction(0)] * len(self.flow.endings)
        for name, stake in stakes.items():
            totals = [sum_ + stake * net for sum_, net in zip(totals, self.nets[name], strict=True)]
        return tuple(totals)

    def terms(self, wager: str, ending: Settle) -> tuple[Fraction, Fraction]:
        """The odds that an ending pays a wager, and the stake that it pays them on.

        A raise, and a pay that the rules work out, belong to the main bet alone.
        """
        pays = self.wagers[wager].pays
        if wager != self.main:
            return pays[ending.outcome], Fraction(1)
        pay = pays[ending.outcome] if ending.pay is None else Fraction(ending.pay)
        return pay, Fraction(ending.stake)

    def pays_by_line(self, name: str) -> dict[str, set[Fraction]]:
        """A wager's pays under each line of its return table, with any that the rules work out."""
        wager = self.wagers[name]
        paid: dict[str, set[Fraction]] = {outcome: set() for outcome in wager.pays}
        for ending in self.flow.endings:
            paid.setdefault(ending.outcome, set()).add(self.terms(name, ending)[0])
        lines: dict[str, set[Fraction]] = {}
        for outcome, pays in paid.items():
            line = lines.setdefault(wager.lines.get(outcome, outcome), set())
            # An outcome that no hand comes to still has its listed pay.
            line.update(pays or [wager.pays[outcome]])
        return lines

    def wager_named(self, name: str | None) -> str:
        """The name itself if the game has such a wager, or for None the main bet's name."""
        if name is not None and name not in self.wagers:
            raise ValueError(no_such_wager(self.wagers, name))
        return self.main if name is None else name

    def _nets(self, wager: str) -> Pays:
        """One wager's net result at each ending, per unit of its first stake."""
        nets = []
        for number, ending in enumerate(self.flow.endings):
            try:
                pay, stake = self.terms(wager, ending)
            except KeyError:
                raise ValueError(
                    f"the outcome {ending.outcome!r}, reached from state {self._way_to(number)!r}, "
                    f"has no pay in the {wager!r} wager: add it to that wager's pays"
                ) from None
            nets.append(pay * stake)
        return tuple(nets)

    def _way_to(self, ending: int) -> object:
        """The first state that settles in this ending, or leads straight to it."""
        nodes = self.flow.nodes
        last = next(number for number, node in enumerate(nodes) if node.ending == ending)
        if not isinstance(nodes[last].state, Settle):
            return nodes[last].state
        leading = (node.state for node in nodes if last in (*node.after, node.empty))
        return next(leading, nodes[last].state)


def no_such_wager(wagers: Iterable[str], name: str) -> str:
    """The message for a wager's name that the game does not have."""
    return f"this game has no wager {name!r}: it has {', '.join(map(repr, wagers))}"
