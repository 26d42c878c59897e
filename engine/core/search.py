"""Principal-variation search, for every game. A window wider than one marks a node of the principal variation."""

import cython

if not cython.compiled:
    from .constants import EXACT, INFINITE, LOWER_BOUND, MATE, MAX_EVALUATION, NO_MOVE, NO_SCORE, PROVEN, UPPER_BOUND
    from .evaluation import evaluate
    from .intrinsics import Move, int64_t
    from .ordering import next_move, start_picking, update_history
    from .position import Position, captures_enemy, in_check, pass_turn, tolerates_guesses
    from .quiescence import quiesce
    from .search_state import Frame, SearchState, enter, extend_line, final_score, leave, settles, table_key
    from .selectivity import check_extension, is_futile, is_improving, late_move_reduction
    from .trail import extend_trail
    from .transposition import Recollection, recall, remember


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def search(
    state: cython.pointer[SearchState], ply: cython.int, depth: cython.int, alpha: cython.int, beta: cython.int
) -> cython.int:
    if depth <= 0:
        return quiesce(state, ply, 0, alpha, beta)
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    is_principal: cython.bint = beta - alpha > 1
    frame.line_length = 0
    if ply:
        score: cython.int = final_score(state, ply)
        if score != NO_SCORE or state.aborted:
            return 0 if state.aborted else score
        # No line from here can beat a shorter mate found elsewhere.
        if alpha >= MATE - ply - 1:
            return MATE - ply - 1
        if beta <= ply - MATE:
            return ply - MATE

    known = cython.declare(Recollection)
    recall(state.table, table_key(state), ply, cython.address(known))
    if not is_principal and settles(state, cython.address(known), depth, beta):
        return known.score

    frame.evaluation = NO_SCORE
    if tolerates_guesses(position) and not in_check(position):
        frame.evaluation = evaluate(cython.address(state.path), ply) if known.evaluation == NO_SCORE else known.evaluation
        if not is_principal and abs(beta) < MAX_EVALUATION:
            score = score_without_moving(state, ply, depth, beta, cython.address(known))
            if score >= beta:
                return score
    if ply and depth >= 4 and not known.move and tolerates_guesses(position):
        depth -= 1
    return search_moves(state, ply, depth, alpha, beta, known.move if ply else state.root_move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_without_moving(
    state: cython.pointer[SearchState],
    ply: cython.int,
    depth: cython.int,
    beta: cython.int,
    known: cython.pointer[Recollection],
) -> cython.int:
    """Return a score of at least `beta` if the position is so good that no move need be searched."""
    frame: cython.pointer[Frame] = state.frames + ply
    estimate: cython.int = frame.evaluation
    if abs(known.score) < MAX_EVALUATION and known.bound & (LOWER_BOUND if known.score > estimate else UPPER_BOUND):
        estimate = known.score
    if depth <= 7 and estimate - 150 * depth + (80 if is_improving(state, ply) else 0) >= beta:
        return (estimate + beta) // 2
    if depth < 2 or estimate < beta or state.frames[ply - 1].move == NO_MOVE:
        return -INFINITE

    frame.move = NO_MOVE
    pass_turn(frame[1].position, frame.position)
    state.path.summed[ply + 1] = 0
    outer_null_index: cython.int = state.last_null_index
    state.last_null_index = state.trail.length
    extend_trail(cython.address(state.trail), frame[1].position)
    reduction: cython.int = 4 + depth // 4 + min(3, (estimate - beta) // 300)
    score: cython.int = -search(state, ply + 1, depth - reduction, -beta, 1 - beta)
    leave(state)
    state.last_null_index = outer_null_index
    # A mate that needs a pass is no mate.
    return beta if score > MAX_EVALUATION else score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def search_child(
    state: cython.pointer[SearchState],
    ply: cython.int,
    move: Move,
    depth: cython.int,
    tried: cython.int,
    alpha: cython.int,
    beta: cython.int,
) -> cython.int:
    enter(state, ply, move)
    remaining: cython.int = depth - 1 + check_extension(state, ply, move, tried)
    score: cython.int = INFINITE
    if tried:
        reduction: cython.int = late_move_reduction(state, ply, move, depth, tried, beta - alpha > 1)
        score = -search(state, ply + 1, remaining - reduction, -alpha - 1, -alpha)
        if score > alpha and reduction:
            score = -search(state, ply + 1, remaining, -alpha - 1, -alpha)
    if not tried or (score > alpha and beta - alpha > 1):
        score = -search(state, ply + 1, remaining, -beta, -alpha)
    leave(state)
    return score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def search_moves(
    state: cython.pointer[SearchState],
    ply: cython.int,
    depth: cython.int,
    alpha: cython.int,
    beta: cython.int,
    hash_move: Move,
) -> cython.int:
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    is_principal: cython.bint = beta - alpha > 1
    best: cython.int = ply - MATE
    best_move: Move = NO_MOVE
    tried: cython.int = 0
    failures = cython.declare(Move[32])
    failure_count: cython.int = 0
    frame[2].picker.killers[0] = NO_MOVE
    frame[2].picker.killers[1] = NO_MOVE
    start_picking(cython.address(frame.picker), hash_move, False)
    seen: cython.int = 0
    is_listed_root: cython.bint = not ply and state.root_move_count != 0
    path_verdicts: int64_t = state.path_verdicts
    while True:
        move: Move = next_move(cython.address(frame.picker), position, cython.address(state.history))
        if not move:
            break
        if is_listed_root and not is_root_move(state, move):
            continue
        seen += 1
        may_skip: cython.bint = not is_listed_root and best > -MAX_EVALUATION and alpha < PROVEN
        if may_skip and tolerates_guesses(position) and is_futile(state, ply, move, depth, seen, alpha):
            continue
        score: cython.int = search_child(state, ply, move, depth, tried, alpha, beta)
        if state.aborted:
            return 0
        tried += 1
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_move = move
            if is_principal:
                extend_line(state, ply, move)
            if not ply:
                state.root_score = score
            if score >= beta:
                reward_refutation(state, ply, move, depth, failures, failure_count)
                break
        if failure_count < 32 and not captures_enemy(position, move):
            failures[failure_count] = move
            failure_count += 1
    if ply:
        bound: cython.int = LOWER_BOUND if best >= beta else EXACT if best_move else UPPER_BOUND
        if state.path_verdicts != path_verdicts:
            bound = 0
        remember(state.table, table_key(state), ply, best_move, best, frame.evaluation, depth, bound)
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_root_move(state: cython.pointer[SearchState], move: Move) -> cython.bint:
    matches: cython.int = 0
    index: cython.int
    for index in range(state.root_move_count):
        matches += state.root_moves[index] == move
    return matches != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reward_refutation(
    state: cython.pointer[SearchState],
    ply: cython.int,
    move: Move,
    depth: cython.int,
    failures: cython.pointer[Move],
    count: cython.int,
) -> cython.void:
    frame: cython.pointer[Frame] = state.frames + ply
    if captures_enemy(frame.position, move):
        return
    if frame.picker.killers[0] != move:
        frame.picker.killers[1] = frame.picker.killers[0]
        frame.picker.killers[0] = move
    bonus: cython.int = min(160 * depth - 80, 1400)
    update_history(cython.address(state.history), move, bonus)
    index: cython.int
    for index in range(count):
        update_history(cython.address(state.history), failures[index], -bonus)
