"""The audit, against `advise` and `solve`, and on logs from a dealer of its own."""

from collections import Counter
from dataclasses import replace
from functools import cache
from math import isnan

import pandas as pd
import pytest

from analyzer import (
    Card,
    CardSharks,
    CatchAWave,
    Draw,
    Settle,
    Shoe,
    advise,
    audit,
    deal_hands,
    evaluate,
    simple_chart,
    solve,
)
from analyzer.games import SHIPPED, CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.practice.table import Table
from tests import casino
from tests.cases import RIPPLE, SHORT_TIE
from tests.long_games import Blackjack, CyclingAndarBahar

WAVE, SHARKS = CatchAWave(), CardSharks()
SPLIT = ["expected", "mistakes", "luck"]


def rows(game, *hands, shoe=None, columns="player dealer plays net"):
    return audit(game, pd.DataFrame(hands, columns=columns.split()), shoe).hands()


def flagged(found):
    findings = found.findings()
    return set(findings["question"][findings["flagged"]])


def at_random(situation):
    """Erratic, and yet fixed by the cards left."""
    return situation.plays[hash(situation.left.counts) % len(situation.plays)]


def by_advise(game, row, shoe):
    """What one box's plays gave away, asking `advise` before each."""
    cards, hers = row["player"].split(), row.get("dealer", "").split()
    state, said, shown, cost = game.start(), [], [], 0
    plays = row.get("plays", "")
    while not isinstance(state, Settle) and not isinstance(step := game.step(state), Settle):
        if isinstance(step, Draw):
            if step.dealers_turn:
                break
            (shown if step.dealer else said).append(card := (hers if step.dealer else cards).pop(0))
            state = step.after(Card(card) if step.suits else Card(card).rank)
        else:
            play = max((each for each in step.plays if plays.startswith(each)), key=len)
            values = advise(game, " ".join(said), shoe, dealer=shown, exact=False).values
            cost += max(values.values()) - values[play]
            state, plays = step.plays[play], plays.removeprefix(play).strip()
            said.append(play)
    return cost


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(
            HiLo(calls=3, skips=1) if kind is HiLo else kind(),
            marks=[pytest.mark.slow] if kind in (HiLo, CatchAWave) else [],
        )
        for kind in SHIPPED.values()
    ],
)
def test_a_dealt_log_has_no_fault_and_agrees_with_advise_and_solve(game):
    shoe = game.usual_shoe()
    cut = None if shoe.is_infinite else 0.5
    log = deal_hands(game, at_random, hands=40, seed=2, penetration=cut, bets=[5])
    found = audit(game, log).hands()
    assert not found["fault"].any()
    assert found[SPLIT].sum(axis=1).tolist() == pytest.approx(log["net"].tolist())
    left, label, ev = shoe, 1, cache(lambda left: solve(game, left, exact=False).ev)
    for row in found.to_dict("records"):
        if row.get("shoe", 1) != label:
            left, label = shoe, row["shoe"]
        assert row["expected"] == pytest.approx(5 * ev(left), abs=1e-10)
        assert row["mistakes"] == pytest.approx(-5 * by_advise(game, row, left), abs=1e-10)
        left = left.without(f"{row['player']} {row.get('dealer', '')}")
    assert (found["mistakes"] < 0).any() or isinstance(game, DragonTiger | HiLo | CasinoWar)


@pytest.mark.parametrize("game", [CyclingAndarBahar(), Blackjack()])
@pytest.mark.slow
def test_a_long_game_is_audited(game):
    shoe = Shoe.decks(1)
    found = audit(game, deal_hands(game, at_random, shoe, hands=12, seed=1), shoe).hands()
    assert found["expected"].tolist() == pytest.approx([solve(game, shoe, exact=False).ev] * 12)
    costs = [-by_advise(game, row, shoe) for row in found.to_dict("records")]
    assert found["mistakes"].tolist() == pytest.approx(costs, abs=1e-10)


def test_a_play_sees_every_first_card_and_the_earlier_boxes_draws():
    found = rows(
        WAVE,
        (1, "8 K 3", "9 4 6", "Hi Low Stay", 0),
        (1, "4", "9 4 6", "Stay", -1),
        (1, "2 2", "9 4 6", "Hi", -1),
        shoe=Shoe.decks(1),
        columns="round player dealer plays net",
    )
    second = advise(WAVE, "4", Shoe.decks(1), dealer="9", seen="8 K 3 2", exact=False).values
    assert found["mistakes"][1] == pytest.approx(second["Stay"] - max(second.values()))
    assert found["mistakes"][1] < 0
    assert found["expected"].tolist() == pytest.approx(
        [solve(WAVE, Shoe.decks(1), exact=False).ev] * 3
    )


def test_one_hand_written_in_any_way_has_one_split():
    found = rows(
        SHARKS,
        ("7 switch K 3 2", "Low Hi"),
        ("7 K 3 2", "Switch Low Hi"),
        ("7 switch K 3 2", "switch, lower, higher"),
        ("7 swap K low 3 hi 2", ""),
        ("7 switch K 3 2", ""),
        columns="player plays",
    )
    assert found["net"].tolist() == [-1] * 5
    assert found["luck"].nunique() == 1
    assert found["luck"].notna().all()
    kept = rows(SHARKS, ("K 3 2", "Keep Low Hi"), ("K 3 2", "Low Hi"), columns="player plays")
    assert kept["luck"].nunique(dropna=False) == 1
    assert not kept["fault"].any()


def test_plays_that_cannot_be_told_are_never_guessed_and_no_fault():
    tie = rows(WAVE, ("K K", "5", "", -1), ("K K", "5", "", None), ("K K", "5", "", 1))
    assert tie[SPLIT].isna().all(axis=None)
    assert tie["net"].tolist() == [-1, -1, 1]
    assert tie["fault"].astype(bool).tolist() == [False, False, True]
    dog = rows(RedDog(), ("2 K 5", 2), ("2 K 5", None), ("2 K 5", 3), columns="player net")
    assert dog["luck"].isna().all()
    assert isnan(dog["net"][1])
    assert dog["fault"].tolist()[:2] == ["", ""]
    assert "the rules give 1 (Spread of 4 or more) or 2 (" in dog["fault"][2]


@pytest.mark.parametrize(
    ("hand", "fault"),
    [
        (("J 9 10", "A", "Low Low", 1), "The net is 1, but the rules give -1 (Wrong call)"),
        (("J 9 10", "A", "Hi Low", -1), "After 2 cards to the player, the hand is over"),
        (("J 9", "A", "Low Low", -1), "the player is due a card"),
        (("J 9 10", "A", "Low", -1), "the plays end, though the cards go on"),
        (("J Q", "A", "Low Stay", -1), "it has more plays"),
        (("8", "A K", "Stay", 1), "the dealer is due a card"),
        (("8", "A 7 2", "Stay", -1), "The dealer has 3 cards, but the rules deal her 2"),
        (("J Q", "A 7 2", "Low", -1), "The dealer has 3 cards, but the rules deal her 2"),
        (("J Q", "A K", "Low", -1), "The dealer has 2 cards, and is due another"),
        (("Ks 2h Ks Kd", "5", "Low Hi Low", -1), "The K♠ is dealt more often than the 1"),
        (("K 2 K 3 K K", "K", "", -1), "More cards of rank K are dealt than the 4"),
    ],
)
def test_a_hand_that_cannot_have_happened_has_a_fault_and_the_audit_goes_on(hand, fault):
    found = rows(WAVE, hand, ("8", "A 7", "Stay", -1), shoe=Shoe.decks(1))
    assert fault in found["fault"][0]
    assert found["luck"].notna().tolist() == [False, True]
    assert not found["fault"][1]


def test_a_faulty_rows_cards_count_as_seen():
    hands = (
        (1, "K K", "K", "Hi", 5),
        (1, "K 2", "5 7", "Low Stay", 0),
        (1, "K 3", "5 7", "Low Stay", 0),
    )
    found = rows(WAVE, *hands, shoe=Shoe.decks(1), columns="shoe player dealer plays net")
    left = Shoe.decks(1).without("K K K")
    assert found["expected"][1] == pytest.approx(solve(WAVE, left, exact=False).ev)
    assert found["fault"].astype(bool).tolist() == [True, False, True]


def test_a_payout_may_be_rounded_to_the_cent_and_no_further():
    """This call is paid 0.99 × 13/11, which wins exactly 0.17."""
    hands = [
        (bet, "3 9", "higher cash", net)
        for bet, net in [(1, 0.17), (1, 0.16), (0.5, 0.08), (0.5, 0.09), (0.5, 0.1)]
    ]
    found = rows(HiLo(calls=2), *hands, columns="bet player plays net")
    assert found["fault"].astype(bool).tolist() == [False, True, False, False, True]


def test_best_play_is_for_the_rows_own_stakes():
    log = deal_hands(SHORT_TIE, at_random, hands=3, seed=1).drop(columns="net")
    found = audit(SHORT_TIE, log.assign(bet=[2, 4, 0], bet_tie=[0, 4, 0])).hands()
    alone, both = solve(replace(SHORT_TIE, tie_bet=None)).ev, solve(SHORT_TIE).ev
    assert SHORT_TIE.tie_bet.stake == 1
    assert found["expected"].tolist() == pytest.approx([2 * alone, 4 * both, 0])


def test_suits_are_asked_for_only_where_they_bear_on_the_bets():
    hands = [(5, 0, "K", "K", -2.5), (0, 5, "K", "K", 40)]
    found = rows(DragonTiger(), *hands, columns="bet bet_tie player dealer net")
    assert not found["fault"].any()
    with pytest.raises(ValueError, match=r"row.*needs its suit"):
        rows(DragonTiger(), *hands, columns="bet bet_suited_tie player dealer net")
    with pytest.raises(ValueError, match=r"row.*needs its suit"):
        rows(RideTheBus(), ("K", "Red"), columns="player plays")


def test_a_word_that_is_no_play_is_refused_with_its_row():
    with pytest.raises(ValueError, match=r"row.*'Fold' is no card, and no play"):
        rows(WAVE, ("8", "A 7", "Fold", -1))


def test_the_dearest_mistakes_add_up_to_the_ledgers_and_count_in_the_expected_win():
    found = audit(WAVE, casino.table(200, seed=1, cut=0, play=casino.reckless))
    table = found.mistakes()
    assert table["cost"].is_monotonic_decreasing
    assert table["cost"].sum() == pytest.approx(-found.ledger()["mistakes"])
    ledger = found.ledger()
    assert found.expected_win.mean == pytest.approx((ledger["expected"] + ledger["mistakes"]) / 2)
    assert list(table) == ["held", "card", "dealer", "play", "better_play", "times", "cost", "rows"]


@pytest.mark.slow
def test_the_expected_win_is_what_the_strategy_earns():
    game = CardSharks(levels=(3,), pays=(2,))
    chart = simple_chart(game).replace({("Call 1", "J"): "Hi"})
    mean, error = audit(game, deal_hands(game, chart, hands=3000, seed=1, bets=[2])).expected_win
    assert abs(mean - 200 * evaluate(game, chart).ev) < 3 * error < 6


def test_a_short_log_says_that_it_cannot_tell():
    findings = audit(WAVE, casino.table(20, seed=1)).findings().set_index("question")
    assert not findings["flagged"].any()
    assert findings["detail"][1:].str.contains("too short").all()


@pytest.mark.parametrize("game", [pytest.param(RIPPLE, marks=pytest.mark.slow), SHORT_TIE])
def test_a_saved_session_gives_the_tables_own_ledger(game):
    shoe, limits = Shoe.decks(2), {"bankroll": 10**4, "chips": [5], "minimum": 1, "maximum": 99}
    table = Table(game, shoe, seed=1, penetration=0.5, **limits)
    for hand in range(25):
        for box in range(0, game.boxes, 1 + hand % 3):
            for wager in table.wagers[: 1 + hand % 2] + table.wagers[: box % 2]:
                table.touch(box, wager)
        table.deal()
        while table.playing:
            table.play(list(table.advice.values)[len(table.dealing.gone) % 2])
    ledger = audit(game, table.book.table(), shoe).ledger()
    assert ledger == pytest.approx(table.coach.ledger._asdict() | {"net": table.net})
    assert ledger["mistakes"] < 0


def test_a_seed_fixes_a_dealt_log():
    first, again, other = (deal_hands(SHARKS, at_random, hands=9, seed=n) for n in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    columns = ["round", "bet", "player", "plays", "net", "dealt_from"]
    assert (list(first), first.attrs["seed"]) == (columns, 1)
    assert len(deal_hands(WAVE, at_random, hands=7, bets=(1, 2, 3))) == 7


@pytest.mark.slow
def test_each_wrong_payout_is_found_by_row():
    log, wrong = casino.table(500, seed=1, cut=0, boxes=4), [3, 700, 1999]
    log.loc[wrong, "net"] += 10
    found = audit(WAVE, log.drop(columns="shoe"))
    assert found.hands().query("fault != ''").index.tolist() == wrong
    assert flagged(found) == {"rules"}


def test_a_crooked_dealer_is_found_in_a_log_that_gives_no_plays():
    log = casino.table(200, seed=1, cut=0, cheats=0.4).drop(columns="plays")
    assert "The cards go against the plays" in audit(WAVE, log).findings()["detail"][4]


@pytest.mark.slow
@pytest.mark.parametrize("unlogged", [[], ["plays"]])
def test_a_dealer_who_spoils_one_right_call_in_ten_is_found(unlogged):
    found = audit(WAVE, casino.table(2000, seed=1, cut=0, cheats=0.1).drop(columns=unlogged))
    assert "cards" in flagged(found)
    assert "against the plays" in found.findings()["detail"][4]


@pytest.mark.slow
def test_a_shoe_that_is_short_of_aces_is_found():
    log = deal_hands(RedDog(), at_random, Shoe([32] * 12 + [20]), hands=2000, seed=1)
    log = log.drop(columns="dealt_from")
    assert "The ranks dealt don't fit" in audit(RedDog(), log).findings()["detail"][4]


@pytest.mark.slow
def test_a_spread_that_follows_the_edge_is_found_in_2000_hands():
    def counter(shoe, last_net):
        return 80 if solve(WAVE, Shoe(Counter(shoe)), exact=False).ev > 0 else 10

    assert flagged(audit(WAVE, casino.table(2000, seed=1, bet=counter))) == {"bets"}


@pytest.mark.slow
def test_plays_that_follow_the_cards_and_a_crooked_dealer_are_found_down_a_shoe():
    def counter(cards, up, shoe):
        if (play := casino.sensible(cards, up, shoe)) == "Stay" and cards[-1] != 8:
            return play
        return (
            "Hi"
            if 2 * sum(card > cards[-1] for card in shoe) > len(shoe) - shoe.count(cards[-1])
            else "Low"
        )

    assert flagged(audit(WAVE, casino.table(2000, seed=1, play=counter))) == {"plays"}
    assert "cards" in flagged(audit(WAVE, casino.table(2000, seed=2, cheats=0.1)))


def test_findings_name_the_logs_file_and_not_its_folder(tmp_path):
    (file := tmp_path / "log.csv").write_text("player,dealer,net\nJ Q,A,5\n")
    detail = audit(WAVE, file).findings()["detail"][0]
    assert "The first is at log.csv, row 2." in detail
