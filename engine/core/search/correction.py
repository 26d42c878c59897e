"""Correction history: by how much the static evaluation has erred in positions that share a key."""

from cython import int as i32, pointer, short as i16, struct, ushort as u16, void

from henka.engine.core.native import native_inline

from .history import add_bonus
from .parameters import CORRECTION_BONUS_LIMIT, CORRECTION_WEIGHT

# By side to move, by which of a position's four keys, and by that key.
CorrectionHistory = struct(errors=i16[8192][4][2])


@native_inline
def correction_for(corrections: pointer[CorrectionHistory], keys: pointer[u16], side: i32) -> i32:
    total: i32 = 0
    index: i32
    for index in range(4):
        total += corrections.errors[side][index][keys[index]]
    return total * CORRECTION_WEIGHT // 1024


@native_inline
def update_correction(corrections: pointer[CorrectionHistory], keys: pointer[u16], side: i32, error: i32) -> void:
    bonus: i32 = max(-CORRECTION_BONUS_LIMIT, min(error, CORRECTION_BONUS_LIMIT))
    index: i32
    for index in range(4):
        add_bonus(corrections.errors[side][index] + keys[index], bonus)
