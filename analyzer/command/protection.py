"""The `protection` command, which prints the threats to a game and the range of its returns."""

from enum import StrEnum
from typing import Annotated

from typer import Option

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question


class ProtectionTable(StrEnum):
    """The tables that CSV can hold."""

    THREATS = "threats"
    RETURN_RANGE = "return-range"
    PAYOUT_CAPS = "payout-caps"


def protection(
    asked: Question,
    caps: Annotated[
        str | None,
        Option(help="Maximum payouts to price, in first bets, such as 2,3,5.", metavar=o.LIST),
    ] = None,
    table: Annotated[
        ProtectionTable, Option(help="The table that --format csv prints.")
    ] = ProtectionTable.THREATS,
) -> None:
    """Price a glimpsed card and a short shoe, and find the range of returns."""
    if table is ProtectionTable.PAYOUT_CAPS and caps is None:
        raise ValueError("--table payout-caps needs the caps to price: add --caps 2,3,5")
    with o.working("Pricing"):
        from analyzer.publishing.protection import KEY, RANGE, advice, with_titles
        from analyzer.results.summary import KINDS

        game, shoe, found = asked.game, asked.shoe, {}
        if caps is not None:  # The caps go first, so that a bad one is refused at once.
            found["payout_caps"] = analyzer.payout_caps(game, o.list_numbers(caps), shoe)
        found["threats"] = threats = analyzer.protection(game, shoe)
        found["return_range"] = ranges = analyzer.return_range(game, shoe)
    kinds = {name: each.attrs["kind"] for name, each in found.items()}
    words = advice(asked.rules, threats)
    answer = asked.answer("float", ": game protection")
    answer.table(threats, f"Threats: {KINDS['float']}")
    answer.words(KEY, *words)
    titled = with_titles(asked.rules, ranges)
    answer.table(titled, f"Range of returns: {KINDS[kinds['return_range']]}")
    answer.words(RANGE)
    if caps is not None:
        answer.table(found["payout_caps"], f"Payout caps: {KINDS[kinds['payout_caps']]}")
    name = table.name.lower()
    answer.print(found[name].assign(kind=kinds[name]), **found, kinds=kinds, advice=words)
