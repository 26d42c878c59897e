"""Ways to settle a node off the principal variation without searching all its moves. None may claim a mate."""

import cython

if not cython.compiled:
    from .assessment import best_estimate
    from .constants import BAD_CAPTURES, LOWER_BOUND, MAX_EVALUATION, NO_MOVE, NO_SCORE
    from .intrinsics import Move
    from .ordering import Picker, next_move
    from .position import exchange_reaches, pass_turn
    from .quiescence import quiesce
    from .search import search
    from .search_state import Frame, SearchState, begin_moves, enter, leave, table_key
    from .selectivity import is_improving
    from .trail import extend_trail
    from .transposition import Recollection, remember


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_after_passing(
    state: cython.pointer[SearchState], ply: cython.int, depth: cython.int, beta: cython.int
) -> cython.int:
    frame: cython.pointer[Frame] = state.frames + ply
    frame.move = NO_MOVE
    pass_turn(frame[1].position, frame.position)
    state.path.summed[ply + 1] = 0
    outer_null_index: cython.int = state.last_null_index
    state.last_null_index = state.trail.length
    extend_trail(cython.address(state.trail), frame[1].position)
    score: cython.int = -search(state, ply + 1, depth, -beta, 1 - beta, False)
    leave(state)
    state.last_null_index = outer_null_index
    # A mate that needs a pass is no mate.
    return beta if score > MAX_EVALUATION else score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def wins_by_capture(
    state: cython.pointer[SearchState], ply: cython.int, depth: cython.int, goal: cython.int
) -> cython.bint:
    """Tell whether a shallow search of some capture reaches a goal well above beta (ProbCut)."""
    frame: cython.pointer[Frame] = state.frames + ply
    picker: cython.pointer[Picker] = begin_moves(state, ply, NO_MOVE, True)
    while True:
        move: Move = next_move(picker, frame.position)
        if not move or picker.stage == BAD_CAPTURES or state.aborted:
            return False
        if not exchange_reaches(frame.position, move, goal - frame.evaluation):
            continue
        enter(state, ply, move)
        score: cython.int = -quiesce(state, ply + 1, 0, -goal, 1 - goal)
        if score >= goal and depth > 4:
            score = -search(state, ply + 1, depth - 4, -goal, 1 - goal, False)
        leave(state)
        if score >= goal and not state.aborted:
            remember(state.table, table_key(state), ply, move, goal, frame.raw_evaluation, depth - 3, LOWER_BOUND)
            return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def shortcut_score(
    state: cython.pointer[SearchState],
    ply: cython.int,
    depth: cython.int,
    beta: cython.int,
    known: cython.pointer[Recollection],
) -> cython.int:
    """Return a score that settles the null window just below `beta`, or NO_SCORE."""
    estimate: cython.int = best_estimate(state.frames[ply].evaluation, known)
    if depth <= 7 and estimate - 150 * depth + (75 if is_improving(state, ply) else 0) >= beta:
        return (estimate + beta) // 2
    score: cython.int
    if estimate + 500 + 300 * depth * depth < beta:
        score = quiesce(state, ply, 0, beta - 1, beta)
        if score < beta:
            return score
    if depth >= 2 and estimate >= beta and state.frames[ply - 1].move != NO_MOVE:
        score = score_after_passing(state, ply, depth - 4 - depth // 4 - min(3, (estimate - beta) // 300), beta)
        if score >= beta:
            return score
    goal: cython.int = beta + 250
    is_worth_trying: cython.bint = (
        depth >= 4 and goal < MAX_EVALUATION and (known.depth < depth - 3 or known.score >= goal)
    )
    return beta if is_worth_trying and wins_by_capture(state, ply, depth, goal) else NO_SCORE
