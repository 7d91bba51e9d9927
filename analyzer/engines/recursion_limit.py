"""How much work the recursion would be, known before it starts."""

from collections import defaultdict

from analyzer.cards.kinds import Stock
from analyzer.rules.flow import MOST_STEPS, Flow
from analyzer.support.checks import TooLargeError

MOST_BRANCHES = 30_000_000


def check_size(flow: Flow, stock: Stock, root: int) -> None:
    """An infinite shoe has one position for each state, and so needs no limit of its own."""
    if not stock.put_back and not within(flow, stock, root, MOST_BRANCHES):
        remedy = "use a smaller shoe"
        if any(not flow.nodes[head].shortcut for head in flow.heads):
            remedy += ", or give the dealer's tail a shortcut"
        raise TooLargeError(
            f"the recursion might follow more than its limit of {MOST_BRANCHES / 1e6:,.0f} million "
            f"branches for this game and shoe: {remedy}"
        )


def within(flow: Flow, stock: Stock, root: int, branches: float) -> bool:
    """Whether the recursion is sure to follow no more than so many branches.

    After n cards, a node is met with no more sets of cards than there are paths to it, and no more
    than the shoe can deal.
    """
    kinds = [kind for kind, count in enumerate(stock.counts) if count]
    order = {number: index for index, number in enumerate(flow.order)}
    most_cards = MOST_STEPS if flow.heads else flow.longest[root]
    paths = defaultdict[int, float](float, {root: 1})
    for sets in stock.sets(min(sum(stock.counts), most_cards)):
        onward = defaultdict[int, float](float)
        for number in sorted(flow.through_choices(paths), key=lambda n: -order.get(n, 0)):
            node, positions = flow.nodes[number], min(paths[number], sets)
            if node.plays:
                nexts, into = list(node.after), paths
            else:
                nexts, into = [node.after[kind] for kind in kinds if node.after], onward
            for after in nexts:
                into[after] += positions
            branches -= positions * len(nexts)
        if branches < 0 or not onward:
            return branches >= 0
        paths = onward
    return sum(stock.counts) <= most_cards  # or else a tail runs deeper than Python's stack
