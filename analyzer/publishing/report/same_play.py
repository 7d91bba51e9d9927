"""The changes of pay that are sure to leave best play as it is.

A choice weighs only the endings that can follow it. Add one amount to all their results, or
multiply them all by one positive number, and its plays keep their order. In Casino War every ending
after the choice wins the Tie bet, so that bet's pay and stake may change freely. So may the pay of
an ending that follows no choice.
"""

from analyzer.rules.flow import Flow, links, reach


def rivals(flow: Flow) -> list[list[int]]:
    """The endings that follow a choice, in groups such that no choice weighs two groups.

    Each ending is given by its number. A choice whose plays all lead to one node weighs nothing.
    """
    groups: list[set[int]] = []
    covered: set[int] = set()
    for number, node in enumerate(flow.nodes):
        if node.plays and len(set(node.after)) > 1 and number not in covered:
            onward = reach([number], lambda n: links(flow.nodes[n], flow.nodes[n].after))
            covered |= onward
            endings = {ending for n in onward if (ending := flow.nodes[n].ending) is not None}
            joined = endings.union(*(group for group in groups if group & endings))
            groups = [*(group for group in groups if not group & endings), joined]
    return [sorted(group) for group in groups]
