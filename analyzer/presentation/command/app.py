"""The list of commands. The library loads only when one runs, so that --help is instant."""

from collections import Counter
from typing import Annotated, Any

from typer import Exit, Option, Typer, echo
from typer.core import TyperCommand, TyperOption

import analyzer
from analyzer.presentation.command import counting, designing, playing, pocket, practising, writing

COMMANDS = (
    playing.solve,
    playing.evaluate,
    pocket.pocket,
    playing.errors,
    playing.advise,
    playing.simulate,
    practising.play,
    designing.compare,
    designing.find_pay,
    designing.liability,
    designing.check,
    counting.count,
    writing.report,
    writing.card,
    writing.tables,
)

app = Typer(
    help="Exact best play and returns for higher-or-lower casino card games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class _NoRepeats(TyperCommand):
    """Refuses two values for an option that takes one. Typer would keep the last, silently."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if takes_one and times > 1:
                raise ValueError(f"{option.opts[0]} takes one value, not {times}: give it once")
        return super().parse_args(ctx, args)


for command in COMMANDS:
    app.command(cls=_NoRepeats)(command)


def _version(asked: bool) -> None:
    if asked:
        echo(f"analyzer {analyzer.__version__}")
        raise Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass
