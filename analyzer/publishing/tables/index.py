"""All that `analyzer tables` writes: each game's page, and the index of them."""

from pathlib import Path

from analyzer.games.published import Figure
from analyzer.publishing.tables import card_sharks, catch_a_wave, family
from analyzer.publishing.tables.folder import PAGE, Files, own_table
from analyzer.publishing.tables.game_page import beside, house_edges, number
from analyzer.support.wording import percent


def files(folder: Path) -> Files:
    """Solve every game, and return all the files that belong in a folder of tables.

    The pages quote the counting verdict that stands in the folder, if there is one.
    """
    files = Files()
    long = [game.page(files, folder / "counting") for game in (card_sharks, catch_a_wave)]
    files.table("house-edges", house_edges([each for page in long for each in page.settings]))
    rows = [_difference(figure) for page in long for figure in page.figures]
    names = ["figure", "theirs", "source", "ours", "difference"]
    files.table("published-figures", own_table(rows, names))
    files.page("pocket.md", "pocket", games=[page.pockets for page in long])
    files.page(PAGE, "index", pages=long + [add_page(files) for add_page in family.PAGES])
    return files


def _difference(figure: Figure) -> tuple[str, ...]:
    """A row with a published house edge, ours to four places, and how far apart they are."""
    if figure.ours is None:
        return *figure[:3], "", "not comparable: the pay table is unknown"
    gap = float(figure.ours - number(figure.theirs)) * 100
    apart = f"ours is {abs(gap):.2f} points {'lower' if gap < 0 else 'higher'}"
    is_same = beside(figure)[-1] == "yes"
    return *figure[:3], percent(figure.ours), "none, to two places" if is_same else apart
