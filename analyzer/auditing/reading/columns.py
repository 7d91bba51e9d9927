"""Which of a log's columns is which. No column that might bear on the audit is passed over."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice, pairwise
from typing import Any

from analyzer.auditing.log import bet_column
from analyzer.auditing.reading.cells import amount_in, is_blank, label_in, plays_in
from analyzer.auditing.reading.table import (
    NAMES,
    Cells,
    cards_among,
    key_of,
    misfit,
    words_of,
)
from analyzer.rules.rulebook import Rulebook, no_such_wager
from analyzer.support.checks import brief
from analyzer.support.wording import either

SAMPLE = 1000  # A column's contents are judged by this many of its filled cells.
_STAKE = {"bet", "bets", "wager", "wagers", "stake", "stakes"}
_SUMMARY = {"total", "average", "avg", "min", "minimum", "max", "maximum"}
_LIKE = {
    "bet": "bet bets wager wagers wagered stake stakes staked amount ante units",
    "net": "net result results outcome win wins won winnings loss profit gain payout paid pnl pl",
    "plays": "play plays call calls action actions decision decisions move moves choice choices",
    "shoe": "shoe shoes shuffle shuffles shuffled reshuffle",
    "round": "round rounds coup hand deal gameid gameno gamenumber",
}


def bet_columns(rules: Rulebook) -> list[str]:
    """The heading of each wager's stakes in a log, with the main wager's first."""
    return [bet_column(wager, wager == rules.main) for wager in rules.wagers]


def find_columns(cells: Cells, rules: Rulebook) -> dict[str, int]:
    """The place in the header of each column that the audit reads, by its clean name."""
    has_dealer = rules.flow.has_dealer
    names = {name: name for name in NAMES if has_dealer or name != "dealer"}
    for wager, name in zip(rules.wagers, bet_columns(rules), strict=True):
        names |= {f"bet{key_of(wager)}": name, f"{key_of(wager)}bet": name}
    found: dict[str, int] = {}
    for c, heading in enumerate(cells.header):
        if (name := names.get(key_of(heading), "")) and found.setdefault(name, c) != c:
            raise ValueError(
                f"{cells.name} has two columns for {name}, {brief(cells.header[found[name]])} and "
                f"{brief(heading)}: rename or remove one"
            )
    if has_dealer and "dealer" not in found:
        raise ValueError(
            f"{cells.name} has no column named dealer: {rules.name} needs the dealer's cards there"
        )
    for c, heading in enumerate(cells.header):
        if c not in found.values() and (doubt := _doubt(heading, cells.columns[c], found, rules)):
            raise ValueError(
                f"{cells.name}, column {brief(heading)}: {doubt}. If the audit is to pass it over, "
                "call it something else, such as note"
            )
    _check_widths(cells, max(found.values()))
    return found


def _doubt(heading: object, column: Sequence[Any], found: dict[str, int], rules: Rulebook) -> str:
    """Why an unread column might be meant for the audit, by its heading and contents, or ""."""
    words, key = words_of(heading), key_of(heading)
    if key == "dealer" and _holds(cards_among, column):
        return f"it holds cards, but {rules.name} has no dealer's hand, so check the game"
    _, *sides = zip(rules.wagers, bet_columns(rules), strict=True)
    missing = {key_of(wager): name for wager, name in sides if name not in found}
    meant = [name for wager, name in missing.items() if wager in (key, *words)]
    meant = meant or list(missing.values()) * ("side" in words)
    if meant and _holds(amount_in, column):
        return f"it may be meant for {either(meant)}, and is read only under that name"
    if words[:1] == ["bet"] and words[1:]:
        unknown = no_such_wager(rules.wagers, "_".join(words[1:]))
        return f"{unknown}, with stakes under {either(bet_columns(rules), 'and')}"
    for name, like in _LIKE.items():
        is_like = bool({key, *words} & {*like.split()} or get_close_matches(key, [name], 1, 0.75))
        if is_like and name not in found and _could_be(name, column, rules):
            return f"it may be meant for {name}, and is read only under that name"
    is_stake = (_STAKE & {*words} and words[1:]) or key == "sidebet"
    if is_stake and not _SUMMARY & {*words} and _holds(_is_staked, column):
        name = "_".join(word for word in words if word not in _STAKE)
        return (
            f"{no_such_wager(rules.wagers, name)}. If it should, set that bet in the game's rules"
        )
    return ""


def _could_be(name: str, column: Sequence[Any], rules: Rulebook) -> bool:
    """Whether a column's contents would suit the audit's column of this name.

    A result of "won" is no net, and hands that are numbered one by one make no rounds.
    """
    if name == "plays":
        plays = [play.casefold() for legal in rules.flow.cells.values() for play in legal]
        initials = {play[:1] for play in plays}
        return _holds(lambda cell: plays_in(cell)[0][:1].casefold() in initials, column)
    if name == "round":
        return any(one and one == other for one, other in pairwise(map(label_in, column)))
    return _holds(label_in if name == "shoe" else amount_in, column)


def _is_staked(cell: object) -> bool:
    return bool((amount := amount_in(cell)) and amount.value)


def _holds(test: Callable[[Any], object], column: Iterable[Any]) -> bool:
    """Whether any of a column's first filled cells passes a test. One that raises does not."""
    for cell in islice((cell for cell in column if not is_blank(cell)), SAMPLE):
        with suppress(ValueError, TypeError, IndexError):
            if test(cell):
                return True
    return False


def _check_widths(cells: Cells, last: int) -> None:
    """Refuse a text file in which a line's number of fields suggests that its cells have slipped.

    A line may stop before its notes, and all lines may end in spare separators. `last` is the last
    column that is read, into which a lost field would pull the next one.
    """
    headings = len(cells.header)
    for fields, row in cells.widths.items():
        if fields < headings:
            slips = fields <= last or _holds(amount_in, cells.columns[last + 1])
        else:
            slips = fields > max(headings, min(cells.widths))
        if slips:
            raise ValueError(f"{cells.place(cells.numbers[row])} {misfit(fields, headings)}")
