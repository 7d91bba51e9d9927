"""Work is spread as the caller has told joblib to."""

import os
import threading

import pytest
from joblib import parallel_config

from analyzer import Shoe, count_study
from analyzer.studies.workers import Workers
from analyzer.support.work import cores, threaded
from tests.cases import SHORT


def process(_):
    return os.getpid()


def processes(workers):
    return set(Workers(workers, progress=False).map(process, range(4), 4, "tasks"))


def test_the_callers_n_jobs_is_obeyed_unless_a_number_is_given():
    with parallel_config(n_jobs=1):
        assert processes(None) == {os.getpid()}
        assert os.getpid() not in processes(2)
        assert (cores("threads", None), cores("threads", 3)) == (1, 3)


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
