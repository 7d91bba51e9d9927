"""`analyzer play`, without a browser. `.ci/play.py` plays every game in one."""

import json
import queue
import signal
import socket
import sys
import webbrowser
from http.client import HTTPConnection
from pathlib import Path

import pytest

from analyzer import Chart, Shoe, audit, practice_table, save_strategy
from analyzer.games import CasinoWar, DragonTiger, RedDog
from analyzer.practice import server
from analyzer.practice.session import ACTIONS, Session
from analyzer.practice.standing import shoe_notes
from analyzer.practice.table import Table
from tests.practice.practising import started

COUNT = [1, 1, 1, 1, 1, 1, 0, -1, -1, -1, -1, -1, -1]


@pytest.fixture(scope="module")
def address():
    with started("red-dog --infinite --seed 1") as (_, address):
        yield address


def message(action, seen=0):
    return {"action": action, "seen": seen, "ticket": "a"}


def ask(address, path, body=None, query=None, kind="application/json"):
    """The status and the text of the answer. With a body it is a POST."""
    connection = HTTPConnection(address.netloc, timeout=120)
    query = address.query if query is None else query
    connection.request(
        "GET" if body is None else "POST", f"{path}?{query}", body, {"Content-Type": kind}
    )
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


@pytest.fixture
def served(run, monkeypatch):
    """Runs the command with a stand-in for the server, and gives the session that it was given."""
    sessions = []

    async def serve(session, port, announce):
        sessions.append(session)

    def call(line):
        monkeypatch.setattr(server, "serve", serve)
        run(f"play {line}")
        return sessions.pop()

    return call


@pytest.mark.parametrize("path", ["/", "/table.js", "/table.css", "/view", "/act", "/other"])
def test_a_request_without_the_token_is_refused_and_changes_nothing(address, path):
    before = ask(address, "/view")
    for query in ("", "token=", "token=%C3%A9", address.query[:-1], address.query + "x"):
        for body in (None, json.dumps(message(["ask_coach"]))):
            assert ask(address, path, body, query)[0] == 403
    assert ask(address, "/view") == before


def test_the_page_is_the_widgets(address):
    widget = practice_table(RedDog())
    assert ask(address, "/table.js") == (200, widget._esm)
    assert ask(address, "/table.css") == (200, widget._css)
    assert ask(address, "/")[0] == 200
    assert ask(address, "/server.py")[0] == 404


def test_the_server_keeps_the_table_between_requests(address):
    _, answer = ask(address, "/act", json.dumps(message(["touch", 0, "main"])))
    assert json.loads(answer)["balance"] == "999"
    assert json.loads(ask(address, "/view")[1]) | {"ticket": "a"} == json.loads(answer)


@pytest.mark.parametrize("body", ["", "deal", b"\xff", pytest.param("[" * 100_000, id="deep")])
def test_an_action_must_be_json(address, body):
    assert ask(address, "/act", body)[0] == 400


@pytest.mark.parametrize("charset", ["klingon", "hex"])
def test_an_unknown_charset_is_refused(address, charset):
    assert ask(address, "/act", "{}", kind=f"application/json; charset={charset}")[0] == 400


@pytest.mark.slow
def test_each_table_has_its_own_token_on_loopback_and_stops_on_ctrl_c(address):
    with started("casino-war --seed 7") as (process, other):
        assert other.hostname == "127.0.0.1"
        assert ask(other, "/view")[0] == 200
        assert ask(other, "/view", query=address.query)[0] == 403
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate(timeout=60)
    assert (process.returncode, printed) == (0, "")
    assert "seed 7" in said
    assert said.endswith("The table is closed.\n")


def test_the_browser_is_opened_unless_the_player_says_not_to(run, monkeypatch):
    async def serve(session, port, announce):
        announce(f"address-{port}")

    opened = queue.Queue()
    monkeypatch.setattr(server, "serve", serve)
    monkeypatch.setattr(webbrowser, "open", opened.put)
    assert run("play red-dog --port 1 --no-browser") == "address-1\n"
    assert run("play red-dog --port 2") == "address-2\n"
    assert opened.get(timeout=60) == "address-2"
    assert opened.empty()


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} can't be used" in run(f"play red-dog --no-browser --port {port}", 2)


def test_the_command_and_the_widget_set_the_same_table(served, tmp_path):
    game = RedDog(three_of_a_kind_pays=12)
    reckless = Chart(game, {(spread,): "Raise" for spread in range(1, 12)})
    save_strategy(reckless, tmp_path / "reckless.csv")
    session = served(
        "red-dog --decks 1 --set three_of_a_kind_pays=12 --bankroll 300 --chips 10,50 --minimum 10 "
        f"--maximum 90 --seed 3 --penetration 0.5 --count {','.join(map(str, COUNT))} "
        f"--strategy {(tmp_path / 'reckless.csv').as_posix()}"
    )
    money = {"bankroll": 300, "chips": (10, 50), "minimum": 10, "maximum": 90}
    teaching = {"penetration": 0.5, "count": COUNT, "strategy": reckless}
    widget = practice_table(game, Shoe.decks(1), seed=3, **money, **teaching)
    hand = [["touch", 0, "main"], ["deal"], ["play", "Stand"]]
    marked = set()
    for action in [["ask_coach"], ["ask_edge"], *hand * 4]:
        sent = message(action, session.step)
        widget._handle_custom_msg(sent, [])
        assert session.answer(sent) == widget.view
        marked.update(session.table.recommended)
    assert marked == {"Raise"}
    assert "count" in str(shoe_notes(session.table)).lower()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--chips 1,five", "a chip"),
        ("--bankroll 5 --minimum 10", "bankroll"),
        ("--penetration 1.5", "penetration"),
        ("--penetration 0.5 --count 1,2", "13"),
        ("--strategy clever", "no strategy"),
        ("--port 70000", "--port"),
        ("--log nowhere/session.csv", "no folder"),
        ("--log session.xlsx", ".csv"),
        ("--decks 1 --decks 2", "one shoe"),
    ],
)
def test_bad_options_are_refused_before_the_table_opens(run, monkeypatch, options, words):
    monkeypatch.setattr(server, "serve", lambda *_: pytest.fail("the table opened"))
    assert words in run(f"play red-dog {options}", 2)


def play_a_hand(session):
    session.act(["touch", 0, session.table.wagers[0]])
    return session.act(["deal"])


def test_the_log_is_saved_after_each_round_and_can_be_audited(run, monkeypatch, tmp_path):
    log = tmp_path / "session.csv"

    async def serve(session, port, announce):
        for hands in (1, 2, 3):
            play_a_hand(session)
            found = audit(DragonTiger(), log).hands()
            assert (len(found), found["net"].sum()) == (hands, session.table.net)
            assert not found["fault"].any()

    monkeypatch.setattr(server, "serve", serve)
    run(f"play dragon-tiger --seed 1 --log {log.as_posix()}")
    kept = log.read_text("utf-8")
    assert kept.startswith("\ufeff")
    assert kept.endswith(",8 decks,2\n")  # A saved log has its shoe and its format.
    Path("unmarked.csv").write_text(kept[1:], "utf-8")
    assert audit(DragonTiger(), "unmarked.csv").hands().equals(audit(DragonTiger(), log).hands())
    assert "there already" in run(f"play dragon-tiger --log {log.as_posix()}", 2)
    assert log.read_text("utf-8") == kept


def test_a_log_that_fails_to_save_is_reported_and_saved_on_closing(run, monkeypatch, tmp_path):
    log = tmp_path / "session.csv"

    async def serve(session, port, announce):
        log.touch(0o444)
        assert "log is not saved" in play_a_hand(session)["message"]
        log.chmod(0o644)

    monkeypatch.setattr(server, "serve", serve)
    run(f"play dragon-tiger --log {log.as_posix()}")
    assert len(audit(DragonTiger(), log).hands()) == 1


def test_a_session_with_no_hand_leaves_no_log_however_it_ends(run, monkeypatch, tmp_path):
    async def serve(session, port, announce):
        assert not list(tmp_path.iterdir())  # The process may be killed at this point.

    monkeypatch.setattr(server, "serve", serve)
    run(f"play dragon-tiger --log {(tmp_path / 'session.csv').as_posix()}")
    assert not list(tmp_path.iterdir())


def test_a_log_may_replace_an_empty_file_but_not_another_tables(run, monkeypatch, tmp_path):
    log = tmp_path / "session.csv"
    log.touch()

    async def serve(session, port, announce):
        log.write_text("another table's hands")
        play_a_hand(session)
        play_a_hand(session)

    monkeypatch.setattr(server, "serve", serve)
    run(f"play dragon-tiger --log {log.as_posix()}")
    assert log.read_text() == "another table's hands"
    assert len(audit(DragonTiger(), tmp_path / "session-2.csv").hands()) == 2


def test_the_widget_gives_its_balance_and_ledger():
    widget = practice_table(DragonTiger(), chips=[25], seed=3)  # a king against a deuce
    for step, action in enumerate([["touch", 0, "main"], ["deal"], ["rebet"]]):
        widget._handle_custom_msg(message(action, step), [])
    assert widget.balance() == 1000  # 25 won, and 25 on the felt again
    assert (widget.ledger()["hands"], widget.ledger()["net"]) == (1, 25)


def test_the_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "aiohttp", None)
    assert "'play' extra" in run("play red-dog --no-browser", 2)


@pytest.fixture
def session():
    money = {"bankroll": 100, "chips": (1, 5), "minimum": 1, "maximum": 50}
    return Session(Table(CasinoWar(), Shoe.decks(1), seed=1, **money))


@pytest.mark.parametrize(
    "action",
    [
        None,
        "deal",
        [],
        {"deal": 1},
        [["deal"]],
        ["stakes", 0],
        ["deal", 1],
        ["pick", 5.0],
        ["pick"],
    ],
    ids=str,
)
def test_a_malformed_action_is_refused(session, action):
    before = session.view()
    assert session.act(action)["message"] == "The table has no such action."
    assert session.view() == before | {"step": 1}


def test_every_action_is_answered_with_a_later_step(session):
    for step, (name, types) in enumerate(ACTIONS.items(), 1):
        view = session.act([name, *(kind() for kind in types)])
        assert view["step"] == step
        assert "no such action" not in view["message"]
