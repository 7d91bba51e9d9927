"""The Card Sharks strategy behind the published house edges."""

from analyzer.games.calls import HI, LOW
from analyzer.games.card_sharks.rules import KEEP, SWITCH, CardSharks
from analyzer.rules.compiling import flow_of
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy, Deviation
from analyzer.support.checks import instance


def published_strategy(game: CardSharks | None = None) -> CountStrategy:
    """Switch 5 to J; Hi on 2 to 7; Low on 9 to A; on an 8, the side with more cards left, or Hi.

    After Michael Shackleford (Wizard of Odds), whose advice on an 8 is printed backwards.
    Pass a game to lay it over other levels. It never cashes out.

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
