"""The figures that a result gives when it shows itself, and the words for its wagers."""

from collections.abc import Mapping, Sequence

from analyzer.frames.summaries import MOST_ACROSS, Summary
from analyzer.results.bounds import notes_on
from analyzer.results.figures import Figures
from analyzer.rules.pays import spell
from analyzer.rules.rulebook import Rulebook

KINDS = {"exact": "exact", "float": "floating point", "simulated": "simulated"}


RAISES = "The element of risk is the loss per unit of the average stake, raises included."


def wager_words(rules: Rulebook, name: str) -> str:
    """A wager's name within a sentence: its title, or else "suited tie" for "suited_tie"."""
    wager = rules.wagers.get(name)  # A table may also have a row for "all wagers".
    return (wager and wager.title) or name.replace("_", " ")


def wager_title(rules: Rulebook, name: str) -> str:
    """A wager's name as a heading: its title, or else "Suited tie" for "suited_tie"."""
    return rules.wagers[name].title or wager_words(rules, name).capitalize()


def bet_title(rules: Rulebook, name: str) -> str:
    return f"{wager_title(rules, name)} bet"


def of_one(wager: Figures, raised: bool) -> Summary:
    """The summary of one wager. If it can be `raised`, its average stake is shown too."""
    return Summary(_rows([wager], raised), [RAISES] * raised + notes_on([wager.bound]))


def of_several(
    rules: Rulebook, wagers: Mapping[str, Figures], total: Figures, raised: bool
) -> Summary:
    """The summary of several wagers, with a column for each and one for them all.

    If the wagers are too many to stand side by side, each takes a row.
    """
    stakes = [wager.stake for wager in rules.wagers.values()]
    rows = [
        ["", *(wager_words(rules, name) for name in wagers), "all wagers"],
        ["Stake", *map(spell, (*stakes, total.initial_stake))],
        *_rows([*wagers.values(), total], raised),
    ]
    if len(wagers) > MOST_ACROSS:
        rows = [list(column) for column in zip(*rows, strict=True)]
    notes = [
        "Each wager's figures are per unit of its own stake.",
        f"For all wagers, edge and return are shares of the {spell(total.initial_stake)} staked;",
        "amounts are in main bets, and per main bet the house edge is "
        f"{total.bound.percent(total.house_edge)}.",
    ]
    bounds = [each.bound for each in (*wagers.values(), total)]
    return Summary(rows, notes + [RAISES] * raised + notes_on(bounds))


def _rows(columns: Sequence[Figures], raised: bool) -> list[list[str]]:
    """A row of text for each headline figure.

    The edge is taken on the same stake as the return, so that the two add up to 100 %.
    """
    rows = [
        ["EV", *(each.bound.decimal(each.ev) for each in columns)],
        [
            "House edge",
            *(each.bound.percent(each.house_edge / each.initial_stake) for each in columns),
        ],
        ["Return to player", *(each.bound.percent(each.return_to_player) for each in columns)],
        ["Hit frequency", *(each.bound.percent(each.hit_frequency) for each in columns)],
        [
            "Standard deviation",
            *(each.bound.decimal(each.standard_deviation, 4) for each in columns),
        ],
    ]
    if raised:
        rows.append(
            ["Average stake", *(each.bound.decimal(each.average_stake, 4) for each in columns)]
        )
        rows.append(
            ["Element of risk", *(each.bound.percent(each.element_of_risk) for each in columns)]
        )
    return rows
