"""The value of every legal play at one point of a hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from textwrap import indent
from typing import TYPE_CHECKING

from analyzer.cards.card import JOKER
from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Shoe
from analyzer.cards.typed import Cards, read_cards
from analyzer.engines.engine import Analysis, Number
from analyzer.engines.picking import engine_for
from analyzer.engines.tolerance import tolerance, unit_of
from analyzer.frames.columns import DECIMAL, PERCENT, Precision, frame
from analyzer.frames.tabular import aligned
from analyzer.results.bounds import Bound, notes_on, rounding_error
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

    `best` are the plays of equal and highest value, and `play` is the first of them. Where long
    draws were cut short, plays count as equal if `error_bound` can't tell them apart.

    >>> from analyzer import CardSharks
    >>> advice = advise(CardSharks(), "8 keep")
    >>> advice.play, advice.best
    ('Hi', ('Hi', 'Low'))
    """

    values: dict[str, Number]
    best: tuple[str, ...]
    kind: Precision
    bound: Bound = field(default=Bound(), compare=False)

    @property
    def error_bound(self) -> float:
        """The most by which any of `values` can be wrong, which is 0 if they are exact."""
        return self.bound.total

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
        table = frame(rows, self.kind, names, formats=formats, headings={"ev": "EV"})
        return self.bound.limit(table)

    def __repr__(self) -> str:
        equal = f"; {either(self.best, 'and')} are equal" if len(self.best) > 1 else ""
        rows = [(play, self.bound.decimal(ev, sign="+")) for play, ev in self.values.items()]
        values = indent(aligned(rows, left=[True, False], least=9), "  ")
        notes = notes_on([self.bound], "Each EV")
        return "\n".join([f"{self.play} ({KINDS[self.kind]}{equal})", values, *notes])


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
    values, cut = [], 0.0
    for analysis in _after_each_play(flow, choice, flow.stock(left), pays, exact):
        values.append(analysis.mean(pays))
        cut = max(cut, analysis.cut_error(pays))
    bound = Bound() if exact else Bound(rounding_error(flow, pays), cut)
    return replace(advice_from(flow.nodes[choice].plays, values, pays, exact, cut=cut), bound=bound)


def values_at(flow: Flow, choice: int, left: Stock, pays: Pays, exact: bool) -> list[Number]:
    """The EV of each play at a choice."""
    return [analysis.mean(pays) for analysis in _after_each_play(flow, choice, left, pays, exact)]


def _after_each_play(
    flow: Flow, choice: int, left: Stock, pays: Pays, exact: bool
) -> Iterator[Analysis]:
    """Solve what follows each play, as a game of its own."""
    engines = [engine_for(flow, left, root=after) for after in flow.nodes[choice].after]
    for engine in engines if exact else ():
        engine.check_exact()  # No play is solved if another must be refused.
    while engines:  # Each engine's tables are freed before the next one makes its own.
        yield engines.pop(0).analyse(pays, None, exact)


def advice_from(
    plays: Sequence[str],
    values: Sequence[Number],
    pays: Pays,
    exact: bool,
    unit: float = 1,
    cut: float = 0,
) -> Advice:
    """The advice that some plays' values give. `unit` is the money that a pay of 1 stands for.

    `cut` is the most by which a value can be wrong because a tail was cut short.
    """
    top = max(values)
    slack = 0 if exact else tolerance(float(top), unit_of(pays)) + 2 * cut
    best = tuple(play for play, ev in zip(plays, values, strict=True) if ev >= top - slack)
    amounts: dict[str, Number] = {play: unit * ev for play, ev in zip(plays, values, strict=True)}
    return Advice(amounts, best, "exact" if exact else "float")
