"""A chart laid out in rows and columns, and the colours that every drawing of it shares."""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape
from itertools import cycle
from textwrap import indent
from typing import TYPE_CHECKING, NamedTuple

from analyzer.cards.ranks import Rank
from analyzer.frames.tabular import HtmlCell, aligned, html_table
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout

if TYPE_CHECKING:
    import pandas as pd

# These are Okabe and Ito's hues, which stay apart under colour blindness. They differ in lightness
# too, and every cell is lettered, so a chart also works in black and white.
PALETTE = "#0072b2", "#f0b13c", "#dea5c5", "#1b1f24", "#9ed2f1", "#007a59", "#f0e442", "#b34a00"
TOSS_UP = "#c8e6d5"
DARK, LIGHT = "#1b1f24", "#ffffff"
TILE = "padding:3px 5px;text-align:center;border:1px solid #fff;font-size:11px;"
CAPTION = "caption-side:top;text-align:left;font-weight:600;"


def ink_on(fill: str) -> str:
    """The colour of letters that can be read on a fill."""
    if not re.fullmatch("#[0-9a-fA-F]{6}", fill):
        raise ValueError(f"a play's colour is written like '#0072b2', not {fill!r}")
    red, green, blue = bytes.fromhex(fill[1:])
    return DARK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else LIGHT


def label(value: str | int) -> str | int:
    """One of a cell's labels as plain text or a number: a rank becomes its name, such as "K"."""
    return str(value) if isinstance(value, Rank) else value


class Panel(NamedTuple):
    """One block of a drawn chart. Each row is its name and its cells."""

    heading: str
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]


class Grid:
    """A chart's plays in rows and columns, ready to be set as text, HTML or a DataFrame.

    The last field of a cell runs across, and the others down. A *toss-up* is a cell whose best play
    depends on the other cards seen. It shows each of its plays, as in "Hi/Low".
    """

    def __init__(
        self,
        layout: Layout,
        plays: Mapping[Cell, str],
        toss_ups: Mapping[Cell, list[str]] | None = None,
    ) -> None:
        shared = {cell: "/".join(both) for cell, both in (toss_ups or {}).items() if cell in plays}
        self.toss_ups = {"/".join(both): both for both in (toss_ups or {}).values()}
        self.plays, self.captions = {**plays, **shared}, layout.captions
        self.down, self.across = layout.fields[:-1], "".join(layout.fields[-1:])
        self.rows = list(dict.fromkeys(cell[:-1] for cell in layout.cells))
        self.labels = layout.labels
        self.columns = layout.labels[-1] if layout.labels else []
        self.strips = _strips(layout)
        self.plays_offered = legal = layout.plays
        taken = [layout.colours.get(play) for play in legal]
        spare = cycle([fill for fill in PALETTE if fill not in taken] or PALETTE)
        fills = {play: layout.colours.get(play) or next(spare) for play in legal}
        fills |= dict.fromkeys(self.toss_ups, TOSS_UP)
        self.colours = {play: (fill, ink_on(fill)) for play, fill in fills.items()}

    def row(self, row: Cell) -> list[str | None]:
        """The plays along one row, with None where the chart has no play."""
        return [self.plays.get((*row, column)) for column in self.columns]

    def panels(self) -> list[Panel]:
        """The blocks in which the chart is drawn.

        With three fields or more, the labels of all but the last two head a panel.
        """
        if self.strips:
            return self.strips
        panels: dict[Cell, Panel] = {}
        for row in self.rows:
            fresh = Panel(_heading(self.captions, row[:-1]), list(map(str, self.columns)), [])
            name, cells = "".join(map(str, row[-1:])), [(*row, c) for c in self.columns]
            panels.setdefault(row[:-1], fresh).rows.append((name, cells))
        return list(panels.values())

    @property
    def is_wide(self) -> bool:
        """Whether each panel needs the whole width of a page, if its plays are spelled out."""
        return bool(self.strips) or any(len(play) > 6 for play in self.plays_offered)

    @property
    def key(self) -> str:
        """The words that say which field runs across, and which down. Strips need none."""
        sides = zip(("across", "down"), reversed(self.captions), strict=False)
        return "" if self.strips else " ".join(f"{name} runs {side}." for side, name in sides)

    def frame(self) -> pd.DataFrame:
        """The chart as a DataFrame, with a column for each label of the last field."""
        import pandas as pd

        from analyzer.frames.card_columns import cell_columns, field_column

        index = pd.DataFrame(cell_columns(self.down, self.labels, self.rows))
        frame = pd.DataFrame([self.row(row) for row in self.rows])
        frame.columns = pd.Index(field_column(self.columns, self.columns), name=self.across)
        return frame.set_index([index[field] for field in self.down]) if self.down else frame

    def text(self) -> str:
        """The chart as aligned text, for a terminal."""
        if not self.rows:
            return "(no choices)"
        if self.strips:
            return "\n".join(map(self._strip_text, self.strips))
        gaps = [""] * (len(self.down) - 1)
        lines = [[self.across, *gaps, *map(str, self.columns)]]
        if self.down:
            lines.append([*self.down, *[""] * len(self.columns)])
        for row in self.rows:
            lines.append([*(map(str, row or [""])), *(play or "" for play in self.row(row))])
        return aligned(lines, [True] * (1 + len(gaps)) + [False] * len(self.columns))

    def _strip_text(self, strip: Panel) -> str:
        plays = [self.plays.get(cell, "") for cell in strip.rows[0][1]]
        lines = [strip.columns, plays] if any(strip.columns) else [plays]
        return f"{strip.heading}\n{indent(aligned(lines, [False] * len(plays)), '  ')}"

    def html(self) -> str:
        """The chart as HTML with its own styles, which notebooks and the report show as it is."""
        tables = map(self._panel_html, self.panels())
        style = "display:flex;flex-wrap:wrap;gap:0 18px;font-family:system-ui,sans-serif;"
        if self.is_wide:
            style += "flex-direction:column;align-items:start;"
        look = "charts" + " wide" * self.is_wide + " strips" * bool(self.strips)
        key = f'<p class="note">{escape(self.key)}</p>'
        return f'{key}<div class="{look}" style="{style}">{"".join(tables)}</div>'

    def _panel_html(self, panel: Panel) -> str:
        def name(text: str) -> HtmlCell:
            return HtmlCell(text, f"{TILE}background:#fff;color:{DARK};white-space:nowrap;", True)

        def tile(cell: Cell) -> HtmlCell:
            play = self.plays.get(cell, "")
            fill, ink = self.colours[play] if play else (LIGHT, LIGHT)
            return HtmlCell(play, f"{TILE}background:{fill};color:{ink};")

        header = [name(column) for column in ("", *panel.columns)] if any(panel.columns) else []
        rows = ([name(row), *map(tile, cells)] for row, cells in panel.rows)
        caption = HtmlCell(panel.heading, CAPTION) if panel.heading else None
        return html_table(header, rows, caption, "border-collapse:collapse;margin:0 0 12px;")


def _heading(captions: list[str], labels: Cell) -> str:
    return ", ".join(f"{name}: {value}" for name, value in zip(captions, labels, strict=False))


def _strips(layout: Layout) -> list[Panel]:
    """The chart as *strips*, which are panels of one row, or [] if it is better as a grid.

    A chart whose panels are each one row or one column would be mostly empty as a grid. In a strip,
    the one field that varies runs across.
    """
    if len(layout.fields) < 3:
        return []
    rows = {cell[:-1] for cell in layout.cells}
    if 2 * len(layout.cells) > len(rows) * len(layout.labels[-1]):
        return []
    groups: dict[Cell, list[Cell]] = {}
    for cell in layout.cells:
        groups.setdefault(cell[:-2], []).append(cell)
    strips = []
    for labels, cells in groups.items():
        heading, columns = _heading(layout.captions, labels), [""]
        varying = [field for field in (-2, -1) if len({cell[field] for cell in cells}) > 1]
        if len(varying) > 1:
            return []
        if varying:
            heading += f". {layout.captions[varying[0]]} runs across."
            columns = [str(cell[varying[0]]) for cell in cells]
        strips.append(Panel(heading, columns, [("", cells)]))
    return strips
