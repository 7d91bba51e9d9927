"""Deals real cards under a game's rules, the dealer's one by one. No shortcut is ever taken."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from analyzer.cards.ranks import RANKS, Rank
from analyzer.cards.shoe import Counts
from analyzer.engines.forward import tabulate
from analyzer.engines.strategy import Strategy
from analyzer.engines.sweep import Sweep
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game
from analyzer.rules.round import Round
from analyzer.support.arrays import Array
from analyzer.support.work import threaded

BLOCK = 1 << 17  # rounds that share a stream of random numbers. Changing it changes seeded results.

Tally = Counter[tuple[int, ...]]
"""Rounds, by the outcome of each box."""

Dealer = Callable[[np.random.Generator, int], Tally]


def stream(seed: int, number: int) -> np.random.Generator:
    """The random numbers of one block or one shoe, whichever thread or worker deals it."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(number,)))


def deal(
    game: Game,
    flow: Flow,
    strategy: Strategy,
    counts: Counts,
    *,
    boxes: int,
    rounds: int,
    seed: int,
    threads: int,
) -> Iterator[Tally]:
    """A tally for each block of rounds, every round from a freshly shuffled shoe."""
    starts = range(0, rounds, BLOCK)

    def block(dealer: Dealer, start: int) -> Tally:
        return dealer(stream(seed, start // BLOCK), min(BLOCK, rounds - start))

    if strategy.runs_python or (boxes > 1 and strategy.watches_table):
        return map(partial(block, partial(_by_hand, game, flow, strategy, counts, boxes)), starts)
    # Never on the main thread: Numba can crash if Ctrl-C comes while it takes in a generator.
    return threaded(partial(block, _compiled(flow, strategy, counts, boxes)), starts, threads)


def play_round(
    game: Game, flow: Flow, strategy: Strategy, cards: Iterator[int], left: Array, boxes: int
) -> list[int]:
    """Each box's outcome, in plain Python. `left`, the cards unseen, is kept up to date."""

    def next_card() -> Rank | None:
        index = next(cards, None)
        if index is None:
            return None
        left[index] -= 1
        return RANKS[index]

    round_ = Round(game, next_card, boxes)
    while box := round_.turn:
        node = flow.numbers[type(box.state), box.state]
        seen = np.zeros((13, 1), np.int64)
        for card in box.cards + round_.dealer[: box.dealers]:
            seen[card - 2] += 1
        play = strategy._plays(flow, node, seen, left[:, None])
        round_.play(flow.nodes[node].plays[np.ravel(play)[0]])
    return [flow.outcomes.index(str(box.outcome)) for box in round_.boxes]


def _by_hand(
    game: Game,
    flow: Flow,
    strategy: Strategy,
    counts: Counts,
    boxes: int,
    random: np.random.Generator,
    rounds: int,
) -> Tally:
    shoe = np.repeat(np.arange(13), counts).tolist()

    def shuffled() -> Iterator[int]:
        for size in range(len(shoe), 0, -1):
            i = int(random.random() * size)
            shoe[i], shoe[size - 1] = shoe[size - 1], shoe[i]
            yield shoe[size - 1]

    return Counter(
        tuple(play_round(game, flow, strategy, shuffled(), np.array(counts), boxes))
        for _ in range(rounds)
    )


def _compiled(flow: Flow, strategy: Strategy, counts: Counts, boxes: int) -> Dealer:
    from analyzer.engines import dealing

    fixed = strategy._fixed(flow)

    def resolve(number: int) -> int:
        """The next node that needs the kernel's attention, or ~outcome."""
        node = flow.nodes[number]
        if node.outcome is not None:
            return ~node.outcome
        return resolve(node.after[fixed[number]]) if fixed and node.plays else number

    onward = [resolve(number) for number in range(len(flow.nodes))]
    after = np.zeros((len(onward), max(13, *(len(node.after) for node in flow.nodes))), np.int32)
    for number, node in enumerate(flow.nodes):
        after[number, : len(node.after)] = [onward[n] for n in node.after]
    empty = np.array([onward[node.empty or 0] for node in flow.nodes], np.int32)
    shoe = np.repeat(np.arange(13, dtype=np.uint8), counts)

    if fixed is not None and boxes == 1:

        def one_box(random: np.random.Generator, rounds: int) -> Tally:
            tally = np.zeros(len(flow.outcomes), np.int64)
            dealing.hands(random, shoe.copy(), after, empty, onward[0], rounds, tally)
            return Counter({(outcome,): n for outcome, n in enumerate(tally.tolist())})

        return one_box

    kinds = np.array([(bool(n.plays), n.dealer, bool(n.shortcut)) for n in flow.nodes], np.bool_)
    book = _book(None if fixed is not None else Sweep(flow, counts), strategy)

    def table(random: np.random.Generator, rounds: int) -> Tally:
        shape = (len(flow.outcomes),) * boxes
        outcomes = np.empty((boxes, rounds), np.int64)
        dealing.rounds(random, shoe.copy(), after, empty, onward[0], kinds, *book, outcomes)
        codes, numbers = np.unique(np.ravel_multi_index(tuple(outcomes), shape), return_counts=True)
        keys = map(tuple, np.transpose(np.unravel_index(codes, shape)).tolist())
        return Counter(dict(zip(keys, numbers.tolist(), strict=True)))

    return table


def _book(sweep: Sweep | None, strategy: Strategy) -> tuple[Array, Array, Array, Array, int]:
    """A strategy's plays and the lattice that indexes them, flattened for the kernel."""
    plays, steps = [np.zeros(0, np.int8)], [np.zeros((0, 13), np.uint32)]
    rows = np.zeros((1, 1), np.int64)
    if sweep:
        rows = np.zeros((len(sweep.flow.nodes), len(sweep.layers)), np.int64)
        for part, tables in zip(sweep.parts, tabulate(strategy, sweep), strict=True):
            for depth, (program, table) in enumerate(zip(part.programs, tables, strict=True)):
                start = sum(map(len, plays))
                for node, row in program.picks.items():
                    rows[node, depth] = start + row * table.shape[1]
                plays.append(table.ravel())
        steps += [layer.into.T for layer in sweep.layers[1:]]
    firsts = np.cumsum([len(step) for step in steps])
    opening = int(sweep is not None and sweep.parts[0].opening is not None)
    return np.concatenate(plays), rows, np.ascontiguousarray(np.vstack(steps)), firsts, opening
