"""Prints MORE10 openings whose result the tablebase leaves unproven, for matches between its players.

henka solve
python benchmarks/more10_openings.py --count 200 > unproven.txt
"""

import argparse
import random

from henka.engine import Board
from henka.engine.games.more10.tablebase import Tablebase, Value

PLIES = range(4, 21)
MOST_OPENINGS = 500


def unproven_opening(table: Tablebase, chooser: random.Random) -> Board | None:
    """Walk at random, and give up at a repetition, after which the result may be proven."""
    board = Board("more10")
    for _ in range(chooser.choice(PLIES)):
        moves = [move for move, value in table.move_values(Board("more10", board.fen())) if value == Value("open")]
        board.push(chooser.choice(moves))
        if board.repetitions() > 1:
            return None
    return board if table.value(Board("more10", board.fen())) == Value("open") else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200, help=f"at most {MOST_OPENINGS}")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.count > MOST_OPENINGS:
        parser.error(f"--count is at most {MOST_OPENINGS}")
    table = Tablebase()
    table.check()
    chooser = random.Random(arguments.seed)
    ends: set[int] = set()
    while len(ends) < arguments.count:
        if (board := unproven_opening(table, chooser)) is not None and board.key not in ends:
            ends.add(board.key)
            print("startpos moves", *board.move_stack)


if __name__ == "__main__":
    main()
