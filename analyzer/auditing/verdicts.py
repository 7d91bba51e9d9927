"""How a p-value becomes a verdict: a flag, a clean result, or "This log can't tell".

A flag must hold however the hands that can't be read had ended, and so must a clean result. Hands
go unread because of how they ended, so the rest are no fair sample. Between the two, the log can't
tell.
"""

from collections.abc import Callable, Iterable
from math import ceil, nan
from typing import NamedTuple

from analyzer.auditing.evidence.chance import TRIALS
from analyzer.auditing.pricing import PricedRound
from analyzer.support.wording import counted

FLAGGED_UNDER = 0.01
LEAST_HANDS = 30
# A log with no plays leaves ties untold, which are about one hand in eight. Past this share, so
# little is known of the plays that they clear nobody.
MOST_UNTOLD = 0.2
# A p-value at the level for a flag rests on about this many trials that went as far.
TRIALS_AS_FAR = 10


class Finding(NamedTuple):
    """The answer to one question. Its `p_value` is NaN where no test gave the answer."""

    flagged: bool
    p_value: float
    detail: str


def unanswered(why: str) -> Finding:
    """The finding for a question that the log can't answer."""
    return Finding(False, nan, f"This log can't tell: {why}.")


def too_short(has: str, needs: int) -> Finding:
    """The finding for a question that needs more hands or shoes."""
    return unanswered(f"it is too short, with {has}, where {needs} are needed")


def how_often(chance: float) -> str:
    """A chance in words, as a share of honest logs."""
    if chance <= 4 / (1 + TRIALS):
        return "in under 0.1 % of honest logs"
    if chance >= 0.5:
        return "in most honest logs"
    return f"in about {100 * chance:.2g} % of honest logs"


class Judge:
    """Gives the verdicts on some hands, whose p-values are flagged under `level`.

    Of those `hands`, it counts the ones that were `priced`, that have several readings and so are
    `untold`, and that have none and so are `unread`.
    """

    def __init__(self, level: float) -> None:
        self.level, self.hands, self.priced, self.untold, self.unread = level, 0, 0, 0, 0

    def add(self, round_: PricedRound, boxes: Iterable[int]) -> None:
        """Count some boxes of a round."""
        for box in boxes:
            readings = len(round_.traced.hands[box].readings)
            self.hands += 1
            self.priced += round_.hands[box] is not None
            self.untold += readings > 1
            self.unread += not readings

    def simulated(self, test: Callable[[int], float]) -> float:
        """The p-value of a test that takes a number of trials, with as many as it needs.

        Among many patrons, a plainly large p-value needs few trials, and a small one needs more.
        """
        if (most := ceil(TRIALS_AS_FAR / self.level)) <= TRIALS + 1:
            return test(TRIALS)
        for trials, enough in (TRIALS // 10, 0.1), (TRIALS, 0.002):
            if (p_value := test(trials)) >= enough:
                return p_value
        return test(most)

    def too_few(self) -> Finding | None:
        """The finding for too few hands to test, or None if there are enough."""
        if self.priced >= LEAST_HANDS:
            return None
        return too_short(f"{counted(self.priced, 'hand')} that can be tested", LEAST_HANDS)

    def too_vague(self, at_worst: Callable[[], float] | None = None) -> Finding | None:
        """The finding if too little is known of the hands to clear anyone, or else None.

        `at_worst` gives the p-value that the test would have if the unread hands were all against
        the player.
        """
        of_all = f"of {counted(self.hands, 'hand')}"
        if self.untold > MOST_UNTOLD * self.hands:
            return unanswered(
                f"{self.untold:,} {of_all} can have been played in more than one way. "
                "Log every play, in a column named plays"
            )
        is_swayed = self.unread > MOST_UNTOLD * self.hands
        if is_swayed or (self.unread and at_worst and at_worst() < self.level):
            return unanswered(
                f"{self.unread:,} {of_all} can't be followed by the rules, and how they really "
                "went could change the answer. Correct those rows"
            )
        return None

    def verdict(self, p_value: float, seen: str, if_flagged: str, otherwise: str) -> Finding:
        """A test's finding: a verdict, what was `seen`, and how often chance does as much."""
        is_flagged = p_value < self.level
        words = f"{seen}, and chance does as much {how_often(p_value)}"
        return Finding(is_flagged, p_value, f"{if_flagged if is_flagged else otherwise}: {words}.")
