"""How level are the balanced openings by a deeper search, and what does one cost?"""

import argparse
import math
import statistics
import time

from henka.engine import VARIANTS, Board, Limits, Searcher
from henka.engine.books.openings import BalancedOpenings, shipped_suite
from henka.engine.network import USUAL_LEAD

# The centipawns that win 54% of the points.
LEVEL = round(USUAL_LEAD * math.log(54 / 46))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", choices=VARIANTS, required=True)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--nodes", type=int, default=400_000, help="of the deeper search")
    parser.add_argument("--shipped", action="store_true", help="judge the first of the shipped suite instead")
    flags = parser.parse_args()

    if flags.shipped:
        games = [tuple(moves) for moves in shipped_suite(flags.variant)[: flags.count]]
    else:
        started = time.process_time()
        games = [opening.moves for opening in BalancedOpenings(flags.variant, flags.seed).draw_many(flags.count)]
        print(f"{1000 * (time.process_time() - started) / flags.count:.0f} ms of processor time for each opening")

    searcher = Searcher(hash_megabytes=16)
    scores = []
    for moves in games:
        board = Board(flags.variant)
        for move in moves:
            board.push(move)
        searcher.clear()
        score = searcher.search(board, Limits(nodes=flags.nodes)).score.cp
        scores.append(float("inf") if score is None else score)
    sizes = sorted(map(abs, scores))
    print(f"{sum(size <= LEVEL for size in sizes)} of {len(sizes)} within {LEVEL} cp at {flags.nodes:,} nodes")
    print(f"median for the mover {statistics.median(scores):+.0f}; ", end="")
    print(f"median distance from level {statistics.median(sizes):.0f}, greatest {sizes[-1]}")


if __name__ == "__main__":
    main()
