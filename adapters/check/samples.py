"""The positions that the checks use: each game's file in positions/, and games of random moves."""

import functools
import random
from importlib.resources import files
from typing import NamedTuple

from henka.engine import Board, Move
from henka.engine.records import split_records


class Sample(NamedTuple):
    board: Board
    title: str
    is_level: bool = False


@functools.cache
def samples(variant: str) -> list[Sample]:
    text = (files(__package__) / "positions" / f"{variant}.txt").read_text(encoding="utf-8")
    records = [line.read(variant) for line in split_records(text, join_lines=False)]
    return [Sample(record.board(), record.operations["id"], "c0" in record.operations) for record in records]


def level_samples(variant: str) -> list[Sample]:
    """Return one for each side, which no opening book is likely to hold."""
    return [sample for sample in samples(variant) if sample.is_level]


@functools.cache
def endings(variant: str, plies: int) -> list[Sample]:
    """Return those that best play ends in so many plies: lost at 0 and 2, and won at 1."""
    return [sample for sample in samples(variant) if _plies_left(sample.board.copy()) == plies]


def _plies_left(board: Board, most: int = 2) -> int | None:
    if board.outcome():
        return 0

    def after(move: Move, left: int) -> int | None:
        board.push(move)
        found = _plies_left(board, left)
        board.pop()
        return found

    if most >= 1 and any(after(move, 0) == 0 for move in board.legal_moves):
        return 1
    if most >= 2 and all(after(move, 1) == 1 for move in board.legal_moves):
        return 2
    return None


def play_on(board: Board, generator: random.Random) -> bool:
    """Make a random move that keeps the game far from its end, if there is one."""
    moves = sorted(board.legal_moves, key=str)
    generator.shuffle(moves)
    for move in moves:
        board.push(move)
        is_roomy = len(board.legal_moves) > 3 and len(board.piece_map()) > 5
        if is_roomy and board.repetitions() == 1 and not (board.outcome() or board.can_declare()):
            return True
        board.pop()
    return False


@functools.cache
def random_game(variant: str, plies: int) -> Board:
    """Return the same game every time. It repeats no position."""
    board, generator = Board(variant), random.Random(plies)
    while board.ply() < plies:
        if not play_on(board, generator):
            for _ in range(min(4, board.ply())):
                board.pop()
    return board
