"""Pruning: of a whole node off the principal variation, and of single moves. None of it may claim a mate."""

from cython import address, bint, int as i32, pointer

from henka.engine.core.constants import BAD_CAPTURES, LOWER_BOUND, MAX_EVALUATION, NO_MOVE, NO_SCORE
from henka.engine.core.native import Move, native_inline
from henka.engine.core.rules.dispatch import (
    Position,
    gives_check,
    is_pointless,
    material_gain,
    may_reset,
    play_null_move,
    resets,
    see_at_least,
)
from henka.engine.core.rules.position import captures_enemy, push_position

from .history import quiet_history
from .movepick import MovePicker, loses_more_than, next_move
from .parameters import (
    CAPTURE_FUTILITY_BASE,
    CHECK_FUTILITY,
    FUTILITY_BASE,
    FUTILITY_DEPTH,
    FUTILITY_PER_PLY,
    FUTILITY_POLICY,
    HISTORY_PRUNING_PER_PLY,
    HISTORY_PRUNING_POLICY,
    LATE_MOVE_BASE,
    LATE_MOVE_IMPROVING,
    LATE_MOVE_SCALE,
    NON_PROMOTION_DEPTH,
    NULL_MOVE_DEPTH,
    NULL_MOVE_DEPTH_DIVISOR,
    NULL_MOVE_LEAD_PER_PLY,
    NULL_MOVE_LEAD_PLIES,
    NULL_MOVE_REDUCTION,
    PROBCUT_DEPTH,
    PROBCUT_MARGIN,
    PROBCUT_REDUCTION,
    RAZORING_BASE,
    RAZORING_PER_PLY_SQUARED,
    REVERSE_FUTILITY_DEPTH,
    REVERSE_FUTILITY_IMPROVING,
    REVERSE_FUTILITY_PER_PLY,
    SEE_CAPTURE_PER_PLY,
    SEE_CHECK_PER_PLY,
    SEE_PRUNING_DEPTH,
    SEE_QUIET_BASE,
    SEE_QUIET_PER_PLY_SQUARED,
    TT_PROBCUT_MARGIN,
)
from .quiescence import qsearch
from .reductions import Node, is_improving, reduced_depth
from .search import search
from .state import Frame, SearchState, begin_moves, make_move, tt_key, unmake_move
from .static_eval import tt_adjusted_eval
from .transposition import TTEntry, tt_store


@native_inline
def null_move_search(state: pointer[SearchState], ply: i32, depth: i32, beta: i32) -> i32:
    frame: pointer[Frame] = state.frames + ply
    frame.move = NO_MOVE
    frame.reduction = 0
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
def prune_node(state: pointer[SearchState], ply: i32, depth: i32, beta: i32, tt_entry: pointer[TTEntry]) -> i32:
    """Try reverse futility pruning, razoring, a null move and ProbCut. Return a score, or NO_SCORE to search on."""
    estimate: i32 = tt_adjusted_eval(state.frames[ply].static_eval, tt_entry)
    margin: i32 = REVERSE_FUTILITY_PER_PLY * depth - (REVERSE_FUTILITY_IMPROVING if is_improving(state, ply) else 0)
    if depth <= REVERSE_FUTILITY_DEPTH and estimate - max(0, margin) >= beta:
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
def futility_value(frame: pointer[Frame], remaining: i32) -> i32:
    """Return the most that a move which wins nothing is likely to score. In check, that is beyond any score."""
    return frame.static_eval + FUTILITY_BASE + FUTILITY_PER_PLY * remaining


@native_inline
def quiets_are_futile(frame: pointer[Frame], node: pointer[Node], alpha: i32) -> bint:
    """Tell whether `should_prune` would skip every quiet move but checks and promotions."""
    remaining: i32 = reduced_depth(node)
    return remaining <= FUTILITY_DEPTH and futility_value(frame, remaining) <= alpha and not may_reset(frame.position)


@native_inline
def capture_is_futile(frame: pointer[Frame], node: pointer[Node], move: Move, alpha: i32) -> bint:
    value: i32 = (
        futility_value(frame, reduced_depth(node)) + CAPTURE_FUTILITY_BASE + material_gain(frame.position, move)
    )
    return value <= alpha and node.depth <= FUTILITY_DEPTH and not resets(frame.position, move)


@native_inline
def check_is_futile(frame: pointer[Frame], move: Move, depth: i32, alpha: i32) -> bint:
    if futility_value(frame, 0) + CHECK_FUTILITY * depth <= alpha:
        return True
    return loses_more_than(address(frame.picker), frame.position, move, SEE_CHECK_PER_PLY * depth)


@native_inline
def loses_too_much(position: pointer[Position], move: Move, depth: i32) -> bint:
    return depth <= SEE_PRUNING_DEPTH and not see_at_least(position, move, -SEE_CAPTURE_PER_PLY * depth)


@native_inline
def should_prune(frame: pointer[Frame], node: pointer[Node], move: Move, alpha: i32) -> bint:
    """Tell whether to skip a move. Only asked once some move is known to avoid mate, so mate scores stay proofs."""
    position: pointer[Position] = frame.position
    depth: i32 = node.depth
    if is_pointless(position, move):
        return depth < NON_PROMOTION_DEPTH
    sixteenths: i32 = LATE_MOVE_IMPROVING if node.improving else LATE_MOVE_SCALE
    if 16 * node.seen >= (LATE_MOVE_BASE + depth * depth) * sixteenths:
        frame.picker.skip_quiets = True
    if gives_check(position, move):
        if captures_enemy(position, move):
            return loses_too_much(position, move, depth)
        return depth <= SEE_PRUNING_DEPTH and check_is_futile(frame, move, depth, alpha)
    if captures_enemy(position, move):
        return capture_is_futile(frame, node, move, alpha) or loses_too_much(position, move, depth)
    if resets(position, move):
        return node.failed_tiles > depth or loses_too_much(position, move, depth)
    remaining: i32 = reduced_depth(node)
    if remaining > FUTILITY_DEPTH:
        return False
    if node.failed_tiles > remaining:
        return True
    promise: i32 = material_gain(position, move) + frame.picker.prior * FUTILITY_POLICY // 16
    if frame.static_eval != NO_SCORE and futility_value(frame, remaining) + promise <= alpha:
        return True
    merit: i32 = quiet_history(address(frame.picker.histories), move) + frame.picker.prior * HISTORY_PRUNING_POLICY
    if merit < -HISTORY_PRUNING_PER_PLY * depth:
        return True
    loss: i32 = SEE_QUIET_BASE + SEE_QUIET_PER_PLY_SQUARED * remaining * remaining
    return loses_more_than(address(frame.picker), position, move, loss)
