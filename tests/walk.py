"""Any game, walked over every card of a real shoe, straight from its steps.

It knows nothing of kinds, and by default remembers nothing, so it can't mistake one state for
another. A shoe is a tuple of cards; of plays of equal value the first is made.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

from analyzer import Card, Choose, Rank, Settle

DECK = tuple(Card(f"{rank}{suit}") for rank in Rank for suit in "shcd")


def ranks_of(shoe):
    return tuple(rank for rank in Rank for _ in range(shoe.count(rank)))


def net(wagers, ending):
    main, *sides = wagers.values()
    pay = main.pays[ending.outcome] if ending.pay is None else ending.pay
    return pay * ending.stake + sum(side.stake * side.pays[ending.outcome] for side in sides)


def mean(game, endings):
    wagers = game.wagers()
    return sum(net(wagers, ending) * chance for ending, chance in endings.items())


def walker(game, follow=None, remember=False, put_back=False):
    """A function from a state and the cards left to the chance of each `Settle`."""
    wagers = game.wagers()
    worth = cache(lambda ending: net(wagers, ending))

    def walk(state, cards):
        step = state if isinstance(state, Settle) else game.step(state)
        if isinstance(step, Settle):
            return {step: Fraction(1)}
        if isinstance(step, Choose):
            if follow:
                return onward(step.plays[follow(step, cards)], cards)
            options = [onward(after, cards) for after in step.plays.values()]
            return max(options, key=lambda found: sum(worth(e) * p for e, p in found.items()))
        if not cards:
            return onward(step.empty, cards)
        endings = Counter()
        for card, count in Counter(cards).items():
            at = cards.index(card)
            shown = card.rank if isinstance(card, Card) and not step.suits else card
            rest = cards if put_back else cards[:at] + cards[at + 1 :]
            for ending, chance in onward(step.after(shown), rest).items():
                endings[ending] += chance * count
        return {ending: total / len(cards) for ending, total in endings.items()}

    known = {}

    def remembered(state, cards):
        if (key := (repr(state), cards)) not in known:  # a repr shows every type
            known[key] = walk(state, cards)
        return known[key]

    onward = remembered if remember else walk
    return onward


def distribution(game, cards, follow=None, remember=True, put_back=False):
    wagers, nets = game.wagers(), Counter()
    for ending, p in walker(game, follow, remember, put_back)(game.start(), cards).items():
        nets[net(wagers, ending)] += p
    return dict(nets)
