"""The rules interface: at each point a game draws a card, lets the player choose, or settles."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from analyzer.cards.ranks import Rank
from analyzer.cards.shoe import Shoe
from analyzer.rules.pays import Wager, spell
from analyzer.support.checks import brief

if TYPE_CHECKING:
    from analyzer.rules.shortcut import Shortcut

State = Hashable
"""What the rules need to know at one point of a hand, never its history."""


@dataclass(frozen=True)
class Settle:
    """The hand is over. It may stand wherever a state is expected.

    >>> Settle("Push").outcome
    'Push'
    """

    outcome: str


@dataclass(frozen=True)
class Draw:
    """A card is dealt face up, and `after(rank)` is the next state.

    `dealer` marks a card that is the dealer's, and so the same for every box. A `shortcut` prices
    the rest of the hand, which must hold no choice. Every draw in that rest names, as `empty`, the
    state that follows when the shoe has run out.

    >>> Draw(lambda card: Settle("Win" if card > 8 else "Lose")).after(Rank.KING)
    Settle(outcome='Win')
    """

    after: Callable[[Rank], State]
    _: KW_ONLY
    dealer: bool = False
    shortcut: Shortcut | None = None
    empty: State = None


@dataclass(frozen=True)
class Choose:
    """The player picks one of `plays`, each leading to a state. Of equal plays the first is made.

    `cell` places the choice in a chart: the last field runs across it, and the others down.
    `announced` are the plays that a typed hand must spell out, since its cards don't imply them.

    >>> choice = Choose({"Play": "war", "Fold": Settle("Fold")}, cell={"card": Rank.KING})
    >>> list(choice.plays)
    ['Play', 'Fold']
    """

    plays: Mapping[str, State]
    _: KW_ONLY
    cell: Mapping[str, str | int]
    announced: tuple[str, ...] = ()


Step = Draw | Choose | Settle


class Game(ABC):
    """Subclass this to add a game; docs/adding-a-game.md has a whole one.

    As a frozen dataclass, a game is compiled once and its fields can be varied in studies.

    >>> from analyzer import solve
    >>> class HighCard(Game):
    ...     def start(self):
    ...         return "deal"
    ...     def step(self, state):
    ...         return Draw(lambda card: Settle("Win" if card > 8 else "Lose"))
    ...     def wagers(self):
    ...         return {"main": Wager({"Win": 1, "Lose": -1})}
    >>> solve(HighCard()).ev
    Fraction(-1, 13)
    """

    decks: ClassVar[int] = 6
    """The usual shoe."""

    boxes: ClassVar[int] = 1
    """The most boxes that one player may bet on."""

    captions: ClassVar[Mapping[str, str]] = {}
    """Words for the fields of a cell, on charts and cards."""

    @property
    def name(self) -> str:
        """The name at the head of tables and reports."""
        return type(self).__name__

    @abstractmethod
    def start(self) -> State:
        """The state before any card is dealt."""

    @abstractmethod
    def step(self, state: Any) -> Step:
        """What happens in a state."""

    @abstractmethod
    def wagers(self) -> Mapping[str, Wager]:
        """The bets by name, the main one first."""

    def describe(self) -> list[str]:
        """The rules in words, a paragraph each. By default: the pays."""
        paragraphs = []
        for name, wager in self.wagers().items():
            pays = {wager.lines[outcome]: pay for outcome, pay in wager.pays.items()}
            listing = "; ".join(f"{line}, {spell(pay)}" for line, pay in pays.items())
            paragraphs.append(f"Net result of the {name} bet, per unit: {listing}.")
        return paragraphs


def step_of(game: Game, state: State) -> Step:
    return state if isinstance(state, Settle) else game.step(state)


def check_game(game: object) -> None:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, such as CardSharks(), not {brief(game)}")


def shoe_for(game: Game, shoe: Shoe | None) -> Shoe:
    """Check the two arguments that every question starts with."""
    check_game(game)
    if shoe is not None and not isinstance(shoe, Shoe):
        raise TypeError(f"shoe must be a Shoe, such as Shoe.decks(6), not {brief(shoe)}")
    return Shoe.decks(game.decks) if shoe is None else shoe
