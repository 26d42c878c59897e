"""Each part of the product once, through the installed programs alone, in a folder with an awkward name.

These run on every system: here, under Wine from the zip, and in the release workflow.
"""

import importlib
import json
import re
import shutil
import subprocess
import sys
import urllib.request

import psutil
import pytest

from henka.adapters.cli import _COMMANDS
from henka.adapters.common.system import PROGRAM_SUFFIXES
from henka.engine import VARIANTS, Board
from henka.engine.network import shipped_path
from henka.engine.training.game_file import GameReader
from tests.adapters.support import PATIENCE, line_count, wait_until
from tests.driver import HENKA, best_moves, errors, script, starting

pytestmark = pytest.mark.heavy
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
ON_LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture
def folder(tmp_path):
    # In Shift-JIS the second byte of 表 is a backslash.
    (tmp_path / "将棋 の表").mkdir()
    return tmp_path / "将棋 の表"


@pytest.fixture
def start():
    processes = []

    def start(*words, program=HENKA):
        processes.append(subprocess.Popen([program, *map(str, words)], encoding="utf-8", **PIPES))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def henka(*words, program=HENKA, text=""):
    command = [program, *map(str, words)]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def kill_and_outlive(process, children):
    """Kill a process outright, and wait for all that it started to end too."""
    family = psutil.Process(process.pid).children(recursive=True)
    assert len(family) >= children
    process.kill()
    wait_until(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_launcher_plays_its_game(variant):
    lines = henka(program=f"{HENKA}-{variant}", text="d\ngo depth 3\n").splitlines()
    assert f"Fen: {Board(variant).fen()}" in lines
    Board(variant).push(*best_moves(lines))


def test_every_command_can_be_imported():
    for name, (module, *_) in _COMMANDS.items():
        assert callable(importlib.import_module(module).main), name


def test_killing_a_launcher_ends_its_search(start):
    engine = start(program=f"{HENKA}-shogi")
    print("go infinite", file=engine.stdin, flush=True)
    assert engine.stdout.readline().startswith("info")
    kill_and_outlive(engine, children=0)
    assert "bestmove" not in engine.stdout.read()


@pytest.mark.parametrize("encoding", ["utf-8", *(["mbcs"] if sys.platform == "win32" else [])])
def test_a_path_in_an_option_may_be_in_the_systems_code_page(encoding, tmp_path):
    name = "表 é".encode(encoding, "ignore").decode(encoding)
    network = shutil.copy(shipped_path("shogi"), tmp_path / f"{name}.nnue")
    lines = script(f"setoption name EvalFile value {network}\r\ngo depth 1\r\n".encode(encoding))
    assert not errors(lines)
    assert name in starting("info string network", lines)[0]


def test_a_timed_match_that_is_killed_leaves_no_engine_and_resumes(folder, start):
    games = folder / "games.jsonl"
    launcher = f"{HENKA}-shogi{PROGRAM_SUFFIXES[0]}"
    words = ["match", "--variant", "shogi", "--engine", "name=先手±", "--engine", "name=other", f"cmd={launcher}"]
    words += ["--each", "tc=1+0.02", "--timemargin", 30_000, "--max-plies", 30, "--games", 6, "--out", folder]
    match = start(*words, "--concurrency", 1)
    wait_until(lambda: line_count(games) or match.poll() is not None)
    assert match.poll() is None, match.stderr.read()
    kill_and_outlive(match, children=2)
    kept = games.read_bytes()
    assert kept.count(b"\n") < 6

    assert "先手±" in henka(*words, "--concurrency", 2)
    assert games.read_bytes().startswith(kept[: kept.rindex(b"\n")])
    played = [json.loads(line) for line in games.read_bytes().splitlines()]
    assert sorted(game["game"] for game in played) == [1, 2, 3, 4, 5, 6]
    assert {game["reason"] for game in played} <= {"max-plies", "checkmate", "repetition"}


def test_the_table_is_built_mended_and_played_from(folder):
    position = "2/2/uD/2/1T w"
    said = henka("solve", "--folder", folder, position)
    assert said.startswith("win in 15 plies\n")
    largest = max(folder.glob("*.table"), key=lambda path: path.stat().st_size)
    sound = largest.read_bytes()
    largest.write_bytes(sound[:-1] + bytes([sound[-1] ^ 1]))
    assert henka("solve", "--folder", folder, position) == said
    assert largest.read_bytes() == sound

    lines = script([f"setoption name More10Table value {folder}", f"position fen {position}", "go depth 1"], "more10")
    assert " mate 15 " in starting("info depth", lines)[-1]


def test_self_play_that_is_killed_resumes(folder, start):
    out = folder / "games.bin"
    words = ["train", "selfplay", "--variant", "bario", "--nodes", 30, "--out", out, "--positions"]

    def batches():
        # Windows refuses to open the file while it is being renamed into place, when it is only a header.
        is_ready = out.exists() and out.stat().st_size > 1000
        return [batch.packed for batch in GameReader(out).batches()] if is_ready else []

    run = start(*words, 10**9, "--concurrency", 1)
    wait_until(lambda: batches() or run.poll() is not None)
    run.kill()
    run.wait()
    kept = batches()
    assert kept, run.stderr.read()
    henka(*words, 20_000 * (len(kept) + 1))
    assert batches()[: len(kept)] == kept
    assert len(batches()) > len(kept)


def test_the_page_is_served_and_its_engine_moves(start):
    server = start("play", "--port", 0, "--no-browser")
    address = server.stdout.readline().strip()
    assert address.startswith("http://127.0.0.1:"), server.stderr.read()

    def get(path, question=None):
        with ON_LOOPBACK.open(address + path, question and json.dumps(question).encode(), PATIENCE) as answer:
            return answer.headers.get_content_type(), answer.read().decode()

    program = re.search(r'<script [^>]*src="/?([^"]+)"', get("")[1])[1]
    assert get(program)[0] == "text/javascript"
    answer = get("api/move", {"variant": "shogi", "start": "4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "moves": [], "level": 6})
    assert json.loads(answer[1].splitlines()[0])["move"]["usi"] == "G*5b"

    second = start("play", "--port", address.split(":")[-1].partition("/")[0], "--no-browser")
    assert (second.stdout.readline(), second.wait(PATIENCE)) == ("", 2)
    kill_and_outlive(server, children=1)


def test_a_japanese_record_is_written_and_read(folder):
    (folder / "棋譜.usi").write_text("position startpos moves 7g7f 3c3d\n", encoding="utf-8")
    henka("convert", "--variant", "shogi", folder / "棋譜.usi", "--out", folder / "棋譜.kif")
    assert "７六歩" in (folder / "棋譜.kif").read_bytes().decode("cp932")
