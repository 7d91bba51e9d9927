"""The `advise` command, which prices each play at a point of a hand."""

from typing import Annotated

from typer import Argument, Option

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question
from analyzer.support.wording import in_full


def advise(
    asked: Question,
    hand: Annotated[
        list[str] | None, Argument(help="The cards so far, such as: 7 switch K 3 8")
    ] = None,
    dealer: Annotated[str, Option(help="The dealer's cards.", metavar=o.LIST)] = "",
    seen: Annotated[
        list[str] | None, Option(help="Other cards seen, such as K,2,2.", metavar=o.LIST)
    ] = None,
    floats: o.Floats = False,
) -> None:
    """Give the value of every legal play at a point of a hand."""
    cards = {"hand": " ".join(hand or ()), "dealer": dealer, "seen": " ".join(seen or ())}
    with o.working("Solving"):
        found = analyzer.advise(asked.game, shoe=asked.shoe, exact=not floats, **cards)
    question = "; ".join(f"{name} {typed}" for name, typed in cards.items() if typed)
    answer = asked.answer(found.kind, f": {question or 'before any card'}")
    if answer.in_markdown:
        verdict, *rest = repr(found).splitlines()
        answer.words(verdict)
        answer.table(found.table())
        answer.words(*rest[len(found.values) :])
    else:
        answer.words(repr(found))
    answer.data |= cards | {"play": found.play, "best": found.best, "values": dict(found.values)}
    answer.data["error_bound"] = found.error_bound
    if found.kind == "exact":
        answer.data["values_exact"] = {play: in_full(ev) for play, ev in found.values.items()}
    answer.print(found.table())
