"""A result's tables, arranged as a printed page gives them."""

import pandas as pd

from analyzer.frames.amounts import odds
from analyzer.results.result import WagerResult
from analyzer.rules.pays import Wager

WIDEST_GRID = 14  # A grid's side has room for the ranks and a joker.


def printed_returns(wager: WagerResult) -> pd.DataFrame:
    """A wager's return table for people to read. Beside a stake, a pay is given as odds."""
    table = wager.return_table(grouped=True)
    if "stake" in table:
        table["pays"] = pays_as_odds(table)
    return table


def pays_as_odds(returns: pd.DataFrame) -> list[str]:
    """A return table's column of pays as odds, such as "3 to 2", with a blank for the total."""
    return [*map(odds, returns["pays"].iloc[:-1]), ""]


def winning_lines(wager: Wager) -> list[list[str]]:
    """The name and odds of each line of a wager's pay table that wins."""
    wins = {wager.lines[outcome]: amount for outcome, amount in wager.pays.items() if amount > 0}
    return [[line, odds(amount)] for line, amount in wins.items()]


def opening_grid(openings: pd.DataFrame, style: str) -> pd.DataFrame | None:
    """The EVs of two-card openings as a grid, with the first card down; or None if none fits.

    Each EV is written as text, in the format `style`.
    """
    cards = list(openings.columns.drop(["probability", "ev"]))
    if len(cards) != 2 or openings[cards].nunique().max() > WIDEST_GRID:
        return None
    down, across = cards
    texts = openings.assign(ev=[format(ev, style) for ev in openings["ev"]])
    return texts.pivot(index=down, columns=across, values="ev")
