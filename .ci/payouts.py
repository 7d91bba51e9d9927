"""What each game pays, from the cards on the screen and the plays made, as docs/games.md has it.

Nothing here comes from the package. Each function takes a box's cards, its plays and the dealer's
cards, and gives each wager's net result per unit.
"""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple


class Card(NamedTuple):
    rank: int  # 2 to 14
    suit: str

    @property
    def ace_low(self):
        return 1 if self.rank == 14 else self.rank


def right(call, old, new):
    return new.rank > old.rank if call == "Hi" else new.rank < old.rank


def card_sharks(cards, plays, dealer):
    """With the example Tie table."""
    calls = 0
    drawing = [play for play in plays if play != "Keep"]
    for play, (old, new) in zip(drawing, pairwise(cards), strict=True):
        if play == "Switch":
            continue
        if not right(play, old, new):
            ties = (2, 5, 6, 8, 15, 25) if new.rank == 14 else (1, 2, 3, 4, 5, 8)
            tie = ties[calls] if new.rank == old.rank else -1
            return {"main": 1 if calls >= 3 else -1, "tie": tie}
        calls += 1
    assert calls == 6
    return {"main": 3, "tie": -1}


def catch_a_wave(cards, plays, dealer):
    calls = [play for play in plays if play != "Stay"]
    for call, (old, new) in zip(calls, pairwise(cards), strict=True):
        if not right(call, old, new):
            return {"main": -1}
    if len(cards) == 7:
        return {"main": 6}
    assert len(dealer) > 1
    for old, new in pairwise(dealer):
        if not right("Hi" if old.rank <= 7 else "Low", old, new):
            return {"main": 1}
    assert 5 <= dealer[-1].rank <= 10
    return {"main": max(len(cards) - len(dealer), -1)}


def red_dog(cards, plays, dealer):
    low, high = sorted(card.rank for card in cards[:2])
    if high - low == 1:
        assert len(cards) == 2
        return {"main": 0}
    (third,) = cards[2:]
    if low == high:
        return {"main": 11 if third.rank == low else 0}
    stake = 2 if plays == ["Raise"] else 1
    pay = {1: 5, 2: 4, 3: 2}.get(high - low - 1, 1)
    return {"main": stake * pay if low < third.rank < high else -stake}


def casino_war(cards, plays, dealer):
    assert len(cards) == len(dealer) == (2 if plays == ["War"] else 1)
    if cards[0].rank != dealer[0].rank:
        return {"main": 1 if cards[0].rank > dealer[0].rank else -1, "tie": -1}
    if plays == ["Surrender"]:
        return {"main": Fraction(-1, 2), "tie": 10}
    return {"main": 1 if cards[1].rank >= dealer[1].rank else -2, "tie": 10}


def dragon_tiger(cards, plays, dealer):
    (dragon,), (tiger,) = cards, dealer
    tied = dragon.rank == tiger.rank
    won = 1 if dragon.ace_low > tiger.ace_low else -1
    return {
        "main": Fraction(-1, 2) if tied else won,
        "tiger": Fraction(-1, 2) if tied else -won,
        "tie": 8 if tied else -1,
        "suited_tie": 50 if dragon == tiger else -1,
        "big": 1 if dragon.ace_low > 7 else -1,
        "small": 1 if dragon.ace_low < 7 else -1,
    }


def ride_the_bus(cards, plays, dealer):
    calls = [play for play in plays if play != "Cash out"]
    for number, (call, card) in enumerate(zip(calls, cards, strict=True)):
        if number == 0:
            answer = "Red" if card.suit in "♥♦" else "Black"
        elif number == 1:
            answer = "Higher" if card.rank >= cards[0].rank else "Lower"
        elif number == 2:
            low, high = sorted(each.rank for each in cards[:2])
            answer = "Inside" if low <= card.rank <= high else "Outside"
        else:
            answer = {"♠": "Spades", "♥": "Hearts", "♣": "Clubs", "♦": "Diamonds"}[card.suit]
        if call != answer:
            return {"main": -1}
    return {"main": (2, 3, 4, 20)[len(calls) - 1] - 1}


def hilo(cards, plays, dealer):
    back = Fraction(99, 100)
    calls = [play for play in plays if play != "Cash out"]
    for call, (old, new) in zip(calls, pairwise(cards), strict=True):
        winners = set()
        if "Higher" in call:
            winners.update(range(old.ace_low + 1, 14))
        if "Lower" in call:
            winners.update(range(1, old.ace_low))
        if "same" in call.lower():
            winners.add(old.ace_low)
        if new.ace_low not in winners:
            return {"main": -1}
        back *= Fraction(13, len(winners))
    return {"main": back - 1}
