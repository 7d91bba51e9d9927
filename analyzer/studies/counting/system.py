"""Counts that a person can keep: fitted on some shoes, and measured on others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import isnan

import numpy as np
import pandas as pd

from analyzer.cards.ranks import RANKS
from analyzer.engines.pricing import wager_evs
from analyzer.frames.card_columns import card_column
from analyzer.frames.columns import PAY, frame, plain_text
from analyzer.strategies.count import (
    CountPlayer,
    CountStrategy,
    Tags,
    read_tags,
    true_count,
)
from analyzer.strategies.count_words import beyond, number_in_words, tags_in_words
from analyzer.studies.counting.betting import SCHEMES, favours, per_round
from analyzer.studies.counting.dealing import Plan, Rounds
from analyzer.studies.counting.deviations import CANDIDATES, Candidates
from analyzer.studies.counting.study import Study, per_hundred, winnings
from analyzer.studies.counting.tags import search, triggers
from analyzer.studies.workers import Workers
from analyzer.support.arrays import Array
from analyzer.support.checks import flag, instance, whole
from analyzer.support.copies import hands_out_copies
from analyzer.support.progress import heeds_progress
from analyzer.support.wording import percent

BANDS = 4  # The shoe's depth is cut into this many bands, each with its own betting triggers.


@hands_out_copies("deviations", "bets", "earnings")
@dataclass(frozen=True, eq=False)
class CountSystem:
    """A count for play, a count for betting, and what they earned on shoes they were not fitted to.

    `strategy` is the chart with its deviations, which `deviations` lists. `bets` has, by depth, the
    true counts `below` and `above` which to bet big or sit in, and whether that `needs` "either" or
    "both". A side bet that can't stand alone must also win back the main bet, so has `sit_in_`
    triggers apart. In `earnings`, `gain` is over a player with no count, and `share` is that gain
    against perfect tracking's.

    >>> from analyzer import CardSharks, Shoe, count_study
    >>> game = CardSharks(levels=(2,), pays=(1,))
    >>> study = count_study(game, Shoe.decks(1), shoes=4, seed=1, workers=1)
    >>> nothing = fit_count(study, play_tags=[0] * 13, bet_tags=[0] * 13, workers=1)
    >>> nothing.earnings["verdict"][0]
    'earns nothing'
    """

    strategy: CountStrategy
    play_tags: tuple[float, ...]
    bet_tags: tuple[float, ...]
    deviations: pd.DataFrame
    bets: pd.DataFrame
    earnings: pd.DataFrame
    fitted_shoes: range
    measured_shoes: range
    seed: int
    kind = "simulated"

    @property
    def lines(self) -> list[str]:
        """Both counts and all their triggers, in sentences."""
        if self.bet_tags == self.play_tags:
            betting = ["For betting, use the same count."]
        else:
            betting = tags_in_words(self.bet_tags, "For betting, count")
        rows = self.bets.to_numpy().tolist()
        bets = [_bet_in_words("bet big", *row[:5]) for row in rows]
        if "sit_in_needs" in self.bets:
            bets += [_bet_in_words("sit in", *row[:2], *row[5:]) for row in rows]
        own = self.strategy.lines
        return [*own, *(line for line in betting if line not in own), *bets]

    def tags(self) -> pd.DataFrame:
        """Both counts' tags, by rank."""
        rows = [self.play_tags, self.bet_tags]
        ranks = pd.Index(card_column(RANKS, self.strategy.chart.game.aces_low is True))
        return pd.DataFrame(rows, index=["play", "bet"], columns=ranks)

    def __repr__(self) -> str:
        earnings = plain_text(self.earnings)
        shoes = (
            f"fitted on {len(self.fitted_shoes)} shoes and measured on {len(self.measured_shoes)}"
        )
        return f"A count {shoes} others: simulated, seed {self.seed}\n{self.tags()}\n{earnings}"


@heeds_progress
def fit_count(
    study: Study,
    *,
    play_tags: Tags | None = None,
    bet_tags: Tags | None = None,
    one_count: bool = False,
    level: int = 1,
    deviations: int = 20,
    shoes: int = 1000,
    workers: int | None = None,
    progress: bool = True,
) -> CountSystem:
    """Find deviations and betting triggers for some tags, or search for tags up to `level` too.

    Up to `shoes` of the study's shoes are used: the first half to fit, and the rest to measure.
    With `one_count`, one set of tags serves both play and betting: the set that is given, or else
    the one found to win most at the study's spread.

    >>> from analyzer import CardSharks, Shoe, count_study
    >>> game = CardSharks(levels=(3,), pays=(1,))
    >>> study = count_study(game, Shoe.decks(1), shoes=8, seed=1, workers=1)
    >>> system = fit_count(study, play_tags={"2 3 4 5 6 7": 1, "9 T J Q K A": -1}, workers=1)
    >>> str(system.deviations["card"][0])
    '8'
    """
    instance("study", study, Study, "count_study(game)")
    used = min(study.shoes, whole("shoes", shoes, 4, 10**5))
    whole("the study's number of shoes", used, 4)
    level, most = whole("level", level, 1, 5), whole("deviations", deviations, 0, CANDIDATES)
    playing, betting = given_tags(play_tags, bet_tags, one_count)
    study.check_game("no more rounds can be priced")
    jobs, plan, bettor = Workers(workers, progress), study.plan, study.bettor
    fitted, measured = range(used // 2), range(used // 2, used)
    early = Rounds(*map(np.hstack, zip(*study.dealt(fitted), strict=True)))
    candidates = Candidates(plan, early)

    def band(rounds: Rounds) -> Array:
        return rounds.band(BANDS, plan.cut)

    @cache
    def prices(tags: tuple[float, ...], numbers: range) -> list[Array]:
        """The EV of a player who plays by these tags, as [wager, round] for each shoe."""
        task = partial(_price, plan, candidates.fitted(tags, most)[0])
        lefts = [rounds.unseen for rounds in study.dealt(numbers)]
        return list(jobs.map(task, lefts, "shoes"))

    def bet_gains(tags: tuple[float, ...], bet: Callable[[Array], Array] = bettor.own) -> Array:
        """What one more unit, or another `bet`, wins with play by these tags, as [round, depth]."""
        won = bet(np.hstack(prices(tags, fitted)))
        return np.asarray(won[:, None] * (band(early)[:, None] == np.arange(BANDS)))

    def spread_win(tags: tuple[float, ...]) -> float:
        """What playing and betting by these tags wins on the shoes that they are fitted to."""
        cues = triggers(bet_gains(tags), true_count(tags, early.left), between=True)
        flat = bettor.flat(np.hstack(prices(tags, fitted))).sum()
        return float(flat + (bettor.spread - 1) * sum(cue.worth for cue in cues))

    playing = playing or candidates.best_tags(level)
    if betting is None:
        betting = search(bet_gains(playing), early.left, level, [playing], between=True)
    if one_count and playing != betting:
        # A compromise is only roughly valued, so it is priced against the two counts that it joins.
        raises = (bettor.spread - 1) * bet_gains(playing)[candidates.sample]
        gains = np.hstack([candidates.gains, raises])
        joint = search(gains, candidates.left, level, [playing, betting], between=True)
        playing = betting = max(playing, betting, joint, key=spread_win)

    strategy, listing = candidates.fitted(playing, most)
    counts = true_count(betting, early.left)
    big, sit_in = (_BetTriggers(bet_gains(playing, b), counts) for b in (bettor.own, bettor.flat))
    # With no count at all, the best that a player can do is to bet always, or never.
    blind = [favours(bet(early.chart).mean()) for bet in (bettor.own, bettor.flat)]

    def totals(rounds: Rounds, priced: Array) -> tuple[Array, int]:
        """One shoe's wins and gains, by the count and by perfect tracking, and its rounds."""
        count, depth = true_count(betting, rounds.left), band(rounds)
        kept = bettor.wins(priced, big.met(count, depth), sit_in.met(count, depth))
        base = bettor.wins(rounds.chart, *blind)
        perfect = bettor.perfect(rounds.best)
        return np.array([kept, kept - base, perfect, perfect - base]).sum(axis=-1), len(depth)

    mean, error, _ = per_round(map(totals, study.dealt(measured), prices(playing, measured)))
    earnings = [_earning(scheme, mean[:, i], error[:, i]) for i, scheme in enumerate(SCHEMES)]
    edges = np.linspace(0, plan.cut / study.shoe.size, BANDS + 1)
    bets = {"from": edges[:-1], "to": edges[1:]} | big.columns()
    if bettor.carries_main_bet:
        bets |= {f"sit_in_{name}": column for name, column in sit_in.columns().items()}
    formats = dict.fromkeys(bets, PAY) | {"from": ".0%", "to": ".0%"}
    tables = listing, frame(bets, "simulated", formats=formats), winnings(earnings)
    return CountSystem(strategy, strategy.tags, betting, *tables, fitted, measured, study.seed)


def given_tags(
    play_tags: Tags | None, bet_tags: Tags | None, one_count: bool
) -> tuple[tuple[float, ...] | None, tuple[float, ...] | None]:
    """The user's tags for play and for betting, with None for a count that must be searched for."""
    playing, betting = (None if tags is None else read_tags(tags) for tags in (play_tags, bet_tags))
    if not flag("one_count", one_count):
        return playing, betting
    if playing and betting and playing != betting:
        raise ValueError("one count can't have two sets of tags: give one set, or keep two counts")
    return playing or betting, playing or betting


class _BetTriggers:
    """For each band of depth, the true counts at which a bet gains most."""

    def __init__(self, gains: Array, counts: Array) -> None:
        cues = np.array(triggers(gains, counts, between=True), float)
        # A missing trigger is NaN, which compares false and so is never met.
        _, self.below, self.above, self.both = cues.T

    def met(self, count: Array, depth: Array) -> Array:
        """Whether each round's true count meets the triggers of its band of depth."""
        under, over = count < self.below[depth], count > self.above[depth]
        return np.asarray(np.where(self.both[depth], under & over, under | over))

    def columns(self) -> dict[str, Array]:
        needs = np.where(self.both, "both", "either")
        return {"below": self.below, "above": self.above, "needs": needs}


def _bet_in_words(
    act: str, start: float, end: float, below: float, above: float, needs: str
) -> str:
    """The sentence that says when to bet big, or to sit in, within one band of depth."""
    depth = f"With {percent(start, 0)} to {percent(end, 0)} of the shoe dealt"
    if needs == "both":
        when = f"above {number_in_words(above)} and below {number_in_words(below)}"
    else:
        when = beyond(None if isnan(above) else above, None if isnan(below) else below)
    return f"{depth}, {act} at a true count {when}." if when else f"{depth}, never {act}."


def _earning(scheme: str, mean: Array, error: Array) -> dict[str, object]:
    """One betting scheme's row of a count's earnings, with its verdict at two standard errors."""
    kept, gain, perfect, possible = mean
    verdict = "earns nothing"
    if gain > max(2 * error[1], 1e-12):
        verdict = "wins" if kept > 0 else "helps, but still loses"
        if abs(kept) <= 2 * error[0]:
            verdict = "helps, but is not shown to win"
    return (
        {"betting": scheme}
        | per_hundred(kept, error[0])
        | {"gain": 100 * gain, "gain_standard_error": 100 * error[1], "perfect": 100 * perfect}
        | {"share": gain / possible if possible > 1e-12 else np.nan, "verdict": verdict}
    )


def _price(plan: Plan, strategy: CountStrategy, unseen: Array) -> Array:
    """A count's EV on each wager in each round of one shoe. A worker may run this."""
    return wager_evs(plan.rules, CountPlayer(strategy, plan.rules.flow), unseen, plan.kinds)
