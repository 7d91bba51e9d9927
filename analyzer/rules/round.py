"""One round at the table, card by card, straight from the rules."""

from collections.abc import Callable
from dataclasses import dataclass, field

from analyzer.cards.card import Face
from analyzer.rules.game import Choose, Draw, Game, Settle, State, Step, after_card, step_of


@dataclass(eq=False)
class Box:
    """One betting box in a round: where its hand stands, and how it came there.

    `past` has each step that it has taken, with the card dealt or the play made there. A draw from
    an empty shoe has None.
    """

    state: State
    step: Step
    cards: list[Face] = field(default_factory=list)
    dealers: int = 0  # how many of the dealer's cards this box has met
    past: list[tuple[Step, Face | str | None]] = field(default_factory=list)

    @property
    def plays(self) -> list[str]:
        """The plays that this box has made, in order."""
        return [str(play) for step, play in self.past if isinstance(step, Choose)]

    @property
    def ending(self) -> Settle | None:
        """How the box's hand was settled, or None while it is in play."""
        return self.step if isinstance(self.step, Settle) else None


class Round:
    """One round: every box is dealt in, each is played in turn, and the dealer finishes.

    `deal` gives the next card, or None from an empty shoe.
    """

    def __init__(self, game: Game, deal: Callable[[], Face | None], boxes: int = 1) -> None:
        self.game, self._deal = game, deal
        self.dealer: list[Face] = []
        start = game.start()
        self.boxes = [Box(start, step_of(game, start)) for _ in range(boxes)]
        for box in self.boxes:
            self._advance(box)
        self._finish()

    @property
    def turn(self) -> Box | None:
        """The box that has a choice to make, or None once the round is over."""
        return next((box for box in self.boxes if isinstance(box.step, Choose)), None)

    def play(self, play: str) -> None:
        """Make a play for the box whose turn it is, and deal on to the next choice or the end."""
        box = self.turn
        if box is None or not isinstance(box.step, Choose):
            raise ValueError("the round is over: deal another")
        if play not in box.step.plays:
            raise ValueError(f"{play!r} is not legal here: play {' or '.join(box.step.plays)}")
        box.past.append((box.step, play))
        self._move(box, box.step.plays[play])
        self._advance(box)
        self._finish()

    def _finish(self) -> None:
        """Play the dealer's turn for every box, once none has a choice left."""
        if self.turn is None:
            for box in self.boxes:
                self._advance(box, dealers_turn=True)

    def _advance(self, box: Box, dealers_turn: bool = False) -> None:
        """Deal to a box until it chooses or settles, or by default until the dealer's turn."""
        while isinstance(step := box.step, Draw) and (dealers_turn or not step.dealers_turn):
            card = self._next_card(box, step.dealer)
            box.past.append((step, card))
            self._move(box, step.empty if card is None else after_card(step, card))

    def _next_card(self, box: Box, dealers: bool) -> Face | None:
        """The next card for a box. A dealer's card that another box has met is not dealt again."""
        if dealers and box.dealers < len(self.dealer):
            card: Face | None = self.dealer[box.dealers]
        elif (card := self._deal()) is not None:
            (self.dealer if dealers else box.cards).append(card)
        if dealers:
            box.dealers += 1
        return card

    def _move(self, box: Box, state: State) -> None:
        box.state, box.step = state, step_of(self.game, state)
