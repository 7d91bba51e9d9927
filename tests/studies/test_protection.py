"""Glimpses, ranges of return and payout caps, against a brute force that deals real cards."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer import (
    Card,
    CardSharks,
    CatchAWave,
    Choose,
    Rank,
    Settle,
    Shoe,
    TieBet,
    TooLargeError,
    glimpse_ev,
    payout_caps,
    protection,
    return_range,
    solve,
)
from analyzer.engines.cut import CutEngine
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.sparse import SparseEngine
from analyzer.frames.columns import plain_text
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.studies.protection import passes
from tests import walk
from tests.cases import RIPPLE, SHORT, SHORT_TIE, examples, sharks, shoes, slow, tables, waves
from tests.engines.test_random_games import randoms, scripted
from tests.long_games import Blackjack, NoShortcut

JOKER = Card("joker")


def is_paint(card):
    return card in (Rank.JACK, Rank.QUEEN, Rank.KING)


def is_high(card):
    return card != JOKER and getattr(card, "rank", card) > 8


SIGHTS = {"card": str, "paint": is_paint, is_high: is_high}


def brute(game, cards, sees=str, chance=0, net=None, put_back=False):
    """Best play's EV, from the game's steps. At a choice the next card is dealt first, face down.

    `maybe` has the cards that it can be, for all that the player knows.
    """
    wagers, chance = game.wagers(), Fraction(chance)
    net = net or (lambda ending: walk.net(wagers, ending))
    known = {}

    def step_of(state):
        return state if isinstance(state, Settle) else game.step(state)

    def play(state, cards, maybe):
        step = step_of(state)
        if isinstance(step, Settle):
            return net(step)
        if isinstance(step, Choose):
            return max(play(after, cards, maybe) for after in step.plays.values())
        if not cards:
            return play(step.empty, cards, maybe)
        total = 0
        for card, count in Counter(maybe).items():
            at = cards.index(card)
            rest = cards if put_back else cards[:at] + cards[at + 1 :]
            shown = card.rank if isinstance(card, Card) and not step.suits else card
            total += count * after_a_card(step.after(shown), rest)
        return Fraction(total, len(maybe))

    def after_a_card(state, cards):
        if (key := (repr(state), cards)) not in known:
            known[key] = blind = play(state, cards, cards)
            if chance and cards and isinstance(step_of(state), Choose):
                alike = defaultdict(list)
                for card in cards:
                    alike[sees(card)].append(card)
                seen = sum(len(each) * play(state, cards, each) for each in alike.values())
                known[key] = (1 - chance) * blind + chance * seen / len(cards)
        return known[key]

    return play(game.start(), cards, cards)


def near(number):
    return pytest.approx(float(number), rel=1e-12, abs=1e-12)


def tiny(text):
    """A shoe of these cards, and the cards themselves."""
    words = text.split()
    cards = tuple(map(Card if words[0][-1] in "shcd" else Rank.parse, words))
    return Shoe(Counter(words)), cards


def assert_glimpses_equal_brute_force(game, shoe, cards, chances=(1, Fraction(1, 4))):
    for sees, tells in SIGHTS.items():
        for chance in chances:
            expected = brute(game, cards, tells, chance, put_back=shoe.is_infinite)
            assert glimpse_ev(game, shoe, sees=sees, chance=chance) == near(expected)


def assert_returns_equal_brute_force(game, shoe, cards):
    wagers, ranges = game.wagers(), return_range(game, shoe)
    main = next(iter(wagers))

    def own(name, ending):
        if name == main:
            return walk.net({main: wagers[main]}, ending)
        return wagers[name].pays[ending.outcome]

    assert list(ranges["wager"]) == list(wagers)
    for name, least, most in ranges.itertuples(index=False):
        assert most == near(1 + brute(game, cards, net=lambda e, name=name: own(name, e)))
        assert least == near(1 - brute(game, cards, net=lambda e, name=name: -own(name, e)))
    for cap, edge in payout_caps(game, [0, 1.5], shoe).itertuples(index=False):

        def capped(ending, cap=cap):
            sides = walk.net(wagers, ending) - own(main, ending)
            return min(own(main, ending), Fraction(cap)) + sides

        assert edge == near(-brute(game, cards, net=capped))


SHIPPED = [
    (SHORT_TIE, "2 8 8 J A A"),
    slow(RIPPLE, "2 3 3 8 K"),
    (RedDog(), "2 2 5 9 J J K"),
    (CasinoWar(), "2 2 2 9 J J K"),
    (DragonTiger(), "2s 2s 7h Jd Kc"),
    slow(RideTheBus(), "2s 7h 7c Jd As"),
    (HiLo(calls=2, skips=1), "2 8 8 K A"),
    slow(CardSharks(), "2 2 2 8 8 8 K K K"),
    slow(CatchAWave(), "2 2 3 3 8 K K K"),
    slow(CatchAWave(wave_cards=4, dealer_face_up=False), "2 3 8 J A"),
    slow(CatchAWave(wave_cards=4, dealer_tie="redraw"), "2 2 2 8 K K A"),
]


@pytest.mark.parametrize(("game", "cards"), SHIPPED, ids=lambda each: type(each).__name__)
def test_a_shipped_game_equals_brute_force(game, cards):
    assert_glimpses_equal_brute_force(game, *tiny(cards), chances=[Fraction(1, 4)])
    assert_returns_equal_brute_force(game, *tiny(cards))


@pytest.mark.slow
@examples(25)
@given(tables(sharks() | waves(any_dealer=True), most=7))
def test_random_rules_equal_brute_force(table):
    game, shoe = table
    assert_glimpses_equal_brute_force(game, shoe, walk.ranks_of(shoe))
    assert_returns_equal_brute_force(game, shoe, walk.ranks_of(shoe))


LAYOUTS = {
    "lattice": lambda flow, stock: LatticeEngine(flow.with_tails, stock),
    "sparse": SparseEngine,
    "sparse to the tails": lambda flow, stock: CutEngine(
        SparseEngine(flow.with_tails, stock, walks_tails=False)
    ),
}


@examples(50)
@given(randoms, st.sampled_from(["dcd", "cdcd", "dccdcd", "ddcdd", "dcdc"]), shoes(4, 6))
def test_a_random_game_equals_brute_force_in_each_layout(random, levels, shoe):
    game, cards = scripted(random, levels), walk.ranks_of(shoe)
    for engine_for in LAYOUTS.values():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(passes, "engine_for", engine_for)
            assert_glimpses_equal_brute_force(game, shoe, cards, [Fraction(2, 3)])
    assert_returns_equal_brute_force(game, shoe, cards)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_hands_first_choice_is_blind_and_a_run_of_draws_is_glimpsed(layout, monkeypatch):
    monkeypatch.setattr(passes, "engine_for", LAYOUTS[layout])
    for game, text in (RideTheBus(), "2s 7h Jd As"), (CasinoWar(), "2 2 9 K K"):
        shoe, cards = tiny(text)
        assert glimpse_ev(game, shoe) == near(brute(game, cards, chance=1))


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_shoe_that_runs_out_at_a_choice_leaves_nothing_to_glimpse(layout, monkeypatch):
    monkeypatch.setattr(passes, "engine_for", LAYOUTS[layout])
    game = CatchAWave(wave_cards=3, wave_pays=0, dealer_tie="push")
    for cards in ("2 3 K A", "3 3 8 K A"):
        assert_glimpses_equal_brute_force(game, *tiny(cards), [Fraction(1, 2)])


@pytest.mark.slow
@examples(20)
@given(randoms, st.sampled_from(["dcd", "cdcd", "dccd"]), st.integers(0, 2))
def test_suits_and_jokers_equal_brute_force(random, levels, jokers):
    game, some = scripted(random, levels, suits=True, jokers=True), random.sample(walk.DECK, 6)
    cards = (*some, *[JOKER] * jokers)
    shoe = Shoe(Counter(map(str, cards)))
    assert_glimpses_equal_brute_force(game, shoe, cards)
    assert_returns_equal_brute_force(game, shoe, cards)
    every = walk.DECK + (JOKER,) * jokers
    assert_glimpses_equal_brute_force(game, Shoe.infinite(jokers=jokers), every, [Fraction(1, 3)])


@pytest.mark.slow
def test_an_infinite_shoe_equals_brute_force():
    game = replace(RIPPLE, wave_cards=3, dealer_cards=3)
    found = glimpse_ev(game, Shoe.infinite(), sees="paint", chance=0.25)
    assert found == near(brute(game, tuple(Rank), is_paint, 0.25, put_back=True))


@pytest.mark.slow
def test_an_endless_dealer_on_an_infinite_shoe_is_the_limit_of_many_decks():
    many = glimpse_ev(RIPPLE, Shoe.decks(1000), sees="paint")
    assert glimpse_ev(RIPPLE, Shoe.infinite(), sees="paint") == pytest.approx(many, abs=1e-4)


@pytest.mark.slow
def test_a_long_game_equals_brute_force(monkeypatch):
    game, (shoe, cards) = Blackjack(), tiny("5 6 9 9 A A" + " 10 K" * 14)
    expected = near(brute(game, cards, is_paint, 0.5))
    assert glimpse_ev(game, shoe, sees="paint", chance=0.5) == expected
    positions = passes.Positions

    def refusing_a_walk(*given, ends, unlisted):
        if not ends:
            raise TooLargeError
        return positions(*given, ends=ends, unlisted=unlisted)

    monkeypatch.setattr(passes, "Positions", refusing_a_walk)
    cut = glimpse_ev(game, shoe, sees="paint", chance=0.5)
    assert cut == pytest.approx(expected.expected, abs=1e-7)


@pytest.mark.parametrize(
    ("game", "sees", "chance", "per_cent"),
    [
        slow(CardSharks(), "card", 1, 215.9157),
        slow(CardSharks(), "paint", 1, 53.8542),
        (CardSharks(), "paint", 0.05, 0.8943),
        slow(CatchAWave(), "card", 1, 410.6002),
        slow(CatchAWave(), "paint", 1, 57.7185),
        slow(CatchAWave(), "paint", 0.05, 1.6552),
    ],
)
def test_the_figures_of_a_separate_program(game, sees, chance, per_cent):
    assert round(100 * glimpse_ev(game, sees=sees, chance=chance), 4) == per_cent


@pytest.mark.parametrize(
    ("game", "error"),
    [(SHORT_TIE, 1e-12), slow(RIPPLE, 1e-7), slow(NoShortcut(wave_cards=3), 2e-7)],
)
def test_no_glimpse_gives_best_plays_ev(game, error):
    ev = solve(game, exact=False).ev
    assert glimpse_ev(game, chance=0) == ev
    assert glimpse_ev(game, sees=lambda card: "nothing") == pytest.approx(ev, abs=error)


@pytest.mark.parametrize(
    ("game", "cards"),
    [
        (CardSharks(levels=(2,), pays=(0.5,), switch=(False,)), "2 2 2 2 5 5 8 8 8 8 J J K"),
        slow(replace(RIPPLE, wave_pays=0), "2 7 7 7 7 8 8 8 8 J K"),
        slow(RideTheBus(returns=(1, 1, 2, 3)), "2s 2h 2c 2d 7h 7c Jd Kc As"),
    ],
)
def test_protection_equals_brute_force(game, cards):
    shoe, cards = tiny(cards)
    *glimpses, short = protection(game, shoe).itertuples(index=False)
    sights = [str, is_paint, lambda card: card.is_red][: 2 + shoe.knows_suits]
    assert any(row.break_even > 0 for row in glimpses)
    for row, sees in zip(glimpses, sights, strict=True):
        ev_at = cache(lambda chance, sees=sees: brute(game, cards, sees, chance))
        assert row.ev == near(ev_at(1))
        if isnan(row.break_even):
            assert ev_at(1) < 0
        else:
            digits, power = f"{row.break_even:.2e}".split("e")
            low, high = ((Fraction(digits) + Fraction(n, 200)) / 10 ** -int(power) for n in (-1, 1))
            assert float(f"{digits}e{power}") == row.break_even
            assert ev_at(low) <= 0 <= ev_at(high)
    fours = [rank for rank in Rank if shoe.count(rank) == 4]
    evs = {rank: brute(game, tuple(card for card in cards if card != rank)) for rank in fours}
    worst = max(evs, key=evs.get)
    assert (short.threat, short.ev) == (f"Shoe lacks four {worst}s", near(evs[worst]))
    assert isnan(short.break_even)


def test_break_even_is_0_for_a_player_who_leads_and_nan_where_no_glimpse_is_enough():
    assert list(protection(replace(SHORT, pays=(1, 9)), Shoe.decks(1))["break_even"][:2]) == [0, 0]
    war = protection(CasinoWar())
    assert war["break_even"].isna().all()
    assert solve(CasinoWar()).ev < war["ev"][0] < 0


def test_a_break_even_share_is_printed_with_its_three_figures_alone():
    assert [line.split()[-2] for line in plain_text(protection(RedDog())).splitlines()[1:3]] == [
        "8.31",
        "44.8",
    ]


def test_a_shoe_that_cannot_lose_four_cards_has_no_such_row():
    for shoe in (Shoe.infinite(), tiny("2 2 2 2 K")[0], tiny("2 2 9 9 K K")[0]):
        assert list(protection(RedDog(), shoe)["threat"]) == ["Sees the next card", "Sees paint"]


def test_a_game_with_no_choice_gains_nothing_and_says_so():
    ev, glimpses = solve(DragonTiger()).ev, protection(DragonTiger())[:3]
    assert [glimpse_ev(DragonTiger()), *glimpses["ev"]] == [near(ev)] * 4
    assert glimpses["threat"].str.contains("no choice").all()


def test_the_function_gets_a_card_only_where_the_rules_look_at_suits():
    for game, kind in (RedDog(), Rank), (RideTheBus(), Card):
        given = []
        glimpse_ev(game, sees=given.append, chance=0)
        assert type(given[0]) is kind


@pytest.mark.slow
def test_the_ranges_and_caps_of_our_games():
    tie = TieBet(non_ace=(1, 2, 3, 4, 5, 8), ace=(2, 5, 6, 8, 15, 25), stake=0)
    ranges = return_range(CardSharks(tie_bet=tie)).set_index("wager")
    assert round(100 * (1 - ranges.loc["tie", "most"]), 3) == 7.840
    assert round(100 * ranges.loc["main", "least"], 3) == 0.151
    capped = payout_caps(CatchAWave(), [3, 6, 3])
    assert list((100 * capped["house_edge"]).round(4)) == [1.6205, 0.3, 1.6205]
    assert (ranges.attrs["kind"], capped.attrs["kind"]) == ("exact", "float")


@pytest.mark.parametrize(
    ("call", "options", "error", "words"),
    [
        (glimpse_ev, {"chance": 5}, ValueError, "from 0 to 1"),
        (glimpse_ev, {"chance": -0.1}, ValueError, "from 0 to 1"),
        (glimpse_ev, {"chance": float("nan")}, ValueError, "from 0 to 1"),
        (glimpse_ev, {"chance": "5 %"}, TypeError, "a number"),
        (glimpse_ev, {"sees": "suit"}, ValueError, "'card', 'paint' or a function"),
        (glimpse_ev, {"sees": 8}, TypeError, "'card', 'paint' or a function"),
        (glimpse_ev, {"sees": lambda card: card.is_red}, ValueError, "on the 2 .*given a Rank"),
        (glimpse_ev, {"sees": lambda card: [card]}, ValueError, "a plain value"),
        (glimpse_ev, {"sees": lambda card: card in {"J", "Q"}}, ValueError, "use a tuple"),
        (glimpse_ev, {"shoe": Shoe({"K": 1})}, ValueError, "too short"),
        (protection, {"shoe": Shoe.decks(1, jokers=1)}, ValueError, "joker"),
        (return_range, {"shoe": 6}, TypeError, "must be a Shoe"),
        (payout_caps, {"caps": [2, -1]}, ValueError, "a cap must be from 0"),
        (payout_caps, {"caps": 3}, TypeError, "a list"),
        (payout_caps, {"caps": []}, ValueError, "empty"),
    ],
)
def test_bad_input_is_refused(call, options, error, words):
    with pytest.raises(error, match=words):
        call(RedDog(), **options)
