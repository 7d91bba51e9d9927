"""The table: chips, bets, the hand in play and the player's money."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from analyzer.cards.card import DECK, JOKER, Card
from analyzer.cards.shoe import Shoe, card_counts
from analyzer.engines.simulator import stream
from analyzer.presentation.practice.coach import Coach
from analyzer.results.advice import Advice
from analyzer.results.summary import wager_words
from analyzer.rules.game import Game, Settle
from analyzer.rules.round import Round
from analyzer.rules.rulebook import Rulebook
from analyzer.support.checks import listed, whole

Spot = tuple[int, str]  # (box, wager)


class Refused(ValueError):
    """Something that the dealer would not allow, in her words to the player."""


class Table:
    """The shoe is shuffled before every hand."""

    def __init__(
        self,
        game: Game,
        shoe: Shoe,
        *,
        bankroll: int,
        chips: Iterable[int],
        minimum: int,
        maximum: int,
        seed: int,
    ) -> None:
        self.game, self.shoe, self.seed, self.rules = game, shoe, seed, Rulebook(game)
        self.rules.flow.check_shoe(shoe, game.boxes)
        self.coach, self.wagers = Coach(self.rules, shoe), list(self.rules.wagers)
        self.chips = sorted({whole("a chip", chip, 1) for chip in listed("chips", chips, "(1, 5)")})
        whole("the number of chips", len(self.chips), 1, 8)
        self.minimum = whole("minimum", minimum, 1)
        self.maximum = whole("maximum", maximum, max(minimum, self.chips[0]))
        self.bankroll = Fraction(whole("bankroll", bankroll, minimum))
        self.chip: int | None = self.chips[0]
        self.bets: dict[Spot, list[int]] = {}
        self.last_bets: dict[Spot, list[int]] = {}
        self.hands, self.net = 0, Fraction(0)
        self.coaching = False
        self.round: Round | None = None
        self.seats: list[int] = []  # the boxes in the hand
        self.dealt: list[Card] = []
        self.made: dict[tuple[int | None, int], str] = {}  # the last play on (seat, card)
        self.advice: Advice | None = None
        self.won = Fraction(0)
        self.remark = ""  # the coach's, on the last play

    @property
    def playing(self) -> bool:
        return self.round is not None and self.round.turn is not None

    @property
    def balance(self) -> Fraction:
        """The money that is not on the felt."""
        return self.bankroll + self.net - sum(map(sum, self.bets.values()))

    def stakes(self, box: int) -> dict[str, int]:
        return {wager: sum(chips) for (at, wager), chips in self.bets.items() if at == box}

    def pick(self, chip: int) -> None:
        if chip not in self.chips:
            raise Refused(f"There is no {chip} chip.")
        self.chip = chip

    def scroll(self, step: int) -> None:
        place = 0 if self.chip is None else self.chips.index(self.chip) + step
        self.chip = self.chips[min(max(place, 0), len(self.chips) - 1)]

    def put_down(self) -> None:
        if not self.playing:
            self.chip = None

    def touch(self, box: int, wager: str) -> None:
        """Add the chip in hand to a spot; with none in hand, take back the spot's last."""
        self._between_hands()
        if box not in range(self.game.boxes) or wager not in self.wagers:
            raise Refused("There is no such spot.")
        chips = self.bets.get((box, wager), [])
        if self.chip is None and not chips:
            raise Refused("Pick up a chip first.")
        if self.chip is not None and sum(chips) + self.chip > self.maximum:
            raise Refused(f"The maximum is {self.maximum:,} a spot.")
        if self.chip is not None and self.chip > self.balance:
            raise Refused("You don't have that much left.")
        self._clear_cards()
        self.bets[box, wager] = chips[:-1] if self.chip is None else [*chips, self.chip]
        self.bets = {spot: stack for spot, stack in self.bets.items() if stack}

    def clear(self) -> None:
        self._between_hands()
        self._clear_cards()
        self.bets = {}

    def rebet(self) -> None:
        self._between_hands()
        if not self.last_bets:
            raise Refused("There is no last hand to repeat.")
        if sum(map(sum, self.last_bets.values())) > self.bankroll + self.net:
            raise Refused("You don't have enough left to repeat those bets.")
        self._clear_cards()
        self.bets = dict(self.last_bets)

    def deal(self) -> None:
        self._between_hands()
        if not self.bets:
            raise Refused("Place a bet first.")
        for (box, wager), chips in self.bets.items():
            if (box, self.wagers[0]) not in self.bets:
                side, main = wager_words(wager), wager_words(self.wagers[0])
                raise Refused(f"A {side} bet needs a {main} bet beside it.")
            if sum(chips) < self.minimum:
                raise Refused(f"The minimum is {self.minimum:,} a spot.")
        self._clear_cards()
        self.seats = sorted({box for box, _ in self.bets})
        self.last_bets = dict(self.bets)
        cards = self._shuffled()

        def next_card() -> Card | None:
            if card := next(cards, None):
                self.dealt.append(card)
            return card

        self.round = Round(self.game, next_card, len(self.seats))
        self._moved()

    def play(self, play: str) -> None:
        if self.round is None or self.advice is None or play not in self.advice.values:
            raise Refused(f"You can't play {play} now.")
        turn = self.turn
        cost = self.coach.judge(self.advice, play)
        self.remark = f"{play} cost {cost:,.4g} against {self.advice.play}." if cost else ""
        self.made[turn, len(self.round.boxes[turn].cards) - 1] = play
        self.round.play(play)
        self._moved()

    def ask_coach(self) -> None:
        self.coaching = not self.coaching

    @property
    def turn(self) -> int:
        """The place among the seats of the box in play, or -1."""
        return self.round.boxes.index(self.round.turn) if self.round and self.round.turn else -1

    def result(self, seat: int, ending: Settle) -> dict[str, Fraction]:
        """What each of a box's wagers won."""
        number = self.rules.flow.endings.index(ending)
        return {
            wager: sum(chips) * self.rules.nets[wager][number]
            for (box, wager), chips in self.last_bets.items()
            if box == seat
        }

    def _shuffled(self) -> Iterator[Card]:
        """This hand's cards. Where suits mean nothing, they are given out in turn, for show."""
        places = np.repeat(np.arange(len(DECK) + 1), card_counts(self.shoe))
        if not self.rules.flow.kinds.need_suits:
            places = places - places % 4 + (places < len(DECK)) * (np.arange(len(places)) % 4)
        random, cards = stream(self.seed, self.hands), (*DECK, JOKER)
        while self.shoe.is_infinite:
            yield cards[random.choice(places)]
        yield from (cards[place] for place in random.permutation(places))

    def _moved(self) -> None:
        assert self.round is not None
        self.advice = None
        if box := self.round.turn:
            left = self.shoe.without(self.dealt, suits=self.rules.flow.kinds.need_suits)
            self.advice = self.coach.advise(box.state, left, self.stakes(self.seats[self.turn]))
            return
        outcomes = zip(self.seats, self.round.boxes, strict=True)
        won = [self.result(seat, box.ending) for seat, box in outcomes if box.ending]
        self.won = sum((amount for box_ in won for amount in box_.values()), Fraction(0))
        self.coach.settle([self.stakes(seat) for seat in self.seats], self.won)
        self.hands, self.net, self.bets = self.hands + 1, self.net + self.won, {}

    def _between_hands(self) -> None:
        if self.playing:
            raise Refused("Finish the hand first.")

    def _clear_cards(self) -> None:
        self.round, self.seats, self.dealt, self.made, self.remark = None, [], [], {}, ""
