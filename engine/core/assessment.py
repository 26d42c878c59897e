"""What the search makes of a position before it tries any move."""

import cython

if not cython.compiled:
    from .bitboard import WHOLE_BOARD
    from .constants import LOWER_BOUND, MAX_EVALUATION, MORE10, NO_SCORE, UPPER_BOUND
    from .correction import correction_for, find_likeness
    from .evaluation import evaluate_surveyed, survey_position
    from .influence import Influence, covered_squares
    from .mate_in_one import mate_in_one
    from .position import as_shogi, bounded_evaluation
    from .search_state import Frame, SearchState
    from .transposition import Recollection


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finds_mate_or_evaluates(state: cython.pointer[SearchState], ply: cython.int, stored: cython.int) -> cython.bint:
    """Put a mate in one into the frame's line and say so, or else set its evaluations and attacked squares.

    The mover is not in check. `stored` is the table's evaluation. A position that has one has been tested for a mate.
    """
    frame: cython.pointer[Frame] = state.frames + ply
    is_shogi: cython.bint = frame.position.game != MORE10
    frame.picker.attacked = WHOLE_BOARD
    if stored == NO_SCORE:
        influence = cython.declare(Influence)
        survey_position(frame.position, cython.address(influence))
        if is_shogi:
            frame.picker.attacked = covered_squares(as_shogi(frame.position), cython.address(influence))
        if ply and is_shogi:
            frame.line[0] = mate_in_one(as_shogi(frame.position), cython.address(influence), frame.picker.moves)
            if frame.line[0]:
                frame.line_length = 1
                return True
        stored = evaluate_surveyed(cython.address(state.path), ply, cython.address(influence))
    frame.raw_evaluation = stored
    frame.evaluation = stored
    if is_shogi:
        find_likeness(cython.address(frame.likeness), as_shogi(frame.position))
        side: cython.int = as_shogi(frame.position).side
        correction: cython.int = correction_for(cython.address(state.corrections), cython.address(frame.likeness), side)
        frame.evaluation = bounded_evaluation(stored + correction)
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def best_estimate(evaluation: cython.int, known: cython.pointer[Recollection]) -> cython.int:
    """Prefer an earlier search's score to the evaluation, where its bound allows."""
    if abs(known.score) < MAX_EVALUATION and known.bound & (LOWER_BOUND if known.score > evaluation else UPPER_BOUND):
        return known.score
    return evaluation
