"""Calling a game's shortcuts, and holding them to the steps that they stand for.

The comparison is a test, not a proof. Its shoes are small, but between them they hold every kind of
card, every tie, every pair of kinds, and the way to every state of the tail that is within reach.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from random import Random

import numpy as np

from analyzer.cards.kinds import BY_RANK, Stock
from analyzer.cards.shoe import Counts
from analyzer.rules.flow import Flow
from analyzer.rules.shortcut import Arrivals, Shortcut, Tails
from analyzer.support.arrays import Array

SMALL, LARGEST = 6, 9  # cards in a test's shoe
FLOAT_ERROR = 1e-12  # This is the error that `Shortcut.floats` is allowed.

Case = tuple[int, Counts]
"""A case is the head of a tail, and a shoe to price it on."""

Weighted = Mapping[Case, int]
Chances = Mapping[str, Fraction | float]


def by_shortcut(flow: Flow, heads: Sequence[int]) -> list[tuple[Shortcut, list[int]]]:
    """Some heads, gathered by the shortcut that they share."""
    groups: dict[int, tuple[Shortcut, list[int]]] = {}
    for head in heads:
        if shortcut := flow.nodes[head].shortcut:
            groups.setdefault(id(shortcut), (shortcut, []))[1].append(head)
    return list(groups.values())


def by_rank(flow: Flow, counts: Array | Counts) -> Array:
    """Regroup counts by kind into the thirteen ranks that a shortcut takes, deuces first."""
    return BY_RANK.regroup(np.asarray(counts), flow.kinds)


def rank_counts(flow: Flow, counts: Counts) -> Counts:
    """One shoe's counts by kind, regrouped into a tuple of counts by rank."""
    return counts if flow.kinds == BY_RANK else tuple(by_rank(flow, counts).tolist())


@lru_cache(maxsize=32)
def require_agreement(flow: Flow, exact: bool) -> None:
    """Refuse rules whose shortcut, in its exact form or its float one, differs from their steps."""
    if fault := disagreement(flow, exact):
        raise ValueError(
            f"{fault}. The steps are the rules: mend the shortcut, or drop it and use a small shoe"
        )


def disagreement(flow: Flow, exact: bool) -> str:
    """The first difference found between a shortcut and its steps, in words, or "" if none is.

    All the cases with one size of shoe are summed, with random weights, and compared at once. Only
    if the sums differ are the cases tried one by one.
    """
    price = _exactly if exact else _in_floats
    for shortcut, cases, walked in _trials(flow):
        if fault := _difference(flow, cases, walked, price(flow, shortcut, cases), exact):
            for one in ({case: 1} for case in cases):
                priced = price(flow, shortcut, one)
                if alone := _difference(flow, one, _by_steps(flow, one), priced, exact):
                    return alone
            return fault
    return ""


@lru_cache(maxsize=16)
def _trials(flow: Flow) -> list[tuple[Shortcut, Weighted, Chances]]:
    """Each shortcut's cases for each size of shoe, and the chances that the steps give for them."""
    trials: list[tuple[Shortcut, Weighted, Chances]] = []
    for shortcut, heads in by_shortcut(flow, sorted(flow.heads)):
        by_size, random = defaultdict[int, dict[Case, int]](dict), Random(1)
        for shoe, head in product(small_shoes(flow), heads):
            by_size[sum(shoe)][head, shoe] = random.randrange(1_000, 2_000)
        trials += [(shortcut, cases, _by_steps(flow, cases)) for cases in by_size.values()]
    return trials


def _difference(flow: Flow, cases: Weighted, walked: Chances, priced: Chances, exact: bool) -> str:
    """How a shortcut's chances differ from the steps' over some cases, in words, or ""."""
    allowed = FLOAT_ERROR * sum(cases.values())
    for outcome in {**walked, **priced}:
        ours, its = walked.get(outcome, 0), priced.get(outcome, 0)
        agree = ours == its if exact else abs(float(ours) - float(its)) <= allowed
        if not agree:
            head, shoe = next(iter(cases))
            examples = flow.kinds.examples
            names = [card if flow.kinds.need_suits else card.rank for card in examples[: len(shoe)]]
            cards = " ".join(
                str(name) for name, n in zip(names, shoe, strict=True) for _ in range(n)
            )
            return (
                f"the shortcut at state {flow.nodes[head].state!r} differs from the game's steps: "
                f"with the cards {cards} left, it gives {outcome!r} a chance of {its}, and the "
                f"steps give {ours}"
            )
    return ""


def _by_steps(flow: Flow, cases: Weighted) -> dict[str, Fraction]:
    """Deal every order of the cards, a card at a time, counting the deals that end each way."""
    chances: dict[str, Fraction] = defaultdict(Fraction)
    deals = Counter({(head, Stock(shoe)): weight for (head, shoe), weight in cases.items()})
    cards, orders = sum(next(iter(cases))[1]), 1
    while deals:
        onward: Counter[tuple[int, Stock]] = Counter()
        ended: Counter[int] = Counter()
        for (number, stock), ways in deals.items():
            node = flow.nodes[number]
            steps = [(node.after[kind], count, rest) for kind, count, rest in stock.deals()]
            for after, count, rest in steps or [(node.empty or 0, 1, stock)]:
                if (ending := flow.nodes[after].ending) is None:
                    onward[after, rest] += ways * count
                else:
                    ended[ending] += ways * count
        deals, orders, cards = onward, orders * max(cards, 1), cards - 1
        for ending, ways in ended.items():
            chances[flow.endings[ending].outcome] += Fraction(ways, orders)
    return chances


def _exactly(flow: Flow, shortcut: Shortcut, cases: Weighted) -> Chances:
    """The weighted sum of each outcome's chance over some cases, by a shortcut's exact form."""
    shoes = defaultdict[int, list[Counts]](list)
    for head, shoe in cases:
        shoes[head].append(shoe)
    arrivals = [
        Arrivals(
            flow.nodes[head].state,
            by_rank(flow, np.transpose(left)),
            np.array([cases[head, shoe] for shoe in left], object),
        )
        for head, left in shoes.items()
    ]
    return shortcut.exact(arrivals, sum(next(iter(cases))[1]))


def _in_floats(flow: Flow, shortcut: Shortcut, cases: Weighted) -> Chances:
    """The weighted sum of each outcome's chance over some cases, by a shortcut's float form."""
    starts = [(flow.nodes[head].state, rank_counts(flow, shoe)) for head, shoe in cases]
    nothing = np.zeros((len(BY_RANK), 1), np.int8)
    answers = shortcut.floats(starts, nothing)
    chances: dict[str, float] = defaultdict(float)
    for weight, (outcomes, by_column) in zip(cases.values(), answers, strict=True):
        for outcome, (chance,) in zip(outcomes, np.asarray(by_column).tolist(), strict=True):
            chances[outcome] += weight * chance
    # The shortcut's mean pays must follow from those chances. Any gap is reported as an outcome.
    pays = {outcome: 1 / number for number, outcome in enumerate(sorted(flow.tail_endings), 1)}
    values = zip(cases.values(), shortcut.mean_pays([Tails(starts, nothing)], pays), strict=True)
    mean = sum(pays.get(outcome, 0) * chance for outcome, chance in chances.items())
    chances["mean_pays() unlike floats()"] = sum(times * float(v[0]) for times, v in values) - mean
    return chances


@lru_cache(maxsize=16)
def small_shoes(flow: Flow) -> list[Counts]:
    """The shoes on which a game's shortcuts are compared with its steps."""
    kinds = [kind for kind, card in enumerate(flow.kinds.examples) if not card.is_joker]
    hands = [*_every_pair(kinds), *_every_state(flow, kinds)]
    return list(dict.fromkeys(tuple(map(hand.count, range(len(flow.kinds)))) for hand in hands))


def _every_pair(kinds: list[int]) -> Iterator[list[int]]:
    """Small shoes that each hold one kind twice, until every two kinds have shared a shoe."""
    strangers = set(combinations(kinds, 2))
    for number, kind in enumerate(kinds * len(kinds)):
        if number >= len(kinds) and not strangers:
            return
        hand = [kind, kind]
        while len(hand) < SMALL:
            others = (other for other in kinds if other not in hand)
            hand.append(
                max(others, key=lambda new: sum(tuple(sorted((new, k))) in strangers for k in hand))
            )
        strangers -= set(combinations(sorted(hand), 2))
        yield hand


def _every_state(flow: Flow, kinds: list[int]) -> Iterator[list[int]]:
    """The cards of a shortest way to each state that a small shoe might miss, and two more."""
    ways: dict[int, list[int]] = {head: [] for head in sorted(flow.heads)}
    queue = deque(ways)
    while queue:
        number = queue.popleft()
        for kind, after in zip(kinds, flow.nodes[number].after, strict=False):
            if after not in ways and len(ways[number]) < LARGEST - 2:
                ways[after] = [*ways[number], kind]
                queue.append(after)
    hands: list[Counter[int]] = []
    # The longest ways go first, since their cards may serve the shorter ones too.
    for number, way in reversed(ways.items()):
        if not any(Counter(way) <= hand for hand in hands):
            endings = {
                after: kind for kind, after in zip(kinds, flow.nodes[number].after, strict=False)
            }
            ending = [kind for after, kind in endings.items() if not flow.nodes[after].draws]
            hands.append(Counter(way + ending[:2]))
    return (list(hand.elements()) for hand in hands)
