"""An audit as it is handed over: its page, its plots, and the `audit` command's formats."""

import csv
import json
import re
from base64 import b64decode
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

from analyzer import CatchAWave, Shoe, audit, deal_hands, save_rules, simple_chart
from analyzer.publishing.plots import plot_bets, plot_ledger
from tests import casino
from tests.cases import RIPPLE, SHORT_TIE

DECK = Shoe.decks(1)
WAVE = "catch-a-wave --set wave_cards=4 --set wave_pays=2 --decks 1"
LOG = """Table 7

shoe;bet;player;dealer;plays;net;=note
1;$25;J 9 10;A;Low Low;(25);=1+1
1;$25;K 3 J 7;K;Low Hi Low;75;ok
1;$10;2 9;8;Low;-10;ok
"""


@pytest.fixture
def log():
    Path("log.csv").write_text(LOG)
    return Path("log.csv")


def plots_in(page):
    return [b64decode(code).decode() for code in re.findall(r'src="[^"]*base64,([^"]*)"', page)]


def test_the_command_gives_the_librarys_audit_in_every_format(run, log):
    found = audit(RIPPLE, log, DECK)
    assert found.hands()["fault"].astype(bool).tolist() == [False, True, False]
    text = run(f"audit {WAVE} log.csv")
    assert all(detail in text for detail in (*found.findings()["detail"], *found.notes()))
    assert re.search(r"log.csv, row 5 +K 3 J 7 +K +Low Hi Low +The net is 75", text)
    assert "### The dearest mistakes" in run(f"audit {WAVE} log.csv --format markdown")
    data = json.loads(run(f"audit {WAVE} log.csv --format json"))
    assert [each["flagged"] for each in data["findings"]] == [True] + [False] * 5
    assert (data["ledger"]["net"], data["ledger"]["not_split"]) == (40, 75)
    assert data["expected_win"] == {"mean": found.expected_win.mean, "standard_error": None}
    assert (data["faults"][0]["place"], data["mistakes"][0]["play"]) == ("log.csv, row 5", "Low")


def test_each_table_as_csv_in_which_a_logs_text_stays_text(run, log):
    def rows(table):
        printed = run(f"audit {WAVE} log.csv --format csv --table {table}")
        return list(csv.DictReader(printed.splitlines()))

    first = rows("hands")[0]
    assert (first["'=note"], float(first["bet"]), float(first["net"])) == ("'=1+1", 25, -25)
    assert [len(rows(name)) for name in ("findings", "faults", "rounds")] == [6, 1, 3]
    assert float(rows("ledger")[0]["net"]) == 40


def test_the_page_holds_the_audit_and_nothing_from_elsewhere(run, log):
    assert run(f"audit {WAVE} log.csv --out page.html").endswith("Wrote page.html\n")
    found, page = audit(RIPPLE, log, DECK), Path("page.html").read_text("utf-8")
    text = unescape(page).replace("\N{NO-BREAK SPACE}", " ")
    said = *found.findings()["detail"], *found.notes(), found.hands()["fault"][1]
    assert all(sentence in text for sentence in said)
    assert re.findall('verdict">([^<]*)', text) == ["Flagged"] + ["Can't tell"] * 5
    ledger, bets = plots_in(page)
    assert ("The running ledger" in ledger, "against its edge" in bets) == (True, True)
    assert not re.search("https?:|<script|<link", page)


def test_a_logs_text_stays_text_in_the_page_and_long_lists_say_that_they_are_cut():
    labels = [f"<img src={n}>" for n in range(101)]
    log = pd.DataFrame({"player": "J 9 10", "dealer": "A", "net": 7}, labels)
    audit(RIPPLE, log, DECK, out="page.html")
    page = Path("page.html").read_text("utf-8")
    assert ("<img src=0" in page, page.count("<li><b>the log, row &lt;img")) == (False, 100)
    assert "the first 100 of 101 faults" in page
    assert len(plots_in(page)) == 1


def test_a_side_bet_has_its_own_plot():
    log = deal_hands(SHORT_TIE, simple_chart(SHORT_TIE, DECK), DECK, hands=9, penetration=0.5)
    audit(SHORT_TIE, log.assign(bet_tie=1).drop(columns="net"), DECK, out="page.html")
    assert "Tie bet against its edge" in plots_in(Path("page.html").read_text("utf-8"))[2]


def test_the_plots_of_a_long_log_end_on_its_totals_and_average_every_round():
    rounds = pd.DataFrame({"expected": [-1.0] * 5000, "mistakes": -2.0, "net": 4.0})
    lines = plot_ledger(rounds).axes[0].lines[:3]
    assert [list(line.get_xydata()[-1]) for line in lines] == [
        [5000, total] for total in (-5000, -15_000, 20_000)
    ]
    edges = pd.Series(range(5000)) / 5000
    dots, means = plot_bets(edges, 1.0 + 7 * (edges >= 0.9), "").axes[0].lines[:2]
    assert (len(dots.get_xdata()), list(means.get_ydata())) == (2000, [1] * 9 + [8])


def test_a_page_replaces_no_input_and_is_refused_before_the_log_is_read(run, log):
    log.rename("log.html")
    with pytest.raises(ValueError, match="also an input"):
        audit(RIPPLE, "log.html", out="log.html")
    save_rules(RIPPLE, "rules.html")
    assert "also an input" in run("audit catch-a-wave none --rules rules.html --out rules.html", 2)
    assert "saved as .html" in run("audit catch-a-wave none.csv --out page.pdf", 2)
    assert "there is no file none.csv" in run("audit catch-a-wave none.csv", 2)
    assert Path("log.html").read_text() == LOG


def words_of(page):
    """A page's text, as a reader sees it."""
    text = re.sub("<style.*</style>|<[^>]*>", "", Path(page).read_text("utf-8"), flags=re.DOTALL)
    return unescape(text).replace("\N{NO-BREAK SPACE}", " ")


def test_the_command_is_told_what_a_column_is_and_keeps_the_order_of_the_cards(run):
    Path("log.csv").write_text("Table,a=b,Third,First,Second,dealer\n7,25,10,J,9,A\n")
    cards = "--column First=player --column Second=player --column Third=player"
    line = f"audit {WAVE} log.csv {cards} --column a=b=bet --column Table= --format json"
    data = json.loads(run(line))
    assert (data["ledger"]["net"], data["faults"]) == (-25, [])
    assert "--column Amt=bet" in run(f"audit {WAVE} log.csv --column Table", 2)
    assert "'Table' twice" in run(f"audit {WAVE} log.csv --column Table= --column Table=bet", 2)


def test_faults_are_given_by_cause_with_their_rows_and_money(run, log):
    (cause,) = json.loads(run(f"audit {WAVE} log.csv --format json --out page.html"))["causes"]
    assert (cause["rows"], cause["overpaid"], cause["underpaid"]) == ([5], 25, 0)
    page = words_of("page.html")
    assert "1 hand, overpaid by 25 in all. Row 5." in page
    assert page.index("How the log was read") < page.index("Findings")
    assert re.search(r"Faults by cause\n.*\n.* 1 +5 +25.00", run(f"audit {WAVE} log.csv"))


def test_a_patrons_name_stays_text_and_has_their_own_findings_and_ledger(run):
    names = ["<i>Ng</i>", "=1+1"]
    log = casino.table(6, seed=1, cut=0, boxes=2).assign(patron=names * 6, **{"<u>": "x"})
    log.to_csv("log.csv", index=False)
    line = "audit catch-a-wave log.csv"
    data = json.loads(run(f"{line} --format json --out page.html"))
    nets = {each["patron"]: each["net"] for each in data["patrons"]}
    assert nets == log.groupby("patron")["net"].sum().to_dict()
    assert not re.search("<i>|<u>", Path("page.html").read_text("utf-8"))
    table, *patrons = words_of("page.html").split("Before you act")[0].split("Patron: ")
    assert [each.splitlines()[0] for each in patrons] == names
    assert [each.count("?") for each in (table, *patrons)] == [2, 4, 4]
    assert "<i>" not in run(f"{line} --format markdown")
    assert "\n'=1+1," in run(f"{line} --format csv --table patrons")


@pytest.mark.slow
def test_a_glimpser_is_shown_with_no_mistakes_and_no_expected_win(run):
    log = casino.sharks_table(80, seed=1, play=casino.glimpser(1, share=0.3))
    log.to_csv("log.csv", index=False)
    text = run("audit card-sharks log.csv --out page.html")
    page = words_of("page.html")
    assert "Does the player seem to know the next card? Flagged" in page
    assert not re.search("dearest mistakes|Expected win per|can expect to (win|lose)", page + text)


@pytest.mark.slow
def test_a_counter_comes_first_on_the_page_and_is_plotted_alone():
    audit(CatchAWave(), casino.three_patrons(400, seed=1), out="page.html")
    page = words_of("page.html")
    assert "P102 is flagged on “Do the bets follow the cards left?”" in page
    assert re.findall("Patron: (.*)", page) == ["P102", "P101", "P103"]
    assert re.search(r"Bets against edge\s+P102\s", page)


def test_a_logs_own_shoe_stands_unless_an_option_gives_one(run):
    deal_hands(RIPPLE, simple_chart(RIPPLE, DECK), DECK, hands=5, seed=1).to_csv("log.csv")
    line = f"audit {WAVE.removesuffix(' --decks 1')} log.csv --format json"
    assert json.loads(run(line))["shoe"] == [4] * 13
    assert "the shoe given is 2 decks" in run(f"{line} --decks 2", 2)
