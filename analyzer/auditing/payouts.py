"""What a hand of a log is due by the rules, and whether it was paid that."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import ceil, floor
from typing import NamedTuple

from analyzer.auditing.log import Row
from analyzer.results.summary import wager_words
from analyzer.rules.hands import Reading
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import either

# Writing an amount as a float may move it by this much of a cent.
SLACK = Fraction(1, 10**6)


class Due(NamedTuple):
    """The net that is due, and its least and most once each bet is rounded to the cent."""

    net: Fraction
    least: Fraction
    most: Fraction


class Payouts:
    """The payouts of one game. A hand with several readings may be paid by any of them."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules, self._due = rules, cache(self._find_due)

    def due(self, row: Row, readings: Sequence[Reading]) -> Fraction | None:
        """The net that a hand is due, or None if its readings differ on that."""
        first, *others = (self._due(row.stakes, reading.ending).net for reading in readings)
        return first if all(other == first for other in others) else None

    def fits(self, row: Row, readings: Sequence[Reading]) -> bool:
        """Whether the row's net, if it gives one, is due in any of these readings."""
        dues = (self._due(row.stakes, reading.ending) for reading in readings)
        return row.net is None or any(due.least <= row.net <= due.most for due in dues)

    def error(self, row: Row, readings: Sequence[Reading]) -> tuple[Fraction, str, str]:
        """For a mispaid hand, the nearest net that it can be due, its fault, and the cause."""
        paid, endings = row.net or Fraction(0), self.rules.flow.endings
        dues = {(self._due(row.stakes, r.ending).net, endings[r.ending].outcome) for r in readings}
        named = sorted(f"{_amount(net)} ({outcome})" for net, outcome in dues)
        fault = f"The net is {_amount(paid)}, but the rules give {either(named)}"
        stakes = zip(self.rules.wagers, row.stakes, strict=True)
        bets = [f"{_amount(n)} on {wager_words(self.rules, name)}" for name, n in stakes if n]
        if len(bets) > 1:
            fault += f", for bets of {either(bets, 'and')}"
        due, outcome = min(sorted(dues), key=lambda each: abs(each[0] - paid))
        return due, fault, f"{'Overpaid' if paid > due else 'Underpaid'} ({outcome})"

    def _find_due(self, stakes: tuple[Fraction, ...], ending: int) -> Due:
        wagers = zip(stakes, self.rules.nets.values(), strict=True)
        cents = [100 * bet * nets[ending] for bet, nets in wagers]
        least, most = sum(map(floor, cents)) - SLACK, sum(map(ceil, cents)) + SLACK
        return Due(Fraction(sum(cents), 100), least / 100, most / 100)


def _amount(money: Fraction) -> str:
    return f"{float(money):z,.4f}".rstrip("0").rstrip(".")
