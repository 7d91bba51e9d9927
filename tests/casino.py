"""A Catch a Wave table that writes logs. It follows the rule text, and uses none of the library."""

from random import Random

import pandas as pd

NAMES = dict(zip(range(2, 15), "2 3 4 5 6 7 8 9 10 J Q K A".split(), strict=True))  # noqa: SIM905


def sensible(cards, up, shoe):
    card = cards[-1]
    if 6 <= card <= 10 and (len(cards) > 1 or 5 <= up <= 10):
        return "Stay"
    return "Hi" if card < 8 else "Low"


def reckless(cards, up, shoe):
    return "Hi" if cards[-1] < 10 else "Low"


def flat(shoe, last_net):
    return 10


def is_right(call, card, dealt):
    return dealt > card if call == "Hi" else dealt < card


def table(rounds, seed, *, decks=8, cut=0.75, boxes=1, bet=flat, play=sensible, cheats=0.0):
    """A log of so many rounds. `cut` is the share of each shoe that is dealt, or 0 for one round.

    The dealer spoils a share of the right calls, given by `cheats`, by swapping in a wrong card.
    """
    random, rows, shoe, shoes, net = Random(seed), [], [], 0, 0
    for number in range(rounds):
        if len(shoe) <= 52 * decks * (1 - cut):
            shoe, shoes = random.sample(list(NAMES) * 4 * decks, 52 * decks), shoes + 1
        bets = [bet(shoe, net) for _ in range(boxes)]
        hands, hers = [[shoe.pop()] for _ in bets], [shoe.pop()]
        played = [_box(cards, hers[0], shoe, play, cheats, random) for cards in hands]
        stands = any(pay is None for _, pay in played) and _dealer(hers, shoe)
        for cards, amount, (plays, pay) in zip(hands, bets, played, strict=True):
            if pay is None:
                pay = max(len(cards) - len(hers), -1) if stands else 1
            net = amount * pay
            player, dealer = (" ".join(map(NAMES.get, each)) for each in (cards, hers))
            rows.append((shoes, number, amount, player, dealer, " ".join(plays), net))
    return pd.DataFrame(rows, columns=["shoe", "round", "bet", "player", "dealer", "plays", "net"])


def _box(cards, up, shoe, play, cheats, random):
    """Play one box. Return its plays, and its pay, or None if it stayed."""
    plays = []
    while len(cards) < 7:
        plays.append(call := play(cards, up, shoe))
        if call == "Stay":
            return plays, None
        if is_right(call, cards[-1], shoe[-1]) and random.random() < cheats:
            wrong = [at for at, card in enumerate(shoe) if not is_right(call, cards[-1], card)]
            at = random.choice(wrong or [-1])
            shoe[at], shoe[-1] = shoe[-1], shoe[at]
        cards.append(shoe.pop())
        if not is_right(call, *cards[-2:]):
            return plays, -1
    return plays, 6


def _dealer(hers, shoe):
    """Play the dealer's hand, and return whether she stands."""
    while shoe:
        call = "Hi" if hers[-1] <= 7 else "Low"
        hers.append(shoe.pop())
        if not is_right(call, *hers[-2:]):
            return False
        if 5 <= hers[-1] <= 10:
            return True
    return False
