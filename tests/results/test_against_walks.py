"""Play values, openings, the cost of errors and liability, against walks over real cards."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from random import Random

import pytest

from analyzer import (
    Card,
    CardSharks,
    CatchAWave,
    Chart,
    Choose,
    Draw,
    Game,
    Settle,
    Shoe,
    TooLargeError,
    Wager,
    advise,
    cost_of_errors,
    evaluate,
    infinite_deck,
    simple_chart,
    simulate,
    simulate_boxes,
    solve,
)
from analyzer.engines import possible
from tests import walk
from tests.cases import RIPPLE, SHORT, SHORT_TIE, OneCard
from tests.engines.test_random_games import scripted

SMALL = Shoe([2, 0, 1, 0, 0, 1, 2, 0, 0, 1, 0, 0, 2])


@dataclass(frozen=True)
class Matching(Game):
    """No choices: so many cards of one rank pay 100. With `shared`, the first is the dealer's."""

    cards: int
    shared: bool = False
    aces_low = True
    boxes = 4

    def start(self):
        return 0, None

    def step(self, state):
        held, rank = state

        def after(card):
            if held and card != rank:
                return Settle("Some" if held > 1 else "Lose")
            return Settle("All") if held + 1 == self.cards else (held + 1, card)

        return Draw(after, dealer=self.shared and not held)

    def wagers(self):
        return {"main": Wager({"All": 100, "Some": 7, "Lose": -1})}


@dataclass(frozen=True)
class Raise(Game):
    """See a card's colour, then raise or not: red wins."""

    wins: Fraction = Fraction(1)

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda c: "joker" if c.is_joker else ("black", "red")[c.is_red], suits=True)
        if isinstance(state, str):
            return Choose({"Check": 1, "Raise": 3}, cell={"colour": state})
        return Draw(
            lambda c: Settle("Win" if not c.is_joker and c.is_red else "Lose", stake=state),
            suits=True,
        )

    def wagers(self):
        return {"main": Wager({"Win": self.wins, "Lose": -1})}


def random_tables(seeds):
    """A random game, its shoe, the shoe's cards, and the engines that serve."""
    for seed in seeds:
        random, jokers = Random(seed), seed % 2
        levels = random.choice(["dcd", "cdcd", "ddcd", "dcdc", "dd"])
        game = scripted(random, levels, suits=True, jokers=bool(jokers))
        if seed % 5 == 0 and levels != "ddcd":
            yield game, Shoe.infinite(jokers=jokers), walk.DECK + (Card("joker"),) * jokers, [None]
            continue
        kept = random.sample(walk.DECK, 5)
        gone = [card for card in walk.DECK if card not in kept]
        shoe = Shoe.decks(1, jokers=jokers).without(gone, suits=True)
        yield game, shoe, (*kept, *[Card("joker")] * jokers), ["lattice", "recursion", "sparse"]


def total(openings):
    assert openings["probability"].sum() == pytest.approx(1, abs=1e-12)
    return pytest.approx((openings["probability"] * openings["ev"]).sum(), abs=1e-11)


@pytest.mark.parametrize("engine", ["lattice", "recursion", "sparse"])
def test_openings_and_play_values_agree_with_advice(engine):
    best = solve(RIPPLE, SMALL, engine=engine)
    openings, values = best.opening_values(), best.play_values()
    assert list(openings) == ["card", "dealer", "probability", "ev"]
    assert len(openings) == 6 * 6 - 3
    assert total(openings) == best.ev
    for card, dealer, _, ev in openings.iloc[::4].itertuples(index=False):
        advice = {p: float(v) for p, v in advise(RIPPLE, card, SMALL, dealer=dealer).values.items()}
        assert ev == pytest.approx(max(advice.values()), abs=1e-12)
        assert values.loc[1, card, dealer].to_dict() == pytest.approx(advice, abs=1e-12)
    assert values.loc[1, "3", "2"].isna().all()
    assert openings.attrs["kind"] == values.attrs["kind"] == "float"


def test_play_values_keep_the_charts_order_and_leave_illegal_plays_empty():
    values = infinite_deck(SHORT).play_values()
    assert list(values) == ["Keep", "Switch", "Hi", "Low"]
    assert values.loc["Call 3", "4"].dropna().to_dict() == pytest.approx(
        {"Hi": 2 * 10 / 13, "Low": 2 * 2 / 13}
    )
    assert list(values["Hi"].unstack())[-6:] == ["9", "10", "J", "Q", "K", "A"]
    assert solve(OneCard()).play_values().loc["K", "Stand"] == 1
    assert solve(Matching(2)).play_values().empty


def test_openings_are_for_the_results_own_strategy():
    def by_suit(situation):  # it tells apart more cards than the rules do
        return "Check" if situation.left.count("2♠", suits=True) else "Raise"

    result = evaluate(Raise(), by_suit, Shoe.decks(1))
    openings = result.opening_values()
    assert list(openings["card"]) == ["black", "red"]
    assert list(openings["ev"]) == pytest.approx([(25 + 3) / 26 / 51, -1 / 51])
    run = simulate(Raise(), by_suit, Shoe.decks(1), hands=10, seed=1)
    assert run.opening_values().equals(openings)
    with_joker = solve(Raise(), Shoe.infinite(jokers=1)).opening_values()
    assert list(with_joker["card"]) == ["black", "red", "Joker"]


def test_an_opening_too_rare_for_a_float_still_has_its_ev():
    class Aces(Game):
        def start(self):
            return 0

        def step(self, aces):
            if aces == 115:
                return Settle("Win")
            return Draw(lambda card: aces + 1 if card == 14 else Settle("Lose"))

        def wagers(self):
            return {"main": Wager({"Win": 7, "Lose": -1})}

    openings = solve(Aces(), Shoe({2: 40_000, 14: 115})).opening_values()
    assert openings["ev"].value_counts().to_dict() == {-1: 115, 7: 1}
    assert openings["probability"].min() == 0


def test_openings_of_a_game_with_no_choices_run_to_its_end():
    openings = solve(Matching(3, shared=True), Shoe.decks(1)).opening_values()
    assert list(openings) == ["card_1", "card_2", "dealer", "probability", "ev"]
    assert len(openings) == 13 * 12 + 13 * 13
    assert list(openings.iloc[0]) == ["A", "", "2", pytest.approx(4 / 52 * 4 / 51), -1]
    assert list(openings.iloc[12]) == ["A", "A", "A", pytest.approx(24 / 52 / 51 / 50), 100]


def test_too_many_openings_are_refused():
    class Long(Matching):
        def step(self, state):
            if (n := state[0] + 1) > self.cards:
                return Choose({"Fold": Settle("Lose")}, cell={"card": state[1]})
            return Draw(lambda card: (n, card))

    with pytest.raises(TooLargeError, match="62,748,517 openings"):
        solve(Long(7), Shoe.infinite()).opening_values()


def possible_endings(game, cards, put_back):
    @cache
    def onward(key, cards):
        step = states[key] if isinstance(states[key], Settle) else game.step(states[key])
        if isinstance(step, Settle):
            return {step}
        if isinstance(step, Choose):
            return set().union(*(visit(after, cards) for after in step.plays.values()))
        found = set()
        for at, card in enumerate(cards):
            rest = cards if put_back else cards[:at] + cards[at + 1 :]
            found |= visit(step.after(card if step.suits else card.rank), rest)
        return found

    def visit(state, cards):
        states[repr(state)] = state
        return onward(repr(state), cards)

    states = {}
    return visit(game.start(), cards)


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 30), marks=pytest.mark.slow)])
def test_random_games(seeds):
    for game, shoe, cards, engines in random_tables(seeds):
        endings = possible_endings(game, cards, shoe.is_infinite)
        random = Random(1)
        choices = [step for step in game.steps.values() if isinstance(step, Choose)]
        plays = {tuple(c.cell.values()): random.choice(list(c.plays)) for c in choices}
        cells = solve(game, shoe).play_values().index
        chart = Chart(game, {cell: plays[cell] for cell in cells})
        for engine in engines:
            best, mine = (
                solve(game, shoe, engine=engine),
                evaluate(game, chart, shoe, engine=engine),
            )
            assert total(best.opening_values()) == best.ev
            assert total(mine.opening_values()) == mine.ev
        assert mine.largest_possible_payout == max(walk.net(game.bets, e) for e in endings)
        main = {"main": game.bets["main"]}
        assert mine.wagers["main"].largest_possible_payout == max(
            walk.net(main, e) for e in endings
        )
        assert_costs_add_up(cost_of_errors(game, chart, shoe), best.ev - mine.ev)


def assert_costs_add_up(table, gap):
    *costs, last = table["cost"]
    assert last == table.attrs["gap"] == pytest.approx(gap, abs=1e-11)
    assert sum(costs) == pytest.approx(gap, abs=1e-11)
    errors = list(table.dropna()["cost"])
    assert errors == sorted(errors, reverse=True)
    assert min(errors, default=0) >= 0


@pytest.mark.parametrize("shoe", [Shoe.decks(1), Shoe.infinite()], ids=str)
def test_each_error_costs_what_mending_it_gains_once_later_ones_are_mended(shoe):
    good = simple_chart(SHORT, shoe)
    early = good.replace({("Call 1", "K"): "Hi"})
    both = early.replace({("Call 3", "4"): "Low"})
    evs = [evaluate(SHORT, chart, shoe).ev for chart in (good, early, both)]
    table = cost_of_errors(SHORT, both, shoe)
    assert table.dropna().drop(columns="reached").to_numpy().tolist() == [
        ["Call 1", "K", "Hi", "Low", pytest.approx(evs[0] - evs[1])],
        ["Call 3", "4", "Low", "Hi", pytest.approx(evs[1] - evs[2])],
    ]
    assert_costs_add_up(table, solve(SHORT, shoe).ev - evs[2])


def test_a_good_chart_and_its_mirror_image_have_no_errors():
    shoe = Shoe.decks(1)
    good, other = simple_chart(SHORT, shoe), {"Hi": "Low", "Low": "Hi"}
    mirror = Chart(SHORT, {(d, 16 - card): other.get(p, p) for (d, card), p in good.items()})
    assert mirror != good
    for chart in (good, mirror):
        table = cost_of_errors(SHORT, chart, shoe)
        assert list(table["decision"]) == ["Beyond a chart", "Gap to best play"]


def test_errors_beside_a_dealer_add_up():
    chart = Chart(RIPPLE, dict.fromkeys(simple_chart(RIPPLE, SMALL), "Hi"))
    gap = solve(RIPPLE, SMALL).ev - evaluate(RIPPLE, chart, SMALL).ev
    assert_costs_add_up(cost_of_errors(RIPPLE, chart, SMALL), gap)


def test_only_a_whole_chart_is_costed():
    with pytest.raises(TypeError, match=r"\.chart"):
        cost_of_errors(SHORT, solve(SHORT).strategy)
    with pytest.raises(ValueError, match="has no play for"):
        cost_of_errors(SHORT, Chart(SHORT, {("Call 1", "K"): "Low"}))


@pytest.mark.parametrize("tries", [possible.MOST_TRIES, 0])
def test_the_largest_possible_payout_needs_the_cards(tries, monkeypatch):
    monkeypatch.setattr(possible, "MOST_TRIES", tries)
    shoes = Shoe.decks(1), Shoe.decks(2), Shoe.infinite(), Shoe([1] * 13)
    assert [solve(Matching(5), s).largest_possible_payout for s in shoes] == [7, 100, 100, -1]
    best = solve(CardSharks(levels=(2,), pays=(3,), cash_out=(None, 2.95)), Shoe.decks(1))
    assert (best.largest_payout, best.largest_possible_payout) == (Fraction("2.95"), 3)


def test_a_win_that_needs_an_empty_shoe():
    class Outlast(Game):
        def start(self):
            return "draw"

        def step(self, state):
            return Draw(lambda card: Settle("Lose") if card > 13 else state, empty=Settle("Win"))

        def wagers(self):
            return {"main": Wager({"Win": 9, "Lose": -1})}

    assert solve(Outlast(), Shoe([3] * 12 + [0])).largest_possible_payout == 9
    assert solve(Outlast(), Shoe([3] * 12 + [1])).largest_possible_payout == -1


def test_liability_counts_on_no_losing_wager():
    table = solve(SHORT_TIE).liability({"main": 100, "tie": 5}, boxes=3).set_index("wager")
    assert table["liability"].to_dict() == {"main": 600, "tie": 300, "all wagers": 600}
    assert list(solve(Raise()).liability("12.5")["liability"]) == [37.5]


@pytest.mark.parametrize(("shared", "boxes"), list(product([False, True], [2, 3])))
def test_liability_says_whether_all_boxes_can_win_at_once(shared, boxes):
    game, shoe = Matching(2, shared), Shoe([3, 2, 1] + [0] * 10)
    pairs = [(0 if shared else 2 * box, 2 * box + 1) for box in range(boxes)]
    deals = permutations(walk.ranks_of(shoe))
    can = any(all(deal[a] == deal[b] for a, b in pairs) for deal in deals)
    assert can == (boxes == 2)
    row = solve(game, shoe).liability(1, boxes).iloc[0]
    assert (row["liability"], row["at_once"]) == (100 * boxes, "yes" if can else "no")


def test_boxes_that_share_a_card_can_need_more_of_one_rank():
    runs = [
        simulate_boxes(game, Chart(game, {}), Shoe.decks(1), bets=[1] * 4, rounds=2, seed=1)
        for game in (Matching(2), Matching(2, shared=True), Matching(5))
    ]
    found = [(run.largest_payout, run.largest_possible_payout, run.at_once) for run in runs]
    assert found == [(400, 400, "yes"), (400, 400, "no"), (400, 28, "yes")]


@pytest.mark.parametrize(
    ("limits", "boxes", "message"),
    [
        ({"main": 5}, 1, "'tie' wager has no limit"),
        ({"main": 5, "pair": 1}, 1, "no wager 'pair'"),
        (-5, 1, "a limit must be from 0"),
        (5, 0, "boxes must be at least 1"),
    ],
)
def test_bad_limits_are_refused(limits, boxes, message):
    with pytest.raises(ValueError, match=message):
        solve(SHORT_TIE).liability(limits, boxes)


def figures(result, name):
    line = next(line for line in repr(result).splitlines() if line.strip().startswith(name))
    return [float(word) for word in line.replace(name, "").replace("%", "").split()]


def test_every_printed_edge_and_return_add_up():
    best = solve(SHORT_TIE)
    edges, returns = figures(best, "House edge"), figures(best, "Return to player")
    assert [a + b for a, b in zip(edges, returns, strict=True)] == pytest.approx([100] * 3)
    for shown in (repr(best), best._repr_html_()):
        assert "shares of the 2 staked" in shown
        assert f"per main bet the house edge is {float(-best.ev) * 100:.4f} %" in shown
        assert "Average stake" not in shown


def test_a_raised_bet_shows_its_average_stake():
    best = solve(Raise(), Shoe.decks(1))  # it raises on black, and gains 3/51 - 1/51 in two hands
    assert figures(best, "Average stake") == [2]
    assert figures(best, "Element of risk") == [round(-100 / 51 / 2, 4)]


@pytest.mark.slow
def test_catch_a_waves_openings():
    best = solve(CatchAWave())
    openings = best.opening_values()
    assert len(openings) == 169
    assert total(openings) == best.ev
