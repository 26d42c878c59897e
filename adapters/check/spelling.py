"""Positions and moves as a manager spells them, and an engine's moves held to that spelling and to the rules."""

from collections.abc import Sequence

from henka.adapters.common.text import excerpt
from henka.engine import Board, Move

from .findings import Failure

# Shogi engines end a line with such a word to say how the game ends there.
_ENDS_OF_A_LINE = ("resign", "win", "rep_")


def spell_move(protocol: str, move: Move) -> str:
    return move.usi() if protocol == "usi" else move.uci()


def spell_board(protocol: str, board: Board) -> str:
    return board.sfen() if protocol == "usi" else board.fen()


def spell_position(protocol: str, board: Board) -> str:
    """Return what follows `position`."""
    root = board.root()
    if root.sfen() == Board(board.variant).sfen():
        words = ["startpos"]
    else:
        words = ["sfen" if protocol == "usi" else "fen", spell_board(protocol, root)]
    moves = [spell_move(protocol, move) for move in board.move_stack]
    return " ".join([*words, "moves", *moves] if moves else words)


def legal_move(protocol: str, board: Board, text: str, source: str) -> Move:
    """`source` says where the engine named the move."""
    try:
        move = board.parse_move(text)
    except ValueError:
        raise Failure(f"{source} {excerpt(text, 40)} is no legal move in {spell_board(protocol, board)}") from None
    if text != spell_move(protocol, move):
        raise Failure(f"{source} {text} is spelled {spell_move(protocol, move)} in {protocol.upper()}")
    return move


def after_line(protocol: str, board: Board, line: Sequence[str], source: str) -> Board:
    """Return a new board with an engine's moves played."""
    board = Board(board.variant, board.sfen())
    for text in line:
        if text.startswith(_ENDS_OF_A_LINE):
            break
        board.push(legal_move(protocol, board, text, source))
    return board
