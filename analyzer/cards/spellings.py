"""Every way in which a rank, a suit or a card may be spelled.

This file holds only text and patterns. A rank is here a number from 2 to 14, and a suit its sign.
"""

import re

RANK_SIGNS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
"""The ranks as they are printed, deuces first."""

_RANK_WORDS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE"

RANK_SPELLINGS = {
    **{sign: rank for rank, sign in enumerate(RANK_SIGNS, 2)},
    **{word: rank for rank, word in enumerate(_RANK_WORDS.split(), 2)},
    "T": 10,
    "DEUCE": 2,
}
"""The rank that each spelling means. The spellings are in capitals."""

RANK_NICKNAMES = {2: ("deuce", "deuces"), 6: ("sixes",), 10: ("t", "ts")}
"""What a chart or a sentence may call a rank, beyond its sign and its name with or without an s."""

SUIT_NAMES = {"♠": "spades", "♥": "hearts", "♣": "clubs", "♦": "diamonds"}
"""The name of each suit, in the order of the deck."""

SUIT_SPELLINGS = {
    spelling.upper(): sign
    for (sign, name), hollow in zip(SUIT_NAMES.items(), "♤♡♧♢", strict=True)
    for spelling in (sign, hollow, name[0], name[:-1], name)
}
"""The suit that each spelling means. The spellings are in capitals."""

COLOUR_NAMES: dict[tuple[str, ...], str] = {("♥", "♦"): "red", ("♠", "♣"): "black"}

JOKER_SPELLINGS = ("JOKER", "🃏")

EMOJI_SELECTORS = "\ufe0e\ufe0f"
"""The unseen characters that some keyboards add after the sign of a suit."""

_SOLID, _HOLLOW = "♠♥♦♣", "♤♡♢♧"
_RANK, _SUIT = "10|[2-9TJQKA]", f"[SHDC{_SOLID}{_HOLLOW}][{EMOJI_SELECTORS}]?"

SUIT_SIGN = re.compile(f"[{_SOLID}{_HOLLOW}]")
"""A suit as a sign, which unlike a letter can't be part of a word."""

SUIT_AT_END = re.compile(f"{_SUIT}$")
"""The suit that ends a card in capitals, as in "KS" or "KING♠"."""

RANK_FIRST = re.compile(f"(?:{_RANK}){_SUIT}", re.IGNORECASE)
"""A whole card such as "Ks" or "10♥"."""

SUIT_FIRST = re.compile(f"({_SUIT})({_RANK})", re.IGNORECASE)
"""A whole card such as "sK" or "♥10". The groups are its suit and its rank."""

NUMBERED_CARD = re.compile(f"[SHDC{_SOLID}]?(0?1|1[1-4])[SHDC{_SOLID}]?", re.IGNORECASE)
"""An ace or a court card as a number. Logs are refused for it, since 11 may be either."""
