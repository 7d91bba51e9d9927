"""How a table's columns are printed. Whoever makes a table says so, and it is kept in `attrs`.

A format is ".2f" for two places, ".2%" for per cent, PAY or PLAIN. A column with none is printed
as its values need, under its own name. A column's name never decides how it is printed.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import TYPE_CHECKING, Any

from analyzer.cards.ranks import Rank
from analyzer.results.figures import Precision
from analyzer.rules.pays import spell
from analyzer.rules.values import NONE
from analyzer.support.tabular import aligned
from analyzer.support.wording import in_full, percent

if TYPE_CHECKING:
    import pandas as pd

PAY = "pay"  # as short as it can be typed: 6, 6.2 or 19/3
PLAIN = "plain"  # digits with no commas, as for a seed
PERCENT = ".4%"  # an edge or a frequency
DECIMAL = ".9f"  # an EV or a probability


def frame(
    rows: Any,
    kind: Precision,
    columns: list[str] | None = None,
    *,
    formats: Mapping[str, str] | None = None,
    headings: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A DataFrame whose `attrs` say how its figures were found, and how they are printed."""
    import pandas as pd

    table = pd.DataFrame(rows, columns=columns, copy=True)
    table.attrs["kind"] = kind
    return declare(table, formats, headings)


def declare(
    table: pd.DataFrame,
    formats: Mapping[str, str] | None = None,
    headings: Mapping[str, str] | None = None,
    spare: Mapping[str, Sequence[str]] | None = None,
) -> pd.DataFrame:
    """Add to what a table says of its columns, and give it back. Absent columns may be named.

    A `spare` column is not printed beside the columns that make it needless.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"ev": [-0.25], "edge": [0.25], "quarters": [1]})
    >>> print(plain_text(declare(table, {"edge": ".1%"}, {"ev": "EV"}, {"quarters": ["edge"]})))
       EV    Edge
    -0.25  25.0 %
    """
    for key, more in {"formats": formats, "headings": headings, "spare": spare}.items():
        if more:
            table.attrs[key] = {**table.attrs.get(key, {}), **more}
    return table


def declare_like(table: pd.DataFrame, *others: pd.DataFrame) -> pd.DataFrame:
    """For a table made from others, by a step in which pandas drops `attrs`."""
    for other in others:
        declare(table, *map(other.attrs.get, ("formats", "headings", "spare")))
    return table


def format_of(table: pd.DataFrame, name: object) -> str:
    """Empty where none is declared."""
    return str(table.attrs.get("formats", {}).get(name, ""))


def heading_of(table: pd.DataFrame, name: object) -> str:
    words = (" ".join(map(str, name)) if isinstance(name, tuple) else str(name)).replace("_", " ")
    return str(table.attrs.get("headings", {}).get(name, words[:1].upper() + words[1:]))


def pay(amount: float | Fraction) -> str:
    if isinstance(amount, Fraction) and amount.denominator > 10**14:  # too long to spell
        amount = float(amount)
    text = spell(amount) if isinstance(amount, Fraction) else f"{amount:z.10g}"
    if isinstance(amount, Fraction) and "/" in text and 100 % amount.denominator == 0:
        text = str(Decimal(amount.numerator) / amount.denominator)  # too large for `spell`
    return text if len(text) <= 14 else f"{float(amount):z.10g}"


def rule_text(value: Any) -> str:
    """A parameter's value, much as it is typed: 6.2, (1, 3), K or none."""
    if isinstance(value, tuple | list):
        return f"({', '.join(map(rule_text, value))})"
    if isinstance(value, float | Fraction):
        return pay(value)
    return NONE if value is None else str(value)


def for_readers(table: pd.DataFrame) -> pd.DataFrame:
    """A table with its index as columns, unless that numbers the rows, and with no spare ones."""
    spare = [name for name, others in table.attrs.get("spare", {}).items() if {*others} <= {*table}]
    table = table.loc[:, [name not in spare for name in table]]
    for level in reversed(range(table.index.nlevels)):
        index = table.index.get_level_values(level)
        if index.name is not None or index.dtype.kind not in "iu":
            table.insert(0, index.name or "", index, allow_duplicates=True)
    return table.reset_index(drop=True)


def printed(table: pd.DataFrame) -> tuple[list[list[str]], list[bool]]:
    """A header and rows of text; and which columns hold words, and so are set to the left."""
    columns, left = [], []
    for name, column in for_readers(table).items():
        values = column.tolist()
        style = format_of(table, name) or _format_for(values)
        texts = [
            "" if is_missing else _text(value, style)
            for value, is_missing in zip(values, column.isna(), strict=True)
        ]
        columns.append([heading_of(table, name), *texts])
        left.append(any(isinstance(value, str) and value[:2].isalpha() for value in values))
    return [list(row) for row in zip(*columns, strict=True)], left


def plain_text(table: pd.DataFrame) -> str:
    return aligned(*printed(table), least=3)


def _format_for(values: list[Any]) -> str:
    floats = [value for value in values if isinstance(value, float) and isfinite(value)]
    if all(value == round(value) for value in floats):
        return ".0f"
    is_typed = all(value == round(value, 4) for value in floats)  # as a pay or a bet is
    return PAY if is_typed else ".6f"


def _text(value: Any, style: str) -> str:
    if isinstance(value, bool | Rank) or not isinstance(value, int | float | Fraction):
        return rule_text(value)
    if isinstance(value, float) and not isfinite(value):
        return ""
    if style == PAY:
        return pay(value)
    if style == PLAIN:
        return str(value)
    if isinstance(value, Fraction):  # exact, and so not rounded
        return in_full(value)
    if style.endswith("%"):
        return percent(value, int(style[1:-1]))
    return f"{Decimal(value):z,{style}}"  # a float would round long counts
