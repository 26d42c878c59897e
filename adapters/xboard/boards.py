"""How the games are described to XBoard, and how its positions and highlights are spelled."""

import re

from henka.engine import Board, Move
from henka.engine.variant import get_variant


def setup_lines(name: str) -> list[str]:
    """Return what XBoard must be told of a game, which is nothing if it knows the game."""
    variant = get_variant(name)
    if (setup := variant.xboard) is None:
        return []
    board = f"{setup.files}x{len(variant.ranks)}+0_{setup.parent}"
    pieces = [f"piece {kind}& {moves}" for kind, moves in setup.moves.items()]
    return [f"setup ({setup.letters}{setup.letters.lower()}) {board} {setup.start}", *pieces]


def position_from_xboard(variant: str, fen: str) -> str:
    """Remove what XBoard adds to a FEN: a narrow board's padding, and marks on promoted pieces."""
    board, *fields = fen.split() or [""]
    # XBoard's `w` is always the first player, which only brackets tell the parser.
    if get_variant(variant).has_sfen and "[" not in board and not _is_sfen(fields):
        board += "[]"
    return " ".join([board.replace("~", "").replace("*", ""), *fields])


def _is_sfen(fields: list[str]) -> bool:
    """An SFEN has hands and one number after the side; XBoard has two numbers."""
    return (
        len(fields) >= 2
        and not fields[1].isdigit()
        and sum(field.isdigit() for field in fields) < 2
        and (fields[1:3] != ["-", "-"])
    )


def highlight(board: Board, origin: str) -> str:
    """Return the colour FEN that marks where the piece on a square may go."""
    colours = {move.to_square: _colour(board, move) for move in board.legal_moves if move.from_square == origin}
    variant = get_variant(board.variant)
    files, ranks = variant.xboard.files if variant.xboard else len(variant.files), len(variant.ranks)
    rows = ("".join(colours.get(f"{file}{rank}", ".") for file in "abcdefghi"[:files]) for rank in range(ranks, 0, -1))
    return re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows))


def _colour(board: Board, move: Move) -> str:
    """Magenta lets the user pick among the `choice` of new types. Red is a capture, and yellow any other move."""
    return "M" if move.becomes else "R" if board.is_capture(move) else "Y"


def choices(board: Board, origin: str, destination: str) -> str:
    """Return the types that a piece may take on a move."""
    moves = (move for move in board.legal_moves if (move.from_square, move.to_square) == (origin, destination))
    return "".join(move.becomes or "" for move in moves)
