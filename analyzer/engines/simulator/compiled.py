"""A game and a strategy as the tables that the kernels read."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Shoe
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.lattice.forward import ask_everywhere
from analyzer.engines.picking import is_sparse
from analyzer.engines.player import Hands, Player
from analyzer.engines.simulator.by_hand import Tally
from analyzer.engines.simulator.kernels import Book, StepTables, deal_hands, deal_rounds
from analyzer.engines.sparse import SparseEngine
from analyzer.rules.flow import START, Flow
from analyzer.support.checks import TooLargeError

BlockDealer = Callable[[np.random.Generator, int], Tally]
"""A block dealer deals so many rounds from a stream of random numbers, and tallies them."""


def compiled_dealer(flow: Flow, player: Player, shoe: Shoe, boxes: int) -> BlockDealer:
    """Write a game and a player down as tables, and give a function that deals from them."""
    stock, cards = flow.stock(shoe), flow.kinds.unshuffled(shoe)
    steps, book = _written_down(flow, stock, player)

    def one_box(random: np.random.Generator, rounds: int) -> Tally:
        tally = np.zeros(len(flow.endings), np.int64)
        deal_hands(random, cards.copy(), steps, rounds, tally)
        return Counter({(ending,): n for ending, n in enumerate(tally.tolist())})

    if book is None and boxes == 1:
        return one_box
    plays = book or _no_book(len(flow.kinds))

    def table(random: np.random.Generator, rounds: int) -> Tally:
        endings = np.empty((boxes, rounds), np.int64)
        deal_rounds(random, cards.copy(), steps, plays, endings)
        shape = (len(flow.endings),) * boxes
        codes, times = np.unique(np.ravel_multi_index(tuple(endings), shape), return_counts=True)
        distinct = map(tuple, np.transpose(np.unravel_index(codes, shape)).tolist())
        return Counter(dict(zip(distinct, times.tolist(), strict=True)))

    return table


def _written_down(flow: Flow, stock: Stock, player: Player) -> tuple[StepTables, Book | None]:
    """The steps with the player's plays built in, or else the steps and a book of those plays."""
    if (fixed := _fixed_plays(flow, player, stock)) is not None:
        return _steps(flow, fixed, stock.put_back), None
    steps = _steps(flow, {}, stock.put_back)
    if not is_sparse(flow):
        with suppress(TooLargeError):
            return steps, _book(flow, stock, player)
    return _by_position(steps, SparseEngine(flow, stock), player), None


def _fixed_plays(flow: Flow, player: Player, stock: Stock) -> dict[int, int] | None:
    """The play at every choice that a hand can come to, or None if cards change some play.

    On an infinite shoe the cards seen never change a play.
    """
    plays, met, stack = {}, {START}, [START]
    fresh = Hands.one(flow.kinds, stock, stock)
    while stack:
        number = stack.pop()
        node = flow.nodes[number]
        if node.plays:
            play = player.play(number, fresh) if stock.put_back else player.fixed_play(number)
            if play is None:
                return None
            plays[number], onward = play, {node.after[play]}
        else:
            onward = {after for after, n in zip(node.after, stock.counts, strict=False) if n}
        stack += onward - met
        met |= onward
    return plays


def _steps(flow: Flow, fixed: dict[int, int], put_back: bool) -> StepTables:
    """A flow as the kernels' tables, in which each choice with a `fixed` play is passed over."""

    def next_stop(number: int) -> int:
        """The first node from here that needs the kernel's attention, or ~ending."""
        while number in fixed:
            number = flow.nodes[number].after[fixed[number]]
        ending = flow.nodes[number].ending
        return number if ending is None else ~ending

    nodes = flow.nodes
    stops = [next_stop(number) for number in range(len(nodes))]
    after = np.zeros((len(nodes), max(len(node.after) for node in nodes) or 1), np.int32)
    for number, node in enumerate(nodes):
        after[number, : len(node.after)] = [stops[n] for n in node.after]
    return StepTables(
        start=stops[START],
        after=after,
        empty=np.array([stops[node.empty or START] for node in nodes], np.int32),
        is_choice=np.array([bool(node.plays) for node in nodes]),
        is_dealers_card=np.array([node.dealer for node in nodes], bool),
        is_dealers_turn=np.array([node.dealers_turn for node in nodes]),
        used_up=0 if put_back else 1,
    )


def _by_position(steps: StepTables, engine: SparseEngine, player: Player) -> StepTables:
    """The steps with a further node for each position, at which a player has just one play.

    Once no choice lies ahead, the hand goes back to the flow's own nodes.
    """
    positions, made, first = engine.positions, engine.plays_of(player), len(steps.after)
    nodes, endings = positions.nodes, len(engine.flow.endings)
    goes_back = np.isin(nodes, list(positions.tables.merges))
    stops = np.where(goes_back, nodes, first + np.arange(positions.size)).astype(np.int32)
    stops[:endings] = ~np.arange(endings)
    after = np.zeros((positions.size, steps.after.shape[1]), np.int32)
    for stage in reversed(positions.stages):
        onward = stops[stage.after]
        if stage.is_choice:
            stops[stage.numbers] = onward[np.arange(len(onward)), made[stage.numbers]]
        else:
            after[stage.numbers, : onward.shape[1]] = onward
    copied = np.concatenate([np.arange(first), nodes])
    return StepTables(
        start=int(stops[positions.start]),
        after=np.vstack([steps.after, after]),
        empty=steps.empty[copied],
        is_choice=steps.is_choice[copied],
        is_dealers_card=steps.is_dealers_card[copied],
        is_dealers_turn=steps.is_dealers_turn[copied],
        used_up=1,
    )


def _book(flow: Flow, stock: Stock, player: Player) -> Book:
    """A player's play for every hand that can come up, copied from the lattice's playbook."""
    engine = LatticeEngine(flow, stock)
    sweep, (playbook, ask) = engine.sweep, engine.playbook_of(player)
    ask_everywhere(sweep, playbook, ask)
    first_play = np.zeros((len(flow.nodes), len(sweep.layers)), np.int64)
    start = 0
    for depth, table in enumerate(playbook.layers):
        for part in sweep.parts:
            choices = part.programs[depth].choices if depth < len(part.programs) else {}
            for node, choice in choices.items():
                first_play[node, depth] = start + choice * table.shape[1]
            start += len(choices) * table.shape[1]
    into = [
        np.zeros((0, len(flow.kinds)), np.uint32),
        *(layer.into.T for layer in sweep.layers[1:]),
    ]
    return Book(
        plays=np.concatenate([table.ravel() for table in playbook.layers]),
        first_play=first_play,
        into=np.ascontiguousarray(np.vstack(into)),
        first_column=np.cumsum([len(columns) for columns in into]),
        first_depth=0 if sweep.parts[0].opening is None else -1,
    )


def _no_book(kinds: int) -> Book:
    """An empty book, for a player whose plays are all built into the steps."""
    nowhere, no_columns = np.zeros((1, 1), np.int64), np.zeros((0, kinds), np.uint32)
    return Book(np.zeros(0, np.int8), nowhere, no_columns, np.zeros(1, np.int64), 0)
