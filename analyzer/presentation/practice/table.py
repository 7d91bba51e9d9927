"""The table: chips, bets, the hand in play and the player's money."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from analyzer.cards.shoe import Shoe
from analyzer.presentation.formats import money
from analyzer.presentation.practice.coach import Answer, Coach, Following, remark_on
from analyzer.presentation.practice.outlook import Outlook
from analyzer.results.advice import Advice, advice_at
from analyzer.results.summary import wager_words
from analyzer.rules.game import Game
from analyzer.rules.round import Box, Round
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import CountStrategy, Tags, read_tags
from analyzer.strategies.players import Strategy
from analyzer.studies.audit.writing import LogBook
from analyzer.studies.counting.dealing import check_countable
from analyzer.studies.dealing_shoe import DealingShoe
from analyzer.support.checks import listed, whole

Spot = tuple[int, str]  # (box, wager)


class Refused(ValueError):
    """Something that the dealer would not allow, in her words to the player."""


class Table:
    """With a `penetration` the shoe is dealt to a cut card, and otherwise shuffled for each hand.

    The coach keeps the `count`, which is by default a counting strategy's own, and marks the plays
    of the `strategy`. Values and mistakes are always measured against best play.
    """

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
        penetration: float | None = None,
        count: Tags | None = None,
        strategy: Strategy | None = None,
    ) -> None:
        self.game, self.shoe, self.seed, self.rules = game, shoe, seed, Rulebook(game)
        self.rules.flow.check_shoe(shoe, game.boxes)
        self.coach, self.wagers = Coach(self.rules, shoe), list(self.rules.wagers)
        self.chips = sorted({whole("a chip", chip, 1) for chip in listed("chips", chips, "(1, 5)")})
        whole("the number of chips", len(self.chips), 1, 8)
        self.minimum = whole("minimum", minimum, 1)
        self.maximum = whole("maximum", maximum, max(minimum, self.chips[0]))
        self.bankroll = Fraction(whole("bankroll", bankroll, minimum))
        self.least_bet = least_bet(self.chips, self.minimum)
        if self.least_bet > self.maximum:
            raise ValueError(
                f"these chips make no bet from {minimum:,} to {maximum:,}: "
                "add a smaller chip, or widen the limits"
            )
        if count is None and isinstance(strategy, CountStrategy):
            count = strategy.tags
        self.tags = None if count is None else read_tags(count)
        if self.tags:
            check_countable(shoe)
        self.dealing = DealingShoe(self.rules, shoe, seed, penetration, game.boxes)
        self.book = LogBook(self.rules, self.dealing)
        self.following = None if strategy is None else Following(strategy, self.rules, shoe)
        self.outlook = Outlook(self.rules)
        self.bought = self.bankroll  # in all, with rebuys
        self.chip: int | None = self.chips[0]
        self.bets: dict[Spot, list[int]] = {}
        self.last_bets: dict[Spot, list[int]] = {}
        self.hands, self.net = 0, Fraction(0)
        self.coaching = self.shows_edge = False
        self.round: Round | None = None
        self.boxes: dict[int, Box] = {}  # those in the hand, by their number on the felt
        self.made: dict[tuple[int, int], str] = {}  # the last play on each (box, card)
        self.switched: set[tuple[int, int]] = set()  # each (box, card) that was switched away
        self.raises: dict[int, Fraction] = {}  # what plays have added to each box's main bet
        self.advice: Advice | None = None
        self.taught = Answer(None, "")  # by the strategy, for the box in play
        self.won = Fraction(0)
        self.remark = ""  # the coach's, on the last play

    @property
    def playing(self) -> bool:
        return self.round is not None and self.round.turn is not None

    @property
    def balance(self) -> Fraction:
        """The money that is not on the felt."""
        on_felt = sum(map(sum, self.bets.values())) + sum(self.raises.values())
        return self.bought + self.net - on_felt

    @property
    def broke(self) -> bool:
        """Whether all the player's money can't make one more bet."""
        return not self.playing and self.bought + self.net < self.least_bet

    @property
    def problem(self) -> str:
        """Why the bets on the felt can't be dealt, or "" if nothing is wrong with them."""
        main = self.wagers[0]
        for (box, wager), chips in sorted(self.bets.items()):
            bet = f"{wager_words(wager)} bet" if len(self.wagers) > 1 else "bet"
            bet = f"The {bet} on box {box + 1}" if self.game.boxes > 1 else f"Your {bet}"
            if (box, main) not in self.bets:
                return f"{bet} needs a {wager_words(main)} bet beside it."
            if sum(chips) < self.minimum:
                return f"{bet} is {money(sum(chips))}, and the minimum is {money(self.minimum)}."
        return ""

    @property
    def recommended(self) -> tuple[str, ...]:
        """The plays that the coach marks: the strategy's, or with none the best."""
        if self.advice is None:
            return ()
        return (self.taught.play,) if self.taught.play else self.advice.best

    def covers(self, play: str) -> bool:
        """Whether the money off the felt meets any raise that a legal play makes.

        The cheapest play is always allowed, so that a hand can be finished.
        """
        plays = self.rules.flow.nodes[self.choice].plays
        return self._raise(play) <= max(self.balance, min(map(self._raise, plays)))

    def stakes(self, box: int) -> dict[str, int]:
        """What a box was dealt in with."""
        return {wager: sum(chips) for (at, wager), chips in self.last_bets.items() if at == box}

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
            raise Refused(f"The maximum is {money(self.maximum)} a spot.")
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
        if sum(map(sum, self.last_bets.values())) > self.bought + self.net:
            raise Refused("You don't have enough left to repeat those bets.")
        self._clear_cards()
        self.bets = dict(self.last_bets)

    def rebuy(self) -> None:
        """Buy in again for the first bankroll. The ledger runs on."""
        self._between_hands()
        if not self.broke:
            raise Refused("You still have enough for a bet.")
        self._clear_cards()
        self.bought += self.bankroll

    def deal(self) -> None:
        self._between_hands()
        if not self.bets:
            raise Refused("Place a bet first.")
        if self.problem:
            raise Refused(self.problem)
        self._clear_cards()
        numbers = sorted({box for box, _ in self.bets})
        self.last_bets = dict(self.bets)
        self.round = Round(self.game, self.dealing.deal, len(numbers))
        self.boxes = dict(zip(numbers, self.round.boxes, strict=True))
        self._moved()

    def play(self, play: str) -> None:
        if self.round is None or self.advice is None or play not in self.advice.values:
            raise Refused(f"You can't play {play} now.")
        if not self.covers(play):
            more, left = money(self._raise(play)), money(self.balance)
            raise Refused(f"{play} takes {more} more, and you have {left} left.")
        turn = self.turn
        self._judge(self.advice, play)
        card = turn, len(self.boxes[turn].cards) - 1
        self.made[card] = play
        if self.outlook.is_switch(self._after(play)):
            self.switched.add(card)
        self.raises[turn] = self.raises.get(turn, 0) + self._raise(play)
        self.round.play(play)
        self._moved()

    def ask_edge(self) -> None:
        self.shows_edge = not self.shows_edge

    def ask_coach(self) -> None:
        self.coaching = not self.coaching

    @property
    def turn(self) -> int:
        """The number of the box in play, or -1."""
        in_play = self.round and self.round.turn
        return next((number for number, box in self.boxes.items() if box is in_play), -1)

    @property
    def choice(self) -> int:
        """The node of the box in play."""
        return self.rules.flow.node_of(self.boxes[self.turn].state)

    def result(self, box: int) -> dict[str, Fraction]:
        """What each of a box's wagers won, once it is settled."""
        if box not in self.boxes or (ending := self.boxes[box].ending) is None:
            return {}
        number = self.rules.flow.endings.index(ending)
        return {name: bet * self.rules.nets[name][number] for name, bet in self.stakes(box).items()}

    def _after(self, play: str) -> int:
        choice = self.rules.flow.nodes[self.choice]
        return choice.after[choice.plays.index(play)]

    def _raise(self, play: str) -> Fraction:
        """What a play adds to the money that the box in play has on the felt."""
        bet = self.stakes(self.turn)[self.wagers[0]]
        needed = bet * self.outlook.committed(self._after(play))
        return max(needed - bet - self.raises.get(self.turn, 0), Fraction(0))

    def _judge(self, advice: Advice, play: str) -> None:
        cost, covered = self.coach.judge(advice, play), any(map(self.covers, advice.best))
        words = remark_on(play, cost, advice.play, self.taught.play, covered)
        about = f"Box {self.turn + 1}" if self.game.boxes > 1 else "Last play"
        self.remark = f"{about}: {words}" if words else ""

    def _moved(self) -> None:
        assert self.round is not None
        self.advice, self.taught = None, Answer(None, "")
        if box := self.round.turn:
            left, pays = self.dealing.left(), self.rules.staked(self.stakes(self.turn))
            self.advice = advice_at(self.rules.flow, box.state, left, pays, exact=False)
            if self.following:
                own = [*box.cards, *self.round.dealer[: box.dealers]]
                self.taught = self.following.answer(self.choice, self.dealing.left(own), own)
            return
        self.won = sum((won for n in self.boxes for won in self.result(n).values()), Fraction(0))
        stakes = [
            tuple(self.stakes(box).get(name, 0) for name in self.wagers) for box in self.boxes
        ]
        self.coach.settle(self.dealing.before_hand, stakes, self.won)
        self.book.enter(self.round, stakes)
        self.hands, self.net, self.bets, self.raises = self.hands + 1, self.net + self.won, {}, {}
        self.dealing.end_hand()

    def _between_hands(self) -> None:
        if self.playing:
            raise Refused("Finish the hand first.")

    def _clear_cards(self) -> None:
        self.round, self.boxes, self.made, self.switched, self.remark = None, {}, {}, set(), ""


def least_bet(chips: Sequence[int], minimum: int) -> int:
    """The smallest total of chips that meets the minimum.

    >>> least_bet([25, 100], 10), least_bet([4, 7], 10)
    (25, 11)
    """
    # Stacks that differ only by smallest chips are one case, of which the lowest is kept.
    smallest, lowest, stacks = min(chips), {0: 0}, [0]
    while stacks:
        stack = stacks.pop(0)
        for total in (stack + chip for chip in chips):
            if total < lowest.get(total % smallest, minimum + smallest):
                lowest[total % smallest] = total
                stacks.append(total)
    return min(max(total, minimum + (total - minimum) % smallest) for total in lowest.values())
