"""What one cell of a log says: cards, plays or an amount of money."""

import re
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from datetime import date, time, timedelta
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from analyzer.cards.card import Card, Face
from analyzer.cards.ranks import Rank
from analyzer.cards.spellings import NUMBERED_CARD
from analyzer.cards.typed import read_card, read_hand
from analyzer.files.sheets import bare
from analyzer.rules.pays import exact
from analyzer.support.checks import brief

SAMPLE = 1000  # A column's contents are judged by this many of its filled cells.
# These are the ways in which programs write an empty cell.
_MISSING = frozenset(("", "na", "n/a", "nan", "null", "<na>"))
_DASHES = ("-", "–", "—", "−")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"\d+([-/.])\d+\1\d{{4}}|\d{{4}}-\d\d-\d\d|\d-{_MONTH}|{_MONTH}-\d", re.I)
_CURRENCY = re.compile(r"(?:US|CA?|AU?|NZ|HK)?\$|[€£¥₹]|USD|EUR|GBP|CAD|AUD|CHF", re.I)
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '\u2019])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?")
_OTHER_MARK = {".": ",", ",": "."}


def is_blank(cell: Any) -> bool:
    """Whether a cell is empty, or has one of the marks that programs write for an empty cell."""
    if isinstance(cell, str):
        return cell.strip().casefold() in _MISSING
    return not isinstance(cell, Iterable) and bool(pd.isna(cell))


def is_nothing(cell: object) -> bool:
    """Whether a cell is blank, or has the dash that people write for no cards, plays or bet."""
    return is_blank(cell) or (isinstance(cell, str) and _CURRENCY.sub("", cell).strip() in _DASHES)


def holds(test: Callable[[Any], object], column: Iterable[Any]) -> bool:
    """Whether any of a column's first filled cells passes a test."""
    return any(_passes(test, cell) for cell in _sample(column))


def mostly(test: Callable[[Any], object], column: Iterable[Any]) -> bool:
    """Whether a column has filled cells, and at least half of the first ones pass a test."""
    passed = [_passes(test, cell) for cell in _sample(column)]
    return 2 * sum(passed) >= len(passed) > 0


def _sample(column: Iterable[Any]) -> Iterable[Any]:
    return islice((cell for cell in column if not is_nothing(cell)), SAMPLE)


def _passes(test: Callable[[Any], object], cell: object) -> bool:
    with suppress(ValueError, TypeError, IndexError):
        return bool(test(cell))
    return False


def plays_in(cell: object) -> tuple[str, ...]:
    """The words in a cell of plays, which are not yet matched to the game's plays."""
    return tuple(map(str, _words(cell)))


def hand_in(cell: object, short_plays: Container[str] = ()) -> tuple[Face | str, ...]:
    """The cards in a cell, in order, with any other words as they were typed.

    Among cards with no suit, one of the `short_plays` is a play: "st" is Stay, and not 10♠.
    """
    typed = _words(cell)
    hand = tuple(map(_card_or_word, typed))
    if short_plays and Rank in map(type, hand):
        pairs = zip(typed, hand, strict=True)
        return tuple(word if str(word).casefold() in short_plays else card for word, card in pairs)
    return hand


def cards_in(cell: object) -> tuple[Face, ...]:
    """The cards in a cell that may hold nothing else."""
    return tuple(read_card(word) if isinstance(word, str) else word for word in hand_in(cell))


def _words(cell: Any) -> list[Any]:
    _check_no_date(cell)
    if is_nothing(cell):
        return []
    return read_hand(bare(cell.strip()) if isinstance(cell, str) else cell)


@lru_cache(maxsize=4096, typed=True)  # The cache tells types apart, since Rank.JACK == 11.
def _card_or_word(word: object) -> Face | str:
    """The card that a word names, or else the word. A number that is no clear card is refused."""
    if isinstance(word, Rank | Card):
        return word
    if not isinstance(word, str | Real):
        raise ValueError(f"{brief(word)} is not a card: write 2 to 10, T, J, Q, K or A")
    text = bare(str(word).strip())
    if NUMBERED_CARD.fullmatch(text):
        raise ValueError(
            f"{text} is ambiguous, as an ace may be written 1, 11 or 14, and a jack 11: "
            "write J, Q, K and A as letters"
        )
    try:
        return read_card(text)
    except ValueError:
        if not isinstance(word, str) or text.isdigit():
            raise
        return text


def _check_no_date(cell: object) -> None:
    if isinstance(cell, str) and not _DATE.search(cell):
        return
    if isinstance(cell, str | date | time | timedelta) and not is_blank(cell):
        raise ValueError(
            f"{cell} is a date or a time, which a spreadsheet may have made of what was typed: "
            "format the column as text, and enter it again"
        )


class Amount(NamedTuple):
    """An amount of money as one cell has it, with what the cell shows of its author's marks.

    1,250 is 1250 if its comma parts the thousands, and 1.25 if it is the decimal mark. Such a mark
    is *doubtful*, and `value` takes it to part the thousands.
    """

    value: Fraction
    currency: str = ""
    decimal_mark: str = ""  # This is empty unless the text shows which mark is the decimal one.
    doubtful_mark: str = ""


def amount_in(cell: object) -> Amount | None:
    """The amount in a cell, or None if the cell is blank.

    It may be written as 25, "$25", "−25", "(25)", "25,50 €", "1,250.50" or "19/3". A currency
    with a dash, such as "$-", is how a spreadsheet's accounting format shows 0.
    """
    _check_no_date(cell)
    if is_blank(cell):
        return None
    if not isinstance(cell, str):
        return Amount(exact("an amount", cell))
    currency = "".join(_CURRENCY.findall(cell)).upper()
    if currency and is_nothing(cell):
        return Amount(Fraction(0), currency)
    text = " ".join(_CURRENCY.sub("", cell.removeprefix("'")).replace("−", "-").split())
    loss = re.fullmatch(r"[-–] ?(.*)|\((.*)\)|(.*)-", text)
    digits = (loss[loss.lastindex or 0] if loss else text.removeprefix("+")).strip()
    decimal = doubtful = ""
    if grouped := _GROUPED.fullmatch(digits):
        mark, digits = grouped[1], digits.replace(grouped[1], "")
        decimal = grouped[2] or _OTHER_MARK.get(mark, "")
        is_plain = re.search(r"[$£] ?[-−(]?\d+,", cell)  # $1,250 is never a dollar and a quarter.
        if not grouped[2] and grouped[0].count(mark) == 1 and decimal and not is_plain:
            decimal, doubtful = "", mark
    elif number := re.fullmatch(r"(?=.?\d)\d*(?:([.,])\d*)?(?:[eE][-+]?\d\d?)?|\d+/\d+", digits):
        decimal = number[1] or ""
    else:
        raise ValueError(f"{brief(cell)} is not an amount: write it as 25, -25 or 12.50")
    value = exact("an amount", digits.replace(",", "."))
    return Amount(-value if loss else value, currency, decimal, doubtful)


def money_in(cell: object, decimal_marks: set[str]) -> Fraction | None:
    """The amount in a cell, with a doubtful mark settled by the log's other `decimal_marks`."""
    amount = amount_in(cell)
    if amount is None or not amount.doubtful_mark:
        return amount and amount.value
    if decimal_marks == {_OTHER_MARK[amount.doubtful_mark]}:
        return amount.value
    # Nobody writes 1.25 as 1.250, so a last digit of 0 leaves the mark in doubt.
    if decimal_marks == {amount.doubtful_mark} and amount.value % 10:
        return amount.value / 1000
    raise ValueError(
        f"the {amount.doubtful_mark!r} in {cell} could be a decimal mark or a thousands mark: "
        f"write {amount.value} or {float(amount.value / 1000):.4f}"
    )
