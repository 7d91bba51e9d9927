"""Dragon Tiger: one card to each side, and six ways to bet on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from analyzer import Card, Draw, Game, Rank, Settle, Wager, spell

RESULTS = DRAGON, TIGER, TIE, SUITED_TIE = "Dragon wins", "Tiger wins", "Tie", "Suited tie"
SIZES = BIG, SEVEN, SMALL = "Dragon above 7", "Dragon on 7", "Dragon below 7"


class Dealing(NamedTuple):
    """The state in which a card is due: the Dragon's, and then the Tiger's."""

    dragon: Card | Rank | None


@dataclass(frozen=True, kw_only=True, repr=False)
class DragonTiger(Game):
    """The game of Dragon Tiger. Dragon is the main bet, and other stakes are 0 unless given.

    With `suited_tie_pays=None` there is no Suited tie bet, and suits mean nothing.

    >>> from analyzer import solve
    >>> solve(DragonTiger()).wagers["suited_tie"].house_edge
    Fraction(58, 415)
    """

    tie_pays: Fraction = Fraction(8)
    suited_tie_pays: Fraction | None = Fraction(50)
    tiger_stake: Fraction = Fraction(0)
    tie_stake: Fraction = Fraction(0)
    suited_tie_stake: Fraction = Fraction(0)
    big_stake: Fraction = Fraction(0)
    small_stake: Fraction = Fraction(0)

    name = "Dragon Tiger"
    decks = 8
    aces_low = True

    def __post_init__(self) -> None:
        if self.suited_tie_pays is None and self.suited_tie_stake:
            raise ValueError("suited_tie_stake needs that bet: give suited_tie_pays too")

    def start(self) -> Dealing:
        return Dealing(None)

    def step(self, state: Dealing) -> Draw:
        dragon, suits = state.dragon, self.suited_tie_pays is not None
        if dragon is None:
            return Draw(Dealing, suits=suits, whose="Dragon")
        return Draw(
            lambda tiger: _showdown(dragon, tiger),
            suits=suits,
            dealer=True,
            whose="Tiger",
            says=lambda tiger: _showdown_in_words(dragon, tiger),
        )

    def wagers(self) -> Mapping[str, Wager]:
        ties = dict.fromkeys((TIE, SUITED_TIE), "Tie")
        wagers = {
            "main": _wager(1, {DRAGON: 1, "Tie": -0.5}, TIGER, ties, title="Dragon"),
            "tiger": _wager(self.tiger_stake, {TIGER: 1, "Tie": -0.5}, DRAGON, ties),
            "tie": _wager(self.tie_stake, {"Tie": self.tie_pays}, "No tie", ties),
        }
        if self.suited_tie_pays is not None:
            pays = {SUITED_TIE: self.suited_tie_pays}
            wagers["suited_tie"] = _wager(self.suited_tie_stake, pays, "No suited tie", {})
        wagers["big"] = _wager(self.big_stake, {BIG: 1}, "Dragon on 7 or below", {})
        wagers["small"] = _wager(self.small_stake, {SMALL: 1}, "Dragon on 7 or above", {})
        return wagers

    def describe(self) -> list[str]:
        tie = f"Tie, suited or not, pays {spell(self.tie_pays)} to 1."
        if self.suited_tie_pays is not None:
            tie += f" Suited tie, the same rank and suit, pays {spell(self.suited_tie_pays)} to 1."
        return [
            "One card goes to the Dragon and one to the Tiger. The ace is lowest.",
            "Dragon, the main bet, and Tiger each pay 1 to 1 on the higher card, and lose half "
            "on a tie.",
            tie,
            "Big pays 1 to 1 if the Dragon's card is above 7, and Small if it is below. A 7 loses "
            "both.",
        ]


def _height(card: Card | Rank) -> int:
    """A card's rank as a number, with the ace as 1."""
    return (card.rank if isinstance(card, Card) else card).aces_low


def _showdown(dragon: Card | Rank, tiger: Card | Rank) -> Settle:
    """Settle a hand. Its outcome says who won and the size of the Dragon's card, for any wager."""
    ours, theirs = _height(dragon), _height(tiger)
    result = DRAGON if ours > theirs else TIGER
    if ours == theirs:
        result = SUITED_TIE if isinstance(dragon, Card) and dragon == tiger else TIE
    return Settle(f"{result}, {BIG if ours > 7 else SEVEN if ours == 7 else SMALL}")


def _showdown_in_words(dragon: Card | Rank, tiger: Card | Rank) -> str:
    ours, theirs = _height(dragon), _height(tiger)
    verb = "beats" if ours > theirs else "loses to" if ours < theirs else "ties"
    ace = " The ace is lowest." if ours != theirs and 1 in (ours, theirs) else ""
    return f"The Dragon's {dragon} {verb} the Tiger's {tiger}.{ace}"


def _wager(
    stake: Fraction | int,
    pays: Mapping[str, Fraction | float],
    loss: str,
    alike: Mapping[str, str],
    title: str = "",
) -> Wager:
    """One wager, whose `pays` are by result or by size. Any other outcome loses.

    `loss` names the losing line of its return table, and `alike` gives some results one name.
    """
    lines: dict[str, str] = {}
    for line in (*pays, loss):
        for result, size in product(RESULTS, SIZES):
            if line in (alike.get(result, result), size, loss):
                lines.setdefault(f"{result}, {size}", line)
    nets = {outcome: pays.get(line, -1) for outcome, line in lines.items()}
    return Wager(nets, stake=stake, lines=lines, title=title, alone=True)
