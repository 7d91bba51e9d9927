"""Refusing a note in a strategy's file that could change the play, were it heeded."""

import re

from analyzer.files.charts.signs import Signs
from analyzer.files.sentences.rows import sentences_in
from analyzer.files.sheets import Sheet
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.strategies.pocket import habit_named, habits_of
from analyzer.strategies.sentences import find_clause

# This pattern marks a line as one that makes a play depend on the count, even if it is mistyped.
TRIGGER = re.compile(
    r"count (is |of )?(below|above|under|over|[<>≤≥])|at a true count|is the running count", re.I
)


def check_notes(rules: Rulebook, notes: list[str], chart: Chart | None) -> None:
    """Refuse a note that reads as a trigger, a habit, or a line that differs from the chart.

    With no `chart`, as beside a pocket strategy, any line that names some cells is refused.
    """
    habits = habits_of(rules) if notes else []
    sentences = [text.rpartition(": ")[2] for note in notes for text in sentences_in(note)]
    for text in dict.fromkeys(notes + sentences):
        line = find_clause(text.removeprefix(f"{rules.name}, "), rules.layout)
        cells = line.cells(rules.layout) if line and any(line.labels) else []
        differs = line and any(chart is None or chart.get(cell) != line.play for cell in cells)
        if differs or TRIGGER.search(text) or habit_named(text, habits):
            raise ValueError(
                f"the note {text!r} would change the play: "
                "remove it, or make it part of the chart or of a pocket strategy"
            )


def check_signs(signs: Signs, notes: list[str], sheet: Sheet, r: int) -> None:
    """Refuse the notes in row `r` if they could give one of the chart's signs another meaning.

    The notes are taken together, less any lines of a strategy, which `check_notes` judges.
    """
    sentences = (text for note in notes for text in sentences_in(note))
    clauses = ((text, find_clause(text, signs.words.layout)) for text in sentences)
    prose = " ".join(text for text, line in clauses if not (line and any(line.labels)))
    if doubt := signs.doubt(prose):
        _, is_tab, tab = sheet.name.rpartition(", sheet ")
        place = f"sheet {tab}, " if is_tab else ""
        raise ValueError(f"{place}cell {sheet.address(r, min(sheet.rows[r]))}: {doubt}")
