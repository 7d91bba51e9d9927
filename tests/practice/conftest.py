from contextlib import ExitStack

import pytest

from tests.practice.browser import Player, chromium
from tests.practice.lab import jupyterlab, running


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def sit(browser):
    players = []

    def seated(*arguments, **options):
        players.append(Player(browser, *arguments, **options))
        return players[-1]

    yield seated
    for player in players:
        player.page.close()
        assert not player.errors


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    with jupyterlab(home) as address:
        yield home, address


@pytest.fixture
def run_cell(lab):
    """Runs some code in a new notebook, and gives its page."""
    with ExitStack() as opened:
        yield lambda code: opened.enter_context(running(*lab, code))
