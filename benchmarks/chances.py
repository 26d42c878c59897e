"""Fits the scale from centipawns to chances of winning to files of self-play games, and shows how well it holds."""

import argparse
import math
from collections import Counter
from pathlib import Path

from henka.engine.training import MAX_EVALUATION
from henka.engine.training.game_file import GameReader
from henka.engine.training.played_game import unpack_games

BIN = 50
Tally = Counter[tuple[int, int]]  # positions, by binned score and by the mover's half points


def tally_positions(paths: list[Path]) -> Tally:
    tally: Tally = Counter()
    for path in paths:
        for batch in GameReader(path).batches():
            for game in unpack_games(batch.packed):
                for ply, score in enumerate(game.scores):
                    if abs(score) <= MAX_EVALUATION:
                        tally[BIN * round(score / BIN), 2 - game.half_points if ply % 2 else game.half_points] += 1
    return tally


def chance(score: int, scale: int) -> float:
    return 1 / (1 + math.exp(-score / scale))


def squared_error(tally: Tally, scale: int) -> float:
    return sum(count * (chance(score, scale) - halves / 2) ** 2 for (score, halves), count in tally.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    tally = tally_positions(parser.parse_args().files)
    scale = min(range(200, 3000, 10), key=lambda each: squared_error(tally, each))
    drawn = sum(count for (_, halves), count in tally.items() if halves == 1)
    evenness = sum(count * 4 * chance(score, scale) * chance(-score, scale) for (score, _), count in tally.items())
    print(f"{tally.total():,} positions: the scale is {scale}; {drawn / evenness:.1%} of level games are drawn")
    for score in (-2000, -1000, -500, 0, 500, 1000, 2000):
        counts = [tally[score, halves] for halves in range(3)]
        scored = (counts[1] / 2 + counts[2]) / max(1, sum(counts))
        print(f"{score:6} cp: scored {scored:.1%}, fitted {chance(score, scale):.1%}")


if __name__ == "__main__":
    main()
