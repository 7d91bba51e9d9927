"""Card Sharks' published house edges, and the strategy behind them."""

from analyzer.cards.shoe import Shoe
from analyzer.games.calls import HI, LOW
from analyzer.games.card_sharks.rules import KEEP, SWITCH, CardSharks
from analyzer.games.published import Figure
from analyzer.results.solving import evaluate
from analyzer.rules.compiling import flow_of
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy, Deviation
from analyzer.support.checks import instance

WIZARD = "Wizard of Odds"
EDGES = {4: "1.15 %", 6: "1.78 %", 8: "2.09 %"}  # by decks
TIE_EDGES = {4: "4.92 %", 6: "3.49 %", 8: "2.72 %"}  # These are of a pay table that we don't have.


def published_strategy(game: CardSharks | None = None) -> CountStrategy:
    """Card Sharks' published strategy, after Michael Shackleford (Wizard of Odds).

    It switches 5 to J, and calls Hi on 2 to 7 and Low on 9 to A. On an 8 it calls the side with
    more cards left, or Hi if they are level: the source prints that advice backwards. It never
    cashes out. Pass a game to lay the strategy over other levels.

    >>> from analyzer import CardSharks, evaluate
    >>> f"{float(evaluate(CardSharks(), published_strategy()).house_edge):.2%}"
    '1.78%'
    """
    game = CardSharks() if game is None else instance("game", game, CardSharks, "CardSharks()")
    plays = {}
    for cell, legal in flow_of(game).cells.items():
        card = int(cell[-1])
        if SWITCH in legal:
            plays[cell] = SWITCH if 5 <= card <= 11 else KEEP
        else:
            plays[cell] = HI if card <= 8 else LOW
    eights = [Deviation(c, LOW, below=0) for c, play in plays.items() if (c[-1], play) == (8, HI)]
    return CountStrategy(Chart(game, plays), [1] * 6 + [0] + [-1] * 6, eights)


def figures() -> list[Figure]:
    """Card Sharks' published house edges, each beside ours where we can work it out."""
    ours = {n: evaluate(CardSharks(), published_strategy(), Shoe.decks(n)) for n in EDGES}
    main = [
        Figure(f"Card Sharks, {n} decks, published strategy", theirs, WIZARD, ours[n].house_edge)
        for n, theirs in EDGES.items()
    ]
    return main + [Figure(f"Tie bet, {n} decks", e, WIZARD, None) for n, e in TIE_EDGES.items()]
