"""A log, traced round by round: which cards were left, and how each hand can have been played."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple

from analyzer.auditing.log import Log, Row
from analyzer.auditing.unseen import Shown, Unseen, kinds_of
from analyzer.cards.card import Card, Face
from analyzer.cards.kinds import Stock
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Counts, Shoe, less
from analyzer.results.summary import wager_words
from analyzer.rules.flow import START, Flow, alike_groups
from analyzer.rules.hands import HandReader, Impossible, Reading, Written
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import either

DEALER = -1
Slot = tuple[int, int]
"""A slot is where a card lies: its box, or DEALER, and the number of cards there before it."""

# Writing an amount as a float may move it by this much of a cent.
SLACK = Fraction(1, 10**6)


@dataclass
class TracedHand:
    """One row of a log, held to the rules: the ways it can have been played, or its fault."""

    index: int  # the row's place in the log, from 0
    row: Row
    cards: list[Shown]  # the player's cards, less any that the shoe no longer held
    readings: list[Reading] = field(default_factory=list)
    fault: str = ""
    net: Fraction | None = None
    first_seen: int = 0  # how many of the round's cards were out when this box's turn came


class TracedRound(NamedTuple):
    """One round of a log: its hands, the order of its cards, and the cards left at each."""

    hands: list[TracedHand]
    order: dict[Slot, int]  # each card's place in the dealing
    cards: list[Shown]  # the round's cards, in the order dealt
    stocks: list[Stock]  # the cards left before each card, and after the last
    ranks: Counts  # the cards left of each rank, and the jokers, before the round


class Tracer:
    """Traces a log through its game's rules, and keeps count of the cards left in each shoe.

    A log whose words can't be read as hands of this game is refused when the tracer is made.
    """

    def __init__(self, rules: Rulebook, log: Log, shoe: Shoe) -> None:
        self.rules, self.flow, self.log = rules, rules.flow, log
        self.reader, self.unseen = HandReader(rules), Unseen(rules.flow.kinds, shoe)
        self.wagers_bet = [
            n for n in range(len(rules.wagers)) if any(r.stakes[n] for r in log.rows)
        ]
        self._pays_due = cache(self._find_pays_due)
        needs_suits = _suits_matter(rules, self.wagers_bet)
        for index, row in enumerate(log.rows):
            try:
                self._check(row, needs_suits)
            except ValueError as error:
                raise ValueError(f"{log.where(index)}: {error}") from None

    def _check(self, row: Row, needs_suits: bool) -> None:
        """Refuse a row that has a word that is no play, or a card without a suit that it needs."""
        self.reader.phrases(row.plays)
        self._phrased(row.player)
        for card in (*row.player, *row.dealer) if needs_suits else ():
            if not isinstance(card, Card | str):
                raise ValueError(
                    f"the {card} needs its suit, which bears on these bets: write {card}s"
                )

    def _phrased(self, player: Sequence[Face | str]) -> list[Face | str]:
        """The player's cards as written, with each run of words among them cut into plays."""
        found: list[Face | str] = []
        for is_words, group in groupby(player, lambda each: isinstance(each, str)):
            run = list(group)
            found += self.reader.phrases(tuple(map(str, run))) if is_words else run
        return found

    def rounds(self) -> Iterator[TracedRound]:
        """Each round of the log in turn. The shoe is shuffled wherever the log starts a new one."""
        shoe = 0
        for _, rows in groupby(enumerate(self.log.rows), lambda pair: pair[1].round):
            hands = [TracedHand(index, row, []) for index, row in rows]
            if hands[0].row.shoe != shoe:
                shoe = hands[0].row.shoe
                self.unseen.shuffle()
            yield self._round(hands)

    def _round(self, hands: list[TracedHand]) -> TracedRound:
        """Trace one round. The dealer's hand is taken to be the one that most of its rows give."""
        unseen = self.unseen
        stock, ranks = Stock(tuple(unseen.counts), unseen.full.put_back), tuple(unseen.ranks)
        written = Counter(hand.row.dealer for hand in hands).most_common(1)[0][0]
        hers = self._take(written, hands)
        for hand in hands:
            hand.cards = self._take(hand.row.player, [hand])
            if hand.row.dealer != written:
                hand.fault = (
                    "The dealer's hand is not as on the round's other rows: give it on each"
                )
        for hand in hands:
            if not hand.fault:
                self._read(hand, hers)
        _hold_the_dealer_to_her_cards(hands, len(hers))
        for hand in hands:
            self._settle(hand)
        order = _order(self.flow, hands, hers)
        cards = [(hers if box == DEALER else hands[box].cards)[n] for box, n in order]
        stocks = [stock]
        for card in cards:
            stocks.append(stock if stock.put_back else Stock(less(stocks[-1].counts, card.kind)))
        return TracedRound(hands, order, cards, stocks, ranks)

    def _take(self, faces: Sequence[Face | str], hands: list[TracedHand]) -> list[Shown]:
        """Count some cards out of the shoe. One that it no longer holds is a fault of `hands`."""
        cards = []
        for face in faces:
            try:
                if not isinstance(face, str):
                    cards.append(self.unseen.take(face))
            except Impossible as fault:
                for hand in hands:
                    hand.fault = str(fault)
        return cards

    def _read(self, hand: TracedHand, hers: list[Shown]) -> None:
        """Give a hand its readings, or a fault if it has none. `hers` are the dealer's cards."""
        kinds = (card.kind for card in hand.cards)
        player = [
            each if isinstance(each, str) else next(kinds)
            for each in self._phrased(hand.row.player)
        ]
        plays, is_empty = self.reader.phrases(hand.row.plays), not any(self.unseen.counts)
        try:
            written = Written(player, [card.kind for card in hers], plays, is_empty)
            hand.readings = self.reader.readings(written)
        except Impossible as fault:
            hand.fault = str(fault)
        except ValueError as error:
            raise ValueError(f"{self.log.where(hand.index)}: {error}") from None

    def _settle(self, hand: TracedHand) -> None:
        """Check a hand's net against the rules, or work it out if the log gives none.

        The payout is never used to tell the plays, since it might be wrong.
        """
        dues = {r.ending: self._pays_due(hand.row.stakes, r.ending) for r in hand.readings}
        hand.net, amounts = hand.row.net, sorted({due for due, _, _ in dues.values()})
        if hand.fault or not dues:
            return
        if hand.net is None:
            hand.net = amounts[0] if len(amounts) == 1 else None
        elif not any(least <= hand.net <= most for _, least, most in dues.values()):
            named = {f"{_amount(dues[n][0])} ({self.flow.endings[n].outcome})" for n in dues}
            hand.fault = (
                f"The net is {_amount(hand.net)}, but the rules give {either(sorted(named))}"
            )
            stakes = zip(self.rules.wagers, hand.row.stakes, strict=True)
            bets = [f"{_amount(n)} on {wager_words(self.rules, name)}" for name, n in stakes if n]
            if len(bets) > 1:
                hand.fault += f", for bets of {either(bets, 'and')}"

    def _find_pays_due(self, stakes: tuple[Fraction, ...], ending: int) -> tuple[Fraction, ...]:
        """The net that is due, and its least and most once each bet is rounded to the cent."""
        cents = [
            100 * bet * nets[ending]
            for bet, nets in zip(stakes, self.rules.nets.values(), strict=True)
        ]
        least, most = sum(map(floor, cents)) - SLACK, sum(map(ceil, cents)) + SLACK
        return Fraction(sum(cents), 100), least / 100, most / 100


def _amount(money: Fraction) -> str:
    return f"{float(money):z,.4f}".rstrip("0").rstrip(".")


def _suits_matter(rules: Rulebook, wagers: list[int]) -> bool:
    """Whether a suit can change a play on offer, or the result of one of these wagers."""
    flow, nets = rules.flow, list(rules.nets.values())
    if not flow.kinds.need_suits:
        return False
    steps = [
        (node.plays, node.dealer)
        if node.ending is None
        else tuple(nets[w][node.ending] for w in wagers)
        for node in flow.nodes
    ]
    groups = alike_groups(flow.nodes, list(steps))
    ranks = [kinds_of(flow.kinds, rank)[1] for rank in RANKS]
    draws = (node for node in flow.nodes if node.draws)
    return any(len({groups[node.after[k]] for k in kinds}) > 1 for node in draws for kinds in ranks)


def _hold_the_dealer_to_her_cards(hands: list[TracedHand], cards: int) -> None:
    """Give every hand a fault if no box in the round called for the dealer's last card.

    If just one box can have called for it, that box keeps only the readings in which it did.
    """
    if not all(hand.readings for hand in hands):
        return
    needing = [hand for hand in hands if any(r.dealers == cards for r in hand.readings)]
    if len(needing) == 1:
        needing[0].readings = [r for r in needing[0].readings if r.dealers == cards]
    due = max(reading.dealers for hand in hands for reading in hand.readings)
    for hand in () if needing else hands:
        hand.fault = (
            f"The dealer has {cards} cards, but the rules deal her {due}. "
            "If she drew for other boxes, give their rows the same round"
        )


def slots(flow: Flow, box: int, reading: Reading) -> Iterator[Slot | None]:
    """The slot of the card that each move of a reading deals, or None for a move that is a play."""
    used = {box: 0, DEALER: 0}
    for move in reading.moves:
        if (node := flow.nodes[move.node]).plays:
            yield None
        else:
            whose = DEALER if node.dealer else box
            yield whose, used[whose]
            used[whose] += 1


def _order(flow: Flow, hands: list[TracedHand], hers: list[Shown]) -> dict[Slot, int]:
    """Each card's place in the dealing of a round, by its slot.

    The order is the table's: every box is dealt in, each is played in turn, and the dealer
    finishes.
    """
    order: list[Slot] = []
    for box, hand in enumerate(hands):
        order += _opening(flow, box, hand.cards, hers)
    for box, hand in enumerate(hands):
        hand.first_seen = len(set(order))
        if not hand.readings:
            order += ((box, n) for n in range(len(hand.cards)))
        for reading in hand.readings[:1]:
            for move, slot in zip(reading.moves, slots(flow, box, reading), strict=True):
                if flow.nodes[move.node].dealers_turn:
                    break
                order += [slot] if slot else []
    order += ((DEALER, n) for n in range(len(hers)))
    order += ((box, n) for box, hand in enumerate(hands) for n in range(len(hand.cards)))
    return {slot: place for place, slot in enumerate(dict.fromkeys(order))}


def _opening(flow: Flow, box: int, own: list[Shown], hers: list[Shown]) -> Iterator[Slot]:
    """The slots of the cards before a box's first choice, which even a faulty hand shows."""
    node, used = flow.nodes[START], {box: 0, DEALER: 0}
    while node.draws and not node.dealers_turn:
        whose, cards = (DEALER, hers) if node.dealer else (box, own)
        if used[whose] == len(cards):
            return
        yield whose, used[whose]
        node = flow.nodes[node.after[cards[used[whose]].kind]]
        used[whose] += 1
