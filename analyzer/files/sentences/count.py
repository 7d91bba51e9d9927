"""Reading a count's tags, deviations and betting from the sentences around its chart."""

import re

from analyzer.files.charts.reading import ChartAsRead
from analyzer.files.charts.signs import is_from_report
from analyzer.files.charts.words import TITLE
from analyzer.files.sentences.notes import TRIGGER, check_notes, check_signs
from analyzer.files.sentences.rows import is_titled, sentences_in, text_rows
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy, Deviation
from analyzer.strategies.count_words import (
    LESS_MEAN,
    TRUE_COUNT,
    WHEN,
    read_tags_line,
    read_trigger_line,
)
from analyzer.strategies.sentences import find_clause, tidy

# These patterns mark a line as one of a count's sentences, even if it is mistyped.
_TAGS = re.compile(r"\bcount (nothing$|[-+]?[\d./½]*[\d½] for )", re.I)
_BETTING = re.compile(r"for betting|with .* of the shoe dealt, (never )?(bet big|sit in)", re.I)
_TRUE_COUNT = re.compile(rf"{TRUE_COUNT}(,? {LESS_MEAN} \S+)?", re.I)


def with_count(rules: Rulebook, chart: Chart, found: ChartAsRead) -> Chart | CountStrategy:
    """The count that a chart belongs to, or the chart itself if the file has no count.

    A count's sentences are heeded wherever they stand among the cells outside the chart. All other
    text there is checked as a note.
    """
    tags, deviations, betting, notes = set(), [], [], []
    is_count = False
    for sheet in map(found.signs.without_legends, found.notes):
        # Under a count's title every line is one of its sentences, and notes stand only beside
        # them.
        under_title = False
        is_ours = is_from_report(sheet)
        for row in text_rows(sheet, rules):
            others, own = [], _lines(row.line)
            for line in own + _lines(row.note):
                words = tidy(line)
                if TITLE.search(line):
                    under_title = is_titled(line, "count")
                    is_count |= under_title
                    # The title is checked as a note, since more text may share its row.
                    others.append(line)
                elif _BETTING.match(words):
                    if _ends_in_trigger(words, rules):
                        raise ValueError(f"{line!r} holds a play's trigger: put it on its own line")
                    betting.append(line)
                    under_title = False
                elif _TRUE_COUNT.fullmatch(words):
                    # After a line on betting, this defines the true count for betting.
                    if betting:
                        betting.append(line)
                elif _TAGS.search(words):
                    tags.add(tuple(read_tags_line(line)))
                elif (under_title and line in own) or TRIGGER.search(words):
                    cells, (play, above, below) = read_trigger_line(line, rules.layout)
                    deviations += [Deviation(c, play, above=above, below=below) for c in cells]
                else:
                    others.append(line)
            if not is_ours:
                check_signs(found.signs, others, sheet, row.r)
            notes += others
    check_notes(rules, notes, chart)
    if not (is_count or tags or deviations):
        return chart
    if len(tags) != 1:
        raise ValueError("a count needs one line of tags: write 'Count +1 for 2 to 7; −1 for ...'")
    return CountStrategy(chart, tags.pop(), deviations, betting=betting)


def check_marks(found: ChartAsRead, strategy: Chart | CountStrategy) -> None:
    """Refuse a play that is marked as changed by a count, if no deviation changes it.

    A table that was copied without its sentences is not the count that it was printed for.
    """
    deviations = strategy.deviations if isinstance(strategy, CountStrategy) else []
    changed = {deviation.cell for deviation in deviations}
    for cell, entry in found.marked.items():
        if cell not in changed:
            raise ValueError(
                f"cell {entry.address} has {entry.text!r}, but no line says when a count changes "
                "that play: add the count's lines, or remove the mark"
            )


def _ends_in_trigger(words: str, rules: Rulebook) -> bool:
    """Whether a sentence on betting ends in a play's trigger, which would be lost with it."""
    before = words.rpartition(WHEN)[0].split()
    return any(find_clause(" ".join(before[n:]), rules.layout) for n in range(len(before)))


def _lines(text: str) -> list[str]:
    """A row's text as a list of lines, which is empty if there is no text.

    Text that starts with betting or the true count is split into its sentences, so that a trigger
    which follows is not passed over.
    """
    may_hide_more = _BETTING.match(text) or _TRUE_COUNT.match(text)
    return sentences_in(text) if may_hide_more else [text] if text else []
