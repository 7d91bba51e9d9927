"""A log, traced round by round: which cards were left, and how each hand can have been played."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from analyzer.auditing.dealers_hand import DealersHand
from analyzer.auditing.log import Log, Row
from analyzer.auditing.order import Step, in_order
from analyzer.auditing.payouts import Payouts
from analyzer.auditing.unseen import Shown, Unseen, kinds_of
from analyzer.cards.card import Card, Face
from analyzer.cards.kinds import Stock
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Counts, Shoe, less
from analyzer.rules.flow import alike_groups
from analyzer.rules.hands import HandReader, Impossible, Reading, Written
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array

# With no nets to go by, it takes this many rounds for boxes that a log leaves out to give
# themselves away, by a draw of the dealer's that none of its own boxes can have called for.
LEAST_ROUNDS = 100
READINGS_KEPT = 20_000


@dataclass
class TracedHand:
    """One row of a log, held to the rules: the ways it can have been played, and any fault.

    A hand that was only mispaid keeps its readings. A hand with any other fault has none.
    """

    index: int  # the row's place in the log, from 0
    row: Row
    cards: list[Shown]  # the player's cards, less any that the shoe no longer held
    readings: list[Reading] = field(default_factory=list)
    fault: str = ""
    cause: str = ""  # the fault without its particulars
    net: Fraction | None = None  # the net as logged, or else as worked out
    due: Fraction | None = None  # the net, had it been paid rightly
    first_seen: int = 0  # how many of the round's cards were out when this box's turn came
    steps: list[list[Step]] = field(default_factory=list)  # a list for each reading

    def rule_out(self, fault: Impossible) -> None:
        """Record that the hand can't have happened as it was written."""
        self.readings, self.fault, self.cause = [], str(fault), fault.cause


class TracedRound(NamedTuple):
    """One round of a log: its hands, its cards in order, and the cards left at each."""

    hands: list[TracedHand]
    cards: list[Shown]  # the round's cards, in the order dealt
    stocks: list[Stock]  # the cards left before each card, and after the last
    ranks: Counts  # the cards left of each rank, and the jokers, before the round

    def chances(self) -> Array:
        """The chance of each kind just before each card was dealt, as [card, kind]."""
        left = np.array([stock.counts for stock in self.stocks], float)[:-1]
        return np.asarray(left / left.sum(axis=1, keepdims=True))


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
        self.patrons = list(dict.fromkeys(r.patron for r in log.rows if r.patron and any(r.stakes)))
        self._payouts, self._dealers_hand = Payouts(rules), DealersHand(rules.flow)
        self._readings = lru_cache(READINGS_KEPT)(self.reader.readings)
        self._phrased = lru_cache(READINGS_KEPT)(self._find_phrased)
        needs_suits = _suits_matter(rules, self.wagers_bet)
        for index, row in enumerate(log.rows):
            try:
                self._check(row, needs_suits)
            except ValueError as error:
                raise ValueError(f"{log.where(index)}: {error}") from None
        # A log that ever writes a play such as Switch is taken to write each one in that column.
        announces = cache(self.reader.announces)
        among_cards = (each for row in log.rows for each in self._phrased(row.player))
        listed = (play for row in log.rows for play in self.reader.phrases(row.plays))
        self._announces_in_cards = any(isinstance(e, str) and announces(e) for e in among_cards)
        self._announces_in_plays = any(map(announces, listed))
        # This is set by the first round in which the dealer drew for a box that is not logged.
        self.lacks_boxes = False
        self._has_every_box = False
        if self.flow.has_dealer and self.flow.choices and not all(row.plays for row in log.rows):
            self._has_every_box = self._seems_to_have_every_box()

    def owner(self, row: Row) -> str | None:
        """The patron whose hand a row is. In a log that names none, every hand is that of "".

        In any other log, a row with no name or no bet is nobody's, which is None.
        """
        if not self.patrons:
            return ""
        return row.patron if row.patron and any(row.stakes) else None

    def _seems_to_have_every_box(self) -> bool:
        """Whether the log gives no sign of other boxes, though it has had the chance to."""
        if self.log.rounds < LEAST_ROUNDS and any(row.net is None for row in self.log.rows):
            return False
        return not any(self.lacks_boxes for _ in self._read_rounds())

    def _check(self, row: Row, needs_suits: bool) -> None:
        """Refuse a row that has a word that is no play, or a card without a suit that it needs."""
        self.reader.phrases(row.plays)
        self._phrased(row.player)
        for card in (*row.player, *row.dealer) if needs_suits else ():
            if not isinstance(card, Card | str):
                raise ValueError(
                    f"the {card} needs its suit, which bears on these bets: write {card}s"
                )

    def _find_phrased(self, player: tuple[Face | str, ...]) -> list[Face | str]:
        """The player's cards as written, with each run of words among them cut into plays."""
        found: list[Face | str] = []
        for is_words, group in groupby(player, lambda each: isinstance(each, str)):
            run = list(group)
            found += self.reader.phrases(tuple(map(str, run))) if is_words else run
        return found

    def rounds(self) -> Iterator[TracedRound]:
        """Each round of the log in turn, with its payouts checked and its cards in order."""
        for hands, hers, stock, ranks in self._read_rounds():
            cards, seen, steps = in_order(self.flow, [(h.cards, h.readings) for h in hands], hers)
            for hand, first_seen, own in zip(hands, seen, steps, strict=True):
                hand.first_seen, hand.steps = first_seen, own
                self._settle(hand)
            stocks = [stock]
            for card in cards:
                left = stocks[-1]
                stocks.append(left if left.put_back else Stock(less(left.counts, card.kind)))
            yield TracedRound(hands, cards, stocks, ranks)

    def _read_rounds(self) -> Iterator[tuple[list[TracedHand], list[Shown], Stock, Counts]]:
        """Each round's hands and the dealer's cards, with the kinds and the ranks left before it.

        The dealer's hand is taken to be the one that most of the round's rows give.
        """
        shoe, unseen = -1, self.unseen
        for _, rows in groupby(enumerate(self.log.rows), lambda pair: pair[1].round):
            hands = [TracedHand(index, row, []) for index, row in rows]
            if hands[0].row.shoe != shoe:
                shoe = hands[0].row.shoe
                unseen.shuffle()
            stock, ranks = Stock(tuple(unseen.counts), unseen.full.put_back), tuple(unseen.ranks)
            written = Counter(hand.row.dealer for hand in hands).most_common(1)[0][0]
            hers = self._take(written, hands)
            for hand in hands:
                hand.cards = self._take(hand.row.player, [hand])
                if hand.row.dealer != written:
                    why = "The dealer's hand is not as on the round's other rows: give it on each"
                    hand.rule_out(Impossible(why))
            kinds = tuple(card.kind for card in hers)
            for hand in hands:
                if not hand.fault:
                    self._read(hand, kinds)
            self._hold_the_dealer_to_her_cards(hands, kinds)
            yield hands, hers, stock, ranks

    def _take(self, faces: Sequence[Face | str], hands: list[TracedHand]) -> list[Shown]:
        """Count some cards out of the shoe. One that it no longer holds is a fault of `hands`."""
        cards = []
        for face in faces:
            try:
                if not isinstance(face, str):
                    cards.append(self.unseen.take(face))
            except Impossible as fault:
                for hand in hands:
                    hand.rule_out(fault)
        return cards

    def _read(self, hand: TracedHand, hers: tuple[int, ...]) -> None:
        """Give a hand its readings, or a fault if it has none. `hers` are the dealer's cards."""
        kinds = (card.kind for card in hand.cards)
        player = tuple(
            each if isinstance(each, str) else next(kinds)
            for each in self._phrased(hand.row.player)
        )
        plays, is_empty = self.reader.phrases(hand.row.plays), not any(self.unseen.counts)
        announces = self._announces_in_cards or bool(plays and self._announces_in_plays)
        try:
            hand.readings = self._readings(Written(player, hers, plays, is_empty, not announces))
        except Impossible as fault:
            hand.rule_out(fault)
        except ValueError as error:
            raise ValueError(f"{self.log.where(hand.index)}: {error}") from None

    def _hold_the_dealer_to_her_cards(self, hands: list[TracedHand], hers: tuple[int, ...]) -> None:
        """Give every hand a fault if no box, logged or not, can have called for all her cards.

        If the log has every box, and just one can have called for her last card, then that box
        keeps only the readings in which it did.
        """
        if not all(hand.readings for hand in hands):
            return
        calling = [hand for hand in hands if any(r.dealers == len(hers) for r in hand.readings)]
        if not calling:
            try:
                self._dealers_hand.check(hers)
                self.lacks_boxes = True
            except Impossible as fault:
                for hand in hands:
                    hand.rule_out(fault)
        elif len(calling) == 1 and len((hand := calling[0]).readings) > 1:
            called = [reading for reading in hand.readings if reading.dealers == len(hers)]
            if self._has_every_box:
                hand.readings = called
            elif self._payouts.fits(hand.row, hand.readings):
                self.lacks_boxes |= not self._payouts.fits(hand.row, called)

    def _settle(self, hand: TracedHand) -> None:
        """Check a hand's net against the rules, or work it out if the log gives none.

        The payout is never used to tell the plays, since it might be wrong.
        """
        hand.net = hand.due = hand.row.net
        if not hand.readings:
            return
        if hand.net is None:
            hand.net = hand.due = self._payouts.due(hand.row, hand.readings)
        elif not self._payouts.fits(hand.row, hand.readings):
            hand.due, hand.fault, hand.cause = self._payouts.error(hand.row, hand.readings)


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
