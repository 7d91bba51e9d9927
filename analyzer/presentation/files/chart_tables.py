"""Finding a chart on a sheet: its header row, and where each field's labels stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product, zip_longest
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from analyzer.presentation.files.chart_words import DATE, Vocabulary
from analyzer.presentation.files.sheets import MOST_CELLS, Rows
from analyzer.rules.words import plain, printed

PLAY_HEADINGS = "play", "action", "move"
ACROSS = re.compile(r"(?:^|[(,.:] ?)([\w'\u2019 ]{1,60}?)(?: runs)? across")
SAMPLE = 60  # so many rows show what a column holds
MOST_TRIES = 200  # rows tried as a header that names no field


@dataclass
class Sheet:
    """Rows of text. A turned sheet has the file's columns as its rows."""

    source: str
    rows: Rows
    turned: bool = False

    def text(self, r: int, c: int) -> str:
        return self.rows[r][c] if r >= 0 and c < len(self.rows[r]) else ""

    def place(self, r: int, c: int) -> str:
        return str(xl_rowcol_to_cell(c, r) if self.turned else xl_rowcol_to_cell(r, c))

    def filled(self, r: int) -> list[str]:
        """What a row says, each thing once, since a merged cell repeats itself."""
        return [text for text in dict.fromkeys(self.rows[r]) if text]


class Evidence(NamedTuple):
    """What speaks for one way to read a sheet, the weightiest first."""

    as_saved: bool
    wide: bool  # the header has most of a field's labels
    headings: int
    usual: bool  # it is headed as we head ours
    announced: bool  # a line above says what runs across


@dataclass
class Table:
    """One way to read a sheet. A field with no place here stands on rows of its own."""

    sheet: Sheet
    header: int
    across: int | None  # the field along the header; a list has none
    keys: dict[int, int]  # each field that runs down, and its column
    columns: list[int]  # those that hold plays
    named: bool  # the headings alone would settle it
    evidence: Evidence
    fit: int  # how many of the sampled labels it can read


def tables_in(words: Vocabulary, source: str, rows: Rows) -> list[Table]:
    """The ways to read the rows, as they stand and turned on their side."""
    tables = _tables(words, Sheet(source, rows))
    if len(rows) * max(map(len, rows), default=0) <= MOST_CELLS:
        turned = [list(column) for column in zip_longest(*rows, fillvalue="")]
        tables += _tables(words, Sheet(source, turned, turned=True))
    return tables


def saved_header(words: Vocabulary) -> list[str]:
    return list(map(printed, (*words.layout.fields[:-1], *words.layout.labels[-1])))


def _tables(words: Vocabulary, sheet: Sheet) -> list[Table]:
    """The readings under the first row that makes the best header."""
    saved, fields = saved_header(words), len(words.layout.fields)
    filled = [r for r, row in enumerate(sheet.rows) if any(row)]
    body = [r for r in filled if any(map(words.is_play, sheet.filled(r)))]
    best: list[Table] = []
    passed = tries = 0
    for r in filled:
        while passed < len(body) and body[passed] <= r:
            passed += 1
        if passed == len(body):
            break
        if not best and sheet.rows[r] == saved and not sheet.turned:
            keys = {field: field for field in range(fields - 1)}
            evidence = Evidence(True, True, fields - 1, True, False)
            columns = list(range(fields - 1, len(saved)))
            return [Table(sheet, r, fields - 1, keys, columns, True, evidence, 0)]
        names = set(map(words.field, sheet.filled(r))) - {None}
        tries += not names
        if names or tries <= MOST_TRIES:
            found = list(_Header(words, sheet, r, body[passed : passed + SAMPLE]).tables())
            if _worth(found) > _worth(best):
                best = found
            if _worth(best) == (True, True):
                break
    return best


def _worth(tables: list[Table]) -> tuple[bool, ...]:
    return max(((table.evidence.wide, table.named) for table in tables), default=())


class _Header:
    """A row on trial as the header, with some rows of plays from beneath it."""

    def __init__(self, words: Vocabulary, sheet: Sheet, r: int, sample: list[int]) -> None:
        self.words, self.sheet, self.r, self.sample = words, sheet, r, sample
        self.fields = range(len(words.layout.fields))
        self.texts = sheet.rows[r]
        # A heading may stand a row higher, beside a caption for the labels across.
        self.names = [
            words.field(text or sheet.text(r - 1, c)) for c, text in enumerate(self.texts)
        ]

    def tables(self) -> Iterator[Table]:
        for across in self.fields:
            columns = [
                c
                for c, text in enumerate(self.texts)
                if (self.words.labels(across, text) or DATE.fullmatch(text))
                and any(map(self.words.is_play, self._beneath(c)))
            ]
            if columns:
                yield from self._with_keys(across, columns)
        for c in self._list_columns():
            yield from self._with_keys(None, [c])

    def _beneath(self, c: int) -> list[str]:
        return [text for r in self.sample if (text := self.sheet.text(r, c))]

    def _list_columns(self) -> list[int]:
        """Where a list could have its plays: under a word for them, or else under any other."""
        headings = list(map(plain, self.texts))
        for word in PLAY_HEADINGS:
            if word in headings and self.words.field(word) is None:
                return [headings.index(word)]
        return [
            c
            for c, text in enumerate(self.texts)
            if text
            and self.names[c] is None
            and not self.words.is_play(text)
            and not any(self.words.labels(field, text) for field in self.fields)
            and 2 * sum(map(self.words.is_play, self._beneath(c))) > len(self.sample)
        ][:SAMPLE]

    def _fit(self, field: int, c: int) -> int:
        return sum(bool(self.words.labels(field, text)) for text in self._beneath(c))

    def _places(self, field: int, across: int | None, columns: list[int]) -> list[int | None]:
        """The columns that could hold a field. None stands for rows of its own."""
        free = sorted(set(range(len(self.texts))) - set(columns))
        if self.sheet.turned:  # its labels come first; what lies among the plays is something else
            free = [c for c in free if c < columns[0] and self._fit(field, c)]
        if headed := [c for c in free if self.names[c] == field]:
            return [headed[0]]
        unclaimed = (c for c in free if self.names[c] in (None, across))
        fitting = (c for c in unclaimed if 2 * self._fit(field, c) > len(self._beneath(c)))
        return [*islice(fitting, len(self.fields)), None]

    def _with_keys(self, across: int | None, columns: list[int]) -> Iterator[Table]:
        down = [field for field in self.fields if field != across]
        last = self.fields[-1]
        wide, fit = True, 0
        if across is not None:
            labels = {label for c in columns for label in self.words.labels(across, self.texts[c])}
            wide, fit = 2 * len(labels) > len(self.words.layout.labels[across]), len(columns)
        for places in product(*(self._places(field, across, columns) for field in down)):
            keys = {field: c for field, c in zip(down, places, strict=True) if c is not None}
            if len(set(places)) < len(places) or (across is None and not keys):
                continue
            if any(not self._has_own_rows(field) for field in down if field not in keys):
                continue
            headed = [field for field, c in keys.items() if self.names[c] == field]
            # A lone heading in the corner may be meant for the row as well as for the column.
            corner = across is not None and any(self.names[c] == across for c in keys.values())
            named = headed == down
            usual = not self.sheet.turned and (
                named if across is None else across == last and set(down[-1:]) <= set(headed)
            )
            sure = wide if across is not None else named or self._is_headed_play(columns[0])
            said = across in announced(self.words, self.sheet, self.r, columns)
            evidence = Evidence(False, sure, len(headed) or int(corner), usual, said)
            read = fit + sum(self._fit(field, c) for field, c in keys.items())
            yield Table(self.sheet, self.r, across, keys, columns, named, evidence, read)

    def _is_headed_play(self, c: int) -> bool:
        return plain(self.texts[c]) in PLAY_HEADINGS

    def _has_own_rows(self, field: int) -> bool:
        near = range(max(0, self.r - SAMPLE), self.sample[0])
        corner = next(filter(None, self.texts))
        return bool(self.words.labels(field, corner) and not corner.isdigit()) or any(
            self.words.labels(field, " ".join(self.sheet.filled(r))) for r in near
        )


def announced(words: Vocabulary, sheet: Sheet, header: int, columns: list[int]) -> set[int]:
    """The fields said to run across, by a caption over the plays or a line like 'dealer across'.

    Our own title doesn't count: it stays as it was when a chart is rearranged.
    """
    said = []
    for r in range(max(0, header - 3), header):
        said += [sheet.text(r, c) for c in columns]
        for text in sheet.filled(r):
            if "chart format" not in text.casefold():
                said += [name.removeprefix("with ") for name in ACROSS.findall(text.casefold())]
    return {field for field in map(words.field, said) if field is not None}
