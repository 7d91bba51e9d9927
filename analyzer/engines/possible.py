"""What can happen at all: under any legal play, with the cards that a shoe really holds."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from analyzer.cards.kinds import Stock
from analyzer.engines.cut import CutEngine
from analyzer.engines.picking import engine_for
from analyzer.rules.flow import START, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.checks import TooLargeError

MOST_TRIES = 50_000


def largest_possible(flow: Flow, stock: Stock, pays: Pays) -> Fraction:
    """The largest of the pays that some deal and some play can bring."""

    def can_win(amount: Fraction) -> bool:
        found = can_all_win(flow, stock, pays, amount, boxes=1)
        return _has_a_chance(flow, stock, pays, amount) if found is None else found

    amounts = sorted(set(pays), reverse=True)
    return (
        amounts[0] if can_win(amounts[0]) else amounts[bisect_left(amounts, True, 1, key=can_win)]
    )


def _has_a_chance(flow: Flow, stock: Stock, pays: Pays, amount: Fraction) -> bool:
    """Whether `amount` or more can be won, by solving a game that pays only for such a win."""
    wanted, engine = tuple(Fraction(pay >= amount) for pay in pays), engine_for(flow, stock)
    try:
        return engine.analyse(wanted, None, exact=True).mean(wanted) > 0
    except TooLargeError:
        if not isinstance(engine, CutEngine):
            raise
    # Cards that are put back can deal what real ones can't, so the chance must pass its error.
    best = engine.analyse(wanted, None, exact=False)
    if best.mean(wanted) > 2 * best.cut_error(wanted):
        return True
    raise TooLargeError(
        f"this game's draws go on too long to tell whether this shoe can deal a win of "
        f"{float(amount):g}: take that as an upper bound on the payout"
    )


def can_all_win(flow: Flow, stock: Stock, pays: Pays, amount: Fraction, boxes: int) -> bool | None:
    """Whether every box can win `amount` or more in one round, by a search for such a deal.

    None means that the search can't tell: it grew too long, or the win may need an empty shoe.
    """
    if stock.put_back:
        boxes = 1  # The other boxes can be dealt the same cards.
    wins = [n for n, node in enumerate(flow.nodes) if node.ending is not None]
    steps = _steps_to([n for n in wins if pays[flow.nodes[n].ending or 0] >= amount], flow, stock)
    stack = [_RoundSoFar(boxes, START, stock, (), 0)] if START in steps else []
    tried = set(stack)
    while stack:
        if len(tried) > MOST_TRIES:
            return None
        so_far = stack.pop()
        if not steps[so_far.node] and so_far.boxes == 1:
            return True
        onward = [r for r in _onward(flow, so_far) if r.node in steps and r not in tried]
        tried.update(onward)
        # The round nearest to a win is tried first.
        stack += sorted(onward, key=lambda r: -steps[r.node])
    if any(node.empty in steps for node in flow.nodes) and _may_empty(flow, stock, boxes):
        return None
    return False


def _may_empty(flow: Flow, stock: Stock, boxes: int) -> bool:
    """Whether a round might empty the shoe. It can't if cards that end a tail are always left."""
    if stock.put_back:
        return False
    flow = flow.with_tails
    taken = flow.cards_needed(boxes)
    if boxes > 1 or sum(stock.counts) <= taken:
        return True
    for head in flow.heads:
        nodes = (flow.nodes[number] for number in flow.reachable([head], through_tails=True))
        steps = (enumerate(node.after) for node in nodes)
        go_on = {kind for step in steps for kind, after in step if flow.nodes[after].draws}
        if sum(n for kind, n in enumerate(stock.counts) if kind not in go_on) <= taken:
            return True
    return False


class _RoundSoFar(NamedTuple):
    """A round so far. Its boxes are dealt one after another, and share the dealer's cards."""

    boxes: int  # still to finish, counting this one
    node: int
    left: Stock
    dealers: tuple[int, ...]  # the kinds of the dealer's cards
    met: int  # how many of them this box has met


def _onward(flow: Flow, so_far: _RoundSoFar) -> Iterator[_RoundSoFar]:
    """Each round that is one card, one play or one new box further on."""
    boxes, number, left, dealers, met = so_far
    node = flow.nodes[number]
    if node.ending is not None:
        yield _RoundSoFar(boxes - 1, START, left, dealers, 0)
    elif node.plays:
        for after in node.after:
            yield _RoundSoFar(boxes, after, left, dealers, met)
    elif node.dealer and met < len(dealers):
        yield _RoundSoFar(boxes, node.after[dealers[met]], left, dealers, met + 1)
    else:
        # The most plentiful card comes last, and so is tried first.
        for kind, _, rest in sorted(left.deals(), key=lambda deal: deal[1]):
            if node.dealer and boxes > 1:
                yield _RoundSoFar(boxes, node.after[kind], rest, (*dealers, kind), met + 1)
            else:
                yield _RoundSoFar(boxes, node.after[kind], rest, dealers, met)


def _steps_to(targets: list[int], flow: Flow, stock: Stock) -> dict[int, int]:
    """The fewest steps from each node that can lead to a target, if no kind ran short."""
    kinds = [kind for kind, count in enumerate(stock.counts) if count]
    leading_to = defaultdict[int, list[int]](list)
    for number, node in enumerate(flow.nodes):
        for after in {node.after[kind] for kind in kinds} if node.draws else node.after:
            leading_to[after].append(number)
    steps, queue = dict.fromkeys(targets, 0), deque(targets)
    while queue:
        number = queue.popleft()
        for before in leading_to[number]:
            if before not in steps:
                steps[before] = steps[number] + 1
                queue.append(before)
    return steps
