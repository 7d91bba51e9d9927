"""Which of a log's columns is which. No column that might bear on the audit is passed over."""

from analyzer.auditing.log import bet_columns
from analyzer.auditing.reading.cells import amount_in, holds
from analyzer.auditing.reading.doubts import check_series, check_unread, check_won_and_lost
from analyzer.auditing.reading.headings import NAMES, call_for, key_of
from analyzer.auditing.reading.table import Cells, misfit
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import either

# Each of these may be spread over several columns, such as one for each card.
SPREAD = "player", "dealer", "plays"


def find_columns(cells: Cells, rules: Rulebook) -> dict[str, list[int]]:
    """The places in the header of the columns that the audit reads, by its name for them."""
    names = {key_of(name): name for name in NAMES if rules.flow.has_dealer or name != "dealer"}
    for wager, name in zip(rules.wagers, bet_columns(rules), strict=True):
        names |= {f"bet{key_of(wager)}": name, f"{key_of(wager)}bet": name}
    found = _declared(cells, names | {"wager": "wager"})
    for c, title in enumerate(cells.titles):
        if title not in cells.meanings and (key := key_of(cells.header[c])) in names:
            found.setdefault(names[key], []).append(c)
    for name, places in found.items():
        _check_one_column(cells, name, places)
    for name in SPREAD:
        check_series(cells, found, name)
    if rules.flow.has_dealer and "dealer" not in found:
        call = call_for({**cells.meanings, cells.likely_cards(found): "dealer"})
        raise ValueError(
            f"{cells.name} has no column named dealer: {rules.name} needs the dealer's cards. "
            f"If they have another heading, say so, as in {call}"
        )
    if "wager" in found and found.keys() & bet_columns(rules) != {"bet"}:
        raise ValueError(
            f"{cells.name} names each row's wager, so it needs just one column of stakes: "
            f"say which, as in {call_for({**cells.meanings, 'Amt': 'bet'})}"
        )
    check_unread(cells, found, rules)
    _check_widths(cells, max(map(max, found.values())))
    return found


def _declared(cells: Cells, names: dict[str, str]) -> dict[str, list[int]]:
    """The places of the columns that the user has named, in the order that they were named."""
    found: dict[str, list[int]] = {}
    for title, meaning in cells.meanings.items():
        places = [c for c, each in enumerate(cells.titles) if each == title]
        if not places:
            raise ValueError(
                f"{cells.name} has no column {title!r}: "
                f"name {either([*map(repr, cells.titles)])}, just as it is written"
            )
        if meaning is None:
            continue
        if key_of(meaning) not in names:
            raise ValueError(
                f"column {title!r} can't be read as {meaning!r} in this game: call it "
                f"{either([*dict.fromkeys(names.values())])}, or pass it over with "
                f"{call_for({title: None})}"
            )
        found.setdefault(names[key_of(meaning)], []).extend(places)
    return found


def _check_one_column(cells: Cells, name: str, places: list[int]) -> None:
    """Refuse several columns of one name, unless the user has spread a hand over them."""
    titles = [cells.titles[c] for c in places]
    if len(titles) == 1 or (name in SPREAD and all(title in cells.meanings for title in titles)):
        return
    first, last = titles[0], titles[-1]
    if name == "net":
        check_won_and_lost(cells, first, last)
    remedy = f"pass one over, as with {call_for({**cells.meanings, last: None})}"
    raise ValueError(
        f"{cells.name} has two columns for {name}, {first!r} and {last!r}: "
        + ("rename or remove one" if first == last else remedy)
        + f". If both are part of it, name each as {name}, in order" * (name in SPREAD)
    )


def _check_widths(cells: Cells, last: int) -> None:
    """Refuse a text file in which a line's number of fields suggests that its cells have slipped.

    A line may stop before its notes, and all lines may end in spare separators. `last` is the last
    column that is read, into which a lost field would pull the next one.
    """
    headings = len(cells.header)
    for fields, row in cells.widths.items():
        if fields < headings:
            slips = fields <= last or holds(amount_in, cells.columns[last + 1])
        else:
            slips = fields > max(headings, min(cells.widths))
        if slips:
            raise ValueError(f"{cells.place(cells.numbers[row])} {misfit(fields, headings)}")
