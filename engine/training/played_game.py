"""One self-play game in four bytes a ply. `core/training/samples.py` reads the same layout."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from ..core.constants import DEFINES, KIND_MASK, NO_SCORE, NO_SQUARE, ORIGIN_SHIFT, PIECE_SHIFT, PROMOTES, SQUARES

_HEAD = struct.Struct("<HBB")
ENDINGS = ("mate", "proof", "repetition", "length", "lead")


class PlayedGame(NamedTuple):
    """A game from the start position."""

    moves: tuple[int, ...]
    """As `short_move` gives them."""
    scores: tuple[int, ...]
    """For the side to move, before each move. NO_SCORE marks a move of the opening."""
    half_points: int
    """The first player's."""
    ending: str

    def searched_plies(self) -> int:
        return len(self.scores) - self.scores.count(NO_SCORE)

    def pack(self) -> bytes:
        plies = len(self.moves)
        head = _HEAD.pack(plies, self.half_points, ENDINGS.index(self.ending))
        return head + struct.pack(f"<{plies}H{plies}h", *self.moves, *self.scores)


def short_move(code: int) -> int:
    """Return a move in 16 bits that do not depend on the core's own numbering."""
    origin = code >> ORIGIN_SHIFT & 255
    names_kind = origin == NO_SQUARE or code & DEFINES
    detail = code >> PIECE_SHIFT & KIND_MASK if names_kind else int(code & PROMOTES != 0)
    return (detail * (SQUARES + 1) + origin) * SQUARES + (code & 255)


def unpack_games(packed: bytes) -> Iterator[PlayedGame]:
    offset = 0
    while offset < len(packed):
        plies, half_points, ending = _HEAD.unpack_from(packed, offset)
        numbers = struct.unpack_from(f"<{plies}H{plies}h", packed, offset + _HEAD.size)
        yield PlayedGame(numbers[:plies], numbers[plies:], half_points, ENDINGS[ending])
        offset += _HEAD.size + 4 * plies
