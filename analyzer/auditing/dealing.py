"""Writing a log: of hands that a strategy plays, or of those at the practice table."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import pandas as pd

from analyzer.auditing.dealing_shoe import DealingShoe
from analyzer.auditing.ledger import Stakes
from analyzer.auditing.log import DEALT_FROM, MOST_ROWS, bet_columns
from analyzer.cards.shoe import Shoe
from analyzer.engines.simulator import CountedShoe, play_round
from analyzer.frames.columns import PAY, frame
from analyzer.results.simulation import box_bets, seed_for
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.pays import Pay
from analyzer.rules.round import Box, Round
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.support.checks import whole
from analyzer.support.progress import heeds_progress
from analyzer.support.work import tracked


class LogBook:
    """A hand log in the making, of the rounds that are played from the shoe on the table."""

    def __init__(self, rules: Rulebook, dealing: DealingShoe) -> None:
        self.rules, self.dealing, self.rounds = rules, dealing, 0
        self._rows: list[tuple[Any, ...]] = []

    def enter(
        self,
        round_: Round,
        numbers: Iterable[int],
        stakes: Iterable[Stakes],
        paid: Iterable[Fraction],
    ) -> None:
        """Log a round's settled boxes, given each box's number from 0, its bets and its net.

        Call it before `end_hand`.
        """
        self.rounds += 1
        for box, number, bets, net in zip(round_.boxes, numbers, stakes, paid, strict=True):
            if not box.ending:
                continue
            labels = self.dealing.shuffles, self.rounds, number + 1
            hand = _spaced(box.cards), _spaced(round_.dealer), _spaced(box.plays)
            self._rows.append((*labels, *map(float, bets), *hand, float(net)))

    def table(self) -> pd.DataFrame:
        """The log as a table with a row for each hand, less any column that would say nothing.

        The rounds' numbers show an audit that none is left out. They and the full shoe are in
        columns, so that they last through a filter, a join or a file.
        """
        rules = self.rules
        main, *sides = bet_columns(rules)
        names = ["shoe", "round", "box", main, *sides, "player", "dealer", "plays", "net"]
        table = frame(
            self._rows, "simulated", names, formats=dict.fromkeys([main, *sides, "net"], PAY)
        )
        table[DEALT_FROM] = str(self.dealing.full)
        table.attrs |= {"seed": self.dealing.seed, "hands": len(table)}
        says_nothing = {
            "shoe": not self.dealing.cut,
            "box": (table["box"] == 1).all(),
            "dealer": not rules.flow.has_dealer,
            "plays": not rules.flow.choices,
        } | {side: not table[side].any() for side in sides}
        return table.drop(columns=[name for name in says_nothing if says_nothing[name]])


def _net(rules: Rulebook, box: Box, stakes: Stakes) -> Fraction:
    """What a settled box's wagers have won together."""
    ending, wagers = rules.flow.ending_of(box.state), zip(stakes, rules.nets.values(), strict=True)
    return sum((bet * nets[ending] for bet, nets in wagers), Fraction(0))


def _spaced(words: Sequence[object]) -> str:
    """Some cards or plays as one text, with spaces between them."""
    return " ".join(map(str, words))


@heeds_progress
def deal_hands(
    game: Game,
    strategy: Strategy,
    shoe: Shoe | None = None,
    *,
    hands: int = 1000,
    seed: int | None = None,
    penetration: float | None = None,
    bets: Iterable[Pay] = (1,),
    progress: bool = True,
) -> pd.DataFrame:
    """A log for `audit`, with a row for each hand that a strategy plays. A seed fixes the cards.

    Each round is freshly shuffled, unless `penetration` gives the share of the shoe in front of a
    cut card. `bets` has the main bet on each box, and side bets have the game's own stakes.

    >>> from analyzer import CatchAWave, simple_chart
    >>> game = CatchAWave()
    >>> deal_hands(game, simple_chart(game), hands=3, seed=1, penetration=0.75)
       shoe  round  bet       player     dealer            plays  net dealt_from
    0     1      1  1.0  Q♠ 3♠ A♥ 7♣  10♠ 4♣ 6♦  Low Hi Low Stay  1.0    8 decks
    1     1      2  1.0     3♦ 5♥ 3♣         J♦            Hi Hi -1.0    8 decks
    2     1      3  1.0           9♦   8♥ 4♠ 4♠             Stay  1.0    8 decks
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    amounts, hands = box_bets(game, bets), whole("hands", hands, 1, MOST_ROWS)
    rules.flow.check_shoe(shoe, len(amounts))
    player = player_for(strategy, rules)
    flow = rules.flow.split(player.sees)
    dealing = DealingShoe(rules, shoe, seed_for(seed), penetration, len(amounts))
    book, full = LogBook(rules, dealing), flow.stock(shoe)
    stakes = [
        tuple(bet * Fraction(each.stake) for each in rules.wagers.values()) for bet in amounts
    ]
    for first in tracked(
        range(0, hands, len(stakes)), -(-hands // len(stakes)), "rounds", progress
    ):
        boxes = stakes[: hands - first]  # The last round may have fewer boxes.
        if not dealing.gone:  # The shoe is freshly shuffled, so the count starts again.
            counted = CountedShoe(flow.kinds, full, iter(dealing.deal, None))
        round_ = play_round(game, flow, player, counted, len(boxes))
        book.enter(round_, range(len(boxes)), boxes, map(partial(_net, rules), round_.boxes, boxes))
        dealing.end_hand()
    return book.table()
