"""Finding a log's header and rows, in a DataFrame or a file."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, repeat
from typing import Any

import pandas as pd

from analyzer.auditing.log import MOST_ROWS
from analyzer.auditing.reading.cells import hand_in, is_blank
from analyzer.auditing.reading.headings import NAMES, Meanings, call_for, key_of, title_of, words_of
from analyzer.cards.card import Face
from analyzer.files.opening import stream_sheets
from analyzer.files.sheets import Limits, Stream
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError, brief

HEAD = 100  # The header is looked for in this many rows at the top, not counting blank ones.
TOO_LONG = f"a log has at most {MOST_ROWS:,} rows, so split it between two shoes"
LIMITS = Limits(250_000_000, 1_000_000_000, 50 * MOST_ROWS, MOST_ROWS + HEAD, TOO_LONG)
_KEYS = {*map(key_of, NAMES)}

Numbered = tuple[int, Sequence[Any]]  # a row's number, from 0, and its cells


@dataclass
class Cells:
    """A log's cells, not yet read: a column for each heading, and in it a cell for each row."""

    name: str
    header: list[Any]
    meanings: Meanings  # what the user has said of the columns
    label: Callable[[int], str]  # what the user calls a row, from its number
    columns: list[Sequence[Any]] = field(default_factory=list)
    numbers: "array[int]" = field(default_factory=lambda: array("l"))
    after_headers: list[int] = field(default_factory=list)  # rows that follow a repeated header
    # For a text file, this maps each number of fields to the first row that has so many.
    widths: dict[int, int] = field(default_factory=dict)

    def place(self, number: int) -> str:
        """A row's place in words, such as "log.csv, row 12"."""
        return f"{self.name}, row {self.label(number)}"

    @property
    def titles(self) -> list[str]:
        """What the user calls each column."""
        return [title_of(heading, c) for c, heading in enumerate(self.header)]

    def unread(self, found: dict[str, list[int]]) -> dict[str, Sequence[Any]]:
        """The filled columns, by title, that were neither found nor passed over by the user."""
        read = {*chain(*found.values())}
        return {
            title: column
            for c, (title, column) in enumerate(zip(self.titles, self.columns, strict=True))
            if c not in read and title not in self.meanings and not all(map(is_blank, column))
        }

    def likely_cards(self, found: dict[str, list[int]]) -> str:
        """The title of the unread column with most different hands, for a refusal's example."""
        hands = {
            title: {str(cell) for cell in column[:HEAD] if cards_among(cell)}
            for title, column in self.unread(found).items()
        }
        # A column of small numbers is less likely to hold cards than one that has letters too.
        ranked = {t: (not "".join(each).isdigit(), len(each)) for t, each in hands.items() if each}
        return max(ranked, key=ranked.__getitem__, default="Cards")


def cells_of_frame(log: pd.DataFrame, meanings: Meanings) -> Cells:
    """The cells of a DataFrame, whose first row is numbered 1.

    Its named index levels count as columns, and come after the others.
    """
    if len(log) > MOST_ROWS:
        raise TooLargeError(f"the log has {len(log):,} rows: {TOO_LONG}")
    index = log.index
    levels = [n for n, name in enumerate(index.names) if name is not None and name not in log]
    header = [*log.columns, *(index.names[n] for n in levels)]
    columns: list[Any] = [column for _, column in log.items()]
    columns += map(index.get_level_values, levels)
    # As a Python float, a float32's shortest decimal would be another.
    values = (each.to_numpy() if each.dtype == "float32" else each.tolist() for each in columns)

    def label(number: int) -> str:
        position = "" if index.is_unique else f" (at position {number - 1})"
        return f"{index[number - 1 : number].tolist()[0]}{position}"

    stream = Stream("the log", chain([header], zip(*values, strict=True)))
    return _cells([stream], meanings, label)


def cells_of_file(path: AnyPath, meanings: Meanings) -> Cells:
    """The cells of a CSV or XLSX file."""
    return _cells(stream_sheets(path, LIMITS, partial(_likeness_to_header, meanings)), meanings)


def _cells(
    streams: list[Stream], meanings: Meanings, label: Callable[[int], str] | None = None
) -> Cells:
    """The cells under the one header in some sheets. A hand that is under no header is refused."""
    found = []
    passed_over: list[tuple[str, Numbered]] = []
    for stream in streams:
        rows = (each for each in enumerate(stream.rows) if not all(map(_is_spacing, each[1])))
        head = list(islice(rows, HEAD))
        scores = [_likeness_to_header(meanings, row) for _, row in head]
        top = scores.index(max(scores)) if any(scores) else len(head)
        passed_over += [(stream.name, each) for each in head[:top]]
        if any(scores):
            found.append((stream, head[top][1], chain(head[top + 1 :], rows)))
    if not found:
        raise _no_header(streams[0].name, [row for _, (_, row) in passed_over], meanings)
    if len(found) > 1:
        raise ValueError(
            f"{found[0][0].name} and {found[1][0].name} both hold a log: put all the hands "
            "on one sheet, or each log in a file of its own"
        )
    ((stream, header, body),) = found
    cells = Cells(stream.name, list(header), meanings, label or (lambda number: str(number + 1)))
    for name, (number, row) in passed_over:
        if _is_like_a_hand(row, _keys(meanings, header)):
            where = cells.place(number) if label and number else f"{name}, row {number + 1}"
            raise ValueError(
                f"{where} looks like a hand, but is under no header: move it below one"
            )
    _fill(cells, body, stream.separator)
    return cells


def _no_header(name: str, rows: list[Sequence[Any]], meanings: Meanings) -> ValueError:
    """The error that refuses a log with no `player`. It quotes the likeliest header."""
    # A merged title fills a row too, but with one text.
    filled = ({brief(cell): None for cell in row if not is_blank(cell)} for row in rows)
    cells = [*max(filled, key=len, default={})]
    seen = f"has {', '.join(cells[:30])}{', ...' * (len(cells) > 30)}" if cells else "is empty"
    others = {title: meaning for title, meaning in meanings.items() if meaning != "player"}
    return ValueError(
        f"{name} has no column named player, for the player's cards. It {seen}. Say which heading "
        "has those cards, just as it is written. For one headed Cards, that is "
        f"{call_for({**others, 'Cards': 'player'})}. If the log has no header, give it one such "
        "as shoe,bet,player,dealer,plays,net"
    )


def _is_spacing(cell: object) -> bool:
    """Whether a cell is blank, or is part of a line ruled under a header or round a table."""
    return is_blank(cell) or (isinstance(cell, str) and not cell.strip("-=:+` "))


def _keys(meanings: Meanings, row: Sequence[Any]) -> list[str]:
    """The key of each heading in a row, or of the name that the user has given it."""
    return [key_of(meanings.get(title_of(cell, c), cell)) for c, cell in enumerate(row)]


def _likeness_to_header(meanings: Meanings, row: Sequence[Any]) -> int:
    """A score for how like a log's header a row is, which is 0 unless it names `player`.

    A title may say "Player:", but it has fewer of the columns' names than the header has.
    """
    names = _KEYS.intersection(_keys(meanings, row))
    has_colon = any(isinstance(cell, str) and cell.endswith(":") for cell in row)
    return 2 * len(names) - has_colon if "player" in names else 0


def cards_among(cell: object) -> int:
    """How many cards a cell holds, or 0 if it holds anything else."""
    with suppress(ValueError, TypeError):
        hand = hand_in(cell)
        return len(hand) * all(isinstance(word, Face) for word in hand)
    return 0


def _is_like_a_hand(row: Sequence[Any], keys: list[str]) -> bool:
    """Whether a row looks like a hand.

    It does if any cell holds several cards, or if most of its cells are filled and the player's
    holds a card.
    """
    player = keys.index("player")
    is_full = 2 * sum(not is_blank(cell) for cell in row) > len(keys)
    return any(cards_among(cell) > (c != player or not is_full) for c, cell in enumerate(row))


def _fill(cells: Cells, body: Iterator[Numbered], separator: str) -> None:
    """Put the rows below the header into `cells`, passing over any repeat of the header."""
    keys = _keys(cells.meanings, cells.header)
    player, width = keys.index("player"), len(keys)
    heading = "".join(words_of(cells.header[player])[:1])
    columns: list[list[Any]] = [[] for _ in keys]
    for number, row in body:
        word = row[player] if player < len(row) else None
        if (
            isinstance(word, str)
            and heading in word.casefold()
            and _keys(cells.meanings, row) == keys
        ):
            cells.after_headers.append(len(cells.numbers))
            continue
        if len(cells.numbers) == MOST_ROWS:
            raise TooLargeError(f"{cells.name} is too long: {TOO_LONG}")
        if separator:
            cells.widths.setdefault(len(row), len(cells.numbers))
            if any(row[width:]):
                raise ValueError(f"{cells.place(number)} {misfit(len(row), width)}")
        elif len(row) > len(columns):  # A sheet's notes need no heading.
            more = max(c + 1 for c, cell in enumerate(row) if cell is not None) - len(columns)
            columns += ([None] * len(cells.numbers) for _ in range(more))
        cells.numbers.append(number)
        if len(cells.numbers) * len(columns) > LIMITS.cells:
            raise TooLargeError(
                f"{cells.name} spans over the limit of {LIMITS.cells:,} cells: remove some columns"
            )
        for column, cell in zip(columns, chain(row, repeat(None)), strict=False):
            column.append(cell)
    cells.header += [None] * (len(columns) - width)
    cells.columns += columns
    if not cells.numbers:
        raise ValueError(f"{cells.name} has a header, but no hands: give it a row for each")
    if separator:
        _check_quotes(cells, separator)


def misfit(fields: int, headings: int) -> str:
    """The words that refuse a line whose number of fields is not the header's."""
    return (
        f"has {fields} fields under a header of {headings}, so its cells may have slipped: give "
        "it one for each column, with quotes round any that holds the separator; or if it is "
        "no hand, delete it"
    )


def _check_quotes(cells: Cells, separator: str) -> None:
    """Refuse a stray quotation mark, which makes one cell of all the rows up to the next mark."""
    named = [c for c, key in enumerate(_keys(cells.meanings, cells.header)) if key in _KEYS]
    for column in cells.columns:
        for text in filter(None, dict.fromkeys(column)):
            if "\n" in text and text.partition("\n")[2].count(separator) >= named[-1]:
                raise ValueError(
                    f"{cells.place(cells.numbers[column.index(text)])} opens a quotation that "
                    "takes in the rows below it: close it, or remove the mark"
                )
