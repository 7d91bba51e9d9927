"""The rest of the family, against figures from elsewhere, and scripted hands for their rules."""

import ast
import inspect
from fractions import Fraction

import pytest

import analyzer
from analyzer import Card, Shoe, advise, evaluate, load_rules, save_rules, simple_chart, solve
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.rules.round import Round
from analyzer.rules.rulebook import Rulebook

FAMILY = [RedDog, CasinoWar, DragonTiger, RideTheBus, HiLo]


def edge(figures, places=2):
    return f"{float(100 * figures.house_edge):.{places}f}"


def play(game, cards, plays=""):
    """Each wager's net result. Every card given must be dealt, and every play made."""
    shoe = map(Card, (card if card[-1] in "shcd" else f"{card}s" for card in cards.split()))
    round_, rules = Round(game, lambda: next(shoe, None)), Rulebook(game)
    for made in plays.split(", ") if plays else ():
        round_.play(made)
    assert next(shoe, None) is None
    ending = rules.flow.endings.index(round_.boxes[0].ending)
    return [nets[ending] for nets in rules.nets.values()]


@pytest.mark.parametrize("game", FAMILY)
def test_each_uses_only_the_public_interface_and_saves_its_rules(game):
    for node in ast.walk(ast.parse(inspect.getsource(inspect.getmodule(game)))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("analyzer"):
            assert node.module == "analyzer"
            assert {alias.name for alias in node.names} <= set(analyzer.__all__)
    assert load_rules(save_rules(game(), "rules.toml")) == game()


class TestRedDog:
    def test_the_published_figures(self):
        best = solve(RedDog())
        assert (edge(solve(RedDog(), Shoe.decks(1)), 3), edge(best)) == ("3.155", "2.75")
        assert (best.ev, best.element_of_risk) == (Fraction(-30721, 1116765), Fraction(991, 42435))
        assert list(best.strategy.chart.values()) == ["Stand"] * 6 + ["Raise"] * 5

    def test_a_raised_win_is_printed_at_its_true_odds(self):
        best = solve(RedDog())
        lines = best.return_table(exact=True).iloc[:-1]
        wide = lines[lines["outcome"] == "Spread of 4 or more"]
        assert (list(wide["pays"]), list(wide["stake"])) == ([1, 1], [2, 1])
        assert best.outcomes["Spread of 4 or more"] == wide["probability"].sum()
        assert (lines["pays"] * lines["stake"] * lines["probability"]).sum() == best.ev
        assert (lines["stake"] * lines["probability"]).sum() == best.average_stake

    @pytest.mark.parametrize(
        ("cards", "plays", "net"),
        [
            ("K A", "", 0),
            ("5 5 5", "", 11),
            ("5 5 6", "", 0),
            ("7 5 6", "Raise", 10),
            ("2 A 2", "Raise", -2),
            ("2 6 4", "Stand", 2),
        ],
    )
    def test_hands(self, cards, plays, net):
        assert play(RedDog(), cards, plays) == [net]


class TestCasinoWar:
    def test_the_published_figures(self):
        main, tie = solve(CasinoWar()).wagers.values()
        assert (edge(main), edge(tie)) == ("2.88", "18.65")
        assert edge(solve(CasinoWar(second_tie_nets=2))) == "2.33"

    @pytest.mark.parametrize(
        ("cards", "plays", "nets"),
        [
            ("A K", "", [1, -1]),
            ("8 8", "Surrender", [-0.5, 10]),
            ("8 8 9 2", "War", [1, 10]),
            ("8 8 9 9", "War", [1, 10]),
            ("8 8 2 9", "War", [-2, 10]),
        ],
    )
    def test_hands(self, cards, plays, nets):
        assert play(CasinoWar(), cards, plays) == nets

    def test_a_raise_changes_the_main_bet_only(self):
        best = solve(CasinoWar(tie_stake=1))
        assert best.wagers["tie"].average_stake == 1
        assert best.average_stake == 2 + Fraction(23, 311)


class TestDragonTiger:
    def test_the_published_figures(self):
        wagers = solve(DragonTiger()).wagers
        edges = ["3.73", "3.73", "32.77", "13.98", "7.69", "7.69"]
        assert [edge(wager) for wager in wagers.values()] == edges
        assert wagers["suited_tie"].house_edge == Fraction(58, 415)

    @pytest.mark.parametrize(
        ("cards", "nets"),
        [
            ("As 2h", [-1, 1, -1, -1, -1, 1]),
            ("Ks Qs", [1, -1, -1, -1, 1, -1]),
            ("7s 7h", [-0.5, -0.5, 8, -1, -1, -1]),
            ("8d 8d", [-0.5, -0.5, 8, 50, 1, -1]),
        ],
    )
    def test_hands(self, cards, nets):
        assert play(DragonTiger(), cards) == nets

    def test_without_the_suited_tie_it_needs_no_suits(self):
        assert (
            solve(DragonTiger(suited_tie_pays=None), Shoe([32] * 13)).ev == solve(DragonTiger()).ev
        )


class TestRideTheBus:
    @pytest.mark.parametrize(
        ("last", "returned"), [(10, Fraction(6768, 5525)), (20, Fraction(18019, 12495))]
    )
    def test_the_known_returns(self, last, returned):
        assert solve(RideTheBus(returns=(2, 3, 4, last))).return_to_player == returned

    @pytest.mark.parametrize(
        ("cards", "plays", "net"),
        [
            ("5s", "Red", -1),
            ("5h", "Red, Cash out", 1),
            ("5h 5s", "Red, Lower", -1),
            ("5h 5s 5c 2d", "Red, Higher, Inside, Diamonds", 19),
            ("Ah 5s 5c", "Red, Lower, Outside", -1),
        ],
    )
    def test_hands(self, cards, plays, net):
        assert play(RideTheBus(), cards, plays) == [net]

    def test_advice_heeds_the_suits_seen(self):
        advice = advise(RideTheBus(), "2h Ks 8d")
        assert (advice.best, advice.values["Clubs"]) == (("Clubs",), Fraction(20 * 13, 49) - 1)
        with pytest.raises(ValueError, match="needs its suit"):
            advise(RideTheBus(), "2h K")


class TestHiLo:
    @staticmethod
    def likelier(at):
        higher = at.card.aces_low <= 7
        return next(play for play in at.plays if play.startswith("Higher" if higher else "Lower"))

    def test_with_no_cap_every_strategy_returns_the_advertised_figure(self):
        game = HiLo(calls=3, skips=1)
        results = [evaluate(game, s) for s in (self.likelier, lambda at: at.plays[-1])]
        assert {result.return_to_player for result in (solve(game), *results)} == {
            Fraction(99, 100)
        }
        assert results[0].variance < results[1].variance

    def test_the_known_return_under_a_cap(self):
        result = evaluate(HiLo(cap=10), self.likelier)
        assert float(result.return_to_player) == pytest.approx(0.970355709448, abs=5e-13)
        assert result.largest_payout == 9

    @pytest.mark.parametrize(
        ("cards", "plays", "returned"),
        [
            ("A A", "Same, Cash out", Fraction(1287, 100)),
            ("A A", "Higher", 0),
            ("7 7 K", "Lower or same, Higher or same", Fraction(99, 100) * Fraction(13, 7) ** 2),
            ("2 K 5", "Skip, Lower, Cash out", Fraction(99, 100) * Fraction(13, 12)),
        ],
    )
    def test_hands(self, cards, plays, returned):
        assert play(HiLo(calls=2, skips=1), cards, plays) == [returned - 1]

    def test_the_hand_ends_at_the_cap(self):
        assert play(HiLo(calls=2, cap=10), "K K", "Same") == [9]

    def test_its_chart_puts_the_ace_first(self):
        assert "".join(simple_chart(HiLo(calls=1)).table().columns) == "A2345678910JQK"
