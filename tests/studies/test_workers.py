"""Work is spread as the caller has told joblib to, and is of the caller's rules."""

import importlib
import itertools
import os
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import pytest
from joblib import parallel_config

from analyzer import CatchAWave, Shoe, compare, count_study, fit_count
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.workers import Pinned, Workers
from analyzer.support.work import cores, threaded
from tests.cases import SHORT


def process(*_):
    return os.getpid()


def processes(workers, *held):
    return set(Workers(workers, progress=False).map(partial(process, *held), range(4), "tasks"))


@pytest.mark.slow
def test_the_callers_n_jobs_is_obeyed_unless_a_number_is_given():
    with parallel_config(n_jobs=1):
        assert processes(None) == {os.getpid()}
        assert os.getpid() not in processes(2)
        assert (cores("threads", None), cores("threads", 3)) == (1, 3)


def test_a_fault_in_the_work_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(Workers(2, progress=False).map(lambda n: 1 / n, [1, 0], "tasks"))


def test_a_second_thread_does_not_wait_for_the_first_ones_workers(tmp_path):
    def held(number):
        while number and not (tmp_path / "go").exists():
            time.sleep(0.01)
        return number

    first = Workers(2, progress=False).map(held, range(20), "tasks")
    assert next(first) == 0
    with ThreadPoolExecutor(1) as pool:
        try:
            assert pool.submit(processes, 3).result(timeout=60) == {os.getpid()}
        finally:
            (tmp_path / "go").touch()
    assert list(first) == list(range(1, 20))
    assert os.getpid() not in processes(2)


@pytest.mark.parametrize("backend", ["multiprocessing", "threading", "sequential"])
def test_a_study_is_the_same_on_any_back_end(backend):
    def summary(workers):
        return count_study(SHORT, Shoe.decks(1), shoes=11, seed=1, workers=workers).summary()

    with parallel_config(backend=backend, n_jobs=2):
        spread = summary(None)
    assert spread.equals(summary(1))


def test_even_one_thread_is_not_the_main_one():
    (thread,) = threaded(lambda _: threading.current_thread(), [0], 1)
    assert thread is not threading.main_thread()


OVER = """
from analyzer import Draw, Game, Settle, Shortcut, Wager

LIMIT = {limit}

class Over(Game):
    pay = 1
    def start(self): return "deal"
    def step(self, state): return Draw(lambda card: Settle("Win" if card > LIMIT else "Lose"))
    def wagers(self): return dict(main=Wager(dict(Win=self.pay, Lose=-1)))

class Quick(Shortcut):
    exact = floats = None

class Tailed(Over):
    def step(self, state):
        return Draw(super().step(state).after, empty=Settle("Lose"), shortcut=Quick())
"""

FRESH = itertools.count(10**6)  # a new setting starts new workers, which are told the new path


@pytest.fixture
def own(tmp_path, monkeypatch):
    """A user's module, which wins over an 8, and a function that edits its file."""
    name = f"game_{uuid.uuid4().hex}"

    def edit(limit, source=OVER):
        (tmp_path / f"{name}.py").write_text(source.format(limit=limit))

    edit(8)
    monkeypatch.syspath_prepend(tmp_path)
    with parallel_config("loky", max_nbytes=next(FRESH)):
        yield SimpleNamespace(module=importlib.import_module(name), edit=edit)
    del sys.modules[name]


def assert_priced_at(game, ev):
    quiet = {"workers": 2, "progress": False}
    assert set(compare(game, shoes=[1, 2, 4, 6], **quiet)["ev_exact"]) == {ev}
    study = count_study(game, Shoe.decks(1), shoes=4, seed=1, **quiet)
    assert [rounds.best[0, 0] for rounds in study.dealt()] == pytest.approx([ev] * 4)
    flat = fit_count(study, bet_tags=[0] * 13, **quiet).earnings.iloc[0]
    assert flat["units_per_100"] == pytest.approx(flat["perfect"])


@pytest.mark.slow
def test_workers_price_the_callers_rules_however_they_were_changed(own):
    module = own.module
    assert os.getpid() not in processes(2, Rulebook(module.Over()))
    assert_priced_at(module.Over(), Fraction(-1, 13))
    before = module.Over()
    own.edit(11)
    importlib.reload(module)
    assert_priced_at(module.Over(), Fraction(-7, 13))
    assert_priced_at(before, Fraction(-7, 13))  # of the old class, which reads the new global
    module.LIMIT = 12
    assert_priced_at(module.Over(), Fraction(-9, 13))
    module.LIMIT, module.Over.pay = 8, 2
    assert_priced_at(module.Over(), Fraction(5, 13))


@pytest.mark.slow
@pytest.mark.parametrize("source", [OVER, "not python"], ids=["edited", "broken"])
def test_workers_do_not_price_an_edit_that_the_caller_has_not_loaded(own, source):
    own.edit(11, source)
    assert_priced_at(own.module.Over(), Fraction(-1, 13))


@pytest.mark.slow
def test_what_cannot_be_sent_or_compared_is_worked_here(own):
    locked = own.module.Over()
    locked.lock = threading.Lock()
    assert_priced_at(locked, Fraction(-1, 13))
    assert processes(2, Rulebook(own.module.Tailed())) == {os.getpid()}
    assert processes(2, Pinned(Rulebook(own.module.Tailed()))) == {os.getpid()}
    assert os.getpid() not in processes(2, Rulebook(CatchAWave()))  # whose shortcut is ours
