"""A log that is consistently of another kind is refused by name, and no other log is."""

from random import Random

import pandas as pd
import pytest

from analyzer import CardSharks, CatchAWave, Shoe, audit
from analyzer.auditing.other_meanings import check_other_meanings
from analyzer.auditing.reading.rows import read_log
from analyzer.games import DragonTiger
from analyzer.rules.rulebook import Rulebook
from tests import casino

WAVE, TWO_DECKS = CatchAWave(), Shoe.decks(2)
RULES = Rulebook(WAVE)
LOG = casino.table(100, seed=1, decks=2).drop(columns="round")
FRESH = casino.table(100, seed=1, decks=2, cut=0).drop(columns=["round", "shoe"])
DAYS = [f"2025-03-{shoe:02}" for shoe in LOG["shoe"]]
OTHER_KINDS = [
    ("includes the stake. Subtract", LOG.assign(net=LOG["net"] + 10)),
    ("includes the stake on each win", LOG.assign(net=LOG["net"] + 10 * (LOG["net"] > 0))),
    ("the house's side", LOG.assign(net=-LOG["net"])),
    ("continuous shuffler", FRESH.assign(shoe="CSM")),
    ("continuous shuffler", FRESH.assign(shoe=FRESH.index // 50)),
    ("restart each day", LOG.assign(shoe=1, Played=DAYS)),
    ("restart each day", LOG.assign(shoe=1, Day=LOG["shoe"])),
    ("give each shuffle its own label", LOG.assign(shoe=LOG["shoe"].replace(3, 2))),
    ("row 0 comes again at the log, row 100, and so does", pd.concat([LOG] * 2, ignore_index=True)),
    ("pasted twice", LOG.assign(round=LOG.index).loc[LOG.index.repeat(2)]),
    ("row 20 .* the 9 rows played next", pd.concat([LOG[:30], LOG[20:]])),
]


def notes_added(log, rules=RULES, shoe=TWO_DECKS):
    read = read_log(log, rules)
    return check_other_meanings(rules, read, shoe).notes[len(read.notes) :]


@pytest.mark.parametrize(("named", "log"), OTHER_KINDS)
def test_a_log_of_another_kind_is_refused_by_name(named, log):
    with pytest.raises(ValueError, match=named):
        audit(WAVE, log, TWO_DECKS)


@pytest.mark.parametrize("hands", [1, 2, 5, 100])
def test_a_mispaid_hand_or_two_are_faults_whatever_reading_they_fit(hands):
    log = LOG.head(hands)
    for wrong in (-log["net"], log["net"] + 10):
        assert not notes_added(log.assign(net=wrong.where(log.index < 2, log["net"])))


def test_a_dealer_who_overpays_one_outcome_and_a_shoe_with_extra_aces_are_not_explained_away():
    assert not notes_added(casino.overpaid(300, seed=1), Rulebook(CardSharks()), Shoe.decks(6))
    aces = pd.DataFrame({"shoe": 1, "player": ["A 5 2"] + ["A A"] * 9, "dealer": [*"2346789JQK"]})
    assert not notes_added(aces)


def test_a_reading_that_leaves_a_real_fault_is_named_and_not_refused():
    log = LOG.assign(net=-LOG["net"])
    log.loc[50, "net"] = 777
    (note,) = notes_added(log)
    assert "only 1 if the net is the house's side" in note


def test_rows_that_repeat_by_chance_are_no_copies():
    cards = Random(1).choices(list(casino.NAMES.values()), k=20_000)
    log = pd.DataFrame({"player": cards[::2], "dealer": cards[1::2]})
    assert not notes_added(log, Rulebook(DragonTiger()))


@pytest.mark.slow
def test_no_honest_log_is_refused():
    for seed in range(200):
        log = casino.table(5 + seed, seed, decks=2, cut=seed % 2 * 0.75, boxes=1 + seed % 3)
        assert not notes_added(log)
        assert not notes_added(log[["round", "player", "dealer"]])
