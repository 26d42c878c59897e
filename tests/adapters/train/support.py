"""Running `henka train` as a user does."""

import subprocess

from henka.engine.training.game_file import GameReader
from tests.adapters.support import PATIENCE
from tests.driver import HENKA

QUICK = ["--variant", "shogi", "--nodes", 30, "--eval", "handwritten"]


def start(*words):
    command = [HENKA, "train", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def run(*words, status=0):
    """Return what the command printed on stdout and on stderr."""
    with start(*words) as process:
        out, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors, errors
    assert process.returncode == status, errors
    return out, errors


def games_in(path):
    return [(batch.number, batch.packed) for batch in GameReader(path).batches()]


def has_games(path):
    return path.exists() and bool(games_in(path))
