"""Ride the Bus: four calls in a row, with a chance to leave after each."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from analyzer import Card, Choose, Draw, Game, Rank, Settle, Wager, spell

SUITS = {"♠": "Spades", "♥": "Hearts", "♣": "Clubs", "♦": "Diamonds"}
CALLS = {
    1: ("Red", "Black"),
    2: ("Higher", "Lower"),
    3: ("Inside", "Outside"),
    4: tuple(SUITS.values()),
}
ANY = "any"  # A cell has this label for a field that has no bearing on the call.
WRONG = {call: Settle(f"Wrong on call {call}") for call in CALLS}


class Riding(NamedTuple):
    """The state in which the player must make a call, counted from 1, or cash out."""

    call: int
    ranks: tuple[Rank, ...] = ()  # those that this call is about, lowest first


class Calling(NamedTuple):
    """The state in which the player has called, and the next card is due."""

    ride: Riding
    play: str


@dataclass(frozen=True, kw_only=True, repr=False)
class RideTheBus(Game):
    """The game of Ride the Bus. `returns` are what each right call brings back, with the bet.

    >>> from analyzer import solve
    >>> solve(RideTheBus(returns=(2, 3, 4, 10))).return_to_player
    Fraction(6768, 5525)
    """

    returns: tuple[Fraction, ...] = tuple(map(Fraction, (2, 3, 4, 20)))

    name = "Ride the Bus"
    decks = 1
    captions: ClassVar[Mapping[str, str]] = {"span": "The span", "card": "The first card"}
    pocket_phrases: ClassVar[Mapping[str, str]] = {
        "call": "at call {},",
        "span": "on a span of {}",
        "card": "on {}",
        "Cash out": "cash out",
    } | {play: f"call {play}" for plays in CALLS.values() for play in plays}

    def __post_init__(self) -> None:
        if not isinstance(self.returns, tuple) or len(self.returns) != len(CALLS):
            raise ValueError("returns needs one for each of the four calls, such as (2, 3, 4, 20)")

    def start(self) -> Riding:
        return Riding(call=1)

    def step(self, state: Riding | Calling) -> Draw | Choose:
        if isinstance(state, Calling):
            return Draw(
                lambda card: _turn_over(*state, card),
                suits=True,
                right=lambda card: _true_call(state.ride, card) == state.play,
                says=lambda card: _call_in_words(*state, card),
            )
        call, ranks = state
        plays: dict[str, Hashable] = {"Cash out": Settle(f"Cash out after call {call - 1}")}
        if call == 1:
            plays = {}
        plays |= {play: Calling(state, play) for play in CALLS[call]}
        span = ranks[1] - ranks[0] + 1 if call == 3 else ANY
        return Choose(
            plays,
            cell={"call": call, "span": span, "card": ranks[0] if call == 2 else ANY},
            stage={"Call": f"{call} of {len(CALLS)}"} | _what_wins(state),
        )

    def wagers(self) -> Mapping[str, Wager]:
        nets = [amount - 1 for amount in self.returns]
        pays = {"All calls right": nets[3]}
        pays |= {f"Cash out after call {call}": nets[call - 1] for call in (3, 2, 1)}
        return {"main": Wager(pays | {WRONG[call].outcome: -1 for call in (4, 3, 2, 1)})}

    def describe(self) -> list[str]:
        first, second, third, last = map(spell, self.returns)
        return [
            "The player makes up to four calls, each on a new card. A wrong call loses the bet. "
            "The ace is highest.",
            "Call 1 is Red or Black. Call 2 is Higher, which the same rank also wins, or Lower "
            "than the first card.",
            "Call 3 is Inside or Outside the first two cards. Their own ranks count as inside, and "
            "the span is the number of ranks that do. Call 4 is the suit.",
            f"After each right call the player may leave with a return of {first}, {second} or "
            f"{third} times the bet. Four right calls return {last}.",
        ]


def _true_call(ride: Riding, card: Card) -> str:
    """The one call that a card makes right."""
    call, ranks = ride
    if call == 1:
        return "Red" if card.is_red else "Black"
    if call == 2:
        return "Higher" if card.rank >= ranks[0] else "Lower"
    if call == 3:
        return "Inside" if ranks[0] <= card.rank <= ranks[1] else "Outside"
    return SUITS[card.suit]


def _turn_over(ride: Riding, play: str, card: Card) -> Riding | Settle:
    """The state that follows when a card is dealt to a call."""
    call, ranks = ride
    if play != _true_call(ride, card):
        return WRONG[call]
    if call < 3:
        return Riding(call + 1, tuple(sorted((*ranks, card.rank))))
    return Riding(4) if call == 3 else Settle("All calls right")


def _what_wins(ride: Riding) -> dict[str, str]:
    """The ranks that win the call at hand, in words for the practice table."""
    call, ranks = ride
    if call == 2:
        return {"Higher wins on": f"{ranks[0]} or above"}
    return {"Inside wins on": f"{ranks[0]} to {ranks[1]}"} if call == 3 else {}


def _call_in_words(ride: Riding, play: str, card: Card) -> str:
    on = f" on {' and '.join(map(str, ride.ranks))}" if ride.ranks else ""
    return f"You called {play}{on}, and the {card} counts as {_true_call(ride, card)}."
