"""Gathering a log's rows into rounds and shoes, and telling whether it has every round."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from analyzer.auditing.reading.cells import holds
from analyzer.auditing.reading.labels import label_in, numbers_in
from analyzer.auditing.reading.reader import ColumnReader
from analyzer.cards.card import Face

# Chance could account for fewer rows than this that have the dealer's hand of another.
LEAST_ALIKE = 12


class WrittenRound(NamedTuple):
    """The neighbouring rows of one round, with the labels that they share."""

    rows: range  # their places in the log, in the order that the boxes were played
    shoe: str
    label: str
    number: int | None  # the number in the label, if the shoe's rounds are numbered


Shoes = list[list[WrittenRound]]


def gather(reader: ColumnReader, dealers: Sequence[tuple[Face, ...]]) -> Shoes:
    """A log's shoes as they are written, each as its rounds."""
    shoe_labels, labels = _whole(reader, "shoe"), _whole(reader, "round")
    shoes: Shoes = []
    for shoe, group in groupby(range(reader.length), shoe_labels.__getitem__):
        rounds = [[*rows] for _, rows in groupby(group, lambda row: labels[row] or row)]
        numbers = numbers_in([labels[rows[0]] for rows in rounds]) or ()
        written = [
            WrittenRound(range(rows[0], rows[-1] + 1), shoe, labels[rows[0]], number)
            for rows, number in zip_longest(rounds, numbers)
        ]
        shoes += [written] if shoe else ([each] for each in written)
    starts = {shoe[0].rows[0] for shoe in shoes}
    for row in reader.cells.after_headers:
        if row < reader.length and row not in starts:
            raise reader.fault(
                row,
                "shoe" if shoe_labels[0] else "round",
                "the header is repeated between two rows with one label, which may be two "
                "logs: delete that header, and change the label if the cards were shuffled",
            )
    if not labels[0]:
        _check_one_box(reader, dealers)
    _check_dealer_on_each(reader, shoes, dealers)
    return shoes


def _whole(reader: ColumnReader, name: str) -> list[str]:
    """The labels of a column that must be filled in every row or in none."""
    labels = reader.labels(name)
    if any(labels) and not all(labels):
        problem = f"it is blank, though other rows have a label: give each row its {name}"
        raise reader.fault(labels.index(""), name, problem)
    if (row := _stray(labels)) is not None:
        problem = (
            f"{labels[row]!r} is unlike the labels around it, and would start a new {name}: "
            "correct it"
        )
        raise reader.fault(row, name, problem)
    return labels


def _stray(labels: Sequence[str]) -> int | None:
    """The first row whose label looks mistyped, or None.

    Such a label is in one row only, and is a word among numbers or breaks into another's run.
    """
    are_numbers = sum(map(str.isdecimal, labels)) >= 0.9 * len(labels)
    times = Counter(labels)
    for row, label in enumerate(labels):
        if times[label] == 1:
            around = [*labels[max(0, row - 2) : row], *labels[row + 1 : row + 3]]
            if (are_numbers and not label.isdecimal()) or (len(around), len({*around})) == (4, 1):
                return row
    return None


def _check_one_box(reader: ColumnReader, dealers: Sequence[tuple[Face, ...]]) -> None:
    """Refuse a log with no `round` whose neighbouring rows share the dealer's hand too often."""
    shared = [row for row in range(1, len(dealers)) if dealers[row] == dealers[row - 1]]
    if not _is_beyond_chance(len(shared), len(dealers) - 1, dealers):
        return

    def misfit(column: Sequence[object]) -> tuple[int, int]:
        """How often a column repeats out of step with the dealer, and then its labels' length."""
        repeats = {row for row in range(1, len(column)) if str(column[row]) == str(column[row - 1])}
        return len(repeats.symmetric_difference(shared)), len(str(column[0]))

    unread = {t: c for t, c in reader.cells.unread(reader.found).items() if holds(label_in, c)}
    title = min(unread, key=lambda title: misfit(unread[title]), default="Game")
    raise reader.fault(
        shared[0],
        "dealer",
        f"this and {len(shared) - 1:,} more rows have the dealer's hand of the row above, so they "
        "look like boxes of one round. Add a column named round, or say which column tells the "
        f"rounds apart, as in {reader.call(title, 'round')}",
    )


def _check_dealer_on_each(reader: ColumnReader, shoes: Shoes, dealers: Sequence[object]) -> None:
    """Refuse a log whose habit is to give the dealer's hand on only some of a round's rows.

    A blank or two are slips, which the audit lists among the faults.
    """
    dealt = (each.rows for shoe in shoes for each in shoe if any(dealers[n] for n in each.rows))
    blank = [row for rows in dealt for row in rows if not dealers[row]]
    if len(blank) > 2:
        raise reader.fault(
            blank[0],
            "dealer",
            f"it is blank here and in {len(blank) - 1:,} more rows, though the dealer had cards in "
            "those rounds: copy the dealer's whole hand to each row of its round",
        )


def _is_beyond_chance(alike: int, pairs: int, dealers: Sequence[object]) -> bool:
    """Whether far more of some pairs of rows have the same dealer's hand than chance would give."""
    chance = sum(n * n for n in Counter(dealers).values()) / len(dealers) ** 2
    return alike - pairs * chance >= max(LEAST_ALIKE, pairs / 5)


def check_together(
    reader: ColumnReader, shoes: Shoes, players: Sequence[object], dealers: Sequence[object]
) -> None:
    """Refuse a log in which the rows of a round or of a shoe lie apart, as if sorted by patron.

    A label may come again for a new round or shoe. It is the same round if the dealer's hand comes
    again too, and the same shoe if its rounds' numbers go on from where they stopped.
    """
    places = defaultdict[tuple[str, str], list[int]](list)
    for each in (each for shoe in shoes for each in shoe if each.label):
        places[each.shoe, each.label].append(each.rows[0])
    again = [pair for rows in places.values() for pair in pairwise(rows)]
    # Rows that are pasted twice have the same player's cards too, and another check names them.
    split = [(a, b) for a, b in again if dealers[a] == dealers[b] and players[a] != players[b]]
    if _is_beyond_chance(len(split), len(again), dealers):
        raise _apart(reader, "round", *split[0])

    # Each numbered round of each label has its first row, in each of the shoes that have it.
    found = defaultdict[tuple[str, int], dict[int, int]](dict)
    for s, shoe in enumerate(shoes):
        for each in shoe:
            if each.shoe and each.number is not None:
                found[each.shoe, each.number][s] = each.rows[0]
    pairs = [
        (one, found[shoe, n + 1]) for (shoe, n), one in found.items() if (shoe, n + 1) in found
    ]
    parted = [(one, other) for one, other in pairs if one.keys().isdisjoint(other)]
    is_reused = any(len(each) > 1 for each in found.values())
    if 2 * len(parted) > len(pairs) * is_reused:
        raise _apart(reader, "shoe", *sorted(min(each.values()) for each in parted[0]))


def _apart(reader: ColumnReader, name: str, first: int, later: int) -> ValueError:
    """The error that refuses two rows of one round or shoe for having others between them."""
    return reader.fault(
        later,
        name,
        f"it goes on with the {name} of {reader.cells.place(reader.cells.numbers[first])}, but "
        f"others come between. Keep each {name}'s rows together, in playing order, and each "
        "table's hands apart from another's",
    )


def has_every_round(shoes: Shoes) -> bool:
    """Whether the rounds' numbers show that none is left out.

    Each shoe's numbers must have no gap, and start from the first or go on from another shoe's.
    Where they start again, they can't show that a shoe was logged to its end. So most such shoes
    must also have about as many rounds as the longest, which those of a player who leaves when the
    count turns bad do not.
    """
    numbers = [[each.number for each in shoe if each.number is not None] for shoe in shoes]
    if not all(numbers) or any(b != a + 1 for shoe in numbers for a, b in pairwise(shoe)):
        return False
    starts, nexts = {shoe[0] for shoe in numbers}, {shoe[-1] + 1 for shoe in numbers}
    if starts - nexts not in ({0}, {1}):
        return False
    longest = max(map(len, numbers))
    short = sum(shoe[-1] + 1 not in starts and len(shoe) < 0.6 * longest for shoe in numbers[:-1])
    return 4 * short <= len(shoes)
