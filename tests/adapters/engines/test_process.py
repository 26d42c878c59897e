"""Each test runs on this system's pipes, and on the threaded ones that Windows uses."""

import sys
import threading
from time import perf_counter

import pytest

from henka.adapters.common import system
from henka.adapters.common.system.pipes import ThreadedPipes
from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.errors import AbortedError, EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.supervisor import Supervisor
from henka.engine import Board, Limits
from tests.adapters.support import PATIENCE, survivors, wait_until

ECHO = "for line in sys.stdin.buffer: os.write(2, line); os.write(1, line)"
SEARCHER = """
for line in sys.stdin:
    word = line.split()[0]
    if word == "usi":
        os.write(1, b"\\xef\\xbb\\xbfid name Mock\\r\\noption name USI_Hash type spin\\r\\nusiok\\r\\n")
    elif word == "setoption":
        print("No such option:", line.split()[2], flush=True)
    elif word == "isready":
        print("readyok", flush=True)
    elif word == "go":
        print("info string score cp 1\\ninfo depth 2 multipv 3 score cp -5 nodes 70 pv 7g7f 3c3d", flush=True)
    elif word == "stop":
        print("bestmove 7g7f ponder 3c3d", flush=True)
"""


@pytest.fixture(params=[system.open_pipes, ThreadedPipes], ids=["native", "threaded"])
def supervisor(request, monkeypatch):
    monkeypatch.setattr(system, "open_pipes", request.param)
    threads = set(threading.enumerate())
    with Supervisor() as supervisor:
        yield supervisor
    wait_until(lambda: set(threading.enumerate()) <= threads)


@pytest.fixture
def start(supervisor):
    return lambda code: EngineProcess(supervisor, [sys.executable, "-I", "-S", "-c", f"import os, sys, time\n{code}"])


def later(seconds=PATIENCE):
    return perf_counter() + seconds


def test_full_pipes_do_not_block_each_other(start):
    process, lines = start(ECHO), [b"%d" % number * 200 for number in range(1000)]
    process.send(b"\n".join(lines) + b"\n", later())
    assert [process.read_line(later()) for _ in lines] == lines


def test_a_program_that_does_not_read_stalls(start):
    process = start("time.sleep(600)")
    assert process.read_line(later(0.01)) is None
    with pytest.raises(EngineFaultError, match="does not read its input"):
        process.send(b"x" * 1_000_000, later(0.01))


def test_a_program_that_closed_its_input_is_noticed(start):
    process = start("os.close(0); os.write(1, b'closed\\n'); time.sleep(600)")
    assert process.read_line(later()) == b"closed"
    with pytest.raises(EngineFaultError, match="closed its input"):
        process.send(b"usi\n", later())


def test_a_death_comes_with_its_last_words(start):
    process = start("sys.exit('out of luck')")
    with pytest.raises(EngineFaultError, match="exited with status 1"):
        process.read_line(later())
    assert process.last_output() == ["out of luck"]


def test_a_flood_is_cut_off(start):
    process = start("while True: os.write(2, b'x' * 60_000 + b'\\n')")
    with pytest.raises(EngineFaultError, match="flooded"):
        process.read_line(later())


def test_closing_ends_what_the_program_started(start, tmp_path):
    sleeper = "[sys.executable, '-S', '-c', 'import time; time.sleep(600)']"
    process = start(f"import subprocess; print(os.getpid(), subprocess.Popen({sleeper}).pid, flush=True); input()")
    (tmp_path / "pids").write_bytes(process.read_line(later()))
    assert len(survivors(tmp_path / "pids")) == 2
    process.close()
    wait_until(lambda: not survivors(tmp_path / "pids"))


def test_nothing_starts_after_an_abort(supervisor, start):
    process = start("time.sleep(600)")
    supervisor.abort()
    with pytest.raises(EngineFaultError):
        process.read_line(later())
    with pytest.raises(AbortedError):
        start("")


def test_the_client_greets_complains_and_follows_a_search(start):
    client, infos = EngineClient(start(SEARCHER), patience=PATIENCE), []
    client.handshake()
    assert [client.id_name, *map(client.dialect.declared_name, ("hash", "Book"))] == ["Mock", "USI_Hash", None]
    client.set_option("Book", 1)
    assert client.synchronize() == ["No such option: Book"]
    assert client.search(Game(Board("shogi")), Limits(), infos.append, lambda: bool(infos)).move == "7g7f"
    assert infos == [(3, -5, 2, 70, ["7g7f", "3c3d"], "")]
    assert client.ask("isready", "ready") == ["readyok"]
