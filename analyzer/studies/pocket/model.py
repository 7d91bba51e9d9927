"""A quick price for any chart, as its gain or loss against the simple chart.

At each choice, each play has a true *lead*: what making it there, once, gains over the simple
chart. Another chart's whole gain is the sum, over the choices, of its chance to be there times the
lead of its play. Only those chances are approximate here: they are found as if cards were put back.
So the error is a small share of the gain itself, and a price takes microseconds.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from analyzer.cards.shoe import Shoe
from analyzer.engines.picking import engine_for
from analyzer.engines.player import Player
from analyzer.results.simple_chart import complete_chart
from analyzer.results.solving import set_up
from analyzer.rules.flow import START, Flow
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import ChartPlayer
from analyzer.strategies.function import FunctionPlayer
from analyzer.strategies.pocket import Habit, PocketPlayer, habits_of
from analyzer.support.arrays import Array
from analyzer.support.jit import jit

# A lead is rounded to this many places. The last bits of a float differ between machines, and the
# search must not.
DIGITS = 10


class Links(NamedTuple):
    """The choices, earliest first, and where each option leads from them."""

    cell: Array  # [choice]
    leads: Array  # [choice, option]
    opening: Array  # [choice]: the chance that it is the hand's first
    first: Array  # [choice * options + option]: where its links start in the two arrays below
    target: Array
    chance: Array


class Model:
    """A quick, approximate pricer of plans for one game and shoe.

    An *option* is a play or a habit. A *plan* is an option for each cell, in chart order.
    """

    def __init__(self, rules: Rulebook, shoe: Shoe) -> None:
        flow, (chart, _) = rules.flow, complete_chart(rules, shoe)
        plays = list(dict.fromkeys(play for legal in flow.cells.values() for play in legal))
        habits = habits_of(rules)
        self.options: list[str | Habit] = [*plays, *habits]
        self.legal = np.array(
            [[play in legal for legal in flow.cells.values()] for play in plays]
            + [[cell in habit.cells for cell in flow.cells] for habit in habits]
        )  # [option, cell]
        self.simple = np.array([plays.index(chart[cell]) for cell in flow.cells])

        self._nodes = [number for number in reversed(flow.order) if flow.nodes[number].plays]
        self._links = self._link(flow, shoe)
        self._usual = _reach(self._links, self.simple)
        self._find_leads(rules, shoe, ChartPlayer(chart, flow))
        self._twice = np.flatnonzero([cell in flow.cells_met_twice for cell in flow.cells])
        # A try takes about ten prices for each `worth`, which takes one for each of these changes.
        changes = len(self._twice) * len(self.options)
        self.size = (len(self._links.target) + self._links.leads.size) * (1 + changes // 10)

    def gain(self, plan: Array) -> float:
        """A plan's EV, less the simple chart's."""
        return _gain(self._links, plan)

    def worth(self, plan: Array) -> Array:
        """What each option would bring in each cell, as [option, cell], if the rest stays.

        A cell that the plan never reaches still counts a little, so that it is played sensibly.
        """
        worth = _worth(self._links, plan, _reach(self._links, plan) + self._usual / 20)
        # In a cell that is met twice, a change also alters the rest of the hand.
        if len(self._twice):
            _price_changes(self._links, plan, self._twice, worth)
        return worth

    def _link(self, flow: Flow, shoe: Shoe) -> Links:
        """Link each choice to those that can come next, with chances as if cards were put back."""
        index = {node: number for number, node in enumerate(self._nodes)}
        cells = {cell: number for number, cell in enumerate(flow.cells)}
        counts = flow.stock(shoe).counts

        @cache
        def next_choices(number: int) -> dict[int, float]:
            if number in index:
                return {index[number]: 1.0}
            chances: dict[int, float] = defaultdict(float)
            for after, count in zip(flow.onward(number), counts, strict=False):
                for choice, chance in next_choices(after).items():
                    chances[choice] += chance * count / sum(counts)
            return chances

        first, targets, chances = [0], list[int](), list[float]()
        for node in (flow.nodes[number] for number in self._nodes):
            cell = cells[node.cell]
            for option, legal in zip(self.options, self.legal[:, cell], strict=True):
                if legal:  # A habit is taken to lead on as the simple chart does.
                    play = self.options[self.simple[cell]] if isinstance(option, Habit) else option
                    onward = next_choices(node.after[node.plays.index(play)])
                    targets += onward
                    chances += onward.values()
                first.append(len(targets))
        return Links(
            cell=np.array([cells[flow.nodes[number].cell] for number in self._nodes]),
            leads=np.zeros((len(index), len(self.options))),
            opening=np.array([next_choices(START).get(choice, 0.0) for choice in index.values()]),
            first=np.array(first, np.uint32),
            target=np.array(targets, np.uint32),
            chance=np.array(chances, float),
        )

    def _find_leads(self, rules: Rulebook, shoe: Shoe, simple: Player) -> None:
        """Fill in each option's lead at each choice, from an engine's analysis of the real shoe."""
        flow, leads = _a_cell_for_each_choice(rules.flow), self._links.leads
        analysis = engine_for(flow, flow.stock(shoe)).analyse(rules.pays, simple, exact=False)
        for index, number in enumerate(self._nodes):
            if figures := analysis.cells.get(flow.nodes[number].cell):
                options = [self.options.index(play) for play in flow.nodes[number].plays]
                leads[index, options] = figures.values - figures.values @ figures.shares
        for option, habit in enumerate(self.options):
            if isinstance(habit, Habit):  # A habit's whole gain is shared evenly among its cells.
                own: Player = FunctionPlayer(habit.function, rules)
                player = PocketPlayer(simple, dict.fromkeys(habit.cells, own), rules.flow)
                tried = set_up(rules, shoe, player).analyse(rules.pays, player, exact=False)
                gain = float(tried.mean(rules.pays) - analysis.mean(rules.pays))
                where = self.legal[option, self._links.cell]
                leads[where, option] = gain / (self._usual[where].sum() or 1)
        leads.round(DIGITS, out=leads)


@jit
def _reach(links: Links, plan: Array) -> Array:
    """The chance that a hand comes to each choice under a plan."""
    reach, options = links.opening.copy(), links.leads.shape[1]
    for choice in range(len(reach)):
        at = choice * options + plan[links.cell[choice]]
        for link in range(links.first[at], links.first[at + 1]):
            reach[links.target[link]] += reach[choice] * links.chance[link]
    return reach


@jit
def _gain(links: Links, plan: Array) -> float:
    """A plan's gain: the sum, over the choices, of the chance to be there times the lead taken."""
    gain = 0.0
    for choice, reach in enumerate(_reach(links, plan)):
        gain += reach * links.leads[choice, plan[links.cell[choice]]]
    return gain


@jit
def _worth(links: Links, plan: Array, weights: Array) -> Array:
    """Each option's lead plus what the plan gains after it, weighted and summed for each cell."""
    options = links.leads.shape[1]
    worth, followed = np.zeros((options, len(plan))), np.zeros(len(weights))
    for choice in range(len(weights) - 1, -1, -1):
        cell = links.cell[choice]
        for option in range(options):
            at, value = choice * options + option, links.leads[choice, option]
            for link in range(links.first[at], links.first[at + 1]):
                value += links.chance[link] * followed[links.target[link]]
            worth[option, cell] += weights[choice] * value
            if option == plan[cell]:
                followed[choice] = value
    return worth


@jit
def _price_changes(links: Links, plan: Array, cells: Array, worth: Array) -> None:
    """In those of some cells that the plan reaches, put each option's true gain in `worth`."""
    reach, before = _reach(links, plan), _gain(links, plan)
    for cell in cells:
        if reach[links.cell == cell].any():
            changed = plan.copy()
            for option in range(len(worth)):
                changed[cell] = option
                worth[option, cell] = _gain(links, changed) - before


def _a_cell_for_each_choice(flow: Flow) -> Flow:
    """The same game, for which an engine gives the figures of every choice apart."""
    if max(Counter(flow.nodes[number].cell for number in flow.choices).values()) == 1:
        return flow
    nodes = [node._replace(cell=(number,)) for number, node in enumerate(flow.nodes)]
    return replace(flow, nodes=nodes, cells={(n,): nodes[n].plays for n in flow.choices})
