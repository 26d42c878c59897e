"""Running `henka match` as a user does."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from henka.engine import Board
from tests.adapters.support import PATIENCE

COMMAND = [sys.executable, "-P", "-m", "henka.adapters.cli", "match"]
FAKE = Path(__file__).with_name("fake_engine.py")
DATA = Path(__file__).parents[2] / "data"


def fake_command(**behaviour):
    return [sys.executable, str(FAKE), *(f"{key}={value}" for key, value in behaviour.items())]


def fake(name, *settings, **behaviour):
    """Return the words that enter a fake engine."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return ["--engine", f"name={name}", f"cmd={join(fake_command(**behaviour))}", *settings]


def quick(out, games=2, plies=6):
    """Return the words for a short match in which no clock can run out."""
    return ["--each", "depth=1", "--games", str(games), "--max-plies", str(plies), "--out", str(out)]


def run(*words, status=0, timeout=PATIENCE, **how):
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=timeout, **how)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def start(*words):
    return subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def games(out):
    return sorted(map(json.loads, (out / "games.jsonl").read_text().splitlines()), key=lambda game: game["game"])


def after_opening(game):
    board = Board(game["variant"], game["start"])
    for move in game["moves"][: game["opening_plies"]]:
        board.push(move)
    return board


def summary(out):
    return json.loads((out / "summary.json").read_text())
