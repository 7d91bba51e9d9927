"""The list of commands. The library loads only when one runs, so that --help is instant."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from typer import Exit, Option, Typer, echo

import analyzer
from analyzer.command import (
    advise,
    audit,
    count,
    designing,
    play,
    pocket,
    protection,
    publishing,
    simulate,
    solving,
)
from analyzer.command.parsing import StrictCommand

ABOUT_A_GAME: tuple[Callable[..., None], ...] = (
    solving.solve,
    solving.evaluate,
    pocket.pocket,
    solving.errors,
    advise.advise,
    simulate.simulate,
    play.play,
    designing.compare,
    designing.find_pay,
    designing.liability,
    designing.check,
    count.count,
    protection.protection,
    audit.audit,
    publishing.report,
    publishing.card,
)

app = Typer(
    help="Exact best play and returns for higher-or-lower casino card games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _with_setting(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that each field of its `Setting` is an argument or an option of its own.

    Typer has no groups of options, so it is shown the fields in place of the first parameter.
    """
    first, *own = signature(command).parameters.values()
    shared = signature(first.annotation, eval_str=True).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        from analyzer.command.own_game import faults_placed

        setting = first.annotation(**{name: given.pop(name) for name in shared})
        with faults_placed():
            command(setting, **given)

    every = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*shared.values(), *own)]
    run.__signature__ = Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in every}
    return run


for command in (*map(_with_setting, ABOUT_A_GAME), publishing.tables):
    app.command(cls=StrictCommand)(command)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        echo(f"analyzer {analyzer.__version__}")
        raise Exit
