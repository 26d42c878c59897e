"""The four 13-bit keys of the correction history: the hands, the pawns, and what stands around each king."""

from cython import cast, int as i32, pointer, ushort as u16, void

from henka.engine.core.native import Bitboard, Key, native_inline

from .bitboard import EMPTY_BOARD_REACH
from .constants import KING, PAWN
from .evaluation import SECOND_RINGS
from .position import ShogiPosition


@native_inline
def correction_key(squares: Bitboard, salt: Key) -> i32:
    folded: Key = cast(Key, squares) + cast(Key, squares >> 64) * cast(Key, 0xBF58476D1CE4E5B9)
    return (folded ^ folded >> 31 ^ salt) * cast(Key, 0x9E3779B97F4A7C15) >> 51


@native_inline
def find_shogi_correction_keys(position: pointer[ShogiPosition], keys: pointer[u16]) -> void:
    keys[0] = position.hands_key >> 51
    keys[1] = correction_key(position.sets[PAWN], 0)
    side: i32
    for side in range(2):
        king: i32 = position.kings[side]
        around: Bitboard = EMPTY_BOARD_REACH[KING][king] & position.sides[side]
        keys[2 + side] = correction_key(around | SECOND_RINGS[king] & position.sides[side ^ 1], king)
