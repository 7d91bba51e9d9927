"""Ranges of a chart's labels, such as `2-4`, `9+` and `Call 1 to 3`."""

import re

from analyzer.rules.layout import Label, Layout
from analyzer.rules.words import plain

BETWEEN = re.compile(r"\s*(?:[-\u2010-\u2015\u2212…]|\.\.+)\s*|\s+(?:to|through|thru)\s+", re.I)
UPWARDS = re.compile(r"(.+?) ?(?:\+|(?:or|and) (?:more|higher|above|over|up))|(?:≥|>=) ?(.+)", re.I)
DOWNWARDS = re.compile(
    r"(.+?) (?:or|and) (?:less|fewer|lower|below|under)|(?:≤|<=|up to) ?(.+)", re.I
)


def read_range(layout: Layout, field: int, text: str) -> list[Label]:
    """The labels in a range, in the chart's order. Text that is no range has none."""
    labels = layout.labels[field]
    for pattern in (UPWARDS, DOWNWARDS):
        found = pattern.fullmatch(text)
        if found and layout.is_label(field, found[1] or found[2]):
            end = layout.read_label(field, found[1] or found[2])
            at = labels.index(end)
            return _like(end, labels[at:] if pattern is UPWARDS else labels[: at + 1])
    readings = []
    for gap in BETWEEN.finditer(text):  # a label may have a hyphen of its own
        left, right = text[: gap.start()], text[gap.end() :]
        if right.isdigit() and layout.is_label(field, stemmed := left.rstrip("0123456789") + right):
            right = stemmed if left[-1:].isdigit() and not left.startswith("-") else right
        if layout.is_label(field, left) and layout.is_label(field, right):
            readings.append((layout.read_label(field, left), layout.read_label(field, right)))
    if not readings:
        return []
    if len(set(readings)) > 1:
        raise ValueError(f"{text!r} can be read as more than one range: write it with 'to'")
    first, last = readings[0]
    between = labels[labels.index(first) : labels.index(last) + 1]
    if not between:
        raise ValueError(
            f"the range {text!r} runs backwards, in a chart that goes from {labels[0]} to "
            f"{labels[-1]}: write {last} to {first}, or give each its own place"
        )
    return _like(first, between) if _series(first) == _series(last) else between


def _like(end: Label, labels: list[Label]) -> list[Label]:
    """'Call 1 to 6' passes over 'Switch 2', and '9+' stops short of 'any'."""
    return [label for label in labels if _series(label) == _series(end)]


def _series(label: Label) -> str | None:
    """What a numbered label says before its number. Words with no number are one series."""
    if not isinstance(label, str):
        return ""
    numbered = re.fullmatch(r"(.*?)\d+", label)
    return plain(numbered[1]) if numbered else None
