"""`henka play --engine`."""

import subprocess
import sys

import psutil
import pytest

from tests.adapters.web.support import GUEST, HENKA, THROWN_AWAY, serving

START = {"variant": "shogi", "start": "startpos", "moves": []}
SEAT = {"level": 7, "player": "Lance <b>"}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("guest") / "log"


@pytest.fixture(scope="module")
def host(log):
    with serving("--engine", *GUEST, f"arg={log}", "option.Style=wild", "nodes=77", home=log.parent) as server:
        yield server


def searches(log):
    return [line for line in log.read_text().splitlines() if line.startswith("go")]


def test_the_page_is_told_of_the_engine_and_opens_its_game(host, log):
    setup = host.ask("setup")[1]
    assert (setup["guest"], setup["variant"]) == ({"name": "Lance <b>", "variants": ["shogi"]}, "shogi")
    assert "setoption name Style value wild" in log.read_text()


def test_it_plays_within_its_limits_and_the_clock_and_may_resign(host, log):
    clock = {"left": 0, "increment": 0, "byoyomi": 2000}
    assert host.ask("move", **START, **SEAT, clock=clock)[1]["move"]["usi"] == "9i9h"
    assert {"77", "1300"} <= set(searches(log)[-1].split())
    assert host.ask("move", **START | {"moves": ["9i9h", "1a1b"]}, **SEAT)[1] == {"resigns": True}


def test_it_analyses_hints_and_reviews_only_when_chosen(host, log):
    [line] = host.ask("analysis", **START | {"moves": ["7g7f"]}, lines=3, guest=True)[1]["lines"]
    assert (line["score"], line["moves"][0]["usi"]) == (-123, "1a1b")
    assert host.ask("hint", **START, guest=True)[1]["move"]["usi"] == "9i9h"
    report = host.ask("review", **START | {"moves": ["7g7f"]}, guest=True)[1]
    assert (report["score"], report["best"]) == (-123, "9i9h")
    before = searches(log)
    assert host.ask("hint", **START | {"start": THROWN_AWAY[0]})[1]["move"]["usi"] == "G*5b"
    assert searches(log) == before


def test_a_fault_is_no_result_and_the_next_search_starts_it_anew(host):
    assert "no legal move" in host.ask("move", **START | {"start": THROWN_AWAY[0]}, **SEAT)[1]["error"]
    assert "move" in host.ask("move", **START, **SEAT)[1]


def test_a_request_can_only_choose_the_engine_of_the_command_line(host, server, tmp_path):
    program = f"{sys.executable} -c open({str(tmp_path / 'ran')!r},'w')"
    naming = dict.fromkeys(("engine", "cmd", "command", "player"), program)
    assert "this game is against" in host.ask("move", **START, **naming, level=7)[1]["error"]
    assert "guest is missing or of the wrong type" in host.ask("hint", **START, guest=program)[1]["error"]
    assert "does not play MORE10" in host.ask("hint", **START | {"variant": "more10"}, guest=True)[1]["error"]
    assert "with --engine" in server.ask("move", **START, **naming, level=7)[1]["error"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("protocol", ["uci", "xboard"])
def test_it_may_speak_any_protocol_and_ends_with_the_server(tmp_path, protocol):
    with serving("--engine", f"proto={protocol}", "name=mine", "depth=2", home=tmp_path) as server:
        assert server.ask("setup")[1]["guest"] == {"name": "mine", "variants": ["bario", "more10", "shogi"]}
        assert "move" in server.ask("move", **START | {"variant": "more10"}, level=7, player="mine")[1]
        asked = START | {"start": THROWN_AWAY[0], "guest": True}
        assert server.ask("hint", **asked)[1]["move"]["usi"] == "G*5b"
        engines = server.engines()
    assert engines
    assert not psutil.wait_procs(engines, timeout=60)[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["cmd=./absent"], "absent"), (["tc=10+1"], "the page sets the clock"), (["option.Typo=1"], "no option 'Typo'")],
)
def test_a_wrong_engine_gets_one_line(words, cause):
    command = [*HENKA, "play", "--no-browser", "--port", "0", "--engine", *words]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (2, "", 1)
    assert cause in ended.stderr
