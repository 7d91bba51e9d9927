"""Counting studies of games with suits, jokers and raises, against sums done by hand."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from analyzer import (
    Choose,
    Draw,
    Game,
    Settle,
    Shoe,
    Wager,
    count_study,
    effects_of_removal,
    fit_count,
    solve,
    solve_many,
)
from analyzer.cards.kinds import as_seen
from analyzer.games import CasinoWar, DragonTiger, RedDog, RideTheBus
from analyzer.rules.rulebook import Rulebook

DECK, JOKERED = Shoe.decks(1), Shoe.decks(1, jokers=2)
HIGH_LOW = (1,) * 6 + (0,) + (-1,) * 6


def small(game, shoe=DECK, **options):
    return count_study(game, shoe, **{"shoes": 1, "seed": 1, "workers": 1} | options)


@dataclass(frozen=True)
class JokerOrHigh(Game):
    """Bet 1 or 2 on the next card. A joker pays 3, and a 9 or more (or any red card) 1."""

    red: bool = False
    raised_to = 2

    def start(self):
        return 0

    def step(self, stake):
        if not stake:
            return Choose({"Stand": 1, "Raise": self.raised_to}, cell={"hand": "any"})
        return Draw(lambda card: Settle(self.outcome(card), stake=stake), suits=True)

    def outcome(self, card):
        if card.is_joker:
            return "Joker"
        return "Win" if (card.is_red if self.red else card.rank > 8) else "Lose"

    def wagers(self):
        return {"main": Wager({"Joker": 3, "Win": 1, "Lose": -1})}


@pytest.mark.parametrize("red", [False, True])
def test_jokers_and_raises_are_priced(red):
    (rounds,) = small(JokerOrHigh(red), JOKERED).dealt()
    cards, jokers = rounds.unseen[:-1], rounds.unseen[-1]
    wins = (cards[1::2] if red else cards[7:]).sum(axis=0)
    ev = (3 * jokers + 2 * wins - cards.sum(axis=0)) / rounds.unseen.sum(axis=0)
    assert rounds.best[0] == pytest.approx(np.maximum(ev, 2 * ev))
    assert rounds.chart[0] == pytest.approx(2 * ev)
    assert (jokers[0], rounds.left[:, 0].tolist()) == (2, [4] * 13)
    assert set(np.diff(jokers)) == {0, -1}


def test_dragon_tiger_is_priced_and_paid_by_its_cards():
    (rounds,) = small(DragonTiger(), Shoe.decks(2)).dealt()
    cards, ranks, size = rounds.unseen, rounds.left, rounds.left.sum(axis=0)
    tie, suited = ((n * (n - 1)).sum(axis=0) / (size * (size - 1)) for n in (ranks, cards))
    above, below = ranks[6:12].sum(axis=0), ranks[:5].sum(axis=0) + ranks[12]
    sides = 9 * tie - 1, 51 * suited - 1, 2 * above / size - 1, 2 * below / size - 1
    assert rounds.best == pytest.approx(np.array([-tie / 2, -tie / 2, *sides]))
    assert (rounds.chart == rounds.best).all()
    assert list(rounds.played[2, :-1] == 8) == list(np.diff(ranks).min(axis=0) == -2)


def test_red_dog_is_priced_as_a_walk_over_its_cards():
    (rounds,) = small(RedDog(), penetration=0.9).dealt()
    cards, evs = np.repeat(np.arange(13), rounds.left[:, -1]), []
    for i, j in permutations(range(len(cards)), 2):
        (low, high), rest = sorted(cards[[i, j]]), np.delete(cards, [i, j])
        pay = {1: 5, 2: 4, 3: 2}.get(high - low - 1, 1)
        ev = np.where((low < rest) & (rest < high), pay, -1).mean()
        evs.append({0: 11 * (rest == low).mean(), 1: 0}.get(high - low, max(ev, 2 * ev)))
    assert rounds.best[0, -1] == pytest.approx(np.mean(evs))


def test_an_even_bet_is_not_favourable():
    study = small(DragonTiger(), shoes=20, wager="big")
    ranks = np.hstack([rounds.left for rounds in study.dealt()])
    lead = 2 * ranks[6:12].sum(axis=0) - ranks.sum(axis=0)
    assert (lead == 0).any()
    assert study.headline()["value"][2] == pytest.approx((lead > 0).mean())


class TwoOrThree(Game):
    """No choice, and hands of two lengths."""

    def start(self):
        return ()

    def step(self, cards):
        if len(cards) == 3 or (len(cards) == 2 and cards[0] != cards[1]):
            return Settle("Over", pay=Fraction(cards[-1] - 7, len(cards)))
        return Draw(lambda card: (*cards, card))

    def wagers(self):
        return {"main": Wager({})}


def test_counting_the_deals_agrees_with_the_solver_where_ranks_run_out():
    shoes = [Shoe(counts) for counts in np.random.default_rng(1).integers(0, 4, (5, 13))]
    for some in (shoes, [*shoes, Shoe.infinite()]):
        evs = [solve(TwoOrThree(), shoe).ev for shoe in some]
        assert list(solve_many(TwoOrThree(), some)["ev"]) == pytest.approx(evs)


@pytest.mark.parametrize(
    ("game", "shoe"),
    [
        (RedDog(), DECK),
        (CasinoWar(), DECK),
        (DragonTiger(), DECK),
        pytest.param(RideTheBus(), DECK, marks=pytest.mark.slow),
        (JokerOrHigh(), JOKERED),
        (JokerOrHigh(red=True), JOKERED),
    ],
)
def test_every_table_serves_and_the_file_opens_again(game, shoe):
    options = {"shoes": 4, "penetration": 0.4, "players": 2}
    small(game, shoe, **options | {"shoes": 2}, path="study.sqlite")
    study = small(game, shoe, **options, path="study.sqlite")
    assert study.summary().equals(small(game, shoe, **options).summary())
    for table in (study.by_depth(), study.by_true_count(HIGH_LOW)):
        assert np.average(table["ev"], weights=table["rounds"]) == pytest.approx(study.flat_bet_ev)
    flat = fit_count(study, workers=1).earnings.iloc[0]
    assert flat["units_per_100"] <= flat["perfect"] + 1e-9

    kinds = as_seen(Rulebook(game).flow.kinds)
    effects = effects_of_removal(game, shoe)
    last = shoe.without([kinds.examples[-1]], suits=True)
    change = solve(game, last).ev - solve(game, shoe).ev
    assert effects["solved_again"].iloc[-1] == pytest.approx(change)
    assert effects["fixed_chart"] @ kinds.stock(shoe).counts == pytest.approx(0, abs=1e-11)


@pytest.mark.parametrize(
    ("game", "first", "second"),
    [
        (DragonTiger(), DECK.without("Ks", suits=True), DECK.without("Kh", suits=True)),
        (DragonTiger(), DECK, Shoe([4] * 13)),
        (JokerOrHigh(), JOKERED, DECK),
        (JokerOrHigh(red=True), JOKERED, Shoe([4] * 13, jokers=2)),
    ],
)
def test_a_file_tells_its_shoe_from_one_with_the_same_ranks(game, first, second):
    small(game, first, path="study.sqlite")
    with pytest.raises(ValueError, match=r"its shoe is|ranks alone"):
        small(game, second, path="study.sqlite")


def test_a_file_is_refused_once_a_raise_has_been_rewritten():
    class Rewritten(JokerOrHigh):
        name, raised_to = "JokerOrHigh", 3

    small(JokerOrHigh(), path="study.sqlite")
    with pytest.raises(ValueError, match="its rules"):
        small(Rewritten(), path="study.sqlite")


class MainBetNeeded(DragonTiger):
    def wagers(self):
        return {name: Wager(each.pays, stake=each.stake) for name, each in super().wagers().items()}


def test_a_wager_that_stands_alone_pays_for_no_main_bet():
    options = {"shoes": 20, "wager": "big", "penetration": 0.9, "path": "study.sqlite"}
    carrying = small(MainBetNeeded(suited_tie_pays=None), **options)
    study = small(DragonTiger(suited_tie_pays=None), **options)  # from the same file
    ranks = np.hstack([rounds.left for rounds in study.dealt()])
    dealt = np.hstack([rounds.dealt for rounds in study.dealt()])
    big = 100 * (2 * ranks[6:12].sum(axis=0) / ranks.sum(axis=0) - 1)
    good = big.clip(min=0)
    flat, spread, sit_out = wins = [big.mean(), (big + 7 * good).mean(), good.mean()]

    assert 100 * study.flat_bet_ev == pytest.approx(flat)
    assert list(study.summary()["units_per_100"]) == pytest.approx(2 * wins)
    assert list(study.gains()["units_per_100"]) == pytest.approx([0, spread - flat, sit_out - flat])
    cuts = study.by_penetration()
    assert list(cuts["units_per_100"][cuts["cut"] == 47]) == pytest.approx(wins)
    first_too_deep = next(cut for cut in range(2, 48) if good[dealt < cut].mean() > 0.5)
    assert study.deepest_cut(0.5, "sit out") == (first_too_deep - 1) / 52
    assert carrying.deepest_cut(0.5, "sit out") > first_too_deep / 52

    system = fit_count(study, bet_tags=HIGH_LOW, workers=1)
    measured = sum(len(rounds.dealt) for rounds in study.dealt(system.measured_shoes))
    assert system.earnings["perfect"][2] == pytest.approx(good[-measured:].mean())
    assert "sit_in_above" not in system.bets


def test_a_side_bettor_sits_in_only_once_the_main_bet_is_won_back():
    study = small(MainBetNeeded(suited_tie_pays=None), Shoe.decks(4), shoes=60, wager="big")
    system = fit_count(study, bet_tags={"A 2 3 4 5 6 7": 1, "8 9 10 J Q K": -1}, workers=1)
    # Big gains 1/52 for each true count. It starts 1/13 behind, and the main bet loses about 3 %.
    last = system.bets.iloc[-1]
    assert 3 <= last["above"] <= 4 < last["sit_in_above"] <= 6
    assert system.earnings["share"][2] > 0.98
    assert "sit in at a true count above" in system.lines[-1]
