"""Any strategy that a person can keep, as a file that they can read and edit.

Pocket and count strategies are stored as their sentences, so no file holds or names any code.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from analyzer.files.charts.markdown import markdown_sheet
from analyzer.files.charts.reading import Reading, read_chart
from analyzer.files.charts.signs import Signs, is_from_report
from analyzer.files.charts.tables import saved_header, tables_in
from analyzer.files.charts.words import TITLE, Vocabulary
from analyzer.files.charts.writing import (
    FORMAT,
    chart_rows,
    check_cells,
    check_savable,
    write_sheet,
)
from analyzer.files.csv_files import UTF8_MARK, csv_text
from analyzer.files.opening import read_sheets
from analyzer.files.sentence_rows import text_rows
from analyzer.files.sheets import Sheet
from analyzer.files.text import check_format
from analyzer.files.xlsx_files import new_workbook
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.words import plain
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy, Deviation
from analyzer.strategies.count_words import (
    LESS_MEAN,
    TRUE_COUNT,
    WHEN,
    read_tags_line,
    read_trigger_line,
)
from analyzer.strategies.pocket import ORDER, PocketStrategy, habit_named, habits_of
from analyzer.strategies.sentences import find_clause, tidy
from analyzer.studies.counting.system import CountSystem
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief

# What marks a line as one of a count's sentences, even if it is mistyped.
_TAGS = re.compile(r"\bcount (nothing$|[-+]?[\d./½]*[\d½] for )", re.I)
_TRIGGER = re.compile(
    r"count (is |of )?(below|above|under|over|[<>≤≥])|at a true count|is the running count", re.I
)
_BETTING = re.compile(r"for betting|with .* of the shoe dealt, (never )?(bet big|sit in)", re.I)
_TRUE_COUNT = re.compile(rf"{TRUE_COUNT}(,? {LESS_MEAN} \S+)?", re.I)

Kept = Chart | CountStrategy | PocketStrategy


def save_strategy(strategy: Kept | CountSystem, path: AnyPath) -> Path:
    """Write a chart, a pocket strategy or a count as .csv or .xlsx; or, but for a chart, as .txt.

    >>> from analyzer import published_strategy
    >>> print(*save_strategy(published_strategy(), "count.txt").read_text("utf-8").split("\\n")[:4])
    analyzer count strategy format 1: Card Sharks
    Count +1 for 2 to 7; −1 for 9 to A.
    The true count is the running count for each 52 cards unseen.
    Call Low on 8 at a true count below 0.
    """
    lines, chart = _contents(strategy)
    if isinstance(strategy, Chart) and _came_from_count(strategy, Path(path)):
        raise ValueError(
            f"{path} holds the count that this chart is part of, so it is left as it is: "
            "save a CountStrategy there, or name another file"
        )
    match Path(path).suffix.lower():
        case ".txt" if lines:
            atomic.write(path, strategy_text(strategy))
        case ".csv":
            above = csv_text([line] for line in lines) + "\n" if lines else ""
            text = above + csv_text([] if chart is None else chart_rows(chart))
            atomic.write(path, UTF8_MARK + text if lines or not text.isascii() else text)
        case ".xlsx":
            with new_workbook(path) as book:
                if lines:
                    book.add_worksheet("Strategy").write_column(0, 0, lines)
                if chart is not None:
                    write_sheet(book, chart)
        case _:
            what = "this strategy is saved as .txt," if lines else "a chart is saved as"
            raise ValueError(f"{what} .csv or .xlsx: rename {path}")
    return Path(path)


def _came_from_count(chart: Chart, file: Path) -> bool:
    with suppress(OSError, ValueError):  # the file may have gone or changed since
        if chart.path and file.samefile(chart.path):
            return isinstance(load_strategy(file, chart.game), CountStrategy)
    return False


def strategy_text(strategy: Kept | CountSystem) -> str:
    lines, chart = _contents(strategy)
    return "\n".join([*lines, "" if chart is None else csv_text([[], *chart_rows(chart)])])


def _contents(strategy: object) -> tuple[list[str], Chart | None]:
    """A file's sentences, and the chart that follows them."""
    if isinstance(strategy, Chart):
        check_savable(strategy)
        return [], strategy
    if isinstance(strategy, PocketStrategy):
        title = f"analyzer pocket strategy format {FORMAT}: {strategy.game.name}"
        return [title, ORDER, *(f"{n}. {line}" for n, line in enumerate(strategy.lines, 1))], None
    if isinstance(strategy, CountStrategy | CountSystem):
        chart = (strategy.strategy if isinstance(strategy, CountSystem) else strategy).chart
        check_savable(chart)
        title = f"analyzer count strategy format {FORMAT}: {chart.layout.name}"
        betting = strategy.betting if isinstance(strategy, CountStrategy) else ()
        return [title, *strategy.lines, *betting], chart
    raise TypeError(
        "only a chart, a pocket strategy or a count can be saved, such as simple_chart(game) or "
        f"best.strategy.chart, not {brief(strategy)}"
    )


def load_strategy(path: AnyPath, game: Game) -> Kept:
    """Read whichever strategy a file holds. Sentences are looked up in the game's words and habits.

    >>> from analyzer import CardSharks, published_strategy
    >>> load_strategy(save_strategy(published_strategy(), "count.xlsx"), CardSharks()).tags
    (1, 1, 1, 1, 1, 1, 0, -1, -1, -1, -1, -1, -1)
    """
    return read_strategy(path, game)[0]


def read_strategy(path: AnyPath, game: Game) -> tuple[Kept, list[str]]:
    """A file's strategy, and how each chart in it was read that is not as we saved it."""
    rules = Rulebook(game)
    check_cells(rules.layout)
    page = markdown_sheet(path)
    sheets = [page] if page else read_sheets(path, saved_header(rules.layout))
    lines = [row.line or row.note for sheet in sheets for row in text_rows(sheet, rules)]
    for title in filter(None, map(TITLE.search, lines)):
        check_format(path, int(title[2]), FORMAT)
    reading = None if any(map(_opens_pocket, lines)) else read_chart(sheets, rules.layout)
    try:
        if reading is None:
            pocket = _pocket(rules, sheets)
            pocket.path = Path(path).resolve()
            return pocket, []
        chart = Chart.of(game, rules.layout, reading.plays)
        chart.path = Path(path).resolve()
        strategy = _with_count(rules, chart, reading)
        _check_marks(reading, strategy)
        return strategy, reading.how
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _lines(text: str) -> list[str]:
    may_hide_more = _BETTING.match(text) or _TRUE_COUNT.match(text)
    return _sentences(text) if may_hide_more else [text] if text else []


def _sentences(line: str) -> list[str]:
    return re.split(r"(?<=\.),? ", line)


def _titled(line: str, what: str) -> bool:
    return (title := TITLE.search(line)) is not None and title[1].lower() == what


def _opens_pocket(line: str) -> bool:
    return _titled(line, "pocket") or plain(line) == plain(ORDER)


def _pocket(rules: Rulebook, sheets: list[Sheet]) -> PocketStrategy:
    """The lines under the title. Those over it, and other sheets, may hold only notes."""
    own: list[str] = []
    for sheet in sheets:
        rows = text_rows(sheet, rules)
        lines = [row.line for row in rows]
        start = next((n for n, line in enumerate(lines) if _opens_pocket(line)), len(lines))
        has_chart = start == len(lines) and tables_in(Vocabulary(rules.layout, ()), sheet)
        if has_chart or (own and start < len(lines)):
            raise ValueError("the workbook holds a pocket strategy and another: keep one")
        own += [line for line in lines[start:] if line and not _opens_pocket(line)]
        beside = [row.note for row in rows if row.note]
        _check_notes(rules, [*lines[:start], *filter(_opens_pocket, lines), *beside], None)
        if stray := next((note for note in beside if find_clause(note, rules.layout)), None):
            raise ValueError(f"the note {stray!r} is a line: give it its own row, or remove it")
    return PocketStrategy(rules, own)


def _with_count(rules: Rulebook, chart: Chart, reading: Reading) -> Chart | CountStrategy:
    """A chart is a count's if the notes have a count's sentences, wherever they stand."""
    tags, deviations, betting, notes = set(), [], [], []
    is_count = False
    for sheet in map(reading.signs.without_legends, reading.notes):
        under_title = False  # where every line is a sentence, and notes stand only beside them
        is_ours = is_from_report(sheet)
        for row in text_rows(sheet, rules):
            others, own = [], _lines(row.line)
            for line in own + _lines(row.note):
                words = tidy(line)
                if TITLE.search(line):
                    under_title = _titled(line, "count")
                    is_count |= under_title
                    others.append(line)  # for what may stand beside it
                elif _BETTING.match(words):
                    if _ends_in_trigger(words, rules):
                        raise ValueError(f"{line!r} holds a play's trigger: put it on its own line")
                    betting.append(line)
                    under_title = False
                elif _TRUE_COUNT.fullmatch(words):
                    if betting:  # it is the betting count's
                        betting.append(line)
                elif _TAGS.search(words):
                    tags.add(tuple(read_tags_line(line)))
                elif (under_title and line in own) or _TRIGGER.search(words):
                    cells, (play, above, below) = read_trigger_line(line, rules.layout)
                    deviations += [Deviation(c, play, above=above, below=below) for c in cells]
                else:
                    others.append(line)
            if not is_ours:
                _check_signs(reading.signs, others, sheet, row.r)
            notes += others
    _check_notes(rules, notes, chart)
    if not (is_count or tags or deviations):
        return chart
    if len(tags) != 1:
        raise ValueError("a count needs one line of tags: write 'Count +1 for 2 to 7; −1 for ...'")
    return CountStrategy(chart, tags.pop(), deviations, betting=betting)


def _check_marks(reading: Reading, strategy: Chart | CountStrategy) -> None:
    """A table that was copied without its sentences is not the count that it was printed for."""
    deviations = strategy.deviations if isinstance(strategy, CountStrategy) else []
    changed = {deviation.cell for deviation in deviations}
    for cell, entry in reading.marked.items():
        if cell not in changed:
            raise ValueError(
                f"cell {entry.address} has {entry.text!r}, but no line says when a count changes "
                "that play: add the count's lines, or remove the mark"
            )


def _ends_in_trigger(words: str, rules: Rulebook) -> bool:
    before = words.rpartition(WHEN)[0].split()
    return any(find_clause(" ".join(before[n:]), rules.layout) for n in range(len(before)))


def _check_notes(rules: Rulebook, notes: list[str], chart: Chart | None) -> None:
    """One of our sentences is a note only if it says what the chart does."""
    habits = habits_of(rules) if notes else []
    sentences = [text.rpartition(": ")[2] for note in notes for text in _sentences(note)]
    for text in dict.fromkeys(notes + sentences):
        line = find_clause(text.removeprefix(f"{rules.name}, "), rules.layout)
        cells = line.cells(rules.layout) if line and any(line.labels) else []
        differs = line and any(chart is None or chart.get(cell) != line.play for cell in cells)
        if differs or _TRIGGER.search(text) or habit_named(text, habits):
            raise ValueError(
                f"the note {text!r} would change the play: "
                "remove it, or make it part of the chart or of a pocket strategy"
            )


def _check_signs(signs: Signs, notes: list[str], sheet: Sheet, r: int) -> None:
    """A row's notes are taken together, less our own sentences, which are checked as such."""
    sentences = (text for note in notes for text in _sentences(note))
    clauses = ((text, find_clause(text, signs.words.layout)) for text in sentences)
    prose = " ".join(text for text, line in clauses if not (line and any(line.labels)))
    if doubt := signs.doubt(prose):
        _, is_tab, tab = sheet.name.rpartition(", sheet ")
        place = f"sheet {tab}, " if is_tab else ""
        raise ValueError(f"{place}cell {sheet.address(r, min(sheet.rows[r]))}: {doubt}")


def save_chart(chart: Kept | CountSystem, path: AnyPath) -> Path:
    """Write a chart as CSV or XLSX, by the file's ending. It takes all that `save_strategy` does.

    >>> from analyzer import published_strategy
    >>> save_chart(published_strategy().chart, "mine.csv").read_text().splitlines()[1]
    'decision,2,3,4,5,6,7,8,9,10,J,Q,K,A'
    """
    return save_strategy(chart, path)


def load_chart(path: AnyPath, game: Game) -> Any:
    """Read a game's `Chart` from CSV, XLSX or Markdown: a grid, or a list with a `play` column.

    A saved count or pocket strategy comes back whole, as from `load_strategy`.

    >>> from analyzer import CardSharks, published_strategy
    >>> chart = published_strategy().chart
    >>> load_chart(save_chart(chart, "mine.xlsx"), CardSharks()) == chart
    True
    """
    return load_strategy(path, game)
