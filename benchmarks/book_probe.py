"""What do opening and probing a large unsorted book cost?"""

import argparse
import random
import statistics
import time
from pathlib import Path

from henka.engine import Board
from henka.engine.books.book import Book
from henka.engine.books.book_format import HEADER

MOVES = "7g7f 3c3d 12 24 800\n2g2f 8c8d -3 24 640\n6i7h none -25 22 31\n5g5f none -40 22 7\n"


def write_book(path: Path, positions: int) -> None:
    """The boards are ranks of random games put together, with the start last."""
    dice, board = random.Random(1), Board("shogi")
    seen: list[list[str]] = []
    while len(seen) < 3000:
        if board.outcome() or board.ply() == 60:
            board = Board("shogi")
        board.push(dice.choice(board.legal_moves))
        seen.append(board.sfen().split()[0].split("/"))
    thirds = [["/".join(ranks[first : first + 3]) for ranks in seen] for first in (0, 3, 6)]
    with path.open("w", encoding="ascii") as file:
        file.write(f"{HEADER}\nsfen {board.sfen()}\n{MOVES}")
        for ranks in zip(*(dice.choices(third, k=positions - 2) for third in thirds), strict=True):
            file.write(f"sfen {'/'.join(ranks)} w Pp 31\n{MOVES}")
        file.write(f"sfen {Board('shogi').sfen()}\n{MOVES}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a shogi book, which is made up if it does not exist")
    parser.add_argument("--positions", type=int, default=1_000_000)
    flags = parser.parse_args()
    if not flags.file.exists():
        write_book(flags.file, flags.positions)

    start, absent, dice = Board("shogi"), Board("shogi", "4k4/9/9/9/9/9/9/9/4K4 b G 1"), random.Random(1)
    wall, processor = time.monotonic(), time.process_time()
    book = Book(str(flags.file), "shogi")
    print(f"{flags.file.stat().st_size / 1e6:.0f} MB, open after {time.monotonic() - wall:.2f} s")
    book.choose(absent, dice, seconds=600)
    print(f"indexed in {time.process_time() - processor:.2f} s of processor time")
    for name, board in (("the start", start), ("an absent position", absent)):
        times = []
        for _ in range(20):
            processor = time.process_time()
            choice = book.choose(board, dice)
            times.append(time.process_time() - processor)
        print(f"{name}: {choice and choice.pv[0]} in {1000 * statistics.median(times):.1f} ms of processor time")


if __name__ == "__main__":
    main()
