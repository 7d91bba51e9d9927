"""The study of whether a count can beat Dragon Tiger's Big and Small bets."""

import numpy as np
import pandas as pd

from analyzer.games import DragonTiger
from analyzer.strategies.count import true_count
from analyzer.studies.counting.betting import favours, per_round, verdict
from analyzer.studies.counting.dealing import Rounds
from analyzer.studies.counting.study import Study, count_study, per_hundred, winnings
from analyzer.support.arrays import Array

SHOES, SEED = 500, 1
PENETRATIONS = (0.5, 0.75, 0.9)
# The tags run from the deuce to the ace, which is low in this game.
TAGS = (1, 1, 1, 1, 1, 0, -1, -1, -1, -1, -1, -1, 1)
SPREAD = 8

# The triggers are not fitted. Each true count moves a side bet by 1/52, which must make up its own
# edge of 1/13, or that and the main bet's 3.7 %.
ALONE, CARRYING = 4, 6

MAIN_BETS = ("none", "with each side bet", "every round")
PLAYERS = ("perfect tracking", "simple count")


def deal(shoes: int = SHOES) -> Study:
    """Deal and price the study's shoes, as deep as the deepest of `PENETRATIONS`."""
    # The suited tie is left out, since suits have no bearing on Big and Small.
    game = DragonTiger(suited_tie_pays=None)
    deepest = max(PENETRATIONS)
    return count_study(game, penetration=deepest, shoes=shoes, seed=SEED, workers=1, progress=False)


def earnings(study: Study) -> pd.DataFrame:
    """A table of the units won per 100 rounds dealt, by taking whichever of the bets is favoured.

    It has a row for each penetration, each rule about the main bet, and each sort of player.
    """
    rows = []
    for penetration in PENETRATIONS:
        shoes, wagers = study.at(penetration).dealt(), list(study.plan.rules.wagers)
        mean, error, _ = per_round((_wins(r, wagers).sum(axis=-1), len(r.dealt)) for r in shoes)
        rows += [
            {"penetration": penetration, "main_bet": main_bet, "player": player}
            | per_hundred(mean[i, j], error[i, j])
            | {"verdict": verdict(mean[i, j], error[i, j])}
            for i, main_bet in enumerate(MAIN_BETS)
            for j, player in enumerate(PLAYERS)
        ]
    return winnings(rows)


def _wins(rounds: Rounds, wagers: list[str]) -> Array:
    """The expected win of each round, as an array [main bet, player, round].

    The first two axes are in the order of `MAIN_BETS` and `PLAYERS`.
    """
    main, big, small = (rounds.best[wagers.index(name)] for name in ("main", "big", "small"))
    count = true_count(TAGS, rounds.left)
    better, chosen = np.maximum(big, small), np.where(count > 0, big, small)
    alone = np.array([better * favours(better), chosen * (abs(count) > ALONE)])
    carrying = [(main + better) * favours(main + better), (main + chosen) * (abs(count) > CARRYING)]
    return np.array([alone, carrying, main + SPREAD * alone])
