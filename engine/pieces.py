"""Sides, pieces and squares, and their names."""

from enum import IntEnum
from typing import NamedTuple

from .core.constants import KIND_MASK, SECOND_SIDE, SIDE_SHIFT

__all__ = ["Piece", "Side"]


class Side(IntEnum):
    """FIRST is Sente in the shogi games and White in MORE10. Its pieces are written in upper case."""

    FIRST = 0
    SECOND = 1

    @property
    def opponent(self) -> "Side":
        return Side(1 - self)


class Piece(NamedTuple):
    """`kind` is in upper case, such as "P", "+R" or "U"."""

    side: Side
    kind: str


class Geometry:
    """A game's names for the core's squares and pieces."""

    def __init__(self, kinds: list[str], rows: list[list[int]]) -> None:
        """`kinds` is in the core's order, and `rows` holds the squares in the order of a FEN."""
        self.kinds = ["", *kinds]
        self.rows = rows
        self.square_names = {
            square: f"{'abcdefghi'[file]}{len(rows) - row}"
            for row, squares in enumerate(rows)
            for file, square in enumerate(squares)
        }
        self.symbols = {number: kind for number, kind in enumerate(self.kinds) if kind}
        self.symbols |= {number + SECOND_SIDE: kind.lower() for number, kind in self.symbols.items()}
        self.pieces = {symbol: piece for piece, symbol in self.symbols.items()}

    def piece(self, number: int) -> Piece:
        return Piece(Side(number >> SIDE_SHIFT), self.kinds[number & KIND_MASK])


SHOGI_GEOMETRY = Geometry(
    ["P", "L", "N", "S", "B", "R", "G", "U", "+P", "+L", "+N", "+S", "+B", "+R", "K"],
    [[9 * file + rank for file in reversed(range(9))] for rank in range(9)],
)
MORE10_GEOMETRY = Geometry(["U", "D", "T", "K"], [[2 * rank, 2 * rank + 1] for rank in reversed(range(5))])
USI_SQUARE_NAMES = {square: f"{square // 9 + 1}{'abcdefghi'[square % 9]}" for square in range(81)}
HAND_ORDER = "RBGSNLPU"
