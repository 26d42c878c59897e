"""How long `henka convert` takes over many games, and how much memory it needs, from and to each format.

python benchmarks/records.py --games 10000
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from henka.engine import Board
from henka.engine.records import FORMATS, Ending, Ply, Record, write_records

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


def convert(source: Path, target: Path) -> tuple[float, float, int]:
    """Return the seconds of processor time, the seconds on the clock and the peak resident bytes."""
    began, peak, used = time.monotonic(), 0, 0.0
    command = [sys.executable, "-m", "henka.adapters.cli", "convert", str(source), "--out", str(target), "--force"]
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            used, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
        except psutil.Error:
            break
        time.sleep(0.01)
    if process.wait():
        sys.exit(f"{' '.join(command)} failed")
    return used, time.monotonic() - began, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--pairs", nargs="+", metavar="FROM:TO", help="default: each format to the next, and kif:usi")
    arguments = parser.parse_args()
    names = list(FORMATS)
    pairs = [pair.split(":") for pair in arguments.pairs or []] or [
        *zip(names, names[1:] + names[:1], strict=True),
        ("kif", "usi"),
    ]
    games = list(random_games(arguments.games))
    print(f"{len(games):,} games, {sum(len(game.plies) for game in games):,} moves")
    with tempfile.TemporaryDirectory() as folder:
        for first, second in pairs:
            source, target = Path(folder, f"in.{first}"), Path(folder, f"out.{second}")
            if not source.exists():
                write_records(source, games, warn=lambda _: None)
            used, elapsed, peak = convert(source, target)
            sizes = f"{source.stat().st_size / 1e6:5.1f} MB file, {peak / 1e6:4.0f} MB peak"
            print(f"{first} to {second}: {used:5.1f} s processor, {elapsed:5.1f} s elapsed, {sizes}", flush=True)


if __name__ == "__main__":
    main()
