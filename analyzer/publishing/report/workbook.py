"""The math report as a workbook whose formulas follow a change of pay or stake.

The chances in it are those of best play for the original pays. So each *live* figure depends on the
sheet "Still best", and gives way to "Solve again" once that play is no longer sure to be best.
"""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain
from math import inf
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

import pandas as pd
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from analyzer import __version__
from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Number
from analyzer.files.charts.writing import write_sheet
from analyzer.files.strategies import Kept, strategy_text
from analyzer.files.xlsx_files import new_workbook
from analyzer.frames import columns
from analyzer.publishing import protection
from analyzer.publishing.destination import check_out
from analyzer.publishing.report.contents import Contents
from analyzer.publishing.report.same_play import rivals
from analyzer.results.bounds import Bound
from analyzer.results.result import Result
from analyzer.results.summary import KINDS, bet_title, wager_title, wager_words
from analyzer.results.tables import Line, return_lines
from analyzer.rules.game import Game, Settle, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.pocket import PocketStrategy
from analyzer.studies.counting.study import Study
from analyzer.studies.risk import Risk
from analyzer.support.atomic import AnyPath
from analyzer.support.wording import as_float, in_full

LIVE = (
    "Change a shaded pay or stake, and the formulas follow while best play is sure to be the same."
)
STALE = "Best play may differ for these pays and stakes: solve again, and make a new workbook."
AGAIN = "Solve again"
STILL_BEST = "'Still best'!$B$4"
STATIC = "These are values for the original pays. They do not follow a change."
ODDS = {"num_format": "#,##0.00"}
LONGEST_TAB = 31  # letters in a sheet's name
LONGEST_TEXT = 32_767  # letters in a cell
LARGEST_NUMBER = 1e307  # This is safely below the largest number that a cell holds.
# A spreadsheet may put two equal numbers this far apart, relative to their size.
ROUNDING = "1E-13"
MOST_OPENINGS = 5_000
INPUT = {"bg_color": "#fff4d6", "font_color": "#0050a0", "border": 1, "border_color": "#e3d5a8"}
HEADER = {"bold": True, "bottom": 1, "align": "right"}
TOTAL, DIGITS = {"bold": True, "top": 1}, {"align": "right", "num_format": "@"}


class _SheetCell(NamedTuple):
    """A value to write in a sheet, with its XlsxWriter style and any formula that computes it."""

    value: Any  # The value is stored beside a formula too, for viewers that don't recalculate.
    style: Mapping[str, object]
    formula: str = ""


class _ReturnCells(NamedTuple):
    """Where the parts of a wager's return table stand, as other sheets' formulas refer to them."""

    nets: str
    chances: str
    stakes: str
    ev: str
    pays: dict[Line, str]


def workbook(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    title: str | None = None,
    hands: int = 10**7,
    seed: int = 1,
    study: Study | None = None,
    exact: bool | None = None,
    strategy: Kept | None = None,
) -> Path:
    """Write the report's tables as XLSX, so that a reviewer can change a pay and see the return.

    The arguments are those of `report`.

    >>> from analyzer.games import RedDog
    >>> workbook(RedDog(), out="report.xlsx", hands=10**5).name
    'report.xlsx'
    """
    check_out(out, game, study, strategy)
    contents = Contents(game, shoe_for(game, shoe), title, hands, seed, study, exact, strategy)
    best = contents.best
    with new_workbook(out) as book:
        widths = [28, *[16] * max(3, len(best.wagers))]
        summary = _SheetWriter(book, "Summary", contents.heading, widths)
        tabs = [_returns(book, best, name, contents.bound) for name in best.wagers]
        stakes = _summary(summary, contents, tabs)
        _still_best(book, best.rules, tabs, stakes)
        if len(tabs) > 1:
            equal = "The house edge with a side bet at the main bet's stake, per unit of each"
            _static(book, "Side bets", equal, contents.side_bets())
        each = {
            wager_words(best.rules, name): Risk(w).return_bands() for name, w in best.wagers.items()
        }
        bands = pd.concat(each, names=["wager"]).reset_index(level=0)
        columns.declare_like(bands, *each.values())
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
            cells = columns.declare(
                contents.bound.limit(best.strategy_table()), headings={"play": "Usual play"}
            )
            _static(book, "Best play", "Best play, cell by cell", cells)
        if isinstance(strategy, PocketStrategy | CountStrategy):
            _text(book, "Strategy", contents.own_name, strategy_text(strategy).splitlines()[1:])
        _protection(book, contents)
        dealt = f"{hands:,} simulated hands, seed {seed}"
        _static(book, "Simulation", dealt, contents.confirmation)
        if study:
            _static(book, "Counting", study.heading, study.summary())
        remake = f"To remake this with hilo-analyzer {__version__}:"
        code = contents.remake("workbook", "report.xlsx").splitlines()
        _text(book, "Rules", "Rules", [*game.describe(), "", remake, *code])
    return Path(out)


class _SheetWriter:
    """Adds a titled sheet to a workbook and fills it downwards. `row` is its next row, from 0."""

    def __init__(self, book: Any, name: str, title: str, widths: list[int]) -> None:
        self.book, self.sheet, self.row = book, book.add_worksheet(name), 0
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.add([title], bold=True, font_size=14)

    def note(self, text: str | _SheetCell) -> None:
        """Write a line of small print."""
        self.add([text], italic=True, font_color="#5a6069")

    def header(self, names: list[str]) -> None:
        """Write a table's header, after a blank row."""
        self.row += 1
        self.add([_SheetCell(names[0], {"align": "left"}), *names[1:]], **HEADER)

    def add(self, cells: Iterable[Any], **style: object) -> None:
        """Write the next row in one style, which a `_SheetCell` may add to or override."""
        for column, cell in enumerate(cells):
            value, own, formula = cell if isinstance(cell, _SheetCell) else _SheetCell(cell, {})
            look = self.book.add_format({**style, **own})
            if formula:
                self.sheet.write_formula(self.row, column, f"={formula}", look, _stored(value))
            elif isinstance(value, str):
                self.sheet.write_string(self.row, column, value, look)
            else:
                self.sheet.write(self.row, column, _stored(value), look)
        self.row += 1


def _styles(bound: Bound) -> list[dict[str, str]]:
    """The styles of an EV or a chance, of a share, and of an amount, with a bound's places."""
    texts = bound.decimal(0), bound.percent(0).replace(" ", ""), bound.decimal(0, 4)
    return [{"num_format": zero} for zero in texts]


def _live(cell: _SheetCell) -> _SheetCell:
    """Make a cell show its figure while best play is sure to be the same, or "Solve again"."""
    formula = cell.formula or _number(cell.value)
    style = {**cell.style, "align": "right"}
    return _SheetCell(cell.value, style, f'IF({STILL_BEST},{formula},"{AGAIN}")')


def _number(value: Number) -> str:
    """A number as text for a formula, with all the digits of a float."""
    return f"{as_float(value):.17G}"


def _claim(text: str, otherwise: str = STALE) -> _SheetCell:
    """A cell that shows `text` while best play is sure to be the same, and else `otherwise`.

    The text is joined from pieces, since a string in a formula has 255 letters at most.
    """
    quoted = "&".join('"' + part.replace('"', '""') + '"' for part in re.findall(".{1,120}", text))
    return _SheetCell(text, {}, f'IF({STILL_BEST},{quoted},"{otherwise}")')


def _stored(value: Any) -> float | str:
    """A value as a cell stores it: text, a float, or a blank for what no cell can hold."""
    if isinstance(value, str):
        return value
    return float(value) if value is not None and abs(as_float(value)) < LARGEST_NUMBER else ""


def _exact(number: Fraction) -> str:
    """A fraction in full, or words to say that it is too long: cut short, it would be wrong."""
    text = in_full(number)
    return text if len(text) <= LONGEST_TEXT else "Too long for a cell"


def _tab(book: Any, tab: str) -> str:
    """The name for a wager's sheet: its own, or its number where Excel might refuse that."""
    taken = [name.casefold() for name in book.sheetnames]
    is_plain = re.fullmatch(r"\w[\w +-]*", tab)
    # Excel counts letters in UTF-16, where some take two places.
    is_short = len(tab.encode("utf-16-le")) <= 2 * LONGEST_TAB
    return tab if is_plain and is_short and tab.casefold() not in taken else f"Wager {len(taken)}"


def _returns(book: Any, best: Result, name: str, bound: Bound) -> _ReturnCells:
    """Write a wager's return table on a sheet of its own, and say where its parts stand.

    A bet that can be raised has its final stake in one more column.
    """
    wager = best.wagers[name]
    decimal, *_ = _styles(bound)
    *lines, total = wager.return_table(exact=wager.kind == "exact", grouped=False).to_dict(
        "records"
    )
    tab, raised = _tab(book, bet_title(best.rules, name)), "stake" in total
    widths = [30, 9, 14, 14, 14, 14, *[12] * raised, 14, 34]
    sheet = _SheetWriter(book, tab, f"Return table: {wager_words(best.rules, name)} bet", widths)
    sheet.note(_claim(LIVE, f"{STALE} Combinations and text are for the original pays."))
    deals, counts = total.get("combinations", inf), "H" if raised else "G"

    def last_columns(line: dict[Any, Any]) -> dict[str, Any]:
        cells = {"Final stake": line["stake"]} if raised else {}
        if deals < LARGEST_NUMBER:
            look = "#,##0" if deals < 10**15 else "0.000000E+00"
            cells["Combinations"] = _SheetCell(line["combinations"], {"num_format": look})
        if "combinations" in line:
            cells["Combinations in full, as text"] = _SheetCell(str(line["combinations"]), DIGITS)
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
            _SheetCell(line["pays"], INPUT),
            _live(_SheetCell(chance, decimal, share)),
            _live(_SheetCell(line["1 in N"], ODDS, f'IF(C{r}>0,1/C{r},"")')),
            _live(_SheetCell(1 / chance - 1 if chance else None, ODDS, f'IF(C{r}>0,1/C{r}-1,"")')),
            _live(
                _SheetCell(line["return"], decimal, f"B{r}*C{r}*G{r}" if raised else f"B{r}*C{r}")
            ),
        ]
        sheet.add([*cells, *last_columns(line).values()])
    whole = _live(_SheetCell(total["probability"], decimal, f"SUM(C{first}:C{last})"))
    ev = _live(_SheetCell(total["return"], decimal, f"SUM(F{first}:F{last})"))
    sheet.add(["Total", None, whole, None, None, ev, *last_columns(total).values()], **TOTAL)
    pays, chances, stakes = (f"'{tab}'!{letter}{first}:{letter}{last}" for letter in "BCG")
    nets = f"{pays}*{stakes}" if raised else pays
    listed = return_lines(best.rules, name, best.findings.chances())
    cells_of_pays = {line: f"'{tab}'!B{r}" for r, line in enumerate(listed, first)}
    return _ReturnCells(
        nets, chances, stakes if raised else "1", f"'{tab}'!F{last + 1}", cells_of_pays
    )


def _summary(sheet: _SheetWriter, contents: Contents, tabs: list[_ReturnCells]) -> list[str]:
    """Fill the first sheet, and say which of its cells hold the stakes."""
    best = contents.best
    decimal, share, units = _styles(contents.bound)
    heading = f"{best.shoe}, best play, {KINDS[best.kind]}. Figures are per unit of each wager."
    sheet.note(_claim(heading))
    if contents.bound_note:
        sheet.note(f"For the original pays: {contents.bound_note}")
    if contents.why_no_chart:
        sheet.note(_claim(contents.why_no_chart, otherwise=""))
    sheet.note(LIVE)
    sheet.header(["Wager", *(wager_title(best.rules, name) for name in best.wagers)])
    top = sheet.row
    wagers = []
    for column, (name, wager) in enumerate(best.wagers.items(), 1):
        nets, chances, stakes, total_return, _ = tabs[column - 1]
        ev, deviation, staked = (xl_rowcol_to_cell(top + down, column) for down in (1, 5, 8))
        hits, spread = f"SUMPRODUCT(({nets}>0)*{chances})", f"SUMPRODUCT(({nets}-{ev})^2*{chances})"
        largest = f"SUMPRODUCT(MAX({nets}*({chances}>0)+MIN({nets})*({chances}=0)))"
        index = Risk(wager).volatility_index()
        cells: dict[str, Any] = {
            "EV": _SheetCell(wager.ev, decimal, total_return),
            "House edge": _SheetCell(wager.house_edge, share, f"-{ev}"),
            "Return to player": _SheetCell(wager.return_to_player, share, f"1+{ev}"),
            "Hit frequency": _SheetCell(wager.hit_frequency, share, hits),
            "Standard deviation": _SheetCell(wager.standard_deviation, units, f"SQRT({spread})"),
            "Volatility index, 90 %": _SheetCell(index, units, f"NORMSINV(0.95)*{deviation}"),
            "Largest payout in best play": _SheetCell(wager.largest_payout, {}, largest),
        }
        if contents.can_raise:
            mean = f"SUMPRODUCT({stakes}*{chances})"
            cells["Average stake"] = _SheetCell(wager.average_stake, units, mean)
            cells["Element of risk"] = _SheetCell(wager.element_of_risk, share, f"-{ev}/{staked}")
        stake = {"Stake": _SheetCell(best.rules.wagers[name].stake, INPUT)}
        cells = stake | {label: _live(cell) for label, cell in cells.items()}
        wagers.append(cells | {"Largest possible payout": wager.largest_possible_payout})
    for label in wagers[0]:
        sheet.add([label, *(cells[label] for cells in wagers)])
    sheet.note("The last is under any legal play, and so is the liability. It follows no change.")
    stakes, evs = (xl_range(row, 1, row, len(tabs)) for row in (top, top + 1))
    sheet.row += 1
    total = _live(_SheetCell(best.ev, decimal, f"SUMPRODUCT({stakes},{evs})/B{top + 1}"))
    sheet.add(["EV of all wagers", total, " per unit of the main bet"], bold=True)
    if isinstance(best.ev, Fraction):
        sheet.add(["Exact, for the original pays", _exact(best.ev)])
    return [f"Summary!{xl_rowcol_to_cell(top, column + 1)}" for column in range(len(tabs))]


def _still_best(book: Any, rules: Rulebook, tabs: list[_ReturnCells], stakes: list[str]) -> None:
    """Write the sheet that tests whether the user's changes leave best play as it is.

    Its verdict is the cell `STILL_BEST`, and `same_play.py` gives the reasoning. Within each group
    of rival endings, every result must keep its share of the way from the lowest to the highest. So
    −1, 0 and 3 may become 0, 2 and 8, where the middle one is still a quarter of the way up.
    """
    sheet = _SheetWriter(
        book, "Still best", "Whether best play is sure to be the same", [44, 16, 16, 16]
    )
    sheet.note("It is if the results that a choice weighs have all been shifted and scaled alike.")
    groups = rivals(rules.flow)
    # Best play never comes to an ending that has no line, but a change to a line of the same name
    # may be meant for it too. So such lines must stay as they are.
    main = tabs[0].pays
    after_choice = (_line(rules, rules.main, rules.flow.endings[n]) for n in chain(*groups))
    unlisted = {line.name for line in after_choice if line not in main}
    held = [line for line in main if line.name in unlisted]
    sheet.row += 1
    count = sum(map(len, groups)) + len(held)
    verdict = f"IFERROR(IF(SUM(D7:D{6 + count})={count},1,0),0)" if count else ""
    sheet.add(["Sure (1) or not (0)", _SheetCell(1, {}, verdict)], bold=True)
    sheet.header(["Result of all wagers, after a choice", "Original", "Now", "In step"])
    for group in groups:
        group.sort(key=rules.pays.__getitem__)
        least, most = rules.pays[group[0]], rules.pays[group[-1]]
        low, high = f"C{sheet.row + 1}", f"C{sheet.row + len(group)}"
        for number in group:
            ending, was, now = rules.flow.endings[number], rules.pays[number], f"C{sheet.row + 1}"
            # The share is how far this ending's result lay along the way from low to high.
            share = _number((was - least) / (most - least or 1))
            rounding = f"{ROUNDING}*(1+ABS({now})+ABS({low})+{share}*ABS({high}))"
            test = f"ABS({now}-{low}-{share}*({high}-{low}))<={rounding}"
            if most > least:
                test = f"AND({test},{high}>{low})"
            result = _SheetCell(was, {}, _result_now(rules, ending, tabs, stakes))
            sheet.add([ending.outcome, was, result, _SheetCell(1, {}, f"IF({test},1,0)")])
    for line in held:
        same = _SheetCell(1, {}, f"IF(B{sheet.row + 1}=C{sheet.row + 1},1,0)")
        sheet.add([f"{line.name}: its pay", line.pay, _SheetCell(line.pay, {}, main[line]), same])


def _line(rules: Rulebook, wager: str, ending: Settle) -> Line:
    """The line of a wager's return table under which an ending falls."""
    name = rules.wagers[wager].lines.get(ending.outcome, ending.outcome)
    return Line(name, *rules.terms(wager, ending))


def _result_now(
    rules: Rulebook, ending: Settle, tabs: list[_ReturnCells], stakes: list[str]
) -> str:
    """A formula for what all the wagers net on an ending."""
    terms = []
    for wager, tab, stake in zip(rules.wagers, tabs, stakes, strict=True):
        line = _line(rules, wager, ending)
        terms.append(f"{stake}*{tab.pays.get(line, _number(line.pay))}*{_number(line.stake)}")
    return "+".join(terms)


def _protection(book: Any, contents: Contents) -> None:
    """Write the range of returns and the threats, each on a sheet, unless the game is too large."""
    if contents.rules.flow.choices and (ranges := contents.return_range()) is not None:
        title = f"Returns over all legal play: {KINDS[ranges.attrs['kind']]}"
        _static(book, "Range of returns", title, ranges, [protection.RANGE])
    if (threats := contents.threats()) is not None:
        words = [*protection.advice(contents.rules, threats), protection.KEY]
        _static(book, "Protection", f"Game protection: {KINDS['float']}", threats, words)


def _text(book: Any, name: str, title: str, lines: Iterable[str]) -> None:
    """Write a sheet of plain text, with a line in each row."""
    sheet = _SheetWriter(book, name, title, [120])
    for line in lines:
        sheet.add([line], text_wrap=True)


def _static(
    book: Any, name: str, title: str, table: pd.DataFrame, words: Iterable[str] = ()
) -> None:
    """Write a table on a sheet, as values that follow no change of pay, with any words below."""
    widths = [20] * len(table.columns)
    widths[0] = max([20, *(len(cell) for cell in table.iloc[:, 0] if isinstance(cell, str))])
    sheet = _SheetWriter(book, name, title, widths)
    sheet.note(STATIC)
    sheet.header([columns.heading_of(table, column) for column in table])
    styles = (columns.format_of(table, column) for _, column in table.items())
    looks = [{"num_format": _excel(style), "align": "right"} for style in styles]
    looks[0]["align"] = "left"
    for row in table.itertuples(index=False):
        sheet.add(map(_SheetCell, row, looks))
    for paragraph in words:
        sheet.row += 1
        for line in wrap(paragraph, 90):
            sheet.add([line])


def _excel(style: str) -> str:
    """A column's format as a spreadsheet writes it: ".2%" is "#,##0.00%"."""
    if style == columns.SHARE:
        return "0.0#####%"
    if not style.startswith("."):
        return "General"
    digits = "#,##0." + "0" * int(style[1:-1])
    return digits.rstrip(".") + ("%" if style.endswith("%") else "")
