"""Correction history: by how much the static evaluation has erred in positions that share a key."""

from cython import cast, int as i32, pointer, short as i16, struct, ushort as u16, void

from henka.engine.core.native import Key, Move, native_inline, prefetch

from .history import add_bonus
from .parameters import CONTINUATION_CORRECTION_WEIGHT, CORRECTION_BONUS_LIMIT, CORRECTION_WEIGHT

# By side to move, by which of a position's four keys, and by that key. A fifth key is of the last two moves.
CorrectionHistory = struct(errors=i16[8192][5][2])


@native_inline
def continuation_key(last: Move, previous: Move) -> u16:
    return (cast(Key, last) << 32 | previous) * cast(Key, 0x9E3779B97F4A7C15) >> 51


@native_inline
def prefetch_corrections(corrections: pointer[CorrectionHistory], keys: pointer[u16], side: i32) -> void:
    index: i32
    for index in range(5):
        prefetch(corrections.errors[side][index] + keys[index])


@native_inline
def correction_for(corrections: pointer[CorrectionHistory], keys: pointer[u16], side: i32) -> i32:
    total: i32 = 0
    index: i32
    for index in range(4):
        total += corrections.errors[side][index][keys[index]]
    continuation: i32 = corrections.errors[side][4][keys[4]]
    return (total * CORRECTION_WEIGHT + continuation * CONTINUATION_CORRECTION_WEIGHT) // 1024


@native_inline
def update_correction(corrections: pointer[CorrectionHistory], keys: pointer[u16], side: i32, error: i32) -> void:
    bonus: i32 = max(-CORRECTION_BONUS_LIMIT, min(error, CORRECTION_BONUS_LIMIT))
    index: i32
    for index in range(5):
        add_bonus(corrections.errors[side][index] + keys[index], bonus)
