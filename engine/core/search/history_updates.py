"""History updates: what a finished node teaches the tables that order moves and correct the evaluation."""

from cython import address, bint, declare, int as i32, pointer, struct, void

from henka.engine.core.constants import LOWER_BOUND, NO_SCORE, UPPER_BOUND
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.rules.dispatch import side_to_move
from henka.engine.core.rules.position import captures_enemy

from .correction import update_correction
from .history import HistoryTables, update_history, update_quiet_history
from .parameters import (
    CORRECTION_RATE,
    HISTORY_BONUS_LIMIT,
    HISTORY_BONUS_OFFSET,
    HISTORY_BONUS_PER_PLY,
    HISTORY_MALUS,
    TT_CUTOFF_BONUS,
)
from .state import Frame, SearchState, find_histories

# The first moves of a node that were searched in vain.
SearchedMoves = struct(count=i32, moves=Move[32])


@native_inline
def add_searched(searched: pointer[SearchedMoves], move: Move) -> void:
    if searched.count < 32:
        searched.moves[searched.count] = move
        searched.count += 1


@native_inline
def history_bonus(depth: i32) -> i32:
    return min(HISTORY_BONUS_PER_PLY * depth - HISTORY_BONUS_OFFSET, HISTORY_BONUS_LIMIT)


@native
def update_cutoff_histories(frame: pointer[Frame], move: Move, depth: i32, searched: pointer[SearchedMoves]) -> void:
    histories: pointer[HistoryTables] = address(frame.picker.histories)
    is_quiet: bint = not captures_enemy(frame.position, move)
    if is_quiet:
        histories.last.countermove = move
    if is_quiet and frame.picker.killers[0] != move:
        frame.picker.killers[1] = frame.picker.killers[0]
        frame.picker.killers[0] = move
    update_history(histories, frame.position, move, history_bonus(depth))
    malus: i32 = history_bonus(depth) * HISTORY_MALUS // 128
    index: i32
    for index in range(searched.count):
        if is_quiet or captures_enemy(frame.position, searched.moves[index]):
            update_history(histories, frame.position, searched.moves[index], -malus)


@native_inline
def update_tt_move_history(state: pointer[SearchState], ply: i32, move: Move, depth: i32) -> void:
    """Credit a quiet move whose cutoff the transposition table remembers."""
    if move and not captures_enemy(state.frames[ply].position, move):
        histories = declare(HistoryTables)
        find_histories(state, ply, address(histories))
        update_quiet_history(address(histories), move, history_bonus(depth) * TT_CUTOFF_BONUS // 128)


@native_inline
def update_correction_history(
    state: pointer[SearchState],
    ply: i32,
    depth: i32,
    move: Move,
    score: i32,
    bound: i32,
) -> void:
    """Learn from a score that shows the evaluation to be off, unless a capture explains it."""
    frame: pointer[Frame] = state.frames + ply
    if frame.static_eval == NO_SCORE or (move and captures_enemy(frame.position, move)):
        return
    if bound & (LOWER_BOUND if score > frame.static_eval else UPPER_BOUND):
        error: i32 = (score - frame.static_eval) * depth * CORRECTION_RATE // 16
        update_correction(address(state.corrections), frame.correction_keys, side_to_move(frame.position), error)


@native_inline
def update_last_move_history(state: pointer[SearchState], ply: i32, bonus: i32) -> void:
    """Credit the move that led to `ply`, if it was a quiet one."""
    before: pointer[Frame] = state.frames + ply - 1
    if ply and before.move and before.is_quiet:
        update_quiet_history(address(before.picker.histories), before.move, bonus)
