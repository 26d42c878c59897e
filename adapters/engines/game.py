"""A game as engines are told it."""

import functools
from dataclasses import dataclass, field
from typing import Self

from henka.engine import Board, Move


@dataclass(frozen=True, eq=False)
class Game:
    """`moves` may grow and must not otherwise change, so that a dialect need spell only the new ones."""

    root: Board
    moves: list[Move] = field(default_factory=list)

    @classmethod
    def of(cls, board: Board) -> Self:
        return cls(board.root(), board.move_stack)

    @functools.cached_property
    def is_from_start(self) -> bool:
        return self.root.sfen() == _start(self.root.variant)

    @property
    def mover(self) -> int:
        return (self.root.turn + len(self.moves)) % 2


@functools.cache
def _start(variant: str) -> str:
    return Board(variant).sfen()
