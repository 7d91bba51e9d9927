"""The math report as a workbook whose formulas are live."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from analyzer import __version__
from analyzer.cards.shoe import Shoe
from analyzer.presentation.files.charts import write_sheet
from analyzer.presentation.files.sheets import new_workbook
from analyzer.presentation.files.strategies import Kept, strategy_text
from analyzer.presentation.report.contents import Contents
from analyzer.results import columns
from analyzer.results.result import WagerResult
from analyzer.results.summary import KINDS, bet_title, wager_words
from analyzer.rules.game import Game, shoe_for
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.pocket import PocketStrategy
from analyzer.studies.counting.study import Study
from analyzer.studies.risk import Risk
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.wording import as_float, in_full

FIXED = (
    "Change a shaded pay and the formulas follow. The strategy is held fixed: best play for a new "
    "pay may return more, so solve again before relying on it."
)
STATIC = "These are values for the original pays. They do not follow a change."
DECIMAL, PERCENT = {"num_format": "0.000000000"}, {"num_format": "0.0000%"}
UNITS, ODDS = {"num_format": "0.0000"}, {"num_format": "#,##0.00"}
LONGEST_TAB = 31
LONGEST_TEXT = 32_767  # in a cell
LARGEST_NUMBER = 1e307  # in a cell, to be safe
MOST_OPENINGS = 5_000
INPUT = {"bg_color": "#fff4d6", "font_color": "#0050a0", "border": 1, "border_color": "#e3d5a8"}
HEADER = {"bold": True, "bottom": 1, "align": "right"}
TOTAL, DIGITS = {"bold": True, "top": 1}, {"align": "right", "num_format": "@"}


class Cell(NamedTuple):
    value: Any  # stored beside a formula too, for viewers that don't recalculate
    style: Mapping[str, object]
    formula: str = ""


class _Lines(NamedTuple):
    """Where a wager's return table stands, as other sheets' formulas name it."""

    nets: str
    chances: str
    stakes: str
    ev: str


def workbook(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    title: str | None = None,
    hands: int = 10**7,
    seed: int = 1,
    study: Study | None = None,
    exact: bool = True,
    strategy: Kept | None = None,
) -> Path:
    """Write the report's tables as XLSX, so that a reviewer can change a pay and see the return.

    >>> from analyzer import CardSharks
    >>> workbook(CardSharks(), out="report.xlsx", hands=10**5).name
    'report.xlsx'
    """
    atomic.writable(out, inputs=[getattr(study, "path", None)])
    contents = Contents(game, shoe_for(game, shoe), title, hands, seed, study, exact, strategy)
    best = contents.best
    with new_workbook(out) as book:
        widths = [28, *[16] * max(3, len(best.wagers))]
        summary = _Sheet(book, "Summary", title or game.name, widths)
        _summary(summary, contents, [_returns(book, *wager) for wager in best.wagers.items()])
        each = {wager_words(name): Risk(w).return_bands() for name, w in best.wagers.items()}
        bands = pd.concat(each, names=["wager"]).reset_index(level=0)
        _static(book, "Bands", "Where the observed return falls, 19 times in 20", bands)
        liability = "The most that a round can cost, under any legal play, with limits of 1"
        _static(book, "Liability", liability, contents.liability)
        if (openings := contents.openings(MOST_OPENINGS)) is not None:
            _static(book, "Openings", "Best play's EV, by opening cards", openings)
        if contents.chart:
            write_sheet(book, contents.chart)
        if contents.chart or contents.own:
            _static(book, "Chart cost", "What the simple chart costs", contents.costs)
        if contents.chart:
            cells = columns.declare(best.strategy_table(), headings={"play": "Usual play"})
            _static(book, "Best play", "Best play, cell by cell", cells)
        if isinstance(strategy, PocketStrategy | CountStrategy):
            _text(book, "Strategy", contents.own_name, strategy_text(strategy).splitlines()[1:])
        dealt = f"{hands:,} simulated hands, seed {seed}"
        _static(book, "Simulation", dealt, contents.confirmation)
        if study:
            _static(book, "Counting", study.heading, study.summary())
        remake = f"To remake this with hilo-analyzer {__version__}:"
        code = contents.remake("workbook", "report.xlsx").splitlines()
        _text(book, "Rules", "Rules", [*game.describe(), "", remake, *code])
    return Path(out)


class _Sheet:
    def __init__(self, book: Any, name: str, title: str, widths: list[int]) -> None:
        self.book, self.sheet, self.row = book, book.add_worksheet(name), 0
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.add([title], bold=True, font_size=14)

    def note(self, text: str) -> None:
        self.add([text], italic=True, font_color="#5a6069")

    def header(self, names: list[str]) -> None:
        self.row += 1
        self.add([Cell(names[0], {"align": "left"}), *names[1:]], **HEADER)

    def add(self, cells: Iterable[Any], **style: object) -> None:
        """A row, of plain values and of cells with a style of their own."""
        for column, cell in enumerate(cells):
            value, own, formula = cell if isinstance(cell, Cell) else Cell(cell, {})
            look = self.book.add_format({**style, **own})
            if formula:
                self.sheet.write_formula(self.row, column, f"={formula}", look, _stored(value))
            elif isinstance(value, str):
                self.sheet.write_string(self.row, column, value, look)
            else:
                self.sheet.write(self.row, column, _stored(value), look)
        self.row += 1


def _stored(value: Any) -> float | str:
    """A number, or a blank for what no cell can hold."""
    return float(value) if value is not None and abs(as_float(value)) < LARGEST_NUMBER else ""


def _exact(number: Fraction) -> str:
    """A fraction that was cut to fit its cell would be another number."""
    text = in_full(number)
    return text if len(text) <= LONGEST_TEXT else "Too long for a cell"


def _tab(book: Any, wager: str) -> str:
    """The name for a wager's sheet: its own, or its number where Excel might refuse that."""
    tab, taken = bet_title(wager), [name.casefold() for name in book.sheetnames]
    is_plain = re.fullmatch(r"\w[\w +-]*", tab)
    is_short = len(tab.encode("utf-16-le")) <= 2 * LONGEST_TAB  # as Excel counts letters
    return tab if is_plain and is_short and tab.casefold() not in taken else f"Wager {len(taken)}"


def _returns(book: Any, name: str, wager: WagerResult) -> _Lines:
    """A wager's sheet. A bet that can be raised has its final stake in one more column."""
    *lines, total = wager.return_table(exact=wager.kind == "exact").to_dict("records")
    tab, raised = _tab(book, name), "stake" in total
    widths = [30, 9, 14, 14, 14, 14, *[12] * raised, 14, 34]
    sheet = _Sheet(book, tab, f"Return table: {wager_words(name)} bet", widths)
    sheet.note(FIXED)
    deals, counts = total.get("combinations", inf), "H" if raised else "G"

    def last_columns(line: dict[Any, Any]) -> dict[str, Any]:
        cells = {"Final stake": line["stake"]} if raised else {}
        if deals < LARGEST_NUMBER:
            look = "#,##0" if deals < 10**15 else "0.000000E+00"
            cells["Combinations"] = Cell(line["combinations"], {"num_format": look})
        if "combinations" in line:
            cells["Combinations in full, as text"] = Cell(str(line["combinations"]), DIGITS)
        elif wager.kind == "exact":
            cells["Exact probability, as text"] = _exact(line["probability"])
        return cells

    names = ["Outcome", "Pays", "Probability", "1 in N", "True odds to 1", "Return"]
    sheet.header([*names, *last_columns(total)])
    first, last = sheet.row + 1, sheet.row + len(lines)
    for r, line in enumerate(lines, first):
        chance = line["probability"]
        share = f"{counts}{r}/{counts}${last + 1}" if deals < LARGEST_NUMBER else ""
        cells = [
            line["outcome"],
            Cell(line["pays"], INPUT),
            Cell(chance, DECIMAL, share),
            Cell(line["1 in N"], ODDS, f'IF(C{r}>0,1/C{r},"")'),
            Cell(1 / chance - 1 if chance else None, ODDS, f'IF(C{r}>0,1/C{r}-1,"")'),
            Cell(line["return"], DECIMAL, f"B{r}*C{r}*G{r}" if raised else f"B{r}*C{r}"),
        ]
        sheet.add([*cells, *last_columns(line).values()])
    whole = Cell(total["probability"], DECIMAL, f"SUM(C{first}:C{last})")
    ev = Cell(total["return"], DECIMAL, f"SUM(F{first}:F{last})")
    sheet.add(["Total", None, whole, None, None, ev, *last_columns(total).values()], **TOTAL)
    pays, chances, stakes = (f"'{tab}'!{letter}{first}:{letter}{last}" for letter in "BCG")
    nets = f"{pays}*{stakes}" if raised else pays
    return _Lines(nets, chances, stakes if raised else "1", f"'{tab}'!F{last + 1}")


def _summary(sheet: _Sheet, contents: Contents, tabs: list[_Lines]) -> None:
    best = contents.best
    sheet.note(f"{best.shoe}, best play, {KINDS[best.kind]}. Figures are per unit of each wager.")
    if contents.why_no_chart:
        sheet.note(contents.why_no_chart)
    sheet.note(FIXED)
    sheet.header(["Wager", *(wager_words(name).capitalize() for name in best.wagers)])
    top = sheet.row
    wagers = []
    for column, (name, wager) in enumerate(best.wagers.items(), 1):
        nets, chances, stakes, total_return = tabs[column - 1]
        ev, deviation, staked = (xl_rowcol_to_cell(top + down, column) for down in (1, 5, 8))
        hits, spread = f"SUMPRODUCT(({nets}>0)*{chances})", f"SUMPRODUCT(({nets}-{ev})^2*{chances})"
        largest = f"SUMPRODUCT(MAX({nets}*({chances}>0)+MIN({nets})*({chances}=0)))"
        index = Risk(wager).volatility_index()
        cells: dict[str, Any] = {
            "Stake": Cell(best.rules.wagers[name].stake, INPUT),
            "EV": Cell(wager.ev, DECIMAL, total_return),
            "House edge": Cell(wager.house_edge, PERCENT, f"-{ev}"),
            "Return to player": Cell(wager.return_to_player, PERCENT, f"1+{ev}"),
            "Hit frequency": Cell(wager.hit_frequency, PERCENT, hits),
            "Standard deviation": Cell(wager.standard_deviation, UNITS, f"SQRT({spread})"),
            "Volatility index, 90 %": Cell(index, UNITS, f"NORMSINV(0.95)*{deviation}"),
            "Largest payout in best play": Cell(wager.largest_payout, {}, largest),
        }
        if contents.can_raise:
            mean = f"SUMPRODUCT({stakes}*{chances})"
            cells["Average stake"] = Cell(wager.average_stake, UNITS, mean)
            cells["Element of risk"] = Cell(wager.element_of_risk, PERCENT, f"-{ev}/{staked}")
        wagers.append(cells | {"Largest possible payout": wager.largest_possible_payout})
    for label in wagers[0]:
        sheet.add([label, *(cells[label] for cells in wagers)])
    sheet.note("The last is under any legal play, and so is the liability. It follows no change.")
    stakes, evs = (xl_range(row, 1, row, len(tabs)) for row in (top, top + 1))
    sheet.row += 1
    total = Cell(best.ev, DECIMAL, f"SUMPRODUCT({stakes},{evs})")
    sheet.add(["EV of all wagers", total, " per unit of the main bet"], bold=True)
    if isinstance(best.ev, Fraction):
        sheet.add(["Exact, for the original pays", _exact(best.ev)])


def _text(book: Any, name: str, title: str, lines: Iterable[str]) -> None:
    sheet = _Sheet(book, name, title, [120])
    for line in lines:
        sheet.add([line], text_wrap=True)


def _static(book: Any, name: str, title: str, table: pd.DataFrame) -> None:
    sheet = _Sheet(book, name, title, [20] * len(table.columns))
    sheet.note(STATIC)
    sheet.header([columns.heading_of(table, column) for column in table])
    looks = [{"num_format": _excel(columns.format_of(table, c)), "align": "right"} for c in table]
    looks[0]["align"] = "left"
    for row in table.itertuples(index=False):
        sheet.add(map(Cell, row, looks))


def _excel(style: str) -> str:
    """A column's format as a spreadsheet writes it: ".2%" is "#,##0.00%"."""
    if not style.startswith("."):
        return "General"
    digits = "#,##0." + "0" * int(style[1:-1])
    return digits.rstrip(".") + ("%" if style.endswith("%") else "")
