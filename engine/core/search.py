"""Principal-variation search, for every game. A window wider than one marks a node of the principal variation."""

import cython

if not cython.compiled:
    from .assessment import finds_mate_or_evaluates
    from .constants import EXACT, INFINITE, LOWER_BOUND, MATE, MAX_EVALUATION, NO_MOVE, NO_SCORE, PROVEN, UPPER_BOUND
    from .intrinsics import Move, int64_t
    from .lessons import Failures, correct_evaluation, note_failure, other_tiles_failed, reward_refutation
    from .ordering import Picker, next_move
    from .position import in_check, tolerates_guesses
    from .quiescence import quiesce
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
    from .selectivity import Node, extension, is_futile, is_improving, late_move_reduction, needs_lively_move
    from .shortcuts import shortcut_score
    from .transposition import Recollection, recall, remember


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def search(
    state: cython.pointer[SearchState],
    ply: cython.int,
    depth: cython.int,
    alpha: cython.int,
    beta: cython.int,
    expects_cutoff: cython.bint,
) -> cython.int:
    if depth <= 0:
        return quiesce(state, ply, 0, alpha, beta)
    frame: cython.pointer[Frame] = state.frames + ply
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

    node = cython.declare(Node)
    node.ply = ply
    node.depth = depth
    node.expects_cutoff = expects_cutoff
    node.hash_move = known.move if ply else state.root_move
    node.excluded = NO_MOVE
    node.hash_extension = 0
    frame.evaluation = NO_SCORE
    frame.raw_evaluation = NO_SCORE
    if not tolerates_guesses(frame.position):
        return search_moves(state, cython.address(node), alpha, beta)

    if not in_check(frame.position):
        if finds_mate_or_evaluates(state, ply, known.evaluation):
            return MATE - ply - 1
        if not is_principal and abs(beta) < MAX_EVALUATION:
            score = shortcut_score(state, ply, depth, beta, cython.address(known))
            if score != NO_SCORE:
                return score
    if ply and depth >= 4 and not known.move:
        node.depth -= 1
    if may_be_singular(state, cython.address(node), cython.address(known)):
        goal: cython.int = known.score - 3 * depth
        score = score_of_other_moves(state, node, goal)
        if score < goal:
            node.hash_extension = 1
        elif goal >= beta:
            return goal
        elif known.score >= beta or expects_cutoff:
            node.hash_extension = -1
    return search_moves(state, cython.address(node), alpha, beta)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_be_singular(
    state: cython.pointer[SearchState], node: cython.pointer[Node], known: cython.pointer[Recollection]
) -> cython.bint:
    """Tell whether to find out if the table's move is the only good one."""
    if node.depth < 6 or not 0 < node.ply < 2 * state.root_depth or not known.move:
        return False
    return known.bound & LOWER_BOUND != 0 and known.depth >= node.depth - 3 and abs(known.score) < MAX_EVALUATION // 2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_of_other_moves(state: cython.pointer[SearchState], node: Node, goal: cython.int) -> cython.int:
    node.excluded = node.hash_move
    node.depth = (node.depth - 1) // 2
    return search_moves(state, cython.address(node), goal - 1, goal)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def search_child(
    state: cython.pointer[SearchState], node: cython.pointer[Node], move: Move, alpha: cython.int, beta: cython.int
) -> cython.int:
    child: cython.int = node.ply + 1
    enter(state, node.ply, move)
    remaining: cython.int = node.depth - 1 + extension(state, node, move)
    score: cython.int = INFINITE
    if node.tried or not node.is_principal:
        reduction: cython.int = late_move_reduction(state, node, move)
        score = -search(
            state, child, remaining - reduction, -alpha - 1, -alpha, reduction > 0 or not node.expects_cutoff
        )
        if score > alpha and reduction:
            score = -search(state, child, remaining, -alpha - 1, -alpha, not node.expects_cutoff)
    if node.is_principal and score > alpha:
        score = -search(state, child, remaining, -beta, -alpha, False)
    leave(state)
    return score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def search_moves(
    state: cython.pointer[SearchState], node: cython.pointer[Node], alpha: cython.int, beta: cython.int
) -> cython.int:
    # A shortcut or the test for a singular move may have used up the search.
    if state.aborted:
        return 0
    ply: cython.int = node.ply
    frame: cython.pointer[Frame] = state.frames + ply
    best: cython.int = ply - MATE
    best_move: Move = NO_MOVE
    failures = cython.declare(Failures)
    failures.count = 0
    frame[2].picker.killers[0] = NO_MOVE
    frame[2].picker.killers[1] = NO_MOVE
    picker: cython.pointer[Picker] = begin_moves(state, ply, node.hash_move, False)
    node.is_principal = beta - alpha > 1
    node.improves = is_improving(state, ply)
    node.seen = 0
    node.tried = 0
    is_listed_root: cython.bint = not ply and state.root_move_count != 0
    may_prune: cython.bint = not is_listed_root and tolerates_guesses(frame.position)
    path_verdicts: int64_t = state.path_verdicts
    # The evaluation stands in for the moves that are never listed.
    if may_prune and ply and abs(alpha) < MAX_EVALUATION and needs_lively_move(frame, node, alpha):
        picker.skips_dull_moves = True
        best = frame.evaluation
    while True:
        move: Move = next_move(picker, frame.position)
        if not move:
            break
        if move == node.excluded or (is_listed_root and not is_root_move(state, move)):
            continue
        node.seen += 1
        node.failed_tiles = other_tiles_failed(cython.address(failures), move)
        if may_prune and best > -MAX_EVALUATION and alpha < PROVEN and is_futile(frame, node, move, alpha):
            continue
        nodes: int64_t = state.nodes
        score: cython.int = search_child(state, node, move, alpha, beta)
        if state.aborted:
            return 0
        node.tried += 1
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_move = move
            if node.is_principal:
                extend_line(state, ply, move)
            if not ply:
                state.root_score = score
                state.root_effort = state.nodes - nodes
            if score >= beta:
                reward_refutation(frame, move, node.depth, cython.address(failures))
                break
        note_failure(cython.address(failures), move)
    if ply and not node.excluded:
        bound: cython.int = LOWER_BOUND if best >= beta else EXACT if best_move else UPPER_BOUND
        if state.path_verdicts != path_verdicts:
            bound = 0
        remember(state.table, table_key(state), ply, best_move, best, frame.raw_evaluation, node.depth, bound)
        correct_evaluation(state, ply, node.depth, best_move, best, bound)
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
