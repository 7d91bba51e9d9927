"""Games whose hands are long, written as their authors would, with no help for the solver."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from analyzer import CatchAWave, Choose, Draw, Game, Rank, Settle, Wager

SIDES = "Andar", "Bahar"


@dataclass(frozen=True, kw_only=True)
class AndarBahar(Game):
    """Cards go to each side in turn until one has the first card's rank. Here they are counted."""

    side: str = "Andar"
    decks = 1

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: (card, 0), dealer=True)
        rank, dealt = state
        match = Settle(SIDES[dealt % 2])
        onward = match if dealt == 48 else (rank, dealt + 1)  # only that rank is left by then
        return Draw(lambda card: match if card == rank else onward, dealer=True)

    def wagers(self):
        pay = Fraction(9, 10) if self.side == "Andar" else 1
        return {"main": Wager(dict.fromkeys(SIDES, -1) | {self.side: pay})}


class CyclingAndarBahar(AndarBahar):
    def step(self, state):
        if state == "deal":
            return super().step(state)
        rank, turn = state
        match = Settle(SIDES[turn])
        onward = rank, 1 - turn
        return Draw(lambda card: match if card == rank else onward, dealer=True, empty=match)


class NoShortcut(CatchAWave):
    """Catch a Wave as a user would write it, with no closed form for its dealer."""

    def step(self, state):
        step = super().step(state)
        return replace(step, shortcut=None) if isinstance(step, Draw) else step


class Hand(NamedTuple):
    hard: int = 0  # aces as 1
    has_ace: bool = False

    def plus(self, card):
        hard = self.hard + min(card.aces_low, 10)
        return Hand(hard, (self.has_ace or card == Rank.ACE) and hard <= 11)

    @property
    def total(self):
        return self.hard + 10 * self.has_ace


class Playing(NamedTuple):
    up: Hand
    hand: Hand
    cards: int  # counted as far as 3


class Hitting(NamedTuple):
    at: Playing
    doubled: bool


class Dealing(NamedTuple):
    total: int  # the player's: 16 for any less, and 22 for a blackjack
    stake: int
    hers: Hand
    is_second: bool


@dataclass(frozen=True, kw_only=True)
class Blackjack(Game):
    """No splits. She stands on soft 17, and her blackjack takes only the first bet."""

    blackjack_pays: Fraction = Fraction(3, 2)
    decks = 8

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: Playing(Hand().plus(card), Hand(), 0), dealer=True)
        if isinstance(state, Dealing):
            return Draw(lambda card: self.she_draws(state, card), dealer=True, dealers_turn=True)
        if isinstance(state, Hitting):
            return Draw(lambda card: self.hit(*state, card))
        up, hand, cards = state
        if cards < 2:
            return Draw(lambda card: self.hit(state, False, card))
        plays = {"Stand": Dealing(max(hand.total, 16), 1, up, True), "Hit": Hitting(state, False)}
        if cards == 2:
            plays["Double"] = Hitting(state, True)
        name = f"{'soft' if hand.has_ace else 'hard'} {hand.total}"
        return Choose(plays, cell={"cards": cards, "hand": name, "dealer": up.total})

    def hit(self, at, doubled, card):
        hand, stake = at.hand.plus(card), 1 + doubled
        if at.cards == 1 and hand.total == 21:
            return Dealing(22, 1, at.up, True)
        if hand.total > 21 and not doubled:
            return Settle("Bust")
        if doubled:  # a doubled bust still waits, since her blackjack would take only one bet
            return Dealing(0 if hand.total > 21 else max(hand.total, 16), stake, at.up, True)
        return Playing(at.up, hand, min(at.cards + 1, 3))

    def she_draws(self, state, card):
        total, stake, hers = state.total, state.stake, state.hers.plus(card)
        if state.is_second and hers.total == 21:
            return Settle("Push" if total == 22 else "Lose")
        if total in (0, 22):
            return Settle("Blackjack" if total else "Bust", stake=stake)
        if hers.total < 17:
            return Dealing(total, stake, hers, False)
        if hers.total == total:
            return Settle("Push", stake=stake)
        return Settle("Lose" if total < hers.total <= 21 else "Win", stake=stake)

    def wagers(self):
        pays = {"Blackjack": self.blackjack_pays, "Win": 1, "Push": 0, "Lose": -1, "Bust": -1}
        return {"main": Wager(pays)}
