"""Reads the expected values in tests/data, and plays seeded random games."""

import random
from pathlib import Path

from henka.engine import Board

DATA = Path(__file__).parent / "data"


def rows(name):
    lines = (DATA / name).read_text().splitlines()
    return [[field.strip() for field in line.split(";")] for line in lines if line.strip() and not line.startswith("#")]


def known_positions(variant):
    return [row[0] for row in rows(f"{variant}-perft.txt")]


def after(variant, position, moves):
    board = Board(variant, position)
    for move in moves.split():
        board.push(move)
    return board


def random_game(variant, seed, plies=200, start=None):
    """Yield one board after each move of a game that likes captures, so that hands fill and blanks run out."""
    chooser = random.Random(seed)
    board = Board(variant, start)
    for _ in range(plies):
        moves = board.legal_moves
        if not moves:
            return
        lively = [move for move in moves if board.is_capture(move) or move.becomes]
        board.push(chooser.choice(lively if lively and chooser.random() < 0.4 else moves))
        yield board


def varied_boards(variant):
    """Yield a board after each move of one long game, and of a few moves from each known position."""
    yield from random_game(variant, 0)
    for seed, start in enumerate(known_positions(variant)):
        yield from random_game(variant, seed, 4, start)


def assert_playable(board, line):
    """A line is legal to its end, and stops where the game does."""
    board = board.copy()
    for index, move in enumerate(line):
        assert index == 0 or board.outcome() is None, f"{line} runs past the end of the game"
        board.push(move)
    return board
