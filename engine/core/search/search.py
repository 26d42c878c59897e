"""Principal-variation search, for every game. A window wider than one marks a PV node."""

from cython import address, bint, declare, int as i32, pointer, void

from henka.engine.core.constants import (
    ALL_QUIETS,
    CHECKS_AND_PROMOTIONS,
    EXACT,
    INFINITE,
    IS_TUNING,
    LOWER_BOUND,
    MATE,
    MAX_EVALUATION,
    NO_MOVE,
    NO_SCORE,
    ON_PV,
    PROVEN,
    UPPER_BOUND,
)
from henka.engine.core.native import Move, int64_t, native, native_inline
from henka.engine.core.rules.dispatch import allows_pruning
from henka.engine.core.rules.position import in_check

from .history_updates import (
    SearchedMoves,
    add_searched,
    history_bonus,
    update_correction_history,
    update_cutoff_histories,
    update_last_move_history,
    update_tt_move_history,
)
from .movepick import MovePicker, next_move, start_picking
from .node import Node
from .odds import find_node_odds, move_odds
from .odds_sampling import sample_odds
from .parameters import (
    ALL_NODE_REDUCTION_DEPTH,
    DEEPER_MARGIN,
    DOUBLE_EXTENSION_MARGIN,
    EVALUATION_BONUS,
    FAIL_HIGH_WEIGHT,
    FAIL_LOW_BONUS,
    HINDSIGHT_MARGIN,
    HINDSIGHT_REDUCTION,
    INTERNAL_REDUCTION_DEPTH,
    MARGIN_VOLATILITY,
    NEGATIVE_EXTENSION,
    SHALLOWER_MARGIN,
    SINGULAR_DEPTH,
    SINGULAR_MARGIN,
    SINGULAR_TT_SLACK,
    SINGULAR_VOLATILITY,
    TT_PROBCUT_MARGIN,
    USUAL_ODDS,
)
from .pruning import hand_dominance, prune_node, quiets_to_list, should_prune, tt_probcut
from .quiescence import qsearch
from .reductions import extension, late_move_reduction
from .scaling import widened
from .stand_off import plus_toll, root_toll
from .state import Frame, SearchState, begin_moves, enter_node, make_move, store_node, tt_cutoff, unmake_move, update_pv
from .static_eval import mate_in_one_or_evaluate, tt_adjusted_eval
from .terminal import terminal_score
from .transposition import TTEntry


@native
def search(
    state: pointer[SearchState],
    ply: i32,
    depth: i32,
    alpha: i32,
    beta: i32,
    cut_node: bint,
) -> i32:
    if depth <= 0:
        return qsearch(state, ply, 0, alpha, beta)
    frame: pointer[Frame] = state.frames + ply
    pv_node: bint = beta - alpha > 1
    frame.pv_length = 0
    if ply:
        score: i32 = terminal_score(state, ply)
        if score != NO_SCORE or state.aborted:
            return 0 if state.aborted else score
        # No line from here can beat a shorter mate found elsewhere.
        if alpha >= MATE - ply - 1:
            return MATE - ply - 1
        if beta <= ply - MATE:
            return ply - MATE

    tt_entry = declare(TTEntry)
    enter_node(state, ply, address(tt_entry))
    if not pv_node and tt_cutoff(state, address(tt_entry), depth, beta):
        if tt_entry.score >= beta:
            update_tt_move_history(state, ply, tt_entry.move, depth)
        return tt_entry.score

    node = declare(Node)
    node.ply = ply
    node.depth = depth
    node.cut_node = cut_node
    node.tt_pv = pv_node or tt_entry.was_pv
    node.tt_move = tt_entry.move if ply else state.root_move
    node.excluded = NO_MOVE
    node.tt_extension = 0
    node.has_failed_low = tt_entry.bound == UPPER_BOUND
    if not allows_pruning(frame.position):
        return search_moves(state, address(node), alpha, beta)

    may_prune: bint = not pv_node and abs(beta) < MAX_EVALUATION
    dominance: i32 = hand_dominance(state, ply) if may_prune else 0
    if dominance:
        return beta if dominance > 0 else alpha
    if not in_check(frame.position):
        if mate_in_one_or_evaluate(state, ply, address(tt_entry)):
            return MATE - ply - 1
        node.estimate = tt_adjusted_eval(frame.static_eval, address(tt_entry))
        if ply and tt_entry.depth < 0:
            store_node(state, ply, NO_MOVE, 0, 0, 0)
        if ply and state.frames[ply - 1].static_eval != NO_SCORE:
            learn_from_last_move(state, address(node))
        if may_prune:
            score = prune_node(state, address(node), beta, address(tt_entry))
            if score != NO_SCORE:
                return score
    probcut_beta: i32 = beta + widened(TT_PROBCUT_MARGIN, frame, MARGIN_VOLATILITY)
    if may_prune and tt_probcut(address(tt_entry), depth, probcut_beta):
        return probcut_beta
    least_depth: i32 = INTERNAL_REDUCTION_DEPTH if pv_node or cut_node else ALL_NODE_REDUCTION_DEPTH
    if ply and depth >= least_depth and not tt_entry.move:
        node.depth -= 1
    if may_be_singular(state, address(node), address(tt_entry)):
        singular_beta: i32 = tt_entry.score - widened(SINGULAR_MARGIN * depth >> 4, frame, SINGULAR_VOLATILITY)
        score = singular_search(state, node, singular_beta)
        if score < singular_beta:
            margin: i32 = widened(DOUBLE_EXTENSION_MARGIN, frame, SINGULAR_VOLATILITY)
            node.tt_extension = 1 + (not pv_node and score < singular_beta - margin)
        elif singular_beta >= beta:
            return singular_beta
        elif tt_entry.score >= beta or cut_node:
            node.tt_extension = -NEGATIVE_EXTENSION
    return search_moves(state, address(node), alpha, beta)


@native_inline
def learn_from_last_move(state: pointer[SearchState], node: pointer[Node]) -> void:
    """By how the static evaluation has changed, credit the move that led here and reconsider its reduction."""
    frame: pointer[Frame] = state.frames + node.ply
    before: pointer[Frame] = frame - 1
    their_gain: i32 = -frame.static_eval - before.static_eval
    update_last_move_history(state, node.ply, max(-400, min(their_gain + 100, 400)) * EVALUATION_BONUS // 16)
    if before.reduction >= HINDSIGHT_REDUCTION and their_gain > 0:
        node.depth += 1
    elif before.reduction and node.depth >= 2 and their_gain < -widened(HINDSIGHT_MARGIN, frame, MARGIN_VOLATILITY):
        node.depth -= 1


@native_inline
def may_be_singular(state: pointer[SearchState], node: pointer[Node], tt_entry: pointer[TTEntry]) -> bint:
    """Tell whether to find out if the TT move is the only good one."""
    if node.depth < SINGULAR_DEPTH or not 0 < node.ply < 2 * state.root_depth or not tt_entry.move:
        return False
    is_deep_enough: bint = tt_entry.depth >= node.depth - SINGULAR_TT_SLACK
    return tt_entry.bound & LOWER_BOUND != 0 and is_deep_enough and abs(tt_entry.score) < MAX_EVALUATION // 2


@native_inline
def singular_search(state: pointer[SearchState], node: Node, singular_beta: i32) -> i32:
    node.excluded = node.tt_move
    node.depth = (node.depth - 1) // 2
    return search_moves(state, address(node), singular_beta - 1, singular_beta)


@native_inline
def search_child(state: pointer[SearchState], node: pointer[Node], move: Move, alpha: i32, beta: i32, best: i32) -> i32:
    child: i32 = node.ply + 1
    make_move(state, node.ply, move)
    remaining: i32 = node.depth - 1 + extension(state, node, move)
    score: i32 = INFINITE
    if node.tried or not node.pv_node:
        reduction: i32 = late_move_reduction(state, node)
        state.frames[node.ply].promise = max(-1024, min(node.odds - USUAL_ODDS, 512))
        state.frames[node.ply].reduction = reduction
        score = -search(state, child, remaining - reduction, -alpha - 1, -alpha, reduction > 0 or not node.cut_node)
        state.frames[node.ply].reduction = 0
        if score > alpha and reduction:
            reduced: i32 = remaining - reduction
            # A move that is far ahead is searched again more deeply, and one that only just is, less so.
            lead: i32 = widened(score - best, state.frames + node.ply, -MARGIN_VOLATILITY)
            remaining += (lead > DEEPER_MARGIN + 4 * remaining) - (lead < SHALLOWER_MARGIN)
            if remaining > reduced:
                score = -search(state, child, remaining, -alpha - 1, -alpha, not node.cut_node)
    if node.pv_node and score > alpha:
        score = -search(state, child, remaining, -beta, -alpha, False)
    unmake_move(state)
    return score


@native
def search_moves(state: pointer[SearchState], node: pointer[Node], alpha: i32, beta: i32) -> i32:
    # A null move, ProbCut or the singular search may have used up the search.
    if state.aborted:
        return 0
    ply: i32 = node.ply
    frame: pointer[Frame] = state.frames + ply
    best: i32 = ply - MATE
    best_move: Move = NO_MOVE
    searched = declare(SearchedMoves)
    searched.count = 0
    frame[2].cutoffs = 0
    frame[2].picker.killers[0] = NO_MOVE
    frame[2].picker.killers[1] = NO_MOVE
    picker: pointer[MovePicker] = begin_moves(state, ply, node.tt_move, False)
    node.pv_node = beta - alpha > 1
    node.seen = 0
    node.tried = 0
    is_listed_root: bint = not ply and state.root_move_count != 0
    may_prune: bint = not is_listed_root and allows_pruning(frame.position)
    path_verdicts: int64_t = state.path_verdicts
    find_node_odds(frame, node, alpha)
    if may_prune and ply and abs(alpha) < MAX_EVALUATION:
        picker.quiets = quiets_to_list(frame, node, alpha)
    if picker.quiets == CHECKS_AND_PROMOTIONS:
        best = frame.static_eval  # which stands in for the moves that are never listed
    while True:
        move: Move = next_move(picker, frame.position)
        if not move:
            if picker.quiets == ALL_QUIETS or best > -MAX_EVALUATION:
                break
            # Only a list of all the moves proves a mate.
            start_picking(picker, node.tt_move, False)
            continue
        if move == node.excluded or (is_listed_root and not is_root_move(state, move)):
            continue
        node.seen += 1
        node.odds = 0
        if move != node.tt_move and (node.tried or best > -MAX_EVALUATION):
            node.odds = move_odds(frame, node, move)
            if IS_TUNING and state.odds_sampler.room and may_prune and best > -MAX_EVALUATION:
                sample_odds(state, node[0], move, alpha)
            if may_prune and best > -MAX_EVALUATION and alpha < PROVEN and should_prune(frame, node, move):
                continue
        nodes: int64_t = state.nodes
        toll: i32 = root_toll(state, move) if not ply and state.idle_toll else 0
        score: i32 = search_child(state, node, move, plus_toll(alpha, toll), plus_toll(beta, toll), best + toll)
        score = plus_toll(score, -toll)
        if state.aborted:
            return 0
        node.tried += 1
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_move = move
            if node.pv_node:
                update_pv(state, ply, move)
            if not ply:
                state.root_score = score
                state.best_move_nodes = state.nodes - nodes
            if score >= beta:
                frame.cutoffs += 1
                update_cutoff_histories(frame, move, node.depth, address(searched))
                break
            find_node_odds(frame, node, alpha)
        add_searched(address(searched), move)
    if ply and not node.excluded:
        # The shallower a search, the less its lead over beta is to be trusted.
        if may_prune and -MAX_EVALUATION < beta <= best < MAX_EVALUATION:
            best = beta + (best - beta) * 16 * node.depth // (16 * node.depth + FAIL_HIGH_WEIGHT)
        bound: i32 = LOWER_BOUND if best >= beta else EXACT if best_move else UPPER_BOUND
        if state.path_verdicts != path_verdicts:
            bound = 0
        if not best_move and may_prune:
            update_last_move_history(state, ply, history_bonus(node.depth) * FAIL_LOW_BONUS // 128)
        store_node(state, ply, best_move, best, node.depth, bound | ON_PV * node.pv_node)
        update_correction_history(state, ply, node.depth, best_move, best, bound)
    return best


@native
def is_root_move(state: pointer[SearchState], move: Move) -> bint:
    matches: i32 = 0
    index: i32
    for index in range(state.root_move_count):
        matches += state.root_moves[index] == move
    return matches != 0
