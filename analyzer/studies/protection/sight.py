"""What a glimpse tells of a card: the player's `sees`, read as a sorting of the cards."""

from collections.abc import Callable, Hashable
from typing import Any, Literal

from analyzer.cards.card import DECK, JOKER, Card, Face
from analyzer.cards.kinds import Kinds
from analyzer.cards.probe import Probe
from analyzer.cards.ranks import Rank
from analyzer.cards.stand_ins import NextCard
from analyzer.support.checks import brief

Sees = Literal["card", "paint"] | Callable[[Any], Hashable]

Groups = tuple[tuple[int, ...], ...]
"""Each group has the kinds that a glimpse doesn't tell apart."""

PAINT = Kinds.by([*(Rank.JACK <= card.rank <= Rank.KING for card in DECK), False])
COLOUR = Kinds.by([*(card.is_red for card in DECK), None])  # A joker has no colour.


def sight_of(sees: Sees, kinds: Kinds, jokers: bool) -> Kinds:
    """The cards that look alike to one who `sees` so much, in a game that deals these `kinds`."""
    wanted = "sees must be 'card', 'paint' or a function of a card, such as lambda card: card > 8"
    if isinstance(sees, str):
        if sees not in ("card", "paint"):
            raise ValueError(f"{wanted}, not {sees!r}")
        return PAINT if sees == "paint" else kinds  # A card's kind is all that matters of it.
    if not callable(sees):
        raise TypeError(f"{wanted}, not {brief(sees)}")
    faces: list[Face] = [card if kinds.need_suits else card.rank for card in DECK]
    faces += [JOKER] * jokers
    told = {face: _ask(sees, face) for face in dict.fromkeys(faces)}
    Probe().refuse_lookups_by_text(lambda _: NextCard(sees, list(told)), "the function for sees")
    return Kinds.by(told[face] for face in faces)


def _ask(sees: Callable[[Any], Hashable], face: Face) -> Hashable:
    """What the user's function tells of one card."""
    try:
        hash(told := sees(face))
    except Exception as error:
        given = "a Card, with a rank and a suit" if isinstance(face, Card) else "a Rank"
        given = "a Card whose is_joker is True" if face is JOKER else given
        raise ValueError(
            f"the function for sees failed on the {face} ({type(error).__name__}: {error}). "
            f"It is given {given}, and must return a plain value, such as True or 'high'"
        ) from error
    return told


def groups_of(kinds: Kinds, sight: Kinds) -> Groups:
    """Gather some kinds by how they look. They must tell apart all that the sight does."""
    groups: dict[int | None, list[int]] = {}
    for kind, card in enumerate(kinds.examples):
        groups.setdefault(sight.of(card), []).append(kind)
    return tuple(map(tuple, groups.values()))
