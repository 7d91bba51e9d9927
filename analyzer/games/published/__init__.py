"""Figures from elsewhere. They are printed beside ours, and no calculation of ours starts from one.

A game that is one file has its figures here. One with a folder has them in its `published.py`.
"""

from typing import NamedTuple

from analyzer.engines.engine import Number

QUOTED, SEPARATE = "commonly quoted", "a separate calculation"


class Figure(NamedTuple):
    """A figure from elsewhere, with its source, beside our own."""

    name: str
    theirs: str  # as it is printed: "2.75 %", "1.2250" or "58/415"
    source: str
    ours: Number | None  # None if the source leaves out something that it rests on
