"""A real `henka play`, and a match for it to show."""

import contextlib
import http.client
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from henka.engine import Board
from henka.engine.variant import get_variant

HENKA = [sys.executable, "-P", "-m", "henka.adapters.cli"]
GUEST = [f"cmd={sys.executable}", f"arg={Path(__file__).with_name('lance_engine.py')}"]
MARKUP_NAME = "<img src=x onerror=alert(1)>"
TOURNAMENT = ("weak", "a-build-with-a-very-long-name-that-goes-on-and-on-2026-12-26", "strong")
RESET_POSITION = "4k3u/9/2+r6/9/9/9/9/1+B7/U3K4 b - 1 Gs"
# Sente misses a mate in one, and is mated.
THROWN_AWAY = "4k4/9/4P4/9/9/9/4p4/9/4K4 b Gg 1", "G*9e G*5h"
# What Chromium held for one of two tabs, after games and analyses on the page of release 0.1.0.
RELEASED_STORAGE = json.loads((Path(__file__).parent / "library" / "release-0.1.0-storage.json").read_bytes())


class Server:
    def __init__(self, process, home):
        self.games = Path(home) / "henka" / "games"
        self.process = process
        self.url = process.stdout.readline().strip()
        self.port = urlsplit(self.url).port
        self.prefix = urlsplit(self.url).path.rstrip("/")
        self.public_url = f"http://127.0.0.1:{self.port}/"

    def request(self, method, path, body=None, headers=None, prefix=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, (self.prefix if prefix is None else prefix) + path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()

    def ask(self, route, **question):
        """Return the status and the answer, or a search's first report."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST", f"{self.prefix}/api/{route}", json.dumps(question))
            with connection.getresponse() as response:
                return response.status, json.loads(response.readline())

    def engines(self):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if "henka.adapters.cli" in child.cmdline():
                    found.append(child)
        return found


@contextlib.contextmanager
def serving(*arguments, home, browser=None, port=0):
    """`browser` has the variables by which one is found."""
    environment = {name: value for name, value in os.environ.items() if name != "BROWSER"}
    environment |= dict.fromkeys(("XDG_CACHE_HOME", "XDG_DATA_HOME"), str(home)) | (browser or {})
    command = [*HENKA, "play", "--port", str(port), *([] if browser else ["--no-browser"]), *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=environment) as process:
        try:
            yield Server(process, home)
        finally:
            process.terminate()
            errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors, errors


def run_match(folder, games):
    engines = ["--engine", "name=deep", "depth=3", "--engine", f"name={MARKUP_NAME}", "depth=1"]
    rules = ["--each", "tc=600+1", "--max-plies", "60", "--seed", "1", "--sprt", "elo0=0", "elo1=10"]
    command = [*HENKA, "match", *engines, *rules, "--games", str(games), "--out", str(folder)]
    subprocess.run(command, check=True, capture_output=True)


def game_of(variant, *lines, kind="game", start="startpos", levels=(0, 0), **heading):
    """A game as the page holds it. The first line is the main one."""
    indexes = {}
    for line in lines:
        parent = 0
        for move in line.split():
            parent = indexes.setdefault((parent, move), len(indexes) + 1)
    sides = get_variant(variant).side_names
    players = [
        ("Henka" if level else "You") if any(levels) else side for side, level in zip(sides, levels, strict=True)
    ]
    nodes = [{"parent": parent, "usi": move} for parent, move in indexes]
    game = {"variant": variant, "kind": kind, "start": start, "players": players, "levels": list(levels)}
    return game | {"nodes": nodes, "end": len(lines[0].split()) if lines else 0} | heading


def random_positions(variant, games):
    dice = random.Random(7)
    for _ in range(games):
        board = Board(variant)
        while not board.outcome() and board.ply() < 200:
            board.push(dice.choice(board.legal_moves))
            yield board


def records_of(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]
