"""Red Dog: will a third card fall between the first two?"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from analyzer import Choose, Draw, Game, Rank, Settle, Wager, spell


class Dealing(NamedTuple):
    """The state in which one of the first two cards is due."""

    first: Rank | None


class Showing(NamedTuple):
    """The state in which the first two cards are face up."""

    low: Rank
    high: Rank

    @property
    def spread(self) -> int:
        """The number of ranks strictly between the two cards."""
        return self.high - self.low - 1


class Drawing(NamedTuple):
    """The state in which the player has stood or raised, and the third card is due."""

    cards: Showing
    stake: int


@dataclass(frozen=True, kw_only=True, repr=False)
class RedDog(Game):
    """The game of Red Dog.

    `spread_pays` are for spreads of 1, 2, ..., and the last is for any wider spread too.

    >>> from analyzer import solve
    >>> best = solve(RedDog())
    >>> best.ev, best.element_of_risk
    (Fraction(-30721, 1116765), Fraction(991, 42435))
    """

    spread_pays: tuple[Fraction, ...] = tuple(map(Fraction, (5, 4, 2, 1)))
    three_of_a_kind_pays: Fraction = Fraction(11)

    name = "Red Dog"
    decks = 8
    captions: ClassVar[Mapping[str, str]] = {"spread": "The spread"}
    pocket_phrases: ClassVar[Mapping[str, str]] = {
        "Stand": "stand",
        "Raise": "raise",
        "spread": "on a spread of {}",
    }

    def __post_init__(self) -> None:
        if not isinstance(self.spread_pays, tuple) or not 1 <= len(self.spread_pays) <= 11:
            raise ValueError("spread_pays needs from 1 to 11 pays, such as (5, 4, 2, 1)")

    def start(self) -> Dealing:
        return Dealing(None)

    def step(self, state: Dealing | Showing | Drawing) -> Draw | Choose | Settle:
        match state:
            case Dealing(first):
                if first is None:
                    return Draw(Dealing)
                return Draw(
                    lambda second: Showing(min(first, second), max(first, second)),
                    says=lambda second: _two_cards_in_words(*sorted((first, second))),
                )
            case Showing(low, high):
                if low == high:
                    return Draw(
                        lambda third: Settle("Three of a kind" if third == low else "Pair"),
                        says=lambda third: f"A pair needs a third {low}, and the {third} came.",
                    )
                if state.spread == 0:
                    return Settle("Adjacent ranks")
                plays = {"Stand": Drawing(state, stake=1), "Raise": Drawing(state, stake=2)}
                return Choose(plays, cell={"spread": state.spread}, stage={"Spread": state.spread})
            case Drawing(cards, stake):
                win, lose = (
                    Settle(self._win(cards.spread), stake=stake),
                    Settle("Lose", stake=stake),
                )
                return Draw(
                    lambda third: win if cards.low < third < cards.high else lose,
                    says=lambda third: _third_card_in_words(*cards, third),
                )

    def _win(self, spread: int) -> str:
        """The name of the outcome in which a spread wins."""
        widest = len(self.spread_pays)
        return f"Spread of {spread}" if spread < widest else f"Spread of {widest} or more"

    def wagers(self) -> Mapping[str, Wager]:
        pays = {"Three of a kind": self.three_of_a_kind_pays}
        pays |= {self._win(spread): pay for spread, pay in enumerate(self.spread_pays, 1)}
        return {"main": Wager(pays | {"Pair": 0, "Adjacent ranks": 0, "Lose": -1})}

    def describe(self) -> list[str]:
        pays = (
            f"{self._win(n).lower()}, {spell(pay)} to 1"
            for n, pay in enumerate(self.spread_pays, 1)
        )
        return [
            "Two cards are dealt face up. Suits mean nothing, and the ace is highest.",
            "Adjacent ranks push. A pair draws a third card: three of a kind pays "
            f"{spell(self.three_of_a_kind_pays)} to 1, and anything else pushes.",
            "Otherwise the player may double the bet, and a third card wins if it lies strictly "
            "between the two.",
            f"The spread is the number of ranks between them. A win pays on the whole stake: "
            f"{'; '.join(pays)}.",
        ]


def _two_cards_in_words(low: Rank, high: Rank) -> str:
    if high - low < 2:
        return f"No rank lies between {low} and {high}."
    return f"The next card wins if it lies between {low} and {high}."


def _third_card_in_words(low: Rank, high: Rank, third: Rank) -> str:
    return f"The {third} is {'' if low < third < high else 'not '}between {low} and {high}."
