"""Reading a pocket strategy from the sentences of a file."""

from analyzer.files.charts.tables import tables_in
from analyzer.files.charts.words import Vocabulary
from analyzer.files.sentences.notes import check_notes
from analyzer.files.sentences.rows import is_titled, text_rows
from analyzer.files.sheets import Sheet
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.words import plain
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.strategies.sentences import find_clause


def opens_pocket(line: str) -> bool:
    """Whether a line is a pocket strategy's title, or the instruction that heads its lines."""
    return is_titled(line, "pocket") or plain(line) == plain(ORDER)


def read_pocket(rules: Rulebook, sheets: list[Sheet]) -> PocketStrategy:
    """Read the pocket strategy whose lines stand under its title.

    The rows above the title, and any other sheets, may hold only notes.
    """
    own: list[str] = []
    for sheet in sheets:
        rows = text_rows(sheet, rules)
        lines = [row.line for row in rows]
        start = next((n for n, line in enumerate(lines) if opens_pocket(line)), len(lines))
        has_chart = start == len(lines) and tables_in(Vocabulary(rules.layout, ()), sheet)
        if has_chart or (own and start < len(lines)):
            raise ValueError("the workbook holds a pocket strategy and another: keep one")
        own += [line for line in lines[start:] if line and not opens_pocket(line)]
        beside = [row.note for row in rows if row.note]
        check_notes(rules, [*lines[:start], *filter(opens_pocket, lines), *beside], None)
        if stray := next((note for note in beside if find_clause(note, rules.layout)), None):
            raise ValueError(f"the note {stray!r} is a line: give it its own row, or remove it")
    return PocketStrategy(rules, own)
