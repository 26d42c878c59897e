"""How level are the balanced openings by a deeper search, and what does one cost?"""

import argparse
import statistics
import time

from henka.engine import VARIANTS, Board, Limits, Searcher
from henka.engine.books.openings import BalancedOpenings, shipped_suite
from henka.engine.searching.chances import winning_chance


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
    chances = []
    for moves in games:
        board = Board(flags.variant)
        for move in moves:
            board.push(move)
        searcher.clear()
        chances.append(100 * winning_chance(searcher.search(board, Limits(nodes=flags.nodes)).score))
    level = sum(46 <= chance <= 54 for chance in chances)
    print(f"{level} of {len(chances)} have a winning chance of 46 to 54% at {flags.nodes:,} nodes")
    print(f"median for the mover {statistics.median(chances):.1f}%; range {min(chances):.1f} to {max(chances):.1f}%")


if __name__ == "__main__":
    main()
