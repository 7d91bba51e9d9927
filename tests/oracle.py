"""Both games, written again from the text of the rules, as plain walks over every card.

Nothing here imports the product. A shoe is a sorted tuple of cards, 2 to 14. A walk returns a
Counter of probabilities by ending; of plays of equal value it takes the first listed.
"""

from collections import Counter
from fractions import Fraction
from functools import cache


def cards_of(counts):
    return tuple(rank for rank, count in enumerate(counts, 2) for _ in range(count))


def deal(shoe, then):
    endings = Counter()
    for card in set(shoe):
        at = shoe.index(card)
        for ending, chance in then(card, shoe[:at] + shoe[at + 1 :]).items():
            endings[ending] += chance * Fraction(shoe.count(card), len(shoe))
    return endings


def mean(endings):
    """An ending is (net result, anything else worth comparing)."""
    return sum(net * chance for (net, _), chance in endings.items())


def ends(net, note=None):
    return Counter({(Fraction(net), note): Fraction(1)})


def card_sharks(counts, levels, pays, switch, tie_wins=False, tie_bet=None, cash_out=None):
    """The note of an ending is (call, tied on an ace) for a tie, and otherwise None."""
    side_loss = tie_bet.stake if tie_bet else 0

    @cache
    def before_call(level, made, card, shoe):
        done = sum(levels[:level]) + made
        plays = []
        if cash_out and cash_out[done] is not None:
            plays.append(ends(cash_out[done] - side_loss))
        plays.append(call(level, made, card, shoe))
        if made == 0 and switch[level]:
            plays.append(deal(shoe, lambda new, rest: call(level, 0, new, rest)))
        return max(plays, key=mean)

    @cache
    def call(level, made, card, shoe):
        number = sum(levels[:level]) + made + 1
        consolation = pays[level - 1] if level else -1

        def turn(higher, new, rest):
            if new == card and not tie_wins:
                table = tie_bet and (tie_bet.ace if card == 14 else tie_bet.non_ace)
                side = tie_bet.stake * table[number - 1] if tie_bet else 0
                return ends(consolation + side, (number, card == 14))
            if new != card and (new > card) != higher:
                return ends(consolation - side_loss)
            if made + 1 < levels[level]:
                return before_call(level, made + 1, new, rest)
            if level + 1 < len(levels):
                return before_call(level + 1, 0, new, rest)
            return ends(pays[level] - side_loss)

        high = deal(shoe, lambda new, rest: turn(True, new, rest))
        low = deal(shoe, lambda new, rest: turn(False, new, rest))
        return max(high, low, key=mean)

    return deal(cards_of(counts), lambda card, rest: before_call(0, 0, card, rest))


@cache
def dealer(card, shoe, lowest=5, highest=10, higher_to=7, first=True):
    """How many more cards she draws before she stands, or None if she fails."""
    if not first and lowest <= card <= highest:
        return Counter({0: Fraction(1)})
    if not shoe:
        return Counter({None: Fraction(1)})
    higher = card <= higher_to if first else card < lowest

    def turn(new, rest):
        if new == card or (new > card) != higher:
            return Counter({None: Fraction(1)})
        later = dealer(new, rest, lowest, highest, higher_to, False)
        return Counter({None if more is None else more + 1: p for more, p in later.items()})

    return deal(shoe, turn)


def catch_a_wave(
    counts, wave_cards, wave_pays, tie_wins, dealer_stands, dealer_higher_to, tie_pays
):
    def stay(held, up, shoe):
        endings = Counter()
        for more, chance in dealer(up, shoe, *dealer_stands, dealer_higher_to).items():
            net = 1 if more is None else -1 if held < more + 1 else held - more - 1
            endings[Fraction(net), None] += chance
        return endings

    @cache
    def box(held, card, up, shoe):
        if held == wave_cards:
            return ends(wave_pays)

        def turn(higher, new, rest):
            right = tie_wins if new == card else (new > card) == higher
            if right:
                return box(held + 1, new, up, rest)
            return ends(tie_pays if new == card else -1)

        high = deal(shoe, lambda new, rest: turn(True, new, rest))
        low = deal(shoe, lambda new, rest: turn(False, new, rest))
        return max(stay(held, up, shoe), high, low, key=mean)

    return deal(
        cards_of(counts), lambda card, rest: deal(rest, lambda up, left: box(1, card, up, left))
    )
