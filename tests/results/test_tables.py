"""Return tables, strategy tables and advice, against sums done by hand."""

import gc
import pickle
import weakref
from fractions import Fraction
from math import perm

import pytest

from analyzer import CardSharks, Shoe, advise, evaluate, simple_chart, solve
from analyzer.frames.columns import plain_text
from tests.cases import RIPPLE, SHORT, SHORT_TIE, TIE


def test_a_return_table_adds_up_exactly():
    best = solve(CardSharks(tie_bet=TIE), Shoe.decks(6))
    for name, wager in best.wagers.items():
        table = best.return_table(name, exact=True)
        lines, total = table.iloc[:-1], table.iloc[-1]
        assert list(table) == ["outcome", "pays", "combinations", "probability", "1 in N", "return"]
        assert total["combinations"] == lines["combinations"].sum() == perm(312, 9)
        assert list(lines["probability"] * perm(312, 9)) == list(lines["combinations"])
        assert total["return"] == (lines["pays"] * lines["probability"]).sum() == wager.ev
        assert best.return_table(name).iloc[-1, -1] == float(wager.ev)
    assert len(best.return_table("tie")) == 14
    assert best.ev == best.wagers["main"].ev + best.wagers["tie"].ev


def test_figures_follow_from_the_table_and_a_push_is_no_hit():
    best = solve(RIPPLE, Shoe.decks(1))
    lines = best.return_table(exact=True).iloc[:-1]
    assert "combinations" not in lines
    assert best.outcomes["Push"] > 0
    assert best.hit_frequency == lines["probability"][lines["pays"] > 0].sum()
    assert best.variance == (lines["pays"] ** 2 * lines["probability"]).sum() - best.ev**2
    assert best.return_to_player == 1 - best.house_edge


@pytest.mark.parametrize("exact", [True, False])
def test_no_table_shows_minus_zero(exact):
    best = solve(CardSharks(pays=(-1, 0), tie_wins=True), Shoe([0] * 12 + [9]), exact=exact)
    table = best.return_table()
    assert best.ev == 0
    assert "-0.0" not in repr(best) + table.to_csv() + table.to_string() + plain_text(table)


def test_a_strategy_table_by_hand():
    # From 2, 8, 8, K, A: an 8 that is kept or switched to is called Hi unless a K or A has gone.
    game = CardSharks(levels=(1,), pays=(1,))
    shoe = Shoe([1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 1])
    table = solve(game, shoe).strategy_table().set_index(["decision", "card"])
    assert tuple(table.loc["Call 1", "8"]) == ("Hi", pytest.approx(2 / 3), 0, pytest.approx(0.1))
    assert table.loc["Switch 1", "8"]["play"] == "Switch"
    assert table.loc["Call 1", "5"].isna().all()
    assert len(table) == 26


def test_changed_is_how_often_best_play_leaves_the_chart():
    game, shoe = CardSharks(levels=(2,), pays=(1,), switch=(False,)), Shoe.decks(1)
    row = solve(game, shoe).strategy_table().set_index(["decision", "card"]).loc["Call 2", "8"]
    # The 8 came after one of six low ranks or six high ones, and each calls for the other side.
    assert (row["play"], row["margin"], row["changed"]) == ("Hi", 0, pytest.approx(0.5))
    assert row["reached"] == pytest.approx(48 / 52 * 4 / 51)


def test_a_margin_is_what_a_change_of_that_cell_costs():
    shoe = Shoe.decks(1)
    chart = simple_chart(SHORT, shoe)
    result = evaluate(SHORT, chart, shoe)
    row = result.strategy_table().set_index(["decision", "card"]).loc["Call 2", "5"]
    cost = result.ev - evaluate(SHORT, chart.replace({("Call 2", 5): "Low"}), shoe).ev
    assert row["margin"] * row["reached"] == pytest.approx(float(cost))


def test_a_cell_that_only_a_mistake_reaches_still_has_a_play():
    table = solve(CardSharks(cash_out=[9] + [None] * 5), Shoe.decks(1)).strategy_table()
    late = table[table["decision"] == "Call 6"]
    assert list(late["play"]) == ["Hi"] * 7 + ["Low"] * 6
    assert not late["reached"].any()


def test_a_cell_that_no_legal_play_reaches_is_empty():
    table = solve(RIPPLE, Shoe([1] * 13)).strategy_table()
    assert table["play"].isna().equals(table["card"] == table["dealer"])


def test_a_solutions_tables_go_with_it():
    gc.disable()
    try:
        best = solve(SHORT_TIE)
        best.strategy_table(), best.return_table("tie")
        table = weakref.ref(best.findings.playbook().layers[-1])
        del best
        assert table() is None
    finally:
        gc.enable()


def test_a_result_can_be_sent_to_another_process():
    best = solve(RIPPLE, Shoe.decks(1))
    copy = pickle.loads(pickle.dumps(best))
    assert evaluate(RIPPLE, copy.strategy, Shoe.decks(1)).ev == copy.ev == best.ev


class TestAdvice:
    shoe = Shoe([2, 1, 0, 1, 1, 0, 3, 1, 1, 0, 1, 2, 1])

    def test_advice_on_the_first_cards_averages_to_the_games_ev(self):
        total = Fraction(0)
        ranks = [rank for rank in range(2, 15) if self.shoe.count(rank)]
        for up in ranks:
            for card in ranks:
                if ways := self.shoe.count(up) * self.shoe.without(up).count(card):
                    advice = advise(RIPPLE, [card], self.shoe, dealer=up)
                    total += ways * advice.values[advice.play]
        assert total / perm(self.shoe.size, 2) == solve(RIPPLE, self.shoe).ev

    def test_the_last_call_by_hand(self):
        advice = advise(CardSharks(), "2 3 4 5 6 8", Shoe.decks(1), seen="A")
        assert advice.values == {"Hi": 1 + 2 * Fraction(23, 45), "Low": 1 + 2 * Fraction(19, 45)}

    @pytest.mark.parametrize(
        "hand", ["K♠ low 10 switch 8", "k keep L t sw 8c", ["Ks", 10, "Switch", 8], "K,T,switch,8"]
    )
    def test_a_hand_is_read_as_typed(self, hand):
        assert advise(SHORT, hand, self.shoe) == advise(SHORT, "K 10 switch 8", self.shoe)

    @pytest.mark.parametrize("exact", [True, False])
    def test_cashing_out_is_valued_beside_the_calls(self, exact):
        game = CardSharks(levels=(2,), pays=(3,), cash_out=(None, 1.5))
        assert advise(game, "2 8", exact=exact).values["Cash out"] == 1.5
        assert [advise(game, hand, exact=exact).play for hand in ("2 8", "2 A")] == [
            "Cash out",
            "Low",
        ]

    def test_cards_seen_are_gone_from_the_shoe(self):
        seen = advise(RIPPLE, "8", self.shoe, dealer="2", seen="K K")
        assert seen == advise(RIPPLE, "8", self.shoe.without("K K"), dealer="2")
        assert seen != advise(RIPPLE, "8", self.shoe, dealer="2")

    @pytest.mark.parametrize("exact", [True, False])
    def test_equal_plays_are_said_to_be(self, exact):
        assert "Hi and Low are equal" in repr(advise(CardSharks(), "8 switch 8", exact=exact))

    @pytest.mark.parametrize(
        ("game", "hand", "options", "message"),
        [
            (SHORT, "8 8", {}, "ends the hand.*Tie.*Switch"),
            (SHORT, "8 hi 2", {}, "over after '8 hi 2'.*Wrong"),
            (SHORT, "2 3 4 5", {}, "ends the hand"),
            (SHORT, "8 switch 9 switch 2", {}, "not a legal play"),
            (SHORT, "8 switch", {}, "a card is due"),
            (SHORT, "", {}, "a card is due at the start"),
            (SHORT, "8 X", {}, "'X' is not"),
            (SHORT, "1", {}, "not a card"),
            (SHORT, "A", {"seen": "A"}, "2 of rank A"),
            (SHORT, "A", {"dealer": "2"}, "not dealt the dealer's"),
            (RIPPLE, "8", {}, "dealer's card is missing"),
            (RIPPLE, "8 stay", {"dealer": "2"}, "has finished"),
        ],
    )
    def test_an_impossible_hand_is_refused_with_the_reason(self, game, hand, options, message):
        with pytest.raises(ValueError, match=message):
            advise(game, hand, self.shoe, **options)
