"""The cells of a game's chart, and how they are named and read."""

from functools import cached_property

from analyzer.rules.flow import Cell, Flow
from analyzer.rules.game import Game
from analyzer.rules.words import Axis, plays_meant, read_play


class Layout:
    """All that a chart needs to know of its game: its cells, its plays, and the words for them."""

    def __init__(self, game: Game, flow: Flow) -> None:
        self.name, self.fields, self.cells = game.name, flow.fields, flow.cells
        self.labels = flow.labels
        self.captions = [game.captions.get(field, field.capitalize()) for field in flow.fields]
        self.synonyms, self.colours = dict(game.play_synonyms), dict(game.play_colours)
        self.phrases = dict(game.pocket_phrases)

    @cached_property
    def axes(self) -> list[Axis]:
        """An axis for each field of a cell, which reads that field's labels."""
        return list(map(Axis, self.fields, self.labels))

    @cached_property
    def plays(self) -> list[str]:
        """Every play of the game, in the order in which a chart first has it."""
        return list(dict.fromkeys(play for legal in self.cells.values() for play in legal))

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """Each play's other names: its synonyms, and those starts of it that mean no other."""
        words = [*self.synonyms, *(play[:n] for play in self.plays for n in range(1, len(play)))]
        meant = {word: plays_meant(word, self.plays, self.synonyms) for word in words}
        return {play: [word for word in meant if meant[word] == [play]] for play in self.plays}

    def name_cell(self, cell: Cell) -> str:
        return name_cell(self.fields, cell)

    def read_play(self, cell: Cell, text: object) -> str:
        """The play that some text names, among those that are legal in a cell."""
        return read_play(text, self.cells[cell], self.synonyms)

    def read_cell(self, key: object) -> Cell:
        """The cell that a user's key names. The key is a tuple of labels, or a lone label."""
        texts = key if isinstance(key, tuple) else (key,)
        if len(texts) != len(self.fields):
            raise ValueError(f"{key!r} is not a cell: give ({', '.join(self.fields)})")
        cell = tuple(map(Axis.read, self.axes, texts))
        if cell not in self.cells:
            raise ValueError(f"the rules never reach {self.name_cell(cell)}: leave it out")
        return cell


def name_cell(fields: tuple[str, ...], cell: Cell) -> str:
    """A cell as messages name it, such as "(decision: Call 1, card: 8)"."""
    return "(" + ", ".join(f"{f}: {label}" for f, label in zip(fields, cell, strict=True)) + ")"
