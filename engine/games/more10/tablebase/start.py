"""What start.json proves: the start is won, by a move that it does not name. docs/more10.md has the argument."""

import json
from pathlib import Path

from henka.engine.board import Board
from henka.engine.moves import Move

from .certificate import mirror_name, position_name

START_PATH = Path(__file__).with_name("start.json")


def winning_candidates(board: Board) -> list[Move]:
    """Return moves of which exactly one wins, if a game begins with the start, in either colour or mirror image."""
    start = Board("more10")
    if board.move_stack or _name(board) != _name(start):
        return []
    moves = json.loads(START_PATH.read_bytes())["winning_move"].values()
    reached = {_name_after(start, start.parse_move(move)) for move in moves}
    return sorted((move for move in board.legal_moves if _name_after(board, move) in reached), key=str)


def _name(board: Board) -> str:
    name = position_name(board._game.board(), board.turn)
    return min(name, mirror_name(name))


def _name_after(board: Board, move: Move) -> str:
    board = board.copy()
    board.push(move)
    return _name(board)
