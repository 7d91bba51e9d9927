"""Error bounds, and what users are shown for a dealer who draws too long for exact figures."""

import json
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import factorial
from zipfile import ZipFile

import pytest

import analyzer
from analyzer import CatchAWave, Choose, Draw, Game, Settle, Shoe, Wager, advise, solve
from analyzer.frames.columns import plain_text
from analyzer.practice.table import Table
from analyzer.practice.view import view
from analyzer.results.bounds import Bound
from analyzer.support.checks import TooLargeError
from analyzer.support.wording import at_most
from tests.cases import RIPPLE, SHORT_TIE

PUSH = CatchAWave(dealer_tie="push", wave_cards=3, wave_pays=2)
TYPED = "catch-a-wave --set dealer_tie=push --set wave_cards=3 --set wave_pays=2"
PROVED = "Only the EV's places are proved."


@dataclass(frozen=True, kw_only=True)
class Ladder(Game):
    """The dealer draws to a 5 to 10 or a high pair, and pays a jackpot if she empties the shoe."""

    decks = 8

    def start(self):
        return "deal"

    def step(self, state):
        match state:
            case "deal":
                return Draw(lambda card: ("choose", card))
            case ("choose", card):
                plays = {"Play": ("hers", card > 7, None), "Fold": Settle("Fold")}
                return Choose(plays, cell={"card": card})
            case ("hers", is_high, last):

                def after(card):
                    if card == last and card > 10:
                        return Settle("Pair")
                    if 5 <= card <= 10:
                        return Settle("Win" if (card > 7) == is_high else "Lose")
                    return "hers", is_high, card if card > 10 else None

                return Draw(after, dealer=True, dealers_turn=True, empty=Settle("Empty"))

    def wagers(self):
        main = {"Empty": 50, "Win": 1, "Fold": -0.5, "Pair": -1, "Lose": -1}
        return {"main": Wager(main), "pair": Wager(dict.fromkeys(main, -1) | {"Pair": 20}, stake=0)}


@cache
def pushed():
    return solve(PUSH, exact=False)


def most_places(text):
    """The most decimal places of any figure, where a percentage has two more than it shows."""
    figures = re.findall(r"\d\.(\d+)(\s?%)?", text)
    return max(len(digits) + 2 * bool(percent) for digits, percent in figures)


def test_the_bound_of_each_kind_of_result():
    shoe = Shoe.decks(1)
    exact, floats = solve(SHORT_TIE, shoe), solve(SHORT_TIE, shoe, exact=False)
    for name, wager in floats.wagers.items():
        size = sum(abs(net) * chance for net, chance in wager.distribution.items())
        assert wager.error_bound == pytest.approx(1e-12 * (1 + size), abs=0)
        assert exact.wagers[name].error_bound == 0
    assert abs(floats.ev - exact.ev) <= floats.error_bound
    assert exact.error_bound == 0
    assert PROVED not in repr(floats)
    assert most_places(repr(floats)) == 9
    dealt = analyzer.simulate(SHORT_TIE, exact.strategy, shoe, hands=10, seed=1)
    assert dealt.error_bound is None
    assert dealt.wagers["tie"].error_bound is None


@pytest.mark.parametrize(
    ("cut", "said", "ev"), [(1e-5, "1e-05", "0.1235"), (4.1e-8, "5e-08", "0.1234568")]
)
def test_a_bound_is_rounded_up_and_sets_the_places(cut, said, ev):
    assert (at_most(cut), Bound(cut=cut).decimal(0.123456789)) == (said, ev)


def test_a_wide_bound_also_limits_what_pandas_prints():
    table = solve(RIPPLE, Shoe.decks(1)).return_table()
    numbers = table["return"].tolist()
    Bound(cut=1e-5).limit(table)
    for text in (repr(table), repr(table.head(3)), table._repr_html_(), plain_text(table)):
        assert most_places(text) == 4
    assert table["return"].tolist() == numbers


def test_a_result_with_a_cut_says_its_bound_and_prints_no_more_places():
    best = pushed()
    assert 1e-11 < best.error_bound == best.wagers["main"].error_bound < 1e-6
    for text in (repr(best), repr(best.wagers["main"]), best._repr_html_()):
        assert at_most(best.error_bound) in text
        assert "places are proved" in text
    places = most_places(repr(best).splitlines()[1])
    assert 2 * best.error_bound <= 10**-places < 20 * best.error_bound
    tables = best.return_table(), best.strategy_table(), best.play_values(), best.opening_values()
    assert max(map(most_places, [repr(best), *map(plain_text, tables)])) == places


def test_combinations_of_a_shoe_shorter_than_the_longest_hand():
    game = CatchAWave(wave_cards=2, dealer_tie="push", dealer_cards=7)
    best = solve(game, Shoe([1, 2, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1]))
    *lines, total = best.return_table()["combinations"]
    assert sum(lines) == total == factorial(6)


def test_a_jackpot_for_an_empty_shoe_counts_only_where_the_shoe_can_be_emptied():
    assert solve(Ladder(), exact=False).largest_possible_payout == 1
    assert solve(Ladder(), Shoe([2, 2, 1] + [0] * 10)).largest_possible_payout == 50


def stayed(game, seed):
    table = Table(game, Shoe.infinite(), bankroll=9, chips=(1,), minimum=1, maximum=9, seed=seed)
    table.pick(1)
    table.touch(0, "main")
    table.deal()
    before = view(table)["dealer"]
    table.play("Stay")
    return before, view(table)["dealer"]


def test_the_table_shows_her_card_face_down_and_greys_a_discarded_tie():
    game = CatchAWave(wave_cards=2, dealer_tie="redraw", dealer_face_up=False)
    for seed in range(50):
        before, after = stayed(game, seed)
        ranks = [card["rank"] for card in after]
        assert [card["rank"] for card in before] == [""]
        assert all(ranks)
        ties = [rank == last for rank, last in zip(ranks, [None, *ranks], strict=False)]
        assert [card["spent"] for card in after] == ties
        if any(ties):
            return
    pytest.fail("no seed dealt her a tie")


@pytest.mark.slow
def test_what_must_be_exact_is_refused_with_the_remedy(run):
    for call in (solve, lambda game: advise(game, "3", dealer="6")):
        with pytest.raises(TooLargeError, match="exact=False"):
            call(PUSH)
    for call in (analyzer.compare, analyzer.pocket_strategy, analyzer.pocket_curve):
        with pytest.raises(TooLargeError, match="exact=False"):
            call(PUSH, exact=True)
    for write, out in ((analyzer.report, "r.html"), (analyzer.workbook, "r.xlsx")):
        with pytest.raises(TooLargeError, match="exact=False"):
            write(PUSH, out=out, exact=True)
    with pytest.raises(TooLargeError, match="use compare"):
        analyzer.find_pay(PUSH, "wave_pays")
    assert "--float" in run(f"evaluate {TYPED} --strategy pocket", status=2)


@pytest.mark.slow
def test_tables_of_many_solves_and_advice_have_their_bounds():
    grid = analyzer.compare(PUSH, shoes=[8, Shoe.infinite()], workers=1)
    assert list(grid["kind"]) == ["float", "exact"]
    assert grid.attrs["kind"] == "float"
    assert list(grid["error_bound"]) == [pushed().error_bound, 0]
    assert isinstance(grid["ev_exact"][1], Fraction)
    assert most_places(plain_text(grid)) < 9
    many = analyzer.solve_many(PUSH, [Shoe.decks(8)])
    assert many["error_bound"][0] == pytest.approx(pushed().error_bound, rel=0.01, abs=0)
    usual = analyzer.solve_many(RIPPLE, [Shoe.decks(1)])
    assert "error_bound" not in usual
    assert 0 < usual.attrs["error_bound"] < 1e-10
    advice = advise(PUSH, "3", dealer="6", exact=False)
    assert at_most(advice.error_bound) in repr(advice)
    assert most_places(repr(advice)) < 9
    assert most_places(plain_text(advice.table())) < 9


@pytest.mark.slow
def test_the_commands_use_floats_and_say_so(run):
    data = json.loads(run(f"solve {TYPED} --float --format json"))
    assert data["error_bound"] == data["wagers"]["main"]["error_bound"] == pushed().error_bound
    analyzer.save_rules(PUSH, "push.toml")
    for line in (
        f"solve {TYPED} --float --decks 6 --decks 8",
        "advise push.toml 3 --dealer 6 --float --format markdown",
        "compare push.toml red-dog --workers 1",
        "pocket push.toml --curve --lines 2",
    ):
        text = run(line)
        assert PROVED in text
        assert "floating point" in text
        assert most_places(text) < 9
    assert "simulator against float" in run(f"check {TYPED} --hands 10000")


@pytest.mark.slow
def test_the_report_workbook_and_card_state_the_bound():
    game = Ladder()
    page = analyzer.report(game, out="r.html", hands=1000).read_text("utf-8")
    places = solve(game, exact=False).bound.places()
    assert "places are proved" in page
    assert "exact=False" in page
    assert most_places(page.partition("<body>")[2]) <= places < 9
    with ZipFile(analyzer.workbook(game, out="r.xlsx", hands=1000)) as book:
        assert PROVED in book.read("xl/sharedStrings.xml").decode()
        assert most_places(book.read("xl/styles.xml").decode()) <= places
    assert "EVs within" in analyzer.strategy_card(game, out="card.svg").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule",
    [
        {"dealer_tie": "push"},
        {"dealer_tie": "redraw"},
        {"dealer_cards": 2},
        {"dealer_face_up": False},
    ],
    ids=str,
)
def test_a_log_of_each_rule_has_no_fault(rule):
    game = CatchAWave(wave_cards=4, wave_pays=1, **rule)
    log = analyzer.deal_hands(game, lambda _: "Stay", hands=60, seed=1)
    assert analyzer.audit(game, log).faults().empty
