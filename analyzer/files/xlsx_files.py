"""Writing an XLSX workbook, and reading one within its limits. Text never becomes a formula."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any, NamedTuple
from zipfile import ZipFile

from xlsxwriter import Workbook

from analyzer.files.sheets import NO_VALUE, Limits, Stream
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError, need

# A workbook may unpack to this many times its size. A real one unpacks to some 5 to 20 times.
MOST_INFLATION = 100
# In a sheet's XML, this is a cell with a formula, and any value that is stored after it.
_FORMULA = re.compile(
    rb"<(?:\w+:)?c (?P<attributes>[^<>]*)>\s*<(?:\w+:)?f\b[^<>]*?(?:/>|>[^<]*</[\w:]+>)"
    rb"\s*(?:<(?:\w+:)?v(?: [^<>/]*)?>(?P<value>[^<]*))?"
)


@contextmanager
def new_workbook(path: AnyPath) -> Iterator[Any]:
    """Open an XlsxWriter workbook, which is written to `path` only once it is complete."""
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    content = io.BytesIO()
    book = Workbook(content, options)
    yield book
    book.close()
    atomic.write(path, content.getvalue())


class _Area(NamedTuple):
    """A block of merged cells, by its first and last columns and its last row, counted from 0."""

    left: int
    right: int
    bottom: int


def _merged_areas(xml: bytes) -> dict[int, list[_Area]]:
    """The merged areas that a sheet's XML lists, keyed by their top rows."""
    from openpyxl.utils import range_boundaries

    areas: dict[int, list[_Area]] = {}
    for area in re.findall(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, right, bottom = (int(edge or 0) - 1 for edge in range_boundaries(area.decode()))
        areas.setdefault(top, []).append(_Area(left, right, bottom))
    return areas


def _unworked_formulas(xml: bytes, is_stale: bool) -> dict[int, list[int]]:
    """The columns of the formulas that have no stored value, keyed by their rows, all from 0.

    A program that writes formulas without working them out stores nothing, or else stores 0 for
    each and marks the workbook `is_stale`. So there a column's formulas have no value if all are 0.
    """
    from openpyxl.utils import coordinate_to_tuple

    stored = defaultdict[int, dict[int, bytes | None]](dict)
    for cell in _FORMULA.finditer(xml) if re.search(rb"[<:]f[ >]", xml) else ():
        if address := re.search(rb"""\br=["'](\w+)""", cell["attributes"]):
            r, c = coordinate_to_tuple(address[1].decode())
            is_text = re.search(rb"""\bt=["'](str|inlineStr)""", cell["attributes"])
            stored[c - 1][r - 1] = cell["value"] or (b"" if is_text else None)
    unworked: dict[int, list[int]] = {}
    for c, values in stored.items():
        has_only_zeros = is_stale and {*values.values()} <= {b"0", None}
        for r, value in values.items():
            if value is None or has_only_zeros:
                unworked.setdefault(r, []).append(c)
    return unworked


class OpenWorkbook:
    """An XLSX file that is being read. It is refused as soon as it passes one of its limits."""

    def __init__(self, path: AnyPath, data: bytes, limits: Limits) -> None:
        self.path, self.data, self.limits, self.cells = path, data, limits, 0

    def streams(self) -> list[Stream]:
        """A stream of rows for each sheet. A formula is read as its stored value, or NO_VALUE."""
        excel = need("openpyxl", "xlsx", "Reading XLSX").reader.excel
        with self._readable():
            self._check_unpacked_size()
            reader = excel.ExcelReader(io.BytesIO(self.data), read_only=True, data_only=True)
            reader.read()
            members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            book = reader.archive.read(reader.parser.workbook_part_name)
            is_stale = bool(re.search(rb"""fullCalcOnLoad=["'](1|true)""", book))
            found = []
            for sheet in reader.wb.worksheets:
                xml = reader.archive.read(members[sheet.title])
                self._check_rows(xml)
                rows = self._rows(sheet, _merged_areas(xml), _unworked_formulas(xml, is_stale))
                found.append(Stream(f"{self.path}, sheet {sheet.title!r}", rows))
            return found

    def _rows(
        self, sheet: Any, areas: dict[int, list[_Area]], unworked: dict[int, list[int]]
    ) -> Iterator[Sequence[object]]:
        """Yield a sheet's rows, with a merged area's value repeated in each of its cells.

        When openpyxl reads by rows, it gives that value in the top left cell alone.
        """
        merging: list[tuple[_Area, object]] = []
        with self._readable():
            # Some programs misstate the size of the sheets that they write.
            sheet.reset_dimensions()
            for r, values in enumerate(chain(sheet.iter_rows(values_only=True), repeat(None))):
                merging = [(area, value) for area, value in merging if r <= area.bottom]
                # A merged area may reach below the last row.
                if values is None and not merging:
                    return
                row = list(values or ())
                for c in unworked.get(r, ()):
                    row[c] = NO_VALUE
                for area in areas.get(r, ()):
                    if area.left < len(row) and row[area.left] is not None:
                        merging.append((area, row[area.left]))
                for (left, right, _), value in merging:
                    row += [None] * (right + 1 - len(row))
                    row[left : right + 1] = [value] * (right + 1 - left)
                filled = len(row) - row.count(None)
                # Empty cells take time to read too, so they count a little towards the limit.
                self.cells += max(1, filled) + len(row) // 256
                if self.cells > self.limits.cells:
                    raise self._too_large(f"spans over the limit of {self.limits.cells:,} cells")
                yield row

    def _check_unpacked_size(self) -> None:
        """Refuse a workbook that would unpack to too many bytes.

        The sizes that the zip states can be trusted, since a member is never read past its own.
        """
        with ZipFile(io.BytesIO(self.data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > (limit := min(self.limits.unpacked, MOST_INFLATION * len(self.data))):
            raise self._too_large(f"unpacks to {size:,} bytes, over its limit of {limit:,}")

    def _check_rows(self, xml: bytes) -> None:
        """Refuse a sheet with too many rows that end in a value.

        The rows are counted by a search of the XML, which is far quicker than parsing it.
        """
        rows = sum(1 for _ in re.finditer(rb"c></(?:\w+:)?row>", xml))
        if rows > self.limits.rows:
            raise self._too_large(f"has a sheet of {rows:,} rows, which is over the limit")

    def _too_large(self, problem: str) -> TooLargeError:
        return TooLargeError(f"{self.path} {problem}: {self.limits.remedy}")

    @contextmanager
    def _readable(self) -> Iterator[None]:
        """Turn any failure to parse the workbook into an error that names the file and a remedy."""
        try:
            yield
        except TooLargeError:
            raise
        # The zip and XML readers beneath openpyxl raise a dozen kinds of error.
        except Exception as error:
            problem = f"{self.path} is not a readable workbook ({error}): save it again"
            raise ValueError(problem) from None
