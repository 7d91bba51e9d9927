"""Logs that are consistently of another kind, and would be audited as dozens of false faults.

A log's nets may be the house's, or include the stake. One shoe label may cover many shuffles. Rows
may have been pasted twice. Such a log is refused with its remedy, and is never read the other way.
Each meaning has a cheap sign that is looked for first, so that a sound log is not traced twice.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby, islice, pairwise
from math import ceil, gcd, log10
from typing import NamedTuple

from analyzer.auditing.log import Log, Row
from analyzer.auditing.tracing import Tracer
from analyzer.auditing.unseen import Unseen, kinds_of
from analyzer.cards.shoe import Shoe
from analyzer.rules.hands import Impossible
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import counted

# One or two faults may be real, whatever meaning they happen to fit.
LEAST_FAULTS = 3
# Extra cards slipped into a shoe overdraw a rank or two, and an unlogged shuffle overdraws many.
LEAST_RANKS = 3
# The sign of a wrong net is looked for in so many paid hands, and a meaning is judged on so many.
FIRST_PAID, MOST_JUDGED = 20, 5_000
# An honest log repeats a run of rows by chance at most once in 10 to this power.
RARITY = 9
# Chance gives each of so many different rows an even number of copies once in a million logs.
LEAST_DOUBLED = 20

NETS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "the net is the house's side of each result. Change its sign, so that a player's win is "
    "positive": lambda net, staked: -net,
    "the net is a payout that includes the stake. Subtract the row's bets from it, so that a lost "
    "bet of 25 is -25": lambda net, staked: net - staked,
    "the net includes the stake on each win. Subtract the bets from each win, so that a bet of "
    "25 paid 1 to 1 is 25": lambda net, staked: net - staked if net > 0 else net,
}


class OtherMeaning(NamedTuple):
    """Another way to read a log: what it would mean, with the remedy, and the log's first rows."""

    meaning: str
    rows: list[Row]


def check_other_meanings(rules: Rulebook, log: Log, shoe: Shoe) -> Log:
    """Refuse a log if one other meaning explains every fault in it, and otherwise return it.

    A meaning that explains nine faults in ten is named in the log's notes, as the rest may be real.
    """
    rules.flow.check_shoe(shoe)
    _refuse_rows_pasted_twice(log)

    def faults(rows: Sequence[Row]) -> int:
        rounds = Tracer(rules, log._replace(rows=rows), shoe).rounds()
        return sum(bool(hand.fault) for round_ in rounds for hand in round_.hands)

    for meaning, rows in (*_other_nets(log, faults), *_other_shuffles(rules, log, shoe)):
        found, left = faults(log.rows[: len(rows)]), faults(rows)
        hands = ("the first " if len(rows) < len(log.rows) else "") + counted(len(rows), "hand")
        seen = f"{found:,} of {hands} would break the rules as written"
        if found >= LEAST_FAULTS and not left:
            raise ValueError(f"{seen}, and none does if {meaning}")
        if 0 < 10 * left <= found:
            return log._replace(notes=[*log.notes, f"{seen}, and only {left:,} if {meaning}."])
    return log


def _first_rounds(log: Log, hands: int) -> Sequence[Row]:
    """The log's first rows: at least so many, if it has them, and ending with a whole round."""
    while hands < len(log.rows) and log.rows[hands].round == log.rows[hands - 1].round:
        hands += 1
    return log.rows[:hands]


def _other_nets(log: Log, faults: Callable[[Sequence[Row]], int]) -> Iterator[OtherMeaning]:
    """Each other meaning of `net` that mends most of the faults in the first paid hands."""
    paid = (n for n, row in enumerate(log.rows) if row.net is not None and any(row.stakes))
    if len(first := list(islice(paid, FIRST_PAID))) < LEAST_FAULTS:
        return
    sample = _first_rounds(log, first[-1] + 1)
    if not (found := faults(sample)):
        return
    for meaning, mend in NETS.items():
        rows = [
            row if row.net is None else row._replace(net=mend(row.net, sum(row.stakes, Fraction())))
            for row in _first_rounds(log, first[0] + MOST_JUDGED)
        ]
        if 2 * faults(rows[: len(sample)]) <= found:
            yield OtherMeaning(meaning, rows)


def _other_shuffles(rules: Rulebook, log: Log, shoe: Shoe) -> Iterator[OtherMeaning]:
    """The shuffles that may have gone unlogged, if a label has more cards than one shoe gives."""
    if (overdrawn := _overdrawn(rules, log, shoe)) is None:
        return
    start, is_overfull = overdrawn
    rows = _first_rounds(log, start + MOST_JUDGED)
    label = f"the shoe label that starts at {log.where(start)}"
    if (days := _days(log, len(rows))) is not None:
        yield OtherMeaning(
            f"shoe labels restart each day, so that {label} covers several shoes. "
            "Put the date in each label",
            _shuffled(rows, [(row.shoe, day) for row, day in zip(rows, days, strict=True)]),
        )
    if is_overfull or log.rows[-1].shoe == 0:
        yield OtherMeaning(
            f"the cards went back after each round, as in a continuous shuffler. If so, leave out "
            f"the shoe column. If not, {label} has cards that one shoe of {shoe} can't hold: "
            "give each shuffle its own label, or give the shoe that was used",
            _shuffled(rows, [row.round for row in rows]),
        )


def _overdrawn(rules: Rulebook, log: Log, shoe: Shoe) -> tuple[int, bool] | None:
    """The first row of the first label that overdraws several ranks, or None if none does.

    With it comes whether the label has more cards in all than the shoe holds.
    """
    if shoe.is_infinite or log.rows[-1].shoe == log.rows[-1].round:
        return None
    unseen, start = Unseen(rules.flow.kinds, shoe), 0
    for _, group in groupby(log.rows, lambda row: row.shoe):
        rows, ranks = list(group), set()
        hands = [*(row.player for row in rows), *{row.round: row.dealer for row in rows}.values()]
        cards = [card for hand in hands for card in hand if not isinstance(card, str)]
        unseen.shuffle()
        for card in cards:
            try:
                unseen.take(card)
            except Impossible:
                ranks.add(kinds_of(unseen.kinds, card)[0])
            if len(ranks) >= LEAST_RANKS:
                return start, len(cards) > sum(unseen.full.counts)
        start += len(rows)
    return None


def _days(log: Log, rows: int) -> list[str] | None:
    """The day of each of the first rows, by the first column that gives one, or None."""
    date = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}")
    for heading, column in log.table.head(rows).items():
        cells = list(map(str, column))
        if len(days := [day[0] for day in map(date.match, cells) if day]) == rows:
            return days
        if str(heading).casefold() in ("date", "day"):
            return cells
    return None


def _shuffled(rows: Sequence[Row], labels: Sequence[object]) -> list[Row]:
    """Some rows with a shuffle wherever their label changes."""
    shoes = accumulate((one != other for one, other in pairwise(labels)), initial=0)
    return [row._replace(shoe=shoe) for row, shoe in zip(rows, shoes, strict=True)]


def _refuse_rows_pasted_twice(log: Log) -> None:
    """Refuse a log in which more rows come twice, alike in every column, than chance can explain.

    The copies need not make a fault: they would still count as evidence twice.
    """
    numbers: dict[tuple[str, ...], int] = {}
    texts = zip(*(map(str, column.tolist()) for _, column in log.table.items()), strict=True)
    rows = [numbers.setdefault(text, len(numbers)) for text in texts]
    copies = Counter(rows).values()
    if len(copies) in (1, len(rows)):
        return
    if len(copies) >= LEAST_DOUBLED and gcd(*copies) == 2:
        first, second, *_ = (n for n, row in enumerate(rows) if row == rows[0])
        twice = "so does every other row"
    elif run := _run_that_comes_twice(rows, sum(n * n for n in copies) / len(rows) ** 2):
        first, second, length = run
        twice = f"the {length - 1:,} rows played next come twice too"
    else:
        return
    raise ValueError(
        f"rows seem to be pasted twice: {log.where(first)} comes again at {log.where(second)}, "
        f"and {twice}. Delete the copies"
    )


def _run_that_comes_twice(rows: list[int], alike: float) -> tuple[int, int, int] | None:
    """The two starts and the length of a run of rows that is too long to come twice by chance.

    `alike` is the chance that any two of the rows are alike.
    """
    least = ceil((RARITY + 2 * log10(len(rows))) / -log10(alike))
    starts: dict[tuple[int, ...], list[int]] = {}
    # Where nearly all the rows are alike, no run shows anything.
    for start in range(len(rows) - least + 1) if least <= 100 else ():
        starts.setdefault(tuple(rows[start : start + least]), []).append(start)
    for first, second in (each for each in starts.values() if len(each) == 2):
        pairs = enumerate(zip(rows[first:second], rows[second:], strict=False))
        length = next((n for n, (one, other) in pairs if one != other), None)
        length = length or min(second - first, len(rows) - second)
        if length >= least:
            return first, second, length
    return None
