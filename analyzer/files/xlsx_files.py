"""Writing an XLSX workbook, and reading one within its limits. Text never becomes a formula."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any, NamedTuple
from zipfile import ZipFile

from xlsxwriter import Workbook

from analyzer.files.sheets import Limits, Stream
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError, need

MOST_INFLATION = 100  # a real workbook unpacks to some 5 to 20 times its size


@contextmanager
def new_workbook(path: AnyPath) -> Iterator[Any]:
    """An XlsxWriter workbook, which reaches `path` only once it is complete."""
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    content = io.BytesIO()
    book = Workbook(content, options)
    yield book
    book.close()
    atomic.write(path, content.getvalue())


class _Area(NamedTuple):
    left: int
    right: int
    bottom: int


def _merged_areas(xml: bytes) -> dict[int, list[_Area]]:
    """By their top rows."""
    from openpyxl.utils import range_boundaries

    areas: dict[int, list[_Area]] = {}
    for area in re.findall(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, right, bottom = (int(edge or 0) - 1 for edge in range_boundaries(area.decode()))
        areas.setdefault(top, []).append(_Area(left, right, bottom))
    return areas


class OpenWorkbook:
    """An XLSX file that is being read, within its limits."""

    def __init__(self, path: AnyPath, data: bytes, limits: Limits) -> None:
        self.path, self.data, self.limits, self.cells = path, data, limits, 0

    def streams(self) -> list[Stream]:
        excel = need("openpyxl", "xlsx", "Reading XLSX").reader.excel
        with self._readable():
            self._check_unpacked_size()
            reader = excel.ExcelReader(io.BytesIO(self.data), read_only=True, data_only=True)
            reader.read()
            members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            found = []
            for sheet in reader.wb.worksheets:
                xml = reader.archive.read(members[sheet.title])
                self._check_rows(xml)
                rows = self._rows(sheet, _merged_areas(xml))
                found.append(Stream(f"{self.path}, sheet {sheet.title!r}", rows))
            return found

    def _rows(self, sheet: Any, areas: dict[int, list[_Area]]) -> Iterator[Sequence[object]]:
        """Each cell of a merged area gets its value. openpyxl, reading by rows, skips the areas."""
        merging: list[tuple[_Area, object]] = []
        with self._readable():
            sheet.reset_dimensions()  # some writers misstate them
            for r, values in enumerate(chain(sheet.iter_rows(values_only=True), repeat(None))):
                merging = [(area, value) for area, value in merging if r <= area.bottom]
                if values is None and not merging:  # an area may reach below the last row
                    return
                row = list(values or ())
                for area in areas.get(r, ()):
                    if area.left < len(row) and row[area.left] is not None:
                        merging.append((area, row[area.left]))
                for (left, right, _), value in merging:
                    row += [None] * (right + 1 - len(row))
                    row[left : right + 1] = [value] * (right + 1 - left)
                filled = len(row) - row.count(None)
                self.cells += max(1, filled) + len(row) // 256  # empty cells cost a little too
                if self.cells > self.limits.cells:
                    raise self._too_large(f"spans over the limit of {self.limits.cells:,} cells")
                yield row

    def _check_unpacked_size(self) -> None:
        """By the sizes that the zip states, past which it is never read."""
        with ZipFile(io.BytesIO(self.data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > (limit := min(self.limits.unpacked, MOST_INFLATION * len(self.data))):
            raise self._too_large(f"unpacks to {size:,} bytes, over its limit of {limit:,}")

    def _check_rows(self, xml: bytes) -> None:
        """Rows that end in a value are counted in the XML, which is far quicker than reading it."""
        rows = sum(1 for _ in re.finditer(rb"c></(?:\w+:)?row>", xml))
        if rows > self.limits.rows:
            raise self._too_large(f"has a sheet of {rows:,} rows, which is over the limit")

    def _too_large(self, problem: str) -> TooLargeError:
        return TooLargeError(f"{self.path} {problem}: {self.limits.remedy}")

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except TooLargeError:
            raise
        except Exception as error:  # the zip and XML readers beneath it raise a dozen kinds
            problem = f"{self.path} is not a readable workbook ({error}): save it again"
            raise ValueError(problem) from None
