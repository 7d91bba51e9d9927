"""Each box's edge, against a walk over every deal of a whole round."""

from collections import Counter
from functools import cache

import pytest

from analyzer import CatchAWave, Shoe
from analyzer.games.catch_a_wave.boxes import box_edges
from tests.oracle import cards_of, deal, dealer, ends, mean

GAME = CatchAWave(wave_cards=3, wave_pays=2)
COUNTS = (0, 2, 0, 0, 3, 0, 3, 2, 0, 0, 2, 0, 0)


def stay(held, up, shoe):
    endings = Counter()
    for more, chance in dealer(up, shoe).items():
        endings[1 if more is None else max(held - more - 1, -1), None] += chance
    return endings


def call(higher, held, card, shoe, right, over):
    def turn(new, rest):
        if new == card or (new > card) != higher:
            return over(-1, rest)
        return over(2, rest) if held == 2 else right(held + 1, new, rest)

    return deal(shoe, turn)


@cache
def alone(held, card, up, shoe):
    """The endings of each play, by whether it calls higher. None is to stay."""

    def right(held, card, rest):
        return max(alone(held, card, up, rest).values(), key=mean)

    calls = {h: call(h, held, card, shoe, right, lambda net, _: ends(net)) for h in (True, False)}
    return {None: stay(held, up, shoe)} | calls


def play(held, card, up, shoe, then):
    """A box plays its best. `then` has its net, or its cards if it stayed, and the shoe."""
    plays = alone(held, card, up, shoe)
    higher = max(plays, key=lambda each: mean(plays[each]))
    if higher is None:
        return then((None, held), shoe)

    def right(held, card, rest):
        return play(held, card, up, rest, then)

    return call(higher, held, card, shoe, right, lambda net, rest: then((net, None), rest))


def true_ev(box):
    """Of two boxes, with the dealer drawing last, as at the table."""

    def round_(up, first, second, shoe):
        def settle(boxes, rest):
            net, held = boxes[box]
            return stay(held, up, rest) if held else ends(net)

        def next_box(one, rest):
            return play(1, second, up, rest, lambda two, left: settle((one, two), left))

        return play(1, first, up, shoe, next_box)

    def first_cards(shoe, *cards):
        if len(cards) == 3:
            return round_(*cards, shoe)
        return deal(shoe, lambda card, rest: first_cards(rest, *cards, card))

    return float(mean(first_cards(cards_of(COUNTS))))


@pytest.mark.slow
def test_two_boxes_have_the_edges_of_a_whole_round():
    edges = box_edges(GAME, Shoe(COUNTS), boxes=2, rounds=1500, seed=1, progress=False)
    first, second, error = true_ev(0), true_ev(1), edges["standard_error"][1]
    assert -edges["house_edge"][0] == pytest.approx(first, abs=1e-12)
    assert abs(edges["house_edge"][1] + second) < 3 * error
    assert second - first > 4 * error  # or the earlier box's draws might have gone unseen


def test_a_seed_fixes_the_figures_and_one_box_gains_nothing():
    one, again = (box_edges(GAME, Shoe(COUNTS), boxes=2, rounds=20, seed=3) for _ in range(2))
    assert one.equals(again)
    assert box_edges(GAME, Shoe(COUNTS), boxes=1, rounds=2)["gain"].tolist() == [pytest.approx(0)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"boxes": 5}, "boxes"),
        ({"rounds": 1}, "rounds"),
        ({"shoe": Shoe.infinite()}, "tell a box nothing"),
        ({"shoe": Shoe(COUNTS), "boxes": 3}, "might run out"),
    ],
)
def test_what_cannot_be_priced_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        box_edges(GAME, **options)
