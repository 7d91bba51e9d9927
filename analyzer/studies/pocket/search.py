"""A search for the best lines, under the model.

Each try takes one to three lines out, and puts in the best lines that it can find in their stead.
A try that is only a little worse is kept too, so that the search can leave a local best. Lines are
added one at a time, each search starting from the last. The number of tries is fixed, and the
random numbers are seeded, so the answer is the same on every run.
"""

from collections.abc import Iterator
from operator import attrgetter
from random import Random
from typing import NamedTuple

import numpy as np

from analyzer.strategies.pocket import Habit
from analyzer.studies.pocket.model import Model
from analyzer.studies.pocket.regions import Regions
from analyzer.support.arrays import Array

TRIES = 600  # The search makes at most about this many tries for each number of lines.
PATIENCE = 0.15  # At first a kept try may be worse by this share of what is left to gain.
FINALISTS = 3
NONE = -1  # In a plan, this marks a cell that no line fits.


class Draft(NamedTuple):
    """A line in the making: an option, and the region in which it is played."""

    option: int
    region: Array
    cells: Array  # [cell]: whether the line fits it


class Candidate(NamedTuple):
    """Some lines, and their gain over the simple chart, less a penalty for each cell left out."""

    gain: float
    drafts: list[Draft]


class LineSearch:
    """One seeded search for the lines that gain most under a model."""

    def __init__(self, model: Model, regions: Regions) -> None:
        self.model, self.regions, self.random = model, regions, Random(1)
        worth = model.worth(model.simple)
        self._ideal = model.gain(np.where(model.legal, worth, -np.inf).argmax(axis=0))
        # A cell with no line costs this much, which is more than any play can lose.
        self._gap = 10 * float(np.abs(worth).sum()) + 1

    def finalists(self, most: int) -> Iterator[list[list[Draft]]]:
        """Yield the best few sets of lines found, for one line, then two, and so on up to `most`.

        A set that leaves some cell without a play is dropped, so there may be none.
        """
        best = self._priced([])
        for lines in range(1, most + 1):
            found = self._improve(best, lines)
            best = found[0]
            yield [drafts for _, drafts in found if NONE not in self.plan(drafts)]

    def plan(self, drafts: list[Draft]) -> Array:
        """Each cell's option: that of the first line to fit it."""
        plan = np.full(len(self.model.simple), NONE)
        for draft in reversed(drafts):
            np.putmask(plan, draft.cells, draft.option)
        return plan

    def draft(self, option: int, region: Array) -> Draft:
        """The line that plays an option wherever it is legal in a region."""
        return Draft(option, region, self.regions.inside(region) & self.model.legal[option])

    def _improve(self, start: Candidate, lines: int) -> list[Candidate]:
        """The best few candidates of at most so many lines, best first, found from `start`."""
        now = self._try(start.drafts, 0, lines)
        found = {start.gain: start, now.gain: now}
        best, tries = max(found), self._tries(lines)
        for number in range(tries):
            if best >= self._ideal - 1e-12:
                break
            tried = self._try(now.drafts, self.random.choice((1, 2, 2, 3)), lines)
            patience = min(self._ideal - best, self._gap / 1000) * PATIENCE * (1 - number / tries)
            if tried.gain >= now.gain - patience * self.random.random():
                now, best = found.setdefault(tried.gain, tried), max(best, tried.gain)
        return [found[gain] for gain in sorted(found, reverse=True)[:FINALISTS]]

    def _tries(self, lines: int) -> int:
        """How many tries to make: fewer for a small chart, a large game or many lines."""
        tries = min(TRIES, 2 * len(self.model.simple), TRIES * 20_000 / self.model.size)
        return 3 + int(tries * min(1, lines / 4, (12 / lines) ** 6))

    def _try(self, drafts: list[Draft], removed: int, lines: int) -> Candidate:
        """Take out some lines at random, add good ones up to `lines`, and redraw them all."""
        drafts = list(drafts)
        for _ in range(min(removed, len(drafts))):
            drafts.pop(self.random.randrange(len(drafts)))
        while len(drafts) < lines:
            drafts = self._with_another(drafts)
        return self._redrawn(drafts)

    def _with_another(self, drafts: list[Draft]) -> list[Draft]:
        """The lines with one more, which is the best found at two places picked at random."""
        worth, tried = self._worth(drafts), []
        for index in {self.random.randint(0, len(drafts)) for _ in range(2)}:
            by_option = self._gains(drafts, index, worth)
            for option, gains in enumerate(by_option):
                start = self.regions.whole
                # Most climbs start from one cell, which is the likelier the more it gains.
                if self.random.random() < 0.7:
                    sums = gains.clip(min=0).cumsum()
                    start = self.regions.around(
                        int(sums.searchsorted(self.random.random() * sums[-1]))
                    )
                line = self._best_line(option, gains, start)
                tried.append(self._priced([*drafts[:index], line, *drafts[index:]]))
        return max(tried, key=attrgetter("gain")).drafts

    def _redrawn(self, drafts: list[Draft]) -> Candidate:
        """Draw each line's region again, now that the others have moved."""
        best, worth = self._priced(drafts), self._worth(drafts)
        for index, (option, region, cells) in enumerate(drafts):
            before, after = best.drafts[:index], best.drafts[index + 1 :]
            line = self._best_line(
                option, self._gains(before + after, index, worth)[option], region
            )
            if (line.cells != cells).any():
                best = max(best, self._priced([*before, line, *after]), key=attrgetter("gain"))
        return best

    def _gains(self, drafts: list[Draft], index: int, worth: Array) -> Array:
        """What a new line at some index would gain in each cell that it took, as [option, cell]."""
        plan = self.plan(drafts)
        present = np.where(plan == NONE, -self._gap, worth[plan, np.arange(len(plan))])
        gains: Array = (worth - present) * (self.model.legal & (self.plan(drafts[:index]) == NONE))
        return gains

    def _best_line(self, option: int, gains: Array, start: Array) -> Draft:
        """The line for an option whose region gains most, climbing from the region `start`."""
        if isinstance(self.model.options[option], Habit):  # A habit is taken whole, or not at all.
            return self.draft(option, self.regions.whole)
        return self.draft(
            option, self.regions.climb(gains, start, self.random.randrange(len(start)))
        )

    def _worth(self, drafts: list[Draft]) -> Array:
        """The model's `worth` under these lines, with the simple chart where none fits."""
        plan = self.plan(drafts)
        return self.model.worth(np.where(plan == NONE, self.model.simple, plan))

    def _priced(self, drafts: list[Draft]) -> Candidate:
        plan = self.plan(drafts)
        gaps = plan == NONE
        gain = self.model.gain(np.where(gaps, self.model.simple, plan))
        return Candidate(round(gain, 13) - self._gap * np.count_nonzero(gaps), drafts)
