"""The practice table in a notebook."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from analyzer.cards.shoe import Shoe
from analyzer.presentation.practice.table import Refused, Table
from analyzer.presentation.practice.view import view
from analyzer.results.simulation import seed_for
from analyzer.rules.game import Game, shoe_for
from analyzer.support.checks import need

ACTIONS = "pick", "scroll", "put_down", "touch", "clear", "rebet", "deal", "play", "ask_coach"


def practice_table(
    game: Game,
    shoe: Shoe | None = None,
    *,
    bankroll: int = 1000,
    chips: Iterable[int] = (1, 5, 25, 100),
    minimum: int = 1,
    maximum: int = 500,
    seed: int | None = None,
) -> Any:
    """A notebook widget for playing a game with play money, with a coach. A seed fixes the cards.

    Each of the game's wagers has a spot, so give Card Sharks a `tie_bet` to practise that too.

    >>> from analyzer import CatchAWave
    >>> practice_table(CatchAWave(), seed=1).view["message"]
    'Place your bets.'
    """
    need("anywidget", "widget", "The practice table")
    from anywidget import AnyWidget
    from traitlets import Dict

    shoe, seed = shoe_for(game, shoe), seed_for(seed)
    table = Table(
        game, shoe, bankroll=bankroll, chips=chips, minimum=minimum, maximum=maximum, seed=seed
    )

    class PracticeTable(AnyWidget):
        _esm = Path(__file__).with_name("table.js").read_text("utf-8")
        _css = Path(__file__).with_name("table.css").read_text("utf-8")
        view = Dict().tag(sync=True)

    def act(widget: PracticeTable, message: dict[str, Any], _buffers: object) -> None:
        action, *arguments = message["action"]
        notice = ""
        try:
            if action in ACTIONS:
                getattr(table, action)(*arguments)
        except Refused as refusal:
            notice = str(refusal)
        widget.view = view(table, notice)

    widget = PracticeTable(view=view(table))
    widget.on_msg(act)
    return widget
