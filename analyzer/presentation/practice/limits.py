"""Which bets the table's chips and limits allow."""

from collections.abc import Sequence


def least_bet(chips: Sequence[int], minimum: int) -> int:
    """The smallest total of chips that meets the minimum.

    >>> least_bet([25, 100], 10), least_bet([4, 7], 10)
    (25, 11)
    """
    # Stacks that differ only by smallest chips are one case, of which the lowest is kept.
    smallest, lowest, stacks = min(chips), {0: 0}, [0]
    while stacks:
        stack = stacks.pop(0)
        for total in (stack + chip for chip in chips):
            if total < lowest.get(total % smallest, minimum + smallest):
                lowest[total % smallest] = total
                stacks.append(total)
    return min(max(total, minimum + (total - minimum) % smallest) for total in lowest.values())
