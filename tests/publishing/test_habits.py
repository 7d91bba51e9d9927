"""A habit is printed only where it helps, and the edge beside a strategy is that strategy's."""

import re

import pytest

from analyzer import (
    CardSharks,
    CatchAWave,
    Shoe,
    TieBet,
    evaluate,
    published_strategy,
    report,
    simple_chart,
    solve,
    strategy_card,
    to_markdown,
)
from analyzer.strategies import habits

EIGHT = "On an 8, call the side with more cards left"
TIE = TieBet(non_ace=(1, 2, 3, 4, 5, 8), ace=(2, 5, 6, 8, 15, 25))
SHORT, DECK = {"levels": (3,), "pays": (2,)}, Shoe.decks(1)


@pytest.fixture
def card(tmp_path):
    return lambda *given: strategy_card(*given, out=tmp_path / "a.svg").read_text("utf-8")


@pytest.fixture
def page(tmp_path):
    def written(*given):
        return report(*given, out=tmp_path / "a.html", hands=10, exact=False).read_text("utf-8")

    return written


@pytest.mark.slow
def test_the_rule_for_an_8_is_not_printed_with_a_tie_bet(card, page):
    game = CardSharks(tie_bet=TIE)
    best, drawn = solve(game, exact=False).strategy, card(game)
    for text in (repr(best), best._repr_html_(), to_markdown(best), drawn, page(game)):
        assert EIGHT not in text
    assert "House edge 9.6809 % by this card" in drawn
    assert "Hi/Low" not in drawn


@pytest.mark.slow
def test_the_card_prices_the_rule_that_it_shows(card):
    drawn = card(CardSharks())
    assert EIGHT in drawn
    assert "House edge 1.7776 % by this card" in drawn


@pytest.mark.slow
def test_the_report_prices_the_chart_and_the_rule_apart(page):
    text = page(CardSharks())
    plain, helped = text.split("Simple chart with a habit: house edge 1.7776 %")
    assert "1.8345 %" in plain
    assert (EIGHT in plain, EIGHT in helped) == (False, True)
    shown = re.findall(r">(Hi|Low|Keep|Switch|Hi/Low)</td>", plain)
    assert shown == simple_chart(CardSharks()).table().to_numpy().ravel().tolist()


def test_a_short_games_card_and_report_price_the_rule_that_they_show(card, page):
    game = CardSharks(levels=(2,), pays=(0.5,), switch=(False,))
    by_chart, by_rule = (
        f"{float(100 * evaluate(game, strategy, DECK).house_edge):.4f} %"
        for strategy in (simple_chart(game, DECK), published_strategy(game))
    )
    assert by_chart != by_rule
    drawn = card(game, DECK)
    assert EIGHT in drawn
    assert f"House edge {by_rule} by this card" in drawn
    plain, helped = page(game, DECK).split(f"Simple chart with a habit: house edge {by_rule}")
    assert by_chart in plain
    assert (EIGHT in plain, EIGHT in helped) == (False, True)


def test_a_cell_with_no_habit_shows_the_play_that_was_priced(card, page):
    game = CatchAWave(wave_cards=3)
    assert "/" in repr(solve(game, DECK, exact=False).strategy)
    edge = evaluate(game, simple_chart(game, DECK), DECK, exact=False).house_edge
    for text in (card(game, DECK), page(game, DECK)):
        assert f"{abs(edge) * 100:.4f} %" in text
        assert "more than one play" not in text
        assert not re.search(r"(Hi|Low|H|L)/(Low|Stay|L|S)\b(?![+/=\w])\s*(<|-->)", text)


class Superstitious(CardSharks):
    def pocket_habits(self):
        ((sentence, wise),) = super().pocket_habits().items()
        return {
            "Defy the odds.": lambda at: {"Hi": "Low", "Low": "Hi"}.get(wise(at)),
            sentence: wise,
            "Say it again.": wise,
        }


def test_of_several_habits_only_those_that_help_are_printed(card, page):
    game = Superstitious(**SHORT)
    for text in (repr(solve(game, DECK).strategy), card(game, DECK), page(game, DECK)):
        assert EIGHT in text
        assert "Defy" not in text
        assert "Say it again" not in text


def test_a_habit_that_gains_nothing_is_not_printed(card):
    assert EIGHT not in card(CardSharks(**SHORT), Shoe.infinite())


def test_a_habit_that_is_too_long_to_price_is_not_printed(monkeypatch):
    monkeypatch.setattr(habits, "MOST_HANDS", 10)
    assert solve(CardSharks(**SHORT), DECK).strategy.notes()[-1].startswith("Where a cell")
