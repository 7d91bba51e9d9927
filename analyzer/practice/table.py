"""The table: chips, bets, the hand in play and the player's money."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from fractions import Fraction

from analyzer.auditing.dealing import LogBook
from analyzer.auditing.dealing_shoe import DealingShoe
from analyzer.auditing.ledger import Stakes
from analyzer.cards.shoe import Shoe
from analyzer.frames.amounts import money
from analyzer.practice.coach import Coach, Lesson, Tutor, amount, remark_on
from analyzer.practice.labels import Labels
from analyzer.practice.outlook import Outlook
from analyzer.results.advice import Advice, advice_at
from analyzer.rules.game import Game
from analyzer.rules.round import Box, Round
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import CountStrategy, Tags, read_tags
from analyzer.strategies.players import Strategy
from analyzer.studies.counting.dealing import check_countable
from analyzer.support.checks import listed, whole

Spot = tuple[int, str]  # (box, wager)


class Refused(ValueError):
    """Something that the dealer would not allow, in her words to the player."""


class Table:
    """A practice table for one player. An action that is not allowed raises `Refused`.

    With a `penetration` the shoe is dealt to a cut card, and otherwise it is shuffled for each
    round.

    The coach keeps the `count`, which is by default a counting strategy's own, and marks the plays
    of the `strategy`. Values and mistakes are always measured against best play. Each wager is
    paid to the nearest cent, as soon as it is decided.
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
        self.tutor = None if strategy is None else Tutor(strategy, self.rules, shoe)
        self.outlook, self.labels = Outlook(self.rules), Labels(self.rules)
        self.bought = self.bankroll  # all the money bought in, with rebuys
        self.chip = self.chips[0]
        self.taking_back = False  # While this is true, touching a spot removes a chip.
        self.bets: dict[Spot, list[int]] = {}
        self.last_bets: dict[Spot, list[int]] = {}
        self.net = Fraction(0)
        self.coaching, self.shows_edge = strategy is not None, False
        self.round: Round | None = None
        self.boxes: dict[int, Box] = {}  # the boxes dealt in, by their number on the felt
        self.raises: dict[int, Fraction] = {}  # what plays have added to each box's main bet
        self.advice: Advice | None = None
        self.taught = Lesson(None, "")  # the strategy's lesson for the box in play
        self.won = Fraction(0)
        self.remark = ""  # the coach's remark on the last play

    @property
    def hands(self) -> int:
        """The number of finished rounds, which the player's ledger calls hands."""
        return self.book.rounds

    @property
    def playing(self) -> bool:
        """Whether a box is waiting for the player's play."""
        return self.round is not None and self.round.turn is not None

    @property
    def balance(self) -> Fraction:
        """The money that is not on the felt."""
        left = self.bought + self.net
        for box, wager in self.bets:
            # A wager that is decided has been paid, though the round goes on.
            left += self.result(box).get(wager, -self.on_spot(box, wager))
        return left

    def on_spot(self, box: int, wager: str) -> Fraction:
        """The money that was put on a spot this round, with any raise."""
        raised = self.raises.get(box, 0) if wager == self.wagers[0] else 0
        return Fraction(sum(self.bets.get((box, wager), [])) + raised)

    def ledger(self) -> dict[str, float]:
        """The account of the finished rounds, to the cent.

        Luck takes up the rounding, so that the parts add up to the net.
        """
        split, short = self.coach.ledger, self.coach.short_of_money
        parts = {
            "expected": to_the_cent(split.expected),
            "mistakes": to_the_cent(split.mistakes - short),
            "short_of_money": to_the_cent(short),
        }
        parts |= {"luck": self.net - sum(parts.values()), "net": self.net}
        amounts = {name: float(part) for name, part in parts.items()}
        return {"bought_in": float(self.bought), "hands": self.hands, **amounts}

    @property
    def broke(self) -> bool:
        """Whether all the player's money can't make one more bet."""
        return not self.playing and self.bought + self.net < self.least_bet

    @property
    def problem(self) -> str:
        """Why the bets on the felt can't be dealt, or "" if nothing is wrong with them."""
        main = self.wagers[0]
        for (box, wager), chips in sorted(self.bets.items()):
            bet = f"{self.labels.titles[wager]} bet" if len(self.wagers) > 1 else "bet"
            bet = f"The {bet} on box {box + 1}" if self.game.boxes > 1 else f"Your {bet}"
            if (box, main) not in self.bets and not self.rules.wagers[wager].alone:
                return f"{bet} needs the {self.labels.titles[main]} bet beside it."
            if sum(chips) < self.minimum:
                return f"{bet} is {money(sum(chips))}, and the minimum is {money(self.minimum)}."
        return ""

    @property
    def recommended(self) -> tuple[str, ...]:
        """The plays that the coach marks: the strategy's, or else the best that can be covered."""
        if self.advice is None:
            return ()
        taught = self.taught.play
        return (taught,) if taught and self.covers(taught) else self._best_covered(self.advice)

    def covers(self, play: str) -> bool:
        """Whether the money off the felt meets any raise that a legal play makes.

        The cheapest play is always allowed, so that a hand can be finished.
        """
        plays = self.rules.flow.nodes[self.choice].plays
        return self.raise_for(play) <= max(self.balance, min(map(self.raise_for, plays)))

    def raise_for(self, play: str) -> Fraction:
        """What a play adds to the money that the box in play has on the felt."""
        main = self.wagers[0]
        bet = self.at_stake.get(main, 0)
        needed = to_the_cent(bet * self.outlook.committed(self.after(play)))
        return max(needed - self.on_spot(self.turn, main), Fraction(0))

    def stakes(self, box: int) -> dict[str, int]:
        """The money that a box was dealt in with, by wager."""
        return {wager: sum(chips) for (at, wager), chips in self.last_bets.items() if at == box}

    @property
    def at_stake(self) -> dict[str, int]:
        """The stakes of the box in play, less those of the wagers that are already decided."""
        paid = self.result(self.turn)
        return {wager: bet for wager, bet in self.stakes(self.turn).items() if wager not in paid}

    def pick(self, chip: int) -> None:
        """Pick up a chip from the tray."""
        if chip not in self.chips:
            raise Refused(f"There is no {chip} chip.")
        self.chip, self.taking_back = chip, False

    def scroll(self, step: int) -> None:
        """Pick up the chip `step` places along the tray."""
        place = self.chips.index(self.chip) + step
        self.pick(self.chips[min(max(place, 0), len(self.chips) - 1)])

    def put_down(self) -> None:
        """Put down the chip in hand, so that touching a spot takes a chip back.

        The chip is picked up again at the deal, or once no bet is left to take back.
        """
        if not self.bets:
            raise Refused("There is no bet to take back.")
        self.taking_back = not self.playing

    def touch(self, box: int, wager: str) -> None:
        """Add the chip in hand to a spot; with none in hand, take back the spot's last."""
        self._between_hands()
        if box not in range(self.game.boxes) or wager not in self.wagers:
            raise Refused("There is no such spot.")
        chips = self.bets.get((box, wager), [])
        if self.taking_back:
            if not chips:
                raise Refused("That spot has nothing to take back. Pick a chip to bet on it.")
            self.bets[box, wager] = chips[:-1]
            self.bets = {spot: stack for spot, stack in self.bets.items() if stack}
            self.taking_back = bool(self.bets)
            return
        if sum(chips) + self.chip > self.maximum:
            raise Refused(f"The maximum is {money(self.maximum)} a spot.")
        if self.chip > self.balance:
            raise Refused("You don't have that much left.")
        self._start_afresh()
        self.bets[box, wager] = [*chips, self.chip]

    def clear(self) -> None:
        """Take back all the bets, and clear the last round's cards."""
        self._between_hands()
        self._start_afresh()
        self.bets = {}

    def rebet(self) -> None:
        """Place the last round's bets again."""
        self._between_hands()
        if not self.last_bets:
            raise Refused("There is no last hand to repeat.")
        if sum(map(sum, self.last_bets.values())) > self.bought + self.net:
            raise Refused("You don't have enough left to repeat those bets.")
        self._start_afresh()
        self.bets = dict(self.last_bets)

    def rebuy(self) -> None:
        """Buy in again for the first bankroll. The ledger runs on."""
        self._between_hands()
        if not self.broke:
            raise Refused("You still have enough for a bet.")
        self._start_afresh()
        self.bought += self.bankroll

    def deal(self) -> None:
        """Deal a round to the boxes that have a bet."""
        self._between_hands()
        if not self.bets:
            raise Refused("Place a bet first.")
        if self.problem:
            raise Refused(self.problem)
        with self._whole_or_not_at_all():
            self._start_afresh()
            numbers = sorted({box for box, _ in self.bets})
            self.last_bets = dict(self.bets)
            self.round = Round(self.game, self.dealing.deal, len(numbers))
            self.boxes = dict(zip(numbers, self.round.boxes, strict=True))
            self._moved()

    def play(self, play: str) -> None:
        """Make a play on the box whose turn it is."""
        if self.round is None or self.advice is None or play not in self.advice.values:
            raise Refused(f"You can't play {play} now.")
        if not self.covers(play):
            more, left = money(self.raise_for(play)), money(self.balance)
            raise Refused(f"{play} takes {more} more, and you have {left} left.")
        with self._whole_or_not_at_all():
            self._judge(self.advice, play)
            self.raises[self.turn] = self.raises.get(self.turn, 0) + self.raise_for(play)
            self.round.play(play)
            self._moved()

    def close(self) -> list[int]:
        """Log what is settled of an unfinished round, and give the boxes that are not, from 1."""
        if not self.playing:
            return []
        if any(box.ending for box in self.boxes.values()):
            self._log()
        return [number + 1 for number, box in self.boxes.items() if not box.ending]

    def ask_edge(self) -> None:
        """Show the edge and the count, or hide them again."""
        self.shows_edge = not self.shows_edge

    def ask_coach(self) -> None:
        """Show the coach's values and remarks, or hide them again."""
        self.coaching = not self.coaching

    @property
    def turn(self) -> int:
        """The number of the box in play, or -1 if none is."""
        in_play = self.round and self.round.turn
        return next((number for number, box in self.boxes.items() if box is in_play), -1)

    @property
    def choice(self) -> int:
        """The node of the rules at which the box in play is to choose."""
        return self.rules.flow.node_of(self.boxes[self.turn].state)

    def result(self, box: int) -> dict[str, Fraction]:
        """What each of a box's wagers won, to the cent, for those that are decided."""
        if box not in self.boxes:
            return {}
        node, stakes = self.rules.flow.node_of(self.boxes[box].state), self.stakes(box)
        nets = {w: self.outlook.wagers[w].decided(node) for w in self.wagers if w in stakes}
        return {w: to_the_cent(stakes[w] * net) for w, net in nets.items() if net is not None}

    def after(self, play: str) -> int:
        """The node that a play leads the box in play to."""
        choice = self.rules.flow.nodes[self.choice]
        return choice.after[choice.plays.index(play)]

    def _each_stake(self, box: int) -> Stakes:
        """A box's stake on each of the game's wagers, in their order, with 0 for no bet."""
        return tuple(self.stakes(box).get(wager, 0) for wager in self.wagers)

    def _best_covered(self, advice: Advice) -> tuple[str, ...]:
        """The best of the plays that the player can afford."""
        covered = {play: value for play, value in advice.values.items() if self.covers(play)}
        best = tuple(play for play in advice.best if play in covered)
        return best or (max(covered, key=covered.__getitem__),)

    def _judge(self, advice: Advice, play: str) -> None:
        """Enter a play with the coach, and keep the coach's remark on it."""
        best, taught = self._best_covered(advice)[0], self.taught.play
        cost, forced = self.coach.judge(advice, play, best)
        words = remark_on(play, cost, best, taught if taught in self.recommended else None)
        if forced:
            words += f" You could not cover {advice.play}, which was worth {amount(forced)} more."
        about = f"Box {self.turn + 1}" if self.game.boxes > 1 else "Last play"
        self.remark = f"{about}: {words.strip()}" if words else ""

    @contextmanager
    def _whole_or_not_at_all(self) -> Iterator[None]:
        """Put the whole table back as it was if a move fails, as when Ctrl-C stops its solve."""
        hand = [self.round, *self.round.boxes] if self.round else []
        parts = [self, self.dealing, self.book, self.coach, *hand]
        before = [
            {name: copy(v) if type(v) in (list, dict) else v for name, v in vars(part).items()}
            for part in parts
        ]
        try:
            yield
        except BaseException:
            for part, attributes in zip(parts, before, strict=True):
                vars(part).update(attributes)
            self.dealing.find_place()
            raise

    def _moved(self) -> None:
        """Price the next choice after a deal or a play, or settle the round if none is left."""
        assert self.round is not None
        self.advice, self.taught = None, Lesson(None, "")
        if box := self.round.turn:
            left, pays = self.dealing.left(), self.rules.staked(self.at_stake)
            self.advice = advice_at(self.rules.flow, box.state, left, pays, exact=False)
            if self.tutor:
                own = [*box.cards, *self.round.dealer[: box.dealers]]
                self.taught = self.tutor.lesson(self.choice, self.dealing.left(own), own)
            return
        self.won = sum(map(self._paid, self.boxes), Fraction(0))
        self.coach.settle(self.dealing.before_hand, map(self._each_stake, self.boxes), self.won)
        self._log()
        self.net, self.bets = self.net + self.won, {}
        self.dealing.end_hand()

    def _paid(self, box: int) -> Fraction:
        return sum(self.result(box).values(), Fraction(0))

    def _log(self) -> None:
        assert self.round is not None
        stakes, paid = map(self._each_stake, self.boxes), map(self._paid, self.boxes)
        self.book.enter(self.round, self.boxes, stakes, paid)

    def _between_hands(self) -> None:
        if self.playing:
            raise Refused("Finish the hand first.")

    def _start_afresh(self) -> None:
        """Clear the last round from the felt, and have the chip in hand."""
        self.round, self.boxes, self.raises, self.remark = None, {}, {}, ""
        self.taking_back = False


def to_the_cent(amount: Fraction | float) -> Fraction:
    return round(Fraction(amount), 2)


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
