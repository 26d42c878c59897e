"""What a script pays for the library's commonest calls, beside cshogi in the same run. Times are of the processor.

python benchmarks/library.py
"""

import argparse
import random
import time
from collections.abc import Callable

import cshogi
import numpy as np
from cshogi import dlshogi

from henka.engine import Board
from henka.engine.learning import planes

PLIES = 256
Work = Callable[[], int]
"""Returns how many of its units it did."""


def henka_playouts(variant: str, games: int, *, counts_listed: bool = False) -> Work:
    def work() -> int:
        choose, played, listed = random.Random(0).choice, 0, 0
        for _ in range(games):
            board = Board(variant)
            for _ in range(PLIES):
                if not (moves := board.legal_moves):
                    break
                board.push(choose(moves))
                played, listed = played + 1, listed + len(moves)
        return listed if counts_listed else played

    return work


def cshogi_playouts(games: int) -> Work:
    """The loop keeps the same counts as Henka's, so that both pay for them."""

    def work() -> int:
        choose, played, listed = random.Random(0).choice, 0, 0
        for _ in range(games):
            board = cshogi.Board()
            for _ in range(PLIES):
                if not (moves := list(board.legal_moves)):
                    break
                board.push(choose(moves))
                played, listed = played + 1, listed + len(moves)
        return played

    return work


def random_positions(count: int) -> list[str]:
    choose, board, positions = random.Random(0).choice, Board("shogi"), []
    while len(positions) < count:
        if board.ply() >= PLIES // 2 or not board.legal_moves:
            board = Board("shogi")
        board.push(choose(board.legal_moves))
        positions.append(board.sfen())
    return positions


def each(call: Callable[..., object], items: list[object], repeats: int = 10) -> Work:
    def work() -> int:
        for item in items * repeats:
            call(item)
        return len(items) * repeats

    return work


def compare(title: str, ours: Work, theirs: Work, rounds: int) -> None:
    """The two take turns, and the best round of each counts."""
    best = [float("inf")] * 2
    for _ in range(rounds):
        for index, work in enumerate((ours, theirs)):
            began = time.thread_time()
            units = work()
            best[index] = min(best[index], (time.thread_time() - began) / units)
    print(f"{title:<58}{1e9 * best[0]:8.0f}{1e9 * best[1]:8.0f}{best[1] / best[0]:7.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="in each round of playouts")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    games, rounds = arguments.games, arguments.rounds
    sfens = random_positions(1000)
    ours, theirs = [Board("shogi", sfen) for sfen in sfens], [cshogi.Board(sfen) for sfen in sfens]
    features = [np.empty((count, 9, 9), np.float32) for count in (dlshogi.FEATURES1_NUM, dlshogi.FEATURES2_NUM)]
    reused, shape = cshogi.Board(), planes(ours[0]).shape

    def read(sfen: str) -> Board:
        return Board("shogi", sfen)

    rows = {
        "A move of a random playout": (henka_playouts("shogi", games), cshogi_playouts(games)),
        "sfen()": (each(Board.sfen, ours), each(cshogi.Board.sfen, theirs)),
        "A board from an SFEN": (each(read, sfens), each(lambda sfen: cshogi.Board(sfen), sfens)),
        "  beside set_sfen, which reuses a board": (each(read, sfens), each(lambda sfen: reused.set_sfen(sfen), sfens)),
        "Planes, beside make_input_features, which has attacks too": (
            each(lambda board: planes(board), ours),
            each(lambda board: dlshogi.make_input_features(board, *features), theirs),
        ),
        "  beside zeros and piece_planes, which has no hands": (
            each(lambda board: planes(board), ours),
            each(lambda board: board.piece_planes(np.zeros(shape, np.float32)), theirs),
        ),
    }
    print(f"{'Shogi, in nanoseconds':<58}{'Henka':>8}{'cshogi':>8}{'speed':>8}")
    for title, (henka, peer) in rows.items():
        compare(title, henka, peer, rounds)
    print(f"\n{'Henka, in nanoseconds':<58}{'Bario':>8}{'shogi':>8}{'speed':>8}")
    for title, counts_listed in (("A move of a random playout", False), ("  for each move listed", True)):
        bario, shogi = (henka_playouts(variant, games, counts_listed=counts_listed) for variant in ("bario", "shogi"))
        compare(title, bario, shogi, rounds)


if __name__ == "__main__":
    main()
