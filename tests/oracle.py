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
def dealer(card, shoe, lowest=5, highest=10, higher_to=7, first=True, tie="fail", room=None):
    """How many more cards she keeps before she stands; None if she fails; or "push".

    `room` is how many more she may keep.
    """
    if room == 0 or (not first and lowest <= card <= highest):
        return Counter({0: Fraction(1)})
    if not shoe:
        return Counter({None: Fraction(1)})
    higher = card <= higher_to if first else card < lowest

    def turn(new, rest):
        if new == card and tie == "push":
            return Counter({"push": Fraction(1)})
        if new == card and tie == "redraw":
            return dealer(card, rest, lowest, highest, higher_to, first, tie, room)
        if new == card or (new > card) != higher:
            return Counter({None: Fraction(1)})
        later = dealer(new, rest, lowest, highest, higher_to, False, tie, room and room - 1)
        return Counter({m + 1 if isinstance(m, int) else m: p for m, p in later.items()})

    return deal(shoe, turn)


def catch_a_wave(
    counts,
    wave_cards,
    wave_pays,
    tie_wins,
    dealer_stands,
    dealer_higher_to,
    tie_pays,
    dealer_tie="fail",
    dealer_cards=None,
    dealer_face_up=True,
):
    def stay(held, up, shoe):
        if up is None:  # Her card is one of those that the player has not seen.
            return deal(shoe, lambda hers, rest: stay(held, hers, rest))
        endings, room = Counter(), dealer_cards and dealer_cards - 1
        ends_so = dealer(up, shoe, *dealer_stands, dealer_higher_to, True, dealer_tie, room)
        for more, chance in ends_so.items():
            if more in (None, "push"):
                net = 1 if more is None else 0
            else:
                net = -1 if held < more + 1 else held - more - 1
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

    if not dealer_face_up:
        return deal(cards_of(counts), lambda card, rest: box(1, card, None, rest))
    return deal(
        cards_of(counts), lambda card, rest: deal(rest, lambda up, left: box(1, card, up, left))
    )
