"""Pruning: of a whole node off the principal variation, and of single moves. None of it may claim a mate."""

from cython import NULL, address, bint, int as i32, pointer

from henka.engine.core.constants import (
    ALL_QUIETS,
    BAD_CAPTURES,
    CHECKS_AND_PROMOTIONS,
    INFINITE,
    LOWER_BOUND,
    MAX_EVALUATION,
    NO_MOVE,
    NO_SCORE,
    OTHER_QUIET_MOVES,
    POINTED_QUIETS,
)
from henka.engine.core.native import Move, native_inline
from henka.engine.core.nnue.constants import USUAL_VOLATILITY
from henka.engine.core.nnue.evaluation import note_position
from henka.engine.core.rules.dispatch import (
    Position,
    compare_hands,
    has_same_board,
    is_pointless,
    may_reset,
    play_null_move,
    see_at_least,
)
from henka.engine.core.rules.position import captures_enemy, in_check, push_position

from .movepick import MovePicker, next_move
from .node import Node, is_improving
from .parameters import (
    FUTILE_NODE,
    MARGIN_VOLATILITY,
    NON_PROMOTION_DEPTH,
    NULL_MOVE_DEPTH,
    NULL_MOVE_LEAD,
    NULL_MOVE_LEAD_LIMIT,
    NULL_MOVE_PER_PLY,
    NULL_MOVE_REDUCTION,
    NULL_MOVE_VOLATILITY,
    POINTED_QUIETS_DEPTH,
    PROBCUT_DEPTH,
    PROBCUT_MARGIN,
    PROBCUT_REDUCTION,
    PRUNING_CAPTURE,
    PRUNING_REST,
    RAZORING_BASE,
    RAZORING_PER_PLY_SQUARED,
    RAZORING_VOLATILITY,
    REVERSE_FUTILITY_BASE,
    REVERSE_FUTILITY_DEPTH,
    REVERSE_FUTILITY_IMPROVING,
    REVERSE_FUTILITY_ODDS,
    REVERSE_FUTILITY_PER_PLY,
    REVERSE_FUTILITY_TT_PV,
    REVERSE_FUTILITY_VOLATILITY,
)
from .quiescence import qsearch
from .scaling import scaled, swing_exponent, widened
from .search import search
from .state import Frame, SearchState, begin_moves, make_move, store_node, unmake_move
from .transposition import TTEntry


@native_inline
def null_move_search(state: pointer[SearchState], ply: i32, depth: i32, beta: i32) -> i32:
    frame: pointer[Frame] = state.frames + ply
    frame.move = NO_MOVE
    frame.reduction = 0
    frame.promise = 0
    play_null_move(frame[1].position, frame.position)
    note_position(address(state.path), ply + 1)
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
            store_node(state, ply, move, probcut_beta, proven_depth, LOWER_BOUND)
            return True


@native_inline
def reverse_futility_margin(state: pointer[SearchState], node: pointer[Node]) -> i32:
    """An unlikely move gets less benefit of the doubt."""
    frame: pointer[Frame] = state.frames + node.ply
    margin: i32 = REVERSE_FUTILITY_BASE + REVERSE_FUTILITY_PER_PLY * node.depth + REVERSE_FUTILITY_TT_PV * node.tt_pv
    margin -= REVERSE_FUTILITY_IMPROVING * is_improving(state, node.ply)
    doubt: i32 = REVERSE_FUTILITY_ODDS * state.frames[node.ply - 1].promise >> 10
    return scaled(max(0, margin), swing_exponent(frame, REVERSE_FUTILITY_VOLATILITY) + doubt)


@native_inline
def prune_node(state: pointer[SearchState], node: pointer[Node], beta: i32, tt_entry: pointer[TTEntry]) -> i32:
    """Try reverse futility pruning, razoring, a null move and ProbCut. Return a score, or NO_SCORE to search on."""
    ply: i32 = node.ply
    frame: pointer[Frame] = state.frames + ply
    depth: i32 = node.depth
    estimate: i32 = node.estimate
    if depth <= REVERSE_FUTILITY_DEPTH and estimate - reverse_futility_margin(state, node) >= beta:
        return (estimate + beta) // 2
    score: i32
    razoring: i32 = min(RAZORING_BASE + RAZORING_PER_PLY_SQUARED * depth * depth, INFINITE)
    if estimate + widened(razoring, frame, RAZORING_VOLATILITY) < beta:
        score = qsearch(state, ply, 0, beta - 1, beta)
        if score < beta:
            return score
    if depth >= NULL_MOVE_DEPTH and estimate >= beta and state.frames[ply - 1].move != NO_MOVE:
        reduction: i32 = NULL_MOVE_REDUCTION + NULL_MOVE_PER_PLY * depth
        reduction -= NULL_MOVE_VOLATILITY * (frame.volatility - USUAL_VOLATILITY)
        lead: i32 = widened(estimate - beta, frame, -MARGIN_VOLATILITY)
        reduction += min(lead * NULL_MOVE_LEAD >> 4, NULL_MOVE_LEAD_LIMIT)
        score = null_move_search(state, ply, depth - max(1, reduction >> 10), beta)
        if score >= beta:
            return score
    probcut_beta: i32 = beta + widened(PROBCUT_MARGIN, frame, MARGIN_VOLATILITY)
    if depth < PROBCUT_DEPTH or probcut_beta >= MAX_EVALUATION:
        return NO_SCORE
    is_refuted: bint = tt_entry.depth > depth - PROBCUT_REDUCTION and tt_entry.score < probcut_beta
    return beta if not is_refuted and probcut(state, ply, depth, probcut_beta) else NO_SCORE


@native_inline
def tt_probcut(tt_entry: pointer[TTEntry], depth: i32, probcut_beta: i32) -> bint:
    """Tell whether a shallower search has already put the score far above beta."""
    is_far_ahead: bint = probcut_beta <= tt_entry.score < MAX_EVALUATION
    return is_far_ahead and tt_entry.bound & LOWER_BOUND != 0 and tt_entry.depth >= max(1, depth - PROBCUT_REDUCTION)


@native_inline
def hand_dominance(state: pointer[SearchState], ply: i32) -> i32:
    """Return 1 if the line has had this board before with a worse hand for the mover, -1 if with a better, or else 0.

    The side that has lost by the detour could have done without it.
    """
    positions: pointer[Position] = state.path.positions
    earliest: i32 = max(0, ply - 12, state.last_null_index - state.root_index)
    earlier: i32
    for earlier in range(ply - 4, earliest - 1, -2):
        if has_same_board(positions + ply, positions + earlier):
            return compare_hands(positions + ply, positions + earlier)
    return 0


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
