"""Catch a Wave: call your way to more cards than the dealer, or to a wave."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from analyzer.cards.ranks import Rank
from analyzer.games.calls import (
    CALL_COLOURS,
    CALL_PHRASES,
    CALL_SYNONYMS,
    CARDS_IN_WORDS,
    HI,
    LOW,
    NEUTRAL,
    calls_in_words,
    is_right,
)
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.games.catch_a_wave.dealer.shortcut import DealerShortcut
from analyzer.rules.game import Choose, Draw, Game, Settle, State, Step
from analyzer.rules.pays import Pay, Wager, exact, spell
from analyzer.support.checks import flag, listed, whole
from analyzer.support.wording import counted

STAY = "Stay"
WAVE, WRONG, TIE = "Catch a wave", "Wrong call", "Tie"
DEALER_FAILS, PUSH, FEWER = "Dealer fails", "Push", "Fewer cards than the dealer"
MOST_WAVE_CARDS = 30


def showdown(held: int, hers: int | None) -> str:
    """The outcome of a box that stayed, when the dealer stands on `hers` cards, or fails."""
    if hers is None:
        return DEALER_FAILS
    if held > hers:
        return f"Win by {counted(held - hers, 'card')}"
    return PUSH if held == hers else FEWER


class Dealing(NamedTuple):
    dealer: Rank | None


class Holding(NamedTuple):
    held: int
    card: Rank
    dealer: Rank


class Calling(NamedTuple):
    held: int
    card: Rank
    dealer: Rank
    call: str


class DealerDrawing(NamedTuple):
    held: int
    card: Rank  # the dealer's current card
    hers: int  # counted only as far as it matters, so these states cycle


@dataclass(frozen=True, kw_only=True, repr=False)
class CatchAWave(Game):
    """Catch a Wave, for one box.

    The dealer's first call is higher on cards up to `dealer_higher_to`. After it she stands on
    the ranks from `dealer_stands[0]` to `dealer_stands[1]`. `tie_wins` is for the player alone.

    >>> CatchAWave(wave_pays="31:5") == CatchAWave(wave_pays=6.2)
    True
    """

    wave_cards: int = 7
    wave_pays: Fraction = Fraction(6)
    tie_wins: bool = False
    dealer_stands: tuple[Rank, Rank] = (Rank.FIVE, Rank.TEN)
    dealer_higher_to: Rank = Rank.SEVEN

    name = "Catch a Wave"
    decks = 8
    boxes = 4
    captions: ClassVar[Mapping[str, str]] = {
        "held": "Cards held",
        "card": "Your last card",
        "dealer": "Dealer's card",
    }
    play_synonyms: ClassVar[Mapping[str, str]] = CALL_SYNONYMS | {"stand": STAY}
    play_colours: ClassVar[Mapping[str, str]] = CALL_COLOURS | {STAY: NEUTRAL}
    pocket_phrases: ClassVar[Mapping[str, str]] = CALL_PHRASES | {
        "held": "with {} card(s),",
        "dealer": "when the dealer shows {}",
        STAY: "stay",
    }

    def __post_init__(self) -> None:
        whole("wave_cards", self.wave_cards, 2, MOST_WAVE_CARDS)
        exact("wave_pays", self.wave_pays, least=-1)
        flag("tie_wins", self.tie_wins)
        band = tuple(map(Rank.parse, listed("dealer_stands", self.dealer_stands, "(5, 10)")))
        if len(band) != 2 or band[0] > band[1]:
            raise ValueError(
                f"dealer_stands must be her lowest and highest standing ranks, such as (5, 10), "
                f"not {self.dealer_stands!r}"
            )
        turn = Rank.parse(self.dealer_higher_to)
        if not band[0] - 1 <= turn <= band[1]:
            raise ValueError(
                f"dealer_higher_to must be from {Rank(max(band[0] - 1, 2))} to {band[1]}, not "
                f"{turn}: her first call has to turn inside dealer_stands or at its edge"
            )

    def start(self) -> State:
        # The dealer's card is dealt first. The order changes no chance, and a card that is
        # never forgotten lets an engine solve thirteen small games in place of one large one.
        return Dealing(None)

    def step(self, state: Dealing | Holding | Calling | DealerDrawing) -> Step:
        match state:
            case Dealing(up):
                if up is None:
                    return Draw(Dealing, dealer=True)
                return Draw(lambda first: Holding(1, first, up))
            case Holding(held, card, dealer):
                plays: dict[str, State] = {STAY: DealerDrawing(held, dealer, hers=1)}
                plays |= {call: Calling(held, card, dealer, call) for call in (HI, LOW)}
                return Choose(plays, cell={"held": held, "card": card, "dealer": dealer})
            case Calling():
                return Draw(lambda dealt: self._turn_over(state, dealt))
            case DealerDrawing():
                return Draw(
                    lambda dealt: self._dealer_turns_over(state, dealt),
                    dealer=True,
                    dealers_turn=True,
                    shortcut=DealerShortcut(self._house_way, showdown) if state.hers == 1 else None,
                    empty=Settle(DEALER_FAILS),
                )

    def _turn_over(self, state: Calling, dealt: Rank) -> State:
        if not is_right(state.call, state.card, dealt, self.tie_wins):
            return Settle(TIE if dealt == state.card else WRONG)
        held = state.held + 1
        return Settle(WAVE) if held == self.wave_cards else Holding(held, dealt, state.dealer)

    def _dealer_turns_over(self, state: DealerDrawing, dealt: Rank) -> State:
        if not self._house_way.survives(state.card, dealt):
            return Settle(DEALER_FAILS)
        hers = min(state.hers, state.held) + 1
        if self._house_way.stands(dealt):
            return Settle(showdown(state.held, hers))
        return DealerDrawing(state.held, dealt, hers)

    @property
    def _house_way(self) -> HouseWay:
        return HouseWay(*self.dealer_stands, self.dealer_higher_to)

    def wagers(self) -> Mapping[str, Wager]:
        pays: dict[str, Pay] = {WAVE: self.wave_pays}
        pays |= {showdown(held, 2): held - 2 for held in range(self.wave_cards - 1, 2, -1)}
        pays |= {DEALER_FAILS: 1, PUSH: 0, FEWER: -1, WRONG: -1, TIE: -1}
        return {"main": Wager(pays)}

    def describe(self) -> list[str]:
        lowest, highest = self.dealer_stands
        return [
            CARDS_IN_WORDS,
            f"A player may bet on up to {self.boxes} boxes. Each box gets one card face up, and so "
            "does the dealer.",
            "Box by box, the player chooses Stay, Hi or Low, and may stay on the first card. "
            + calls_in_words(self.tie_wins, "loses the box at once"),
            f"Reaching {self.wave_cards} cards catches a wave, which is paid "
            f"{spell(self.wave_pays)} to 1 at once.",
            "If any box has stayed, the dealer plays. She must draw once, calling higher if her "
            f"card is {self.dealer_higher_to} or less and lower otherwise. After that she stands "
            f"on {lowest} to {highest}, calls higher on any lower card and lower on any higher "
            "one. She has no card limit.",
            "If she calls wrong, draws the same rank or finds the shoe empty, every box that "
            "stayed wins 1 to 1.",
            "If she stands, cards are counted. Fewer than hers loses, as many pushes, and more "
            "wins the difference to 1.",
        ]
