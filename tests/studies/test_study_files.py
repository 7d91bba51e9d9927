"""A study holds hours of work: its file may be damaged, moved, shared or old."""

import gc
import os
import pickle
import sqlite3
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from json import dumps
from pathlib import Path
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel, delayed

from analyzer import (
    CardSharks,
    CatchAWave,
    Draw,
    Game,
    Settle,
    Shoe,
    TieBet,
    Wager,
    count_study,
    fit_count,
)
from analyzer.results.simple_chart import complete_chart
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting.database import Database
from analyzer.studies.counting.dealing import Dealer, Rounds, shuffled
from analyzer.studies.counting.fingerprint import fingerprint

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

FILE, HERE = Path("study.sqlite"), Path(__file__).parent
EVEN = CardSharks(levels=(2,), pays=("4/5",))


class Picks(Game):
    """A plain game, with one rule in its fields and one outside them."""

    least = 9

    def __init__(self):
        self.also = frozenset({"2", "3", "5"})

    def start(self):
        return "deal"

    def step(self, state):
        return Draw(lambda c: Settle("Win" if c >= self.least or str(c) in self.also else "Lose"))

    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}


def small(game=None, path=FILE, **options):
    options = {"shoes": 8, "seed": 1, "workers": 1, "penetration": 0.25} | options
    return count_study(game or Picks(), Shoe.decks(1), path=path, progress=False, **options)


def figures(study):
    return study.rounds, study.headline()["value"].dropna().tolist()


def run(script):
    with closing(sqlite3.connect(FILE)) as db:
        db.executescript(script)


def sample(name):
    run((HERE / f"study-format-{name}.sql").read_text())


@pytest.fixture
def dealt(monkeypatch):
    numbers, deal = [], Dealer.deal
    monkeypatch.setattr(Dealer, "deal", lambda *a: numbers.append(a[-1]) or deal(*a))
    return numbers


@pytest.mark.parametrize("stride", [1499, pytest.param(151, marks=pytest.mark.slow)])
def test_no_cut_or_zeroed_file_gives_other_figures_without_a_word(stride):
    right, whole = figures(small()), FILE.read_bytes()
    mended = 0
    for place in (1, 16, 60, 68, 8100, len(whole) - 1000, *range(100, len(whole), stride)):
        zeroed = [whole[:place] + bytes(n) + whole[place + n :] for n in (8, 700)]
        for damaged in (whole[:place], *zeroed):
            FILE.write_bytes(damaged)
            with warnings.catch_warnings(record=True, action="always") as said:
                try:
                    study, refusal = small(seed=None), None
                except ValueError as error:
                    refusal = str(error)
            if refusal:
                assert place < 8192  # the header and the parameters
                assert "left as it is" in refusal
                assert FILE.read_bytes() == damaged
            else:
                assert figures(study) == right  # with no warning: the file is sound again
                mended += bool(said)
    assert mended > 10


def test_a_file_cut_short_keeps_its_sound_shoes(dealt):
    small(shoes=40)
    FILE.write_bytes(FILE.read_bytes()[:-5000])
    dealt.clear()
    with pytest.warns(UserWarning, match="damaged"):
        small(shoes=2)
    with pytest.warns(UserWarning, match="missing"):
        small(shoes=40)
    assert 0 < len(dealt) <= 4


def test_an_emptied_file_does_not_take_a_new_seed_in_silence():
    FILE.touch()
    with pytest.warns(UserWarning, match="new seed"):
        small(seed=None)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM shoes WHERE number = 3",
        "UPDATE shoes SET rounds = 6 WHERE number = 3",
        "UPDATE shoes SET data = NULL WHERE number = 3",
        "REPLACE INTO shoes SELECT 3, rounds, data, checksum FROM shoes WHERE number = 4",
        "ATTACH 'other' AS o; REPLACE INTO shoes SELECT * FROM o.shoes WHERE number = 3",
    ],
)
def test_a_damaged_shoe_is_dealt_again(damage, dealt):
    right = figures(small().at(0.2))
    small(path="other", seed=2)
    live = small().at(0.2)
    run(damage)
    dealt.clear()
    with pytest.warns(UserWarning, match="shoe 3 .* dealt again"):
        assert figures(live) == right
    with pytest.warns(UserWarning, match="dealt again: 1 shoe of"):
        small()
    assert figures(small().at(0.2)) == right
    assert dealt == [3, 3]


NOTES = """
CREATE TABLE "my notes" (id INTEGER PRIMARY KEY AUTOINCREMENT, note TEXT, twice AS (2 * id));
INSERT INTO "my notes" (note) VALUES ('first'), ('second');
CREATE INDEX by_note ON "my notes" (note);
CREATE VIEW seen AS SELECT * FROM "my notes";
CREATE TRIGGER wipe AFTER INSERT ON "my notes" BEGIN DELETE FROM "my notes"; END;
CREATE VIRTUAL TABLE words USING fts5(text);
INSERT INTO words VALUES ('deep cut');
"""


def ask(query):
    with closing(sqlite3.connect(FILE)) as db:
        return db.execute(query).fetchall()


COLUMNS = """
ALTER TABLE shoes ADD COLUMN "my tag" TEXT NOT NULL DEFAULT 'none' CHECK ("my tag" != '');
ALTER TABLE shoes ADD COLUMN next AS (number + 1);
UPDATE shoes SET "my tag" = 'shoe ' || number;
CREATE INDEX by_tag ON shoes ("my tag");
ALTER TABLE study ADD COLUMN author;
UPDATE study SET author = 'Ann';
"""


def zero_the_root_of(table):
    ((page, size),) = ask(
        f"SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = '{table}'"
    )
    with FILE.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(8))


@pytest.mark.parametrize("fault", ["a shoe", "an index", "format 1"])
def test_mending_keeps_the_columns_that_a_user_added(fault):
    right = figures(small(path=None))
    sample("1-plain") if fault == "format 1" else small(shoes=2)
    run(COLUMNS + "UPDATE shoes SET rounds = 5 WHERE number = 1")
    if fault == "an index":
        zero_the_root_of("by_tag")
    with pytest.warns(UserWarning, match="dealt again"):
        small(shoes=1)
    small(shoes=1)  # with no warning, though the row of shoe 1 is waiting
    with warnings.catch_warnings(action="ignore"):
        small()
    assert figures(small())[1] == pytest.approx(right[1])
    tags = ask('SELECT "my tag", next FROM shoes INDEXED BY by_tag ORDER BY number LIMIT 3')
    assert tags == [("shoe 0", 1), ("shoe 1", 2), ("none", 3)]
    assert ask("SELECT author FROM study") == [("Ann",)]
    assert ask("PRAGMA integrity_check") == [("ok",)]
    with pytest.raises(sqlite3.IntegrityError):
        run("""UPDATE shoes SET "my tag" = ''""")
    assert len(list(Path().glob(f"{FILE}.damaged-*"))) == (fault == "an index")


def test_a_table_of_shoes_that_pandas_wrote_back_is_mended():
    right = figures(small())
    with closing(sqlite3.connect(FILE)) as db:
        shoes = pd.read_sql("SELECT * FROM shoes", db)
        shoes.assign(tag=list("abcdefgh")).to_sql("shoes", db, if_exists="replace")
    run("UPDATE shoes SET rounds = 5 WHERE number = 1")
    with pytest.warns(UserWarning, match="dealt again"):
        small()
    assert figures(small()) == right
    assert ask("SELECT number, tag FROM shoes") == list(enumerate("abcdefgh"))


def test_a_users_column_that_is_itself_damaged_is_named_and_the_file_is_copied():
    right = figures(small(shoes=40))
    run("ALTER TABLE shoes ADD COLUMN tag; UPDATE shoes SET tag = number; VACUUM")
    data = FILE.read_bytes()
    FILE.write_bytes(damaged := data[: 8 * 4096] + bytes(4096) + data[9 * 4096 :])
    with pytest.warns(UserWarning, match="damaged") as said:
        assert figures(small(shoes=40)) == right
    (copy,) = Path().glob(f"{FILE}.damaged-*")
    assert "'shoes.tag' in" in str(said[-1].message)
    assert copy.read_bytes()[100:] == damaged[100:]
    assert 36 <= len(ask("SELECT * FROM shoes WHERE tag = number")) < 40


def test_a_rewrite_keeps_the_numbers_of_a_users_rows():
    sample("1-plain")
    run("""
        CREATE TABLE plain (note); INSERT INTO plain (rowid, note) VALUES (7, 'seventh');
        CREATE TABLE keyed (note PRIMARY KEY) WITHOUT ROWID; INSERT INTO keyed VALUES ('kept');
        CREATE TABLE used (id INTEGER PRIMARY KEY AUTOINCREMENT);
        INSERT INTO used VALUES (9); DELETE FROM used;
    """)
    small()
    assert ask("SELECT plain.rowid, * FROM plain, keyed") == [(7, "seventh", "kept")]
    assert ask("SELECT * FROM sqlite_sequence") == [("used", 9)]


def test_format_1_is_not_rewritten_over_a_users_column_of_the_same_name():
    sample("1-plain")
    run("ALTER TABLE study ADD COLUMN Finished DEFAULT 'on Monday'")
    before = FILE.read_bytes()
    small(shoes=2)
    with pytest.raises(ValueError, match=r"'Finished'.*Rename that column"):
        small()
    assert FILE.read_bytes() == before


@pytest.mark.parametrize("wal", [False, True])
@pytest.mark.parametrize("fault", ["a shoe", "a page", "format 1"])
def test_mending_keeps_what_a_user_added(fault, wal):
    right = figures(small(path=None))
    sample("1-plain") if fault == "format 1" else small()
    run("PRAGMA page_size = 1024; VACUUM; PRAGMA journal_mode = WAL;" * wal + NOTES)
    if fault == "a page":
        zero_the_root_of("shoes")
    else:
        run("UPDATE shoes SET rounds = 5 WHERE number = 1")
    with pytest.warns(UserWarning, match="dealt again"):
        small()
    assert figures(small())[1] == pytest.approx(right[1])
    assert ask("SELECT * FROM seen") == [(1, "first", 2), (2, "second", 4)]
    assert len(list(Path().glob(f"{FILE}.damaged-*"))) == (fault == "a page")
    assert ask("SELECT * FROM words('cut')") == [("deep cut",)]
    assert len(ask("SELECT * FROM sqlite_master WHERE name IN ('by_note', 'wipe')")) == 2
    assert ask("PRAGMA integrity_check") == [("ok",)]
    assert ask("PRAGMA journal_mode") == [("wal" if wal else "delete",)]


def test_a_users_table_that_is_itself_damaged_is_named():
    right = figures(small())
    run("CREATE TABLE notes (note); INSERT INTO notes VALUES ('first'), (zeroblob(20000))")
    FILE.write_bytes(cut := FILE.read_bytes()[:-9000])
    with pytest.warns(UserWarning, match="damaged") as said:
        assert figures(small()) == right
    (copy,) = Path().glob(f"{FILE}.damaged-*")
    assert "'notes' in" in str(said[-1].message)
    assert copy.name in str(said[-1].message)
    assert copy.read_bytes()[100:].startswith(cut[100:])  # past the header, which counts changes


def test_a_read_only_study_is_read_but_not_extended(dealt):
    right = figures(small(shoes=4))
    FILE.chmod(0o444)
    dealt.clear()
    assert figures(small(shoes=4)) == right
    with pytest.raises(ValueError, match="read-only"):
        small(shoes=5)
    assert not dealt


@pytest.mark.parametrize("number", [10**12, 2**63 - 1, -1])
@pytest.mark.parametrize("old", [False, True])
def test_a_shoe_with_a_wild_number_is_dropped(number, old):
    sample("1-plain") if old else small(shoes=2)
    run(f"UPDATE shoes SET number = {number} WHERE number = 1")
    with pytest.warns(UserWarning, match="dealt again: 1 shoe of"):
        small(shoes=2)
    assert ask("SELECT number FROM shoes") == [(0,), (1,)]


def test_a_broken_file_is_not_searched_for_more_shoes_than_it_can_hold():
    right = figures(small())
    run(f"UPDATE study SET finished = {10**12}")
    FILE.write_bytes(FILE.read_bytes()[:-1000])
    with pytest.warns(UserWarning, match="damaged"):
        assert figures(small()) == right


class TestRules:
    @pytest.mark.parametrize("numbers", [range(8), [7]])
    def test_another_games_shoes_under_this_fingerprint_are_refused(self, numbers, monkeypatch):
        """The workers of release 0.1.0 could deal an old version of a game."""
        other = Picks()
        other.least = 11
        stale, deal = Dealer(small(other, None).plan), Dealer.deal
        with monkeypatch.context() as patch:
            patch.setattr(Dealer, "deal", lambda own, n: deal(stale if n in numbers else own, n))
            small()
        run("UPDATE shoes SET data = NULL WHERE number = 0")
        before = FILE.read_bytes()
        with pytest.raises(ValueError, match="its prices are not those of this Picks"):
            small(shoes=9)
        assert FILE.read_bytes() == before

    def test_shoes_priced_by_another_chart_open_but_are_not_added_to(self, monkeypatch):
        def with_a_mistake(rules, shoe):
            chart, cells = complete_chart(rules, shoe)
            return chart.replace({("Call 1", 2): "Low"}), cells

        with monkeypatch.context() as patch:
            patch.setattr("analyzer.studies.counting.dealing.complete_chart", with_a_mistake)
            stored = figures(small(EVEN, shoes=3))
        assert figures(small(EVEN, shoes=3)) == stored
        with pytest.raises(ValueError, match="another simple chart"):
            small(EVEN, shoes=4)

    def test_changed_rules_are_refused(self, monkeypatch):
        small()
        monkeypatch.setattr(Picks, "least", 8)
        with pytest.raises(ValueError, match="its rules"):
            small()

    def test_the_same_rules_written_otherwise_are_accepted(self):
        class Other(Picks):
            def step(self, state):
                if state == "deal":
                    return Draw(int)
                return Settle("Lose" if state in (4, 6, 7, 8) else "Win")

        assert figures(small()) == figures(small(Other()))

    def test_stakes_and_the_dealers_rules_count(self):
        games = [
            CardSharks(),
            CardSharks(tie_wins=True),
            CardSharks(pays=(1, 2)),
            CatchAWave(),
        ]
        for stake in (1, 2):
            games.append(game := Picks())
            side = Wager({"Win": 2, "Lose": -1}, stake=stake)
            game.wagers = lambda side=side: Picks().wagers() | {"side": side}
        for dealer in (False, True):
            games.append(game := Picks())
            game.step = lambda s, dealer=dealer: Draw(Picks().step(s).after, dealer=dealer)
        assert len({fingerprint(Rulebook(game)) for game in games}) == len(games)

    @pytest.mark.slow
    @pytest.mark.parametrize("hash_seed", ["1", "2", "3"])
    def test_another_process_opens_the_file(self, hash_seed):
        small()
        code = f"from {__name__} import small; small()"
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(HERE.parents[1])}
        subprocess.run([sys.executable, "-c", code], env=env, check=True)

    def test_a_game_changed_later_moves_no_figure(self):
        right, study = figures(small()), small(game := Picks())
        game.least = 4
        assert figures(study) == right
        with pytest.raises(ValueError, match="rules have changed"):
            fit_count(study, workers=1)
        run("DELETE FROM shoes WHERE number = 3")
        with pytest.raises(ValueError, match="rules have changed"):
            study.summary()


class TestStoredSamples:
    def test_format_2_opens(self, dealt):
        sample("2")
        study = small(EVEN, shoes=2)
        assert (study.rounds, study.flat_bet_ev) == (8, pytest.approx(-0.010764256593))
        assert not dealt

    @pytest.mark.parametrize(("name", "game"), [("1", EVEN), ("1-plain", Picks())])
    def test_format_1_is_left_alone_until_it_is_extended(self, name, game, dealt):
        sample(name)
        before, live = FILE.read_bytes(), small(game, shoes=2)
        right = figures(live)
        assert FILE.read_bytes() == before
        extended = small(game, shoes=4)
        assert dealt == [2, 3]
        assert FILE.read_bytes()[63] == 2
        assert figures(live) == figures(live.at(0.25)) == figures(small(game, shoes=2)) == right
        assert figures(extended)[1] == pytest.approx(figures(small(game, None, shoes=4))[1])

    def test_an_interrupted_rewrite_changes_nothing(self, monkeypatch):
        sample("1")
        before, write = FILE.read_bytes(), Database.write

        def interrupted(file, number, table):
            if number:
                raise KeyboardInterrupt
            write(file, number, table)

        monkeypatch.setattr(Database, "write", interrupted)
        with pytest.raises(KeyboardInterrupt):
            small(EVEN)
        assert (FILE.read_bytes(), os.listdir()) == (before, [FILE.name])

    @pytest.mark.parametrize("change", [{"least": 8}, {"also": {"2", "3", "6"}}])
    def test_format_1_refuses_changed_rules(self, change):
        sample("1-plain")
        vars(game := Picks()).update(change)
        with pytest.raises(ValueError, match="its prices"):
            small(game)

    @pytest.mark.parametrize("change", [{"pays": ("0.81",)}, {"switch": (False,)}])
    def test_format_1_refuses_changed_parameters(self, change):
        sample("1")
        with pytest.raises(ValueError, match="are not those of this Card Sharks"):
            small(replace(EVEN, **change))

    def test_format_1_refuses_another_pay_for_a_side_bet_with_no_stake(self):
        def game(rare):
            return replace(EVEN, tie_bet=TieBet(non_ace=(5, 6), ace=(7, rare), stake=0))

        right = figures(small(game(8), wager="tie", shoes=2))
        wagers = game(8).wagers().items()
        pays = {name: {o: str(pay) for o, pay in w.pays.items()} for name, w in wagers}
        run(
            f"UPDATE study SET parameters = json_set(parameters, '$.pays', json('{dumps(pays)}'));"
            "PRAGMA user_version = 1"
        )
        assert figures(small(game(8), wager="tie", shoes=2)) == right
        with pytest.raises(ValueError, match="its rules or pays"):
            small(game(80), wager="tie", shoes=2)

    @pytest.mark.parametrize(
        ("column", "value"), [(0, 0), (0, 99), (5, 0), (14, np.nan), (14, 7), (15, 0.5), (16, 0)]
    )
    def test_format_1_is_checked_as_far_as_it_can_be(self, column, value, dealt):
        sample("1")
        with closing(sqlite3.connect(FILE)) as db, db:
            (data,) = db.execute("SELECT data FROM shoes WHERE number = 1").fetchone()
            table = np.frombuffer(data).reshape(4, -1).copy()
            table[-1, column] = value
            db.execute("UPDATE shoes SET data = ? WHERE number = 1", [table.tobytes()])
        with pytest.warns(UserWarning, match="dealt again"):
            assert small(EVEN, shoes=2).flat_bet_ev == pytest.approx(-0.010764256593)
        assert dealt == [1]


def test_a_study_whose_file_is_moved_or_replaced_says_so():
    study = small()
    FILE.rename("moved")
    with pytest.raises(ValueError, match="moved"):
        study.summary()
    assert os.listdir() == ["moved"]
    small(seed=2)
    with pytest.raises(ValueError, match="replaced by another study: its seed"):
        study.summary()


def test_an_interrupted_table_holds_no_lock(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    study = small()
    monkeypatch.setattr(Rounds, "unpack", interrupt)
    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps its last traceback
        study.summary()
    with closing(sqlite3.connect(FILE, timeout=0)) as db:
        db.execute("BEGIN EXCLUSIVE")
    assert kept.traceback


@pytest.mark.parametrize("seed", [1, None])
def test_threads_start_one_new_file(seed):
    together = Barrier(3)

    def start(path):
        together.wait()
        return figures(small(path=path, seed=seed, shoes=2))

    with ThreadPoolExecutor(3) as pool:
        for attempt in range(5):
            first, *others = pool.map(start, [f"{attempt}.sqlite"] * 3)
            assert others == [first, first]
    assert len(os.listdir()) == 5


@pytest.mark.parametrize("game", [Picks(), EVEN])
def test_a_study_with_no_path_is_pickled_with_its_shoes(game, dealt):
    right, pickled = figures(small(game, None)), pickle.dumps(small(game, None))
    gc.collect()
    dealt.clear()
    assert figures(pickle.loads(pickled)) == right
    assert not dealt


@pytest.mark.slow
@pytest.mark.parametrize("named", [False, True])
def test_workers_return_studies_and_share_a_new_file(named):
    path = FILE.absolute() if named else None
    for study in Parallel(2)(delayed(small)(EVEN, path) for _ in range(2)):
        assert figures(study) == figures(small(EVEN, None))


def test_the_shuffle_is_the_released_one():
    assert shuffled(np.arange(12), 1, 3).tolist() == [6, 0, 2, 8, 10, 11, 1, 7, 9, 5, 4, 3]
    if np.__version__ < "2.5":  # later ones are free to differ
        for size in (1, 2, 52, 64, 65, 416, 5000):
            random = np.random.default_rng(np.random.SeedSequence(7, spawn_key=(size,)))
            assert (shuffled(np.arange(size), 7, size) == random.permutation(size)).all()
