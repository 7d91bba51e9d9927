"""The changes to a chart that a count can call for."""

from math import ceil

import numpy as np
import pandas as pd

from analyzer.engines.cells import CellFigures
from analyzer.frames.columns import PAY, frame
from analyzer.results.simple_chart import complete_chart
from analyzer.results.tables import with_cards
from analyzer.rules.flow import Cell, Flow
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy, Deviation, true_count
from analyzer.studies.counting.dealing import Plan, Rounds
from analyzer.studies.counting.tags import search, triggers
from analyzer.support.arrays import Array

SAMPLE = 3000  # The deviations are chosen from at most this many rounds.
CANDIDATES = 40  # This many deviations are weighed in the search for tags.
TAIL_CARDS = 12  # The rough model follows a tail for this many cards.


class Candidates:
    """The promising deviations, and their `gains[round, act]` in a `sample` of some rounds."""

    def __init__(self, plan: Plan, rounds: Rounds) -> None:
        self.flow = plan.rules.flow
        self.chart, cells = complete_chart(plan.rules, plan.shoe)
        self.sample = slice(None, None, ceil(len(rounds.dealt) / SAMPLE))
        self.left, unseen = rounds.left[:, self.sample], rounds.unseen[:, self.sample]
        self.acts, self.gains = _deviation_gains(plan, self.chart, cells, unseen)

    def best_tags(self, level: int) -> tuple[int, ...]:
        """The tags, up to `level`, that serve these deviations best. With none, all are 0."""
        return search(self.gains, self.left, level) if self.acts else (0,) * 13

    def fitted(self, tags: tuple[float, ...], most: int) -> tuple[CountStrategy, pd.DataFrame]:
        """The chart with the deviations that these tags serve best, and a list of those."""
        cues = triggers(self.gains, true_count(tags, self.left)) if any(tags) else []
        total = sum(cue.worth for cue in cues)
        found = sorted(zip(cues, self.acts, strict=False), key=lambda pair: -pair[0].worth)[:most]
        kept = [
            Deviation(cell, play, below=cue.below, above=cue.above)
            for cue, (cell, play) in found
            if cue.worth > total / 200  # The rest are not worth learning.
        ]
        rows = [(*d.cell, self.chart[d.cell], d.play, d.below, d.above) for d in kept]
        names = [*self.flow.fields, "chart", "play", "below", "above"]
        listing = frame(rows, "simulated", names, formats={"below": PAY, "above": PAY})
        listing = with_cards(listing, self.flow, (d.cell for d in kept))
        strategy = CountStrategy(self.chart, tags, kept)
        return strategy, listing.astype({"below": float, "above": float})


def _deviation_gains(
    plan: Plan, chart: Chart, cells: dict[Cell, CellFigures], unseen: Array
) -> tuple[list[tuple[Cell, str]], Array]:
    """The most promising changes to the chart, and roughly what each earns in each round.

    A change's true worth on the fresh shoe is moved by as much as it moves if cards are put back.
    """
    flow, pays = plan.rules.flow, np.array(plan.rules.pays, float)
    left = flow.kinds.regroup(unseen, plan.kinds)
    nodes = {node.cell: node for node in flow.nodes if node.plays}
    acts, terms = [], []
    for cell, figures in cells.items():
        node = nodes[cell]
        usual = node.plays.index(chart[cell])
        for other, play in enumerate(node.plays):
            if other != usual and figures.reach:
                acts.append((cell, play))
                lead = figures.values[other] - figures.values[usual]
                terms.append((node.after[other], node.after[usual], lead, figures.reach))
    if not acts:
        return [], np.zeros((left.shape[1], 0))
    changed, usuals, leads, reach = map(np.array, zip(*terms, strict=True))

    def rough(counts: Array) -> Array:
        values = _rough_values(flow, pays, counts / counts.sum(axis=0))
        return np.transpose([values[a] - values[b] for a, b in zip(changed, usuals, strict=True)])

    shift = leads - rough(np.array(flow.stock(plan.shoe).counts)[:, None])
    batches = np.array_split(left, ceil(left.shape[1] / 500), axis=1)
    gains = np.vstack([(rough(batch) + shift) * reach for batch in batches])
    best = np.argsort(-gains.clip(min=0).sum(axis=0), kind="stable")[:CANDIDATES]
    return [acts[i] for i in best], np.ascontiguousarray(gains[:, best])


def _rough_values(flow: Flow, pays: Array, shares: Array) -> dict[int, Array]:
    """Each node's value in each shoe, as if cards were put back. `shares` is [kind, shoe]."""

    def draw(later: Array) -> Array:
        return np.asarray((later * shares).sum(axis=0))

    # This array holds the values of endings, and of draws in tails.
    ends = np.zeros((len(flow.nodes), shares.shape[1]))
    for number, node in enumerate(flow.nodes):
        if node.ending is not None:
            ends[number] = pays[node.ending]
    for _ in range(TAIL_CARDS):
        for number in reversed(flow.tail_draws):
            ends[number] = draw(ends[list(flow.nodes[number].after)])
    return flow.fold(
        end=lambda number: ends[number],
        choose=lambda later: np.max(later, axis=0),
        draw=lambda _, later: draw(np.array(later)),
    )
