"""How a table's columns are printed. Whoever makes a table says so, and it is kept in `attrs`.

A format is ".2f" for two places, ".2%" for per cent, PAY, PLAIN, BOUND or SHARE. A column with none
is printed as its values need, under its own name. A column's name never decides how it is printed.

pandas hands `attrs` on to every table that is worked out from ours. So a format remembers the
figures that it was made for. It gives way if they are changed, and shortens if they are rounded.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, isfinite, log10
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from analyzer.cards.ranks import Rank
from analyzer.frames.tabular import aligned
from analyzer.rules.parameters.values import NONE
from analyzer.rules.pays import spell
from analyzer.support.arrays import Array
from analyzer.support.wording import as_float, at_most, in_full, percent

if TYPE_CHECKING:
    import pandas as pd

Precision = Literal["exact", "float", "simulated"]
"""How a table's figures were found."""

PAY = "pay"  # A pay is printed as short as it can be typed: 6, 6.2 or 19/3.
PLAIN = "plain"  # Plain digits have no commas, as suits a seed.
BOUND = "bound"  # An error bound is rounded up, to one digit.
SHARE = "share"  # A rounded share is printed in per cent, with only the digits that it has.
PERCENT = ".4%"  # Edges and frequencies are printed in this format.
DECIMAL = ".9f"  # EVs and probabilities are printed in this format.


class Format(str):
    """A format, with the figures that it was made for."""

    figures: Array

    def __deepcopy__(self, _: object) -> Format:
        return self  # pandas copies `attrs` at every step, and a format never changes.

    @classmethod
    def made_for(cls, style: str, column: pd.Series[Any]) -> Format:
        """A format that remembers the figures that a column holds now."""
        made = cls(style)
        made.figures = _figures(column)
        return made

    def fitted_to(self, column: pd.Series[Any]) -> str:
        """The format that claims no more than this column holds, or "" if there is none.

        Made for 0.017776, ".4%" prints 1.7776 %. Fitted to 0.0178 it is ".2%", and prints 1.78 %.
        It doesn't fit 1.7776 at all.
        """
        if self in (PAY, PLAIN, BOUND, SHARE):  # These add no digit, and so fit any figures.
            return str(self)
        shown = _figures(column)
        places = _places(shown)
        others = np.setdiff1d(self.figures, shown)
        may_be_rounded = places is not None and np.isin(others.round(places), shown).any()
        if np.isin(shown, self.figures).all() and not may_be_rounded:
            return str(self)
        if places is None or not np.isin(shown, self.figures.round(places)).all():
            return ""
        if self.endswith("%"):
            return f".{places - 2}%" if places >= 2 else ""
        return f".{places}f"


def _figures(column: pd.Series[Any]) -> Array:
    """The different finite numbers in a column."""
    if column.dtype == np.dtype(float):
        numbers = column.to_numpy()
    else:
        numbers = np.array([as_float(v) for v in column if isinstance(v, int | float | Fraction)])
    return np.unique(numbers[np.isfinite(numbers)])


def _places(figures: Array) -> int | None:
    """The fewest decimal places that hold all these figures, if they look rounded."""
    largest = max(np.abs(figures).max(initial=0), 1)
    most = max(12 - ceil(log10(largest)), 0)  # Past 12 digits, any float may look rounded.
    return next((n for n in range(most + 1) if (figures.round(n) == figures).all()), None)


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
    """Add to what a table says of its columns, and give it back.

    A format is for the figures that its column holds now. One for an absent column is left out.
    A `spare` column is not printed beside the columns that make it needless.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"ev": [-0.25], "edge": [0.25], "quarters": [1]})
    >>> print(plain_text(declare(table, {"edge": ".1%"}, {"ev": "EV"}, {"quarters": ["edge"]})))
       EV    Edge
    -0.25  25.0 %
    """
    made = {n: Format.made_for(f, table[n]) for n, f in (formats or {}).items() if n in table}
    for key, more in {"formats": made, "headings": headings, "spare": spare}.items():
        if more:
            table.attrs[key] = {**table.attrs.get(key, {}), **more}
    return table


def declare_like(table: pd.DataFrame, *others: pd.DataFrame) -> pd.DataFrame:
    """Make the formats of some tables again, for a table that holds all their rows."""
    for other in others:
        declare(table, *map(other.attrs.get, ("formats", "headings", "spare")))
    return table


def format_of(table: pd.DataFrame, column: pd.Series[Any]) -> str:
    """How a column is printed, or "" if no format was made for the figures that it holds."""
    style = table.attrs.get("formats", {}).get(column.name)
    return style.fitted_to(column) if isinstance(style, Format) else ""


def heading_of(table: pd.DataFrame, name: object) -> str:
    """A column's declared heading, or else its name in words: "house_edge" is "House edge"."""
    words = (" ".join(map(str, name)) if isinstance(name, tuple) else str(name)).replace("_", " ")
    return str(table.attrs.get("headings", {}).get(name, words[:1].upper() + words[1:]))


def pay(amount: float | Fraction) -> str:
    """A pay as short as it can be typed, such as 6.2 or 19/3. A long one is cut to ten digits."""
    # Such a fraction is too long to spell.
    if isinstance(amount, Fraction) and amount.denominator > 10**14:
        amount = float(amount)
    text = spell(amount) if isinstance(amount, Fraction) else f"{amount:z.10g}"
    if isinstance(amount, Fraction) and "/" in text and 100 % amount.denominator == 0:
        # The pay is in whole cents, but is too large for `spell` to give as a decimal.
        text = str(Decimal(amount.numerator) / amount.denominator)
    return text if len(text) <= 14 else f"{float(amount):z.10g}"


def rule_text(value: Any) -> str:
    """A parameter's value, much as it is typed: 6.2, (1, 3), K or none."""
    if isinstance(value, tuple | list):
        return f"({', '.join(map(rule_text, value))})"
    if isinstance(value, float | Fraction):
        return pay(value)
    return NONE if value is None else str(value)


def for_readers(table: pd.DataFrame) -> pd.DataFrame:
    """A table as it is printed: without its spare columns, and with its index as columns.

    An index that only numbers the rows is dropped.
    """
    spare = [name for name, others in table.attrs.get("spare", {}).items() if {*others} <= {*table}]
    table = table.loc[:, [name not in spare for name in table]]
    for level in reversed(range(table.index.nlevels)):
        index = table.index.get_level_values(level)
        if index.name is not None or index.dtype.kind not in "iu":
            table.insert(0, index.name or "", index, allow_duplicates=True)
    return table.reset_index(drop=True)


def printed(table: pd.DataFrame) -> tuple[list[list[str]], list[bool]]:
    """A table's header and rows as text, and which columns hold words and are set to the left."""
    columns, left = [], []
    for name, column in for_readers(table).items():
        values = column.tolist()
        style = format_of(table, column) or _format_for(column)
        texts = [
            "" if is_missing else _text(value, style)
            for value, is_missing in zip(values, column.isna(), strict=True)
        ]
        columns.append([heading_of(table, name), *texts])
        left.append(any(isinstance(value, str) and value[:2].isalpha() for value in values))
    return [list(row) for row in zip(*columns, strict=True)], left


def plain_text(table: pd.DataFrame) -> str:
    """A table as aligned text, with each column in its declared format."""
    return aligned(*printed(table), least=3)


def _format_for(column: pd.Series[Any]) -> str:
    """The format of a column that declares none.

    Figures that were typed or rounded keep their own places, and the rest are given six.
    """
    floats = np.array([value for value in column if isinstance(value, float) and isfinite(value)])
    places = _places(floats)
    if places is None:
        return ".6f"
    return PAY if 0 < places <= 4 else f".{places}f"


def _text(value: Any, style: str) -> str:
    """One value of a table, printed in its column's format."""
    if isinstance(value, bool | Rank) or not isinstance(value, int | float | Fraction):
        return rule_text(value)
    if isinstance(value, float) and not isfinite(value):
        return ""
    if style == PAY:
        return pay(value)
    if style == SHARE:
        return f"{pay(100 * float(value))} %"
    if style == PLAIN:
        return str(value)
    if style == BOUND:
        return at_most(float(value))
    if isinstance(value, Fraction):  # A fraction is exact, and so is not rounded.
        return in_full(value)
    if style.endswith("%"):
        return percent(value, int(style[1:-1]))
    return f"{Decimal(value):z,{style}}"  # A float would round long counts.
