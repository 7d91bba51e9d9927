"""The value of every legal play at one point of a hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import TYPE_CHECKING

from analyzer.cards.card import JOKER
from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Shoe
from analyzer.cards.typed import Cards, read_cards
from analyzer.engines.engine import Number
from analyzer.engines.picking import engine_for
from analyzer.engines.tolerance import tolerance, unit_of
from analyzer.frames.columns import DECIMAL, PERCENT, Precision, frame
from analyzer.frames.tabular import aligned
from analyzer.results.summary import KINDS
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game, State, shoe_for
from analyzer.rules.hands import HandReader
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.strategies.worth import check_choices
from analyzer.support.checks import flag
from analyzer.support.copies import hands_out_copies
from analyzer.support.wording import either

if TYPE_CHECKING:
    import pandas as pd


@hands_out_copies("values")
@dataclass(frozen=True)
class Advice:
    """The value of each legal play at one point of a hand, and which plays are best.

    `values` has each play's EV, over all wagers, with best play to follow.

    `best` are the plays of equal and highest value, and `play` is the first of them.

    >>> from analyzer import CardSharks
    >>> advice = advise(CardSharks(), "8 keep")
    >>> advice.play, advice.best
    ('Hi', ('Hi', 'Low'))
    """

    values: dict[str, Number]
    best: tuple[str, ...]
    kind: Precision

    @property
    def play(self) -> str:
        """The play to make."""
        return self.best[0]

    def table(self) -> pd.DataFrame:
        """A row for each play, in floats: its `ev`, its `cost` against the best, and `best`."""
        top = self.values[self.play]
        rows = [
            (play, float(ev), 0.0 if play in self.best else float(top - ev), play in self.best)
            for play, ev in self.values.items()
        ]
        names, formats = ["play", "ev", "cost", "best"], {"ev": DECIMAL, "cost": PERCENT}
        return frame(rows, self.kind, names, formats=formats, headings={"ev": "EV"})

    def __repr__(self) -> str:
        equal = f"; {either(self.best, 'and')} are equal" if len(self.best) > 1 else ""
        rows = [(play, f"{float(ev):+z.9f}") for play, ev in self.values.items()]
        values = indent(aligned(rows, left=[True, False], least=9), "  ")
        return f"{self.play} ({KINDS[self.kind]}{equal})\n{values}"


def advise(
    game: Game,
    hand: Cards,
    shoe: Shoe | None = None,
    *,
    dealer: Cards = "",
    seen: Cards = "",
    exact: bool = True,
) -> Advice:
    """Advise on a hand so far: its cards in order, with "switch" before a card switched to.

    Calls may be written or left out. `seen` are other cards gone from the shoe, such as other
    boxes', as a list or as counts by card. The advice serves this hand's own EV.

    >>> from analyzer import CardSharks, CatchAWave
    >>> advise(CardSharks(), "7 switch K♠ 3 8", seen="2 2 4").play
    'Hi'
    >>> advise(CatchAWave(), "3 q 9", Shoe.decks(1), dealer="6").play
    'Stay'
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    check_choices(rules, "needs no advice")
    rules.flow.stock(shoe)
    choice, cards = HandReader(rules).choice(hand, dealer)
    others = read_cards(seen, rules.flow.kinds.need_suits or None)
    left = shoe.without([*cards, *others])
    rules.flow.check_shoe(shoe.without(others))
    if JOKER in cards and not shoe.jokers:
        raise ValueError("this shoe has no joker: check the cards, or give the shoe some")
    state = rules.flow.nodes[choice].state
    return advice_at(rules.flow, state, left, rules.pays, flag("exact", exact))


def advice_at(flow: Flow, state: State, left: Shoe, pays: Pays, exact: bool) -> Advice:
    """The advice at the state of a choice, with these cards left in the shoe."""
    choice = flow.node_of(state)
    values = values_at(flow, choice, flow.stock(left), pays, exact)
    return advice_from(flow.nodes[choice].plays, values, pays, exact)


def values_at(flow: Flow, choice: int, left: Stock, pays: Pays, exact: bool) -> list[Number]:
    """The EV of each play at a choice. What follows each play is solved as a game of its own."""
    engines = (engine_for(flow, left, root=after) for after in flow.nodes[choice].after)
    return [engine.analyse(pays, None, exact).mean(pays) for engine in engines]


def advice_from(
    plays: Sequence[str], values: Sequence[Number], pays: Pays, exact: bool, unit: float = 1
) -> Advice:
    """The advice that some plays' values give. `unit` is the money that a pay of 1 stands for."""
    top = max(values)
    slack = 0 if exact else tolerance(float(top), unit_of(pays))
    best = tuple(play for play, ev in zip(plays, values, strict=True) if ev >= top - slack)
    amounts: dict[str, Number] = {play: unit * ev for play, ev in zip(plays, values, strict=True)}
    return Advice(amounts, best, "exact" if exact else "float")
