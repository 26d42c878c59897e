"""The quiescence search: captures and answers to check, until the position is quiet."""

from cython import address, bint, declare, int as i32, pointer

from henka.engine.core.constants import (
    BAD_CAPTURES,
    LOWER_BOUND,
    MATE,
    MAX_EVALUATION,
    NO_MOVE,
    NO_SCORE,
    NO_SQUARE,
    PROVEN,
    UPPER_BOUND,
)
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.rules.dispatch import (
    Position,
    allows_pruning,
    gives_check,
    material_gain,
    see_at_least,
    takes_tile,
)
from henka.engine.core.rules.encoding import destination_of
from henka.engine.core.rules.position import captures_enemy, in_check

from .movepick import MovePicker, next_move
from .parameters import (
    GOOD_CAPTURE_LOSS,
    QSEARCH_FUTILITY,
    QSEARCH_MOVES,
    QSEARCH_RECAPTURES_ONLY_PLY,
    QSEARCH_SEE_MARGIN,
    QSEARCH_VOLATILITY,
    STAND_PAT_SHARE,
)
from .scaling import widened
from .state import Frame, SearchState, begin_moves, enter_node, make_move, store_node, tt_cutoff, unmake_move, update_pv
from .static_eval import mate_in_one_or_evaluate, tt_adjusted_eval
from .terminal import terminal_score
from .transposition import TTEntry


@native_inline
def is_futile_capture(state: pointer[SearchState], ply: i32, move: Move, depth: i32, alpha: i32, tried: i32) -> bint:
    """Tell whether a capture, made while not in check, is too small or too late to look at."""
    frame: pointer[Frame] = state.frames + ply
    position: pointer[Position] = frame.position
    if not allows_pruning(position) or destination_of(move) == destination_of(state.frames[ply - 1].move):
        return False
    if depth <= -QSEARCH_RECAPTURES_ONLY_PLY:
        return True
    if gives_check(position, move):
        return False
    hope: i32 = frame.static_eval + widened(QSEARCH_FUTILITY, frame, QSEARCH_VOLATILITY)
    if tried >= QSEARCH_MOVES or hope + material_gain(position, move) <= alpha:
        return True
    wanted: i32 = alpha - frame.static_eval - widened(QSEARCH_SEE_MARGIN, frame, QSEARCH_VOLATILITY)
    return wanted > -GOOD_CAPTURE_LOSS and not see_at_least(position, move, wanted)


@native
def qsearch(state: pointer[SearchState], ply: i32, depth: i32, alpha: i32, beta: i32) -> i32:
    """`depth` counts down from 0. The root, ply 0, never gets here."""
    frame: pointer[Frame] = state.frames + ply
    position: pointer[Position] = frame.position
    frame.pv_length = 0
    state.seldepth = max(state.seldepth, ply)
    score: i32 = terminal_score(state, ply)
    if score != NO_SCORE or state.aborted:
        return 0 if state.aborted else score

    pv_node: bint = beta - alpha > 1
    tt_entry = declare(TTEntry)
    enter_node(state, ply, address(tt_entry))
    if not pv_node and tt_cutoff(state, address(tt_entry), 0, beta):
        return tt_entry.score

    is_in_check: bint = in_check(position)
    best: i32 = ply - MATE
    if not is_in_check:
        if mate_in_one_or_evaluate(state, ply, address(tt_entry)):
            return MATE - ply - 1
        best = tt_adjusted_eval(frame.static_eval, address(tt_entry))
        if best >= beta:
            if tt_entry.raw_eval == NO_SCORE:
                store_node(state, ply, NO_MOVE, best, 0, 0)
            return best if beta < -MAX_EVALUATION else beta + (best - beta) * STAND_PAT_SHARE // 64
        alpha = max(alpha, best)
        if tt_entry.move and not captures_enemy(position, tt_entry.move):
            tt_entry.move = NO_MOVE

    best_move: Move = NO_MOVE
    tried: i32 = 0
    defined_on: i32 = NO_SQUARE
    picker: pointer[MovePicker] = begin_moves(state, ply, tt_entry.move, not is_in_check)
    while True:
        move: Move = next_move(picker, position)
        if not move or (picker.stage == BAD_CAPTURES and best > -PROVEN):
            break
        if not is_in_check and is_futile_capture(state, ply, move, depth, alpha, tried):
            continue
        if takes_tile(position, move) and best > -PROVEN:
            # One tile, the cheapest, stands for all the ways in which a blank can capture here.
            if destination_of(move) == defined_on:
                continue
            defined_on = destination_of(move)
        tried += 1
        make_move(state, ply, move)
        score = -qsearch(state, ply + 1, depth - 1, -beta, -alpha)
        unmake_move(state)
        if state.aborted:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_move = move
            if score >= beta:
                break
            update_pv(state, ply, move)
        if best > -PROVEN:
            picker.skip_quiets = True
    bound: i32 = LOWER_BOUND if best >= beta else UPPER_BOUND
    store_node(state, ply, best_move, best, 0, bound)
    return best
