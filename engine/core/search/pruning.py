"""Pruning: of a whole node off the principal variation, and of single moves. None of it may claim a mate."""

from cython import NULL, address, bint, int as i32, pointer

from henka.engine.core.constants import (
    ALL_QUIETS,
    BAD_CAPTURES,
    CHECKS_AND_PROMOTIONS,
    LOWER_BOUND,
    MAX_EVALUATION,
    NO_MOVE,
    NO_SCORE,
    OTHER_QUIET_MOVES,
    POINTED_QUIETS,
)
from henka.engine.core.native import Move, native_inline
from henka.engine.core.rules.dispatch import is_pointless, may_reset, play_null_move, see_at_least
from henka.engine.core.rules.position import captures_enemy, in_check, push_position

from .movepick import MovePicker, next_move
from .node import Node, is_improving
from .parameters import (
    FUTILE_NODE,
    NON_PROMOTION_DEPTH,
    NULL_MOVE_DEPTH,
    NULL_MOVE_DEPTH_DIVISOR,
    NULL_MOVE_LEAD_PER_PLY,
    NULL_MOVE_LEAD_PLIES,
    NULL_MOVE_REDUCTION,
    POINTED_QUIETS_DEPTH,
    PROBCUT_DEPTH,
    PROBCUT_MARGIN,
    PROBCUT_REDUCTION,
    PRUNING_CAPTURE,
    PRUNING_REST,
    RAZORING_BASE,
    RAZORING_PER_PLY_SQUARED,
    REVERSE_FUTILITY_DEPTH,
    REVERSE_FUTILITY_IMPROVING,
    REVERSE_FUTILITY_ODDS,
    REVERSE_FUTILITY_PER_PLY,
    REVERSE_FUTILITY_SCORE,
    TT_PROBCUT_MARGIN,
)
from .quiescence import qsearch
from .search import search
from .state import Frame, SearchState, begin_moves, make_move, tt_key, unmake_move
from .transposition import TTEntry, tt_store


@native_inline
def null_move_search(state: pointer[SearchState], ply: i32, depth: i32, beta: i32) -> i32:
    frame: pointer[Frame] = state.frames + ply
    frame.move = NO_MOVE
    frame.reduction = 0
    frame.promise = 0
    play_null_move(frame[1].position, frame.position)
    state.path.computed[ply + 1] = 0
    outer_null_index: i32 = state.last_null_index
    state.last_null_index = state.keys.length
    push_position(address(state.keys), frame[1].position)
    score: i32 = -search(state, ply + 1, depth, -beta, 1 - beta, False)
    unmake_move(state)
    state.last_null_index = outer_null_index
    # A mate that needs a null move is no mate.
    return beta if score > MAX_EVALUATION else score


@native_inline
def probcut(state: pointer[SearchState], ply: i32, depth: i32, probcut_beta: i32) -> bint:
    """Tell whether a shallow search of some capture reaches a score well above beta."""
    frame: pointer[Frame] = state.frames + ply
    picker: pointer[MovePicker] = begin_moves(state, ply, NO_MOVE, True)
    while True:
        move: Move = next_move(picker, frame.position)
        if not move or picker.stage == BAD_CAPTURES or state.aborted:
            return False
        if not see_at_least(frame.position, move, probcut_beta - frame.static_eval):
            continue
        make_move(state, ply, move)
        score: i32 = -qsearch(state, ply + 1, 0, -probcut_beta, 1 - probcut_beta)
        if score >= probcut_beta and depth > PROBCUT_REDUCTION:
            score = -search(state, ply + 1, depth - PROBCUT_REDUCTION, -probcut_beta, 1 - probcut_beta, False)
        unmake_move(state)
        if score >= probcut_beta and not state.aborted:
            proven_depth: i32 = max(1, depth - PROBCUT_REDUCTION + 1)
            tt_store(state.tt, tt_key(state), ply, move, probcut_beta, frame.raw_eval, proven_depth, LOWER_BOUND)
            return True


@native_inline
def reverse_futility_margin(state: pointer[SearchState], ply: i32, depth: i32, beta: i32) -> i32:
    """Scores swing more when one side is far ahead. An unlikely move gets less benefit of the doubt."""
    margin: i32 = REVERSE_FUTILITY_PER_PLY * depth - (REVERSE_FUTILITY_IMPROVING if is_improving(state, ply) else 0)
    stretch: i32 = REVERSE_FUTILITY_SCORE * min(abs(beta), 4096)
    stretch += 8 * REVERSE_FUTILITY_ODDS * state.frames[ply - 1].promise
    return max(0, margin + (margin * (stretch >> 6) >> 10))


@native_inline
def prune_node(state: pointer[SearchState], node: pointer[Node], beta: i32, tt_entry: pointer[TTEntry]) -> i32:
    """Try reverse futility pruning, razoring, a null move and ProbCut. Return a score, or NO_SCORE to search on."""
    ply: i32 = node.ply
    depth: i32 = node.depth
    estimate: i32 = node.estimate
    if depth <= REVERSE_FUTILITY_DEPTH and estimate - reverse_futility_margin(state, ply, depth, beta) >= beta:
        return (estimate + beta) // 2
    score: i32
    if estimate + RAZORING_BASE + RAZORING_PER_PLY_SQUARED * depth * depth < beta:
        score = qsearch(state, ply, 0, beta - 1, beta)
        if score < beta:
            return score
    if depth >= NULL_MOVE_DEPTH and estimate >= beta and state.frames[ply - 1].move != NO_MOVE:
        reduction: i32 = NULL_MOVE_REDUCTION + depth // NULL_MOVE_DEPTH_DIVISOR
        reduction += min(NULL_MOVE_LEAD_PLIES, (estimate - beta) // NULL_MOVE_LEAD_PER_PLY)
        score = null_move_search(state, ply, depth - reduction, beta)
        if score >= beta:
            return score
    probcut_beta: i32 = beta + PROBCUT_MARGIN
    if depth < PROBCUT_DEPTH or probcut_beta >= MAX_EVALUATION:
        return NO_SCORE
    is_refuted: bint = tt_entry.depth > depth - PROBCUT_REDUCTION and tt_entry.score < probcut_beta
    return beta if not is_refuted and probcut(state, ply, depth, probcut_beta) else NO_SCORE


@native_inline
def tt_probcut(tt_entry: pointer[TTEntry], depth: i32, beta: i32) -> bint:
    """Tell whether a shallower search has already put the score far above beta."""
    is_far_ahead: bint = beta > -MAX_EVALUATION and beta + TT_PROBCUT_MARGIN <= tt_entry.score < MAX_EVALUATION
    return is_far_ahead and tt_entry.bound & LOWER_BOUND != 0 and tt_entry.depth >= max(1, depth - PROBCUT_REDUCTION)


@native_inline
def quiets_to_list(frame: pointer[Frame], node: pointer[Node], alpha: i32) -> i32:
    if in_check(frame.position) or may_reset(frame.position):
        return ALL_QUIETS
    if node.quiet_odds + FUTILE_NODE < node.least_odds and frame.static_eval <= alpha:
        return CHECKS_AND_PROMOTIONS
    is_near_leaves: bint = node.depth <= POINTED_QUIETS_DEPTH and not node.pv_node
    return POINTED_QUIETS if is_near_leaves and frame.picker.policy != NULL else ALL_QUIETS


@native_inline
def should_prune(frame: pointer[Frame], node: pointer[Node], move: Move) -> bint:
    """Tell whether to skip a move. Only asked once some move is known to avoid mate, so mate scores stay proofs."""
    if is_pointless(frame.position, move):
        return node.depth < NON_PROMOTION_DEPTH
    if captures_enemy(frame.position, move):
        return node.odds + PRUNING_CAPTURE < node.least_odds
    # The listed moves come nearly in the order of their odds.
    if node.odds + PRUNING_REST < node.least_odds and frame.picker.stage == OTHER_QUIET_MOVES:
        frame.picker.skip_quiets = True
    return node.odds < node.least_odds
