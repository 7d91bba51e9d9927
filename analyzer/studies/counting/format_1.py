"""Results files of format 1, which hold no checksum or fingerprint: what can still be checked."""

import json
import re
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from analyzer.cards.kinds import BY_RANK, as_seen
from analyzer.cards.shoe import card_counts
from analyzer.results.batch import price
from analyzer.results.solving import set_up
from analyzer.rules.fields import as_data
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting.dealing import Plan, Rounds, shuffled
from analyzer.support.arrays import Array


class Format1:
    """What a file of format 1 must hold, if it is of this plan."""

    def __init__(self, plan: Plan, rules: Rulebook) -> None:
        self.plan, self.rules, self.kinds = plan, rules, as_seen(rules.flow.kinds)
        self.stakes = np.array([wager.stake for wager in rules.wagers.values()], float)
        self.nets = np.array(list(rules.nets.values()), float)
        self.parameters = sets_in_order(json.loads(json.dumps(self._parameters(), default=str)))

    def could_be(self, number: int, table: Array) -> bool:
        """Whether a shoe's cards are those of its shuffle, and its amounts are possible."""
        plan, kinds = self.plan, self.kinds
        if table.shape[1] != 1 + len(kinds) + 3 * len(self.nets) or not np.isfinite(table).all():
            return False
        dealt, unseen, amounts = np.split(table.T, [1, 1 + len(kinds)])
        starts = dealt[0]
        if starts[0] != plan.burn or starts[-1] >= plan.cut or (np.diff(starts) <= 0).any():
            return False
        order = shuffled(kinds.unshuffled(plan.shoe), plan.seed, number)
        cards = np.eye(len(kinds), dtype=int)[order[plan.burn :]]
        seen = (cards.cumsum(axis=0) - cards)[starts.astype(int) - plan.burn]
        best, chart, played = np.split(amounts, 3)
        slack = 1e-9 * (1 + abs(self.nets).max())
        least, most = self.nets.min(axis=1)[:, None], self.nets.max(axis=1)[:, None]
        return bool(
            (unseen.T + seen == kinds.stock(plan.shoe).counts).all()
            and ((least - slack <= [best, chart]) & (most + slack >= [best, chart])).all()
            and (self.stakes @ chart <= self.stakes @ best + slack).all()
            and (played[:, :, None] == self.nets[:, None, :]).all(axis=0).any(axis=1).all()
        )

    def is_priced_alike(self, table: Array) -> bool:
        """Whether today's rules give a shoe's last round the EV that is stored for it."""
        rounds = Rounds.unpack(table, self.kinds)
        shoe = self.kinds.shoe(tuple(rounds.unseen[:, -1].tolist()))
        best = np.array(price(self.rules, set_up(self.rules, shoe), None)[0], float)
        return bool(np.isclose(self.stakes @ best, self.stakes @ rounds.best[:, -1], 1e-9, 1e-9))

    def _parameters(self) -> dict[str, Any]:
        plan, game, wagers = self.plan, self.plan.game, self.rules.wagers.items()
        data = {
            "game": game.name,
            "rules": as_data(game) if is_dataclass(game) else repr(vars(game)),
            "pays": {name: {o: str(pay) for o, pay in w.pays.items()} for name, w in wagers},
            "shoe": list(plan.shoe.counts if self.kinds == BY_RANK else card_counts(plan.shoe)),
            "penetration": plan.penetration,
            "burn": plan.burn,
            "players": plan.players,
            "seed": plan.seed,
        }
        # Raises, and pays that the rules work out, are not among the wagers' pays.
        worked_out = [e for e in self.rules.flow.endings if e.stake != 1 or e.pay is not None]
        if worked_out:
            data["endings"] = sorted([e.outcome, str(e.stake), str(e.pay)] for e in worked_out)
        return data


def sets_in_order(parameters: dict[str, Any]) -> dict[str, Any]:
    """A set in the rules was written in the order of its hashes, which differs in each process."""

    def in_order(found: re.Match[str]) -> str:
        return "{" + ", ".join(sorted(found[1].split(", "))) + "}"

    rules = json.dumps(parameters.get("rules"), sort_keys=True)
    return parameters | {"rules": re.sub(r"\{([^{}:]*)\}", in_order, rules)}
