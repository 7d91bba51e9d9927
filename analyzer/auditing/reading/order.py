"""Putting a log in playing order, which its `time` and a numbered `round` may show.

A log that runs backwards is reversed. No log is sorted: any other disorder is refused, unless each
round has a fresh shoe, so that the order changes no figure.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise

from analyzer.auditing.reading.labels import label_in, numbers_in
from analyzer.auditing.reading.reader import ColumnReader
from analyzer.auditing.reading.rounds import Shoes, WrittenRound
from analyzer.auditing.reading.times import Moment, moment_in, time_step
from analyzer.support.wording import either

# An unread column must fall so many times, and never rise, to suggest that a log runs backwards.
LEAST_FALLS = 5

Rounds = Sequence[WrittenRound]
Step = tuple[WrittenRound, WrittenRound, int]  # two rounds, and a number above 0 if they go on


class Order:
    """A log's `shoes` in playing order, and a `note` on how that order is known.

    `is_put_back` says that the shoe is infinite, so that no round's cards bear on another's.
    """

    def __init__(self, reader: ColumnReader, shoes: Shoes, is_put_back: bool) -> None:
        self.reader, self.shoes = reader, shoes
        is_dealt_down = any(len(shoe) > 1 for shoe in shoes)
        self.matters = is_dealt_down and not is_put_back
        # Rounds are compared within a shoe, or through the whole log if each has its own.
        stretches = shoes if is_dealt_down else [[*chain(*shoes)]]
        by_number = sum(step for each in stretches for _, _, step in _number_steps(each))
        self.times = self._read_times(is_needed=self.matters and not by_number)
        by_time = sum(step for each in stretches for _, _, step in self._time_steps(each))
        shown_by = either(["time"] * bool(by_time) + ["round"] * bool(by_number), "and")
        way = -1 if (by_time or by_number) < 0 else 1
        disorder = next(
            chain.from_iterable(self._disorder(each[::way]) for each in stretches), None
        )
        if disorder and self.matters:
            raise disorder
        if disorder:
            self.note = "The rows are out of order, which changes no figure, and are left so."
        elif way < 0:
            self.note = (
                f"By {shown_by} the log runs backwards, so it was reversed.{self._reverse()}"
            )
        elif shown_by:
            self.note = f"The rows are in playing order, by {shown_by}."
        else:
            self._check_no_sign_of_running_backwards()
            self.note = "No time or numbered round gives the order, so it is taken as written."

    def _read_times(self, is_needed: bool) -> list[Moment | None]:
        """Each row's time. A column that holds something else is passed over, unless needed."""
        try:
            return self.reader.column("time", moment_in, None)
        except ValueError:
            if is_needed or self.reader.title("time") in self.reader.cells.meanings:
                raise
            del self.reader.found["time"]
            return [None] * self.reader.length

    def _time_steps(self, rounds: Rounds) -> Iterator[Step]:
        """How the time moves from each round that has one to the next."""
        timed = ((each, time) for each in rounds if (time := self.times[each.rows[0]]))
        return ((one, other, time_step(a, b)) for (one, a), (other, b) in pairwise(timed))

    def _disorder(self, rounds: Rounds) -> Iterator[ValueError]:
        """An error for each step back in some rounds that should be in playing order.

        Numbers may restart: at 1, far below where they were, or where the time shows it. They have
        not restarted if they are one unbroken series, with some out of place.
        """
        later = set()
        for one, other, step in self._time_steps(rounds):
            if step < 0:
                yield self._out_of_order("time", one, other)
            elif step:
                later.add(other)
        numbers = sorted(each.number or 0 for each in rounds)
        is_series = all(b == a + 1 for a, b in pairwise(numbers))
        for one, other, step in _number_steps(rounds):
            is_low = (other.number or 0) <= max(1, (one.number or 0) // 100)
            if step < 0 and (is_series or not (is_low or other in later)):
                yield self._out_of_order("round", one, other)

    def _out_of_order(self, name: str, one: WrittenRound, other: WrittenRound) -> ValueError:
        """The error that refuses two neighbouring rounds, which a column shows out of order."""
        reader, (above, row) = self.reader, sorted((one.rows[0], other.rows[0]))
        column = reader.cells.columns[reader.found[name][0]]
        return reader.fault(
            row,
            name,
            f"{column[row]} after {column[above]} is out of order, and the order decides which "
            "cards were left. Put each shoe's rows in playing order, and delete any that are "
            "pasted twice. If shoe labels restart each day, put the date in each. If the column "
            f"doesn't show the order, give {reader.call(reader.title(name), None)}",
        )

    def _reverse(self) -> str:
        """Turn the log round, and say what was made of the boxes of a round, if any has several."""
        boxes = self.reader.labels("box")

        def in_turn(each: WrittenRound) -> WrittenRound:
            numbers = numbers_in([boxes[row] for row in each.rows]) or ()
            times = filter(None, (self.times[row] for row in each.rows))
            steps = [b - a for a, b in pairwise(numbers)] or [
                time_step(*t) for t in pairwise(times)
            ]
            is_backwards = steps and min(steps) < 0 and max(steps) <= 0
            return each._replace(rows=each.rows[::-1]) if is_backwards else each

        written = [*chain(*self.shoes)]
        # Shoes may be listed first to last, though the rounds in each are not.
        firsts = [shoe[0] for shoe in self.shoes]
        steps = [step for _, _, step in self._time_steps(firsts)] or _shoe_steps(self.shoes)
        shoes = self.shoes if sum(steps) > 0 else self.shoes[::-1]
        self.shoes = [[in_turn(each) for each in shoe[::-1]] for shoe in shoes]
        if all(len(each.rows) == 1 for each in written):
            return ""
        if any(each.rows.step < 0 for each in chain(*self.shoes)):
            return " So were the boxes of each round, where the box or the time ran backwards too."
        if not any(boxes):
            self._check_no_boxes_count_down(written)
        return " The boxes of each round are taken to have been played as they are listed."

    def _check_no_boxes_count_down(self, rounds: Rounds) -> None:
        """Refuse a reversed log if an unread column counts down each round's rows, as seats may."""
        pairs = [pair for each in rounds for pair in pairwise(each.rows)]
        for title, column in self.reader.cells.unread(self.reader.found).items():
            numbers = numbers_in([*map(str, column)])
            if (
                numbers
                and len(pairs) >= LEAST_FALLS
                and all(numbers[a] > numbers[b] for a, b in pairs)
            ):
                raise self._backwards(title, "box", "each round's boxes")

    def _backwards(self, title: str, name: str, what: str) -> ValueError:
        """The error that refuses an unread column which may show the order, if read as `name`."""
        reader = self.reader
        return ValueError(
            f"{reader.cells.name}: column {title!r} runs backwards, so {what} may too. If so, give "
            f"{reader.call(title, name)}. If not, give {reader.call(title, None)}"
        )

    def _check_no_sign_of_running_backwards(self) -> None:
        """Refuse a log whose order matters and is not given, if anything in it counts down."""
        if not self.matters:
            return
        reader = self.reader
        for title, column in reader.cells.unread(reader.found).items():
            if name := _counts_down(column):
                raise self._backwards(title, name, "the log")
        if len(steps := _shoe_steps(self.shoes)) > 1 and max(steps) < 0:
            raise ValueError(
                f"{reader.cells.name}: the shoes' numbers run backwards, so their rounds may too. "
                "Put the rows in playing order, or add a column named round or time that shows it"
            )


def _number_steps(rounds: Rounds) -> Iterator[Step]:
    """How the number moves from round to round. A step of one is surest, and counts twice."""
    for one, other in pairwise(rounds):
        if one.number is not None and other.number is not None:
            step = other.number - one.number
            yield one, other, 2 * step if abs(step) <= 1 else step // abs(step)


def _shoe_steps(shoes: Shoes) -> list[int]:
    """Whether each numbered shoe's number is above or below that of the one before, as 1 or -1."""
    numbers = numbers_in([shoe[0].shoe for shoe in shoes]) or ()
    return [(b > a) - (b < a) for a, b in pairwise(numbers)]


def _counts_down(column: Sequence[object]) -> str:
    """The name "round" if a column counts down by ones, "time" if it goes back in time, or ""."""
    with suppress(ValueError):
        times = (time for time in map(moment_in, column) if time and not time.is_number)
        steps = [time_step(*pair) for pair in pairwise(times)]
        if steps.count(-1) >= LEAST_FALLS * (1 + steps.count(1)):
            return "time"
    with suppress(ValueError):
        steps = [b - a for a, b in pairwise(numbers_in([*map(label_in, column)]) or ())]
        if steps.count(-1) >= LEAST_FALLS and {*steps} <= {0, -1}:
            return "round"
    return ""
