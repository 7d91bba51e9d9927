"""What a cell says as a label: of a shoe, a round, a patron or a box.

A change of label starts a new shoe or round. So one label must read alike however it is typed, and
what a spreadsheet leaves in place of a label must be refused.
"""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from analyzer.auditing.reading.cells import is_nothing
from analyzer.files.sheets import bare

# These are a spreadsheet's errors in any language, a formula, and a long number that it cut short.
_SPOILED = re.compile(r"#+|#N/?[ADBV]|#\S+[!?]|Err:\d+|=[A-Z$].*\d\)*|\d(\.\d+)?E\+\d+", re.I)
_UNKNOWN = re.compile(r"""[?"'〃”]+""")
# With one capital, these are people's names. Programs write an empty cell as NA, NaN or null.
_NAMES = "Na", "Nan"


def label_in(cell: object) -> str:
    """The label in a cell, or "" if it has none. 1, 1.0, "1" and a full-width 1 are all "1"."""
    if str(cell).isascii() and str(cell).isdigit():  # Most labels are such, and need no more work.
        return str(cell)
    if is_nothing(cell) and str(cell) not in _NAMES:
        return ""
    typed = unicodedata.normalize("NFKC", str(cell))
    text = " ".join("".join(c for c in typed if unicodedata.category(c) != "Cf").split())
    # A number with an exponent is whole and sound if all its digits are written, as in 1.2E+01.
    if (power := re.fullmatch(r"(\d)\.?(\d*?)(0*)E\+(\d\d?)", text, re.I)) and (
        len(power[2]) <= int(power[4]) <= len(power[2] + power[3])
    ):
        return str(int(Decimal(text)))
    if _SPOILED.fullmatch(text):
        raise ValueError(
            f"{text} is what a spreadsheet has left of a label: enter it again as text"
        )
    if _UNKNOWN.fullmatch(text):
        raise ValueError(f"{text} is no label: write the label out in each row")
    # An apostrophe that keeps a name from being run as a formula stays with the name.
    return text if re.match(r"'[=+@-]", text) else bare(text)


def spelled_alike(labels: Sequence[str]) -> list[str]:
    """Some labels, each as it was first spelled. Letter case and leading zeros don't part two."""
    first: dict[str, str] = {}
    spelled = {label: first.setdefault(_key(label), label) for label in dict.fromkeys(labels)}
    return [spelled[label] for label in labels]


def _key(label: str) -> str:
    """What all the spellings of a label have in common."""
    if label.isdecimal():
        return str(int(label))
    digits = re.sub(r"\d", lambda digit: str(int(digit[0])), label.casefold())
    return re.sub(r"(?<![\d.])0+(?=\d)|(?<=\D) | (?=\D)|#", "", digits)


def numbers_in(labels: Sequence[str]) -> list[int] | None:
    """The numbers that some labels end in, if nothing else tells them apart, as in R9 and R10."""
    parts = [re.fullmatch(r"(|.*\D)(\d{1,30})", label) for label in labels]
    stems = {part and part[1].casefold() for part in parts}
    return [int(part[2]) for part in parts if part] if len(stems) == 1 and all(parts) else None
