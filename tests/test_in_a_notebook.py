"""What a notebook shows of long work, and of a return table."""

import io
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from threading import Event

import pandas as pd
import pytest

from analyzer import CardSharks, Shoe, audit, count_study, deal_hands, simple_chart, simulate, solve
from analyzer.results import simulation
from analyzer.studies.counting.dealing import Dealer
from analyzer.support.work import tracked

SMALL = CardSharks(levels=(2,), pays=(1,), switch=(False,))
DECK = Shoe.decks(1)

START = """
from analyzer import CardSharks, Shoe, count_study
from analyzer.studies.counting.dealing import Dealer
from analyzer.support.progress import announce
game, deal = CardSharks(levels=(1,), pays=(1,), switch=(False,)), Dealer.deal
Dealer.deal = lambda *given: announce("compiling") or deal(*given)
"""
STUDY = "count_study(game, Shoe.decks(1), shoes=1, seed=1, workers=1, progress={});"


@pytest.mark.slow
def test_a_kernel_shows_progress_at_once_never_in_red_and_only_if_it_is_wanted():
    nbclient, nbformat, _ = map(pytest.importorskip, ("nbclient", "nbformat", "ipykernel"))
    shown = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, cell, index):
            if message["msg_type"] == "display_data":
                shown.append((index, message["content"]["data"]["text/plain"]))
            return super().process_message(message, cell, index)

    sources = START, STUDY.format(False), STUDY.format(True)
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    _, silent, watched = Client(book).execute().cells
    assert silent.outputs == []
    ((cell, first_drawn),) = shown
    assert (cell, "0/1 shoes" in first_drawn) == (2, True)
    bar, notice = watched.outputs
    assert (bar.data, notice.name, notice.text.strip()) == (
        {"text/plain": ""},
        "stdout",
        "compiling",
    )


def test_a_bar_comes_while_the_first_item_is_still_awaited(monkeypatch):
    drawn = Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "0/1 shoes" in text:
                drawn.set()

    monkeypatch.setattr(sys, "stderr", Terminal())
    assert list(tracked(map(drawn.wait, [30]), 1, "shoes", True)) == [True]


def test_a_resumed_studys_bar_says_how_many_shoes_were_kept(monkeypatch):
    count_study(SMALL, DECK, shoes=2, seed=1, workers=1, path="s.db")
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    count_study(SMALL, DECK, shoes=5, seed=1, workers=1, path="s.db")
    assert "2/5 shoes, 2 kept from before" in terminal.getvalue()


def test_an_audit_shows_its_ledger_and_its_findings_as_tables():
    hands = deal_hands(SMALL, simple_chart(SMALL), DECK, hands=20, seed=1).assign(patron="<b>")
    hands.loc[0, "net"] += 5
    ledger, findings = re.findall("(?s)<table.*?</table>", audit(SMALL, hands)._repr_html_())
    assert f">{hands['net'].sum():+.2f}<" in ledger
    cells = re.findall("<td.*?>(.*?)</td>", findings)
    assert cells[:2] == ["Did any hand break the rules?", "Flagged"]
    assert "&lt;b&gt;: Do the bets follow the cards left?" in cells


def test_a_simulation_counts_to_the_hands_asked_for(monkeypatch):
    counts, hands = [], simulation.BLOCK + 5
    monkeypatch.setattr(
        simulation, "progress_bar", lambda n, *_: counts.append(n) or nullcontext(counts.append)
    )
    simulate(SMALL, simple_chart(SMALL), hands=hands, seed=1)
    assert counts == [hands, simulation.BLOCK, hands]


@pytest.mark.parametrize(
    ("path", "words"), [("s.db", r"Saved 3 of 5 shoes in .*s\.db"), (None, "No shoes are saved")]
)
def test_an_interrupted_study_says_how_many_shoes_it_saved(monkeypatch, path, words):
    def deal(self, number, deal=Dealer.deal):
        if number == 3:
            raise KeyboardInterrupt
        return deal(self, number)

    monkeypatch.setattr(Dealer, "deal", deal)
    count_study(SMALL, DECK, shoes=2, seed=1, workers=1, path=path)
    with pytest.raises(KeyboardInterrupt, match=words):
        count_study(SMALL, DECK, shoes=5, seed=1, workers=1, path=path)


@pytest.mark.parametrize("exact", [False, True])
def test_a_return_tables_total_is_blank_where_it_has_no_figure(exact):
    table = solve(SMALL, DECK).return_table(exact=exact)
    table.loc[0, "outcome"] = "None"
    cells = re.findall("<td>(.*)</td>", table._repr_html_())
    assert (cells[0], cells[-6], cells[-5], cells[-2]) == ("None", "Total", "", "")
    assert type(table) is pd.DataFrame
    assert pd.isna(table["pays"].iloc[-1])
    rounded = table.round(4), table.round({"return": 2})
    for part in (*rounded, table[-1:], table.tail(2)[["pays"]], table[1:].round(3).iloc[:, 1:]):
        cells = re.findall("<td>(.*)</td>", part._repr_html_())
        assert "" in cells
        assert not {"NaN", "None"} & {*cells[1:]}


def test_a_studys_warning_points_at_its_caller():
    Path("s.db").touch()
    with pytest.warns(UserWarning, match="is empty") as caught:
        count_study(SMALL, DECK, shoes=1, workers=1, path="s.db")
    assert caught[0].filename == __file__
