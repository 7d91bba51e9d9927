"""A counting study: running it, and the tables that it gives."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.frames.columns import DECIMAL, PERCENT, frame, plain_text
from analyzer.results.simple_chart import complete_chart, follow
from analyzer.results.simulation import seed_for
from analyzer.results.solving import set_up
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.heading import heading
from analyzer.rules.pays import Pay, exact
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import Tags, read_tags, true_count
from analyzer.studies.counting.betting import (
    SCHEMES,
    Bettor,
    Means,
    Tally,
    bankroll,
    favours,
    measures,
    per_round,
    verdict,
)
from analyzer.studies.counting.dealing import Dealer, Plan, Rounds
from analyzer.studies.counting.fingerprint import fingerprint
from analyzer.studies.counting.store import Store
from analyzer.studies.workers import Workers
from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import share, whole
from analyzer.support.progress import heeds_progress, progress_bar
from analyzer.support.wording import counted

MOST_SHOES = 10**7


@heeds_progress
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
    `wager` is the one whose bet varies, by default all together, from 1 to `spread` units. A side
    bet brings one unit on the main bet with it, unless its wager declares `alone=True`.
    `shoes`, `wager` and `spread` may differ between calls on one file.

    >>> from analyzer import CardSharks
    >>> game = CardSharks(levels=(2,), pays=(1,))
    >>> study = count_study(game, Shoe.decks(2), shoes=4, seed=1, workers=1)
    >>> list(study.summary()["betting"][:3]), study.flat_bet_ev > 0
    (['flat', 'spread', 'sit out'], True)
    """
    shoe, shoes = shoe_for(game, shoe), whole("shoes", shoes, 1, MOST_SHOES)
    rules = Rulebook(game)
    Bettor(rules, wager, spread)  # A bad wager or spread is refused before a file is made.
    plan = Plan(rules, shoe, penetration, burn, players, seed_for(seed))
    jobs = Workers(workers, progress=False)  # The study's own bar starts sooner.
    store = Store(path, plan, any_seed=seed is None)
    if missing := store.prepare(shoes):
        try:
            _deal(store, missing, shoes, jobs, progress)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(_what_is_saved(store, shoes)) from None
        with store.open() as file:
            file.finish(shoes)
    return Study(shoes, wager, spread, plan=store.plan, store=store)


def _deal(store: Store, numbers: list[int], shoes: int, jobs: Workers, progress: bool) -> None:
    """Deal those of the study's shoes that have these numbers, and save each as it comes."""
    kept = shoes - len(numbers)
    with (
        progress_bar(shoes, "shoes", progress, delay=0, kept=kept) as reached,
        # The results are closed, so that the workers stop if saving is interrupted.
        closing(jobs.map(Dealer(store.plan).deal, numbers, "shoes")) as dealt,
    ):
        for done, (number, table) in enumerate(zip(numbers, dealt, strict=True), kept + 1):
            with store.open() as file:
                file.write(number, table)
            reached(done)


def _what_is_saved(store: Store, shoes: int) -> str:
    """The message for an interrupted study, which says how many of its shoes are saved."""
    if store.path is None:
        return "No shoes are saved: give a path to keep the finished ones."
    with store.open() as file:
        saved = sum(number < shoes for number in file.shoe_numbers()[0])
    return f"Saved {saved:,} of {counted(shoes, 'shoe')} in {store.path}: run this again to go on."


class Study:
    """What perfect tracking earns. The shoes are simulated, and each round's price is computed.

    Amounts are per round dealt, sat out or not. Standard errors are clustered by shoe.

    >>> from analyzer import CardSharks
    >>> game = CardSharks(levels=(2,), pays=(1,))
    >>> study = count_study(game, Shoe.decks(1), shoes=3, seed=1, workers=1)
    >>> study.kind, study.seed, study.at(0.25).rounds < study.rounds
    ('simulated', 1, True)
    """

    kind = "simulated"

    def __init__(
        self, shoes: int, wager: str | None, spread: Pay, *, plan: Plan, store: Store
    ) -> None:
        self.shoes, self.wager, self.spread = shoes, wager, spread
        self.game, self.shoe, self.seed = plan.rules.game, plan.shoe, plan.seed
        self.penetration, self.burn, self.players = plan.penetration, plan.burn, plan.players
        self.plan, self.bettor, self._store = plan, Bettor(plan.rules, wager, spread), store
        self.path = store.path

    def at(self, penetration: float) -> "Study":
        """The same shoes with the cut card further forward. Nothing is dealt again."""
        if share("penetration", penetration) > self.penetration:
            raise ValueError(f"these shoes were dealt only to {self.penetration}: deal a new study")
        plan = replace(self.plan, penetration=penetration)
        return Study(self.shoes, self.wager, self.spread, plan=plan, store=self._store)

    @property
    def heading(self) -> str:
        """What was dealt, in one line."""
        return (
            f"{heading(self.game)}, {self.shoe}, dealt to {self.penetration:.0%}, spread 1 to "
            f"{self.spread}: simulated, {counted(self.shoes, 'shoe')}, "
            f"{counted(self.rounds, 'round')}, seed {self.seed}"
        )

    @property
    def rounds(self) -> int:
        """The number of rounds priced."""
        return int(self._headline.rounds[0])

    @property
    def flat_bet_ev(self) -> float:
        """A flat bettor's EV per round under best play: the total EV over the total rounds."""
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
        columns = {"figure": names, "value": mean, "standard_error": error}
        return frame(columns, "simulated", formats={"value": ".6f", "standard_error": ".6f"})

    def summary(self, risk_of_ruin: float = 0.05) -> pd.DataFrame:
        """Units won per 100 rounds by each way to play and bet, with the trade's measures.

        The `verdict` is at three standard errors. `bankroll` is in units, for the given risk of
        ruin. It and the variances go by the hands as played.
        """
        risk, bet = share("risk_of_ruin", risk_of_ruin), self.bettor.perfect
        played = defaultdict[tuple[int, int], Counter[float]](Counter)  # [play, scheme]

        def amounts(r: Rounds) -> Array:
            both = np.array([[bet(p), bet(p, r.played)] for p in (r.best, r.chart)])
            for i, j in np.ndindex(2, len(SCHEMES)):
                played[i, j].update(both[i, 1, j].tolist())
            both[:, 1] **= 2
            return both

        def needed(i: int, j: int) -> float:
            own = partial(self._chart_wins, j) if i else None
            return bankroll(mean[i, 0, j], played[i, j], risk, self.seed, own)

        mean, error, _ = self._means(amounts)
        rows = [
            {"play": play, "betting": scheme}
            | per_hundred(mean[i, 0, j], error[i, 0, j])
            | {"verdict": verdict(mean[i, 0, j], error[i, 0, j])}
            | measures(mean[i, 0, j], mean[i, 1, j])
            | {"bankroll": needed(i, j)}
            for i, play in enumerate(("best", "chart"))
            for j, scheme in enumerate(SCHEMES)
        ]
        return winnings(rows)

    def gains(self) -> pd.DataFrame:
        """Where the gain comes from: best play over the chart, then betting over flat best play."""

        def amounts(r: Rounds) -> Array:
            flat, spread, sit_out = self.bettor.perfect(r.best)
            return np.array([flat - self.bettor.flat(r.chart), spread - flat, sit_out - flat])

        mean, error, _ = self._means(amounts)
        sources = "better play", "better betting: spread", "better betting: sit out"
        rows = [{"source": s} | per_hundred(mean[i], error[i]) for i, s in enumerate(sources)]
        return winnings(rows)

    def by_depth(self, bands: int = 10) -> pd.DataFrame:
        """The wager's EV by the share of the shoe dealt before the round, `from` and `to`."""
        cut = self.plan.cut
        bands = min(whole("bands", bands, 1), cut)
        edges = np.linspace(0, cut / self.shoe.size, bands + 1)
        return self._by({"from": edges[:-1], "to": edges[1:]}, lambda r: r.band(bands, cut))

    def by_true_count(self, tags: Tags, most: int = 10) -> pd.DataFrame:
        """The wager's EV by the nearest whole true count. The end rows take all beyond `most`."""
        values, most = read_tags(tags), whole("most", most, 1, 1000)

        def group(r: Rounds) -> Array:
            return np.asarray(np.rint(true_count(values, r.left)).clip(-most, most) + most, int)

        return self._by({"true_count": np.arange(-most, most + 1)}, group)

    def by_penetration(self) -> pd.DataFrame:
        """Units won per 100 rounds under best play, for each place of the cut up to the study's."""
        cut, first = self.plan.cut, self.burn + 1

        def totals(r: Rounds) -> tuple[Array, Array]:
            wins = [np.bincount(r.dealt, win, cut).cumsum() for win in self.bettor.perfect(r.best)]
            return np.array(wins), np.bincount(r.dealt, minlength=cut).cumsum()

        mean, error, _ = per_round(map(totals, self.dealt()))
        rows = [
            {"betting": scheme, "cut": cards, "penetration": cards / self.shoe.size}
            | per_hundred(mean[i, cards - 1], error[i, cards - 1])
            for i, scheme in enumerate(SCHEMES)
            for cards in range(first, cut + 1)
        ]
        return winnings(rows)

    def deepest_cut(self, units_per_100: Pay = 0, betting: str = "spread") -> float:
        """The deepest penetration that holds a perfect counter's estimated win to a limit.

        The limit is `units_per_100`, won by the scheme `betting`. The answer is 0 if no cut is
        shallow enough, and the study's own if every one is.
        """
        limit = float(exact("units_per_100", units_per_100))
        if betting not in SCHEMES:
            raise ValueError(f"betting must be one of {SCHEMES}, not {betting!r}")
        table = self.by_penetration()
        table = table[table["betting"] == betting]
        safe = table["penetration"][(table["units_per_100"] <= limit).cummin()]
        return float(safe.max()) if len(safe) else 0.0

    def dealt(self, numbers: range | None = None) -> Iterator[Rounds]:
        """Yield each shoe's rounds. A shoe that the file has lost is dealt again, but not saved."""
        dealer = None
        for number, table in self._store.read(numbers or range(self.shoes)):
            if table is None:
                dealer = dealer or self._dealer_for_lost(number)
                table = dealer.deal(number)
            yield Rounds.unpack(table[table[:, 0] < self.plan.cut], self.plan.kinds)

    def check_game(self, consequence: str) -> None:
        """Raise a `ValueError` if the game no longer plays as it did when the study was made."""
        if fingerprint(Rulebook(self.game)) != self._store.parameters["rules"]:
            raise ValueError(
                f"{consequence}: the game's rules have changed since the study was made. "
                "Change them back, or make a new study"
            )

    def __repr__(self) -> str:
        return f"{self.heading}\n{plain_text(self.summary().iloc[:, :5])}"

    @cached_property
    def _headline(self) -> Means:
        """The means behind `headline`, in the order of its rows."""

        def totals(r: Rounds) -> tuple[list[Any], list[Any]]:
            flat, played = self.bettor.flat(r.best), self.bettor.flat(r.played)
            own, rounds = self.bettor.own(r.best), len(r.dealt)
            good = favours(own)
            sums = [row.sum() for row in (flat, own, good, own[good], played, played - flat)]
            return sums, [rounds, rounds, rounds, sums[2], rounds, rounds]

        return per_round(map(totals, self.dealt()))

    @cached_property
    def _chart_chances(self) -> Array:
        """The chance of each ending under the simple chart, from a fresh shoe."""
        rules = self.plan.rules
        chart, _ = complete_chart(rules, self.shoe)
        return np.array(follow(rules, set_up(rules, self.shoe), chart).chances(), float)

    def _chart_wins(self, scheme: int) -> Tally:
        """How many rounds would win each amount for a chart player, under one betting scheme.

        No round is played by the chart, so its bets are settled at a fresh shoe's chances.
        """
        bettor, nets = self.bettor, np.array(list(self.plan.rules.nets.values()), float)
        bets, wins = Counter[tuple[Any, Any]](), defaultdict[float, float](float)
        for r in self.dealt():
            raised, sits_in = favours(bettor.own(r.chart)), favours(bettor.flat(r.chart))
            bets.update(zip(raised, sits_in, strict=True))
        for bet, rounds in bets.items():
            amounts = bettor.wins(nets, *bet)[scheme]
            for win, chance in zip(amounts, self._chart_chances, strict=True):
                wins[win] += rounds * chance
        return {win: rounds for win, rounds in wins.items() if rounds > 0}

    def _dealer_for_lost(self, number: int) -> Dealer:
        """A dealer for the shoes that the file has lost, with a warning that they are lost."""
        lost = f"shoe {number} of {self._store.path} is damaged or missing"
        self.check_game(f"{lost}, and can't be dealt again")
        warnings.warn(
            f"{lost}, so it and any others like it are dealt again. "
            "Call count_study again to mend the file",
            stacklevel=2,
        )
        return Dealer(self._store.plan)

    def _means(self, amounts: Callable[[Rounds], Array]) -> Means:
        """The mean per round of some amounts, which are worked out from each shoe's rounds."""
        return per_round((amounts(r).sum(axis=-1), len(r.dealt)) for r in self.dealt())

    def _by(self, labels: dict[str, Array], group: Callable[[Rounds], Array]) -> pd.DataFrame:
        """A table of the wager's EV by group. `group` gives each round's row among `labels`."""
        groups = len(next(iter(labels.values())))

        def totals(r: Rounds) -> tuple[Array, Array]:
            own, where = self.bettor.own(r.best), group(r)
            rows = own, self.bettor.own(r.chart), favours(own), own * favours(own)
            sums = np.array([np.bincount(where, row, groups) for row in rows])
            rounds = np.bincount(where, minlength=groups)
            return sums, np.array([rounds, rounds, rounds, sums[2]])

        mean, error, rounds = per_round(map(totals, self.dealt()))
        columns = {"rounds": rounds[0], "ev": mean[0], "standard_error": error[0]}
        columns |= {"chart_ev": mean[1], "chart_standard_error": error[1]}
        columns |= {"advantage_frequency": mean[2], "mean_advantage": mean[3]}
        columns = {name: column[rounds[0] > 0] for name, column in (labels | columns).items()}
        formats = {"from": ".0%", "to": ".0%", "ev": DECIMAL}
        formats |= dict.fromkeys(("standard_error", "chart_ev", "chart_standard_error"), ".6f")
        formats |= {"advantage_frequency": ".2%", "mean_advantage": PERCENT}
        headings = {"ev": "EV", "chart_ev": "Chart EV"}
        return frame(columns, "simulated", formats=formats, headings=headings)


def per_hundred(mean: float, error: float) -> dict[str, Any]:
    """A mean per round and its standard error, as the columns of a win per 100 rounds."""
    return {"units_per_100": 100 * mean + 0.0, "standard_error": 100 * error}


def winnings(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """A table of units won per 100 rounds."""
    units = "units_per_100", "standard_error", "gain", "gain_standard_error", "perfect"
    formats = dict.fromkeys(units, ".4f") | {"penetration": ".0%", "share": ".0%"}
    formats |= {"desirability_index": ".2f", "score": ".2f", "n0": ".0f", "bankroll": ".0f"}
    return frame(rows, "simulated", formats=formats, headings={"score": "SCORE", "n0": "N0"})
