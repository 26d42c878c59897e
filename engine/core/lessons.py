"""What a finished node teaches the tables that order moves and correct the evaluation."""

import cython

if not cython.compiled:
    from .constants import DEFINES, LOWER_BOUND, NO_SCORE, UPPER_BOUND
    from .correction import learn_error
    from .history import Experience, credit_move
    from .intrinsics import Move
    from .position import captures_enemy, side_to_move
    from .search_state import Frame, SearchState

# The first moves of a node that were searched in vain.
Failures = cython.struct(count=cython.int, moves=Move[32])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def note_failure(failures: cython.pointer[Failures], move: Move) -> cython.void:
    if failures.count < 32:
        failures.moves[failures.count] = move
        failures.count += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def other_tiles_failed(failures: cython.pointer[Failures], move: Move) -> cython.int:
    """Count the failures that differ from a defining move only in their tile."""
    twins: cython.int = 0
    index: cython.int
    if move & DEFINES:
        for index in range(failures.count):
            twins += (failures.moves[index] ^ move) & 0xFFFF == 0
    return twins


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def history_bonus(depth: cython.int) -> cython.int:
    return min(200 * depth - 80, 1600)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reward_refutation(
    frame: cython.pointer[Frame], move: Move, depth: cython.int, failures: cython.pointer[Failures]
) -> cython.void:
    experience: cython.pointer[Experience] = cython.address(frame.picker.experience)
    is_quiet: cython.bint = not captures_enemy(frame.position, move)
    if is_quiet and frame.picker.killers[0] != move:
        frame.picker.killers[1] = frame.picker.killers[0]
        frame.picker.killers[0] = move
    credit_move(experience, frame.position, move, history_bonus(depth))
    index: cython.int
    for index in range(failures.count):
        if is_quiet or captures_enemy(frame.position, failures.moves[index]):
            credit_move(experience, frame.position, failures.moves[index], -history_bonus(depth))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def correct_evaluation(
    state: cython.pointer[SearchState],
    ply: cython.int,
    depth: cython.int,
    move: Move,
    score: cython.int,
    bound: cython.int,
) -> cython.void:
    """Learn from a score that shows the evaluation to be off, unless a capture explains it."""
    frame: cython.pointer[Frame] = state.frames + ply
    if frame.evaluation == NO_SCORE or (move and captures_enemy(frame.position, move)):
        return
    if bound & (LOWER_BOUND if score > frame.evaluation else UPPER_BOUND):
        error: cython.int = (score - frame.evaluation) * depth
        learn_error(
            cython.address(state.corrections), cython.address(frame.likeness), side_to_move(frame.position), error
        )
