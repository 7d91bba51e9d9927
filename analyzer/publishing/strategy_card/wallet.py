"""Drawing a pocket strategy on a card the size of a bank card."""

from math import ceil

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from analyzer.publishing.plots import BEST
from analyzer.publishing.strategy_card.drawing import GREY, blank, inches, titled, wrapped, write
from analyzer.strategies.pocket import ORDER

WIDTH, HEIGHT, MARGIN, INDENT = 3.37, 2.125, 0.12, 0.19  # inches
HEAD, FOOT, TITLE_ROW = 0.47, 0.24, 0.11
SIZES = 9, 8.5, 8, 7.5, 7, 6.5, 6, 5.5  # points
# For each point of type, these are the inches of a row and of the gap between two lines.
LEADING, GAP = 1.2 / 72, 0.35 / 72


def draw_wallet_card(title: str, lines: list[str], footing: str) -> Figure:
    """Draw a pocket strategy's numbered lines, with a title above and a `footing` below.

    If the lines don't fit in the smallest type, the card is twice as tall, or more, to be folded.
    """
    room = WIDTH - 2 * MARGIN
    titles, large = titled(title, 10.5, 6.5, room)
    drop = TITLE_ROW * (len(titles) - 1)

    def set_in(size: float) -> tuple[list[list[str]], float]:
        """The lines as they break in type of this size, and the height that the card then needs."""
        broken = [wrapped(line, size, room - INDENT) for line in lines]
        body = size * (LEADING * sum(map(len, broken)) + GAP * len(lines))
        return broken, HEAD + drop + body + FOOT

    folds = ceil(set_in(SIZES[-1])[1] / HEIGHT)
    fitting = [size for size in SIZES if set_in(size)[1] <= folds * HEIGHT]
    # Of the three largest sizes that fit, the one that breaks the fewest lines is used.
    size = min(fitting[:3], key=lambda size: sum(map(len, set_in(size)[0])))
    (broken, used), height = set_in(size), folds * HEIGHT
    page = blank(WIDTH, height)
    edge = (0.02, 0.02), WIDTH - 0.04, height - 0.04
    page.add_patch(FancyBboxPatch(*edge, "round,pad=0,rounding_size=0.12", fc="none", ec="#c9ccd1"))

    for number, line in enumerate(titles):
        write(page, MARGIN, 0.19 + number * TITLE_ROW, line, large, weight="bold")
    write(page, MARGIN, 0.35 + drop, ORDER, 5.5, color=GREY)
    y, spare = HEAD + drop, min((height - used) / len(lines), 0.06)
    for number, rows in enumerate(broken, 1):
        middle = y + size * LEADING / 2
        right = MARGIN + INDENT - 0.06
        write(page, right, middle, number, size, color=BEST, weight="bold", ha="right")
        for row in rows:
            write(page, MARGIN + INDENT, y + size * LEADING / 2, row, size)
            y += size * LEADING
        y += size * GAP + spare
    small = min(5.5, 5.5 * room / inches(footing, 5.5))
    write(page, MARGIN, height - 0.14, footing, small, color=GREY)
    return page.figure.figure
