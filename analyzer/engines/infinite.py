"""The chances of a tail on an infinite shoe, where its draws can cycle without end."""

from functools import lru_cache

from flint import fmpq, fmpz_mat

from analyzer.cards.kinds import Stock
from analyzer.rules.flow import Flow


@lru_cache(maxsize=16)
def tail_exits(flow: Flow, stock: Stock) -> dict[int, dict[int, fmpq]]:
    """For each draw in a tail, the chance of each settled node that it can end in.

    A draw's chances are the mean of those of the nodes that it leads to. That is one linear
    equation for each draw, and they are solved together.
    """
    draws = {number: index for index, number in enumerate(flow.tail_draws)}
    if not draws:
        return {}
    onward = {after for number in draws for after in flow.nodes[number].after}
    ends = {number: index for index, number in enumerate(sorted(onward - draws.keys()))}
    among_draws = [[0] * len(draws) for _ in draws]
    to_ends = [[0] * len(ends) for _ in draws]
    for number, index in draws.items():
        among_draws[index][index] = sum(stock.counts)
        for after, count in zip(flow.nodes[number].after, stock.counts, strict=True):
            if after in draws:
                among_draws[index][draws[after]] -= count
            else:
                to_ends[index][ends[after]] += count
    try:
        solved = fmpz_mat(among_draws).solve(fmpz_mat(to_ends)).tolist()
    except ZeroDivisionError:
        raise ValueError("a tail of this game can go on for ever on an infinite deck") from None
    return {number: dict(zip(ends, solved[index], strict=True)) for number, index in draws.items()}
