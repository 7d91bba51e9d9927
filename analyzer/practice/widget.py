"""The practice table in a notebook."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.practice.session import Session
from analyzer.practice.table import Table
from analyzer.results.simulation import seed_for
from analyzer.rules.game import Game, shoe_for
from analyzer.strategies.players import Strategy
from analyzer.support.checks import need


def practice_table(
    game: Game,
    shoe: Shoe | None = None,
    *,
    bankroll: int = 1000,
    chips: Iterable[int] = (1, 5, 25, 100),
    minimum: int = 1,
    maximum: int = 500,
    seed: int | None = None,
    penetration: float | None = None,
    count: Iterable[int] | None = None,
    strategy: Strategy | None = None,
) -> Any:
    """A notebook widget for playing a game with play money, with a coach. A seed fixes the cards.

    Each of the game's wagers has a spot, so give Card Sharks a `tie_bet` to practise that too.
    The shoe is shuffled before every hand, unless `penetration` gives the share of it in front of
    a cut card. `count` is 13 tags, deuces first, for the table to keep. The coach follows
    `strategy` in place of best play, and quotes a pocket strategy's lines. The widget's `hands()`
    gives the session so far as a log, `balance()` the money in hand, and `ledger()` its account.

    >>> from analyzer import CatchAWave
    >>> table = practice_table(CatchAWave(), seed=1)
    >>> table.balance(), table.ledger()["hands"], len(table.hands())
    (1000.0, 0, 0)
    """
    need("anywidget", "widget", "The practice table")
    from anywidget import AnyWidget
    from traitlets import Dict

    table = Table(
        game,
        shoe_for(game, shoe),
        bankroll=bankroll,
        chips=chips,
        minimum=minimum,
        maximum=maximum,
        seed=seed_for(seed),
        penetration=penetration,
        count=count,
        strategy=strategy,
    )
    session = Session(table)

    class PracticeTable(AnyWidget):
        _esm = Path(__file__).with_name("table.js").read_text("utf-8")
        _css = Path(__file__).with_name("table.css").read_text("utf-8")
        view = Dict().tag(sync=True)

        def hands(self) -> pd.DataFrame:
            """The finished hands, as a log for `audit`."""
            return table.book.table()

        def balance(self) -> float:
            """The money that is not on the felt."""
            return float(table.balance)

        def ledger(self) -> dict[str, float]:
            """The finished hands' account: expected + mistakes + short_of_money + luck = net."""
            return table.ledger()

    def act(widget: PracticeTable, message: object, _buffers: object) -> None:
        # An interrupt needs no reply: the page soon looks, and learns what became of its move.
        with suppress(KeyboardInterrupt):
            widget.view = session.answer(message)

    widget = PracticeTable(view=session.view())
    widget.on_msg(act)
    return widget
