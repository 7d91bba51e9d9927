"""The times in a log, which are read only to tell which of two rounds came first."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from analyzer.auditing.reading.cells import is_nothing
from analyzer.support.checks import brief

DAY = 86_400
_CLOCK = re.compile(
    r"(?:^|(?<=[\sT]))(\d\d?)[:h](\d\d)(?::(\d\d(?:\.\d+)?))?(?: ?([ap])\.?m\b\.?)?", re.I
)
# A bare number may be 0.88, 21.05, 2105 or seconds since midnight. A day is so long in each.
_DAYS = 1, 24, 2400, DAY


class Moment(NamedTuple):
    """A time of day, with its date if the log gives one."""

    clock: float  # the time since midnight, or a bare number
    days: tuple[int, ...] = ()  # the date as a count of days, read month first and then day first
    is_number: bool = False


def moment_in(cell: object) -> Moment | None:
    """The time in a cell, or None if the cell is blank."""
    if is_nothing(cell):
        return None
    if isinstance(cell, timedelta):
        return Moment(cell.total_seconds() % DAY)
    text = " ".join(str(cell).split())
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return Moment(float(text.replace(",", ".")), is_number=True)
    with suppress(ValueError):
        if (stamp := datetime.fromisoformat(text)).tzinfo:
            days, seconds = divmod(stamp.timestamp(), DAY)
            return Moment(seconds, (int(days), int(days)))
    text = re.sub(r"(?<=\d )(\d\d?)\.(\d\d)(?:\.(\d\d))?$", r"\1:\2:\3", text)  # 21.05 after a date
    with suppress(ValueError):
        if not (clock := _CLOCK.search(text)):
            return Moment(0, _days_in(text))
        hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
        # What follows the clock is a date if it has a year, and otherwise a time zone.
        after = text[clock.end() :] if re.search(r"\d[-/., ]+\d{4}", text[clock.end() :]) else ""
        date = (text[: clock.start()].removesuffix("T") or after).strip(" ,")
        seconds = 3600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)
        return Moment(seconds, _days_in(date) if re.search(r"\d", date) else ())
    raise ValueError(f"{brief(cell)} is not a time: write it as 21:05 or 2025-03-14 21:05:30")


@lru_cache(maxsize=4096)
def _days_in(date: str) -> tuple[int, ...]:
    """A date as a count of days, both with its month first and with its day first."""
    if not re.search(r"\d", date):
        raise ValueError(date)
    swapped = re.sub(r"(?<![-/.\d])(\d\d?)([-/.])(\d\d?)(?=\2)", r"\3\2\1", date)
    return tuple(pd.Timestamp(text).toordinal() for text in (date, swapped))


def time_step(one: Moment, other: Moment) -> int:
    """1 if the other moment is later, -1 if it is earlier, and 0 if they are alike.

    Two rounds of one shoe are close in time. So a clock that leaps by most of a day has passed
    midnight, even under one date, as a casino's gaming day does. And of two ways to read the dates,
    the one that puts them closer is meant.
    """
    step, day = other.clock - one.clock, float(DAY)
    if one.is_number:
        day = next((each for each in _DAYS if max(one.clock, other.clock) < each), 0)
    elif max(one.clock, other.clock) < 13 * 3600:
        day = DAY / 2  # A clock with no a.m. or p.m. goes from 12:59 to 1:00.
    if one.days and other.days and one.days != other.days:
        step += DAY * min((b - a for a, b in zip(one.days, other.days, strict=True)), key=abs)
    elif day and abs(step) > 0.75 * day:
        step = -step
    return (step > 0) - (step < 0)
