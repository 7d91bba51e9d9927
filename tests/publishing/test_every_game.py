"""Every shipped game goes through every output, which works or says why it can't."""

import html
import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import analyzer
from analyzer import Risk, Shoe, advise, evaluate, report, simple_chart, solve
from analyzer.games import SHIPPED, CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.practice.standing import shoe_notes, standing
from analyzer.practice.table import Table
from tests.cases import RIPPLE
from tests.practice.practising import dealt

SMALL = {"catch-a-wave": RIPPLE, "hilo": HiLo(calls=3)}
GAMES = {name: SMALL.get(name) or kind() for name, kind in SHIPPED.items()}
GAMES["capped"] = HiLo(calls=2, cap=5, skips=1)

NO_CHOICE = "errors", "pocket", "card", "advise", "--table strategy", "--table play-values"
REFUSED = {
    "dragon-tiger": dict.fromkeys(NO_CHOICE, "no choice"),
    "hilo": {"pocket": "same value", "card": "same value", "count": "nothing to count"},
    "capped": {"count": "nothing to count"},
}
HANDS = {"catch-a-wave": "3 --dealer 6", "red-dog": "5 J", "casino-war": "8 --dealer 8"}


def text_of(page):
    return html.unescape(re.sub("<[^>]+>", " ", Path(page).read_text("utf-8")))


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_command_answers_or_says_why_not(run, name):
    file = analyzer.save_rules(GAMES[name], "game.toml")
    assert analyzer.load_rules(file) == GAMES[name]
    shoe = "--decks 1" if name == "catch-a-wave" else ""  # its usual shoe takes seconds a solve
    printing = [
        *(f"solve --table {t}" for t in ("returns", "strategy", "play-values", "opening-values")),
        "evaluate",
        "errors --strategy simple",
        "pocket --lines 5",
        f"advise {HANDS.get(name, '8h')}",
        "simulate --hands 1000",
        "compare",
        "liability --limit 10",
        "protection --caps 2",
        "count --shoes 1 --penetration 0.2",
    ]
    lines = [
        f"{line} --format {f}" for line in printing for f in ("text", "markdown", "json", "csv")
    ]
    lines += ["card --out card.png", "card --out chart.csv"]
    lines += [f"report --hands 1000 --out report.{ending}" for ending in ("html", "xlsx")]
    for line in lines:
        reasons = [why for part, why in REFUSED.get(name, {}).items() if part in line]
        if "chart.csv" in line and name == "hilo":  # a chart to edit is still of use
            reasons = []
        command, _, options = line.partition(" ")
        said = run(f"{command} {file} {shoe} {options}", 2 if reasons else 0)
        assert all(why in said for why in reasons), line
        if not reasons and line.endswith("json"):
            assert json.loads(said)["game"] == GAMES[name].name
        elif not line.endswith("csv"):
            assert not re.search(r"\b(nan|inf|None)\b|uited\\?_tie", said), line
    page = text_of("report.html").partition("To remake")[0]
    assert not re.search(r"\b(nan|inf|None)\b|uited_tie", page)
    if name != "dragon-tiger":
        chart = simple_chart(GAMES[name], Shoe.decks(1) if shoe else None)
        assert analyzer.load_chart("chart.csv", GAMES[name]) == chart


def test_pays_are_odds_beside_the_stake(run):
    page = text_of(report(CasinoWar(), out="war.html", hands=100))
    assert re.search(r"Win the war +1 to 2 +2 ", page)
    assert re.search(r"Spread of 4 or more +1 to 1 +2 ", run("solve red-dog"))


def test_a_wager_goes_by_its_title(run):
    assert "Dragon bet" in text_of(report(DragonTiger(), out="dragon.html", hands=100))
    assert "Dragon bet" in run("solve dragon-tiger")
    assert re.search(r"^ *Dragon +1 ", repr(solve(DragonTiger())), re.MULTILINE)


def test_a_long_run_of_pays_is_grouped_in_print(run):
    game = HiLo(calls=3)
    bold = simple_chart(game)
    bold = bold.replace({cell: bold[1, cell[-1]] for cell in bold})  # never cashes out
    found = evaluate(game, bold)
    whole, short = (found.return_table(exact=True, grouped=g) for g in (False, True))
    assert len(found.distribution) == len(whole) - 1 > 100 > 15 > len(short)
    assert short["return"].iloc[:-1].sum() == Fraction(-1, 100)
    (band,) = short[short["outcome"].str.contains(r"from 2\.")].to_dict("records")
    assert band["probability"] == sum(p for pay, p in found.distribution.items() if 2 <= pay < 5)
    analyzer.save_chart(bold, "bold.csv")
    assert run("evaluate hilo --set calls=3 --strategy bold.csv").count("\n") < 30

    risk = Risk(found)
    assert risk.return_bands([3])["low"][0] >= 0
    assert risk.after(2).eval("net * probability").sum() == pytest.approx(-0.02)


def test_a_strategy_says_when_there_is_none_to_learn():
    assert "no choice" in repr(solve(DragonTiger()).strategy)
    assert "same value" in repr(solve(HiLo(calls=2)).strategy)
    assert repr(solve(RedDog()).strategy).startswith("Best play:")
    assert "same value" in text_of(report(HiLo(calls=2), out="hilo.html", hands=100))


def test_a_sparse_chart_is_set_in_strips():
    chart = simple_chart(RideTheBus())
    rows = [cells for panel in chart.grid.panels() for _, cells in panel.rows]
    assert [len(cells) for cells in rows] == [1, 13, 13, 1]
    assert {cell for cells in rows for cell in cells} == set(chart)


def test_advice():
    assert advise(RedDog(), "5 J").values["Stand"] == Fraction(2 * 5 * 32, 414) - 1
    assert advise(HiLo(calls=2), "2 9").values["Cash out"] == Fraction(99 * 13, 1200) - 1
    with pytest.raises(ValueError, match="write the play"):
        advise(HiLo(calls=2), "2 2")


@pytest.mark.parametrize("shoe", [Shoe([4] * 13), Shoe.decks(1), Shoe.infinite()], ids=range(3))
def test_the_code_to_remake_keeps_the_shoe(shoe):
    code = re.search("shoe = (.*)", text_of(report(RedDog(), shoe, out="dog.html", hands=100)))
    again = eval(code[1])
    assert (again, again.knows_suits) == (shoe, shoe.knows_suits)


def test_the_practice_table_pays_a_raise():
    game = replace(RedDog(), spread_pays=(3,))
    table = Table(game, Shoe.decks(1), bankroll=1000, chips=[5], minimum=1, maximum=9, seed=1)
    raised = set()
    for _ in range(30):
        table.touch(0, "main")
        table.deal()
        if table.playing:
            table.play("Raise")
            first, second, third = (card.rank for card in dealt(table))
            assert table.won == (30 if min(first, second) < third < max(first, second) else -10)
            raised.add(table.won)
    assert raised == {30, -10}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_hand_ends_within_what_the_practice_table_said_of_it(name):
    shoe = Shoe.decks(2)
    limits = {"bankroll": 10**4, "chips": [100], "minimum": 1, "maximum": 100}
    table = Table(GAMES[name], shoe, seed=1, penetration=0.3, count={"2": 1, "A": -1}, **limits)
    table.ask_edge()
    for _ in range(20):
        table.touch(0, "main")
        table.deal()
        said = []
        while table.playing:
            said.append(dict(standing(table)))
            table.play(list(table.advice.values)[len(dealt(table)) % 2])
        assert not re.search(r"\b(nan|inf|None)\b|_", str([said, shoe_notes(table)]))
        for rows in said:
            assert round(table.won, 2) <= Fraction(rows["Can still win"].replace(",", ""))
