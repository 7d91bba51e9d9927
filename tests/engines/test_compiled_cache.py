"""No release runs damaged compiled code, or another's, even with the same version and files."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

import analyzer

pytestmark = pytest.mark.slow

PARTS = """
from typing import NamedTuple
import numpy as np

class Inner(NamedTuple):
    low: int
    high: int

class Outer(NamedTuple):
    inner: Inner

table = np.zeros(2000, int)
table[1000] = 10
"""
KERNEL = """
from analyzer.support.jit import jit
from parts import Outer, table

@jit
def kernel(outer: Outer):
    return outer.inner.high + table[1000] + LATER

LATER = 100
"""
CALL = """
from kernel import kernel
from parts import Inner, Outer
print(kernel(Outer(Inner(low=1, high=2))), len(kernel.stats.cache_misses))
"""


@pytest.fixture(autouse=True)
def a_kernel():
    Path("parts.py").write_text(PARTS)
    Path("kernel.py").write_text(KERNEL)


def run(file="parts.py", old="", new=""):
    """The kernel's answer, and how many times it was compiled."""
    Path(file).write_text(Path(file).read_text().replace(old, new))
    os.utime(file, (10**9, 10**9))  # as in a reproducible build
    environment = os.environ | {"PYTHONPATH": str(Path(analyzer.__file__).parents[1])}
    environment["NUMBA_CACHE_DIR"] = os.path.abspath("cache")
    printed = subprocess.check_output([sys.executable, "-B", "-c", CALL], env=environment)
    return [*map(int, printed.split())]


def test_a_damaged_cache_is_compiled_anew():
    assert run() == [112, 1]
    damages = [lambda _: b"", lambda data: data[: len(data) // 2], lambda data: bytes(len(data))]
    for suffix, damage in product(("nbi", "nbc"), damages):
        (file,) = Path("cache").rglob(f"*.{suffix}")
        file.write_bytes(damage(file.read_bytes()))
        assert run() == [112, 1]
    assert run() == [112, 0]


def test_a_kernel_is_compiled_anew_when_what_goes_into_it_changes():
    assert run("kernel.py") == [112, 1]
    assert run("kernel.py") == [112, 0]
    assert run("parts.py", "low: int\n    high: int", "high: int\n    low: int") == [112, 1]
    assert run("parts.py", "] = 10", "] = 20") == [122, 1]
    assert run("kernel.py", "LATER = 100", "LATER = 200") == [222, 1]
