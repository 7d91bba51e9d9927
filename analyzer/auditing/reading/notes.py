"""Sentences on which of a log's columns were read, which were not, and what was assumed."""

from analyzer.auditing.log import bet_columns
from analyzer.auditing.reading.cells import is_blank
from analyzer.auditing.reading.headings import key_of
from analyzer.auditing.reading.reader import ColumnReader
from analyzer.auditing.reading.wagers import has_no_main_bet
from analyzer.support.wording import either


def column_notes(reader: ColumnReader) -> list[str]:
    """The columns used, those passed over, and what stands in for each that the log lacks."""
    cells, found, rules = reader.cells, reader.found, reader.rules
    titles, used = cells.titles, []
    for name, places in sorted(found.items(), key=lambda pair: pair[1]):
        headings = " + ".join(titles[c] for c in places)
        used.append(headings if key_of(headings) == key_of(name) else f"{headings} as {name}")
    unread = cells.unread(found)
    passed = [t for t in dict.fromkeys(titles) if t in unread or cells.meanings.get(t, "") is None]
    notes = [f"Columns used: {', '.join(used)}."]
    if passed:
        notes.append(f"Columns passed over: {', '.join(passed)}.")

    def lacks(name: str) -> bool:
        return all(is_blank(cell) for c in found.get(name, ()) for cell in cells.columns[c])

    assumed = {
        "bet": "no main bet was made"
        if has_no_main_bet(found, rules)
        else "each main bet is taken to be 1",
        "plays": "they are read from the cards" if rules.flow.choices else "",
        "net": "it is worked out, and no payout is checked",
        "shoe": "every round is taken as freshly shuffled",
        "round": "each row is taken as a round",
    }
    notes += [
        f"With no {name} given, {words}."
        for name, words in assumed.items()
        if words and lacks(name)
    ]
    sides = [name for name in bet_columns(rules)[1:] if name not in found]
    if sides and "wager" not in found:
        notes.append(f"With no {either(sides)} column, no such bet is taken to have been made.")
    return notes
