"""Naming kinds of card in a player's words, such as "red J to A"."""

from analyzer.cards.card import DECK, JOKER, SUITS, Card, Suit
from analyzer.cards.kinds import Kinds
from analyzer.cards.ranks import RANKS, Rank
from analyzer.cards.spellings import COLOUR_NAMES
from analyzer.frames.card_labels import CardLabel
from analyzer.rules.words import ranges


def kind_names(kinds: Kinds, aces_low: bool, jokers: bool) -> dict[int, CardLabel]:
    """Each kind's name, lowest cards first. The joker is named only if the shoe holds one.

    >>> kind_names(Kinds.by(card.rank > 10 and card.is_red for card in DECK), False, False)
    {0: '2 to 10 or black J to A', 1: 'red J to A'}
    """
    ranks = sorted(RANKS, key=lambda rank: rank.aces_low if aces_low else rank)
    deck = sorted(DECK, key=lambda card: ranks.index(card.rank)) + [JOKER] * jokers
    members: dict[int, list[Card]] = {}
    for card in deck:
        members.setdefault(kinds.of(card) or 0, []).append(card)
    return {
        kind: CardLabel(_name(cards, ranks), cards, aces_low) for kind, cards in members.items()
    }


def _name(cards: list[Card], order: list[Rank]) -> str:
    """The name of the kind that holds these cards. Ranks with the same suits are named together."""
    if len(cards) == 1:
        return str(cards[0])
    by_suits: dict[tuple[str, ...], list[Rank]] = {}
    for rank in order:
        if suits := tuple(c.suit for c in cards if not c.is_joker and c.rank == rank):
            by_suits.setdefault(suits, []).append(rank)
    names = [_ranks_in_suits(ranks, suits, order) for suits, ranks in by_suits.items()]
    return " or ".join(names + [str(JOKER)] * (JOKER in cards))


def _ranks_in_suits(ranks: list[Rank], suits: tuple[str, ...], order: list[Rank]) -> str:
    """Words for some ranks in some suits, such as "black 2 to 5" or "J, Q of hearts"."""
    colour, named = COLOUR_NAMES.get(suits), ", ".join(Suit(suit).name for suit in suits)
    runs = ", ".join(ranges(ranks, order))
    if ranks == order:
        return "any card" if suits == SUITS else colour or named
    if suits == SUITS:
        return runs
    if colour:
        return f"{colour} {runs}"
    if len(ranks) == 1:
        return ", ".join(f"{ranks[0]}{suit}" for suit in suits)
    return f"{runs} of {named}"
