"""The six questions, each answered in a sentence that a shift manager can read."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from math import ceil, factorial, isnan, log2, nan

import pandas as pd

from analyzer.auditing.accounts import Fault, row_numbers
from analyzer.auditing.evidence.bets import ALL_BOXES, Bets, Box
from analyzer.auditing.evidence.favour import Favour
from analyzer.auditing.evidence.foresight import Foresight
from analyzer.auditing.evidence.luck import Luck
from analyzer.auditing.evidence.plays import Plays, sign_test
from analyzer.auditing.evidence.ranks import Ranks
from analyzer.auditing.log import Log
from analyzer.auditing.verdicts import Finding, Judge, how_often, too_short, unanswered
from analyzer.cards.card import JOKER
from analyzer.cards.ranks import RANKS
from analyzer.frames.tabular import LEFT, HtmlCell, html_table
from analyzer.results.summary import wager_words
from analyzer.rules.flow import Cell
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import counted, either

# A player who raises after a loss has a correlation of up to 0.10, and a counter one of over 0.5.
LEAST_CORRELATION = 0.15
# With fewer shoes than this, even the plainest pattern has a chance of about 1 % or more.
LEAST_SHOES = 7
ROWS_NAMED = 5  # A finding names this many rows to look at.

QUESTIONS = {
    "rules": "Did any hand break the rules?",
    "bets": "Do the bets follow the cards left?",
    "plays": "Do the plays follow the cards left?",
    "luck": "Is the result more than luck would explain?",
    "cards": "Is there a sign of a faulty deal?",
    "foresight": "Does the player seem to know the next card?",
}
NO_COUNTING = "No sign of counting"
NO_CHOICE = unanswered("the game gives the player no choice")
NOTHING_TO_COUNT = unanswered(
    "every round that can be tested was dealt from a full shoe, so there is nothing to count"
)
ROUNDS_MISSING = unanswered(
    "nothing in it shows that it has every round of each shoe. A counter who sits in only when "
    "the cards are good looks like anyone else in a log of their own hands. Log every round, with "
    "its number in a column named round"
)


def answer(question: str, flagged: bool, p_value: float) -> str:
    """A finding in a word or two. Of the questions that can be answered, only one has no test."""
    if flagged:
        return "Flagged"
    return "Can't tell" if isnan(p_value) and question != "rules" else "Not flagged"


def finding_lines(findings: pd.DataFrame) -> list[str]:
    """A line of text for each row of `Audit.findings()`, as a prompt and the command show it."""
    lines = []
    for row in findings.to_dict("records"):
        whose = f", {row['patron']}" if row.get("patron") else ""
        flag = " (flagged)" if row["flagged"] else ""
        lines.append(
            f"{row['question'].capitalize()}{whose}{flag}".rstrip(".") + f". {row['detail']}"
        )
    return lines


def findings_html(findings: pd.DataFrame) -> str:
    """The rows of `Audit.findings()` as a table for a notebook, in which the flags stand out."""
    rows = []
    for row in findings.to_dict("records"):
        question = QUESTIONS[row["question"]]
        asked = f"{row['patron']}: {question}" if row.get("patron") else question
        said = answer(row["question"], row["flagged"], row["p_value"])
        look = f"{LEFT};white-space:nowrap" + ";background:#b3400b;color:#fff" * row["flagged"]
        rows.append([HtmlCell(asked, LEFT), HtmlCell(said, look), HtmlCell(row["detail"], LEFT)])
    header = [HtmlCell(name, LEFT, is_heading=True) for name in ("Question", "Answer", "Why")]
    return html_table(header, rows, style="table-layout:auto")


def _money(amount: float) -> str:
    return f"{abs(amount):,.2f}"


def _either_side(amount: float) -> str:
    return f"{_money(amount)} {'above' if amount >= 0 else 'below'}"


def _on_box(box: Box) -> str:
    """The words that place a bet. A box that the log doesn't name is never given a number."""
    if isinstance(box, int):
        return f" on the hand that each round lists in place {box}"
    return "" if box == ALL_BOXES else f" on box {box}"


def on_rules(faults: Mapping[int, Fault], log: Log) -> Finding:
    """Whether any hand broke the rules. `faults` has each fault, by its row's place from 0."""
    hands = counted(len(log.rows), "hand")
    detail = f"No fault was found in {hands}."
    if faults:
        index, first = next(iter(faults.items()))
        detail = f"{len(faults):,} of {hands} broke the rules. "
        paid = [fault.overpaid for fault in faults.values()]
        sums = {"over": sum(n for n in paid if n > 0), "under": sum(n for n in paid if n < 0)}
        if wrong := [f"{_money(amount)} was {way}paid" for way, amount in sums.items() if amount]:
            detail += f"In all, {either(wrong, 'and')}. "
        detail += f"The first is at {log.where(index)}. {first.text}."
    if unpaid := sum(row.net is None for row in log.rows):
        detail += (
            f" The log gives no net for {counted(unpaid, 'hand')}, so no payout was checked there."
        )
    return Finding(bool(faults), nan, detail)


def on_bets(judge: Judge, bets: Bets, rules: Rulebook, log: Log) -> Finding:
    """Whether the bets followed the edge of the cards left, as a counter's would."""
    if not len(bets.edges.lined_up):
        return NOTHING_TO_COUNT
    shoes = len(bets.edges.in_shoes(bets.shoes))
    if shoes < (least := next(n for n in count(LEAST_SHOES) if factorial(n) * judge.level > 1)):
        return too_short(counted(shoes, "shoe") + " dealt about equally far", least)
    if (found := bets.strongest()) is None:
        same = "at any one point in the shoe, the bets were always the same"
        return (
            Finding(False, 1.0, f"{NO_COUNTING}: {same}.")
            if log.has_every_round
            else ROUNDS_MISSING
        )
    seen = (
        f"comparing the same point in {counted(shoes, 'shoe')}, the "
        f"{wager_words(rules, list(rules.wagers)[found.wager])} bet{_on_box(found.box)} has a "
        f"correlation of {found.coefficient:z.2f} with how good the cards left were for it "
        "(0 is no link, and 1 a perfect one)"
    )
    flagged = "The bets follow the cards left, as a counter's would"
    finding = judge.verdict(judge.simulated(found.test), seen, flagged, NO_COUNTING)
    if finding.flagged and found.coefficient <= LEAST_CORRELATION:
        weak = f"more than chance gives, but counting takes over {LEAST_CORRELATION}"
        finding = Finding(False, finding.p_value, f"{NO_COUNTING}: {seen}, which is {weak}.")
    return finding if finding.flagged or log.has_every_round else ROUNDS_MISSING


def on_plays(
    judge: Judge, plays: Plays, chart: Callable[[], Mapping[Cell, str]], log: Log
) -> Finding:
    """Whether the plays followed the cards of earlier rounds, as a counter's would.

    `chart` gives the simple chart. It takes a solve, so it is called only if the log can tell.
    """
    if not plays.flow.choices:
        return NO_CHOICE
    # Whether a play is told depends on how it ended, so even a flag needs most of them told.
    if vague := judge.too_vague():
        return vague
    if not plays.has_gains:
        return NOTHING_TO_COUNT
    least = ceil(-log2(judge.level))  # The plainest pattern in n shoes has a chance of 1 in 2^n.
    if len(plays.shoes) < least:
        return too_short(counted(len(plays.shoes), "shoe"), least)
    if not len(scores := plays.scores()):
        return Finding(False, 1.0, "The plays are fixed: each situation was always played one way.")
    if len(scores) < least:
        return too_short(f"varied play in {counted(len(scores), 'shoe')}", least)
    p_value = judge.simulated(partial(sign_test, scores))
    if p_value >= judge.level and not log.has_every_round:
        return ROUNDS_MISSING
    departures, added = plays.departures(chart())
    seen = (
        f"in {counted(departures, 'play')} the player left basic strategy, which is the best way "
        "to play without counting. The cards gone in earlier rounds made those plays worth "
        f"{_money(added)} {'more' if added >= 0 else 'less'}"
    )
    flagged = "The plays follow the cards left, as a counter's would"
    return judge.verdict(p_value, seen, flagged, NO_COUNTING)


def on_luck(judge: Judge, luck: Luck, has_foresight: bool) -> Finding:
    """Whether the result is further from what the bets and plays should earn than luck explains."""
    if has_foresight:
        return unanswered("the player seems to have known cards, so the result is not all luck")
    if short := judge.too_few():
        return short
    swings, result = luck.swings, _either_side(luck.amount)
    if unknown := swings.most - swings.least:
        result = f"from {_either_side(swings.least)} to {_either_side(swings.most)}"
    seen = f"the result is {result} what those bets and plays should earn"
    seen += ", as some plays can't be told" if unknown else ""
    seen += f", leaving out {counted(judge.unread, 'hand')} that can't be followed" * (
        judge.unread > 0
    )
    flagged, usual = "The result is hard to put down to luck", "No sign of unusual luck"
    found = judge.verdict(judge.simulated(swings.either_way), seen, flagged, usual)
    if found.flagged:
        return found
    return judge.too_vague(partial(swings.either_way, at_worst=True)) or found


def on_cards(judge: Judge, favour: Favour, ranks: Ranks, has_foresight: bool) -> Finding:
    """Whether the deal looks faulty, by the ranks dealt or by how the cards favoured the plays.

    Where both tests can be made, the smaller p-value is taken, and doubled for having looked twice.
    """
    if short := judge.too_few():
        return short

    def p_values(at_worst: bool = False) -> list[float]:
        by_plays = [favour.swings.either_way(at_worst=at_worst)] if favour.cards else []
        return [min(1.0, p * (1 + len(by_plays))) for p in (ranks.p_value(at_worst), *by_plays)]

    by_ranks, *by_plays = p_values()
    usual = "No sign of a faulty deal"
    if by_plays and by_plays[0] < by_ranks:
        helped = favour.swings.total
        seen = (
            f"of {counted(favour.cards, 'card')} drawn on a play, {abs(helped):,.0f} "
            f"{'more' if helped > 0 else 'fewer'} favoured it than expected"
        )
        flagged = f"The cards go {'for' if helped > 0 else 'against'} the plays just made"
        found = judge.verdict(by_plays[0], seen, flagged, usual)
    else:
        rank, chance = ranks.furthest()
        is_flagged = by_ranks < judge.level
        unfit = "The ranks dealt don't fit the shoe"
        detail = (
            f"{unfit if is_flagged else usual}: taken all together, the ranks are this uneven "
            f"{how_often(by_ranks)}. The furthest out is the {(*RANKS, JOKER)[rank]}, dealt "
            f"{ranks.dealt[rank]:,.0f} times for {ranks.due[rank]:,.0f} expected, and some rank is "
            f"that far out {how_often(chance)}."
        )
        found = Finding(is_flagged, by_ranks, detail)
    if has_foresight:
        left_out = " The plays of a player who seems to have known cards are left out."
        found = found._replace(detail=found.detail + left_out)
    return found if found.flagged else judge.too_vague(lambda: min(p_values(True))) or found


def on_foresight(judge: Judge, sight: Foresight, log: Log) -> Finding:
    """Whether plays against the odds won more often than they could without knowing the card."""
    if not sight.upsets.values.flow.choices:
        return NO_CHOICE
    p_value = sight.p_value()
    is_flagged = p_value < judge.level
    if not is_flagged and (
        doubt := judge.too_few() or judge.too_vague(lambda: sight.p_value(True))
    ):
        return doubt
    if not (hunches := sight.plainest() if is_flagged else sight.hunches):
        return Finding(is_flagged, p_value, "No sign of foresight: no play went against the odds.")
    won = [index for index, hunch in hunches if hunch.won]
    made = counted(len(hunches), "play") + " against the odds"
    made = f"the boldest {made}" if len(hunches) < len(sight.hunches) else made
    seen = (
        f"of {made}, {len(won):,} turned out right, where chance gives about "
        f"{sum(hunch.chance for _, hunch in hunches):,.0f}"
    )
    if not is_flagged:
        return Finding(False, p_value, f"No sign of foresight: {seen}.")
    rows = list(map(str, row_numbers(log, list(dict.fromkeys(won))[:ROWS_NAMED])))
    detail = (
        f"The player seems to have known the next card: {seen}. Hunches do as well "
        f"{how_often(p_value).replace('about', 'at most')}. Look first at "
        f"row{'s' * (len(rows) > 1)} {either(rows, 'and')}."
    )
    return Finding(True, p_value, detail)
