"""Matching what people write to a game's own words."""

import re
from collections.abc import Mapping, Sequence
from unicodedata import normalize


def plain(text: object) -> str:
    """Text without case, gaps, hyphens or a full stop, for comparing. Numbers stay apart.

    >>> plain("Call_1."), plain("non-ace"), plain("Call 1-2"), plain("Call 1 2")
    ('call1', 'nonace', 'call1-2', 'call1 2')
    """
    folded = normalize("NFKC", str(text)).rstrip(".").casefold()
    spaced = re.sub(r"[\s_\u200b\ufeff]+", " ", folded)
    joined = re.sub(r"(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])", "", spaced)
    return re.sub(r"(?<!\d) | (?!\d)", "", joined)


def printed(text: object) -> str:
    """Text as it shows on a page, where all gaps and unseen characters look the same."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())


def plays_meant(text: object, plays: Sequence[str], synonyms: Mapping[str, str]) -> list[str]:
    """The plays that some text may name: exactly, in any case, by a synonym or by their start."""
    if not isinstance(text, str):
        return []
    typed = plain(text)
    meant = [plain(play) for word, play in synonyms.items() if plain(word) == typed]
    return (
        [play for play in plays if printed(play) == printed(text)]
        or [play for play in plays if plain(play) == typed]
        or [play for play in plays if plain(play) in meant]
        or [play for play in plays if typed and plain(play).startswith(typed)]
    )


def read_play(text: object, legal: Sequence[str], synonyms: Mapping[str, str]) -> str:
    """The one legal play that some text names."""
    if isinstance(text, str) and text in legal:
        return text
    found = plays_meant(text, legal, synonyms)
    if len(found) > 1:
        raise ValueError(f"{text!r} is ambiguous: write {' or '.join(found)} in full")
    if not found:
        raise ValueError(f"{text!r} is not a legal play here: write {' or '.join(legal)}")
    return found[0]
