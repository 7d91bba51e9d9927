"""The `count` command, which studies what card counting earns."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

import analyzer
from analyzer.command import options as o
from analyzer.command.paths import inputs
from analyzer.command.setting import Question
from analyzer.support import atomic

KEEP = "A count to keep"


def count(
    asked: Question,
    penetration: o.Penetration = 0.75,
    shoes: Annotated[int, Option(help="Shoes to deal.")] = 100,
    seed: o.Seed = None,
    burn: Annotated[int, Option(help="Cards burned unseen after the shuffle.")] = 1,
    players: Annotated[int, Option(help="Hands dealt in each round.")] = 1,
    wager: Annotated[str | None, Option(help="The wager to vary. By default, all.")] = None,
    spread: Annotated[int, Option(help="The big bet, in units.")] = 8,
    results: Annotated[
        Path | None, Option(help="A file to save shoes in, and resume from.")
    ] = None,
    fit: Annotated[
        bool, o.under(KEEP, "Search for a play count and a betting count.", "--fit")
    ] = False,
    one_count: Annotated[
        bool, o.under(KEEP, "Search for one count for both.", "--one-count")
    ] = False,
    tags: Annotated[
        str | None, o.under(KEEP, "Your own count for both: 13 tags, deuces first.", metavar=o.LIST)
    ] = None,
    play_tags: Annotated[
        str | None, o.under(KEEP, "Your own count for play.", metavar=o.LIST)
    ] = None,
    bet_tags: Annotated[
        str | None, o.under(KEEP, "Your own count for betting.", metavar=o.LIST)
    ] = None,
    workers: o.Workers = None,
) -> None:
    """Study what card counting earns, by pricing every round of many shoes."""
    from analyzer.command.output import Answer, about
    from analyzer.studies.counting.database import is_new
    from analyzer.studies.counting.system import given_tags

    if tags is not None:
        if play_tags is not None or bet_tags is not None:
            raise ValueError("--tags serves both play and betting: leave out the other tags")
        play_tags = bet_tags = tags
    typed = [None if text is None else o.list_numbers(text) for text in (play_tags, bet_tags)]
    # The tags are checked before any shoe is dealt.
    playing, betting = given_tags(typed[0], typed[1], one_count)
    fit = fit or one_count or bool(playing or betting)
    if fit and shoes < 4:
        raise ValueError("a count needs shoes to fit on and others to measure on: deal at least 4")
    # Only a new file is checked here. The study refuses any other that does not hold it.
    if results and is_new(results):
        atomic.writable(results, inputs=inputs(asked), shared=True)
    try:
        study = analyzer.count_study(
            asked.game,
            asked.shoe,
            penetration=penetration,
            shoes=shoes,
            seed=seed,
            burn=burn,
            players=players,
            wager=wager,
            spread=spread,
            path=results,
            workers=workers,
        )
    except KeyboardInterrupt as stopped:
        kept = str(stopped) or f"Finished shoes are in {results}: run this again to go on."
        echo(f"Stopped. {kept if results else 'Use --results to keep finished shoes.'}", err=True)
        raise Exit(130) from None
    answer = Answer(asked.style, about(asked.rules, study.shoe, study.kind))
    names = "penetration", "burn", "players", "wager", "spread", "shoes", "rounds", "seed"
    answer.data |= {
        n: getattr(study, n) for n in (*names, "flat_bet_ev", "flat_bet_standard_error")
    }
    answer.title(study.heading)
    tables = {name: getattr(study, name)() for name in ("headline", "summary", "gains", "by_depth")}
    for table in tables.values():
        answer.table(table)
    if fit:
        system = analyzer.fit_count(
            study, play_tags=playing, bet_tags=betting, one_count=one_count, workers=workers
        )
        keys = "play_tags", "bet_tags", "deviations", "bets", "earnings", "lines"
        answer.data["count"] = {key: getattr(system, key) for key in keys}
        answer.table(system.tags(), KEEP)
        if answer.in_markdown:
            answer.passages.append(analyzer.to_markdown(system))
        else:
            answer.numbered(system.lines)
        answer.table(system.earnings)
    answer.print(tables["summary"], **tables)
