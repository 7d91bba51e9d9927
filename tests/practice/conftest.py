import pytest

from tests.practice.browser import Player, chromium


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
