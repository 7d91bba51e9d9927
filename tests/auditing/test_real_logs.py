"""Logs as casinos send them, from a dealer that shares no code: who is accused, and who is not."""

from collections import Counter

import pytest

from analyzer import CardSharks, CatchAWave, audit
from tests import casino

WAVE, SHARKS = CatchAWave(), CardSharks()
SEEDS = range(20)
HONEST = {
    "one box of three": (WAVE, casino.one_box_of_three),
    "eights by the table": (SHARKS, casino.eights_by_the_table),
    "cards alone": (SHARKS, casino.cards_alone),
}
TABLES = {"Catch a Wave": (WAVE, casino.table), "Card Sharks": (SHARKS, casino.sharks_table)}


def flags(game, log):
    """The questions that are flagged, each after its patron's name if it has one."""
    flagged = audit(game, log).findings().query("flagged")
    names = flagged["patron"].fillna("") if "patron" in flagged else [""] * len(flagged)
    return {f"{who} {what}".strip() for who, what in zip(names, flagged["question"], strict=True)}


def trials(game, logs):
    """How many of some logs had each flag, and how many had `any`. The tally is printed."""
    found = [flags(game, log) for log in logs]
    tally = Counter(flag for each in found for flag in each) + Counter(any=sum(map(bool, found)))
    print(f"Of {len(found)} logs: {dict(tally)}")
    return tally


@pytest.mark.slow
@pytest.mark.parametrize("kind", HONEST)
def test_an_honest_log_is_not_flagged(kind):
    game, deal = HONEST[kind]
    assert not flags(game, deal(35, seed=1))


def test_an_overpaying_dealer_is_flagged_for_the_rules_alone():
    assert flags(SHARKS, casino.overpaid(150, seed=1)) == {"rules"}


def test_a_glimpser_is_told_from_a_hunch_player():
    glimpses, hunches = (
        casino.sharks_table(80, seed=1, play=player(1, share=0.3))
        for player in (casino.glimpser, casino.hunch_player)
    )
    assert "foresight" in flags(SHARKS, glimpses)
    assert not flags(SHARKS, hunches)


def test_each_patron_has_the_players_questions():
    findings = audit(WAVE, casino.three_patrons(10, seed=1)).findings()
    assert set(findings.query("question == 'bets'")["patron"]) == {"P101", "P102", "P103"}
    assert not findings["flagged"].any()


def test_one_who_sits_in_on_good_shoes_is_not_cleared():
    log = casino.sits_in(900, seed=1).groupby("shoe").head(4)
    assert log["shoe"].nunique() >= 10
    bets = audit(WAVE, log).findings().set_index("question").loc["bets"]
    assert "can't tell" in bets["detail"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", HONEST)
def test_of_twenty_honest_logs_none_breaks_the_rules_and_few_are_flagged(kind):
    game, deal = HONEST[kind]
    tally = trials(game, (deal(100, seed) for seed in SEEDS))
    assert tally["rules"] == 0
    assert tally["any"] <= 3


@pytest.mark.slow
def test_every_overpaying_dealer_is_flagged_for_the_rules_alone():
    assert trials(SHARKS, (casino.overpaid(300, seed) for seed in range(3))) == Counter(
        rules=3, any=3
    )


@pytest.mark.slow
def test_a_counter_is_found_by_name_among_three_patrons_newest_first():
    findings = audit(WAVE, casino.three_patrons(400, seed=1)).findings().query("flagged")
    assert findings[["patron", "question"]].to_numpy().tolist() == [["P102", "bets"]]
    assert "box 2" not in findings["detail"].item()


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
def test_one_who_sees_a_card_in_twenty_is_found_nine_times_in_ten(name):
    game, deal = TABLES[name]
    tally = trials(game, (deal(500, seed, cut=0, play=casino.glimpser(seed)) for seed in SEEDS))
    assert tally["foresight"] >= 18
    assert tally["cards"] <= 1


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
def test_a_hunch_player_is_not_found(name):
    game, deal = TABLES[name]
    tally = trials(game, (deal(500, n, cut=0, play=casino.hunch_player(n)) for n in SEEDS[:10]))
    assert tally["foresight"] == 0
    assert tally["any"] <= 2
