"""Numbers labelled with cards: a dict, a Counter or a pandas Series.

pandas is slow to import, so its types are known here by what they can do.
"""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from analyzer.cards.card import Card
from analyzer.cards.ranks import Rank

Pairs = list[tuple[Any, Any]]


def is_table(given: object) -> bool:
    """Whether a value is a DataFrame, or something else with columns."""
    return hasattr(given, "columns")


def labelled(name: str, given: Any) -> Pairs | None:
    """Each label with its value, or None for a list or for a Series with the default index."""
    if is_table(given):
        raise TypeError(
            f"{name} can't be a whole table, which may be read by row or by column: "
            'give one of them, such as table["count"] or table.iloc[0]'
        )
    if not hasattr(given, "items"):
        return None
    pairs = list(given.items())
    if isinstance(given, Mapping) or [label for label, _ in pairs] != list(range(len(pairs))):
        return pairs
    return None


def counts_of_cards(name: str, given: Any) -> Pairs | None:
    """Each card with its count, or None if what is given is just a list of cards.

    A column of cards that was filtered or sorted has labels too, but they only name its rows.
    A Series that could be read either way is refused.
    """
    pairs = labelled(name, given)
    if pairs is None or isinstance(given, Mapping):
        return pairs
    labels, values = zip(*pairs, strict=True)
    if not all(isinstance(value, Real) and not isinstance(value, Rank) for value in values):
        if not all(map(is_written_card, labels)):
            return None
    elif (
        getattr(given, "name", None) == "count"  # `value_counts` gives its answer this name.
        or not all(isinstance(label, Integral) for label in labels)
        or not all(Rank.TWO <= value <= Rank.ACE for value in values)
    ):
        return pairs
    elif not all(1 <= label <= Rank.ACE for label in labels):
        return None
    raise ValueError(
        f"{name} may be this Series' values, or its labels with their counts: "
        "give series.tolist() for the first, or series.to_dict() for the second"
    )


def is_written_card(label: object) -> bool:
    """Whether a label is a card, and can't be the number of a row."""
    if not isinstance(label, str):
        return isinstance(label, Card | Rank)
    try:
        Rank.parse(label)
    except ValueError:
        return False
    return True


def as_whole(value: object) -> object:
    """A whole float as an int, and any other value as it is.

    pandas turns whole numbers into floats as soon as one of them is missing.
    """
    return int(value) if isinstance(value, float) and value.is_integer() else value
