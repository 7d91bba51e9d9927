"""The dealer in exact numbers: her runs are counted by polynomials, with x marking each card.

She stands on a *middle* card. Before it she draws *outer* cards, in *runs* from the low *side* and
the high side by turns. Showing a 2, she may draw 3, 4, K, Q, 9, which has the low run 3, 4 and the
high run K, Q. The cards of a run can come in only one order, so a run is just a set of ranks. With
two 3s and a 4 on the low side, one run is counted by 3x + 2x^2: there are three ways to deal one
card, and two to deal a 3 and the 4. The *open run* is the one that carries on from her up card, and
may be empty.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import chain, compress, count, islice, product, repeat
from math import factorial, perm, prod
from operator import add, sub

import numpy as np
from flint import fmpz_poly

from analyzer.cards.shoe import Counts
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.rules.shortcut import Arrivals
from analyzer.support.checks import TooLargeError

MOST_DECKS = 24  # The limit on work is that of this many fresh decks under the usual rules.

Side = tuple[int, ...]  # the counts of one side's ranks, largest first: their order is immaterial
Pair = tuple[tuple[Side, Side], bool]  # the low and high sides, and whether she starts low
Weights = dict[Pair, fmpz_poly]
Partners = dict[int, list[tuple[Side, fmpz_poly]]]  # weighted sides, by a power of x taken out

# FLINT multiplies by a polynomial of so few terms one term at a time, which is much quicker.
SHORT = 6


def chances(
    house_way: HouseWay,
    arrivals: Sequence[Arrivals],
    size: int,
    outcomes: Callable[[int], Sequence[str]],
) -> Iterator[tuple[str, Fraction]]:
    """Yield the chance of arriving and then of each outcome, in pieces for the caller to add.

    Given the number of the player's cards, `outcomes` names what comes if the dealer fails, if she
    stands on 2, 3, ... cards, and if she stands on more. All the arrivals must have the same first
    and last outcome.
    """
    deals = partial(_chance, size)
    # Only her first few cards need telling apart by the player's count. The long sum, which is
    # nearly all the work, is taken once for everybody.
    everyone: Weights = defaultdict(fmpz_poly)
    arrived = longer = stands = Fraction(0)
    for (held, gone), batches in _by_held(arrivals, size).items():
        weights = _gather(house_way, batches)
        for pair, weight in weights.items():
            everyone[pair] += weight.left_shift(gone)
        fails, *short, long = outcomes(held)
        first = _hands(weights, most_runs=(len(short) + 1) // 2 + 1)
        arrived += deals(sum(batch.ways.sum() for batch in batches), gone)
        # With no outer card before it, her first call must also win on the middle card.
        lost = deals(int(first[0]) - sum(_stands_at_once(house_way, b) for b in batches), gone + 1)
        stands -= lost
        for outer, outcome in enumerate(short):
            chance = deals(int(first[outer]), gone + outer + 1) - (0 if outer else lost)
            longer -= chance
            yield outcome, chance
    terms = [int(ways) for ways in _hands(everyone).coeffs()]
    orders = sum(ways * perm(size - n - 1, len(terms) - n - 1) for n, ways in enumerate(terms))
    stands += deals(orders, len(terms))
    yield long, stands + longer
    yield fails, arrived - stands


def limited_chances(
    house_way: HouseWay,
    arrivals: Sequence[Arrivals],
    size: int,
    outcomes: Callable[[int], Sequence[str]],
) -> Iterator[tuple[str, Fraction]]:
    """Yield the same as `chances`, for a dealer with a card limit.

    She stands on a middle card as usual, and also when outer cards alone bring her to the limit.
    """
    deals, draws = partial(_chance, size), (house_way.most_cards or 0) - 1
    for (held, gone), batches in _by_held(arrivals, size).items():
        to_middle, outer_alone = (
            _hands(_gather(house_way, batches, ends_in_middle), most_runs=draws // 2 + 2)
            for ends_in_middle in (True, False)
        )
        # These are her chances to stand on 2, 3, ... cards.
        stands = [deals(sum(_stands_at_once(house_way, batch) for batch in batches), gone + 1)]
        stands += [deals(int(to_middle[outer]), gone + outer + 1) for outer in range(1, draws)]
        stands[-1] += deals(int(outer_alone[draws]), gone + draws)
        fails, *named = outcomes(held)
        yield from zip(chain(named, repeat(named[-1])), stands, strict=False)
        yield fails, deals(sum(batch.ways.sum() for batch in batches), gone) - sum(stands)


def _chance(size: int, ways: int, cards: int) -> Fraction:
    """The chance of so many of the ways to deal `cards` cards from a shoe of `size`."""
    return Fraction(ways, perm(size, cards)) if ways else Fraction(0)


def _by_held(arrivals: Sequence[Arrivals], size: int) -> dict[tuple[int, int], list[Arrivals]]:
    """Some arrivals, by the number of the player's cards and of all the cards gone."""
    by_held: dict[tuple[int, int], list[Arrivals]] = defaultdict(list)
    for batch in arrivals:
        by_held[batch.state.held, size - int(batch.left[:, 0].sum())].append(batch)
    return by_held


def _stands_at_once(house_way: HouseWay, batch: Arrivals) -> int:
    """The ways to arrive, and then to deal a middle card that wins the dealer's first call."""
    wins = np.array(house_way.opens(batch.state.card)[house_way.middle])
    return int(batch.ways @ batch.left[house_way.middle][wins].sum(axis=0).astype(object))


def _gather(
    house_way: HouseWay, batches: Sequence[Arrivals], ends_in_middle: bool = True
) -> Weights:
    """The ways to reach each pair of sides, deal the open run, and pick a middle card to end on.

    Unless her hand `ends_in_middle`, no middle card is picked.
    """
    terms: dict[Pair, Counter[int]] = defaultdict(Counter)
    first_runs = cache(_first_runs)
    for state, left, ways in batches:
        higher = state.card <= house_way.higher_to
        own, other = (house_way.low, house_way.high)[:: 1 if higher else -1]
        opens = house_way.opens(state.card)[own]
        middle = left[house_way.middle].sum(axis=0).astype(object) if ends_in_middle else 1
        # Hands that leave the same two sides are added up first.
        outer = np.vstack([left[own], -np.sort(-left[other], axis=0), np.zeros_like(left[0])])
        order = np.lexsort(outer)
        outer = outer[:, order]
        firsts = np.flatnonzero(np.diff(outer, prepend=-1).any(axis=0))
        weights = np.add.reduceat((ways * middle)[order], firsts)
        for counts, weight in zip(outer[:-1, firsts].T.tolist(), weights, strict=True):
            far = tuple(counts[len(opens) :])
            for (near, cards), deals in first_runs(tuple(counts[: len(opens)]), opens).items():
                terms[(near, far) if higher else (far, near), higher][cards] += weight * deals
    return {pair: fmpz_poly([by[n] for n in range(max(by) + 1)]) for pair, by in terms.items()}


def _first_runs(counts: Counts, usable: Sequence[bool]) -> Counter[tuple[Side, int]]:
    """The ways to deal one run of a side's usable ranks, by the side left and the run's cards.

    The empty run is among them.

    >>> dict(_first_runs((2, 1), (True, True)))
    {((2, 1), 0): 1, ((2, 0), 1): 1, ((1, 1), 1): 2, ((1, 0), 2): 2}
    """
    runs = Counter[tuple[Side, int]]()
    choices = (range(2 if count and can else 1) for count, can in zip(counts, usable, strict=True))
    for taken in product(*choices):
        runs[_side(list(map(sub, counts, taken))), sum(taken)] += prod(compress(counts, taken))
    return runs


def _side(counts: Sequence[int]) -> Side:
    return tuple(sorted(counts, reverse=True))


def _hands(weights: Weights, most_runs: int | None = None) -> fmpz_poly:
    """The weighted sum, over pairs of sides, of all chains of runs from alternate sides."""
    if not weights:
        return fmpz_poly()
    sides = [{pair[i] for pair, _ in weights} for i in (0, 1)]
    runs = min(max(map(sum, side)) for side in sides) + 2
    runs = min(runs, most_runs or runs)
    # The sum is linear in each side, so the side with more forms is added up before multiplying.
    few = int(len(sides[1]) < len(sides[0]))
    weighted: dict[tuple[Side, bool], dict[Side, fmpz_poly]] = defaultdict(dict)
    for (pair, starts_low), weight in weights.items():
        weighted[pair[few], starts_low != few][pair[1 - few]] = weight
    partners = {key: _partners(weighted[key]) for key in product(sides[few], (True, False))}

    # A chain has as many runs on each side, or one more on the side that she starts on. So m runs
    # of one side go with m - 1, m or m + 1 of the other. Those three are gathered, as each comes,
    # and then multiplied just once. The m! (m - 1)! orders that they share are put in last.
    total = zero = fmpz_poly()
    these_before: dict[Side, fmpz_poly] = {}
    gathered, others_before = dict.fromkeys(sides[few], zero), dict.fromkeys(sides[few], zero)

    def chains(m: int) -> fmpz_poly:
        products = sum((deals * gathered[side] for side, deals in these_before.items()), zero)
        return (products * (factorial(m) * factorial(max(m - 1, 0)))).left_shift(2 * m)

    for m, these, those in zip(count(), _runs(sides[few], runs), _runs(sides[1 - few], runs)):
        own, others = (
            {side: _weighted_sum(partners[side, starts_here], those) for side in sides[few]}
            for starts_here in (True, False)
        )
        if m:
            for side in sides[few]:
                gathered[side] += own[side] * fmpz_poly([0, 0, m * max(m - 1, 1)])
            total += chains(m - 1)
        for side in sides[few]:
            as_many = (own[side] + others[side]) * fmpz_poly([0, max(m, 1)])
            gathered[side] = as_many + others_before[side]
        these_before, others_before = {side: these[side] for side in sides[few]}, others
    return (total + chains(runs - 1)).right_shift(1)


def _partners(weights: dict[Side, fmpz_poly]) -> Partners:
    """Some sides' weights as short polynomials, by the power of x that is taken out of each.

    Putting a power back costs as much as a product, so they share: x^9 and x^7 + x^8 give up x^4.
    """
    partners: Partners = {}
    for side, weight in sorted(weights.items(), key=lambda each: -each[1].degree()):
        while terms := weight.coeffs():
            lowest = next(power for power, term in enumerate(terms) if term)
            least = max(len(terms) - SHORT, 0)
            power = next((power for power in partners if least <= power <= lowest), least)
            partners.setdefault(power, []).append((side, weight.right_shift(power)))
            weight = fmpz_poly(terms[:power])
    return partners


def _weighted_sum(partners: Partners, runs: dict[Side, fmpz_poly]) -> fmpz_poly:
    def term(power: int) -> fmpz_poly:
        total = reduce(add, (weight * runs[side] for side, weight in partners[power]))
        return total.left_shift(power) if power else total

    return reduce(add, map(term, partners)) if partners else fmpz_poly()


def _runs(wanted: Collection[Side], runs: int) -> Iterator[dict[Side, fmpz_poly]]:
    """For m = 0, 1, ...: each side's deals of m non-empty runs, divided by m! x^m.

    The runs can come in any of m! orders, and leaving that factor out keeps the numbers short.
    Only the fullest sides are worked out from the definition: a first run, and then m - 1 more from
    what it leaves. Rook polynomials obey a three-term recurrence in the count of a rank, which
    gives any other side from two fuller ones at little cost.
    """
    top = [max(column) for column in zip(*wanted, strict=True)]
    fullest: dict[Side, Partners] = {}
    # Each side is entered after the two that it is found from.
    steps: dict[Side, tuple[int, Side, Side]] = {}

    def plan(side: Side) -> None:
        if side in fullest or side in steps:
            return
        short = next((i for i, n in enumerate(side) if n < top[i] - 1), None)
        if short is None:
            fullest[side] = {}
            return
        one, two = (_side((*side[:short], side[short] + n, *side[short + 1 :])) for n in (1, 2))
        plan(one)
        plan(two)
        steps[side] = side[short] + 1, one, two

    for side in wanted:
        plan(side)
    while unplanned := [side for side in fullest if not fullest[side] and any(side)]:
        for side in unplanned:
            rests = {}
            for (rest, cards), deals in _first_runs(side, [True] * len(side)).items():
                if cards:
                    rests[rest] = fmpz_poly(deals).left_shift(cards - 1)
                    plan(rest)
            fullest[side] = _partners(rests)
    before = dict.fromkeys([*fullest, *steps], fmpz_poly(1))  # There is one way to deal no run.
    yield before
    for m in range(1, runs):
        now = {side: _weighted_sum(first, before) / m for side, first in fullest.items()}
        for side, (n, one, two) in steps.items():
            change = now[one] * fmpz_poly([-1, n - m]) - before[one]
            now[side] = (now[two] + change).right_shift(1) / n
        yield now
        before = now


def check_size(house_way: HouseWay, counts: Counts, taken: int) -> None:
    """Refuse a shoe, less up to `taken` cards, on which the exact dealer would take too long."""
    excess = _work(house_way, counts, taken) / _work(HouseWay(5, 10, 7), (4 * MOST_DECKS,) * 13, 7)
    if excess > 1:
        raise TooLargeError(
            f"the dealer's exact odds would take {excess:,.1f} times the limit, which is the work "
            f"of {MOST_DECKS} fresh decks under the usual rules: use fewer cards, or ask for "
            "floating point with exact=False (--float)"
        )


def _work(house_way: HouseWay, counts: Counts, taken: int) -> int:
    """An estimate of the exact dealer's work on a shoe, less up to `taken` cards.

    It is the pairs of sides, with an allowance for the sides themselves, times the cost of each.
    """
    if not any(counts[house_way.middle]):
        return 0
    low, high = counts[house_way.low], counts[house_way.high]
    pairs = [1] + [0] * taken
    for side in (low, high):
        for same in Counter(filter(None, side)).values():
            for size in range(1, same + 1):  # Ranks with equal counts are interchangeable.
                for n in islice(range(taken + 1), size, None):
                    pairs[n] += pairs[n - size]
    few, many = sorted((sum(low), sum(high)))
    return (sum(pairs) + 330) * (few + 2) * many * (few + many) ** 2
