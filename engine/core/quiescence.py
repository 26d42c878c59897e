"""The search past the horizon: captures and answers to check, until the position is quiet."""

import cython

if not cython.compiled:
    from .assessment import best_estimate, finds_mate_or_evaluates
    from .constants import (
        BAD_CAPTURES,
        BARIO,
        DEFINES,
        LOWER_BOUND,
        MATE,
        NO_MOVE,
        NO_SCORE,
        NO_SQUARE,
        PROVEN,
        UPPER_BOUND,
    )
    from .encoding import destination_of
    from .intrinsics import Move
    from .ordering import Picker, next_move
    from .position import Position, captures_enemy, in_check, is_forcing, material_gain, tolerates_guesses
    from .search_state import (
        Frame,
        SearchState,
        begin_moves,
        enter,
        extend_line,
        final_score,
        leave,
        settles,
        table_key,
    )
    from .transposition import Recollection, recall, remember


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_idle_capture(
    state: cython.pointer[SearchState], ply: cython.int, move: Move, depth: cython.int, alpha: cython.int
) -> cython.bint:
    """Tell whether a capture, made while not in check, is too small or too late to look at."""
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    if not tolerates_guesses(position) or destination_of(move) == destination_of(state.frames[ply - 1].move):
        return False
    if depth <= -4:
        return True
    return frame.evaluation + material_gain(position, move) + 150 <= alpha and not is_forcing(position, move)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def quiesce(
    state: cython.pointer[SearchState], ply: cython.int, depth: cython.int, alpha: cython.int, beta: cython.int
) -> cython.int:
    """`depth` counts down from 0. The root, ply 0, never gets here."""
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    frame.line_length = 0
    state.selective_depth = max(state.selective_depth, ply)
    score: cython.int = final_score(state, ply)
    if score != NO_SCORE or state.aborted:
        return 0 if state.aborted else score

    is_principal: cython.bint = beta - alpha > 1
    known = cython.declare(Recollection)
    recall(state.table, table_key(state), ply, cython.address(known))
    if not is_principal and settles(state, cython.address(known), 0, beta):
        return known.score

    checked: cython.bint = in_check(position)
    best: cython.int = ply - MATE
    frame.evaluation = NO_SCORE
    frame.raw_evaluation = NO_SCORE
    if not checked:
        if finds_mate_or_evaluates(state, ply, known.evaluation):
            return MATE - ply - 1
        best = best_estimate(frame.evaluation, cython.address(known))
        if best >= beta:
            if known.evaluation == NO_SCORE:
                remember(state.table, table_key(state), ply, NO_MOVE, best, frame.raw_evaluation, 0, 0)
            return best
        alpha = max(alpha, best)
        if known.move and not captures_enemy(position, known.move):
            known.move = NO_MOVE

    best_move: Move = NO_MOVE
    defined_on: cython.int = NO_SQUARE
    picker: cython.pointer[Picker] = begin_moves(state, ply, known.move, not checked)
    while True:
        move: Move = next_move(picker, position)
        if not move or (picker.stage == BAD_CAPTURES and best > -PROVEN):
            break
        if not checked and is_idle_capture(state, ply, move, depth, alpha):
            continue
        if position.game == BARIO and move & DEFINES and best > -PROVEN:
            # One tile, the cheapest, stands for all the ways in which a blank can capture here.
            if destination_of(move) == defined_on:
                continue
            defined_on = destination_of(move)
        enter(state, ply, move)
        score = -quiesce(state, ply + 1, depth - 1, -beta, -alpha)
        leave(state)
        if state.aborted:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_move = move
            if score >= beta:
                break
            extend_line(state, ply, move)
        if best > -PROVEN:
            picker.skips_quiet_moves = True
    bound: cython.int = LOWER_BOUND if best >= beta else UPPER_BOUND
    remember(state.table, table_key(state), ply, best_move, best, frame.raw_evaluation, 0, bound)
    return best
