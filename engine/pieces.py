"""Sides, pieces and squares, and their names."""

from enum import IntEnum
from typing import NamedTuple

from .core import FenFields
from .core.constants import KIND_MASK, SECOND_SIDE, SIDE_SHIFT
from .errors import InvalidPositionError
from .text import quoted

__all__ = ["Piece", "Side"]


class Side(IntEnum):
    """FIRST is Sente in the shogi games and White in MORE10. Its pieces are written in upper case."""

    FIRST = 0
    SECOND = 1

    @property
    def opponent(self) -> "Side":
        return SIDES[1 - self]


# Indexing is several times quicker than calling an enumeration.
SIDES = tuple(Side)


def player_name(side: Side) -> str:
    return f"the {side.name.lower()} player"


class Piece(NamedTuple):
    """`kind` is in upper case, such as "P", "+R" or "U"."""

    side: Side
    kind: str


class Geometry:
    """A game's names for the core's squares and pieces."""

    def __init__(self, kinds: list[str], rows: list[list[int]], usi_names: dict[int, str] | None = None) -> None:
        """`kinds` is in the core's order, and `rows` holds the squares in the order of a FEN.

        Without `usi_names`, USI spells the game as UCI does.
        """
        self.usi_square_names = usi_names
        self.kinds = ["", *kinds]
        self.rows = rows
        self.square_names = {
            square: f"{'abcdefghi'[file]}{len(rows) - row}"
            for row, squares in enumerate(rows)
            for file, square in enumerate(squares)
        }
        self.squares = {
            name: square for names in (usi_names or {}, self.square_names) for square, name in names.items()
        }
        self.symbols = {number: kind for number, kind in enumerate(self.kinds) if kind}
        self.symbols |= {number + SECOND_SIDE: kind.lower() for number, kind in self.symbols.items()}
        self.pieces = {symbol: piece for piece, symbol in self.symbols.items()}
        self.numbered = {
            piece: Piece(Side(piece >> SIDE_SHIFT), self.kinds[piece & KIND_MASK]) for piece in self.symbols
        }
        self.fields: FenFields = FenFields(rows, self.symbols, _position_fault)


def _position_fault(message: str, *texts: str) -> InvalidPositionError:
    return InvalidPositionError(message.format(*map(quoted, texts)))
