"""Compiling a game to its flow, which is kept until something that its steps can see changes.

In a notebook a game changes under its own name: through a global, a class attribute, or a function
that is reloaded. So a flow is kept with a snapshot of the game's code. It is also kept with the
fields that the steps were seen to read. A game that differs only in another field, such as a pay
that only `wagers` reads, has the same flow.
"""

from copy import copy
from typing import Any, NamedTuple

from analyzer.cards.noticing import USES
from analyzer.rules.checking import checked
from analyzer.rules.exploring import Explorer, check_lookups
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game, check_game
from analyzer.rules.parameters.values import members
from analyzer.rules.snapshot import Snapshot

MOST_KEPT = 16


class _Kept(NamedTuple):
    """A compiled flow, with the game's code and the names and values of the fields that it read."""

    code: Snapshot
    read: set[str]
    fields: Snapshot
    flow: Flow


_kept: list[_Kept] = []  # The flow that was used last comes first.


def flow_of(game: Game) -> Flow:
    """A game's flow. A frozen dataclass may get one that was kept; any other is compiled anew."""
    check_game(game)
    cls = type(game)
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    own = {base.__module__ for base in cls.__mro__ if base not in Game.__mro__}
    code = _snapshot(cls, own) if is_frozen else None
    if code is None:
        return _compile(game)
    for kept in list(_kept):
        if kept.code.contents == code.contents:
            fields = _fields(game, kept.read)
            if fields and fields.contents == kept.fields.contents:
                return _keep(kept)
    flow, read = _compile_watched(game)
    fields = _fields(game, read)
    return flow if fields is None else _keep(_Kept(code, read, fields, flow))


def _compile(game: Game) -> Flow:
    """Compile a game, with jokers if its rules can take them.

    If they can't, the flow keeps the reason, to give when a shoe has a joker.
    """
    explorer, aces_low = Explorer(game), game.aces_low is True
    with USES.watched():
        flow = explorer.without_jokers()
        try:
            flow = checked(explorer.with_jokers(), aces_low)
        except Exception as error:  # A fault that is not the joker's is raised again below.
            flow.no_jokers = str(error)
    if not flow.kinds.allow_jokers:
        checked(flow, aces_low)
    check_lookups(game, flow, explorer.suspects)
    return flow


def _keep(kept: _Kept) -> Flow:
    """Put a flow at the front of those kept, drop any past the limit, and return it."""
    _kept[:] = [kept, *(other for other in list(_kept) if other is not kept)][:MOST_KEPT]
    return kept.flow


def _fields(game: Game, read: set[str]) -> Snapshot | None:
    """A snapshot of the fields that were read.

    Steps that took the game whole, as `vars` does, have read them all.
    """
    fields = vars(game) | (members(game) or {})
    is_whole = not read.isdisjoint({"__dict__", "__reduce_ex__"})
    return _snapshot([field for field in fields.items() if is_whole or field[0] in read], set())


def _snapshot(value: object, own: set[str]) -> Snapshot | None:
    """A snapshot of a value, or None if none can be taken."""
    try:
        return Snapshot(value, own)
    except Exception:  # The value holds something that can't be pickled, such as a file.
        return None


def _compile_watched(game: Game) -> tuple[Flow, set[str]]:
    """The flow, and the attributes that were read for it. A copy of the game notes each one."""
    cls, read = type(game), set[str]()

    def noting(self: Game, name: str) -> Any:
        read.add(name)
        return cls if name == "__class__" else cls.__getattribute__(self, name)

    watching = type(cls.__name__, (cls,), {"__getattribute__": noting, "__slots__": ()})
    watched = copy(game)
    object.__setattr__(watched, "__class__", watching)
    flow = _compile(watched)
    # A state may hold the copy, which must stop noting.
    object.__setattr__(watched, "__class__", cls)
    return flow, read
