"""How far play, or a table's maximum payout, can move a return: plain solves with other pays."""

from collections.abc import Iterable
from fractions import Fraction

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Number
from analyzer.frames.columns import PAY, PERCENT, Precision, frame
from analyzer.results.bounds import Bound
from analyzer.results.solving import set_up
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.pays import Pay, exact
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.support.checks import TooLargeError, listed

MOST_CAPS = 1000


def return_range(game: Game, shoe: Shoe | None = None) -> pd.DataFrame:
    """Each `wager`'s `least` and `most` return to player, over all legal play.

    Each figure is from play that serves, or spoils, that wager alone, whatever its stake. A return
    is per unit first staked, so one who raises and loses can bring it below 0. The figures are
    exact before they are rounded to floats, unless `attrs["kind"]` is "float": it is for a game
    with a tail on a finite shoe, and for one too large to solve exactly.

    >>> from analyzer.games import RedDog
    >>> return_range(RedDog()).round(4)
      wager   least    most
    0  main  ...  0.9725
    """
    return return_range_of(Rulebook(game), shoe_for(game, shoe))


def return_range_of(rules: Rulebook, shoe: Shoe, may_be_exact: bool = True) -> pd.DataFrame:
    """Do what `return_range` does, for a game whose rules are already compiled."""
    solver, rows = _Solver(rules, shoe, may_be_exact), []
    # A cut is chosen for the first pays that are solved, so the widest go first.
    for name, nets in sorted(rules.nets.items(), key=lambda each: min(each[1]) - max(each[1])):
        most = solver.best(nets)
        least = -solver.best(tuple(-net for net in nets)) if rules.flow.choices else most
        rows.append((name, float(1 + least), float(1 + most)))
    rows.sort(key=lambda row: list(rules.wagers).index(row[0]))
    formats = dict.fromkeys(("least", "most"), PERCENT)
    headings = {"least": "Least return", "most": "Greatest return"}
    table = frame(rows, solver.kind, ["wager", *formats], formats=formats, headings=headings)
    return Bound(cut=solver.cut_error).limit(table)


def payout_caps(game: Game, caps: Iterable[Pay], shoe: Shoe | None = None) -> pd.DataFrame:
    """The `house_edge` when the main bet's net win is held to each `cap`, counted in first bets.

    Play is best for the capped pays. Side bets are not capped, and count as they do in `solve`. The
    figures are exact where `return_range`'s are, and `attrs["kind"]` says which.

    >>> from analyzer.games import RedDog
    >>> payout_caps(RedDog(), [5, 11]).round(4)
        cap  house_edge
    0   5.0      ...
    1  11.0      0.0275
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    most = [exact("a cap", cap, least=0) for cap in listed("caps", caps, "[2, 3, 5]", MOST_CAPS)]
    if not most:
        raise ValueError("caps is empty: give the largest net wins to try, such as [2, 3, 5]")
    solver, edges = _Solver(rules, shoe), {}
    for cap in sorted(set(most), reverse=True):  # The highest decides any cut, for all of them.
        withheld = (max(net - cap, Fraction(0)) for net in rules.nets[rules.main])
        pays = tuple(pay - less for pay, less in zip(rules.pays, withheld, strict=True))
        edges[cap] = 0 - solver.best(pays)
    rows = [(float(cap), float(edges[cap])) for cap in most]
    formats = {"cap": PAY, "house_edge": PERCENT}
    return Bound(cut=solver.cut_error).limit(frame(rows, solver.kind, [*formats], formats=formats))


class _Solver:
    """Solves one game and shoe for pays after pays. A tail's exact sums would take seconds each."""

    def __init__(self, rules: Rulebook, shoe: Shoe, may_be_exact: bool = True) -> None:
        self._engine = set_up(rules, shoe)
        self.cut_error = 0.0  # This is the largest of any solve so far.
        is_quick = shoe.is_infinite or not self._engine.flow.heads
        self.kind: Precision = "exact" if may_be_exact and is_quick else "float"
        try:
            if self.kind == "exact":
                self._engine.check_exact()
        except TooLargeError:
            self.kind = "float"

    def best(self, pays: Pays) -> Number:
        """Best play's EV for some pays."""
        analysis = self._engine.analyse(pays, None, self.kind == "exact")
        self.cut_error = max(self.cut_error, analysis.cut_error(pays))
        return analysis.mean(pays)
