"""What the library is measured against. None of this uses the library."""

import random
import tempfile
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb, factorial, perm, prod
from pathlib import Path

from flint import fmpz, fmpz_poly

RANKS = range(13)


def card_sharks_model(each):
    """Card Sharks in the PRISM language. A state is the cards removed; finished hands are merged.

    Results -1, 1 and 3 become chances 0, 1/2 and 1 of the goal, so EV = 4 P(goal) - 1.
    """
    wipe = "&".join(f"({name}'=0)" for name in ("card", "calls", *(f"r{r}" for r in RANKS)))

    def chance(ranks):
        return f"({'+'.join(f'{each}-r{r}' for r in ranks) or 0})/left"

    def deal(ranks, also):
        return [f"{chance([r])}:(r{r}'=r{r}+1)&(card'={r})&{also}" for r in ranks]

    def command(guard, updates):
        return f"[] {guard} -> {' + '.join(updates)};"

    # Phases: 0 before the deal, 1 may switch, 2 must call, 3 lost, 4 the goal.
    lines = [command("phase=0", deal(RANKS, "(phase'=1)")), command("phase>2", ["true"])]
    lines.append(command("phase=1", deal(RANKS, "(phase'=2)")))
    for card in RANKS:
        for right in (range(card + 1, 13), range(card)):
            wrong, at = (
                chance([r for r in RANKS if r not in right]),
                f"(phase=1|phase=2)&card={card}",
            )
            ends = [
                f"{wrong}*(calls<3?1:1/2):(phase'=3)&{wipe}",
                f"{wrong}*(calls<3?0:1/2):(phase'=4)&{wipe}",
            ]
            onward = deal(right, "(calls'=calls+1)&(phase'=calls=2?1:2)")
            lines.append(command(f"{at}&calls<5", onward + ends))
            lines.append(command(f"{at}&calls=5", [f"{chance(right)}:(phase'=4)&{wipe}", *ends]))
    left = f"formula left = {13 * each}" + "".join(f"-r{r}" for r in RANKS) + ";"
    variables = ["phase:[0..4]; card:[0..12]; calls:[0..5];", *(f"r{r}:[0..8];" for r in RANKS)]
    return "\n".join(["mdp", left, "module sharks", *variables, *lines, "endmodule"])


def storm(each, exact):
    """Build and solve the model. Returns the EV and the number of states."""
    import stormpy
    import stormpy.numbers

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sharks.prism")
        path.write_text(card_sharks_model(each))
        program = stormpy.parse_prism_program(str(path))
    goal = stormpy.parse_properties("Pmax=? [F phase=4]", program)
    model = stormpy.build_model[stormpy.numbers.Rational if exact else float](program, goal)
    chance = stormpy.model_checking(model, goal[0]).get_value(model.initial_states[0])
    return 4 * (Fraction(str(chance)) if exact else chance) - 1, model.nr_states


def catch_a_wave_by_recursion(counts):
    """A plain cached recursion with the closed-form dealer. Values are times (cards left)!."""
    runs = sum(counts[:3]) + 2
    orders = [fmpz(factorial(n)) for n in range(sum(counts) + 1)]

    @cache
    def rooks(t, count):
        return fmpz_poly([comb(t, k) * perm(count, k) for k in range(min(t, count) + 1)])

    @cache
    def side(ranks):
        row, found = [prod(rooks(t + free, n) for n, free in ranks) for t in range(runs)], []
        while row:
            found.append(row[0])
            row = [(after - before).right_shift(1) for before, after in pairwise(row)]
        return found

    @cache
    def hands(low, high):
        terms = enumerate(zip(side(low), side(high), strict=True))
        return sum((a * b).left_shift(2 * m) for m, (a, b) in terms).coeffs()

    @cache
    def standing(low, high, cards):
        ways = [int(w * orders[cards - n - 1]) for n, w in enumerate(hands(low, high))]
        return ways[:5], sum(ways[1:])

    def stay(held, up, left):
        wins = [rank > up if up < 6 else rank < up for rank in RANKS]
        ranks = list(zip(left, wins, strict=True))
        first, later = standing(tuple(sorted(ranks[:3])), tuple(sorted(ranks[9:])), sum(left))
        middle, at_once = sum(left[3:9]), sum(n for n, win in ranks[3:9] if win)
        total = int(orders[sum(left)]) - 2 * (at_once * first[0] + middle * later)
        for n in range(held - 1):
            total += (held - n - 1) * (middle if n else at_once) * first[n]
        return total

    def less(left, rank):
        return (*left[:rank], left[rank] - 1, *left[rank + 1 :])

    @cache
    def value(held, card, up, left):
        loss = -int(orders[sum(left) - 1])
        after = [
            loss
            if rank == card
            else -6 * loss
            if held == 6
            else value(held + 1, rank, up, less(left, rank))
            for rank in RANKS
        ]
        calls = (
            sum(
                n * (after[rank] if (rank > card) == higher else loss)
                for rank, n in enumerate(left)
            )
            for higher in (True, False)
        )
        return max(stay(held, up, left), *calls)

    total = sum(
        counts[up] * less(counts, up)[card] * value(1, card, up, less(less(counts, up), card))
        for up in RANKS
        for card in RANKS
    )
    return Fraction(total, factorial(sum(counts)))


def card_sharks_by_loop(each, hands):
    """The mean result of a plain Python loop that plays a chart."""
    shoe, total = [rank for rank in range(2, 15) for _ in range(each)], 0
    for _ in range(hands):
        cards = iter(random.sample(shoe, 9))
        card = next(cards)
        for call in range(6):
            if call in (0, 3) and 5 <= card <= 11:
                card = next(cards)
            dealt = next(cards)
            if dealt == card or (dealt > card) != (card <= 8):
                total += 1 if call >= 3 else -1
                break
            card = dealt
        else:
            total += 3
    return total / hands
