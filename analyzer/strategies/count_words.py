"""How a count's tags and triggers are written as sentences, and read back."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from analyzer.cards.ranks import RANKS
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.words import Axis, Label, ranges
from analyzer.strategies.sentences import StrategyLine, clause, read_clause, sentence, tidy
from analyzer.support.wording import either

TRUE_COUNT = "The true count is the running count for each 52 cards unseen"
LESS_MEAN = "each card's tag being taken less their mean of"
WHEN = " at a true count "
_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"


class Trigger(NamedTuple):
    """A play, and the true counts beyond which it is made."""

    play: str
    above: float | None
    below: float | None


def number_in_words(number: float) -> str:
    """A number as a sentence prints it, with a true minus sign and no needless ".0"."""
    return str(int(number) if number == int(number) else float(number)).replace("-", "−")


def read_number(text: str) -> float | None:
    """Read a number typed as 2, -0.5, 3/2 or 1½, or give None. A whole number is an int."""
    typed = re.sub("½$", ".5", text.replace("−", "-"))
    if not re.fullmatch(r"[-+]?(\d{0,99}\.\d{1,99}|\d{1,99}(/[1-9])?)", typed):
        return None
    number = Fraction(typed)
    return int(number) if number.denominator == 1 else float(number)


def beyond(above: float | None, below: float | None) -> str:
    """The words for the true counts beyond two triggers, as in "below −2 or above 3"."""
    sides = ("below", below), ("above", above)
    return " or ".join(f"{side} {number_in_words(n)}" for side, n in sides if n is not None)


def tags_in_words(tags: Sequence[float], count: str = "Count") -> list[str]:
    """Two sentences: one gives a count's tags, and the other defines its true count."""
    groups = []
    for tag in sorted(set(tags) - {0}, reverse=True):
        ranks = [rank for rank, its in zip(RANKS, tags, strict=True) if its == tag]
        groups.append(f"{tag:+} for {either(ranges(ranks, RANKS), 'and')}".replace("-", "−"))
    mean = Fraction(sum(tags)) / len(RANKS)
    lean = f", {LESS_MEAN} {mean}" if mean else ""
    return [f"{count} {'; '.join(groups) or 'nothing'}.", f"{TRUE_COUNT}{lean}."]


def read_tags_line(text: str) -> list[float]:
    """Read the thirteen tags from a sentence such as "Count +1 for 2 to 7; −1 for 9 to A"."""
    tags: dict[Label, float] = {}
    words = tidy(text).partition(" ")[2].casefold()
    for group in [] if words == "nothing" else re.split(r"[;,] ?(?=\S+ for )", words):
        number, _, cards = group.partition(" for ")
        tag = read_number(number)
        if tag is None or not cards or not (ranks := Axis("card", RANKS).find(cards)):
            raise ValueError(f"{group!r} is not a tag: write it like '+1 for 2 to 7'")
        if any(map(tags.get, ranks)):
            raise ValueError(f"{group!r} gives a rank two tags: keep one")
        tags |= dict.fromkeys(ranks, tag)
    return [tags.get(rank, 0) for rank in RANKS]


def triggers_in_words(by_cell: dict[Cell, list[Trigger]], layout: Layout) -> list[str]:
    """The sentences for a count's deviations.

    Cells with the same trigger share a sentence. A cell's own triggers stay in their order.
    """
    groups: dict[tuple[int, Trigger], list[Cell]] = {}
    for cell, triggers in by_cell.items():
        for index, trigger in enumerate(triggers):
            groups.setdefault((index, trigger), []).append(cell)
    return [
        sentence(clause(line, layout) + WHEN + beyond(trigger.above, trigger.below))
        for (_, trigger), cells in sorted(groups.items(), key=lambda group: group[0][0])
        for line in _lines(trigger.play, cells, layout)
    ]


def left_out_in_words(by_cell: dict[Cell, list[Trigger]], layout: Layout) -> str:
    """The sentence that says what a count's chart lacks, if the chart is shown alone.

    The sentence gives no trigger, so it changes no play if it is read back.
    """
    cells: dict[str, dict[Cell, None]] = {}
    for cell, triggers in by_cell.items():
        for trigger in triggers:
            cells.setdefault(trigger.play, {})[cell] = None
    lines = (line for play in cells for line in _lines(play, cells[play], layout))
    changes = "; ".join(clause(line, layout) for line in lines)
    return f"This chart leaves out its count, which sometimes changes the play ({changes})."


def read_trigger_line(text: str, layout: Layout) -> tuple[list[Cell], Trigger]:
    """Read a deviation's sentence, and give the cells that it is for and its trigger."""
    side = rf"(below|above) ({_NUMBER})"
    match = re.fullmatch(rf"(.*){WHEN}({side}(?: or (?!\3){side})?)", tidy(text), re.I)
    if not match:
        raise ValueError(
            f"{text!r} has no trigger: end it like '{WHEN.strip()} below 0 or above 3'"
        )
    counts = {name: float(number) for name, number in re.findall(side, match[2].casefold())}
    line = read_clause(match[1], layout)
    if not (cells := line.cells(layout)):
        raise ValueError(f"{text!r} fits no cell in which {line.play} is legal: mend or remove it")
    return cells, Trigger(line.play, counts.get("above"), counts.get("below"))


def _lines(play: str, cells: Iterable[Cell], layout: Layout) -> list[StrategyLine]:
    """Lines that make a play in just these cells, joined where they differ in one field alone.

    The cells (1, 8), (1, 9), (2, 8) and (2, 9) are joined by their last field into two lines, and
    then by their first into one: 1 or 2, with 8 or 9.
    """
    blocks = [tuple(frozenset({label}) for label in cell) for cell in cells]
    for field in reversed(range(len(layout.fields))):
        joined: dict[object, tuple[frozenset[Label], ...]] = {}
        for block in blocks:
            others = block[:field], block[field + 1 :]
            so_far = joined.get(others, block)[field]
            joined[others] = (*others[0], so_far | block[field], *others[1])
        blocks = list(joined.values())
    lines = [StrategyLine(play, block) for block in blocks]
    for number, field in product(range(len(lines)), range(len(layout.fields))):
        labels = lines[number].labels
        wider = StrategyLine(play, (*labels[:field], None, *labels[field + 1 :]))
        # The line fits the same cells without this condition, so it is dropped.
        if wider.cells(layout) == lines[number].cells(layout):
            lines[number] = wider
    return lines
