"""HiLo, as played online: every card is put back, and each right call multiplies the return."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple

from analyzer import Choose, Draw, Game, Rank, Settle, Shoe, TooLargeError, Wager, spell

WRONG = Settle("Wrong call")
MOST_STATES = 500_000  # This is the library's limit on the states of any game.


class Run(NamedTuple):
    """The state in which a card to call on is due. The running return is 13 ** right / ways."""

    right: int  # right calls so far
    ways: int  # the winning ranks of each of those calls, multiplied together
    skips: int  # still to be had


class Holding(NamedTuple):
    """The state in which the player sees a card, and must choose."""

    run: Run
    card: Rank


class Calling(NamedTuple):
    """The state in which the player has called, and the next card is due."""

    if_right: Run
    wins: range  # the ranks that win the call, aces low


class Cashing(NamedTuple):
    """The state in which the player cashes out a running return of 13 ** right / ways."""

    right: int
    ways: int


@dataclass(frozen=True, kw_only=True, repr=False)
class HiLo(Game):
    """The game of HiLo. A cash-out returns `payback` times the running return, up to any `cap`.

    >>> from analyzer import solve
    >>> solve(HiLo(calls=3)).return_to_player
    Fraction(99, 100)
    """

    calls: int = 6
    skips: int = 0
    cap: Fraction | None = None
    payback: Fraction = Fraction(99, 100)

    name = "HiLo"
    aces_low = True
    captions: ClassVar[Mapping[str, str]] = {
        "skips": "Skips left",
        "worth": "The cash-out in whole bets",
        "card": "The card",
    }
    pocket_phrases: ClassVar[Mapping[str, str]] = {
        "call": "at call {},",
        "skips": "with {} skip(s) left,",
        "worth": "with {} whole bet(s) to cash,",
        "card": "on {}",
        "Cash out": "cash out",
        "Skip": "skip",
    } | {p: f"call {p}" for p in ("Higher or same", "Lower or same", "Higher", "Lower", "Same")}

    def __post_init__(self) -> None:
        if type(self.calls) is not int or type(self.skips) is not int:
            raise TypeError("calls and skips must be whole numbers")
        if self.calls > 7 or self.skips > 60:
            raise TooLargeError("HiLo takes at most 7 calls and 60 skips: give fewer")
        if self.calls < 1 or self.skips < 0:
            raise ValueError("HiLo needs at least 1 call, and 0 skips or more")
        if any(n is not None and n <= 0 for n in (self.cap, self.payback)):
            raise ValueError("cap and payback must be above 0")

    def usual_shoe(self) -> Shoe:
        return Shoe.infinite()

    def start(self) -> Run:
        # Too many skips are refused here, not as the game is made, so that its rules file opens.
        if self.skips and self.skips > (most := _most_skips(self.calls, self.cap, self.payback)):
            raise TooLargeError(
                f"HiLo with {self.calls} calls and {self.skips} skips is past the limit of "
                f"{MOST_STATES:,} states, as each running return is met with each number of skips "
                f"left: give at most {most} skips, or fewer calls, or a low cap"
            )
        return Run(right=0, ways=1, skips=self.skips)

    def step(self, state: Run | Holding | Calling | Cashing) -> Draw | Choose | Settle:
        match state:
            case Run():
                return Draw(lambda card: Holding(state, card))
            case Holding(run, card):
                return self._choice(run, card)
            case Calling(run, wins):
                paid = Cashing(run.right, run.ways) if self._is_last(run) else None
                return Draw(
                    lambda card: (paid or Holding(run, card)) if card.aces_low in wins else WRONG,
                    right=lambda card: card.aces_low in wins,
                    says=lambda card: _call_in_words(wins, card, is_last=paid is not None),
                )
            case Cashing():
                return Settle("Cash out", pay=self._worth(state) - 1)

    def _choice(self, run: Run, card: Rank) -> Choose:
        plays: dict[str, Hashable] = {"Cash out": Cashing(run.right, run.ways)} if run.right else {}
        for call, wins in _calls_on(card).items():
            plays[call] = _calling(run, wins)
        if run.skips:
            plays["Skip"] = run._replace(skips=run.skips - 1)
        cell = {"call": run.right + 1}
        stage: dict[str, str | int] = {"Call": f"{run.right + 1} of {self.calls}"}
        if self.skips:
            cell["skips"] = stage["Skips left"] = run.skips
        if self.cap is not None:  # Only under a cap does the running return bear on the play.
            cell["worth"] = int(self._worth(run)) if run.right else 0
        cell["card"] = card
        return Choose(plays, cell=cell, announced=("Skip",), stage=stage, discards=("Skip",))

    def _is_last(self, run: Run) -> bool:
        """Whether a run must be cashed out, because it has made every call or reached the cap."""
        return run.right == self.calls or (self.cap is not None and self._worth(run) == self.cap)

    def _worth(self, run: Run | Cashing) -> Fraction:
        """What a cash-out would return."""
        worth = self.payback * Fraction(13**run.right, run.ways)
        return worth if self.cap is None else min(worth, self.cap)

    def wagers(self) -> Mapping[str, Wager]:
        return {"main": Wager({WRONG.outcome: -1})}

    def describe(self) -> list[str]:
        text = [
            "The pays assume that every card is put back. Suits mean nothing; the ace is lowest "
            "and the king highest.",
            "The player sees a card, and calls Higher or same, or Lower or same. On an ace the "
            "calls are Higher and Same; on a king, Lower and Same.",
            "A right call that wins on n of the 13 ranks multiplies the running return by 13/n. A "
            "wrong call loses the bet.",
            f"After any right call the player may cash out for {spell(self.payback)} of that "
            f"return. Right call number {self.calls} cashes out.",
        ]
        if self.skips:
            text.append(
                f"Before any call the player may skip the card for a new one, and keep the return. "
                f"Skips in a hand: {self.skips}."
            )
        if self.cap is not None:
            text.append(
                f"No cash-out returns more than {spell(self.cap)} times the bet, and the hand "
                "ends once one would reach that."
            )
        return text


@lru_cache(maxsize=16)  # The answer is kept, since every hand at a table asks.
def _most_skips(calls: int, cap: Fraction | None, payback: Fraction) -> int:
    """The most skips that fit the limit on states, found by counting those of a game with none."""
    game = HiLo(calls=calls, cap=cap, payback=payback)
    held = {(Run(0, 1, 0), card) for card in Rank}
    with_none, for_each = 2, 0  # The first two states are the start and a wrong call.
    while held:
        made = {_calling(run, wins) for run, card in held for wins in _calls_on(card).values()}
        with_none += len(held) + len(made) + len({call.if_right for call in made})
        # Each skip repeats every run, with its 13 cards and 24 calls.
        for_each += len({run for run, _ in held}) * (1 + 13 + 24)
        made = {call for call in made if not game._is_last(call.if_right)}
        held = {(run, card) for run, wins in made for card in _ranks(wins)}
    return (MOST_STATES - with_none) // for_each


def _calling(run: Run, wins: range) -> Calling:
    """The state after a call that the ranks `wins` would make right."""
    return Calling(Run(run.right + 1, run.ways * len(wins), run.skips), wins)


@cache
def _ranks(wins: range) -> frozenset[Rank]:
    return frozenset(rank for rank in Rank if rank.aces_low in wins)


def _call_in_words(wins: range, card: Rank, is_last: bool) -> str:
    ranks = sorted(_ranks(wins), key=lambda rank: rank.aces_low)
    needed = f"{ranks[0]} to {ranks[-1]}" if len(ranks) > 1 else f"another {ranks[0]}"
    last = " That was the last call." if is_last and card in ranks else ""
    return f"Your call needed {needed}, and the {card} came.{last}"


def _calls_on(card: Rank) -> dict[str, range]:
    """Each call that may be made on a card, with the ranks that win it."""
    if card == Rank.ACE:
        return {"Higher": range(2, 14), "Same": range(1, 2)}
    if card == Rank.KING:
        return {"Lower": range(1, 13), "Same": range(13, 14)}
    return {"Higher or same": range(card, 14), "Lower or same": range(1, card + 1)}
