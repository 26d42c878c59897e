"""An engine's moves, held to its dialect's spelling and to the rules."""

from collections.abc import Sequence

from henka.adapters.common.text import excerpt
from henka.adapters.engines.dialects import Dialect
from henka.engine import Board, Move

from .findings import Failure

# Shogi engines end a line with such a word to say how the game ends there.
_ENDS_OF_A_LINE = ("resign", "win", "rep_")


def legal_move(dialect: Dialect, board: Board, text: str, source: str) -> Move:
    """`source` says where the engine named the move."""
    try:
        move = board.parse_move(text)
    except ValueError:
        raise Failure(f"{source} {excerpt(text, 40)} is no legal move in {dialect.spell_board(board)}") from None
    if text != dialect.spell_move(move):
        raise Failure(f"{source} {text} is spelled {dialect.spell_move(move)} in {dialect.title}")
    return move


def after_line(dialect: Dialect, board: Board, line: Sequence[str], source: str) -> Board:
    """Return a new board with an engine's moves played."""
    board = Board(board.variant, board.sfen())
    for text in line:
        if text.startswith(_ENDS_OF_A_LINE):
            break
        board.push(legal_move(dialect, board, text, source))
    return board
