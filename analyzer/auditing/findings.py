"""The five questions, each answered in a sentence that a casino manager can read."""

from collections.abc import Callable, Mapping
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from analyzer.auditing.evidence.bets import ALL_BOXES, Bets
from analyzer.auditing.evidence.chance import TRIALS
from analyzer.auditing.evidence.favour import Favour
from analyzer.auditing.evidence.luck import Luck
from analyzer.auditing.evidence.plays import Plays, sign_test
from analyzer.auditing.evidence.ranks import Ranks
from analyzer.cards.card import JOKER
from analyzer.cards.ranks import RANKS
from analyzer.results.summary import wager_words
from analyzer.rules.flow import Cell
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import counted

FLAGGED_UNDER = 0.01
# A player who raises after a loss has a correlation of up to 0.10, and a counter one of over 0.5.
LEAST_CORRELATION = 0.15
# With fewer shoes than this, even the plainest pattern has a chance of about 1 % or more.
LEAST_SHOES = 7
LEAST_HANDS = 30


class Finding(NamedTuple):
    """The answer to one question. Its `p_value` is NaN where no statistical test was made."""

    flagged: bool
    p_value: float
    detail: str


def finding_lines(findings: pd.DataFrame) -> list[str]:
    """A line of text for each row of `Audit.findings()`, as a prompt and the command show it."""
    return [
        f"{row['question'].capitalize()}{' (flagged)' if row['flagged'] else ''}. {row['detail']}"
        for row in findings.to_dict("records")
    ]


def _unanswered(why: str) -> Finding:
    return Finding(False, nan, f"This log can't tell: {why}.")


def _too_short(has: str, needs: int) -> Finding:
    return _unanswered(f"it is too short, with {has}, where {needs} are needed")


def _tested(p_value: float, seen: str, if_flagged: str, otherwise: str) -> Finding:
    """A test's finding: a verdict, what was `seen`, and how often chance does as much."""
    is_flagged = p_value < FLAGGED_UNDER
    often = (
        f"in about {100 * p_value:.2g} % of honest logs" if p_value < 0.5 else "in most honest logs"
    )
    if p_value <= 4 / (1 + TRIALS):
        often = "in under 0.1 % of honest logs"
    verdict = if_flagged if is_flagged else otherwise
    return Finding(is_flagged, p_value, f"{verdict}: {seen}, and chance does as much {often}.")


def _money(amount: float) -> str:
    return f"{abs(amount):,.2f}"


def _either_side(amount: float) -> str:
    return f"{_money(amount)} {'above' if amount >= 0 else 'below'}"


def on_rules(faults: Mapping[str, str], hands: int, unpaid: int) -> Finding:
    """Whether any hand broke the rules.

    `faults` maps a row's place in the log to its fault, and `unpaid` counts the hands for which the
    log gives no net.
    """
    detail = f"No fault was found in {counted(hands, 'hand')}."
    if faults:
        place, fault = next(iter(faults.items()))
        count = f"{len(faults):,} of {counted(hands, 'hand')} broke the rules"
        detail = f"{count}. The first is at {place}. {fault}."
    if unpaid:
        detail += (
            f" The log gives no net for {counted(unpaid, 'hand')}, so no payout was checked there."
        )
    return Finding(bool(faults), nan, detail)


def on_bets(bets: Bets, rules: Rulebook) -> Finding:
    """Whether the bets followed the edge of the cards left, as a counter's would."""
    rounds = bets.lined_up()
    if not len(rounds):
        return _unanswered("no shoe in it is dealt down, so the edge never moves")
    if len(rounds) < LEAST_SHOES:
        return _too_short(counted(len(rounds), "shoe") + " of like depth", LEAST_SHOES)
    if (found := bets.strongest(rounds)) is None:
        return Finding(
            False, 1.0, "No sign of counting: at equal depth, every shoe has the same bets."
        )
    spot = f"the {wager_words(rules, list(rules.wagers)[found.wager])} bet"
    spot += "" if found.box == ALL_BOXES else f" on box {found.box + 1}"
    seen = (
        f"at equal depth in {counted(len(rounds), 'shoe')}, {spot} has a correlation of "
        f"{found.coefficient:z.2f} with its edge"
    )
    if found.p_value < FLAGGED_UNDER and found.coefficient <= LEAST_CORRELATION:
        weak = f"more than chance gives, but counting takes over {LEAST_CORRELATION}"
        return Finding(False, found.p_value, f"No sign of counting: {seen}, which is {weak}.")
    flagged = "The bets follow the cards left, as a counter's would"
    return _tested(found.p_value, seen, flagged, "No sign of counting")


def on_plays(plays: Plays, chart: Callable[[], Mapping[Cell, str]]) -> Finding:
    """Whether the plays followed the cards left, as a counter's would.

    `chart` gives the simple chart. It takes a solve, so it is called only if the log can tell.
    """
    if not plays.flow.choices:
        return _unanswered("the game gives the player no choice")
    if not plays.saw_other_cards:
        return _unanswered("no play in it was made with other hands' cards gone from the shoe")
    if len(plays.shoes) < LEAST_SHOES:
        return _too_short(counted(len(plays.shoes), "shoe"), LEAST_SHOES)
    if not len(scores := plays.scores()):
        return Finding(False, 1.0, "No sign of counting: each situation was always played one way.")
    if len(scores) < LEAST_SHOES:
        return _too_short(f"varied play in {counted(len(scores), 'shoe')}", LEAST_SHOES)
    count, added = plays.departures(chart())
    seen = (
        f"the cards left made {counted(count, 'departure')} from the simple chart worth "
        f"{_money(added)} {'more' if added >= 0 else 'less'} than on a fresh shoe"
    )
    flagged = "The plays follow the cards left, as a counter's would"
    return _tested(sign_test(scores), seen, flagged, "No sign of counting")


def on_luck(luck: Luck, hands: int, amount: float) -> Finding:
    """Whether the result is further from what the bets and plays should earn than luck explains.

    `hands` counts the hands that were priced, and `amount` is the sum of their luck, in money.
    """
    if hands < LEAST_HANDS:
        return _too_short(counted(hands, "sound hand"), LEAST_HANDS)
    result = _either_side(amount)
    if unknown := luck.swings.most - luck.swings.least:
        result = f"from {_either_side(luck.swings.least)} to {_either_side(luck.swings.most)}"
    seen = f"it is {result} what those bets and plays should earn"
    seen += ", as some plays can't be told" if unknown else ""
    flagged, usual = "The result is hard to put down to luck", "No sign of unusual luck"
    return _tested(luck.swings.either_way(), seen, flagged, usual)


def on_cards(favour: Favour, ranks: Ranks, hands: int) -> Finding:
    """Whether the deal looks faulty, by the ranks dealt or by how the cards favoured the plays.

    Where both tests can be made, the smaller p-value is taken, and doubled for having looked twice.
    """
    if hands < LEAST_HANDS:
        return _too_short(counted(hands, "sound hand"), LEAST_HANDS)
    p_value = ranks.p_value()
    rank = int((abs(ranks.dealt - ranks.due) / np.sqrt(ranks.due.clip(min=1))).argmax())
    seen = (
        f"the rank furthest out is the {(*RANKS, JOKER)[rank]}, dealt "
        f"{ranks.dealt[rank]:,.0f} times for {ranks.due[rank]:,.0f} expected"
    )
    flagged = "The ranks dealt don't fit the shoe"
    if favour.cards:
        by_plays, helped = favour.swings.either_way(), favour.swings.total
        if by_plays < p_value:
            seen = (
                f"of {counted(favour.cards, 'card')} drawn on a play, {abs(helped):,.0f} "
                f"{'more' if helped > 0 else 'fewer'} favoured it than expected"
            )
            flagged = f"The cards go {'for' if helped > 0 else 'against'} the plays just made"
        p_value = min(1.0, 2 * min(p_value, by_plays))
    return _tested(p_value, seen, flagged, "No sign of a faulty deal")
