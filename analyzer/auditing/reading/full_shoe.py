"""The full shoe that a log was dealt from: the one given, its own, or the game's usual one."""

import re

from analyzer.auditing.log import DEALT_FROM
from analyzer.auditing.reading.cells import is_blank
from analyzer.auditing.reading.reader import ColumnReader
from analyzer.cards.shoe import Shoe
from analyzer.support.checks import brief

# A log names its shoe as the shoe prints. Saved logs have these forms, so each must stay readable.
_SHOE = re.compile(
    r"(?:infinite deck|(?P<decks>\d+) decks?|\d+ cards? \((?P<counts>\d+(?:,\d+)*)\))"
    r"(?: and (?P<jokers>\d[\d,]*) jokers?)?(?:, without (?P<gone>.+))?"
)


def full_shoe(reader: ColumnReader, given: Shoe | None) -> tuple[Shoe, str]:
    """The shoe to audit a log on, and a sentence that says where it came from."""
    shoes = reader.column(DEALT_FROM, _shoe_in, None)
    own = next((shoe for shoe in shoes if shoe is not None), None)
    if own is None:
        if given is not None:
            return given, f"The shoe is {given}, as given."
        usual = reader.rules.game.usual_shoe()
        return usual, f"No shoe was given, so it is assumed to be the game's usual one: {usual}."
    for row, shoe in enumerate(shoes):
        if shoe is not None and shoe is not own and shoe != own:
            problem = (
                f"it is {shoe}, after {own} above: audit the hands of each in a log of their own"
            )
            raise reader.fault(row, DEALT_FROM, problem)
    if given is not None and given != own:
        raise ValueError(
            f"{reader.cells.name} was dealt from {own}, but the shoe given is {given}: leave the "
            "shoe out. To audit it on another shoe all the same, give "
            + reader.call(reader.title(DEALT_FROM), None)
        )
    return own if given is None else given, f"The shoe is {own}, as the log says."


def _shoe_in(cell: object) -> Shoe | None:
    """The shoe that a cell names, or None if the cell is blank."""
    if is_blank(cell):
        return None
    if not (named := _SHOE.fullmatch(str(cell).strip().lower())):
        raise ValueError(f"{brief(cell)} is not a shoe: write it as 6 decks, or as infinite deck")
    jokers = int((named["jokers"] or "0").replace(",", ""))
    if named["decks"]:
        shoe = Shoe.decks(int(named["decks"]), jokers=jokers)
    elif named["counts"]:
        shoe = Shoe(map(int, named["counts"].split(",")), jokers=jokers)
    else:
        shoe = Shoe.infinite(jokers=jokers)
    return shoe.without(named["gone"]) if named["gone"] else shoe
