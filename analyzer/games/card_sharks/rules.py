"""Card Sharks: levels of Hi or Low calls, a switch before each level, and the Tie bet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

from analyzer.cards.ranks import Rank
from analyzer.games.calls import (
    CALL_COLOURS,
    CALL_PHRASES,
    CALL_SYNONYMS,
    CARDS_IN_WORDS,
    HI,
    LOW,
    NEUTRAL,
    call_in_words,
    calls_in_words,
    is_right,
)
from analyzer.rules.game import Choose, Draw, Game, Settle, State, Step
from analyzer.rules.parameters.fields import Declared
from analyzer.rules.pays import Wager, exact, spell
from analyzer.support.checks import flag, instance, listed, whole
from analyzer.support.wording import counted

KEEP, SWITCH, CASH_OUT = "Keep", "Switch", "Cash out"
ALL_RIGHT = "All calls right"
MOST_CALLS = 60


@dataclass(frozen=True, kw_only=True, repr=False)
class TieBet(Declared):
    """The side bet that a call ends the hand on a tie: a pay for each call, aces apart.

    `stake` is its size against the main bet. At 0, best play serves the main bet alone.

    >>> TieBet(non_ace=(1, 2, 3, 4, 5, 6), ace=(5, 9, 10, 15, 20, 25)).ace[1]
    Fraction(9, 1)
    """

    non_ace: tuple[Fraction, ...]
    ace: tuple[Fraction, ...]
    stake: Fraction = Fraction(1)

    def __post_init__(self) -> None:
        _check_pays("non_ace", self.non_ace)
        _check_pays("ace", self.ace)
        exact("stake", self.stake, least=0)
        if len(self.ace) != len(self.non_ace):
            raise ValueError(
                f"non_ace has {len(self.non_ace)} pays and ace has {len(self.ace)}: "
                "give each one pay for every call"
            )


def tie_outcome(call: int, ace: bool) -> str:
    """The name of the outcome in which a call, counted from 1, ends the hand on a tie."""
    return f"Tie on call {call}, {'ace' if ace else 'non-ace'}"


def _wrong_outcome(call: int) -> str:
    return f"Wrong on call {call}"


def _cash_outcome(right: int) -> str:
    return f"Cash out before call {right + 1}"


class _EveryLevel(tuple[bool, ...]):
    """An omitted `switch`, which still fits when a copy of the game is given other levels."""


class Dealing(NamedTuple):
    """The state in which the player is due a first card, or a new one after a switch."""

    right: int  # right calls so far
    switched: bool


class Holding(NamedTuple):
    """The state in which the player holds a card, and has a choice to make."""

    right: int
    card: Rank
    must_call: bool  # whether the switch has been used or passed up


class Calling(NamedTuple):
    """The state in which the player has called, and the next card is due."""

    right: int
    card: Rank
    call: str


@dataclass(frozen=True, kw_only=True, repr=False)
class CardSharks(Game):
    """The game of Card Sharks. `levels`, `pays` and `switch` have an entry for each level.

    A level has that many calls, earns its pay once completed, and may open with a switch.
    `cash_out` has an entry for each call: the pay for stopping just before it, or None.

    >>> game = CardSharks(levels=(2, 2, 2), pays=(0, "3:2", 4), cash_out=[None] * 5 + [2])
    >>> game.switch
    (True, True, True)
    """

    levels: tuple[int, ...] = (3, 3)
    pays: tuple[Fraction, ...] = (Fraction(1), Fraction(3))
    switch: tuple[bool, ...] = _EveryLevel()
    tie_wins: bool = False
    tie_bet: TieBet | None = None
    cash_out: tuple[Fraction | None, ...] | None = None

    name = "Card Sharks"
    captions: ClassVar[Mapping[str, str]] = {"card": "Your current card"}
    play_synonyms: ClassVar[Mapping[str, str]] = CALL_SYNONYMS | {"swap": SWITCH}
    play_colours: ClassVar[Mapping[str, str]] = CALL_COLOURS | {
        KEEP: NEUTRAL,
        SWITCH: "#dea5c5",
        CASH_OUT: "#1b1f24",
    }
    pocket_phrases: ClassVar[Mapping[str, str]] = CALL_PHRASES | {
        "decision": "at {},",
        KEEP: "keep",
        SWITCH: "switch",
        CASH_OUT: "cash out",
    }

    def __post_init__(self) -> None:
        levels = [whole("a level's calls", n, 1) for n in listed("levels", self.levels, "(3, 3)")]
        calls = whole("the number of calls in all levels", sum(levels), 1, MOST_CALLS)
        if isinstance(self.switch, _EveryLevel | None):
            object.__setattr__(self, "switch", _EveryLevel([True] * len(levels)))
        _check_pays("pays", self.pays)
        _match("pays", self.pays, len(levels), "level")
        for switch in listed("switch", self.switch, "(True, False)"):
            flag("switch", switch)
        _match("switch", self.switch, len(levels), "level")
        flag("tie_wins", self.tie_wins)
        if self.cash_out is not None:
            ladder = listed("cash_out", self.cash_out, "(None, 0, 0.5)")
            _check_pays("cash_out", [pay or 0 for pay in ladder])
            _match("cash_out", ladder, calls, "call")
        if self.tie_bet is not None:
            instance("tie_bet", self.tie_bet, TieBet, "TieBet(non_ace=..., ace=...)")
            _match("the Tie bet's non_ace", self.tie_bet.non_ace, calls, "call")
            if self.tie_wins:
                raise ValueError("a Tie bet needs ties to lose: drop tie_bet or tie_wins")

    def start(self) -> State:
        return Dealing(0, switched=False)

    def step(self, state: Dealing | Holding | Calling) -> Step:
        if isinstance(state, Dealing):
            return Draw(lambda card: Holding(state.right, card, must_call=state.switched))
        if isinstance(state, Calling):
            return Draw(
                lambda dealt: self._turn_over(state, dealt),
                right=lambda dealt: is_right(state.call, state.card, dealt, self.tie_wins),
                says=lambda dealt: call_in_words(state.call, state.card, dealt),
            )
        right, card, must_call = state
        plays: dict[str, State] = {}
        if not must_call and right in self._ladder:
            plays[CASH_OUT] = Settle(_cash_outcome(right))
        level = self._levels_done(right)
        if not must_call and self.switch[level] and right == sum(self.levels[:level]):
            plays[KEEP] = Holding(right, card, must_call=True)
            plays[SWITCH] = Dealing(right, switched=True)
            decision = f"Switch {level + 1}"
        else:
            plays |= {call: Calling(right, card, call) for call in (HI, LOW)}
            decision = f"Call {right + 1}"
        return Choose(
            plays,
            cell={"decision": decision, "card": card},
            announced=(SWITCH,),
            stage={
                "Level": f"{level + 1} of {len(self.levels)}",
                "Call": f"{right + 1} of {sum(self.levels)}",
            },
            discards=(SWITCH,),
        )

    def _turn_over(self, state: Calling, dealt: Rank) -> State:
        """The state that follows when a card is dealt to a call."""
        call = state.right + 1
        if is_right(state.call, state.card, dealt, self.tie_wins):
            done = call == sum(self.levels)
            return Settle(ALL_RIGHT) if done else Holding(call, dealt, must_call=False)
        if dealt == state.card:
            return Settle(tie_outcome(call, dealt == Rank.ACE))
        return Settle(_wrong_outcome(call))

    def _levels_done(self, right: int) -> int:
        """The number of levels that so many right calls complete."""
        return sum(right >= end for end in accumulate(self.levels))

    @property
    def _ladder(self) -> dict[int, Fraction]:
        """The pay of each cash-out on offer, by the number of right calls before it."""
        return {right: pay for right, pay in enumerate(self.cash_out or ()) if pay is not None}

    def wagers(self) -> Mapping[str, Wager]:
        pays = {ALL_RIGHT: self.pays[-1]}
        pays |= {_cash_outcome(right): pay for right, pay in reversed(self._ladder.items())}
        lines = {}
        for call in range(sum(self.levels), 0, -1):
            level = self._levels_done(call - 1)
            for outcome in (_wrong_outcome(call), *(tie_outcome(call, a) for a in (False, True))):
                pays[outcome] = self.pays[level - 1] if level else Fraction(-1)
                lines[outcome] = f"Ends in level {level + 1}"
        wagers = {"main": Wager(pays, lines=lines)}
        if self.tie_bet is not None:
            ties = {
                tie_outcome(call, ace): pay
                for ace, table in ((False, self.tie_bet.non_ace), (True, self.tie_bet.ace))
                for call, pay in enumerate(table, 1)
            }
            others = [outcome for outcome in pays if outcome not in ties]
            wagers["tie"] = Wager(
                ties | dict.fromkeys(others, Fraction(-1)),
                stake=self.tie_bet.stake,
                lines=dict.fromkeys(others, "No tie"),
            )
        return wagers

    def pocket_habits(self) -> Mapping[str, Callable[[Any], str | None]]:
        return {"On an 8, call the side with more cards left, or Hi if they are level.": _on_an_8}

    def describe(self) -> list[str]:
        text = [
            CARDS_IN_WORDS,
            "The player gets one card face up, then calls Hi or Low on each new card. "
            + calls_in_words(self.tie_wins, "ends the hand"),
        ]
        offer = "Before it the player may switch: discard the card and keep the next. "
        for level, (calls, switch) in enumerate(zip(self.levels, self.switch, strict=True)):
            result = f"pays {spell(self.pays[level - 1])} to 1" if level else "loses the bet"
            text.append(
                f"Level {level + 1} has {counted(calls, 'call')}. {offer if switch else ''}"
                f"A hand that ends in it {result}."
            )
        text.append(f"Making every call pays {spell(self.pays[-1])} to 1.")
        offers = [f"{spell(pay)} to 1 before call {n + 1}" for n, pay in self._ladder.items()]
        text.append(
            f"Ahead of any switch, the player may cash out for {'; '.join(offers)}."
            if offers
            else "There is no stopping early."
        )
        if self.tie_bet is not None:
            plain, ace = (
                ", ".join(map(spell, p)) for p in (self.tie_bet.non_ace, self.tie_bet.ace)
            )
            text.append(
                "The Tie bet wins when a call ends the hand on a tie, and otherwise loses. Call by "
                f"call it pays {plain} to 1, or on aces {ace} to 1. The same rank on a switch is "
                "not a tie."
            )
        return text


def _on_an_8(situation: Any) -> str | None:
    """The call on an 8 for the side with more cards left, or None in any other situation."""
    if situation.card != 8 or HI not in situation.plays:
        return None
    left = situation.left.counts
    return LOW if sum(left[:6]) > sum(left[7:]) else HI


def _check_pays(name: str, pays: object) -> None:
    for index, pay in enumerate(listed(name, pays, "(1, 3)")):
        exact(f"{name}[{index}]", pay, least=-1)


def _match(name: str, values: Sequence[object], wanted: int, unit: str) -> None:
    """Refuse a list that lacks exactly one entry for each level, or for each call."""
    if len(values) != wanted:
        raise ValueError(
            f"{name} needs one entry for each {unit}: the levels call for {wanted}, "
            f"and it has {len(values)}"
        )
