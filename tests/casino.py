"""Tables of Catch a Wave and Card Sharks that write logs, with the patrons who play at them.

They follow the rule text, and use none of the library. A player is `play(cards, up, shoe)`, and a
bettor is `bet(shoe, last_net)`. The last functions deal the logs that a casino really sends.
"""

from datetime import datetime, timedelta
from random import Random

import pandas as pd

NAMES = dict(zip(range(2, 15), "2 3 4 5 6 7 8 9 10 J Q K A".split(), strict=True))  # noqa: SIM905
COLUMNS = ["shoe", "round", "bet", "player", "dealer", "plays", "net"]


class Shoe(list):
    """The cards left, with the next one last. `on_table` has those dealt in this round."""

    def __init__(self, decks, random):
        super().__init__(random.sample(list(NAMES) * 4 * decks, 52 * decks))
        self.on_table = []

    def deal(self):
        self.on_table.append(self.pop())
        return self.on_table[-1]


def sensible(cards, up, shoe):
    """Play a fixed chart of Catch a Wave. In Card Sharks, where `up` is None, never stay."""
    card = cards[-1]
    if up and 6 <= card <= 10 and (len(cards) > 1 or 5 <= up <= 10):
        return "Stay"
    return "Hi" if card < 8 else "Low"


def reckless(cards, up, shoe):
    return "Hi" if cards[-1] < 10 else "Low"


def by_the_table(cards, up, shoe):
    """Call an 8 by this round's cards, which everyone at the table can see."""
    play = sensible(cards, up, shoe)
    if cards[-1] != 8 or play == "Stay":
        return play
    return "Hi" if sum((card < 8) - (card > 8) for card in shoe.on_table) >= 0 else "Low"


def glimpser(seed, share=0.05):
    """A player who sees the whole of a share of the cards before they are dealt."""
    random = Random(f"glimpses {seed}")

    def play(cards, up, shoe):
        if random.random() >= share:
            return sensible(cards, up, shoe)
        if shoe[-1] == cards[-1]:
            return "Stay" if up else sensible(cards, up, shoe)
        return "Hi" if shoe[-1] > cards[-1] else "Low"

    return play


def hunch_player(seed, share=0.05):
    """A player who sees nothing, and on a share of the cards calls against the odds."""
    random = Random(f"hunches {seed}")

    def play(cards, up, shoe):
        if random.random() >= share or cards[-1] in (2, 14):
            return sensible(cards, up, shoe)
        return "Low" if cards[-1] < 8 else "Hi"

    return play


def flat(shoe, last_net):
    return 10


def true_count(shoe):
    """Catch a Wave's count for each deck left: +1 for a 2 to 4 seen, and -1 for an 8 to 10."""
    return 52 * sum((8 <= card <= 10) - (card <= 4) for card in shoe) / len(shoe)


def one_to_eight(shoe, last_net):
    return 10 * min(max(round(3 * true_count(shoe)), 1), 8)


def after_a_loss(shoe, last_net):
    return 40 if last_net < 0 else 10


def on_good_shoes(shoe, last_net):
    return 50 if true_count(shoe) >= 1 else 0


def is_right(call, card, dealt):
    return dealt > card if call == "Hi" else dealt < card


def table(rounds, seed, *, decks=8, cut=0.75, boxes=1, bet=flat, play=sensible, cheats=0.0):
    """A log of Catch a Wave. `cut` is the share of each shoe that is dealt, or 0 for one round.

    `bet` and `play` serve every box, or are lists with one for each. The dealer spoils a share of
    the right calls, given by `cheats`, by swapping in a wrong card.
    """
    random, rows, shoe, shoes, nets = Random(seed), [], [], 0, [0] * boxes
    bettors, players = (each if isinstance(each, list) else [each] * boxes for each in (bet, play))
    for number in range(rounds):
        if len(shoe) <= 52 * decks * (1 - cut):
            shoe, shoes = Shoe(decks, random), shoes + 1
        shoe.on_table.clear()
        bets = [bettor(shoe, net) for bettor, net in zip(bettors, nets, strict=True)]
        hands, hers = [[shoe.deal()] for _ in bets], [shoe.deal()]
        played = [
            _box(cards, hers[0], shoe, player, cheats, random)
            for cards, player in zip(hands, players, strict=True)
        ]
        stands = any(pay is None for _, pay in played) and _dealer(hers, shoe)
        for box, (cards, (plays, pay)) in enumerate(zip(hands, played, strict=True)):
            if pay is None:
                pay = max(len(cards) - len(hers), -1) if stands else 1
            nets[box] = bets[box] * pay
            hand = _written(cards), _written(hers), " ".join(plays)
            rows.append((shoes, number, bets[box], *hand, nets[box]))
    return pd.DataFrame(rows, columns=COLUMNS)


def sharks_table(rounds, seed, *, decks=6, cut=0, boxes=1, play=sensible, top_pay=3):
    """A log of Card Sharks, in which each box switches a 5 to a jack. The rules pay up to 3."""
    random, rows, shoe, shoes = Random(seed), [], [], 0
    for number in range(rounds):
        if len(shoe) <= 52 * decks * (1 - cut):
            shoe, shoes = Shoe(decks, random), shoes + 1
        shoe.on_table.clear()
        for cards in [[shoe.deal()] for _ in range(boxes)]:
            plays, levels = _sharks_box(cards, shoe, play)
            net = 10 * (-1, 1, top_pay)[levels]
            rows.append((shoes, number, 10, _written(cards), "", " ".join(plays), net))
    return pd.DataFrame(rows, columns=COLUMNS).drop(columns="dealer")


def _written(cards):
    return " ".join(map(NAMES.get, cards))


def _sharks_box(cards, shoe, play):
    """Play one box of Card Sharks. Return its plays, and the number of levels that it passed."""
    plays = []
    for level in range(2):
        plays.append("Switch" if 5 <= cards[-1] <= 11 else "Keep")
        if plays[-1] == "Switch":
            cards.append(shoe.deal())
        for _ in range(3):
            plays.append(play(cards, None, shoe))
            cards.append(shoe.deal())
            if not is_right(plays[-1], *cards[-2:]):
                return plays, level
    return plays, 2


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
        cards.append(shoe.deal())
        if not is_right(call, *cards[-2:]):
            return plays, -1
    return plays, 6


def _dealer(hers, shoe):
    """Play the dealer's hand, and return whether she stands."""
    while shoe:
        call = "Hi" if hers[-1] <= 7 else "Low"
        hers.append(shoe.deal())
        if not is_right(call, *hers[-2:]):
            return False
        if 5 <= hers[-1] <= 10:
            return True
    return False


def one_box_of_three(rounds, seed, **options):
    """The log of one box, at a table where the dealer also drew for two that are not logged."""
    log = table(rounds, seed, boxes=3, **options)
    return log[seed % 3 :: 3].drop(columns="round").reset_index(drop=True)


def eights_by_the_table(rounds, seed):
    """Three boxes of Card Sharks that call the 8 by the table's cards, shuffled every round."""
    return sharks_table(rounds, seed, boxes=3, play=by_the_table).drop(columns="shoe")


def cards_alone(rounds, seed):
    """Card Sharks with nothing but its cards, so that no switch is written."""
    return sharks_table(rounds, seed)[["player"]]


def overpaid(rounds, seed):
    """A fair deal of Card Sharks, by a dealer who pays 4 to 1 for 3 to 1."""
    return sharks_table(rounds, seed, top_pay=4)


def three_patrons(rounds, seed):
    """Catch a Wave, newest first and past midnight. P102 counts at box 4, between two who don't."""
    log = table(rounds, seed, boxes=3, bet=[after_a_loss, one_to_eight, flat])
    start = datetime(2025, 3, 7, 21, 30)
    log.insert(0, "time", [str(start + timedelta(seconds=50 * n)) for n in log["round"]])
    log.insert(3, "box", [2, 4, 5] * rounds)
    log.insert(4, "patron", ["P101", "P102", "P103"] * rounds)
    return log[::-1].reset_index(drop=True)


def sits_in(rounds, seed):
    """The hands of one who watches two others play so many rounds, and bets only on good shoes."""
    log = table(rounds, seed, boxes=3, bet=[flat, flat, on_good_shoes])[2::3]
    return log[log["bet"] > 0].drop(columns="round").reset_index(drop=True)
