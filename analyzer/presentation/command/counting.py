"""The command for counting studies."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, echo

import analyzer
from analyzer.presentation.command import options as o
from analyzer.presentation.command.setting import Setting, takes_setting


def _option(name: str, words: str) -> Any:
    return Option(name, help=words, rich_help_panel="A count to keep")


@takes_setting
def count(
    setting: Setting,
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
    fit: Annotated[bool, _option("--fit", "Search for a play count and a betting count.")] = False,
    one_count: Annotated[bool, _option("--one-count", "Search for one count for both.")] = False,
    tags: Annotated[
        str | None, _option("--tags", "Your own count for both: 13 tags, deuces first.")
    ] = None,
    play_tags: Annotated[str | None, _option("--play-tags", "Your own count for play.")] = None,
    bet_tags: Annotated[str | None, _option("--bet-tags", "Your own count for betting.")] = None,
    workers: o.Workers = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Study what card counting earns, by pricing every round of many shoes."""
    rules, shoe = setting.rules_and_shoe()
    from analyzer.presentation.command import answers
    from analyzer.studies.counting.system import given_tags

    if tags is not None:
        if play_tags is not None or bet_tags is not None:
            raise ValueError("--tags serves both play and betting: leave out the other tags")
        play_tags = bet_tags = tags
    typed = [None if text is None else o.whole_numbers(text) for text in (play_tags, bet_tags)]
    playing, betting = given_tags(typed[0], typed[1], one_count)  # before any shoe is dealt
    fit = fit or one_count or bool(playing or betting)
    if fit and shoes < 4:
        raise ValueError("a count needs shoes to fit on and others to measure on: deal at least 4")
    try:
        study = analyzer.count_study(
            rules.game,
            shoe,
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
    except KeyboardInterrupt:
        kept = f"Finished shoes are in {results}: run this again to go on."
        echo(f"Stopped. {kept if results else 'Use --results to keep finished shoes.'}", err=True)
        raise Exit(130) from None
    system = None
    if fit:
        system = analyzer.fit_count(
            study, play_tags=playing, bet_tags=betting, one_count=one_count, workers=workers
        )
    echo(answers.study(rules, study, system).written(style))
