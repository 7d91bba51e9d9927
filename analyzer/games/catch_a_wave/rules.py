"""Catch a Wave: call your way to more cards than the dealer, or to a wave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple, get_args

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
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.games.catch_a_wave.dealer.shortcut import DealerShortcut
from analyzer.games.catch_a_wave.wording import (
    FACE_DOWN,
    card_limit,
    if_she_fails,
    if_she_stands,
    result,
    when_she_fails,
)
from analyzer.rules.game import Choose, Draw, Game, Settle, State, Step
from analyzer.rules.pays import Pay, Wager, exact, spell
from analyzer.support.checks import flag, listed, whole
from analyzer.support.wording import counted, either

STAY = "Stay"
WAVE, WRONG, TIE = "Catch a wave", "Wrong call", "Tie"
DEALER_FAILS, PUSH, FEWER = "Dealer fails", "Push", "Fewer cards than the dealer"
DEALER_TIES = "Dealer ties"
DealerTie = Literal["fail", "push", "redraw"]
MOST_WAVE_CARDS, MOST_DEALER_CARDS = 30, 60
MOST_COUNTED = 20  # The dealer's cards are counted so far, unless the player holds as many.

# Cards that end a hand alike share one Settle, so that the rules are read sooner.
_settle = lru_cache(maxsize=256)(Settle)


def showdown(held: int, hers: int | None) -> str:
    """The usual outcome of a box that stayed, when the dealer stands on `hers` cards, or fails."""
    if hers is None:
        return DEALER_FAILS
    if held > hers:
        return f"Win by {counted(held - hers, 'card')}"
    return PUSH if held == hers else FEWER


def _usual_pay(held: int, hers: int | None) -> int:
    return 1 if hers is None else max(held - hers, -1)


class Showdown(NamedTuple):
    """One way for a box that stayed to end against the dealer, with its pay."""

    outcome: str
    usual: str  # the outcome's name, were it paid as usual
    pay: Pay


class Dealing(NamedTuple):
    """The state in which a first card is due: the dealer's, if it is face up, and the player's."""

    dealer: Rank | None


class Holding(NamedTuple):
    """The state in which the player holds `held` cards, the last being `card`, and must choose."""

    held: int
    card: Rank
    dealer: Rank | None  # This is None while her card is face down.


class Calling(NamedTuple):
    """The state in which the player has called, and the next card is due."""

    held: int
    card: Rank
    dealer: Rank | None
    call: str


class DealerTurningUp(NamedTuple):
    """The state in which the player has stayed on `held` cards, and her card is still face down."""

    held: int


class DealerDrawing(NamedTuple):
    """The state in which the player has stayed on `held` cards, and the dealer is due a card."""

    held: int
    card: Rank  # the dealer's current card
    hers: int  # Her cards are counted only as far as it matters, so these states cycle.


@dataclass(frozen=True, kw_only=True, repr=False)
class CatchAWave(Game):
    """The game of Catch a Wave, as one box plays it.

    The dealer's first call is higher on cards up to `dealer_higher_to`. After it she stands on
    the ranks from `dealer_stands[0]` to `dealer_stands[1]`, or once she has `dealer_cards` cards.
    `dealer_tie` says what happens if she draws the same rank, and `dealer_face_up` whether the
    player sees her first card. `tie_wins` and `tie_pays` are for the player's tie alone. For other
    pays against the dealer, override `showdown_pays`.

    >>> CatchAWave(wave_pays="31:5") == CatchAWave(wave_pays=6.2)
    True
    """

    wave_cards: int = 7
    wave_pays: Fraction = Fraction(6)
    tie_wins: bool = False
    dealer_stands: tuple[Rank, Rank] = (Rank.FIVE, Rank.TEN)
    dealer_higher_to: Rank = Rank.SEVEN
    tie_pays: Fraction = Fraction(-1)
    dealer_tie: DealerTie = "fail"
    dealer_cards: int | None = None
    dealer_face_up: bool = True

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
        exact("tie_pays", self.tie_pays, least=-1)
        if flag("tie_wins", self.tie_wins) and self.tie_pays != -1:
            raise ValueError("a tie that is a right call is never paid: drop tie_pays or tie_wins")
        band = tuple(map(Rank.parse, listed("dealer_stands", self.dealer_stands, "(5, 10)")))
        if len(band) != 2 or band[0] > band[1]:
            raise ValueError(
                f"dealer_stands must be her lowest and highest standing ranks, such as (5, 10), "
                f"not {self.dealer_stands!r}"
            )
        Rank.parse(self.dealer_higher_to)
        if self.dealer_tie not in (ties := get_args(DealerTie)):
            known = either(list(map(repr, ties)))
            raise ValueError(f"dealer_tie must be {known}, not {self.dealer_tie!r}")
        if self.dealer_cards is not None:
            whole("dealer_cards", self.dealer_cards, 2, MOST_DEALER_CARDS)
        flag("dealer_face_up", self.dealer_face_up)

    def showdown_pays(self, held: int, hers: int | None) -> Pay:
        """The pay of a box that stayed on `held` cards, when the dealer stands on `hers` cards.

        `hers` is None if she fails. Her cards are counted as far as 20.

        >>> game = CatchAWave()
        >>> game.showdown_pays(5, 2), game.showdown_pays(2, 5), game.showdown_pays(2, None)
        (3, -1, 1)
        """
        return _usual_pay(held, hers)

    def _showdowns(self, held: int) -> list[Showdown]:
        """The showdowns of a box of `held` cards: the dealer fails, or stands on 2, 3, ... cards.

        The last is for any longer hand of hers too.
        """
        counts = [None, *range(2, max(MOST_COUNTED, held + 1) + 1)]
        pays = [self.showdown_pays(held, hers) for hers in counts]
        while len(pays) > held + 1 and pays[-1] == pays[-2]:
            pays.pop()
        found = []
        for hers, pay in zip(counts, pays, strict=False):
            outcome = usual = showdown(held, hers)
            if pay != _usual_pay(held, hers):
                more = " or more" if hers == len(pays) else ""
                outcome += (
                    f", {held} against {hers}{more}"
                    if hers
                    else f", against {counted(held, 'card')}"
                )
            found.append(Showdown(outcome, usual, pay))
        return found

    def _outcomes(self, held: int) -> tuple[str, ...]:
        return tuple(each.outcome for each in self._showdowns(held))

    def start(self) -> State:
        # The dealer's card is dealt first. The order changes no chance, and a card that is
        # never forgotten lets an engine solve thirteen small games in place of one large one.
        return Dealing(None)

    def step(self, state: Dealing | Holding | Calling | DealerTurningUp | DealerDrawing) -> Step:
        match state:
            case Dealing(up):
                if up is None and self.dealer_face_up:
                    return Draw(Dealing, dealer=True)
                return Draw(lambda first: Holding(1, first, up))
            case Holding(held, card, dealer):
                stayed = DealerDrawing(held, dealer, hers=1) if dealer else DealerTurningUp(held)
                plays: dict[str, State] = {STAY: stayed}
                plays |= {call: Calling(held, card, dealer, call) for call in (HI, LOW)}
                return Choose(
                    plays,
                    cell={"held": held, "card": card} | ({"dealer": dealer} if dealer else {}),
                    stage={"Cards held": f"{held} of {self.wave_cards}"},
                    face_down=not self.dealer_face_up,
                )
            case Calling(_, card, _, call):
                return Draw(
                    lambda dealt: self._turn_over(state, dealt),
                    right=lambda dealt: is_right(call, card, dealt, self.tie_wins),
                    says=lambda dealt: call_in_words(call, card, dealt),
                )
            case DealerTurningUp(held):
                # Nobody has seen her card, so dealing it only now changes no chance.
                return Draw(
                    lambda up: DealerDrawing(held, up, hers=1),
                    dealer=True,
                    dealers_turn=True,
                    empty=Settle(self._outcomes(held)[0]),
                )
            case DealerDrawing(held, card, hers):
                outcomes, call = self._outcomes(held), self._house_way.call(card, hers)
                return Draw(
                    lambda dealt: self._dealer_turns_over(state, dealt, outcomes),
                    dealer=True,
                    dealers_turn=True,
                    shortcut=self._shortcut() if hers == 1 else None,
                    empty=Settle(outcomes[0]),
                    call=call,
                    right=lambda dealt: is_right(call, card, dealt),
                    says=lambda dealt: self._dealers_card_in_words(state, dealt),
                    discarded=lambda dealt: dealt == card and self.dealer_tie == "redraw",
                )

    def _turn_over(self, state: Calling, dealt: Rank) -> State:
        """The state that follows when a card is dealt to the player's call."""
        if not is_right(state.call, state.card, dealt, self.tie_wins):
            return _settle(TIE if dealt == state.card else WRONG)
        held = state.held + 1
        return _settle(WAVE) if held == self.wave_cards else Holding(held, dealt, state.dealer)

    def _dealer_turns_over(
        self, state: DealerDrawing, dealt: Rank, outcomes: Sequence[str]
    ) -> State:
        """The state that follows the dealer's next card. `outcomes` are the box's showdowns."""
        held, card, hers = state
        house_way = self._house_way
        if dealt == card and self.dealer_tie != "fail":
            return state if self.dealer_tie == "redraw" else Settle(DEALER_TIES)
        if not is_right(house_way.call(card, hers), card, dealt):
            return _settle(outcomes[0])
        if house_way.stands(dealt, hers + 1):
            return _settle(outcomes[min(hers, len(outcomes) - 1)])
        return DealerDrawing(held, dealt, min(hers + 1, self.dealer_cards or len(outcomes)))

    def _dealers_card_in_words(self, state: DealerDrawing, dealt: Rank) -> str:
        held, card, hers = state
        call = self._house_way.call(card, hers)
        if dealt == card and self.dealer_tie != "fail":
            then = "discards it, and calls again" if self.dealer_tie == "redraw" else "it is a push"
            return f"The dealer draws another {dealt}, and {then}."
        if not (is_right(call, card, dealt) and self._house_way.stands(dealt, hers + 1)):
            return call_in_words(call, card, dealt, "The dealer")
        cards = "more cards than" if hers >= held else f"{hers + 1} cards to"
        return f"The dealer stands on the {dealt}, with {cards} your {held}."

    def _shortcut(self) -> DealerShortcut | None:
        """The dealer's closed form, where it holds. Any other dealer is solved from her steps."""
        if self.dealer_tie != "fail" or not DealerShortcut.serves(self._house_way):
            return None
        outcomes = tuple(map(self._outcomes, range(1, self.wave_cards)))
        return DealerShortcut(self._house_way, outcomes)

    @property
    def _house_way(self) -> HouseWay:
        return HouseWay(*self.dealer_stands, self.dealer_higher_to, self.dealer_cards)

    def wagers(self) -> Mapping[str, Wager]:
        wins = [showdown(held, 2) for held in range(self.wave_cards - 1, 2, -1)]
        by_name: dict[str, dict[str, Pay]] = {
            name: {} for name in (*wins, DEALER_FAILS, PUSH, FEWER)
        }
        for held in range(self.wave_cards - 1, 0, -1):
            for outcome, usual, pay in self._showdowns(held):
                by_name[usual][outcome] = pay
        pays: dict[str, Pay] = {WAVE: self.wave_pays}
        lines: dict[str, str] = {}
        for usual, paid in by_name.items():
            # A wave of two cards leaves no push, but its outcome is still listed.
            pays |= paid or {usual: 0}
            if len(set(paid.values())) == 1:
                lines |= dict.fromkeys(paid, usual)
            elif usual in paid:
                lines[usual] = f"{usual}, otherwise"
        if self.dealer_tie == "push":
            pays[DEALER_TIES] = 0
        return {"main": Wager(pays | {WRONG: -1, TIE: self.tie_pays}, lines=lines)}

    def describe(self) -> list[str]:
        lowest, highest = self.dealer_stands
        pays = next(iter(self.wagers().values())).pays  # A subclass may have changed these pays.
        paid = {
            held: [
                pays.get(each.outcome, exact("a pay", each.pay)) for each in self._showdowns(held)
            ]
            for held in range(1, self.wave_cards)
        }
        calls = calls_in_words(self.tie_wins, "loses the box at once")
        if pays[WRONG] != -1 or not (self.tie_wins or pays[TIE] == -1):
            calls = (
                "A right call makes the new card the current one. On a wrong call the box "
                f"{result(pays[WRONG])} at once. The same rank (a tie) "
            ) + (
                "counts as right." if self.tie_wins else f"ends it too, and it {result(pays[TIE])}."
            )
        fails = if_she_fails({held: row[0] for held, row in paid.items()})
        stands = if_she_stands({held: row[1:] for held, row in paid.items()})
        return [
            CARDS_IN_WORDS,
            f"A player may bet on up to {self.boxes} boxes. Each box gets one card face up, and "
            + ("so does the dealer." if self.dealer_face_up else FACE_DOWN),
            "Box by box, the player chooses Stay, Hi or Low, and may stay on the first card. "
            + calls,
            f"Reaching {self.wave_cards} cards catches a wave, which is paid "
            f"{spell(pays[WAVE])} to 1 at once.",
            "If any box has stayed, the dealer plays. She must draw once, calling higher if her "
            f"card is {self.dealer_higher_to} or less and lower otherwise. After that she stands "
            f"on {lowest} to {highest}, calls higher on any lower card and lower on any higher "
            f"one. {card_limit(self.dealer_cards)}",
            when_she_fails(self.dealer_tie, fails, pays.get(DEALER_TIES, Fraction(0))),
            f"If she stands, cards are counted. {stands}.",
        ]
