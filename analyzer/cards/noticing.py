"""Noticing the uses of a real card that can go wrong, so that only such code need be probed.

Every fault that probe.py finds starts with one of three uses: a card is hashed, a rank is compared
with text, or a suit is read. While they are watched for, each of them adds to `Uses.count`.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from threading import Lock
from typing import Any

from analyzer.cards.card import Card, Suit
from analyzer.cards.ranks import Rank

# These types hash their members once, and then remember the answer.
_KEEP_HASHES = (frozenset, tuple) if sys.version_info >= (3, 14) else (frozenset,)
_NO_CARDS = frozenset({int, bool, str, range, type(None)})


class Uses:
    """The count of uses, which cards keep only while it is watched, as it slows their hashing.

    A card answers the same either way. Another thread's uses count too, which costs only time.
    """

    def __init__(self) -> None:
        self.count = 0
        self._watchers, self._lock = set[object](), Lock()
        equals, suit = Rank.__eq__, vars(Card)["suit"].fget

        def counted(method: Any) -> Any:
            def counting(card: Rank | Card) -> Any:
                self.count += 1
                return method(card)

            return counting

        def counting_text(rank: Rank, other: object) -> bool:
            if isinstance(other, str):
                self.count += 1
                return equals(rank, other)
            return int.__eq__(rank, other)

        self._counting = {
            (Rank, "__hash__"): counted(Rank.__hash__),
            (Card, "__hash__"): counted(Card.__hash__),
            (Rank, "__eq__"): counting_text,
            (Card, "suit"): property(counted(suit)),
        }
        self._plain = {(cls, name): vars(cls)[name] for cls, name in self._counting}

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Count uses until the block ends, and any other such block has ended too."""
        watcher = object()
        try:
            self._watchers.add(watcher)
            self._set_methods()
            yield
        finally:
            self._watchers.discard(watcher)
            self._set_methods()

    def _set_methods(self) -> None:
        """Give cards the methods that count if anyone is watching, and otherwise their own."""
        with self._lock:
            for (cls, name), method in (self._counting if self._watchers else self._plain).items():
                setattr(cls, name, method)


USES = Uses()


def hides_uses(value: Any, is_hashed: bool = False) -> bool:
    """Whether a value holds a suit, or a card already hashed, whose uses would not be counted.

    >>> hides_uses((Rank.ACE, Card("7h").suit)), hides_uses(frozenset({Rank.ACE})), hides_uses(7)
    (True, True, False)
    """
    cls = type(value)
    if cls is Rank or cls is Card:
        return is_hashed
    if isinstance(value, (tuple, frozenset)):
        is_hashed = is_hashed or isinstance(value, _KEEP_HASHES)
    elif is_dataclass(cls):
        value = [getattr(value, field.name, None) for field in fields(cls)]
    else:
        return cls is Suit
    for part in value:  # noqa: SIM110 - Every state is asked, and `any` takes twice as long.
        if type(part) not in _NO_CARDS and hides_uses(part, is_hashed):
            return True
    return False
