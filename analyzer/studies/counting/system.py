"""Counts that a person can keep: fitted on some shoes, and measured on others."""

from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
import pandas as pd

from analyzer.cards.kinds import as_seen
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.results.batch import price
from analyzer.results.simple_chart import complete_chart
from analyzer.results.solving import set_up
from analyzer.results.tables import frame
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import (
    CountPlayer,
    CountStrategy,
    Deviation,
    Tags,
    read_tags,
    true_count,
)
from analyzer.strategies.grid import label
from analyzer.studies.counting.betting import SCHEMES
from analyzer.studies.counting.dealing import Rounds
from analyzer.studies.counting.estimates import per_round
from analyzer.studies.counting.rough import rough_values
from analyzer.studies.counting.study import Study, per_hundred, workings_of
from analyzer.studies.counting.tags import Trigger, search, triggers
from analyzer.studies.workers import Workers
from analyzer.support.arrays import Array
from analyzer.support.checks import instance, whole
from analyzer.support.copies import hands_out_copies

BANDS = 4  # of depth, each with its own betting triggers
SAMPLE = 3000  # rounds from which the deviations are chosen
CANDIDATES = 40  # deviations weighed in the search for tags


@hands_out_copies("deviations", "bets", "earnings")
@dataclass(frozen=True, eq=False)
class CountSystem:
    """A count for play, a count for betting, and what they earned on shoes they were not fitted to.

    `strategy` is the chart with its deviations, which `deviations` lists. `bets` has, by depth, the
    true counts `below` and `above` which to bet big or sit in, and whether that `needs` "either" or
    "both". In `earnings`, `gain` is over a player with no count, and `share` is that gain against
    perfect tracking's.

    >>> from analyzer import CardSharks, Shoe, count_study
    >>> study = count_study(CardSharks(), Shoe.decks(1), shoes=4, seed=1, workers=1)
    >>> nothing = fit_count(study, play_tags=[0] * 13, bet_tags=[0] * 13, workers=1)
    >>> nothing.earnings["verdict"][0]
    'earns nothing'
    """

    strategy: CountStrategy
    play_tags: tuple[int, ...]
    bet_tags: tuple[int, ...]
    deviations: pd.DataFrame
    bets: pd.DataFrame
    earnings: pd.DataFrame
    fitted_shoes: range
    measured_shoes: range
    seed: int
    kind = "simulated"

    def tags(self) -> pd.DataFrame:
        """Both counts' tags, by rank."""
        rows = [self.play_tags, self.bet_tags]
        return pd.DataFrame(rows, index=["play", "bet"], columns=list(map(str, RANKS)))

    def __repr__(self) -> str:
        earnings = self.earnings.to_string(index=False, float_format="{:z.3f}".format)
        shoes = (
            f"fitted on {len(self.fitted_shoes)} shoes and measured on {len(self.measured_shoes)}"
        )
        return f"A count {shoes} others: simulated, seed {self.seed}\n{self.tags()}\n{earnings}"


def fit_count(
    study: Study,
    *,
    play_tags: Tags | None = None,
    bet_tags: Tags | None = None,
    level: int = 1,
    deviations: int = 20,
    shoes: int = 1000,
    workers: int | None = None,
    progress: bool = True,
) -> CountSystem:
    """Find deviations and betting triggers for some tags, or search for tags up to `level` too.

    Up to `shoes` of the study's shoes are used: the first half to fit, and the rest to measure.

    >>> from analyzer import CardSharks, Shoe, count_study
    >>> study = count_study(CardSharks(), Shoe.decks(1), shoes=8, seed=1, workers=1)
    >>> system = fit_count(study, play_tags={"2 3 4 5 6 7": 1, "9 T J Q K A": -1}, workers=1)
    >>> str(system.deviations["card"][0])
    '8'
    """
    instance("study", study, Study, "count_study(game)")
    used = min(study.shoes, whole("shoes", shoes, 4, 10**5))
    whole("the study's number of shoes", used, 4)
    level, most = whole("level", level, 1, 5), whole("deviations", deviations, 0, CANDIDATES)
    playing, betting = (None if tags is None else read_tags(tags) for tags in (play_tags, bet_tags))
    jobs, (rules, plan, bettor, dealt) = Workers(workers, progress), workings_of(study)
    fitted, measured = range(used // 2), range(used // 2, used)
    early = Rounds(*map(np.hstack, zip(*dealt(fitted), strict=True)))

    strategy, listing = _fit_play(rules, study.shoe, early, playing, level, most)
    lefts = [rounds.unseen for rounds in dealt(range(used))]
    prices = list(jobs.map(partial(_price, study.game, strategy), lefts, used, "shoes"))

    def band(rounds: Rounds) -> Array:
        return rounds.band(BANDS, plan.cut)

    own = bettor.own(np.hstack(prices[: len(fitted)]))
    gains = own[:, None] * (band(early)[:, None] == np.arange(BANDS))
    betting = betting or tuple(search(gains, early.left, level, [strategy.tags], between=True))
    cues = triggers(gains, true_count(betting, early.left), between=True)
    _, below, above, both = np.array(cues, float).T  # NaN compares false: never
    # With no count at all, the best that a player can do is to bet always, or never.
    blind = (
        np.array(bettor.own(early.chart).sum() > 0),
        np.array(bettor.flat(early.chart).sum() > 0),
    )

    def totals(rounds: Rounds, priced: Array) -> tuple[Array, int]:
        count, depth = true_count(betting, rounds.left), band(rounds)
        under, over = count < below[depth], count > above[depth]
        big = np.where(both[depth], under & over, under | over)
        kept, base = bettor.wins(priced, big, big), bettor.wins(rounds.chart, *blind)
        perfect = bettor.perfect(rounds.best)
        return np.array([kept, kept - base, perfect, perfect - base]).sum(axis=-1), len(depth)

    mean, error, _ = per_round(map(totals, dealt(measured), prices[len(fitted) :]))
    earnings = [_earning(scheme, mean[:, i], error[:, i]) for i, scheme in enumerate(SCHEMES)]
    edges = np.linspace(0, plan.cut / study.shoe.size, BANDS + 1)
    needs = np.where(both, "both", "either")
    bets = {"from": edges[:-1], "to": edges[1:], "below": below, "above": above, "needs": needs}
    tables = listing, frame(bets, "simulated"), frame(earnings, "simulated")
    return CountSystem(strategy, strategy.tags, betting, *tables, fitted, measured, study.seed)


def _earning(scheme: str, mean: Array, error: Array) -> dict[str, object]:
    kept, gain, perfect, possible = mean
    verdict = "earns nothing"
    if gain > max(2 * error[1], 1e-12):
        verdict = "wins" if kept > 0 else "helps, but still loses"
        if abs(kept) <= 2 * error[0]:
            verdict = "helps, but is not shown to win"
    return (
        {"betting": scheme}
        | per_hundred(kept, error[0])
        | {"gain": 100 * gain, "gain_standard_error": 100 * error[1], "perfect": 100 * perfect}
        | {"share": gain / possible if possible > 1e-12 else np.nan, "verdict": verdict}
    )


def _price(game: Game, strategy: CountStrategy, unseen: Array) -> Array:
    rules = Rulebook(game)
    player, kinds = CountPlayer(strategy, rules.flow), as_seen(rules.flow.kinds)
    engines = (set_up(rules, kinds.shoe(tuple(counts)), player) for counts in unseen.T.tolist())
    return np.transpose([price(rules, engine, player)[0] for engine in engines])


def _fit_play(
    rules: Rulebook, shoe: Shoe, rounds: Rounds, tags: tuple[int, ...] | None, level: int, most: int
) -> tuple[CountStrategy, pd.DataFrame]:
    chart, cells = complete_chart(rules, shoe)
    every = ceil(len(rounds.dealt) / SAMPLE)
    left, unseen = rounds.left[:, ::every], rounds.unseen[:, ::every]
    acts, gains = _deviation_gains(rules, shoe, chart, cells, unseen)
    tags = tags or (tuple(search(gains, left, level)) if acts else (0,) * 13)
    found: list[tuple[Trigger, tuple[Cell, str]]] = []
    if any(tags):
        found = list(zip(triggers(gains, true_count(tags, left)), acts, strict=True))
    total = sum(cue.worth for cue, _ in found)
    found = sorted(found, key=lambda pair: -pair[0].worth)[:most]
    kept = [
        Deviation(cell, play, below=cue.below, above=cue.above)
        for cue, (cell, play) in found
        if cue.worth > total / 200  # the rest are not worth learning
    ]
    rows = [(*map(label, d.cell), chart[d.cell], d.play, d.below, d.above) for d in kept]
    listing = frame(rows, "simulated", [*rules.flow.fields, "chart", "play", "below", "above"])
    return CountStrategy(chart, tags, kept), listing.astype({"below": float, "above": float})


def _deviation_gains(
    rules: Rulebook, shoe: Shoe, chart: Chart, cells: dict[Cell, CellFigures], unseen: Array
) -> tuple[list[tuple[Cell, str]], Array]:
    """The most promising changes to the chart, and roughly what each earns in each round.

    A change's true worth on the fresh shoe is moved by as much as it moves if cards are put back.
    """
    flow, pays = rules.flow, np.array(rules.pays, float)
    left = flow.kinds.regroup(unseen, as_seen(flow.kinds))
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
        values = rough_values(flow, pays, counts / counts.sum(axis=0))
        lead: Array = (values[changed] - values[usuals]).T
        return lead

    shift = leads - rough(np.array(flow.stock(shoe).counts)[:, None])
    parts = np.array_split(left, ceil(left.shape[1] / 500), axis=1)
    gains = np.vstack([(rough(part) + shift) * reach for part in parts])
    best = np.argsort(-gains.clip(min=0).sum(axis=0), kind="stable")[:CANDIDATES]
    return [acts[i] for i in best], np.ascontiguousarray(gains[:, best])
