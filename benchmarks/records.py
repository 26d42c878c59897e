"""How fast records are read beside cshogi, and how long `henka convert` takes from and to each format.

python benchmarks/records.py --games 10000
python benchmarks/records.py --games 3000 --pairs kif:ki2 --baseline FOLDER  # which holds another build's `henka`
"""

import argparse
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import psutil

from henka.engine import Board
from henka.engine.records import FORMATS, Ending, Ply, Record, read_records, write_records

PLIES = 120


def random_games(count: int) -> Iterator[Record]:
    """Random play gives many drops and few repeated moves, so caches help less than with real games."""
    generator = random.Random(0)
    for number in range(count):
        board, plies = Board("shogi"), []
        while len(plies) < PLIES and (moves := board.legal_moves):
            board.push(move := generator.choice(moves))
            plies.append(Ply(move.usi(), time=1000 * generator.randrange(90)))
        ending = Ending("1-0" if board.turn else "0-1", "resignation")
        tags = {"Date": "2024.03.09", "Round": str(number + 1)}
        yield Record(plies, variant="shogi", first="先手の人", second="後手の人", tags=tags, ending=ending)


def convert(source: Path, target: Path, build: Path | None = None) -> tuple[float, int]:
    """Return the seconds of processor time and the peak resident bytes."""
    target.unlink(missing_ok=True)
    command = [sys.executable, "-P", "-m", "henka.adapters.cli", "convert", str(source), "--out", str(target)]
    environment = os.environ | ({"PYTHONPATH": str(build)} if build else {})
    process, peak, used = psutil.Popen(command, stderr=subprocess.DEVNULL, env=environment), 0, 0.0
    while process.poll() is None:
        try:
            used, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
        except psutil.Error:
            break
        time.sleep(0.01)
    if process.wait():
        sys.exit(f"{' '.join(command)} failed")
    return used, peak


def read_beside_cshogi(title: str, path: Path, games: list[Record]) -> None:
    """Each gives the moves of every game in a file. The best of three turns counts."""
    from cshogi import CSA

    write_records(path, games, warn=lambda _: None)
    readers = {
        "cshogi": lambda: [len(game.moves) for game in CSA.Parser.parse_file(str(path), "utf-8")],
        "Henka": lambda: [len(game.moves) for game in read_records(path)],
        "with its plies": lambda: [len(game.plies) for game in read_records(path)],
    }
    seconds = dict.fromkeys(readers, math.inf)
    for name, read in [*readers.items()] * 3:
        began = time.process_time()
        lengths = read()
        seconds[name] = min(seconds[name], time.process_time() - began)
        assert lengths == [len(game.plies) for game in games]
    rates = (f"{name} {len(games) / used:,.0f} ({seconds['cshogi'] / used:.2f})" for name, used in seconds.items())
    print(f"{title}, games a second: {', '.join(rates)}", flush=True)


def with_lines(game: Record) -> Record:
    """On floodgate most engines send a score and a line with each move."""
    comments = (f"* {37 * index - 999} +7776FU -3334FU +2726FU" for index in range(len(game.plies)))
    return replace(game, plies=[replace(ply, comment=text) for ply, text in zip(game.plies, comments, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--pairs", nargs="+", metavar="FROM:TO", help="default: each format to the next, and kif:usi")
    parser.add_argument("--baseline", type=Path, help="also convert with the build in this folder")
    arguments = parser.parse_args()
    names = list(FORMATS)
    pairs = [pair.split(":") for pair in arguments.pairs or []] or [
        *zip(names, names[1:] + names[:1], strict=True),
        ("kif", "usi"),
    ]
    games = list(random_games(arguments.games))
    print(f"{len(games):,} games, {sum(len(game.plies) for game in games):,} moves")
    with tempfile.TemporaryDirectory() as folder:
        read_beside_cshogi("reading CSA", Path(folder, "in.csa"), games)
        read_beside_cshogi("with a comment on each move", Path(folder, "lines.csa"), list(map(with_lines, games)))
        for first, second in pairs:
            source, target = Path(folder, f"in.{first}"), Path(folder, f"out.{second}")
            if not source.exists():
                write_records(source, games, warn=lambda _: None)
            used, peak = convert(source, target)
            sizes = f"{source.stat().st_size / 1e6:5.1f} MB file, {peak / 1e6:4.0f} MB peak"
            old = convert(source, target, arguments.baseline)[0] if arguments.baseline else 0
            if old:  # once on either side of it, since a machine's speed drifts
                used = (used + convert(source, target)[0]) / 2
            gain = f"; the baseline takes {old:.1f} s, {old / used:.1f} times as long" if old else ""
            print(f"{first} to {second}: {used:5.1f} s processor, {sizes}{gain}", flush=True)


if __name__ == "__main__":
    main()
