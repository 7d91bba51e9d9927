"""What goes into the command as words, and comes out of it as bytes."""

import json
import sys
from pathlib import Path

import pytest

from analyzer import audit, save_rules
from analyzer.__main__ import main
from analyzer.games import DragonTiger
from tests.cases import RIPPLE


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("advise catch-a-wave 3 --dealer 6 --seen K 9", "--seen K,9"),
        ("advise catch-a-wave 3 --dealer 6 --seen=K 9", "--seen K,9"),
        ("advise catch-a-wave --seen K, 9 --dealer 6 3", "--seen K,9"),
        ("advise --seen K 9 catch-a-wave 3 --dealer 6", "--seen K,9"),
        ("advise catch-a-wave 3 --dealer 6 9", "--dealer 6,9"),
        ("advise card-sharks 3 --without K 9", "--without K,9"),
        ("advise card-sharks 3 --decks 4 8", "--decks 4 --decks 8"),
        ("advise card-sharks --set pays=1 3", "--set pays=1,3"),
        ("solve card-sharks --set levels=1 pays=1", "--set levels=1 --set pays=1"),
        ("solve card-sharks --counts 4 4 4", "--counts 4,4"),
        ("compare card-sharks --decks 4 8", "--decks 4 --decks 8"),
        ("compare card-sharks --rules a.toml b.toml", "--rules a.toml --rules b.toml"),
        ("compare catch-a-wave --vary wave_pays=6 6.2", "--vary wave_pays=6,6.2"),
        ("liability card-sharks --limit main=100 tie=25", "--limit main=100 --limit tie=25"),
        ("simulate catch-a-wave --bets 1 2", "--bets 1,2"),
        ("count card-sharks --play-tags 1 0", "--play-tags 1,0"),
        ("play card-sharks --no-browser --chips 1 5", "--chips 1,5"),
    ],
)
def test_a_word_that_may_belong_to_a_list_is_refused(run, line, remedy):
    assert f"If so, write {remedy}. If not" in run(line, 2)


@pytest.mark.parametrize(
    "line",
    [
        "wave.toml 3 Q --decks 1 --dealer 6 --seen K,9",
        "wave.toml --decks 1 3 Q --dealer 6 --seen 'K,9'",
        "--decks 1 --dealer 6 --seen K,9 wave.toml 3 Q",
        "--rules wave.toml --decks 1 --seen K,9 catch-a-wave 3 Q --dealer 6",
        "wave.toml --decks 1 --dealer 6 --seen K,9 --float 3 Q",
        "wave.toml --decks 1 --dealer 6 --seen K,9 -- 3 Q",
    ],
)
def test_words_that_cannot_belong_to_a_list_are_arguments(run, line):
    save_rules(RIPPLE, "wave.toml")
    data = json.loads(run(f"advise --format json {line}"))
    assert (data["hand"], data["dealer"], data["seen"]) == ("3 Q", "6", "K,9")


def test_redirected_output_keeps_its_suits_and_can_be_audited(monkeypatch):
    Path("log.csv").write_text("bet,player,dealer\n25,K♠,4♥\n25,2♦,9♣\n", "utf-8")
    line = "analyzer audit dragon-tiger log.csv --table hands --format csv"
    # Windows opens a redirected output in this code page.
    with Path("hands.csv").open("w", encoding="cp1252") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "argv", line.split())
        patch.setattr(sys, "stdout", file)
        with pytest.raises(SystemExit, match="0"):
            main()
    assert audit(DragonTiger(), "hands.csv").hands()["player"].tolist() == ["K♠", "2♦"]
