"""Results files of format 1, which hold no checksum or fingerprint: what can still be checked.

Their `game` and `rules` are passed over. The game is known by its pays and its prices.
"""

import numpy as np

from analyzer.studies.counting.database import Parameters
from analyzer.studies.counting.dealing import Plan, shuffled
from analyzer.support.arrays import Array


def pays_alike(plan: Plan, stored: Parameters) -> bool:
    """Whether a file's stored pays are those of the plan's game.

    Prices can't vouch for the pays: a side bet with no stake adds nothing to best play's EV.
    """
    wagers = plan.rules.wagers.items()
    ours = {name: {outcome: str(pay) for outcome, pay in w.pays.items()} for name, w in wagers}
    return stored.get("pays") == ours


def could_be(plan: Plan, number: int, table: Array | None) -> bool:
    """Whether a shoe's cards are those of its shuffle, and its amounts are possible."""
    kinds, nets = plan.kinds, np.array(list(plan.rules.nets.values()), float)
    stakes = np.array([wager.stake for wager in plan.rules.wagers.values()], float)
    width = 1 + len(kinds) + 3 * len(nets)
    if table is None or number < 0 or table.shape[1] != width or not np.isfinite(table).all():
        return False
    dealt, unseen, amounts = np.split(table.T, [1, 1 + len(kinds)])
    starts = dealt[0]
    if starts[0] != plan.burn or starts[-1] >= plan.cut or (np.diff(starts) <= 0).any():
        return False
    order = shuffled(kinds.unshuffled(plan.shoe), plan.seed, number)
    cards = np.eye(len(kinds), dtype=int)[order[plan.burn :]]
    seen = (cards.cumsum(axis=0) - cards)[starts.astype(int) - plan.burn]
    best, chart, played = np.split(amounts, 3)
    slack = 1e-9 * (1 + abs(nets).max())
    least, most = nets.min(axis=1)[:, None], nets.max(axis=1)[:, None]
    return bool(
        (unseen.T + seen == kinds.stock(plan.shoe).counts).all()
        and ((least - slack <= [best, chart]) & (most + slack >= [best, chart])).all()
        and (stakes @ chart <= stakes @ best + slack).all()
        and (played[:, :, None] == nets[:, None, :]).all(axis=0).any(axis=1).all()
    )
