"""The two ways to turn a position into one that plays the same."""

from ..core.constants import SECOND_SIDE
from ..variant import Variant
from .book_format import BookMove

__all__: list[str] = []


class Symmetry:
    """Swaps left and right, or with `swaps_sides` turns the board round. The latter restarts the move number."""

    def __init__(self, variant: Variant, *, swaps_sides: bool) -> None:
        self._variant, self._swaps_sides = variant, swaps_sides
        rows = variant.geometry.rows
        self._images = {
            square: image
            for row, images in zip(rows, rows[::-1] if swaps_sides else rows, strict=True)
            for square, image in zip(row, reversed(images), strict=True)
        }

    def position(self, text: str) -> str:
        setup = self._variant.read_position(text)
        board = bytes(setup.board[self._images[square]] for square in range(len(setup.board)))
        setup = setup._replace(board=board)
        if self._swaps_sides:
            setup = setup._replace(
                board=bytes(piece and piece ^ SECOND_SIDE for piece in board),
                side=1 - setup.side,
                ply=0,
                hands=setup.hands[SECOND_SIDE:] + setup.hands[:SECOND_SIDE],
                piles=setup.piles[SECOND_SIDE:] + setup.piles[:SECOND_SIDE],
            )
        return self._variant.sfen(setup)

    def fixes(self, text: str) -> bool:
        """Tell whether a position, as Henka spells it, is its own image."""
        return self.position(text) == text

    def book_move(self, entry: BookMove) -> BookMove:
        return entry._replace(move=self.move(entry.move), ponder=self.move(entry.ponder))

    def move(self, text: str) -> str:
        """Whatever is not a square stays as it is."""
        return self._square(text[:2]) + self._square(text[2:4]) + text[4:]

    def _square(self, name: str) -> str:
        geometry = self._variant.geometry
        if name not in geometry.squares:
            return name
        return (geometry.usi_square_names or geometry.square_names)[self._images[geometry.squares[name]]]
