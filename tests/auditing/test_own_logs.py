"""The logs that we write carry their shoe and show every round, and older ones still open."""

from pathlib import Path

import pandas as pd
import pytest

from analyzer import CatchAWave, Shoe, audit, deal_hands
from analyzer.auditing.reading.rows import read_log
from analyzer.games import DragonTiger
from analyzer.rules.rulebook import Rulebook
from tests.auditing.test_reading import TIE, WAVE, frame
from tests.cases import RIPPLE
from tests.practice.test_table import bet, new

SAVED = Path(__file__).parent
RULES = Rulebook(RIPPLE)


def dealt(shoe=None, **options):
    return deal_hands(RIPPLE, lambda situation: "Stay", shoe, hands=30, seed=1, **options)


@pytest.mark.parametrize(
    "options", [{}, {"penetration": 0.3}, {"penetration": 0.3, "bets": (1, 2)}]
)
def test_a_dealt_log_shows_every_round_until_some_are_taken_out(options):
    log = dealt(Shoe.decks(2), **options)
    log.to_csv("log.csv")
    for whole in log, "log.csv", pd.read_csv("log.csv"), pd.concat([log, log]), log[::-1]:
        found = read_log(whole, RULES)
        assert (found.has_every_round, found.shoe) == (True, Shoe.decks(2))
    assert read_log(log[::-1], RULES).rows == read_log(log, RULES).rows
    for round_ in range(1, log["round"].max()):
        assert not read_log(log[log["round"] != round_], RULES).has_every_round


@pytest.mark.parametrize(
    "shoe",
    [
        Shoe.decks(1),
        Shoe.decks(4, jokers=1),
        Shoe.infinite(jokers=2),
        Shoe.decks(2, jokers=2).without("Ks Ks 10h"),
        Shoe([1, 0, 2] + [1000] * 10, jokers=1000),
    ],
)
def test_any_shoe_reads_back_from_its_name(shoe):
    assert frame(player=["7 K"], dealt_from=str(shoe)).shoe == shoe


def test_a_session_is_audited_on_its_own_shoe_and_on_no_other():
    table = new(DragonTiger(), shoe=Shoe.decks(4))
    bet(table, 5)
    table.deal()
    log = table.book.table()
    found = audit(DragonTiger(), log)
    assert found.shoe == audit(DragonTiger(), log, Shoe.decks(4)).shoe == Shoe.decks(4)
    assert found.ledger()["expected"] == pytest.approx(-5 * 15 / 207 / 2)  # A tie loses half.
    assert "The shoe is 4 decks, as the log says." in found.log.notes
    with pytest.raises(ValueError, match="from 4 decks, but the shoe given is 8 decks: leave the"):
        audit(DragonTiger(), log, Shoe.decks(8))
    assert audit(DragonTiger(), log, columns={"dealt_from": None}).shoe == Shoe.decks(8)


def test_a_session_names_the_box_that_was_played():
    table = new()
    bet(table, 5, box=1)
    table.deal()
    table.play("Stay")
    assert read_log(table.book.table(), RULES).rows[0].box == "2"


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"dealt_from": ["4 decks", "6 decks"]}, "row 1, dealt_from: it is 6 decks, after 4 decks"),
        ({"dealt_from": ["the red shoe"]}, "is not a shoe.*--column dealt_from="),
        ({"log_format": [3]}, "has format 3, which is newer"),
    ],
)
def test_a_shoe_or_a_format_that_is_in_doubt_is_refused(columns, cause):
    with pytest.raises(ValueError, match=cause):
        frame(TIE, player="7 K", **columns)


def test_a_session_of_each_format_opens():
    """The two samples are one session on one deck, as 0.2.0 and 0.3.0 saved it."""
    old, new = (read_log(SAVED / f"session-format-{n}.csv", WAVE) for n in (1, 2))
    assert (old.rows, len(old.rows), sum(row.net for row in old.rows)) == (new.rows, 8, -100)
    assert (old.shoe, new.shoe) == (CatchAWave().usual_shoe(), Shoe.decks(1))
    assert (old.has_every_round, new.has_every_round) == (False, True)
