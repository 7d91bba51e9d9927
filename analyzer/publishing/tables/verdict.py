"""The counting verdict: the long study whose results stand in tables/counting."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.frames.columns import PERCENT, declare, declare_like
from analyzer.games.card_sharks.rules import CardSharks
from analyzer.games.catch_a_wave.rules import CatchAWave
from analyzer.publishing.tables.folder import PAGE, Files
from analyzer.rules.game import Game
from analyzer.studies.counting.betting import SCHEMES
from analyzer.studies.counting.removal import effects_of_removal
from analyzer.studies.counting.study import Study, count_study
from analyzer.studies.counting.system import fit_count


class Case(NamedTuple):
    """A game and shoe that the verdict studies, and how many shoes are dealt for it."""

    game: Game
    decks: int
    shoes: int
    count_shoes: int  # how many of those shoes serve to fit and measure a count


CASES = (
    Case(CardSharks(), 4, 1000, 1000),
    Case(CardSharks(), 6, 1000, 400),
    Case(CardSharks(), 8, 1000, 300),
    Case(CatchAWave(), 8, 500, 300),
)
SEED, SPREAD = 1, 8
HIGH_LOW = [1] * 6 + [0] + [-1] * 6

# These are the formats and headings of the columns that this page adds to the study's tables.
FORMATS = {"penetration": ".0%", "deepest_cut": ".1%", "units_per_100": ".4f"}
FORMATS |= {"advantage_frequency": ".2%", "mean_advantage": PERCENT}
HEADINGS = {"flat_bet_ev": "Flat bet EV", "played_ev": "Played EV"}


def files(folder: Path, workers: int | None, cases: Sequence[Case] = CASES) -> Files:
    """Run the study of each case, and return the verdict's tables and its page.

    The shoes are saved in the folder as they finish, so a second run goes on from the first.
    """
    by_game = {}
    for game, decks, shoes, count_shoes in cases:
        path = folder / f"{game.name.lower().replace(' ', '-')}-{decks}-decks.sqlite"
        study = count_study(
            game,
            Shoe.decks(decks),
            shoes=shoes,
            seed=SEED,
            spread=SPREAD,
            path=path,
            workers=workers,
        )
        by_game[f"{game.name}, {study.shoe}"] = _tables(study, count_shoes, workers)
    files, tables = Files(), {}
    for name in next(iter(by_game.values())):
        whole = _stacked("game", {game: own[name] for game, own in by_game.items()})
        tables[name] = files.table(name, declare(whole, FORMATS, HEADINGS))
    views = {"overview": _overview(tables["verdict"]), "leans": _leans(tables["by-true-count"])}
    files.page(PAGE, "verdict", t=tables, seed=SEED, spread=SPREAD, **views)
    return files


def quoted(folder: Path, game: Game) -> dict[str, Any] | None:
    """The figures that a game's page quotes from a folder's verdict, or None if there is none."""
    paths = {name: folder / f"{name}.csv" for name in ("verdict", "count-earnings", "rounds")}
    if not all(path.is_file() for path in paths.values()):
        return None

    def own_rows(name: str) -> pd.DataFrame:
        table = pd.read_csv(paths[name])
        rows = table[table["game"].str.startswith(f"{game.name}, ")]
        return rows.assign(shoe=rows["game"].str.removeprefix(f"{game.name}, "))

    return {
        "tracking": own_rows("verdict").query("play == 'best' and betting == 'spread'"),
        "sitting_out": own_rows("verdict").query("play == 'best' and betting == 'sit out'"),
        "count": own_rows("count-earnings").query("betting == 'spread'"),
        "shoes": own_rows("rounds")["shoes"].max(),
        "spread": SPREAD,
        "seed": SEED,
    }


def _stacked(name: str, tables: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    """Stack tables one below another, with each one's key in a first column called `name`."""
    whole: pd.DataFrame = pd.concat(tables, names=[name])
    return declare_like(whole.reset_index(level=0).reset_index(drop=True), *tables.values())


def _tables(study: Study, count_shoes: int, workers: int | None) -> dict[str, pd.DataFrame]:
    """All the verdict's tables for one study, by the names of their files."""
    cuts = {0.5: study.at(0.5), 0.75: study}

    def rounds(cut: Study) -> pd.DataFrame:
        figures = cut.headline().set_index("figure")
        row = {"shoes": cut.shoes, "rounds": cut.rounds, **figures["value"].drop("wager_ev")}
        return pd.DataFrame([row | {"played_error": figures["standard_error"].iloc[-1]}])

    system = fit_count(study, shoes=count_shoes, workers=workers)
    counts = {"high-low": HIGH_LOW, "fitted for betting": system.bet_tags}
    limits = [(scheme, limit) for scheme in SCHEMES[1:] for limit in (0.05, 0.25, 1)]
    deepest = [(scheme, limit, study.deepest_cut(limit, scheme)) for scheme, limit in limits]
    deviations = system.deviations
    cells = deviations.iloc[:, :-4].astype(str).to_dict("records")
    where = [", ".join(f"{field} {label}" for field, label in cell.items()) for cell in cells]
    return {
        "verdict": _stacked("penetration", {p: cut.summary() for p, cut in cuts.items()}),
        "gains": _stacked("penetration", {p: cut.gains() for p, cut in cuts.items()}),
        "rounds": _stacked("penetration", {p: rounds(cut) for p, cut in cuts.items()}),
        "by-depth": study.by_depth(15),
        "by-true-count": _stacked("count", {n: study.by_true_count(t) for n, t in counts.items()}),
        "deepest-cut": pd.DataFrame(deepest, columns=["betting", "units_per_100", "deepest_cut"]),
        "effects-of-removal": effects_of_removal(study.game, study.shoe),
        "count-tags": system.tags().reset_index(names="count"),
        "count-earnings": system.earnings.assign(shoes=len(system.measured_shoes)),
        "count-bets": system.bets,
        "count-deviations": pd.concat(
            [pd.Series(where, name="cell"), deviations.iloc[:, -4:]], axis=1
        ),
    }


def _overview(verdict: pd.DataFrame) -> pd.DataFrame:
    """A table of best play's earnings, with games and cuts down and the ways of betting across."""

    def entry(mean: float, error: float, side: str) -> str:
        return "never bets" if side == "no bets" else f"{side} {mean:+z.4f} ± {error:.4f}"

    best = verdict[verdict["play"] == "best"]
    entries = map(entry, best["units_per_100"], best["standard_error"], best["verdict"])
    wide = best.assign(entry=list(entries)).pivot_table(
        "entry", ["game", "penetration"], "betting", "first", sort=False
    )
    return declare(wide.reset_index(), FORMATS)


def _leans(by_count: pd.DataFrame) -> pd.DataFrame:
    """A table of the player's edge in percent, with even high-low counts down and games across."""
    rows = by_count[(by_count["count"] == "high-low") & (by_count["true_count"] % 2 == 0)]
    entries = map("{:+z.2f} ± {:.2f}".format, 100 * rows["ev"], 100 * rows["standard_error"])
    wide = rows.assign(entry=list(entries)).pivot_table("entry", "true_count", "game", "first")
    return wide.reset_index()
