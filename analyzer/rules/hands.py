"""The ways in which a finished hand, as it was written down, can have been played.

In Card Sharks, `7 K 3 9` with no plays has one reading: Keep, Hi, Low, and then Low, which was
wrong. Had the last call been Hi, the hand would have gone on. `7 7` has two, as Hi and Low both end
on the tie. `7 K` with the plays `Hi` has none: a card is still due.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from analyzer.rules.flow import START
from analyzer.rules.game import Choose, step_of
from analyzer.rules.replay import first_phrase
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.words import plays_meant, read_play
from analyzer.support.wording import counted, either

MOST_TRIED = 5_000  # steps, in the search for one hand's readings


class Move(NamedTuple):
    node: int
    branch: int  # the play made, or the kind of card dealt


class Reading(NamedTuple):
    moves: tuple[Move, ...]
    ending: int
    dealers: int  # how many of the dealer's cards it meets


class Written(NamedTuple):
    """A hand's cards, by kind, and its plays, by phrase."""

    player: Sequence[int | str]  # with any plays that stand among the cards
    dealer: Sequence[int]
    plays: Sequence[str]
    empties_shoe: bool = False


class Impossible(Exception):
    """A hand that can't have happened, in plain words."""


class _Try(NamedTuple):
    """A reading so far, and how much of each column it has used."""

    node: int
    moves: tuple[Move, ...] = ()
    player: int = 0
    dealer: int = 0
    plays: int = 0


class HandReader:
    def __init__(self, rules: Rulebook) -> None:
        self.game, self.nodes = rules.game, rules.flow.nodes
        self.plays = list(dict.fromkeys(p for legal in rules.flow.cells.values() for p in legal))
        self.phrases, self._meant = cache(self._phrases), cache(self._index_meant)
        self._unannounced = cache(self._find_unannounced)

    def _phrases(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """Some words, cut into the names of plays. A word that names none is refused."""
        phrases = []
        while words:
            phrase, length = first_phrase(words, self.plays)
            if not plays_meant(phrase, self.plays, self.game.play_synonyms):
                known = either(self.plays, "and") if self.plays else "none"
                raise ValueError(f"{phrase!r} is no card, and no play: this game has {known}")
            phrases.append(phrase)
            words = words[length:]
        return tuple(phrases)

    def readings(self, hand: Written) -> list[Reading]:
        """Each that uses all the player's cards and plays; or none, if they are too many to find.

        With no possible reading, `Impossible` says what stopped the one that got furthest.
        """
        found: dict[tuple[Move, ...], Reading] = {}
        tries, furthest, why = [_Try(START)], -1, ""
        for _ in range(MOST_TRIED):
            if not tries:
                if not found:
                    raise Impossible(why)
                return list(found.values())
            at = tries.pop()
            try:
                if (ending := self.nodes[at.node].ending) is not None:
                    _check_finished(at, hand)
                    found[at.moves] = Reading(at.moves, ending, at.dealer)
                elif self.nodes[at.node].plays:
                    tries += self._play(at, hand)
                else:
                    tries.append(self._deal(at, hand))
            except Impossible as stop:
                if (used := at.player + at.dealer + at.plays) > furthest:
                    furthest, why = used, f"{_place(at, hand)}, {stop}"
        return []

    def _deal(self, at: _Try, hand: Written) -> _Try:
        node = self.nodes[at.node]
        kind = _next(hand.dealer, at.dealer) if node.dealer else _next(hand.player, at.player)
        if kind is None and hand.empties_shoe and node.empty is not None:
            return at._replace(node=node.empty)
        if not isinstance(kind, int):
            whose = "the dealer" if node.dealer else "the player"
            raise Impossible(f"{whose} is due a card, which is not there")
        player, dealer = at.player + (not node.dealer), at.dealer + node.dealer
        return _Try(node.after[kind], (*at.moves, Move(at.node, kind)), player, dealer, at.plays)

    def _play(self, at: _Try, hand: Written) -> Iterator[_Try]:
        node, among_cards = self.nodes[at.node], _next(hand.player, at.player)
        listed = _next(hand.plays, at.plays)

        def made(play: int, player: int = 0, plays: int = 0) -> _Try:
            moves = (*at.moves, Move(at.node, play))
            return _Try(node.after[play], moves, at.player + player, at.dealer, at.plays + plays)

        said = among_cards if isinstance(among_cards, str) else listed
        if not isinstance(said, str):
            # A last play that draws no card, such as Stay, may be missing from a list of plays.
            if hand.plays and among_cards is not None:
                raise Impossible("the plays end, though the cards go on")
            plays = self._unannounced(at.node)
        elif (play := self._meant(said, node.plays)) is None:
            # A play that leads only to another choice, such as Keep, may be left out.
            plays = [p for p in self._unannounced(at.node) if self.nodes[node.after[p]].plays]
        elif isinstance(among_cards, str):
            yield made(play, player=1)
            if isinstance(listed, str) and self._meant(listed, node.plays) == play:
                yield made(play, player=1, plays=1)  # it is written in both columns
            return
        else:
            yield made(play, plays=1)
            return
        if not plays:
            what = f"{said} is not allowed" if said else "a play is missing"
            raise Impossible(f"{what}: the plays there are {either(node.plays, 'and')}")
        yield from map(made, plays)

    def _index_meant(self, phrase: str, legal: tuple[str, ...]) -> int | None:
        if not plays_meant(phrase, legal, self.game.play_synonyms):
            return None
        return legal.index(read_play(phrase, legal, self.game.play_synonyms))

    def _find_unannounced(self, choice: int) -> list[int]:
        node = self.nodes[choice]
        step = step_of(self.game, node.state)
        announced = step.announced if isinstance(step, Choose) else ()
        return [index for index, play in enumerate(node.plays) if play not in announced]


def _next(column: Sequence[int | str], used: int) -> int | str | None:
    return column[used] if used < len(column) else None


def _check_finished(at: _Try, hand: Written) -> None:
    if isinstance(_next(hand.player, at.player), int):
        raise Impossible("the hand is over, but it has more cards")
    if at.player < len(hand.player) or at.plays < len(hand.plays):
        raise Impossible("the hand is over, but it has more plays")


def _place(at: _Try, hand: Written) -> str:
    own = sum(isinstance(each, int) for each in hand.player[: at.player])
    hers = f" and {at.dealer} to the dealer" if at.dealer > 1 else ""
    return f"After {counted(own, 'card')} to the player{hers}"
