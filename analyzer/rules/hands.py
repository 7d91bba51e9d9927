"""Working out the plays of a hand from its cards, and from any plays that were written with them.

A *reading* is one way in which a finished hand can have been played, and `audit` wants them all. In
Card Sharks, `7 K 3 9` with no plays has one reading: Keep, Hi, Low, and then Low, which was wrong.
Had the last call been Hi, the hand would have gone on. `7 7` has two, as Hi and Low both end on the
tie. `7 K` with the plays `Hi` has none: a card is still due. Where a log leaves out even the
announced plays, `7 K 3 9` has a second reading, in which the 7 was switched for the king.

`advise` is given a hand that is still in play, and wants the choice that it has come to. `7 K 3`
has come to the third call, since only Keep, Hi and Low get so far.

Both take the same steps through the flow, so which plays may go unwritten is decided in one place,
`HandReader._find_unannounced`.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from analyzer.cards.card import DECK, Card, Face, JokerError
from analyzer.cards.typed import Cards, Word, read_card, read_dealt, read_hand, words
from analyzer.rules.flow import START, reach
from analyzer.rules.game import Choose, step_of
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.words import plain, plays_meant, read_play
from analyzer.support.wording import counted, either

MOST_TRIED = 5_000  # steps, in the search for one hand's readings


class Move(NamedTuple):
    """One step of a hand: a node of the flow, and the branch that was taken from it."""

    node: int
    branch: int  # the play made, or the kind of card dealt


class Reading(NamedTuple):
    """One way in which a finished hand can have been played, from its first card to its ending."""

    moves: tuple[Move, ...]
    ending: int
    dealers: int  # how many of the dealer's cards it meets


class Written(NamedTuple):
    """A hand as it was written down, in three columns. A card is its kind, and a play is text."""

    player: Sequence[int | str]  # the player's cards, with any plays that stand among them
    dealer: Sequence[int]
    plays: Sequence[str]
    empties_shoe: bool = False
    omits_announced: bool = False  # whether even a play such as Switch may have gone unwritten


class Impossible(Exception):
    """A hand can't have happened as it was written. The message says why, in plain words.

    Its `cause` leaves out the particulars, so that it is the same for every fault of its kind.
    """

    def __init__(self, why: str, cause: str = "") -> None:
        super().__init__(why)
        self.cause = cause or why


class _Try(NamedTuple):
    """A reading so far, with the number of entries that it has used from each column."""

    node: int
    moves: tuple[Move, ...] = ()
    player: int = 0
    dealer: int = 0
    plays: int = 0


class HandReader:
    """A reader of one game's hands: finished ones by `readings`, and those in play by `choice`."""

    def __init__(self, rules: Rulebook) -> None:
        self.game, self.flow, self.nodes = rules.game, rules.flow, rules.flow.nodes
        self.plays = rules.layout.plays
        self.phrases, self._meant = cache(self._phrases), cache(self._index_meant)
        self._unannounced, self._offered = cache(self._find_unannounced), cache(self._find_offered)

    def _phrases(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """Cut some words into the names of plays, and refuse a word that names none."""
        phrases = []
        while words:
            phrase, length = _first_phrase(words, self.plays)
            if not plays_meant(phrase, self.plays, self.game.play_synonyms):
                known = either(self.plays, "and") if self.plays else "none"
                joined = ". Put spaces between plays" * any(sign in phrase for sign in "/|-+")
                raise ValueError(
                    f"{phrase!r} is no card, and no play: this game has {known}{joined}"
                )
            phrases.append(phrase)
            words = words[length:]
        return tuple(phrases)

    def readings(self, hand: Written) -> list[Reading]:
        """Every reading that uses all the player's cards and plays.

        The list is empty if there are too many to find. If there is no reading at all,
        `Impossible` says what stopped the try that got furthest.
        """
        found: dict[tuple[Move, ...], Reading] = {}
        tries, furthest, place, why = [_Try(START)], -1, "", ""
        for _ in range(MOST_TRIED):
            if not tries:
                if not found:
                    raise Impossible(f"{place}, {why}", why[:1].upper() + why[1:])
                return list(found.values())
            at = tries.pop()
            if hand.omits_announced and self.nodes[at.node].plays:
                tries += self._announced(at)
            try:
                if (ending := self.nodes[at.node].ending) is not None:
                    _check_finished(at, hand)
                    found[at.moves] = Reading(at.moves, ending, at.dealer)
                else:
                    tries += self._step(at, hand)
            except Impossible as stop:
                if (used := at.player + at.dealer + at.plays) > furthest:
                    furthest, place, why = used, _place(at, hand), str(stop)
        return []

    def announces(self, phrase: str) -> bool:
        """Whether a phrase names a play that a hand must spell out, such as Switch."""
        meant = plays_meant(phrase, self.plays, self.game.play_synonyms)
        return not self.announced.isdisjoint(meant)

    @cached_property
    def announced(self) -> set[str]:
        """The plays that a hand must spell out at some choice."""
        return {
            play
            for choice in self.flow.choices
            for index, play in enumerate(self.nodes[choice].plays)
            if index not in self._unannounced(choice)
        }

    def choice(self, hand: Cards, dealer: Cards) -> tuple[int, list[Face]]:
        """The node of the choice that a typed hand has come to, and every card that it has used.

        Each card or play must lead on in just one way, or a ValueError says what is wrong. Cards
        need their suits only if the rules tell suits apart, but they are handed back as typed.
        """
        suits = self.flow.kinds.need_suits
        typed, hers = deque(read_hand(hand)), deque(read_dealt(dealer, suits or None))
        number, cards, told = START, list(hers), list[object]()
        while True:
            node = self.nodes[number]
            where = f"after '{' '.join(map(str, told))}'" if told else "at the start"
            if node.ending is not None:
                outcome = self._outcome(number)
                raise ValueError(f"the hand is over {where} ({outcome}): there is nothing to play")
            if node.dealers_turn:
                raise ValueError(f"the player has finished {where}: there is nothing to play")
            if node.dealer:
                if not hers:
                    raise ValueError("the dealer's card is missing: give it as dealer")
                number = node.after[self._kind(hers.popleft())]
            elif not typed:
                if node.draws:
                    raise ValueError(f"a card is due {where}: add it to the hand")
                if hers:
                    raise ValueError(
                        f"the rules have not dealt the dealer's {hers[0]} {where}: leave it out"
                    )
                return number, cards
            elif node.draws or _is_card(typed[0]):
                cards.append(read_card(typed.popleft(), suits or None))
                told.append(cards[-1])
                number = self._after_card(number, read_card(cards[-1], suits), where)
            else:
                number, length = self._after_words(number, list(map(str, typed)), where)
                told += [typed.popleft() for _ in range(length)]

    def _after_card(self, number: int, card: Face, where: str) -> int:
        """The node that a card leads to. Before it, no play is implied that would end the hand."""
        if self.nodes[number].draws:
            return self.nodes[number].after[self._kind(card)]
        found = self._nodes_after(number, self._kind(card))
        if found and all(self.nodes[after].ending is not None for after in found):
            outcomes = " or ".join(sorted(set(map(self._outcome, found))))
            message = f"a {card} {where} ends the hand ({outcomes}): there is nothing to play"
            for index, play in enumerate(self.nodes[number].plays):
                if index not in self._unannounced(number):
                    message += f"; if the play was {play}, write that before the card"
            raise ValueError(message)
        return self._only({n for n in found if self.nodes[n].ending is None}, number, where)

    def _after_words(self, choice: int, typed: list[str], where: str) -> tuple[int, int]:
        """The node that the first play among some words leads to, and how many words it takes."""
        said, length = _first_phrase(typed, self._offered(choice))
        try:
            play = read_play(said, self._offered(choice), self.game.play_synonyms)
        except ValueError as error:
            raise ValueError(f"{where}, {error}; or a card, 2 to 10, J, Q, K or A") from None
        return self._only(self._nodes_after(choice, play), choice, where), length

    def _only(self, found: set[int], choice: int, where: str) -> int:
        """The one node found. With more or fewer, the play at the choice has to be written."""
        if len(found) != 1:
            plays = either(list(map(repr, self.nodes[choice].plays)))
            raise ValueError(f"write the play that was made {where}: {plays}")
        return found.pop()

    def _nodes_after(self, choice: int, entry: int | str) -> set[int]:
        """Every node to which one more card or play can take the hand from a choice."""
        hand, tries = Written([entry], (), ()), [_Try(choice)]
        found, seen = set[int](), set[int]()
        while tries:
            at = tries.pop()
            if at.player:
                found.add(at.node)
            elif at.node not in seen and self.nodes[at.node].ending is None:
                seen.add(at.node)  # Many runs of plays may lead to one node.
                with suppress(Impossible):
                    tries += self._step(at, hand)
        return found

    def _step(self, at: _Try, hand: Written) -> list[_Try]:
        """Each way to take a try one card or one play further. With none, raise `Impossible`."""
        return list(self._play(at, hand)) if self.nodes[at.node].plays else [self._deal(at, hand)]

    def _announced(self, at: _Try) -> Iterator[_Try]:
        """Take a try through a choice by each announced play, though the hand doesn't write it."""
        for play, after in enumerate(self.nodes[at.node].after):
            if play not in self._unannounced(at.node):
                yield at._replace(node=after, moves=(*at.moves, Move(at.node, play)))

    def _deal(self, at: _Try, hand: Written) -> _Try:
        """Take a try through a draw, by the next card of whoever is due one."""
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
        """Take a try through a choice: by the play written, or by each that may go unwritten."""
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
        elif (play := self._meant(said, node.plays, self._offered(at.node))) is None:
            # A play that leads only to another choice, such as Keep, may be left out.
            plays = [p for p in self._unannounced(at.node) if self.nodes[node.after[p]].plays]
        elif isinstance(among_cards, str):
            yield made(play, player=1)
            if self._meant(listed, node.plays, self._offered(at.node)) == play:
                yield made(play, player=1, plays=1)  # The play is written in both columns.
            return
        else:
            yield made(play, plays=1)
            return
        if not plays:
            what = f"{said} is not allowed" if said else "a play is missing"
            raise Impossible(f"{what}: the plays there are {either(node.plays, 'and')}")
        yield from map(made, plays)

    def _index_meant(
        self, phrase: object, legal: tuple[str, ...], offered: tuple[str, ...]
    ) -> int | None:
        """The index of the legal play that a phrase names, unless it names a later one, or none."""
        if set(legal).isdisjoint(plays_meant(phrase, offered, self.game.play_synonyms)):
            return None
        return legal.index(read_play(phrase, legal, self.game.play_synonyms))

    def _find_unannounced(self, choice: int) -> list[int]:
        """The indexes of those plays at a choice that a hand need not spell out."""
        node = self.nodes[choice]
        step = step_of(self.game, node.state)
        announced = step.announced if isinstance(step, Choose) else ()
        return [index for index, play in enumerate(node.plays) if play not in announced]

    def _find_offered(self, choice: int) -> tuple[str, ...]:
        """The plays that may be written next: a choice's own, and those after an unwritten play.

        In Card Sharks, "K low" keeps the king without saying so.
        """

        def next_choices(number: int) -> list[int]:
            onward = (self.nodes[number].after[play] for play in self._unannounced(number))
            return [after for after in onward if self.nodes[after].plays]

        choices = [*sorted(reach(next_choices(choice), next_choices)), choice]
        return tuple(dict.fromkeys(play for n in choices for play in self.nodes[n].plays))

    def _kind(self, face: Face) -> int:
        """The kind of a card. A bare rank comes only where every suit is of the same kind."""
        card = face if isinstance(face, Card) else next(c for c in DECK if c.rank == face)
        if (kind := self.flow.kinds.of(card)) is None:
            raise JokerError(
                f"the rules don't say what a joker does: {self.flow.no_jokers}. Check the cards"
            )
        return kind

    def _outcome(self, number: int) -> str:
        """The outcome of the hand that is settled at a node."""
        return self.flow.endings[self.nodes[number].ending or 0].outcome


def _is_card(word: Word) -> bool:
    """Whether a word is a card and not a play. A mistyped number is refused as a card."""
    try:
        read_card(word)
    except ValueError:
        if not isinstance(word, str) or word[:1].isdigit():
            raise
        return False
    return True


@lru_cache(maxsize=256)
def _as_typed(plays: tuple[str, ...]) -> dict[str, str]:
    """Each play by its name as typed words give it, which is without commas and brackets."""
    return {plain(" ".join(map(str, words(play)))): play for play in plays}


def _first_phrase(typed: Sequence[str], plays: Collection[str]) -> tuple[str, int]:
    """The longest name of a play that starts some words, and the number of words in it.

    If no play's name starts them, the phrase is the first word alone.
    """
    names = _as_typed(tuple(plays))
    longest = max(map(len, names), default=0)  # No name has more words than it has letters.
    counts = range(1, min(len(typed), longest) + 1)
    length = max((n for n in counts if plain(" ".join(typed[:n])) in names), default=1)
    said = " ".join(typed[:length])
    return said if plain(said) in map(plain, plays) else names.get(plain(said), said), length


def _next(column: Sequence[int | str], used: int) -> int | str | None:
    """The first unused entry of a column, or None at its end."""
    return column[used] if used < len(column) else None


def _check_finished(at: _Try, hand: Written) -> None:
    """Raise `Impossible` if a settled hand has any of the player's cards or plays left over."""
    if isinstance(_next(hand.player, at.player), int):
        raise Impossible("the hand is over, but it has more cards")
    if at.player < len(hand.player) or at.plays < len(hand.plays):
        raise Impossible("the hand is over, but it has more plays")


def _place(at: _Try, hand: Written) -> str:
    """How far a try has got, in the words that open a fault."""
    own = sum(isinstance(each, int) for each in hand.player[: at.player])
    hers = f" and {at.dealer} to the dealer" if at.dealer > 1 else ""
    return f"After {counted(own, 'card')} to the player{hers}"
