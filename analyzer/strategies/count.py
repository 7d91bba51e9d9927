"""A chart with a count: the play changes when the true count passes a trigger."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from analyzer.cards.card import DECK, SUITS, Card
from analyzer.cards.kinds import Kinds
from analyzer.cards.labels import Pairs, labelled
from analyzer.cards.ranks import RANKS, Rank
from analyzer.cards.typed import read_label, read_ranks, words
from analyzer.engines.player import Hands, Player
from analyzer.frames.notebook import chart_html
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.layout import name_cell
from analyzer.strategies.chart import Chart, ChartPlayer, read_plays
from analyzer.strategies.count_words import (
    Trigger,
    left_out_in_words,
    tags_in_words,
    triggers_in_words,
)
from analyzer.support.arrays import Array
from analyzer.support.checks import bounded, instance, listed

Tags = Iterable[float] | Mapping[str | int, float]

LARGEST_TAG = 100


def read_tags(tags: Tags) -> tuple[float, ...]:
    """Read a count's tags, and give one for each of the thirteen ranks, deuces first.

    They may be given in that order, or as a dict or Series such as {"2 3 4": 1, "Q K A": -1}.
    """
    if (pairs := labelled("tags", tags)) is not None:
        by_rank = _tags_by_rank(pairs)
        tags = [by_rank.get(rank, 0) for rank in RANKS]
    given = tuple(_read_tag("a tag", tag) for tag in listed("tags", tags, "[1, 1, ..., -1]"))
    if len(given) != len(RANKS):
        raise ValueError(f"a count needs 13 tags, deuces first, not {len(given)}")
    return given


def _read_tag(name: str, tag: Any) -> float:
    """Read one tag, in whole or half points, which floats add exactly. A whole tag is an int."""
    if isinstance(tag, bool) or not isinstance(tag, Real | Decimal):
        raise TypeError(f"{name} must be a number such as 1 or -0.5, not {tag!r}")
    given: Any = tag
    if given != given or not -LARGEST_TAG <= given <= LARGEST_TAG:
        raise ValueError(f"{name} must be from {-LARGEST_TAG} to {LARGEST_TAG}, not {tag}")
    if 2 * float(tag) % 1:
        raise ValueError(f"{name} must be in whole or half points, not {tag}: scale every tag up")
    return float(tag) if given % 1 else int(given)


def _tags_by_rank(pairs: Pairs) -> dict[Rank, float]:
    """The tag of each rank that some labels name. A rank's suits must all be tagged alike."""
    tags: dict[Rank, float] = {}
    suits: dict[Rank, set[str]] = {}
    for label, given in pairs:
        tag = _read_tag(f"the tag of {label!r}", given)
        for word in words(label):
            face, (rank,) = read_label(word), read_ranks([word])
            if tags.setdefault(rank, tag) != tag:
                raise ValueError(f"rank {rank} has two tags, {tags[rank]} and {tag}: keep one")
            # "5s" may mean all the fives, and so is not taken for a suit alone.
            if isinstance(face, Card) and not str(word).endswith("s"):
                suits.setdefault(rank, {"♠"}).add(face.suit)
    for rank, named in suits.items():
        if len(named) < len(SUITS):
            raise ValueError(f"a count tags every {rank} alike: leave the suit out of its label")
    return tags


def true_count(tags: Iterable[float], left: Array) -> Array:
    """The running count per 52 cards left, for each shoe in `left`, which is [rank, shoe].

    Tags are measured from their mean, so whole decks count zero even if the tags don't balance.
    """
    return _per_deck(_centred(tags) @ left, left.sum(axis=0))


def _centred(tags: Iterable[float]) -> Array:
    """Each tag less the mean tag, times 13 so that whole tags stay whole."""
    values = np.array(tuple(tags))
    centred: Array = 13 * values - values.sum()
    return centred


def _per_deck(unseen: Array, cards: Array | int) -> Array:
    """The true count, from the number of cards left and the sum of their centred tags."""
    # There is only one division, so that a whole true count comes out exact.
    count: Array = -4 * unseen / np.maximum(cards, 1)
    return count


@dataclass(frozen=True)
class Deviation:
    """A departure from a chart: make `play` in `cell` when the true count passes a trigger.

    The play is made when the true count is over `above`, or under `below`.

    >>> Deviation(("Call 1", 8), "Low", below=0).below
    0
    """

    cell: Any
    play: str
    _: KW_ONLY
    above: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        triggers = [count for count in (self.above, self.below) if count is not None]
        if not triggers or not all(isinstance(c, Real) and isfinite(c) for c in triggers):
            raise ValueError("a deviation needs a true count: give above=, below= or both")


class CountStrategy:
    """A chart, a count and its deviations. Of two deviations that apply, the first is made.

    The count takes in every card that is gone from whole decks, those of the present hand too.
    `betting` holds sentences on how to bet. They are kept for the reader, and change no play.

    >>> from analyzer import published_strategy
    >>> tags = {"2 3 4 5 6 7": 1, "9 10 J Q K A": -1}
    >>> eights = [Deviation((f"Call {n}", 8), "Low", below=-2) for n in range(1, 7)]
    >>> CountStrategy(published_strategy().chart, tags, eights).tags
    (1, 1, 1, 1, 1, 1, 0, -1, -1, -1, -1, -1, -1)
    """

    def __init__(
        self,
        chart: Chart,
        tags: Tags,
        deviations: Iterable[Deviation],
        *,
        betting: Iterable[str] = (),
    ) -> None:
        self.chart = copy(instance("chart", chart, Chart, "simple_chart(game)"))
        self.tags = read_tags(tags)
        self.betting = listed("betting", betting, "['For betting, use the same count.']")
        self._by_cell: dict[Cell, list[Trigger]] = {}
        for given in bounded("deviations", deviations):
            instance("a deviation", given, Deviation, "Deviation(cell, 'Low', below=0)")
            ((cell, play),) = read_plays(chart.layout, {given.cell: given.play}).items()
            self._by_cell.setdefault(cell, []).append(Trigger(play, given.above, given.below))
        lacks = [left_out_in_words(self._by_cell, chart.layout)] if self._by_cell else []
        self.chart.footnotes = tuple(lacks)

    @property
    def deviations(self) -> list[Deviation]:
        """The deviations, cell by cell."""
        return [Deviation(c, **each._asdict()) for c, own in self._by_cell.items() for each in own]

    def __repr__(self) -> str:
        return "\n".join([repr(self.chart), *self.lines, *self.betting])

    def _repr_html_(self) -> str:
        return chart_html(self.chart.grid, [*self.lines, *self.betting])

    @property
    def lines(self) -> list[str]:
        """The tags and the deviations, in sentences."""
        return [*tags_in_words(self.tags), *triggers_in_words(self._by_cell, self.chart.layout)]


class CountPlayer(Player):
    """Answers an engine by a chart, except where the true count calls for a deviation."""

    watches_table = True

    def __init__(self, strategy: CountStrategy, flow: Flow) -> None:
        self.flow, self.chart = flow, ChartPlayer(strategy.chart, flow)
        self.triggers = strategy._by_cell
        # Tags are held in half points, since whole numbers are quicker to add.
        self.halves = (2 * _centred(strategy.tags)).tolist()
        self.sees = Kinds.by(strategy.tags[card.rank - 2] for card in DECK)
        self.answers_anywhere = all(self.chart.fixed_play(n) is not None for n in flow.choices)
        self._last: tuple[Hands, Array] | None = None

    def fixed_play(self, node: int) -> int | None:
        return None if self.flow.nodes[node].cell in self.triggers else self.chart.fixed_play(node)

    def plays(self, node: int, hands: Hands) -> Array:
        choice, count = self.flow.nodes[node], self._true_count(hands)
        plays = np.full(len(count), self.chart.plays(node, hands), np.int8)
        for play, above, below in reversed(self.triggers.get(choice.cell, ())):
            if play not in choice.plays:
                where = name_cell(self.flow.fields, choice.cell)
                raise ValueError(f"the deviation to {play} is not legal at {where}: remove it")
            if above is not None:
                np.putmask(plays, count > above, choice.plays.index(play))
            if below is not None:
                np.putmask(plays, count < below, choice.plays.index(play))
        return plays

    def _true_count(self, hands: Hands) -> Array:
        """The true count for each hand, with the hand's own cards counted."""
        last = self._last  # An engine shows the same hands to one choice after another.
        if last is None or last[0] is not hands:
            cards = hands.kinds.examples
            tags = np.array([0 if c.is_joker else self.halves[c.rank - 2] for c in cards], np.int32)
            unseen = tags @ hands.stock.counts - np.einsum("k,kh->h", tags, hands.seen)
            left: Array | int = sum(hands.stock.counts) - int(hands.seen[:, 0].sum())
            if hands.kinds.allow_jokers:  # A count passes over jokers.
                left -= hands.left[-1]
            last = self._last = hands, _per_deck(unseen, 2 * left)
        return last[1]
