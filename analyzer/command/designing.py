"""The `compare`, `find-pay`, `liability` and `check` commands, which serve a game's designer."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question
from analyzer.support.wording import in_full, percent


def compare(
    asked: Question,
    others: Annotated[
        list[str] | None, Argument(metavar="[GAME]...", help="More games to set beside it.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(help="A rule and its values: wave_pays=6,6.2 or 'pays=(1,3),(1,4)'."),
    ] = None,
    floats: o.Floats = False,
    workers: o.Workers = None,
) -> None:
    """Solve every combination of some games, rules and deck counts."""
    import pandas as pd

    from analyzer.command.changes import variations
    from analyzer.command.output import Answer, about_game
    from analyzer.frames.card_labels import CardLabel
    from analyzer.frames.columns import declare_like, rule_text
    from analyzer.results.bounds import Bound
    from analyzer.results.summary import KINDS
    from analyzer.rules.parameters.values import as_data

    # Any files given with --rules are versions of the first game, and stand in its place.
    named = {str(file): replace(asked, files=[file]) for file in asked.files or ()}
    named = named or {asked.name: asked}
    named |= {name: replace(asked, name=name, files=None) for name in others or ()}
    # Every case is read before any is solved, so that bad input is refused at once.
    cases = [
        (each.game, variations(each.game, vary or [], asked.changes or []), each.shoes)
        for each in named.values()
    ]
    grids = [
        analyzer.compare(game, varied, shoes=shoes, exact=o.exact_unless(floats), workers=workers)
        for game, varied, shoes in cases
    ]
    # Several games go by the names that were typed, since two files may hold one game.
    if len(grids) > 1:
        grids = [grid.assign(name=name) for name, grid in zip(named, grids, strict=True)]
    bound = max(grid.attrs["error_bound"] for grid in grids)
    if is_cut := any("error_bound" in grid for grid in grids):
        grids = [
            grid.assign(error_bound=grid.get("error_bound", grid.attrs["error_bound"]))
            for grid in grids
        ]
    grid = declare_like(pd.concat(grids, ignore_index=True), *grids)
    grid.attrs["error_bound"] = bound
    Bound(cut=bound if is_cut else 0).limit(grid)
    kinds, games = sorted(set(grid["kind"])), list(map(as_data, grid.pop("game")))
    kind = kinds[-1]  # If any variant is in floats, the answer is.
    answer = Answer(asked.style, about_game(cases[0][0], kind))
    answer.title(f"Best play: {' and '.join(KINDS[each] for each in kinds)}")
    answer.table(grid.drop(columns=["cards"] if len(kinds) > 1 else ["cards", "kind"]))
    answer.bounds(grid)
    if "ev_exact" in grid:
        grid["ev_exact"] = grid["ev_exact"].map(in_full, na_action="ignore")
    paths = grid.columns[1 : list(grid).index("shoe")]

    def written(value: object) -> object:
        return as_data(value.faces[0] if isinstance(value, CardLabel) else value)

    as_json = {path: pd.Series(map(written, grid[path].tolist()), dtype=object) for path in paths}
    as_csv = {path: grid[path].map(rule_text) for path in paths}
    answer.print(grid.assign(**as_csv), variants=grid.assign(**as_json, rules=games))


def find_pay(
    asked: Question,
    pay: Annotated[str, Argument(help="The pay to find, such as wave_pays or 'pays[1]'.")],
    house_edge: Annotated[str, Option(help="The edge to give, such as 0.02 or 2%.")] = "0",
    wager: Annotated[str | None, Option(help="The wager with that edge. By default, all.")] = None,
) -> None:
    """Find the exact pay that gives a house edge, under best play."""
    with o.working("Searching"):
        import pandas as pd

        from analyzer.command.changes import rule_path
        from analyzer.command.output import exact_text
        from analyzer.frames import columns
        from analyzer.results import summary
        from analyzer.rules.pays import exact
        from analyzer.rules.rulebook import Rulebook

        edge, pay = exact("--house-edge", house_edge.removesuffix("%")), rule_path(pay)
        if house_edge.endswith("%"):
            edge /= 100
        value = analyzer.find_pay(asked.game, pay, asked.shoe, house_edge=edge, wager=wager)
    whose = f" on the {summary.wager_words(Rulebook(asked.game), wager)} bet" if wager else ""
    short = columns.pay(value if value.denominator <= 100 else float(value))
    answer = asked.answer("exact", ": exact")
    answer.words(f"{pay} = {short} gives a house edge of {percent(edge)}{whose}")
    answer.words(f"Exact pay: {exact_text(value)}")
    row = {"pay": pay, "value": float(value), "value_exact": in_full(value)}
    row |= {"house_edge": float(edge), "wager": wager}
    answer.print(pd.DataFrame([row]), **row)


def liability(
    asked: Question,
    limit: Annotated[
        list[str], Option(help="The largest bet on a box: 100, or for each wager, tie=25.")
    ],
    boxes: Annotated[int | None, Option(help="Boxes in play. By default, the game's own.")] = None,
) -> None:
    """Find the most that a round can cost the table, under any legal play."""
    limits = _limits(limit)
    with o.working("Searching"):
        from analyzer.results.summary import wager_words

        result = analyzer.solve(asked.game, asked.shoe, exact=False)
        found = result.liability(limits, boxes)
    answer = asked.answer("exact", ": the most that a round can pay, exact")
    answer.table(found.assign(wager=[wager_words(result.rules, name) for name in found["wager"]]))
    if (found["at_once"] != "yes").any():
        answer.words("Where every box is not known to win at once, it is an upper bound.")
    answer.print(found, largest_possible_payout=result.largest_possible_payout, liability=found)


def _limits(texts: list[str]) -> str | dict[str, str]:
    """The amounts of `--limit`, still as text: one for all the wagers, or one for each by name."""
    for text in texts:
        for tail in text.split(",")[1:]:
            o.check_item(tail, text)
    if len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    limits = {}
    for text in texts:
        wager, equals, amount = (part.strip() for part in text.partition("="))
        if not equals or wager in limits:
            raise ValueError("give one --limit for all wagers, or one for each, such as main=100")
        limits[wager] = amount
    return limits


def check(
    asked: Question,
    hands: Annotated[int, Option(help="Hands for the simulator to deal.")] = 10**6,
    seed: Annotated[int, Option(help="Fixes the small shoes and the simulated cards.")] = 1,
) -> None:
    """Hold the engines to each other on a game, and fail if any check does."""
    with o.working("Checking"):
        found = analyzer.check(asked.game, asked.shoe, hands=hands, seed=seed)
    answer, failed = asked.answer("checks"), int((~found["holds"]).sum())
    if answer.in_markdown:
        answer.table(found)
    else:
        lines = (
            f"{'holds' if holds else 'FAILS'}  {name}, on {where}\n       {detail}"
            for name, where, holds, detail in found.itertuples(index=False)
        )
        answer.words("\n".join(lines))
    verdict = f"{failed} of {len(found)} checks fail" if failed else f"All {len(found)} checks hold"
    answer.words(verdict)
    answer.print(found, holds=not failed, checks=found)
    if failed:
        raise Exit(1)
