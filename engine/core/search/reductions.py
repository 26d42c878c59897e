"""Late-move reductions and extensions."""

from cython import int as i32, pointer

from henka.engine.core.native import Move, native_inline
from henka.engine.core.rules.dispatch import allows_pruning, see_at_least
from henka.engine.core.rules.position import in_check

from .node import Node, is_improving
from .parameters import (
    CHECK_EXTENSION_DEPTH,
    CHECK_EXTENSION_MOVES,
    LMR_CAPTURE,
    LMR_CHECK,
    LMR_CUT_NODE,
    LMR_MANY_CUTOFFS,
    LMR_NOT_IMPROVING,
    LMR_ODDS,
    LMR_PV_NODE,
    LMR_SLOPE,
    LMR_SLOPE_PER_LOG_PLY,
    LMR_TT_PV,
)
from .scaling import logarithm
from .state import Frame, SearchState


@native_inline
def late_move_reduction(state: pointer[SearchState], node: pointer[Node]) -> i32:
    """Return how many plies to take off a move that has just been made: the worse its odds, the more."""
    frame: pointer[Frame] = state.frames + node.ply
    if node.depth < 3 or not node.tried or not allows_pruning(frame.position):
        return 0
    slope: i32 = LMR_SLOPE + (LMR_SLOPE_PER_LOG_PLY * logarithm(node.depth) >> 8)
    reduction: i32 = (-node.odds - LMR_ODDS) * slope >> 4
    reduction += LMR_CUT_NODE * node.cut_node - LMR_PV_NODE * node.pv_node - LMR_TT_PV * node.tt_pv
    reduction += LMR_MANY_CUTOFFS * (frame[1].cutoffs > 3) + LMR_NOT_IMPROVING * (not is_improving(state, node.ply))
    reduction -= LMR_CAPTURE * (not frame.is_quiet) + LMR_CHECK * in_check(frame[1].position)
    return max(0, min(reduction >> 10, node.depth - 2))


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
