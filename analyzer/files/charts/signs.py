"""The signs that a chart has for its plays, and the notes that may say otherwise.

No note is understood but a legend, such as `H = Stay`. Any other is refused if it could be one.
"""

import re
from collections.abc import Iterable

from analyzer.files.charts.rows import WrittenPlay
from analyzer.files.charts.words import TITLE, Vocabulary, runs_across
from analyzer.files.sheets import Sheet, bare
from analyzer.rules.words import printed
from analyzer.strategies.count_words import left_out_in_words
from analyzer.strategies.solved import DEPARTS, NOTE
from analyzer.support.wording import either

# This pattern finds what may join a sign to its meaning, as the colon does in "H: Hi".
_LINK = r"(?:=[=>]?|->|[-:,(→–—])"
# One of these starts a cell on each sheet of our report whose words may name plays.
_REPORT = "These are values for the original", "Change a shaded pay", "To remake this with hilo-"


class Signs:
    """The signs that one chart uses, against which its notes are checked.

    A *sign* is a play as the chart's cells write it, whether in full or not. `read_as` has the
    plays that each sign was read as.
    """

    def __init__(self, words: Vocabulary, entries: Iterable[WrittenPlay]) -> None:
        self.words, layout = words, words.layout
        self.read_as: dict[str, set[str]] = {}
        for entry in entries:
            if entry.play:
                sign = _folded(bare(words.unmarked(entry.text)))
                self.read_as.setdefault(sign, set()).add(entry.play)
        # What the game or our pages say names no play: "Switch 1" is a label.
        labels = [label for axis in layout.labels for label in axis if isinstance(label, str)]
        ours = [layout.name, *layout.captions, *labels, runs_across(layout), DEPARTS, NOTE]
        self._plays: dict[str, set[str]] = {_folded(text): set() for text in ours}
        for name in (*layout.synonyms, *layout.plays):
            self._plays[_folded(name)] = set(words.plays_meant(name))
        self._plays |= self.read_as
        known = sorted(filter(None, self._plays), key=len, reverse=True)
        # Plays joined by hyphens, as in "Hi-Low chart", are a name and mention no play.
        compound = rf"(?:{words.play_name})(?:-(?:{words.play_name}))+"
        any_of = "|".join([f"(?i:{compound})", *map(re.escape, known)])
        self._mention = re.compile(rf"(?<![^\W_])(?<!\w['\u2019])(?:{any_of})(?![^\W_])")
        self._left_out = _folded(left_out_in_words({}, layout)).removesuffix(")")

    def without_legends(self, notes: Sheet) -> Sheet:
        """The notes, less each cell that is a legend and agrees with how the chart was read."""
        rows = {
            r: {c: text for c, text in row.items() if not self._is_true_legend(text)}
            for r, row in notes.rows.items()
        }
        return Sheet(notes.name, {r: row for r, row in rows.items() if row})

    def _is_true_legend(self, note: str) -> bool:
        """Whether a note does nothing but pair signs with the plays that they were read as."""
        pairs = self.words.legend_in(note, _LINK)
        return bool(pairs) and all(
            play in self.read_as.get(_folded(sign), {play}) for sign, play in pairs
        )

    def doubt(self, note: str) -> str | None:
        """Why a note cannot be passed over, with the remedy; or None if it can.

        A note is in doubt if it names a sign beside another play, as "Stay wherever the chart shows
        H" does when H was read as Hi, or if it gives a sign some other meaning.
        """
        text = _folded(re.sub(rf"(?i){TITLE.pattern}(.* runs across\))?", "", note))
        if self._is_true_legend(note) or (text.startswith(self._left_out) and text.endswith(")")):
            return None
        found = [each for each in self._mention.finditer(text) if self._plays.get(each[0])]
        named = dict.fromkeys(each[0] for each in found)
        for sign in (each for each in found if each[0] in self.read_as):
            ours = self.read_as[sign[0]]
            others = {play for name in named for play in self._plays[name]} - ours
            if others or self._is_defined_otherwise(sign):
                shown = repr(sign[0].capitalize())
                beside = f" beside {either(sorted(others), 'and')}" if others else ""
                return (
                    f"the note {note!r} has {shown}{beside}, so it "
                    f"may change the chart's {shown}, which would be read as {either(sorted(ours))}"
                    ": remove the note, or give a legend a cell of its own, like "
                    f"'X = {self.words.layout.plays[0]}'"
                )
        return None

    def _is_defined_otherwise(self, sign: re.Match[str]) -> bool:
        """Whether a short sign is given a meaning that is no play of this game, as in `S: Stay`."""
        fields = range(len(self.words.layout.fields))
        if self.words.is_in_full(sign[0]) or any(self.words.labels(f, sign[0]) for f in fields):
            # A sign that is also a label may be explained as one, as in "K = King".
            return False
        text = sign.string
        if link := re.compile(rf"\W?{_LINK}\W*(?=[^\W\d])").match(text, sign.end()):
            meaning = self._mention.match(text, link.end())
        elif sign.start() == 0 and text.startswith(" ", sign.end()):
            meaning = self._mention.search(text, sign.end())
        else:
            return False
        return not (meaning and self._plays.get(meaning[0]))


def is_from_report(sheet: Sheet) -> bool:
    """Whether `workbook` wrote a sheet, whose rules and headings are then no legend for a chart."""
    return any(text.startswith(_REPORT) for r in sheet.rows for text in sheet.filled(r))


def _folded(text: str) -> str:
    """Text as signs are compared: as printed, in lower case, and without a final full stop."""
    return printed(text).casefold().removesuffix(".") or text
