"""Plots of counting studies, pocket curves and audits.

Each plot returns its Matplotlib figure. One that takes `axes` draws on them if they are given.
"""

from __future__ import annotations

import io
import re
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analyzer.rules.heading import heading
from analyzer.strategies.count import Tags
from analyzer.studies.counting.study import Study
from analyzer.support.checks import instance, need
from analyzer.support.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BEST, CHART, INK = "#0072b2", "#d98c00", "#1b1f24"
MOST_POINTS = 2000  # One plot shows at most this many of a log's rounds.
WIDEST_TITLE = 60  # A title wraps after this many letters.


def image(figure: Figure, suffix: str, dpi: int = 200) -> bytes:
    """A figure as the bytes of a PDF, SVG or PNG file, which are the same on every run."""
    undated = {
        "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
        "pdf": {"CreationDate": None, "Creator": "hilo-analyzer"},
    }
    content = io.BytesIO()
    figure.savefig(content, format=suffix, dpi=dpi, metadata=undated.get(suffix))
    return _numbered_ids(content.getvalue()) if suffix == "svg" else content.getvalue()


def _numbered_ids(svg: bytes) -> bytes:
    """Number an SVG's ids in order, so that they are the same on every run.

    Matplotlib ends each id in ten random digits, and only a global setting would fix them.
    """
    for number, digits in enumerate(re.findall(rb' id="\w*([0-9a-f]{10})"', svg)):
        svg = svg.replace(digits, b"%010d" % number)
    return svg


def plot_edge_by_depth(study: Study, axes: Axes | None = None) -> Figure:
    """Plot the player's edge as the shoe is dealt, with bands of two standard errors.

    >>> from analyzer import CardSharks, Shoe, count_study
    >>> game = CardSharks(levels=(2,), pays=(1,))
    >>> study = count_study(game, Shoe.decks(1), shoes=3, seed=1, workers=1)
    >>> plot_edge_by_depth(study).savefig("depth.png")
    """
    table = instance("study", study, Study, "count_study(game)").by_depth()
    depth = 50 * (table["from"] + table["to"])
    return _edges(study, table, depth, "Shoe dealt before the round (%)", axes)


def plot_edge_by_count(study: Study, tags: Tags, axes: Axes | None = None) -> Figure:
    """Plot the player's edge by a count's true count, with bands of two standard errors.

    >>> from analyzer import CardSharks, Shoe, count_study
    >>> game = CardSharks(levels=(2,), pays=(1,))
    >>> study = count_study(game, Shoe.decks(1), shoes=3, seed=1, workers=1)
    >>> plot_edge_by_count(study, [1] * 6 + [0] + [-1] * 6).savefig("count.png")
    """
    table = instance("study", study, Study, "count_study(game)").by_true_count(tags)
    return _edges(study, table, table["true_count"], "True count before the round", axes)


def plot_effects_of_removal(effects: pd.DataFrame, axes: Axes | None = None) -> Figure:
    """Plot the table that `effects_of_removal` gives, as a pair of bars for each card removed.

    >>> from analyzer import CardSharks, effects_of_removal
    >>> game = CardSharks(levels=(2,), pays=(1,))
    >>> plot_effects_of_removal(effects_of_removal(game)).savefig("removal.png")
    """
    instance("effects", effects, pd.DataFrame, "effects_of_removal(game)")
    axes = _axes(axes)
    spots = np.arange(len(effects))
    axes.bar(spots - 0.2, 100 * effects["fixed_chart"], 0.4, color=CHART, label="Fixed strategy")
    axes.bar(spots + 0.2, 100 * effects["solved_again"], 0.4, color=BEST, label="Solved again")
    if "card" in effects:
        axes.set_xticks(spots, effects["card"], rotation=90, fontsize=7)
    else:
        axes.set_xticks(spots, effects["rank"])
    return _finish(axes, "Effects of removal", "Card removed", "Change in the player's edge (%)")


def plot_pocket_curve(curve: pd.DataFrame, axes: Axes | None = None) -> Figure:
    """Plot the house edge by the lines to learn, from the table that `pocket_curve` gives.

    Where the edges are all the house's and differ tenfold, the scale is logarithmic.

    >>> from analyzer import CardSharks, pocket_curve
    >>> curve = pocket_curve(CardSharks(levels=(2,), pays=(1,), switch=(False,)), lines=3)
    >>> plot_pocket_curve(curve).savefig("curve.png")
    """
    instance("curve", curve, pd.DataFrame, "pocket_curve(game)")
    if curve.empty or not {"lines", "house_edge", "cost"} <= {*curve}:
        raise ValueError("curve needs lines, house_edge and cost: give what pocket_curve returns")
    axes = _axes(axes)
    edges = 100 * curve["house_edge"]
    best = edges.iloc[0] - 100 * curve["cost"].iloc[0]
    axes.plot(curve["lines"], edges, "o-", color=CHART, markersize=4, label="Pocket strategy")
    axes.axhline(best, color=BEST, linestyle="--", label=f"Best play, {best:z.2f} %")
    for lines, edge in zip(curve["lines"], edges, strict=True):
        axes.annotate(f"{edge:z.2f}", (lines, edge), (3, 5), textcoords="offset points", fontsize=8)
    if 0 < 10 * best < edges.max():
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    axes.margins(0.08, 0.12)
    axes.set_xticks(curve["lines"])
    return _finish(axes, "What each line is worth", "Lines to learn", "House edge (%)")


def plot_ledger(rounds: pd.DataFrame) -> Figure:
    """Plot the running totals of an audit's `rounds()`.

    The lines are what best play expects, that less the mistakes, and the net result. Luck is the
    gap between the last two.
    """
    axes = _axes(None)
    totals = rounds[["expected", "mistakes", "net"]].cumsum().to_numpy()
    shown = _spread_over(len(rounds) + 1)
    expected, mistakes, net = np.vstack([np.zeros(3), totals])[shown].T
    axes.plot(shown, expected, "--", color=BEST, label="Expected of best play")
    axes.plot(shown, expected + mistakes, color=CHART, label="After mistakes")
    axes.plot(shown, net, color=INK, linewidth=1, label="Net result")
    axes.locator_params(axis="x", integer=True, nbins=5)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.ticklabel_format(axis="y", style="plain", useOffset=False)
    figure = _finish(axes, "The running ledger", "Rounds played", "Player's total")
    # The legend goes below the plot, where the net result cannot run through it.
    axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.22))
    figure.set_figheight(4.2)
    return figure


def plot_bets(edges: pd.Series[float], bets: pd.Series[float], title: str) -> Figure:
    """Plot each round's bet against its edge, with the average in each tenth of rounds by edge."""
    axes = _axes(None)
    rounds = pd.DataFrame({"edge": 100 * edges, "bet": bets}).dropna()
    shown = rounds.iloc[_spread_over(len(rounds))]
    dots = "A round" if len(shown) == len(rounds) else f"{len(shown):,} of the rounds"
    axes.plot(shown["edge"], shown["bet"], ".", color=BEST, alpha=0.3, label=dots)
    means = rounds.groupby(np.ceil(10 * rounds["edge"].rank(pct=True))).mean()
    axes.plot(means["edge"], means["bet"], "o-", color=CHART, markersize=4, label="Average")
    # The space above the largest bet leaves room for the legend.
    axes.set_ylim(0, 1.35 * rounds["bet"].max() or 1)
    return _finish(axes, title, "Player's edge before the round (%)", "Bet, on all boxes")


def _spread_over(length: int) -> list[int]:
    """At most `MOST_POINTS` indexes into a sequence, spread evenly from its first to its last."""
    return list(np.linspace(0, length - 1, min(length, MOST_POINTS)).round().astype(int))


def _edges(
    study: Study, table: pd.DataFrame, x: pd.Series[float], across: str, axes: Axes | None
) -> Figure:
    """Plot a study's edges under best play and the fixed chart against `x`, captioned `across`."""
    axes = _axes(axes)
    lines = ("", BEST, "o-", "Best play"), ("chart_", CHART, "s--", "Fixed chart")
    for prefix, colour, style, name in lines:
        edge, error = 100 * table[f"{prefix}ev"], 200 * table[f"{prefix}standard_error"]
        axes.fill_between(x, edge - error, edge + error, color=colour, alpha=0.18, linewidth=0)
        axes.plot(x, edge, style, color=colour, markersize=4, label=name)
    axes.locator_params(axis="x", integer=True)
    title = f"{heading(study.game)}, {study.shoe} ({counted(study.shoes, 'shoe')})"
    return _finish(axes, fill(title, WIDEST_TITLE), across, "Player's edge (%)")


def _axes(axes: Axes | None) -> Axes:
    """The axes given, or else those of a new figure.

    A new figure is made outside pyplot, so that none is left open. It still shows in a notebook.
    """
    if axes is not None:
        return axes
    need("matplotlib", "plot", "Plotting")
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    figure._repr_png_ = partial(image, figure, "png", 100)  # type: ignore[attr-defined]
    return figure.subplots()


def _finish(axes: Axes, title: str, across: str, up: str) -> Figure:
    """Give a plot its title, captions, legend and common style, and return its figure."""
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.set_title(title, loc="left", fontweight="bold", fontsize=11, parse_math=False)
    axes.set(xlabel=across, ylabel=up, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e6e3")
    axes.legend(frameon=False)
    return axes.figure.figure
