"""The practice table's rules, without a browser."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from analyzer import Shoe, advise, audit, solve
from analyzer.auditing.dealing_shoe import DealingShoe
from analyzer.games import DragonTiger, HiLo, RedDog
from analyzer.practice.table import Refused, Table, least_bet
from analyzer.practice.view import view
from analyzer.rules.parameters.paths import vary
from tests.cases import RIPPLE, SHORT_TIE
from tests.practice.practising import dealt

SHOE = Shoe.decks(2)


def new(game=RIPPLE, **options):
    usual = {"bankroll": 100, "chips": (25, 1, 5), "minimum": 2, "maximum": 30, "seed": 1}
    return Table(game, **usual | {"shoe": SHOE} | options)


def bet(table, *chips, box=0, wager="main"):
    for chip in chips:
        table.pick(chip)
        table.touch(box, wager)


def test_the_smallest_chip_is_picked_at_first_and_the_wheel_stops_at_the_ends():
    table, picked = new(), []
    for step in (0, -1, 1, 1, 1):
        table.scroll(step)
        picked.append(table.chip)
    assert picked == [1, 1, 5, 25, 25]


def test_with_the_chip_put_down_a_click_takes_back_the_last_one():
    table = new()
    bet(table, 5, 25)
    table.put_down()
    table.touch(0, "main")
    assert (table.bets, table.balance) == ({(0, "main"): [5]}, 95)


def test_taking_back_lasts_only_while_there_is_a_bet_to_take():
    table = new()
    with pytest.raises(Refused, match="no bet to take back"):
        table.put_down()
    for empty_the_felt in (table.clear, lambda: table.touch(0, "main")):
        table.clear()
        bet(table, 5)
        table.put_down()
        empty_the_felt()
        table.touch(0, "main")
        assert table.bets == {(0, "main"): [5]}


def test_the_limits_and_the_bankroll_are_kept():
    table = new(bankroll=40)
    bet(table, 1)
    with pytest.raises(Refused, match="minimum is 2"):
        table.deal()
    with pytest.raises(Refused, match="maximum is 30"):
        bet(table, 25, 5)
    with pytest.raises(Refused, match="that much left"):
        bet(table, 25, box=1)
    table.clear()
    assert table.balance == 40


def test_a_tie_bet_needs_a_main_bet():
    table = new(SHORT_TIE)
    bet(table, 5, wager="tie")
    with pytest.raises(Refused, match="needs the Main bet"):
        table.deal()


def test_bets_stand_during_a_hand_and_rebet_repeats_them():
    table = new()
    bet(table, 5, box=1)
    bet(table, 1, 1, box=3)
    table.deal()
    with pytest.raises(Refused, match="Finish"):
        table.clear()
    while table.playing:
        table.play("Stay")
    assert table.bets == {}
    table.rebet()
    assert table.bets == {(1, "main"): [5], (3, "main"): [1, 1]}


def test_the_coach_heeds_every_face_up_card_and_speaks_only_when_asked():
    table = new()
    bet(table, 5)
    bet(table, 5, box=2)
    table.deal()
    up, mine, other = (card.rank for card in dealt(table))
    exact = advise(RIPPLE, [mine], SHOE, dealer=up, seen=[other]).values
    assert table.advice.values == pytest.approx({play: 5 * ev for play, ev in exact.items()})
    assert "value" not in view(table)["buttons"][0]
    table.ask_coach()
    assert sum(button["best"] for button in view(table)["buttons"]) == 1


@pytest.mark.parametrize("pick", [max, min])
def test_mistakes_are_kept_apart_from_luck(pick):
    table, given_away = new(SHORT_TIE, bankroll=10**4), 0
    for _ in range(20):
        bet(table, 5)
        bet(table, 25, wager="tie")
        table.deal()
        while table.playing:
            values = table.advice.values
            given_away += max(values.values()) - pick(values.values())
            table.play(pick(values, key=values.get))
    coach = table.coach
    assert coach.ledger.expected == pytest.approx(
        100 * solve(vary(SHORT_TIE, {"tie_bet.stake": 5}), SHOE).ev
    )
    assert coach.ledger.mistakes == pytest.approx(-given_away, abs=1e-9)
    assert (coach.ledger.mistakes < 0) == (pick is min)
    assert sum(coach.ledger) == pytest.approx(table.balance - 10**4)


def test_a_card_that_was_taken_out_is_never_dealt():
    shoe = Shoe.decks(1).without("Ks Kh 2d")
    dealing = DealingShoe(new().rules, shoe, seed=1, penetration=None, boxes=1)
    assert Shoe(Counter(iter(dealing.deal, None))) == shoe


def test_a_seed_deals_the_cards_that_it_always_has():
    table, hands = new(), []
    for _ in range(2):
        bet(table, 5)
        table.deal()
        table.play("Stay")
        hands.append(" ".join(map(str, dealt(table))))
    assert hands == ["8♠ K♠ 4♦", "5♣ 2♣ 8♣"]


def test_a_bet_that_cannot_be_dealt_is_named():
    table = new(minimum=10)
    bet(table, 25)
    assert table.problem == ""
    bet(table, 5, box=2)
    assert table.problem == "The bet on box 3 is 5, and the minimum is 10."
    with pytest.raises(Refused, match="box 3"):
        table.deal()
    table = new(SHORT_TIE)
    bet(table, 5)
    bet(table, 1, wager="tie")
    assert table.problem == "Your Tie bet is 1, and the minimum is 2."


def test_a_remark_names_its_own_box_and_prints_money_as_money():
    table = new(chips=[10**5], bankroll=10**6, maximum=10**5)
    bet(table, 10**5, box=1)
    bet(table, 10**5, box=3)
    table.deal()
    up, mine, other = (card.rank for card in dealt(table))
    exact = advise(RIPPLE, [mine], SHOE, dealer=up, seen=[other])
    cost = float(10**5 * (exact.values[exact.play] - exact.values["Stay"]))
    table.play("Stay")
    assert table.turn == 3
    assert table.remark == f"Box 2: Stay cost {cost:,.2f} against {exact.play}."


def test_an_empty_bankroll_buys_in_again_and_keeps_the_ledger():
    table = new(bankroll=60, minimum=10, maximum=50)
    bet(table, 25, 25)
    bet(table, 5, 5, box=1)
    assert not table.broke  # the money is on the felt
    with pytest.raises(Refused, match="enough for a bet"):
        table.rebuy()
    table.deal()
    while table.playing:
        assert not table.broke
        table.play("Low")
    assert (table.broke, table.balance) == (True, 0)
    mistakes = table.coach.ledger.mistakes
    table.rebuy()
    assert (table.broke, table.balance, table.bought) == (False, 60, 120)
    assert (table.hands, table.net, table.coach.ledger.mistakes) == (1, -60, mistakes)
    table.rebet()
    assert table.balance == 0


def amounts(rows):
    return {name: Fraction(text.replace("−", "-").replace(",", "")) for name, text in rows}


def test_a_box_is_paid_as_soon_as_it_is_settled():
    game = replace(RIPPLE, wave_cards=2, wave_pays=6)
    table = new(game, shoe=Shoe([20, *[0] * 11, 20]), seed=3)  # deuces and aces
    while not table.playing or table.turn != 1 or table.result(0)["main"] < 0:
        while table.playing:
            table.play("Stay")
        before = table.balance
        bet(table, 5)
        bet(table, 5, box=1)
        table.deal()
        table.play("Hi" if table.boxes[0].cards[0].rank == 2 else "Low")
    assert table.balance == before - 5 + 30
    table.play("Stay")
    assert table.balance == before + table.won


def test_the_balance_the_ledger_and_the_log_agree_to_the_cent():
    game, paid = HiLo(calls=2), 0
    table = new(game, shoe=Shoe.infinite(), bankroll=1000)
    for _ in range(30):
        bet(table, 5, 1, 1)
        table.deal()
        while table.playing:
            table.play(list(table.advice.values)[-1])
        seen = view(table)
        word, amount = seen["boxes"][0]["spots"][0]["result"].split()
        paid += Fraction(amount) * (1 if word == "Won" else -1)
        ledger = amounts(seen["ledger"])
        assert ledger["Expected"] + ledger["Mistakes"] + ledger["Luck"] == ledger["Net"] == paid
        assert table.balance == 1000 + paid
    log = table.book.table()
    assert sum(Fraction(str(net)) for net in log["net"]) == paid != round(paid)
    assert audit(game, log).ledger()["net"] == pytest.approx(table.ledger()["net"])
    assert set(audit(game, log).hands()["fault"]) == {""}
    assert {type(amount) for amount in table.ledger().values()} == {int, float}


def test_a_raise_that_cannot_be_covered_is_no_mistake():
    game = replace(RedDog(), spread_pays=(50,))
    table = new(game, bankroll=29, seed=2)
    bet(table, 25)
    table.deal()
    table.ask_coach()
    stand, raise_ = view(table)["buttons"]
    assert (stand["enabled"], stand["best"], stand["reason"]) == (True, True, "")
    assert (raise_["enabled"], raise_["best"]) == (False, False)
    assert raise_["reason"] == "Takes 25 more, and you have 4"
    lost = table.advice.values["Raise"] - table.advice.values["Stand"]
    table.play("Stand")
    assert table.remark == f"Last play: You could not cover Raise, which was worth {lost:g} more."
    ledger = amounts(view(table)["ledger"])
    assert (ledger["Mistakes"], ledger["Short of money"]) == (0, round(Fraction(-lost), 2))
    assert audit(game, table.book.table(), SHOE).ledger()["mistakes"] == pytest.approx(-lost)


@pytest.mark.parametrize("shoe", [SHOE, Shoe.infinite()], ids=["dealt down", "infinite"])
@pytest.mark.parametrize(
    "stop", [KeyboardInterrupt, pytest.param(MemoryError, marks=pytest.mark.slow)]
)
def test_a_move_that_is_stopped_leaves_all_as_it_was(monkeypatch, shoe, stop):
    """Each move is stopped at its very end, and then made again."""
    options = {"shoe": shoe, "bankroll": 1000, "penetration": None if shoe.is_infinite else 0.1}
    calm, troubled = new(**options), new(**options)
    moved = Table._moved

    def stopped(table):
        moved(table)
        raise stop

    def move(name, *arguments):
        before = view(troubled), len(troubled.book.table())
        with monkeypatch.context() as patch:
            patch.setattr(Table, "_moved", stopped)
            with pytest.raises(stop):
                getattr(troubled, name)(*arguments)
        assert (view(troubled), len(troubled.book.table())) == before
        for table in calm, troubled:
            getattr(table, name)(*arguments)
        assert view(troubled) == view(calm)

    for _ in range(4):
        for table in calm, troubled:
            bet(table, 5)
            bet(table, 25, box=2)
        move("deal")
        while calm.playing:
            move("play", ("Hi", "Stay")[len(dealt(calm)) % 2])
    assert troubled.book.table().equals(calm.book.table())
    assert calm.dealing.shuffles > 1


def test_a_bet_that_may_stand_alone_is_dealt_paid_and_logged():
    table = new(DragonTiger())
    bet(table, 5, wager="tiger")
    table.deal()
    tiger, dragon = (card.rank.aces_low for card in dealt(table))
    assert table.won == (5 if tiger > dragon else -5) == table.balance - 100
    log = table.book.table()
    assert log[["bet", "bet_tiger", "net"]].to_numpy().tolist() == [[0, 5, table.won]]
    edge = solve(DragonTiger(), SHOE).wagers["tiger"].ev
    assert table.coach.ledger.expected == pytest.approx(5 * edge)
    assert audit(DragonTiger(), log, SHOE).ledger()["expected"] == pytest.approx(5 * edge)


def test_money_that_no_chip_can_bet_is_as_good_as_none():
    assert new(chips=[25], bankroll=24).broke
    assert not new(chips=[25], bankroll=25).broke
    with pytest.raises(ValueError, match="no bet from 26 to 30"):
        new(chips=[25], minimum=26)


@pytest.mark.parametrize("chips", [(1,), (4, 7), (6, 10, 15), (5, 25), (9, 11, 40)])
def test_the_least_bet_is_the_first_total_that_chips_make(chips):
    totals = {0}
    for _ in range(60):
        totals |= {total + chip for total in totals for chip in chips if total < 60}
    for minimum in range(1, 60):
        assert least_bet(chips, minimum) == min(total for total in totals if total >= minimum)
