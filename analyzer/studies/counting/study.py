"""A counting study: running it, and the tables that it gives."""

import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from analyzer.cards.kinds import as_seen
from analyzer.cards.shoe import Shoe
from analyzer.results.simple_chart import complete_chart
from analyzer.results.simulation import seed_for
from analyzer.results.tables import frame
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.pays import Pay, exact
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import Tags, read_tags, true_count
from analyzer.studies.counting.betting import SCHEMES, Bettor, favours, measures
from analyzer.studies.counting.dealing import FixedChart, Plan, Rounds, deal_shoe
from analyzer.studies.counting.estimates import Means, per_round, verdict
from analyzer.studies.counting.fingerprint import fingerprint
from analyzer.studies.counting.store import Store, stored_seed
from analyzer.studies.workers import Workers
from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import share, whole
from analyzer.support.wording import counted

MOST_SHOES = 10**7


def count_study(
    game: Game,
    shoe: Shoe | None = None,
    *,
    penetration: float = 0.75,
    shoes: int = 100,
    seed: int | None = None,
    burn: int = 1,
    players: int = 1,
    wager: str | None = None,
    spread: Pay = 8,
    path: AnyPath | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> "Study":
    """Deal shoes to a cut card, and price each round from the unseen cards before it is dealt.

    With a `path`, each finished shoe is saved there, and the same call carries on from it.
    `wager` is the one whose bet varies, by default all together, from 1 to `spread` units.
    `shoes`, `wager` and `spread` may differ between calls on one file.

    >>> from analyzer import CardSharks
    >>> study = count_study(CardSharks(), Shoe.decks(2), shoes=4, seed=1, workers=1)
    >>> list(study.summary()["betting"][:3]), study.flat_bet_ev > 0
    (['flat', 'spread', 'sit out'], True)
    """
    shoe, shoes = shoe_for(game, shoe), whole("shoes", shoes, 1, MOST_SHOES)
    rules = Rulebook(game)
    Bettor(rules, wager, spread)
    plan = Plan(game, shoe, penetration, burn, players, seed_for(seed))
    jobs = Workers(workers, progress)
    if seed is None and path is not None:
        plan = replace(plan, seed=seed_for(stored_seed(path, plan, rules)))
    store = Store(path, plan, rules)
    missing = store.prepare(shoes)
    if len(missing):
        dealt = jobs.map(_dealer(plan, rules), map(int, missing), len(missing), "shoes", False)
        # Closed, so that the workers stop if saving is interrupted.
        with closing(cast(Generator[tuple[int, Array], None, None], dealt)):
            for number, table in dealt:
                store.save(number, table)
        store.finish(shoes)
    return Study(shoes, wager, spread, _plan=plan, _rules=rules, _store=store)


def _dealer(plan: Plan, rules: Rulebook) -> Callable[[int], tuple[int, Array]]:
    return partial(deal_shoe, plan, FixedChart.of(rules, complete_chart(rules, plan.shoe)[0]))


class Study:
    """What perfect tracking earns. The shoes are simulated, and each round's price is computed.

    Amounts are per round dealt, sat out or not. Standard errors are clustered by shoe.

    >>> from analyzer import CardSharks
    >>> study = count_study(CardSharks(), Shoe.decks(1), shoes=3, seed=1, workers=1)
    >>> study.kind, study.seed, study.at(0.25).rounds < study.rounds
    ('simulated', 1, True)
    """

    kind = "simulated"

    def __init__(
        self,
        shoes: int,
        wager: str | None,
        spread: Pay,
        *,
        _plan: Plan,
        _rules: Rulebook,
        _store: Store,
    ) -> None:
        self.shoes, self.wager, self.spread = shoes, wager, spread
        self.game, self.shoe, self.seed = _plan.game, _plan.shoe, _plan.seed
        self.penetration, self.burn, self.players = _plan.penetration, _plan.burn, _plan.players
        self._plan, self._rules, self._store = _plan, _rules, _store
        self._bettor = Bettor(_rules, wager, spread)

    def at(self, penetration: float) -> "Study":
        """The same shoes with the cut card further forward. Nothing is dealt again."""
        if share("penetration", penetration) > self.penetration:
            raise ValueError(f"these shoes were dealt only to {self.penetration}: deal a new study")
        plan = replace(self._plan, penetration=penetration)
        return Study(
            self.shoes, self.wager, self.spread, _plan=plan, _rules=self._rules, _store=self._store
        )

    @property
    def rounds(self) -> int:
        """The number of rounds priced."""
        return int(self._headline.rounds[0])

    @property
    def flat_bet_ev(self) -> float:
        """Total EV over total rounds, under best play."""
        return float(self._headline.mean[0])

    @property
    def flat_bet_standard_error(self) -> float:
        """The standard error of `flat_bet_ev`."""
        return float(self._headline.error[0])

    def headline(self) -> pd.DataFrame:
        """Flat-bet EV, how often and by how much the wager is favourable, and the hands as played.

        `played_less_priced` should be zero within its error: real cards check the prices.
        """
        names = ["flat_bet_ev", "wager_ev", "advantage_frequency", "mean_advantage"]
        names += ["played_ev", "played_less_priced"]
        mean, error, _ = self._headline
        return frame({"figure": names, "value": mean, "standard_error": error}, "simulated")

    def summary(self, risk_of_ruin: float = 0.05) -> pd.DataFrame:
        """Units won per 100 rounds by each way to play and bet, with the trade's measures.

        The `verdict` is at three standard errors. `bankroll` is in units, for the given risk of
        ruin, by the diffusion approximation. Variances are those of the hands as played.
        """
        risk, bet = share("risk_of_ruin", risk_of_ruin), self._bettor.perfect

        def amounts(r: Rounds) -> Array:
            return np.array([[bet(p), bet(p, r.played) ** 2] for p in (r.best, r.chart)])

        mean, error, _ = self._means(amounts)
        rows = [
            {"play": play, "betting": scheme}
            | per_hundred(mean[i, 0, j], error[i, 0, j])
            | {"verdict": verdict(mean[i, 0, j], error[i, 0, j])}
            | measures(mean[i, 0, j], mean[i, 1, j], risk)
            for i, play in enumerate(("best", "chart"))
            for j, scheme in enumerate(SCHEMES)
        ]
        return frame(rows, "simulated")

    def gains(self) -> pd.DataFrame:
        """Where the gain comes from: best play over the chart, then betting over flat best play."""

        def amounts(r: Rounds) -> Array:
            flat, spread, sit_out = self._bettor.perfect(r.best)
            return np.array([flat - self._bettor.flat(r.chart), spread - flat, sit_out - flat])

        mean, error, _ = self._means(amounts)
        sources = "better play", "better betting: spread", "better betting: sit out"
        rows = [{"source": s} | per_hundred(mean[i], error[i]) for i, s in enumerate(sources)]
        return frame(rows, "simulated")

    def by_depth(self, bands: int = 10) -> pd.DataFrame:
        """The wager's EV by the share of the shoe dealt before the round, `from` and `to`."""
        cut = self._plan.cut
        bands = min(whole("bands", bands, 1), cut)
        edges = np.linspace(0, cut / self.shoe.size, bands + 1)
        return self._by({"from": edges[:-1], "to": edges[1:]}, lambda r: r.band(bands, cut))

    def by_true_count(self, tags: Tags, most: int = 10) -> pd.DataFrame:
        """The wager's EV by the nearest whole true count. The ends take in all beyond `most`."""
        values, most = read_tags(tags), whole("most", most, 1, 1000)

        def group(r: Rounds) -> Array:
            return np.asarray(np.rint(true_count(values, r.left)).clip(-most, most) + most, int)

        return self._by({"true_count": np.arange(-most, most + 1)}, group)

    def by_penetration(self) -> pd.DataFrame:
        """Units won per 100 rounds under best play, for every place of the cut card up to this."""
        cut, first = self._plan.cut, self.burn + 1

        def totals(r: Rounds) -> tuple[Array, Array]:
            wins = [np.bincount(r.dealt, win, cut).cumsum() for win in self._bettor.perfect(r.best)]
            return np.array(wins), np.bincount(r.dealt, minlength=cut).cumsum()

        mean, error, _ = per_round(map(totals, self._shoes()))
        rows = [
            {"betting": scheme, "cut": cards, "penetration": cards / self.shoe.size}
            | per_hundred(mean[i, cards - 1], error[i, cards - 1])
            for i, scheme in enumerate(SCHEMES)
            for cards in range(first, cut + 1)
        ]
        return frame(rows, "simulated")

    def deepest_cut(self, units_per_100: Pay = 0, betting: str = "spread") -> float:
        """The deepest penetration at which a perfect counter's estimated win is at most this.

        It is 0 if no cut is shallow enough, and the study's own if every one is.
        """
        limit = float(exact("units_per_100", units_per_100))
        if betting not in SCHEMES:
            raise ValueError(f"betting must be one of {SCHEMES}, not {betting!r}")
        table = self.by_penetration()
        table = table[table["betting"] == betting]
        safe = table["penetration"][(table["units_per_100"] <= limit).cummin()]
        return float(safe.max()) if len(safe) else 0.0

    def __repr__(self) -> str:
        summary = self.summary().iloc[:, :5].to_string(index=False, float_format="{:z.3f}".format)
        return f"{heading_of(self)}\n{summary}"

    @cached_property
    def _headline(self) -> Means:
        def totals(r: Rounds) -> tuple[list[Any], list[Any]]:
            flat, played = self._bettor.flat(r.best), self._bettor.flat(r.played)
            own, rounds = self._bettor.own(r.best), len(r.dealt)
            good = favours(own)
            sums = [row.sum() for row in (flat, own, good, own[good], played, played - flat)]
            return sums, [rounds, rounds, rounds, sums[2], rounds, rounds]

        return per_round(map(totals, self._shoes()))

    def _shoes(self, numbers: range | None = None) -> Iterator[Rounds]:
        kinds = as_seen(self._rules.flow.kinds)
        deal = None
        for number, table in self._store.read(numbers or range(self.shoes)):
            if table is None:
                deal = deal or self._deal_again(number)
                table = deal(number)[1]
            yield Rounds.unpack(table[table[:, 0] < self._plan.cut], kinds)

    def _deal_again(self, number: int) -> Callable[[int], tuple[int, Array]]:
        """A dealer for shoes that the file has lost. Only `count_study` writes to the file."""
        lost = f"shoe {number} of {self._store.path} is damaged or missing"
        self._check_game(f"{lost}, and can't be dealt again")
        warnings.warn(
            f"{lost}, so it and any others like it are dealt again. "
            "Call count_study again to mend the file",
            stacklevel=2,
        )
        return _dealer(self._store.plan, self._rules)

    def _check_game(self, consequence: str) -> None:
        if fingerprint(Rulebook(self.game)) != self._store.parameters["rules"]:
            raise ValueError(
                f"{consequence}: the game's rules have changed since the study was made. "
                "Change them back, or make a new study"
            )

    def _means(self, amounts: Callable[[Rounds], Array]) -> Means:
        return per_round((amounts(r).sum(axis=-1), len(r.dealt)) for r in self._shoes())

    def _by(self, labels: dict[str, Array], group: Callable[[Rounds], Array]) -> pd.DataFrame:
        groups = len(next(iter(labels.values())))

        def totals(r: Rounds) -> tuple[Array, Array]:
            own, where = self._bettor.own(r.best), group(r)
            rows = own, self._bettor.own(r.chart), favours(own), own * favours(own)
            sums = np.array([np.bincount(where, row, groups) for row in rows])
            rounds = np.bincount(where, minlength=groups)
            return sums, np.array([rounds, rounds, rounds, sums[2]])

        mean, error, rounds = per_round(map(totals, self._shoes()))
        columns = {"rounds": rounds[0], "ev": mean[0], "standard_error": error[0]}
        columns |= {"chart_ev": mean[1], "chart_standard_error": error[1]}
        columns |= {"advantage_frequency": mean[2], "mean_advantage": mean[3]}
        return frame({k: v[rounds[0] > 0] for k, v in (labels | columns).items()}, "simulated")


def heading_of(study: Study) -> str:
    return (
        f"{study._rules.name}, {study.shoe}, dealt to {study.penetration:.0%}, spread 1 to "
        f"{study.spread}: simulated, {counted(study.shoes, 'shoe')}, "
        f"{counted(study.rounds, 'round')}, seed {study.seed}"
    )


class Workings(NamedTuple):
    """What lies behind a study's tables, for fitting a count to it."""

    rules: Rulebook
    plan: Plan
    bettor: Bettor
    shoes: Callable[[range], Iterator[Rounds]]


def workings_of(study: Study) -> Workings:
    study._check_game("no more rounds can be priced")
    return Workings(study._rules, study._plan, study._bettor, study._shoes)


def per_hundred(mean: float, error: float) -> dict[str, Any]:
    return {"units_per_100": 100 * mean + 0.0, "standard_error": 100 * error}
