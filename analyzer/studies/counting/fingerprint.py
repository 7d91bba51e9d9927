"""What a study knows its game by: the rules as they play, however they are written.

Results files hold the fingerprint, so it must never change. It takes in no state, no node's number
and no kind of card, and it leaves out shortcuts, which are only speed-ups.
"""

import json
from collections.abc import Hashable
from hashlib import sha256

from analyzer.rules.flow import START, Node, alike_groups, links
from analyzer.rules.rulebook import Rulebook


def fingerprint(rules: Rulebook) -> str:
    """A digest of the wagers, and of a walk through the game by every card and play."""
    nodes, of_card = rules.flow.nodes, rules.flow.kinds.of_card
    steps = [_step(rules, node) for node in nodes]
    groups = alike_groups(nodes, steps)
    stakes = [(name, str(wager.stake)) for name, wager in rules.wagers.items()]
    digest = sha256(json.dumps(stakes).encode())
    walk, places = [START], {groups[START]: 0}
    for number in walk:  # The walk grows as new groups are met.
        node = nodes[number]
        after = tuple(node.after[kind] for kind in of_card) if node.draws else node.after
        onward = []
        for link in links(node, after):
            if groups[link] not in places:
                places[groups[link]] = len(walk)
                walk.append(link)
            onward.append(places[groups[link]])
        digest.update(json.dumps([steps[number], onward]).encode())
    return digest.hexdigest()


def _step(rules: Rulebook, node: Node) -> Hashable:
    """What happens at a node, but not what follows it."""
    if node.ending is not None:
        ending = rules.flow.endings[node.ending]
        nets = tuple(str(nets[node.ending]) for nets in rules.nets.values())
        return "settle", ending.outcome, str(ending.stake), nets
    if node.plays:
        cell = tuple(part if isinstance(part, str) else int(part) for part in node.cell)
        return "choose", node.plays, cell
    return "draw", bool(node.dealer), bool(node.dealers_turn), node.empty is not None
