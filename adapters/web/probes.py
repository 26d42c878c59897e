"""Small made-up positions, with which to ask the engine's rules about one piece."""

from collections.abc import Mapping

from henka.engine import Board, Piece, Side

from .games import axes


def symbol(piece: Piece) -> str:
    return piece.kind.lower() if piece.side else piece.kind


def probe(variant: str, pieces: Mapping[str, Piece], turn: Side = Side.FIRST, piles: str = "") -> Board:
    """`pieces` stand on squares with UCI names."""
    files, ranks = axes(variant)
    squares = [[f"{file}{rank}" for file in "abcdefghi"[: len(files)]] for rank in range(len(ranks), 0, -1)]
    rows = "/".join("".join(symbol(pieces[name]) if name in pieces else "1" for name in row) for row in squares)
    return Board(variant, f"{rows}{'' if variant == 'more10' else '[]'} {'wb'[turn]} - - 0 1 {piles}")
