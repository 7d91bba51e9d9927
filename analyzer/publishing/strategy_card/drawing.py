"""Drawing text and tiles on a card.

Places and lengths are in inches from the card's top left corner, and sizes of type are in points.
"""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from analyzer.publishing.plots import INK

GREY = "#5a6069"
BOLD = 1.17  # Bold type is this many times as wide as plain.


def blank(width: float, height: float) -> Axes:
    """An empty card of this size, as Matplotlib axes that count inches from its top left corner."""
    figure = Figure(figsize=(width, height))
    page = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    page.set_axis_off()
    return page


def write(page: Axes, x: float, y: float, text: object, size: float, **style: Any) -> None:
    """Write text on a card, centred on the height `y`. A dollar sign starts no formula."""
    style = {"color": INK, "va": "center_baseline"} | style
    page.text(x, y, str(text), size=size, parse_math=False, **style)


def tile(
    page: Axes, area: tuple[float, ...], colours: tuple[str, str], text: str, size: float
) -> None:
    """Draw a coloured box with text in its middle.

    `area` is its left, top, width and height, and `colours` are its fill and its ink.
    """
    x, y, width, height = area
    page.add_patch(Rectangle((x, y), width, height, fc=colours[0], ec="white", lw=0.8))
    write(page, x + width / 2, y + height / 2, text, size, color=colours[1], ha="center")


def inches(text: str, size: float) -> float:
    """The width in inches of some text, set in plain type of this size."""
    width = text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0]
    return float(width) / 72


def titled(text: str, largest: float, smallest: float, width: float) -> tuple[list[str], float]:
    """A bold title's lines and size. It shrinks to fit one line, and at the smallest it wraps."""
    room = width / BOLD
    size = min(largest, largest * room / inches(text, largest))
    return ([text], size) if size >= smallest else (wrapped(text, smallest, room), smallest)


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Break text at its spaces into lines that fit a width."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and inches(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
