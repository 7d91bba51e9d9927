"""The audit, beside the solves that it stands on. About five minutes.

python benchmarks/audits.py
"""

from itertools import accumulate

from against import waves
from run import in_turn, show, timed, within

import analyzer as a

QUIET = {"progress": False}


def log_of(game, hands, **options):
    return a.deal_hands(game, a.simple_chart(game), hands=hands, seed=1, **options, **QUIET)


def shoes_of(game, log):
    """The cards left before each round."""
    log = log.assign(cards=log["player"], round=log.get("round", log.index))
    if "dealer" in log:
        log["cards"] += (" " + log["dealer"]).where(~log["round"].duplicated(), "")
    for _, shoe in log.groupby("shoe"):
        rounds = shoe.groupby("round")["cards"].agg(" ".join).tolist()
        yield from accumulate(rounds[:-1], a.Shoe.without, initial=game.usual_shoe())


def dealt_down(name, game, boxes, target):
    log = log_of(game, 1000 * boxes, penetration=0.75, bets=[1] * boxes)
    shoes = list(shoes_of(game, log))
    a.audit(game, log[: 10 * boxes], **QUIET)
    ours, solves = in_turn(
        3, lambda _: a.audit(game, log, **QUIET), lambda _: a.solve_many(game, shoes, **QUIET)
    )
    row = within(f"{name}, 1,000 rounds dealt down", ours, "`solve_many`", solves, target or 0)
    return row if target else (*row[:4], "", "")


def rows():
    wave = a.CatchAWave()
    yield dealt_down("Catch a Wave", wave, 1, 2)
    yield dealt_down("Four boxes of it", wave, 4, None)
    yield dealt_down("Card Sharks", a.CardSharks(), 1, None)
    long = log_of(wave, 200_000)
    (ours,) = in_turn(3, lambda _: a.audit(wave, long[:20_000], **QUIET))
    yield within("Catch a Wave, 20,000 fresh hands", ours, "a wave", next(waves()), 10)
    longer, _ = timed(lambda: a.audit(wave, long, **QUIET))
    yield within("Catch a Wave, 200,000 fresh hands", longer, "20,000", ours, 10)


if __name__ == "__main__":
    show(["Audit", "Measured", "Against", "Ratio", "Target", "Met"], rows())
