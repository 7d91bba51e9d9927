"""A chart laid out in rows and columns, and the colours that every drawing of it shares."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from itertools import cycle
from typing import TYPE_CHECKING

from analyzer.cards.ranks import Rank
from analyzer.rules.flow import Cell, flow_of
from analyzer.rules.game import Game

if TYPE_CHECKING:
    import pandas as pd

# (fill, ink). The hues are Okabe and Ito's, which stay apart under colour blindness. The two calls
# differ in lightness too, and every cell is lettered, so a chart also works in black and white.
_NEUTRAL = "#f1f1ee", "#1b1f24"
_COLOURS = {
    "Hi": ("#0072b2", "#ffffff"),
    "Low": ("#f0b13c", "#1b1f24"),
    "Switch": ("#dea5c5", "#1b1f24"),
    "Cash out": ("#1b1f24", "#ffffff"),
    "Keep": _NEUTRAL,
    "Stay": _NEUTRAL,
}
_SPARE = [*(_COLOURS[play] for play in ("Hi", "Low", "Switch", "Cash out")), ("#9ed2f1", "#1b1f24")]


def label(part: str | int) -> str | int:
    """A cell's part as it stands in a table."""
    return str(part) if isinstance(part, Rank) else part


class Grid:
    """The last field of a cell runs across, and the others down."""

    def __init__(self, game: Game, plays: Mapping[Cell, str]) -> None:
        flow, self.plays = flow_of(game), plays
        self.captions = [game.captions.get(field, field.capitalize()) for field in flow.fields]
        self.down, self.across = flow.fields[:-1], "".join(flow.fields[-1:])
        self.rows = list(dict.fromkeys(cell[:-1] for cell in flow.cells))
        self.columns = list(dict.fromkeys(cell[-1] for cell in flow.cells))
        if all(isinstance(column, int) for column in self.columns):
            self.columns.sort()
        legal = dict.fromkeys(play for offered in flow.cells.values() for play in offered)
        spare = cycle([c for c in _SPARE if c not in map(_COLOURS.get, legal)] or _SPARE)
        self.colours = {play: _COLOURS.get(play) or next(spare) for play in legal}

    def row(self, row: Cell) -> list[str | None]:
        return [self.plays.get((*row, column)) for column in self.columns]

    def panels(self) -> dict[str, list[Cell]]:
        """Rows by heading. With three fields or more, all but the last two head a panel."""
        panels: dict[str, list[Cell]] = {}
        for row in self.rows:
            parts = zip(self.captions, row[:-1], strict=False)
            panels.setdefault(", ".join(f"{name}: {part}" for name, part in parts), []).append(row)
        return panels

    @property
    def key(self) -> str:
        sides = zip(("across", "down"), reversed(self.captions), strict=False)
        return " ".join(f"{caption} runs {side}." for side, caption in sides)

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        index = pd.DataFrame([list(map(label, row)) for row in self.rows], columns=self.down)
        frame = pd.DataFrame([self.row(row) for row in self.rows])
        frame.columns = pd.Index(list(map(label, self.columns)), name=self.across)
        return frame.set_index([index[field] for field in self.down]) if self.down else frame

    def text(self) -> str:
        return self.frame().fillna("").to_string() if self.rows else "(no choices)"

    def html(self) -> str:
        """Self-contained: notebooks and the report show it as it is."""
        box = "padding:3px 5px;text-align:center;border:1px solid #fff;font-size:11px;"
        head = f'<th style="{box}background:#fff;color:#1b1f24;white-space:nowrap;">'
        above = "caption-side:top;text-align:left;font-weight:600;"
        tables = []
        for heading, rows in self.panels().items():
            lines = ["".join(f"{head}{escape(str(c))}</th>" for c in ("", *self.columns))]
            for row in rows:
                cells = [f"{head}{escape(''.join(map(str, row[-1:])))}</th>"]
                for play in self.row(row):
                    fill, ink = self.colours[play] if play else ("#fff", "#fff")
                    style = f"{box}background:{fill};color:{ink};"
                    cells.append(f'<td style="{style}">{escape(play or "")}</td>')
                lines.append("".join(cells))
            caption = f'<caption style="{above}">{escape(heading)}</caption>'
            tables.append(
                '<table class="chart" style="border-collapse:collapse;margin:0 0 12px;">'
                + caption * bool(heading)
                + "".join(f"<tr>{line}</tr>" for line in lines)
                + "</table>"
            )
        style = "display:flex;flex-wrap:wrap;gap:0 18px;font-family:system-ui,sans-serif;"
        key = f'<p class="note">{escape(self.key)}</p>'
        return f'{key}<div class="charts" style="{style}">{"".join(tables)}</div>'
