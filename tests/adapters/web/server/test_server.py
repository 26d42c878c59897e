"""The command and its server, without a browser."""

import contextlib
import http.client
import json
import re
import signal
import subprocess

import psutil
import pytest

from henka.adapters.web.board.variants import ASSETS
from henka.adapters.web.thinking.engines import MOST_ENGINES
from henka.engine import VARIANTS
from tests.adapters.web.support import HENKA, game_of, serving

START = {"variant": "shogi", "start": "startpos", "moves": []}


def start_analysis(server):
    """Return the connection, and the first report."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", f"{server.prefix}/api/analysis", json.dumps(START | {"lines": 1}))
    connection.response = connection.getresponse()
    return connection, json.loads(connection.response.readline())


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", server.port)]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "127.0.0.1.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Length": str(2**20 + 1)}, 413),
        ({"Transfer-Encoding": "chunked"}, 411),
    ],
)
def test_the_guard(server, headers, status):
    assert server.request("GET", "/", headers=headers)[0].status == status
    change = {"writer": str(headers), "count": 1, "game": game_of("shogi", "7g7f")}
    before = set(server.games.glob("*.pgn"))
    body = json.dumps(change) if status in (200, 403) else None
    assert server.request("POST", "/api/keep", body, headers)[0].status == status
    assert len(set(server.games.glob("*.pgn")) - before) == (status == 200)


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/..%2fserver.py", "/games.jsonl", "/%00"])
def test_only_the_assets_are_served(server, path):
    assert server.request("GET", path)[0].status == 404


def test_only_its_own_folder_names_a_game():
    shared = [
        path
        for path in ASSETS.rglob("*.*")
        if path.relative_to(ASSETS).parts[0] != "games" or path.parent.name == "games"
    ]
    code = {path.name: re.sub(r"//.*|/\*.*\*/", "", path.read_text("utf-8")) for path in shared}
    assert "main.js" in code
    assert [name for name, text in code.items() if re.search("|".join(VARIANTS), text, re.IGNORECASE)] == []


def test_the_page_names_no_other_host():
    addresses = {
        found for path in ASSETS.rglob("*.*") for found in re.findall(r"https?://[^\s\"]+", path.read_text("utf-8"))
    }
    assert addresses == {"http://www.w3.org/2000/svg"}  # a namespace, which is never fetched


@pytest.mark.parametrize(
    ("route", "change", "cause"),
    [
        ("position", {"variant": "chess"}, "unknown game"),
        ("position", {"start": "9/9 b - 1"}, "9 ranks, not 2"),
        ("position", {"start": None}, "start is missing"),
        ("position", {"moves": ["7g7f", "7f7a"]}, "move 2: illegal move 7f7a"),
        ("position", {"moves": [{}]}, "move 1"),
        ("position", {"moves": ["\ud800"]}, "move 1"),
        ("move", {"level": 99}, "level is not from 1 to 7"),
        ("move", {"level": 1, "moves": ["7g7f\nquit"]}, "move 1"),
        ("analysis", {"lines": True}, "lines is missing or of the wrong type"),
        ("move", {"level": 1, "clock": {"left": -1}}, "left is not from 0"),
        ("obstacle", {"place": "5e"}, "no piece there"),
        ("keep", {"writer": "one"}, "game is missing"),
        ("paste", {"text": "7g7f", "index": 5}, "no game 5"),
        ("file?variant=chess", {}, "unknown game"),
        ("shared", {"code": "1.AAAA"}, "damaged or cut short"),
        ("values", {}, "Shogi has no tablebase"),
    ],
)
def test_a_bad_request_is_refused_by_cause(server, route, change, cause):
    status, answer = server.ask(route, **START | change)
    assert status == 400
    assert cause in answer["error"]


@pytest.mark.parametrize("body", ["", "[]", "{", "[" * 100_000, b"\xff"], ids=range(5))
def test_a_request_that_is_no_object_is_refused(server, body):
    assert server.request("POST", "/api/position", body)[0].status == 400


def test_engines_are_capped_freed_and_ended(tmp_path):
    with serving(home=tmp_path) as server, contextlib.ExitStack() as stack:
        searches = [start_analysis(server) for _ in range(MOST_ENGINES + 1)]
        for connection, _ in searches:
            stack.callback(connection.close)
        assert ["lines" in report for _, report in searches] == [True] * MOST_ENGINES + [False]
        assert "engines are busy" in searches[-1][1]["error"]
        engines = server.engines()
        assert len(engines) == MOST_ENGINES
        for connection, _ in searches[1:]:
            connection.close()
        assert "move" in server.ask("move", **START, level=1)[1]
        assert server.engines() == engines
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert not psutil.wait_procs(engines, timeout=60)[1]


def test_a_wrong_call_gets_one_line(server, tmp_path):
    calls = {
        ("--port", str(server.port)): "is in use",
        ("--port", "70000"): "from 0 to 65535",
        (str(tmp_path),): "holds no match",
        (str(tmp_path / "absent"),): "does not exist",
    }
    for arguments, cause in calls.items():
        ended = subprocess.run([*HENKA, "play", "--no-browser", *arguments], capture_output=True, text=True, timeout=60)
        assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (2, "", 1)
        assert cause in ended.stderr
