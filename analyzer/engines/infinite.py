"""A shoe so large that dealing doesn't change it: a state alone fixes every chance."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from analyzer.engines.cells import CellFigures
from analyzer.rules.flow import Cell, Flow
from analyzer.support.arrays import Array


def solve_infinite(
    flow: Flow, pays: Sequence[Fraction]
) -> tuple[list[Fraction], dict[Cell, CellFigures]]:
    """Each outcome's exact probability under best play on even ranks, and each cell's figures."""
    tails = _tails(flow)
    value: dict[int, Fraction] = {}
    best: dict[int, int] = {}
    for number in flow.longest:  # later states come first
        node = flow.nodes[number]
        if node.outcome is not None:
            value[number] = pays[node.outcome]
        elif node.shortcut:
            value[number] = sum(map(Fraction.__mul__, tails[number], pays), Fraction(0))
        elif node.plays:
            best[number] = max(node.after, key=value.__getitem__)
            value[number] = value[best[number]]
        else:
            value[number] = sum((value[after] for after in node.after), Fraction(0)) / 13

    chances = [Fraction(0)] * len(pays)
    reach = dict.fromkeys(flow.longest, Fraction(0)) | {0: Fraction(1)}
    members: dict[Cell, list[int]] = {cell: [] for cell in flow.cells}
    for number in reversed(flow.longest):
        node = flow.nodes[number]
        if node.outcome is not None:
            chances[node.outcome] += reach[number]
        elif node.shortcut:
            chances = [p + reach[number] * q for p, q in zip(chances, tails[number], strict=True)]
        elif node.plays:
            reach[best[number]] += reach[number]
            members[node.cell].append(number)
        else:
            for after, ranks in Counter(node.after).items():
                reach[after] += reach[number] * ranks / 13

    def figures(numbers: list[int]) -> CellFigures:
        weights = [float(reach[n]) for n in numbers]
        values = [[float(value[after]) for after in flow.nodes[n].after] for n in numbers]
        made = [np.eye(len(values[0]))[flow.nodes[n].after.index(best[n])] for n in numbers]
        by = weights if any(weights) else None
        return CellFigures(sum(weights), np.average(values, 0, by), np.average(made, 0, by), 0.0)

    return chances, {cell: figures(numbers) for cell, numbers in members.items()}


def _tail_draws(flow: Flow) -> list[int]:
    return sorted(n for n in flow.in_tails() if flow.nodes[n].after)


def _tails(flow: Flow) -> dict[int, list[Fraction]]:
    """Tails may cycle, so their outcomes' chances are the solution of linear equations."""
    draws = {number: row for row, number in enumerate(_tail_draws(flow))}
    if not draws:
        return {}
    from flint import fmpz_mat

    steps = (13 * np.eye(len(draws), dtype=int)).tolist()
    ends = [[0] * len(flow.outcomes) for _ in draws]
    for number, row in draws.items():
        for after in flow.nodes[number].after:
            if (outcome := flow.nodes[after].outcome) is None:
                steps[row][draws[after]] -= 1
            else:
                ends[row][outcome] += 1
    try:
        solved = fmpz_mat(steps).solve(fmpz_mat(ends)).tolist()
    except ZeroDivisionError:
        raise ValueError("a tail of this game can go on for ever on an infinite deck") from None
    return {n: [Fraction(int(p.p), int(p.q)) for p in solved[row]] for n, row in draws.items()}


def rough_values(flow: Flow, pays: Array, shares: Array) -> Array:
    """[node, shoe]: values under best play for many shoes at once, as if cards were put back.

    `shares` is [rank, shoe]. This is only for suggesting plays, which are then priced properly.
    """
    value = np.zeros((len(flow.nodes), shares.shape[1]))
    for number, node in enumerate(flow.nodes):
        if node.outcome is not None:
            value[number] = pays[node.outcome]

    def draw(number: int) -> Array:
        mean: Array = (value[list(flow.nodes[number].after)] * shares).sum(axis=0)
        return mean

    for number in _tail_draws(flow)[::-1] * 12:  # each pass adds at least a card to a cycle
        value[number] = draw(number)
    for number in flow.longest:
        if flow.nodes[number].plays:
            value[number] = value[list(flow.nodes[number].after)].max(axis=0)
        elif flow.onward(number):
            value[number] = draw(number)
    return value
