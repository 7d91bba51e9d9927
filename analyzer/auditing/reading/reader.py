"""Reading a log's columns: each cell as what it says, or a refusal that names its row."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeVar

from analyzer.auditing.log import bet_columns
from analyzer.auditing.reading.cells import (
    amount_in,
    cards_in,
    hand_in,
    is_nothing,
    money_in,
    plays_in,
)
from analyzer.auditing.reading.columns import find_columns
from analyzer.auditing.reading.headings import call_for, key_of
from analyzer.auditing.reading.labels import label_in, spelled_alike
from analyzer.auditing.reading.table import Cells, cards_among
from analyzer.auditing.reading.wagers import has_no_main_bet, wager_names
from analyzer.cards.card import Face
from analyzer.files.sheets import NO_VALUE
from analyzer.rules.rulebook import Rulebook, no_such_wager
from analyzer.support.checks import brief

T = TypeVar("T")


class ColumnReader:
    """Reads a log one column at a time, and each distinct cell of a column once."""

    def __init__(self, cells: Cells, rules: Rulebook) -> None:
        self.cells, self.rules, self.length = cells, rules, len(cells.numbers)
        self.found = find_columns(cells, rules)

    def fault(self, row: int, name: str, problem: object) -> ValueError:
        """The error that refuses a cell, naming its row and its column."""
        return ValueError(f"{self.cells.place(self.cells.numbers[row])}, {name}: {problem}")

    def title(self, name: str) -> str:
        """What the user calls the first column that is read under this name."""
        return self.cells.titles[self.found[name][0]]

    def call(self, title: str, name: str | None) -> str:
        """The user's call, with one more column given a name or passed over."""
        return call_for({**self.cells.meanings, title: name})

    def column(self, name: str, read: Callable[[Any], T], left_out: T) -> list[T]:
        """Each cell of a column as `read` gives it, or `left_out` if the log lacks the column."""
        if name not in self.found:
            return [left_out] * self.length
        return self._read(self.found[name][0], name, read)

    def _read(self, c: int, name: str, read: Callable[[Any], T]) -> list[T]:
        """Each cell of the column at place `c`, as `read` gives it."""

        # The cache tells types apart, since Rank.JACK == 11.
        @lru_cache(maxsize=None, typed=True)
        def remembered(cell: object) -> T:
            if isinstance(cell, str) and cell == NO_VALUE:
                raise ValueError(f"it is {NO_VALUE}: recalculate the workbook, and save it again")
            return read(cell)

        values: list[T] = []
        try:
            for cell in self.cells.columns[c]:
                is_list = cell.__hash__ is None or isinstance(cell, tuple)
                values.append(read(cell) if is_list else remembered(cell))
        except (ValueError, TypeError) as error:
            # A column that fails at its first cell may not be what its heading suggests.
            call = self.call(self.cells.titles[c], None)
            other = f". If the column is something else, say so, as in {call}"
            # To pass a column of wagers over would put every stake on the main bet.
            is_suspect = not values and NO_VALUE not in str(error) and name != "wager"
            raise self.fault(len(values), name, f"{error}{other * is_suspect}") from None
        return values

    def _joined(self, name: str, read: Callable[[Any], tuple[T, ...]]) -> list[tuple[T, ...]]:
        """Each row's cards or plays, from all the columns that they are spread over."""
        if len(self.found.get(name, ())) < 2:
            return self.column(name, read, ())
        parts = (self._read(c, self.cells.titles[c], read) for c in self.found[name])
        return [tuple(chain(*each)) for each in zip(*parts, strict=True)]

    def hands(self) -> tuple[list[tuple[Face | str, ...]], list[tuple[Face, ...]]]:
        """The player's cards in each row, with any plays among them, and the dealer's cards."""
        nodes = self.rules.flow.nodes
        is_dealt = any(node.draws and not node.dealer for node in nodes)
        starts = {
            play[:2].casefold() for node in nodes for play in node.plays if play[:2].isalpha()
        }
        short_plays = {*filter(cards_among, starts)}
        players = self._joined("player", partial(hand_in, short_plays=short_plays))
        if is_dealt:
            self._check_dealt("player", players)
        dealers = self._joined("dealer", cards_in)
        if not is_dealt:
            self._check_dealt("dealer", dealers)
        return players, dealers

    def _check_dealt(self, name: str, hands: Sequence[tuple[Face | str, ...]]) -> None:
        """Refuse a row that has no card in a hand that the game always deals."""
        for row, hand in enumerate(hands):
            if all(isinstance(word, str) for word in hand):
                typed = " ".join(map(str, hand))
                words = brief(typed)
                if cards_among(spaced := re.sub(r"[\W_](?<![♠♥♦♣])", " ", typed)) > 1:
                    problem = f"put spaces between the cards, so that {words} is {brief(spaced)}"
                    raise self.fault(row, name, problem)
                problem = (
                    f"{f'{words} holds no card' if hand else 'there are no cards'}: write them as "
                    "in J 9 10, or delete the row if it is a total or a note"
                )
                if hand and not row:
                    cards = self.cells.likely_cards(self.found)
                    call = call_for(
                        {**self.cells.meanings, self.title(name): "patron", cards: name}
                    )
                    problem += f". If the column names the patron, say so, as in {call}"
                raise self.fault(row, name, problem)

    def plays(self) -> list[tuple[str, ...]]:
        """The words of each row's plays."""
        return self._joined("plays", plays_in)

    def labels(self, name: str) -> list[str]:
        """Each row's label in a column, which is "" where it has none."""
        return spelled_alike(self.column(name, label_in, ""))

    def money(self) -> dict[str, list[Any]]:
        """Each row's stake on each wager, and its net, by the column's name.

        All the amounts are surveyed first, since one cell may show which decimal mark the rest use.
        """
        main, *sides = bet_columns(self.rules)
        marks, currencies = set(), []

        def survey(cell: object) -> None:
            if not is_nothing(cell) and (amount := amount_in(cell)):
                marks.add(amount.decimal_mark)
                if amount.currency and amount.currency not in currencies:
                    currencies.append(amount.currency)
                if len(currencies) > 1:
                    raise ValueError(f"the log has {' and '.join(currencies)}: use one currency")

        for name in (main, *sides, "net"):
            self.column(name, survey, None)
        marks.discard("")
        read = partial(money_in, decimal_marks=marks)

        def bet(cell: object) -> Fraction:
            if (stake := read(cell)) is None:
                raise ValueError("it is blank: give the stake, or 0 if there was none")
            if stake < 0:
                raise ValueError(f"a stake can't be negative, as {cell} is: a loss goes under net")
            return stake

        def side_bet(cell: object) -> Fraction:
            return Fraction(0) if is_nothing(cell) else bet(cell)

        return {
            main: self.column(main, bet, Fraction(not has_no_main_bet(self.found, self.rules))),
            **{name: self.column(name, side_bet, Fraction(0)) for name in sides},
            "net": self.column("net", read, None),
        }

    def stakes(self, money: dict[str, list[Any]]) -> list[tuple[Fraction, ...]]:
        """Each row's stake on each wager. A `wager` column says which one the row's `bet` is on."""
        columns, names = bet_columns(self.rules), wager_names(self.rules)

        def wager_in(cell: object) -> str:
            if (name := names.get(key_of(cell).removesuffix("bet"))) is None:
                raise ValueError(
                    f"{no_such_wager(self.rules.wagers, str(cell))}. Write each name in full"
                )
            return name

        if "wager" in self.found:
            bets, nothing = (
                [*zip(money["bet"], self.column("wager", wager_in, ""), strict=True)],
                Fraction(0),
            )
            money = {name: [bet if on == name else nothing for bet, on in bets] for name in columns}
        # Rows with the same stakes share one tuple. It is found by id, as Fractions hash slowly.
        shared: dict[tuple[int, ...], tuple[Fraction, ...]] = {}
        return [
            shared.setdefault(tuple(map(id, each)), each)
            for each in zip(*(money[name] for name in columns), strict=True)
        ]
