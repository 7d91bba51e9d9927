"""The notes that go with an audit's findings: how the log was read, and what to bear in mind."""

from collections.abc import Mapping, Sequence
from math import isnan

import numpy as np

from analyzer.auditing.accounts import Accounts
from analyzer.auditing.log import Log
from analyzer.auditing.verdicts import FLAGGED_UNDER, Finding
from analyzer.support.wording import counted, either

# A flag on any of these questions says that the cards did not fall by chance.
CONTRADICTING = ("luck", "cards", "foresight")


def how_read(log: Log, patrons: Sequence[str], lacks_boxes: bool) -> list[str]:
    """The reader's notes, which name the shoe, and then the stakes and any other boxes."""
    staked = sum(float(bet) for row in log.rows for bet in row.stakes)
    size = f"{counted(len(log.rows), 'hand')} in {counted(log.rounds, 'round')}"
    notes = [
        *log.notes,
        f"The total staked is {staked:,.2f} before any raise, on {size}. A hand is one box's "
        "cards in one round.",
    ]
    if patrons and (nobodys := sum(not (row.patron and any(row.stakes)) for row in log.rows)):
        notes.append(
            f"The log has {counted(nobodys, 'hand')} with no patron or no bet. Such a hand's cards "
            "count as seen, and it is held to the rules, but it is counted against nobody."
        )
    if lacks_boxes:
        notes.append(
            "The dealer drew for boxes that are not in the log. Their cards are taken as unseen, "
            "so a counter who saw them is harder to find."
        )
    return notes


def on_expected_win(
    win: tuple[float, float], findings: Mapping[tuple[str, str], Finding], patrons: Sequence[str]
) -> list[str]:
    """The expected win in words, or why there is none. `findings` are by question and patron."""
    flagged = {question for (question, _), found in findings.items() if found.flagged}
    if against := [f"on {question}" for question in CONTRADICTING if question in flagged]:
        return [
            "No expected win is given. It assumes that the cards fall by chance and unseen, which "
            f"is in doubt after the flag {either(against, 'and')}."
        ]
    mean, error = win
    if isnan(mean):
        return []
    who = "the boxes in the log together" if patrons else "the player"
    paid = ", if paid by the rules" if "rules" in flagged else ""
    within = f"That is give or take {error:,.2f}, which is one standard error"
    return [
        f"As they bet and played, {who} can expect to {'win' if mean > 0 else 'lose'} "
        f"{abs(mean):,.2f} per 100 rounds{paid}. "
        f"{'One shoe is too few to say how sure that is' if isnan(error) else within}."
    ]


def on_ledger(accounts: Accounts, seers: Sequence[str]) -> list[str]:
    """What the ledger leaves out. `seers` are the patrons who are flagged for foresight."""
    notes, unsplit = [], int((~accounts.is_told).sum())
    if untold := unsplit - len(accounts.faults):
        notes.append(
            f"For {counted(untold, 'hand')} the log doesn't tell the plays, or too few cards "
            "were left to price them. The expected win takes such plays at their best, and "
            "the tests allow for any that could have been made."
        )
    if unsplit:
        unknown = int(np.isnan(accounts.amounts[:, -1]).sum())
        notes.append(
            f"The net of {counted(unsplit, 'hand')} is not split into expected, mistakes and luck, "
            "because of a fault or of plays that can't be told. So the ledger's luck is not the "
            "whole of it: go by the finding."
            + f" For {unknown:,} of them the net is unknown, and in no total."
            * bool(unknown)
        )
    if any(fault.overpaid for fault in accounts.faults.values()):
        notes.append("A hand that was paid wrongly is tested as if it had been paid rightly.")
    if seers:
        notes.append(
            f"No mistakes are listed for {either([name or 'the player' for name in seers])}, since "
            "a play on a card that is known is no mistake. The ledger still counts such plays "
            "under mistakes, and what they won under luck."
        )
    return notes


def on_flags(patrons: int) -> list[str]:
    """The cautions that go with any finding, in a log that names so many patrons."""
    shared = (
        f" With {patrons:,} patrons, a flag on one of them needs a chance under "
        f"{100 * FLAGGED_UNDER / max(patrons, 1):.2g} %, which keeps it so."
    )
    return [
        "A flag is a reason to look further, and never proof. Nor does a clean result clear "
        "anyone: a short log shows only what is glaring.",
        "A patron who was picked out for winning will look lucky. Test their later hands.",
        "Each of the five tests flags up to 1 % of honest logs, and together up to 5 %."
        + shared * (patrons > 1),
    ]
