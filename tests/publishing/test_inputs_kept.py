"""No call writes over a file that it was given, unless the file keeps what it held."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from analyzer import (
    CardSharks,
    PocketStrategy,
    load_chart,
    load_rules,
    load_strategy,
    published_strategy,
    report,
    save_chart,
    save_rules,
    save_strategy,
    strategy_card,
    workbook,
)

GAME = CardSharks(levels=(1,), pays=(1,))
WRITERS = [partial(write, hands=100, exact=False) for write in (report, workbook)]
STRATEGIES = {
    "chart": lambda: published_strategy(GAME).chart,
    "count": lambda: published_strategy(GAME),
    "pocket": lambda: PocketStrategy(GAME, ["Keep.", "Call Hi."]),
}


def is_refused(file, words, call):
    before = file.read_bytes()
    with pytest.raises(ValueError, match=f"{words}.*name another file"):
        call()
    return file.read_bytes() == before


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("sort", STRATEGIES)
def test_a_loaded_strategys_file_is_kept(write, sort):
    file = save_strategy(STRATEGIES[sort](), "a.xlsx")
    loaded = load_strategy(file, GAME)
    assert is_refused(file, "also an input", lambda: write(GAME, strategy=loaded, out=file))


def test_it_is_kept_after_an_edit_and_from_another_folder(monkeypatch):
    file = save_chart(published_strategy(GAME).chart, "a.xlsx").resolve()
    edited = load_chart("a.xlsx", GAME).replace({("Call 1", 8): "Low"})
    Path("other").mkdir()
    monkeypatch.chdir("other")
    write = partial(WRITERS[1], GAME, strategy=edited)
    assert is_refused(file, "also an input", lambda: write(out="../a.xlsx"))
    assert write(out="a.xlsx").exists()


@pytest.mark.parametrize("write", [*WRITERS, strategy_card])
def test_a_file_of_rules_is_kept(write):
    file = save_rules(CardSharks(pays=(1, 4)), "rules.toml")
    game = replace(load_rules(file), tie_wins=True)
    assert is_refused(file, "holds rules for Card Sharks", lambda: write(game, out=file))


@pytest.mark.parametrize("write", WRITERS)
def test_an_empty_file_and_an_earlier_report_are_replaced(write):
    Path("out").touch()
    first = write(GAME, out="out", title="First").read_bytes()
    assert write(GAME, out="out", title="Second").read_bytes() not in (first, b"")


def test_an_edited_chart_is_saved_under_its_own_name():
    file = save_chart(published_strategy(GAME).chart, "a.xlsx")
    save_chart(load_chart(file, GAME).replace({("Call 1", 8): "Low"}), file)
    assert load_chart(file, GAME)["Call 1", 8] == "Low"


def test_a_counts_chart_does_not_replace_the_count():
    file = save_strategy(published_strategy(GAME), "a.csv")
    count = load_strategy(file, GAME)
    assert is_refused(file, "holds the count", lambda: save_chart(count.chart, file))
    assert load_strategy(save_strategy(count, file), GAME).tags == count.tags
