"""Each of the audit's tests flags no more than 1 % of honest logs, within sampling error.

For a larger trial: python -m tests.auditing.test_false_alarms HANDS LOGS
"""

import sys
from collections import Counter
from random import Random

import numpy as np
import pytest
from mpmath import betainc

from analyzer import CardSharks, CatchAWave, Shoe, audit, deal_hands, simple_chart
from analyzer.auditing.evidence.chance import Swings
from analyzer.games import DragonTiger, RideTheBus
from tests import casino
from tests.cases import RIPPLE

SHORT, TWO_DECKS = CardSharks(levels=(2,), pays=(1,)), Shoe.decks(2)


def lopsided(log, random):
    return [random.choice([1] * 30 + [20, 500]) for _ in log.index]


def late(log, random):
    return 1 + 7 * (log.groupby("shoe").cumcount() > 12)


def after_a_loss(log, random):
    return 1 + 7 * (log["net"].shift() < 0)


def doubling(log, random):
    return 2 ** (log["net"].shift() < 0).groupby((log["net"].shift() > 0).cumsum()).cumsum().clip(
        upper=9
    )


def poor(at):
    return "Keep" if "Keep" in at.plays else "Hi" if at.card < 12 else "Low"


def careless(random):
    return lambda at: random.choice(at.plays) if random.random() < 0.1 else poor(at)


def honest(hands, seed):
    """Each seed has a bettor and a player, and every fifth another game."""
    random = Random(seed)
    bettor = [lopsided, late, after_a_loss, doubling][seed % 4]
    game, shoe, bets = SHORT, TWO_DECKS, [1]
    if seed % 5 == 0 and hands < 1000:
        game, shoe, bets = [
            (DragonTiger(suited_tie_stake=1), Shoe.decks(2), [1]),
            (RideTheBus(), Shoe.decks(1), [1]),
            (RIPPLE, Shoe.decks(1), [1, 1]),
        ][seed % 3]
    player = [poor, careless(random), None][seed % 3] if game is SHORT else None
    log = deal_hands(
        game,
        player or simple_chart(game, shoe),
        shoe,
        hands=hands,
        seed=seed,
        penetration=0.6,
        bets=bets,
    )
    log["bet"] = (bettor if len(bets) == 1 else lopsided)(log, random)
    unlogged = ["net", "plays"] if seed % 2 and player is poor else ["net"]
    return audit(game, log.drop(columns=unlogged), shoe, threads=1).findings()


def flags(hands, logs):
    flagged, answered = Counter(), Counter()
    for seed in range(logs):
        findings = honest(hands, seed)
        flagged.update(findings["question"][findings["flagged"]])
        answered.update(findings["question"][findings["p_value"].notna()])
    return flagged, answered


@pytest.mark.slow
@pytest.mark.parametrize(("hands", "logs", "most"), [(40, 150, 5), (200, 60, 3), (20_000, 2, 0)])
def test_honest_logs_are_seldom_flagged(hands, logs, most):
    flagged, answered = flags(hands, logs)
    assert answered["luck"] == answered["cards"] > 0.8 * logs
    assert hands < 200 or min(answered["bets"], answered["plays"]) > logs / 2
    assert answered["foresight"] > 0.6 * logs
    assert not flagged["rules"]
    assert max(flagged.values(), default=0) <= most


def test_a_p_value_is_that_of_the_binomial_however_many_swings_there_are():
    for count, wins in (20, 3), (5000, 128):  # long shots of 1 in 50
        swings = Swings()
        swings.add(np.tile([0.02, 0.98], (count, 1)), np.tile([0.98, -0.02], (count, 1)))
        swings.came_to([wins - 0.02 * count])
        exact = float(betainc(wins, count - wins + 1, 0, 0.02, regularized=True))
        assert swings.tails()[1] == pytest.approx(exact, abs=3 * (exact / 9999) ** 0.5)


@pytest.mark.slow
def test_the_casinos_honest_table_is_not_flagged():
    findings = audit(CatchAWave(), casino.table(300, seed=1, decks=2), Shoe.decks(2)).findings()
    assert not findings["flagged"].any()
    assert findings["p_value"][1:].notna().all()


if __name__ == "__main__":
    print(*flags(*map(int, sys.argv[1:])), sep="\n")
