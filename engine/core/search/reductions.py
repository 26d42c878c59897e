"""Late-move reductions and extensions."""

from cython import address, bint, cast, declare, int as i32, pointer, struct, void

from henka.engine.core.constants import GOOD_CAPTURES, LIST_QUIET_MOVES, NO_SCORE
from henka.engine.core.native import Move, log, native, native_inline
from henka.engine.core.rules.dispatch import Position, allows_pruning, resets, see_at_least
from henka.engine.core.rules.position import captures_enemy, in_check

from .history import quiet_history
from .movepick import loses_more_than
from .parameters import (
    CHECK_EXTENSION_DEPTH,
    CHECK_EXTENSION_MOVES,
    GOOD_CAPTURE_LOSS,
    LMR_BASE,
    LMR_CAPTURE,
    LMR_CHECK,
    LMR_CUT_NODE,
    LMR_DEFICIT,
    LMR_FAILED_TILE,
    LMR_GOOD_CAPTURE,
    LMR_HISTORY,
    LMR_KILLER,
    LMR_LOSING,
    LMR_MANY_CUTOFFS,
    LMR_NOT_IMPROVING,
    LMR_POLICY,
    LMR_PV_NODE,
    LMR_RESET,
    LMR_SCALE,
    LMR_TT_CAPTURE,
    LMR_TT_PV,
)
from .state import Frame, SearchState

# One visit to a position, and how far its loop over the moves has come.
Node = struct(
    ply=i32,
    depth=i32,
    pv_node=bint,
    tt_pv=bint,
    cut_node=bint,
    improving=bint,
    tt_move=Move,
    tt_extension=i32,
    excluded=Move,  # left out, to see whether any other move comes close to it
    seen=i32,  # moves, with this one and those skipped
    tried=i32,  # moves searched before this one
    failed_tiles=i32,  # with which this defining move has been searched in vain
)

# By depth and by how many moves came before, in 1024ths of a ply.
REDUCTIONS = declare(i32[64][64])


@native
def prepare_reductions() -> void:
    depth: i32
    tried: i32
    for depth in range(1, 64):
        for tried in range(1, 64):
            # Rounded coarsely, so that no maths library's last digit can change the search.
            REDUCTIONS[depth][tried] = LMR_BASE + 32 * cast(i32, LMR_SCALE / 32.0 * log(depth) * log(tried))


@native_inline
def base_reduction(depth: i32, tried: i32) -> i32:
    return REDUCTIONS[min(depth, 63)][min(tried, 63)]


@native_inline
def is_improving(state: pointer[SearchState], ply: i32) -> bint:
    now: i32 = state.frames[ply].static_eval
    if now == NO_SCORE or ply < 2:
        return False
    return state.frames[ply - 2].static_eval == NO_SCORE or now > state.frames[ply - 2].static_eval


@native_inline
def reduced_depth(node: pointer[Node]) -> i32:
    return max(0, node.depth - 1 - base_reduction(node.depth, node.seen) // 1024)


@native_inline
def late_move_reduction(state: pointer[SearchState], node: pointer[Node], move: Move, alpha: i32) -> i32:
    """Return how many plies to take off a move that has just been made."""
    frame: pointer[Frame] = state.frames + node.ply
    position: pointer[Position] = frame.position
    if node.depth < 2 or not node.tried or not allows_pruning(position):
        return 0
    reduction: i32 = base_reduction(node.depth, node.tried)
    if captures_enemy(position, move):
        reduction -= LMR_GOOD_CAPTURE if frame.picker.stage <= GOOD_CAPTURES else LMR_CAPTURE
    else:
        reduction -= quiet_history(address(frame.picker.histories), move) * LMR_HISTORY // 128
        reduction -= frame.picker.prior * LMR_POLICY
        reduction -= LMR_KILLER * (frame.picker.stage <= LIST_QUIET_MOVES)
        reduction += LMR_LOSING * loses_more_than(address(frame.picker), position, move, GOOD_CAPTURE_LOSS)
    if frame.static_eval != NO_SCORE:
        reduction += max(-300, min(alpha - frame.static_eval, 600)) * LMR_DEFICIT // 16
    if node.pv_node:
        reduction -= LMR_PV_NODE
    if node.tt_pv:
        reduction -= LMR_TT_PV
    if node.tt_move and frame.is_quiet and captures_enemy(position, node.tt_move):
        reduction += LMR_TT_CAPTURE
    if frame[1].cutoffs > 3:
        reduction += LMR_MANY_CUTOFFS
    if node.cut_node:
        reduction += LMR_CUT_NODE
    if not node.improving:
        reduction += LMR_NOT_IMPROVING
    if node.failed_tiles:
        reduction += LMR_FAILED_TILE
    elif resets(position, move):
        reduction -= LMR_RESET
    if in_check(frame[1].position):
        reduction -= LMR_CHECK
    return max(0, min(reduction // 1024, node.depth - 2))


@native_inline
def extension(state: pointer[SearchState], node: pointer[Node], move: Move) -> i32:
    """Extend a singular move, or an early check that loses nothing. Drops make checks too plentiful to extend all."""
    if move == node.tt_move and node.tt_extension:
        return node.tt_extension
    frame: pointer[Frame] = state.frames + node.ply
    if node.depth < CHECK_EXTENSION_DEPTH:
        return 0
    if node.tried > CHECK_EXTENSION_MOVES or node.ply >= 2 * state.root_depth or not in_check(frame[1].position):
        return 0
    return see_at_least(frame.position, move, 0)
