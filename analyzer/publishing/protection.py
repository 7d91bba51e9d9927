"""The table of threats in words for a casino manager, as the report and the command give it."""

import pandas as pd

from analyzer.frames.columns import pay
from analyzer.results.summary import wager_title
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.protection.threats import SHORT_SHOE
from analyzer.support.wording import percent

KEY = (
    "Each EV is for one box under best play, by a player who always has that knowledge and gets it "
    "only after betting. To see paint is to tell a jack, queen or king from the rest. The "
    "break-even share is how often a glimpse must come to wipe out the house edge."
)
RANGE = (
    "These are the least and the greatest return to player that any legal play can bring, per "
    "unit first staked. Each is from play that heeds that wager alone."
)
PRECAUTIONS = (
    "So keep the next card covered, back and edges too, until the play is made. Deal so that no "
    "face can flash, and replace cards that are marked or whose backs show which way they are "
    "turned. If a patron wins too many calls against the odds, audit that patron's hands."
)


def with_titles(rules: Rulebook, ranges: pd.DataFrame) -> pd.DataFrame:
    """`return_range`'s table, with each wager's title in place of its name."""
    return ranges.assign(wager=[wager_title(rules, name) for name in ranges["wager"]])


def advice(rules: Rulebook, threats: pd.DataFrame) -> list[str]:
    """Paragraphs on what `protection`'s table means for the house, and what to do about it."""
    is_short = threats["threat"].str.startswith(SHORT_SHOE)
    glimpses, paragraphs = threats[~is_short], []
    if not rules.flow.choices:
        paragraphs.append("The player has no choice to make, so a glimpse gains nothing.")
    elif (glimpses["break_even"] == 0).all():
        paragraphs.append("The house has no edge to protect, even from one who glimpses nothing.")
    else:
        paragraphs.append(" ".join(map(_glimpse, glimpses["threat"], glimpses["break_even"])))
        if glimpses["break_even"].notna().any():
            paragraphs.append(PRECAUTIONS)
    for threat, ev in zip(threats["threat"][is_short], threats["ev"][is_short], strict=True):
        leader = "a player who knows it leads by" if ev > 0 else "the house keeps"
        paragraphs.append(
            f"If the {threat.lower()}, {leader} {percent(abs(ev), 2)}. No other rank is worse to "
            "lose. Check that the decks are whole before they go into play."
        )
    return paragraphs


def _glimpse(threat: str, share: float) -> str:
    who = f"A player who {threat.lower()}"
    if pd.isna(share):
        return f"{who} still loses, even with a glimpse of every card."
    rate = f", or about 1 in {1 / share:,.0f}" if share < 0.2 else ""
    return f"{who} breaks even by glimpsing {pay(100 * share)} % of cards{rate}."
