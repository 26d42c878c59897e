"""Learns during a search by how much the evaluation errs in positions that are alike in some respect."""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH
    from .constants import KING, PAWN
    from .history import nudge
    from .intrinsics import Bitboard, Key
    from .shogi_evaluation import SECOND_RINGS
    from .shogi_position import ShogiPosition

# By side to move and by respect: the hands, the pawns, and what stands around each king.
Corrections = cython.struct(errors=cython.short[8192][4][2])
Likeness = cython.struct(slots=cython.ushort[4])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slot_for(squares: Bitboard, salt: Key) -> cython.int:
    folded: Key = cython.cast(Key, squares) + cython.cast(Key, squares >> 64) * cython.cast(Key, 0xBF58476D1CE4E5B9)
    return (folded ^ folded >> 31 ^ salt) * cython.cast(Key, 0x9E3779B97F4A7C15) >> 51


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_likeness(likeness: cython.pointer[Likeness], position: cython.pointer[ShogiPosition]) -> cython.void:
    likeness.slots[0] = position.hands_key >> 51
    likeness.slots[1] = slot_for(position.sets[PAWN], 0)
    side: cython.int
    for side in range(2):
        king: cython.int = position.kings[side]
        around: Bitboard = EMPTY_BOARD_REACH[KING][king] & position.sides[side]
        likeness.slots[2 + side] = slot_for(around | SECOND_RINGS[king] & position.sides[side ^ 1], king)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def correction_for(
    corrections: cython.pointer[Corrections], likeness: cython.pointer[Likeness], side: cython.int
) -> cython.int:
    total: cython.int = 0
    respect: cython.int
    for respect in range(4):
        total += corrections.errors[side][respect][likeness.slots[respect]]
    return total * 21 // 1024


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def learn_error(
    corrections: cython.pointer[Corrections], likeness: cython.pointer[Likeness], side: cython.int, error: cython.int
) -> cython.void:
    respect: cython.int
    for respect in range(4):
        nudge(corrections.errors[side][respect] + likeness.slots[respect], max(-2048, min(error, 2048)))
