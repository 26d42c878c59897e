"""Which moves the search skips, reduces or extends."""

import cython

if not cython.compiled:
    from .constants import GOOD_CAPTURES, LIST_QUIET_MOVES, NO_SCORE
    from .history import quiet_score
    from .intrinsics import Move, log
    from .position import (
        Position,
        captures_enemy,
        exchange_reaches,
        in_check,
        is_forcing,
        is_pointless,
        material_gain,
        may_reset,
        resets,
        tolerates_guesses,
    )
    from .search_state import Frame, SearchState

# One visit to a position, and how far its loop over the moves has come.
Node = cython.struct(
    ply=cython.int,
    depth=cython.int,
    is_principal=cython.bint,
    expects_cutoff=cython.bint,
    improves=cython.bint,
    hash_move=Move,
    hash_extension=cython.int,
    excluded=Move,  # left out, to see whether any other move comes close to it
    seen=cython.int,  # moves, with this one and those skipped
    tried=cython.int,  # moves searched before this one
    failed_tiles=cython.int,  # with which this defining move has been searched in vain
)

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
def reduced_depth(node: cython.pointer[Node]) -> cython.int:
    return max(0, node.depth - 1 - base_reduction(node.depth, node.seen) // 1024)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def best_hope(frame: cython.pointer[Frame], remaining: cython.int) -> cython.int:
    """Return the most that a move which wins nothing is likely to score. In check, that is beyond any score."""
    return frame.evaluation + 160 + 140 * remaining


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def needs_lively_move(frame: cython.pointer[Frame], node: cython.pointer[Node], alpha: cython.int) -> cython.bint:
    """Tell whether `is_futile` would skip every dull move, so that they need no sorting."""
    remaining: cython.int = reduced_depth(node)
    return remaining <= 6 and best_hope(frame, remaining) <= alpha and not may_reset(frame.position)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_futile(frame: cython.pointer[Frame], node: cython.pointer[Node], move: Move, alpha: cython.int) -> cython.bint:
    """Tell whether to skip a move. Only asked once some move is known to avoid mate, so mate scores stay proofs."""
    position: cython.pointer[Position] = frame.position
    depth: cython.int = node.depth
    if is_pointless(position, move):
        return depth < 10
    if node.seen >= (5 + depth * depth) * (2 if node.improves else 1):
        frame.picker.skips_quiet_moves = True
    if captures_enemy(position, move) or is_forcing(position, move):
        return depth <= 6 and not exchange_reaches(position, move, -260 * depth)
    if resets(position, move):
        return node.failed_tiles > depth or (depth <= 6 and not exchange_reaches(position, move, -260 * depth))
    remaining: cython.int = reduced_depth(node)
    if remaining > 6:
        return False
    if node.failed_tiles > remaining:
        return True
    if frame.evaluation != NO_SCORE and best_hope(frame, remaining) + material_gain(position, move) <= alpha:
        return True
    if quiet_score(cython.address(frame.picker.experience), move) < -3000 * depth:
        return True
    return not exchange_reaches(position, move, -40 * remaining * remaining)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def late_move_reduction(state: cython.pointer[SearchState], node: cython.pointer[Node], move: Move) -> cython.int:
    """Return how many plies to take off a move that has just been entered."""
    frame: cython.pointer[Frame] = state.frames + node.ply
    position: cython.pointer[Position] = frame.position
    if node.depth < 2 or not node.tried or frame.picker.stage <= GOOD_CAPTURES or not tolerates_guesses(position):
        return 0
    reduction: cython.int = base_reduction(node.depth, node.tried)
    if captures_enemy(position, move):
        reduction -= 1024
    else:
        reduction -= quiet_score(cython.address(frame.picker.experience), move) * 10 // 128
    if node.is_principal:
        reduction -= 1024
    if node.expects_cutoff:
        reduction += 1024
    if not node.improves:
        reduction += 512
    if node.failed_tiles:
        reduction += 1024
    elif resets(position, move):
        reduction -= 1024
    if frame.picker.stage <= LIST_QUIET_MOVES or in_check(frame[1].position):
        reduction -= 1024
    return max(0, min(reduction // 1024, node.depth - 2))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extension(state: cython.pointer[SearchState], node: cython.pointer[Node], move: Move) -> cython.int:
    """Extend a singular move, or an early check that loses nothing. Drops make checks too plentiful to extend all."""
    if move == node.hash_move and node.hash_extension:
        return node.hash_extension
    frame: cython.pointer[Frame] = state.frames + node.ply
    if node.tried > 3 or node.ply >= 2 * state.root_depth or not in_check(frame[1].position):
        return 0
    return exchange_reaches(frame.position, move, 0)
