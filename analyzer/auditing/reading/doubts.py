"""Refusing a log for a column that is not read, and yet might change what the audit finds.

Nothing here decides what a column is. The refusal shows the call by which the user can say.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from analyzer.auditing.log import bet_columns
from analyzer.auditing.reading.cells import SAMPLE, amount_in, holds, is_nothing, mostly
from analyzer.auditing.reading.headings import call_for, key_of, words_of
from analyzer.auditing.reading.table import Cells, cards_among
from analyzer.auditing.reading.wagers import has_no_main_bet, wager_names
from analyzer.files.sheets import NO_VALUE
from analyzer.rules.rulebook import Rulebook, no_such_wager
from analyzer.support.wording import either

# A net that went unread would leave every payout unchecked, so these headings are asked about.
_LIKE_NET = "net result results outcome win wins won winnings loss profit gain payout paid pnl pl"
_LIKE_LOSS = {"lost", "loss", "losses", "lose"}
# With one of these words, a heading such as "Total bet" names no side bet.
_SUMMARY = {"total", "average", "avg", "min", "minimum", "max", "maximum"}

Doubt = tuple[str | None, str]  # the name that would settle a column, and why it is in doubt


def check_unread(cells: Cells, found: dict[str, list[int]], rules: Rulebook) -> None:
    """Refuse a log with any column in doubt, and show one call that settles them all."""
    unread = cells.unread(found)
    doubts: dict[str, Doubt] = {}
    taken = set(found)
    for title, column in unread.items():
        if doubt := _doubt(title, column, taken, rules):
            doubts[title] = doubt
            taken.add(doubt[0] or "")
    problems = [f"column {title!r} {why}" for title, (_, why) in doubts.items()]
    settled = {title: name for title, (name, _) in doubts.items()}
    if "bet" not in found and not has_no_main_bet(found, rules):
        amounts = [t for t in unread if t not in doubts and mostly(_is_number, unread[t])]
        settled |= dict.fromkeys(amounts)
        if amounts and "bet" not in taken:
            settled[max(amounts, key=lambda t: _likeness_to_stakes(t, unread[t]))] = "bet"
        if amounts:
            titles = either([*map(repr, amounts)])
            problems.append(f"no column is named bet, and the stakes may be under {titles}")
    names = {cells.titles[places[0]]: name for name, places in found.items()} | settled
    stakes = [title for title in names if names[title] in bet_columns(rules)]
    for title in unread:
        if "net" not in names.values() and not names.get(title) and _loses(cells, title, stakes):
            names[title] = settled[title] = "net"
            problems.append(f"column {title!r} may be meant for net")
    for net in (title for title in names if names[title] == "net"):
        for title in unread:
            check_won_and_lost(cells, net, title)
    if settled:
        raise ValueError(
            f"{cells.name}: {'; '.join(problems)}. Say what each column is, as in "
            f"{call_for({**cells.meanings, **settled})}. Check each name first: a column may also "
            "be the round, time, patron or box. None passes it over, as does nothing after the ="
        )


def check_series(cells: Cells, found: dict[str, list[int]], name: str) -> None:
    """Refuse a log in which a heading such as P1 is read as `name`, while P2 is not read."""
    read = [cells.titles[c] for c in found.get(name, ())]
    stems = {re.sub(r"\d+", "0", title) for title in read}
    rest = [title for title in cells.unread(found) if re.sub(r"\d+", "0", title) in stems]
    # Columns with no heading are all called alike, which shows nothing.
    if rest and "column 0" not in stems:
        others = {title: each for title, each in cells.meanings.items() if title not in read}
        series = {title: name for title in cells.titles if title in (*read, *rest)}
        raise ValueError(
            f"{cells.name}: {read[0]!r} is read as {name}, and may go on under "
            f"{either([*map(repr, rest)])}. Say what each column is, in the order dealt, as in "
            f"{call_for(others | series)}"
        )


def check_won_and_lost(cells: Cells, one: str, other: str) -> None:
    """Refuse two columns that hold the wins and the losses, since neither is the whole net."""
    if one == other or _LIKE_LOSS.isdisjoint(words_of(one) + words_of(other)):
        return
    rows = zip(_amounts(cells, one), _amounts(cells, other), strict=True)
    if {(bool(a), bool(b)) for a, b in rows if a or b} == {(True, False), (False, True)}:
        raise ValueError(
            f"{cells.name} has its wins and losses apart, under {one!r} and {other!r}: add a "
            "column named net, with what was won less what was lost, so that a lost bet of 25 is "
            f"-25. Then pass these two over, with "
            f"{call_for({**cells.meanings, one: None, other: None})}"
        )


def _loses(cells: Cells, title: str, stakes: list[str]) -> bool:
    """Whether a column is minus the row's stakes in a fifth of the rows or more, as a net is."""
    if not stakes:
        return False
    rows = zip(*(_amounts(cells, each) for each in (title, *stakes)), strict=True)
    lost = [net == -sum(bets) for net, *bets in rows if any(bets)]
    return 5 * sum(lost) >= len(lost) > 0


def _amounts(cells: Cells, title: str) -> list[Any]:
    """The amounts in a column's first rows, with 0 for a cell that holds none."""
    column = cells.columns[cells.titles.index(title)][:SAMPLE]
    amounts: list[Any] = [0] * len(column)
    for row, cell in enumerate(column):
        with suppress(ValueError, TypeError):
            amounts[row] = _stake_in(cell) or 0
    return amounts


def _doubt(title: str, column: Sequence[Any], taken: set[str], rules: Rulebook) -> Doubt | None:
    """Why a column may be meant for the audit, if it may. `taken` are the names that have one."""
    words, key, wagers = words_of(title), key_of(title), wager_names(rules)
    if key == "dealer" and holds(cards_among, column):
        return None, f"holds cards, but {rules.name} has no dealer's hand, so check the game"
    if "wager" not in taken and _names_wagers(column, wagers):
        name = "wager" if taken.isdisjoint(bet_columns(rules)[1:]) else None
        return name, "holds the names of wagers, and may say which one each stake is on"
    meant = [name for wager, name in wagers.items() if wager in (key, *words)]
    suits: dict[str, Callable[[Any], object]] = dict.fromkeys(meant, _is_number)
    if {key, *words} & {*_LIKE_NET.split()} or _is_near(title, "net"):
        suits = {"net": _is_number} | suits
    suits |= {name: bool for name in ("shoe", "round") if _is_near(title, name)}
    for name, test in suits.items():
        if name not in taken and holds(test, column):
            return name, f"may be meant for {name}"
    if "plays" not in taken and _names_plays(column, rules):
        return "plays", "may be meant for plays"
    if "bet" in taken and _is_side_bet(title, column):
        unknown = no_such_wager(rules.wagers, "_".join(word for word in words if word != "bet"))
        return None, f"may be a side bet, but {unknown}. If it should, set that bet in its rules"
    return None


def _is_near(title: str, name: str) -> bool:
    """Whether a heading has one of the audit's own names in it, or is that name misspelled."""
    return name in words_of(title) or bool(get_close_matches(key_of(title), [name], 1, 0.75))


def _is_number(cell: object) -> bool:
    """Whether a cell holds an amount, even one that can't be read, such as "25 kr"."""
    if isinstance(cell, str) and (cell == NO_VALUE or re.fullmatch(r"\d[\d.,]* [a-zA-Z]+", cell)):
        return not cards_among(cell)
    return amount_in(cell) is not None


def _names_wagers(column: Sequence[Any], wagers: dict[str, str]) -> bool:
    """Whether a column mostly names wagers, in full or by initial, and not the main one alone."""
    sides = {name for name in wagers if wagers[name] != "bet"}
    if not sides:
        return False
    keys = {key_of(cell).removesuffix("bet") for cell in {c for c in column if isinstance(c, str)}}
    if keys & sides:
        return mostly(lambda cell: key_of(cell).removesuffix("bet") in wagers, column)
    return len(keys - {""}) > 1 and keys <= {"", *(name[:1] for name in wagers)}


def _names_plays(column: Sequence[Any], rules: Rulebook) -> bool:
    """Whether a column mostly holds the names of the game's plays."""
    plays = {word for legal in rules.flow.cells.values() for p in legal for word in words_of(p)}
    # A play may be named by a number, which any column might hold.
    plays = {word for word in plays if not word.isdigit()}
    return mostly(lambda cell: words_of(cell)[0] in plays, column)


def _is_side_bet(title: str, column: Sequence[Any]) -> bool:
    """Whether a column is headed as a side bet is, and holds stakes.

    Stakes repeat, or are left out in some rows. The numbers under "Bet ID" do neither.
    """
    words = words_of(title)
    if "bet" not in words or _SUMMARY & {*words} or not holds(_stake_in, column):
        return False
    if len(column) == 1:
        return title.startswith("bet_")
    return len({*map(str, column)}) < len(column) or not all(holds(_stake_in, [c]) for c in column)


def _stake_in(cell: object) -> Any:
    return not is_nothing(cell) and (amount := amount_in(cell)) and amount.value


def _likeness_to_stakes(title: str, column: Sequence[Any]) -> tuple[bool, ...]:
    """A rank for a column of numbers. It only picks the one that a refusal gives as its example."""
    return (
        not holds(lambda cell: _stake_in(cell) < 0, column),
        mostly(lambda cell: _stake_in(cell) % 5 == 0, column),
        "bet" in words_of(title),
        len({*map(str, column)}) > 1,
    )
