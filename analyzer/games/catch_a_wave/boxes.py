"""What each of several boxes gains from seeing the others' cards.

The first box sees the other boxes' first cards. So its EV is a mean over the shoes that they can
leave: 455 of them, with four boxes.

A later box also sees all that the earlier ones drew, which leaves too many shoes to list. Those are
dealt, and the box's hand is priced twice on the cards left: under best play, and under the simple
chart. The chart ignores other cards, so its mean on any box is its EV alone, which is known. Only
the difference has to be averaged, and that is small on every deal.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np
import pandas as pd

from analyzer.cards.kinds import Stock
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Shoe
from analyzer.engines.picking import engine_for
from analyzer.engines.player import Player
from analyzer.engines.simulator import CountedShoe
from analyzer.frames.columns import PERCENT, PLAIN, frame
from analyzer.games.catch_a_wave.rules import CatchAWave
from analyzer.results.batch import solve_many
from analyzer.results.simple_chart import simple_chart
from analyzer.results.simulation import seed_for
from analyzer.results.solving import evaluate, solve
from analyzer.rules.game import shoe_for
from analyzer.rules.round import Round
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import player_for
from analyzer.support.arrays import Array
from analyzer.support.checks import instance, whole
from analyzer.support.work import tracked

MOST_ROUNDS = 100_000


def box_edges(
    game: CatchAWave,
    shoe: Shoe | None = None,
    *,
    boxes: int | None = None,
    rounds: int = 2000,
    seed: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The `house_edge` of each box, under best play with all the cards that it can see.

    `gain` is against one box played alone. The first box's row is in floats, and the others' are
    simulated, each with its `standard_error`, `rounds` and `seed`. Each box plays for itself.

    >>> edges = box_edges(CatchAWave(wave_cards=3), Shoe.decks(1), boxes=2, rounds=100, seed=1)
    >>> list(edges["kind"]), bool(edges["gain"][0] > 0)
    (['float', 'simulated'], True)
    """
    game = instance("game", game, CatchAWave, "CatchAWave()")
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    boxes = game.boxes if boxes is None else whole("boxes", boxes, 1, game.boxes)
    rounds, seed = whole("rounds", rounds, 2, MOST_ROUNDS), seed_for(seed)
    if shoe.is_infinite:
        raise ValueError("in an infinite shoe other cards tell a box nothing: use solve")
    rules.flow.check_shoe(shoe, boxes)
    _check_dealer_can_finish(game, shoe, rules.flow.cards_needed(boxes))

    chart = simple_chart(game, shoe)
    alone, by_chart = solve(game, shoe, exact=False).ev, evaluate(game, chart, shoe, exact=False).ev
    first = _first_box(game, shoe, boxes - 1, progress)
    rows: list[tuple[object, ...]] = [(1, -first, first - alone, None, "float", None, None)]

    player, random = player_for(chart, rules), np.random.default_rng(seed)
    cards = rules.flow.kinds.unshuffled(shoe)
    # Rounds with one dealer's card share the engine's work, and so are played together.
    shuffles = sorted((random.permutation(cards) for _ in range(rounds)), key=lambda each: each[0])
    dealt = tracked(shuffles, rounds, "rounds", progress)
    leads = np.array([list(_leads(rules, player, shuffle, boxes)) for shuffle in dealt])
    for box, lead in enumerate(leads.T, 2):
        ev, error = by_chart + lead.mean(), lead.std(ddof=1) / rounds**0.5
        rows.append((box, -ev, ev - alone, error, "simulated", rounds, seed))

    formats = dict.fromkeys(["house_edge", "gain", "standard_error"], PERCENT)
    names = ["box", *formats, "kind", "rounds", "seed"]
    table = frame(np.array(rows, object), "simulated", names, formats=formats | {"seed": PLAIN})
    return table.astype({"box": int} | dict.fromkeys(formats, float))


def _check_dealer_can_finish(game: CatchAWave, shoe: Shoe, taken: int) -> None:
    """Refuse a shoe that the dealer might empty.

    Only then could later boxes' draws change an earlier box's chances.
    """
    lowest, highest = game.dealer_stands
    standing = sum(
        n for rank, n in zip(RANKS, shoe.counts, strict=True) if lowest <= rank <= highest
    )
    if standing <= taken:
        raise ValueError(
            f"a round can take {taken} cards before the dealer draws, and the shoe has only "
            f"{standing} on which she stands, so it might run out: add cards, or play fewer boxes"
        )


def _first_box(game: CatchAWave, shoe: Shoe, others: int, progress: bool) -> float:
    """The first box's EV under best play, when it sees the first cards of so many other boxes.

    The order of dealing changes no chance, so the others' cards are taken out first.
    """
    counts, ways = dict(zip(RANKS, shoe.counts, strict=True)), {}
    for seen in combinations_with_replacement(RANKS, others):
        if number := prod(comb(counts[rank], times) for rank, times in Counter(seen).items()):
            ways[seen] = number
    evs = solve_many(game, [shoe.without(seen) for seen in ways], progress=progress)["ev"]
    return float(np.average(evs, weights=list(ways.values())))


def _leads(rules: Rulebook, chart: Player, shuffle: Array, boxes: int) -> Iterator[float]:
    """Deal one round. For each box after the first, yield best play's EV less the chart's."""
    flow, pays = rules.flow, rules.pays
    full = Stock(tuple(np.bincount(shuffle, minlength=len(flow.kinds)).tolist()))
    shoe = CountedShoe.of_kinds(flow.kinds, full, shuffle)
    round_ = Round(rules.game, shoe.deal, boxes)
    while box := round_.turn:
        before = shoe.left.copy()
        engine = engine_for(flow, Stock(tuple(before.tolist())), root=flow.node_of(box.state))
        best = engine.analyse(pays, None, exact=False)
        if box is not round_.boxes[0]:
            yield float(best.mean(pays) - engine.analyse(pays, chart, exact=False).mean(pays))
        while round_.turn is box:
            choice = flow.node_of(box.state)
            (play,) = best.recall(choice, (before - shoe.left)[:, None])
            round_.play(flow.nodes[choice].plays[play])
