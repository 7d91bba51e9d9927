"""Finding a chart on a sheet: its header row, and where each field's labels stand."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from analyzer.files.charts.words import DATE, PLAY, TITLE, Vocabulary
from analyzer.files.sheets import Sheet
from analyzer.rules.layout import Layout
from analyzer.rules.words import plain, printed

PLAY_HEADINGS = "play", "action", "move"
# What a column holds is judged from this many rows.
SAMPLE = 60
# At most this many rows that name no field are tried as the header.
MOST_TRIES = 200


@dataclass
class ChartTable:
    """One way to read a sheet as a chart: its header row, and where each field's labels stand.

    A field runs across the header, or is a *key* that runs down a column, or else has each label on
    a row of its own. The attributes from `whole` on say how well the sheet bears this way out.
    """

    sheet: Sheet
    header: int  # the header's row
    across: int | None  # the field along the header; a list has none
    keys: dict[int, int]  # each field that runs down, and its column
    columns: list[int]  # the columns that hold plays
    whole: bool = True  # whether the header has most of a field's labels, or heads a list
    named: bool = True  # whether each field that runs down has its name over it
    headings: int = 0  # how many fields have their names over them
    usual: bool = True  # whether the headings stand as in a chart that we save
    fit: int = 0  # how many of the sampled labels this table can read
    saved: bool = False  # whether the chart is headed as we save or print one

    def runs_across(self, field: int) -> bool:
        """Whether a field runs across in the user's file, whichever way the sheet is turned."""
        return field in self.keys if self.sheet.turned else field == self.across


def saved_header(layout: Layout) -> list[str]:
    """The header row of a chart as we save it: the fields that run down, then the labels across."""
    return list(map(printed, (*layout.fields[:-1], *layout.labels[-1])))


def tables_in(words: Vocabulary, sheet: Sheet) -> list[ChartTable]:
    """The tables that a sheet's headings favour most, with the sheet as it is or on its side.

    A chart headed just as we save or print one gives a single table. A sheet with no chart gives
    none.
    """
    header, last = dict(enumerate(saved_header(words.layout))), len(words.layout.fields) - 1
    for r, row in sheet.rows.items():
        if table := _as_on_our_pages(words.layout, sheet, r):
            return [table]
        if row == header and TITLE.search(sheet.text(r - 1, 0)):
            keys = {field: field for field in range(last)}
            return [ChartTable(sheet, r, last, keys, list(header)[last:], saved=True)]
    tables = _tables(words, sheet) + _tables(words, sheet.on_its_side())
    best = max(((each.whole, each.headings, each.usual) for each in tables), default=None)
    return [each for each in tables if (each.whole, each.headings, each.usual) == best]


def _as_on_our_pages(layout: Layout, sheet: Sheet, r: int) -> ChartTable | None:
    """The grid or the list under a row, if that is headed just as `to_markdown` heads one."""
    texts, columns = list(sheet.rows[r].values()), list(sheet.rows[r])
    captions, last = list(map(printed, layout.captions)), len(layout.fields) - 1
    if texts == [*captions, PLAY]:
        return ChartTable(sheet, r, None, dict(enumerate(columns[:-1])), columns[-1:], saved=True)
    if last and texts == [*captions[:last], *map(printed, layout.labels[last])]:
        return ChartTable(
            sheet, r, last, dict(enumerate(columns[:last])), columns[last:], saved=True
        )
    return None


def _tables(words: Vocabulary, sheet: Sheet) -> list[ChartTable]:
    """The tables under the row that makes the best header. Of equal rows, the first is taken."""
    body = [r for r in sheet.rows if any(map(words.plays_meant, sheet.filled(r)))]
    best: list[ChartTable] = []
    tries = 0
    for r in sheet.rows:
        start = bisect(body, r)
        sample = body[start : start + SAMPLE]
        if not sample or _worth(best) == (True, True):
            break
        has_name = any(words.field(text) is not None for text in sheet.filled(r))
        tries += not has_name
        if has_name or tries <= MOST_TRIES:
            best = max(best, list(_Header(words, sheet, r, sample).tables()), key=_worth)
    return best


def _worth(tables: list[ChartTable]) -> tuple[bool, ...]:
    """How good a header is, by its best table: whether that is whole, and then whether named."""
    return max(((table.whole, table.named) for table in tables), default=())


class _Header:
    """A row on trial as the header, with some rows of plays from beneath it."""

    def __init__(self, words: Vocabulary, sheet: Sheet, r: int, sample: list[int]) -> None:
        self.words, self.sheet, self.r, self.sample = words, sheet, r, sample
        self.fields = range(len(words.layout.fields))
        self.texts = sheet.rows[r]
        self.beneath: dict[int, list[str]] = {c: [] for c in self.texts}
        for row in sample:
            for c, text in sheet.rows[row].items():
                self.beneath.setdefault(c, []).append(text)
        # A heading may stand a row higher, beside a caption for the labels across.
        self.names = {
            c: words.field(sheet.text(r, c) or sheet.text(r - 1, c)) for c in self.beneath
        }

    def tables(self) -> Iterator[ChartTable]:
        """Yield each table that this row could head: a grid for any field across, or a list."""
        for across in self.fields:
            columns = [
                c
                for c, text in self.texts.items()
                if (self.words.labels(across, text) or DATE.fullmatch(text))
                and any(map(self.words.is_play, self.beneath[c]))
            ]
            if columns:
                yield from self._with_keys(across, columns)
        for c in self._list_columns():
            yield from self._with_keys(None, [c])

    def _list_columns(self) -> list[int]:
        """The columns that could hold a list's plays.

        A column headed by a word such as "play" is the only one. Failing that, any column will do
        that is mostly plays, under a heading that is neither a play nor a label.
        """
        for word, (c, text) in product(PLAY_HEADINGS, self.texts.items()):
            if plain(text) == word and self.words.field(word) is None:
                return [c]
        return [
            c
            for c, text in self.texts.items()
            if not self.words.is_play(text)
            and not any(self.words.labels(field, text) for field in self.fields)
            and 2 * sum(map(self.words.is_play, self.beneath[c])) > len(self.sample)
        ][:SAMPLE]

    def _fit(self, field: int, c: int) -> int:
        """How many of the sampled cells in column `c` can be read as a field's labels."""
        return sum(bool(self.words.labels(field, text)) for text in self.beneath[c])

    def _key_columns(self, field: int, across: int | None, columns: list[int]) -> list[int | None]:
        """The columns that could hold a field's labels. None stands for rows of their own."""
        free = sorted(set(self.beneath) - set(columns))
        # On a turned sheet the labels come first, and what lies among the plays is something else.
        if self.sheet.turned:
            free = [c for c in free if c < columns[0] and self._fit(field, c)]
        if headed := [c for c in free if self.names[c] == field]:
            return [headed[0]]
        unclaimed = (c for c in free if self.names[c] in (None, across))
        fitting = (c for c in unclaimed if 2 * self._fit(field, c) > len(self.beneath[c]))
        return [*islice(fitting, len(self.fields)), *[None] * self._has_own_rows(field)]

    def _has_own_rows(self, field: int) -> bool:
        """Whether a field has a label in the header's corner, or alone on a row nearby."""
        near = (r for r in range(self.r - SAMPLE, self.sample[0]) if r in self.sheet.rows)
        corner = self.sheet.filled(self.r)[0]
        return bool(self.words.labels(field, corner) and not corner.isdigit()) or any(
            self.words.labels(field, " ".join(self.sheet.filled(r))) for r in near
        )

    def _with_keys(self, across: int | None, columns: list[int]) -> Iterator[ChartTable]:
        """Yield a table for each way to give the other fields different columns."""
        down = [field for field in self.fields if field != across]
        for chosen in product(*(self._key_columns(field, across, columns) for field in down)):
            keys = {field: c for field, c in zip(down, chosen, strict=True) if c is not None}
            if len(set(chosen)) == len(chosen) and (keys or across is not None):
                yield self._table(across, down, keys, columns)

    def _table(
        self, across: int | None, down: list[int], keys: dict[int, int], columns: list[int]
    ) -> ChartTable:
        """Make the table with these keys, and score how well the headings bear it out."""
        headed = [field for field, c in keys.items() if self.names[c] == field]
        named, headings = headed == down, len(headed)
        fit = sum(self._fit(field, c) for field, c in keys.items())
        if across is None:
            whole, usual = named or plain(self.texts[columns[0]]) in PLAY_HEADINGS, named
        else:
            labels = {label for c in columns for label in self.words.labels(across, self.texts[c])}
            whole = 2 * len(labels) > len(self.words.layout.labels[across])
            usual = across == self.fields[-1] and set(down[-1:]) <= set(headed)
            # A lone heading in the corner may be meant for the row as well as for the column.
            headings = headings or any(self.names[c] == across for c in keys.values())
            fit += len(columns)
        usual = usual and not self.sheet.turned
        return ChartTable(
            self.sheet, self.r, across, keys, columns, whole, named, headings, usual, fit
        )
