"""Material classes: the tablebase has one file for each."""

from typing import NamedTuple

from henka.engine.board import Board
from henka.engine.core import TablebaseReader
from henka.engine.core.constants import SIDE_SHIFT

from ..core.constants import MAX_ARMY


class Material(NamedTuple):
    """How many pieces the side to move has, and how many the other."""

    movers: int
    waiters: int

    def __str__(self) -> str:
        return f"{self.movers}v{self.waiters}"

    def size(self) -> int:
        """Return the number of entries, which is also their bytes."""
        return TablebaseReader.class_size(*self)

    def swapped(self) -> "Material":
        return Material(self.waiters, self.movers)

    def pair(self) -> list["Material"]:
        """Return the classes between which quiet moves alternate. They are solved together."""
        return sorted({self, self.swapped()}, reverse=True)

    def pairs_needed(self) -> list["Material"]:
        """Return the larger class of each pair that play can reach, in an order in which they can be solved."""
        pairs = [Material(more, fewer) for more in range(1, max(self) + 1) for fewer in range(1, min(more, *self) + 1)]
        return sorted(pairs, key=sum)

    def classes_needed(self) -> list["Material"]:
        return [material for larger in self.pairs_needed() for material in larger.pair()]


EVERYTHING = Material(MAX_ARMY, MAX_ARMY)


def material_of(board: Board) -> Material:
    if board.variant != "more10":
        raise ValueError(f"the tablebase is for more10, not {board.variant}")
    sides = [piece >> SIDE_SHIFT for piece in board._game.board() if piece]
    return Material(sides.count(board.turn), sides.count(board.turn.opponent))
