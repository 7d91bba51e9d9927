"""What a showdown pays, in words. They are made from the pays, so that they follow any change."""

from collections.abc import Mapping
from fractions import Fraction

from analyzer.rules.pays import spell
from analyzer.rules.words import ranges
from analyzer.support.wording import either

FACE_DOWN = "the dealer gets one face down, which is not seen until she plays."


def card_limit(most_cards: int | None) -> str:
    """A sentence on the most cards that the dealer takes."""
    if most_cards is None:
        return "She has no card limit."
    return f"Once a right call gives her {most_cards} cards, she stands, whatever the last one is."


def when_she_fails(dealer_tie: str, fails: str, tie_pays: Fraction) -> str:
    """The paragraph on the dealer's wrong call and her tie. `fails` is from `if_she_fails`."""
    if dealer_tie == "fail":
        return f"If she calls wrong, draws the same rank or finds the shoe empty, {fails}."
    tie = "that card is discarded, is not counted as hers, and she makes the same call again"
    if dealer_tie == "push":
        tie = f"every box that stayed {result(tie_pays)}"
    return (
        f"If she calls wrong or finds the shoe empty, {fails}. If she draws the same rank, {tie}."
    )


def result(pay: Fraction) -> str:
    """What a pay does to a box, as the end of a sentence such as "the box wins 2 to 1"."""
    if pay > 0:
        return f"wins {spell(pay)} to 1"
    if pay == 0:
        return "pushes"
    return "loses" if pay == -1 else f"loses {spell(-pay)} times its bet"


def if_she_fails(pays: Mapping[int, Fraction]) -> str:
    """What a box that stayed is paid if the dealer fails, in words. `pays` are by its cards."""
    if len(different := list(dict.fromkeys(pays.values()))) == 1:
        return f"every box that stayed {result(different[0])}"
    parts = []
    for pay in different:
        counts = either(ranges({held for held in pays if pays[held] == pay}, list(pays)))
        parts.append(f"{result(pay)} with {counts} card{'' if counts == '1' else 's'}")
    return f"a box that stayed {either(parts, 'and')}"


def if_she_stands(pays: Mapping[int, list[Fraction]]) -> str:
    """What a box that stayed is paid if the dealer stands, in words.

    For each number of the box's cards, `pays` has the pay when she has 2, 3, ... cards. The last is
    for any more too.
    """
    fewer, as_many, more = "A box with fewer than hers", "one with as many", "one with more"
    cases: dict[str, dict[str, Fraction]] = {fewer: {}, as_many: {}, more: {}}
    wins_the_difference = True
    for held, row in pays.items():
        for hers, pay in enumerate(row, 2):
            case = more if held > hers else as_many if held == hers else fewer
            cases[case][f"{held} against {hers}{' or more' if hers > len(row) else ''}"] = pay
            wins_the_difference &= held <= hers or pay == held - hers
    parts = {case: _by_pay(paid) for case, paid in cases.items() if paid}
    if wins_the_difference:
        parts[more] = "wins the difference to 1"
    said = [f"{case} {words}" for case, words in parts.items()]
    joint = "; " if any(" against " in words for words in said) else ", "
    return joint.join([*said[:-1], f"and {said[-1]}"])


def _by_pay(paid: Mapping[str, Fraction]) -> str:
    """The commonest pay, and then any others with their counts of cards."""
    pays = list(paid.values())
    usual, *others = sorted(dict.fromkeys(pays), key=pays.count, reverse=True)
    exceptions = [
        f"{result(pay)} with {either([counts for counts in paid if paid[counts] == pay])}"
        for pay in others
    ]
    return f"{result(usual)}, but {', and '.join(exceptions)}" if others else result(usual)
