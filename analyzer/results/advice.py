"""The value of every legal play at one point of a hand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import TYPE_CHECKING

from analyzer.cards.ranks import Cards, parse_cards
from analyzer.cards.shoe import Shoe
from analyzer.engines.backward import TOLERANCE
from analyzer.engines.forward import exact_chances
from analyzer.engines.sweep import Sweep
from analyzer.results.figures import Kind, Number, add
from analyzer.results.solving import optimise
from analyzer.results.summary import KINDS
from analyzer.rules.flow import flow_of
from analyzer.rules.game import Game, State, shoe_for
from analyzer.rules.pays import net_pays
from analyzer.rules.replay import replay
from analyzer.support.checks import flag

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Advice:
    """`values` has each legal play's EV, over all wagers, with best play to follow.

    `best` are the plays of equal and highest value, and `play` is the first of them.

    >>> from analyzer import CardSharks
    >>> advice = advise(CardSharks(), "8 keep")
    >>> advice.play, advice.best
    ('Hi', ('Hi', 'Low'))
    """

    values: Mapping[str, Number]
    best: tuple[str, ...]
    kind: Kind

    @property
    def play(self) -> str:
        """The play to make."""
        return self.best[0]

    def table(self) -> pd.DataFrame:
        """A row for each play, in floats: its `ev`, its `cost` against the best, and `best`."""
        from analyzer.results.tables import frame

        top = self.values[self.play]
        rows = [
            (play, float(ev), 0.0 if play in self.best else float(top - ev), play in self.best)
            for play, ev in self.values.items()
        ]
        return frame(rows, self.kind, ["play", "ev", "cost", "best"])

    def __repr__(self) -> str:
        equal = f"; {' and '.join(self.best)} are equal" * (len(self.best) > 1)
        lines = (f"  {play:<10}{float(ev):>+z13.9f}" for play, ev in self.values.items())
        return "\n".join([f"{self.play} ({KINDS[self.kind]}{equal})", *lines])


def advise(
    game: Game,
    hand: Cards,
    shoe: Shoe | None = None,
    *,
    dealer: Cards = "",
    seen: Cards = "",
    exact: bool = True,
) -> Advice:
    """Advice for a hand so far: its cards in order, with "switch" before a card switched to.

    Calls may be written or left out. `seen` are other cards gone from the shoe, such as other
    boxes'. The advice serves this hand's own EV.

    >>> from analyzer import CardSharks, CatchAWave
    >>> advise(CardSharks(), "7 switch K♠ 3 8", seen="2 2 4").play
    'Hi'
    >>> advise(CatchAWave(), "3 q 9", Shoe.decks(1), dealer="6").play
    'Stay'
    """
    shoe = shoe_for(game, shoe)
    flow = flow_of(game)
    state, cards = replay(game, hand, dealer)
    others = parse_cards(seen)
    left = shoe.without([*cards, *others])
    flow.check_shoe(shoe.without(others))
    pays = net_pays(flow.wagers(game), flow.outcomes)
    return advice_at(game, state, left, pays, flag("exact", exact))


def advice_at(game: Game, state: State, left: Shoe, pays: list[Fraction], exact: bool) -> Advice:
    flow = flow_of(game)
    node = flow.nodes[flow.numbers[type(state), state]]
    values = {
        play: best_value(game, Sweep(flow, left.counts, root), pays, exact)
        for play, root in zip(node.plays, node.after, strict=True)
    }
    slack = 0 if exact else TOLERANCE * float(max(map(abs, pays)))
    best = tuple(play for play, ev in values.items() if ev >= max(values.values()) - slack)
    return Advice(values, best, "exact" if exact else "float")


def best_value(game: Game, sweep: Sweep, pays: list[Fraction], exact: bool) -> Number:
    choices, ev = optimise(game, sweep, pays, exact)
    return add(map(mul, pays, exact_chances(sweep, choices))) if ev is None else ev
