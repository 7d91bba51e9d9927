"""The rules interface: at each point a game draws a card, lets the player choose, or settles."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from analyzer.cards.card import Face, rank_of
from analyzer.cards.shoe import Shoe
from analyzer.rules.parameters.fields import Declared
from analyzer.rules.pays import Pay, Wager, exact, spell
from analyzer.support.checks import bounded, brief
from analyzer.support.wording import either

if TYPE_CHECKING:
    from analyzer.rules.shortcut import Shortcut

MOST_PAYS_LISTED = 13  # The rules in words list up to this many pays for one outcome.

State = Hashable
"""What the rules need to know at one point of a hand, never its history."""


@dataclass(frozen=True, repr=False)
class Settle:
    """The step that ends a hand, with its outcome. It may stand wherever a state is expected.

    `stake` is what the main bet has been raised to, so that its pay counts that many times. `pay`
    is the main bet's pay where the rules work it out; otherwise the wager's pays have it.

    >>> Settle("Push").outcome
    'Push'
    >>> Settle("Cash out", stake=2, pay=0.17)
    Settle(outcome='Cash out', stake=2, pay=Fraction(17, 100))
    """

    outcome: str
    _: KW_ONLY
    stake: Pay = 1
    pay: Pay | None = None

    def __post_init__(self) -> None:
        if type(self.stake) is not int or self.stake < 1:
            stake = exact(f"the stake of {self.outcome!r}", self.stake, least=0)
            if not stake:
                raise ValueError(f"the stake of {self.outcome!r} must be above 0")
            object.__setattr__(self, "stake", stake)
        if self.pay is not None:
            object.__setattr__(self, "pay", exact(f"the pay of {self.outcome!r}", self.pay))

    def __repr__(self) -> str:
        stake = "" if self.stake == 1 else f", stake={self.stake!r}"
        pay = "" if self.pay is None else f", pay={self.pay!r}"
        return f"Settle(outcome={self.outcome!r}{stake}{pay})"


@dataclass(frozen=True)
class Draw:
    """The step that deals a card. `after(rank)` is the next state.

    With `suits`, `after` is given the whole `Card`. `dealer` marks a card that is the dealer's, and
    so the same for every box. At `dealers_turn` the box has finished, and waits for the others.

    Best play sees every card that is dealt. So a card of the dealer's that comes before a choice
    must be in that choice's cell, or be declared `face_up=True`. No choice may follow a card that
    is declared `face_up=False`.

    A dealer with no card limit names, as `empty`, the state that follows when the shoe has run
    out. A `shortcut` prices the rest of such a hand quickly. Unless `dealers_turn` says otherwise,
    a draw with a shortcut starts her turn.

    Five more fields are for the practice table alone. `whose` names the hand that gets the card,
    and `call` is the dealer's own call on it. Given the card, `right` tells whether it was called
    rightly, `says` gives a sentence on it, and `discarded` tells whether it is thrown away.

    >>> from analyzer import Rank
    >>> Draw(lambda card: Settle("Win" if card > 8 else "Lose")).after(Rank.KING)
    Settle(outcome='Win')
    """

    after: Callable[[Any], State]
    _: KW_ONLY
    suits: bool = False
    dealer: bool = False
    face_up: bool | None = None
    dealers_turn: bool | None = None
    shortcut: Shortcut | None = None
    empty: State = None
    whose: str = ""
    call: str = ""
    right: Callable[[Any], bool] | None = None
    says: Callable[[Any], str] | None = None
    discarded: Callable[[Any], bool] | None = None

    def __post_init__(self) -> None:
        if self.dealers_turn is None:
            object.__setattr__(self, "dealers_turn", self.shortcut is not None)


@dataclass(frozen=True)
class Choose:
    """The step at which the player picks one of `plays`, each of which leads to a state.

    Of equal plays, the first is made.

    `cell` places the choice in a chart: the last field runs across it, and the others down. It
    hides nothing from best play, which sees every card that has been dealt.
    `announced` are the plays that a typed hand must spell out, since its cards don't imply them.

    Three more fields are for the practice table alone. `stage` says where the hand stands, as in
    {"Call": "2 of 6"}. `discards` are the plays that throw away the player's last card.
    `face_down` says that the dealer's next card already lies on the table, unseen.

    >>> from analyzer import Rank
    >>> choice = Choose({"Play": "war", "Fold": Settle("Fold")}, cell={"card": Rank.KING})
    >>> list(choice.plays)
    ['Play', 'Fold']
    """

    plays: Mapping[str, State]
    _: KW_ONLY
    cell: Mapping[str, str | int]
    announced: tuple[str, ...] = ()
    stage: Mapping[str, str | int] | None = None
    discards: tuple[str, ...] = ()
    face_down: bool = False

    def __post_init__(self) -> None:
        for name in ("announced", "discards"):
            # An iterator could be searched only once.
            if isinstance(plays := getattr(self, name), Iterator):
                object.__setattr__(self, name, bounded(name, plays))


Step = Draw | Choose | Settle


TABLE_TALK = {"high": "hi", "higher": "hi", "lower": "low", "stand": "stay", "swap": "switch"}
"""The synonyms of a game that lists none. Users' stored charts rely on them."""


class Game(Declared):
    """The rules of a game. Subclass this to add one, as docs/adding-a-game.md shows.

    As a frozen dataclass, a game's fields are read by their annotations, and can be varied and
    saved. Its rules are then compiled again only when something that they use has changed.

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
    """The number of decks in the usual shoe."""

    boxes: ClassVar[int] = 1
    """The most boxes that one player may bet on."""

    captions: ClassVar[Mapping[str, str]] = {}
    """Words for the fields of a cell, on charts and cards."""

    pocket_phrases: ClassVar[Mapping[str, str]] = {}
    """How each play and field reads in a sentence, such as {"Hi": "call Hi", "card": "on {}"}."""

    aces_low: ClassVar[bool] = False
    """Whether charts put the ace before the deuce."""

    play_synonyms: ClassVar[Mapping[str, str]] = TABLE_TALK
    """Other words by which a chart or a typed hand may name a play."""

    play_colours: ClassVar[Mapping[str, str]] = {}
    """The colours of plays on charts, such as "#0072b2". Plays left out are given one."""

    @property
    def name(self) -> str:
        """The name at the head of tables and reports."""
        return type(self).__name__

    def usual_shoe(self) -> Shoe:
        """The shoe to deal from when none is given. By default it is `decks` whole decks."""
        return Shoe.decks(self.decks)

    @abstractmethod
    def start(self) -> State:
        """The state before any card is dealt."""

    @abstractmethod
    def step(self, state: Any) -> Step:
        """What happens in a state: a `Draw`, a `Choose` or a `Settle`."""

    @abstractmethod
    def wagers(self) -> Mapping[str, Wager]:
        """The bets by name, the main one first."""

    def pocket_habits(self) -> Mapping[str, Callable[[Any], str | None]]:
        """Lines that a pocket strategy may use: each a sentence, and a function of the situation.

        The function gives None in the cells that its sentence is not for, without looking at the
        other cards.
        """
        return {}

    def describe(self) -> list[str]:
        """The rules in words, as a list of paragraphs. By default they list each wager's pays."""
        # rulebook.py imports this module, so it can't be imported at the top.
        from analyzer.rules.rulebook import Rulebook

        rules, paragraphs = Rulebook(self), []
        for name in rules.wagers:
            lines = rules.pays_by_line(name).items()
            listing = "; ".join(f"{line}, {_pays_in_words(pays)}" for line, pays in lines)
            paragraphs.append(f"Net result of the {name} bet, per unit: {listing}.")
        return paragraphs


def _pays_in_words(pays: set[Fraction]) -> str:
    if len(pays) > MOST_PAYS_LISTED:
        return f"one of {len(pays):,} pays from {spell(min(pays))} to {spell(max(pays))}"
    return either([spell(pay) for pay in sorted(pays)])


def step_of(game: Game, state: State) -> Step:
    """What happens in a state. A `Settle` that stands for a state is its own step."""
    return state if isinstance(state, Settle) else game.step(state)


def after_card(draw: Draw, face: Face) -> State:
    """The state to which a card leads from a draw."""
    return draw.after(shown(draw, face))


def shown(draw: Draw, face: Face) -> Face:
    """As much of a card as a draw asks for."""
    return face if draw.suits else rank_of(face)


def check_game(game: object) -> None:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, such as CardSharks(), not {brief(game)}")


def shoe_for(game: Game, shoe: Shoe | None) -> Shoe:
    """Check a question's game and shoe, and return that shoe, or with None the usual one."""
    check_game(game)
    if shoe is not None and not isinstance(shoe, Shoe):
        raise TypeError(f"shoe must be a Shoe, such as Shoe.decks(6), not {brief(shoe)}")
    return game.usual_shoe() if shoe is None else shoe
