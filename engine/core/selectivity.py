"""Which moves the search skips, reduces or extends."""

import cython

if not cython.compiled:
    from .constants import GOOD_CAPTURES, LIST_QUIET_MOVES, NO_SCORE
    from .intrinsics import Move, log
    from .ordering import history_score
    from .position import (
        Position,
        captures_enemy,
        exchange_reaches,
        in_check,
        is_forcing,
        is_pointless,
        material_gain,
        tolerates_guesses,
    )
    from .search_state import Frame, SearchState

# By depth and by how many moves came before, in 1024ths of a ply.
REDUCTIONS = cython.declare(cython.sint[64][64])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_reductions() -> cython.void:
    depth: cython.int
    tried: cython.int
    for depth in range(1, 64):
        for tried in range(1, 64):
            # Rounded coarsely, so that no maths library's last digit can change the search.
            REDUCTIONS[depth][tried] = 700 + 32 * cython.cast(cython.int, 14.5 * log(depth) * log(tried))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def base_reduction(depth: cython.int, tried: cython.int) -> cython.int:
    return REDUCTIONS[min(depth, 63)][min(tried, 63)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_improving(state: cython.pointer[SearchState], ply: cython.int) -> cython.bint:
    now: cython.int = state.frames[ply].evaluation
    if now == NO_SCORE or ply < 2:
        return False
    return state.frames[ply - 2].evaluation == NO_SCORE or now > state.frames[ply - 2].evaluation


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_futile(
    state: cython.pointer[SearchState],
    ply: cython.int,
    move: Move,
    depth: cython.int,
    tried: cython.int,
    alpha: cython.int,
) -> cython.bint:
    """Tell whether to skip a move. Only asked once some move is known to avoid mate, so mate scores stay proofs."""
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    if is_pointless(position, move):
        return depth < 10
    if tried >= (5 + depth * depth) * (2 if is_improving(state, ply) else 1):
        frame.picker.skips_quiet_moves = True
    if captures_enemy(position, move) or is_forcing(position, move):
        return depth <= 6 and not exchange_reaches(position, move, -260 * depth)
    remaining: cython.int = max(0, depth - 1 - base_reduction(depth, tried) // 1024)
    if remaining <= 6 and frame.evaluation != NO_SCORE:
        hoped_for: cython.int = frame.evaluation + material_gain(position, move) + 160 + 140 * remaining
        if hoped_for <= alpha:
            return True
    return remaining <= 6 and not exchange_reaches(position, move, -40 * remaining * remaining)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def late_move_reduction(
    state: cython.pointer[SearchState],
    ply: cython.int,
    move: Move,
    depth: cython.int,
    tried: cython.int,
    is_principal: cython.bint,
) -> cython.int:
    """Return how many plies to take off a move that has just been entered."""
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    if depth < 2 or frame.picker.stage <= GOOD_CAPTURES or not tolerates_guesses(position):
        return 0
    reduction: cython.int = base_reduction(depth, tried)
    if captures_enemy(position, move):
        reduction -= 1024
    else:
        reduction -= history_score(cython.address(state.history), move) // 8
    if is_principal:
        reduction -= 1024
    if not is_improving(state, ply):
        reduction += 512
    if frame.picker.stage <= LIST_QUIET_MOVES or in_check(frame[1].position):
        reduction -= 1024
    return max(0, min(reduction // 1024, depth - 2))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def check_extension(state: cython.pointer[SearchState], ply: cython.int, move: Move, tried: cython.int) -> cython.int:
    """Extend an early check that loses nothing. Drops make checks too plentiful to extend them all."""
    if tried > 3 or ply >= 2 * state.root_depth or not in_check(state.frames[ply + 1].position):
        return 0
    return exchange_reaches(state.frames[ply].position, move, 0)
