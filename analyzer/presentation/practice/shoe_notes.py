"""What the player is told of the shoe: how far it is dealt, its edge and its count."""

from collections.abc import Sequence

import numpy as np

from analyzer.presentation.practice.coach import Coach
from analyzer.presentation.practice.dealing import DealingShoe
from analyzer.presentation.practice.standing import Row
from analyzer.results.summary import wager_words
from analyzer.strategies.count import true_count
from analyzer.strategies.count_words import tags_in_words
from analyzer.support.wording import counted, percent


def depth_rows(shoe: DealingShoe) -> list[Row]:
    if shoe.full.is_infinite:
        return [("Shoe", "Every card is put back")]
    left = ("Cards left", f"{shoe.left.size:,}")
    if not shoe.cut:
        return [left, ("Shuffled", "Before every hand")]
    if shoe.hands:
        shuffled = f"{counted(shoe.hands, 'hand')} ago"
    else:
        shuffled = "Before this hand" if shoe.gone else "Just now"
    to_cut = shoe.cut - len(shoe.gone)
    cut = f"In {counted(to_cut, 'card')}" if to_cut > 0 else "Out: this is the last hand"
    return [left, ("Cut card", cut), ("Shuffled", shuffled)]


def edge_rows(shoe: DealingShoe, coach: Coach) -> list[Row]:
    """Under best play, as a share of the money bet. During a hand, as it was before the deal."""
    main, *sides = coach.rules.wagers
    bets = {"Edge before the bet": {main: 1}}
    bets |= {f"With an equal {wager_words(side)} bet": {main: 1, side: 1} for side in sides}
    return [
        (label, _edge(coach.worth(shoe.before_hand, stakes) / len(stakes)))
        for label, stakes in bets.items()
    ]


def count_rows(shoe: DealingShoe, tags: Sequence[int]) -> list[Row]:
    """Over every card shown since the shuffle, those of the hand in play too."""
    running = sum(tags[card.rank - 2] for card in shoe.gone if not card.is_joker)
    true = float(true_count(tags, np.array(shoe.left.counts)))
    return [
        ("Count", tags_in_words(tags)[0].removeprefix("Count ").removesuffix(".")),
        ("Running count", _signed(running, 0)),
        ("True count", _signed(true, 1)),
    ]


def _edge(ev: float) -> str:
    side = "Player" if ev > 0 else "House"
    return f"{side} {percent(abs(ev), 2)}" if round(ev, 4) else "Even"


def _signed(count: float, places: int) -> str:
    return f"{count:+.{places}f}".replace("-", "−") if round(count, places) else "0"
