"""The static evaluation of a node, with its correction, and the test for a mate in one that shares its attack maps."""

from cython import address, bint, int as i32, pointer

from henka.engine.core.constants import LOWER_BOUND, MAX_EVALUATION, NO_MOVE, NO_SCORE, UPPER_BOUND
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.nnue.evaluation import evaluate_with_maps
from henka.engine.core.nnue.network import Evaluation, bounded_evaluation
from henka.engine.core.rules.dispatch import (
    AttackMaps,
    Position,
    find_correction_keys,
    find_mate_in_one,
    side_to_move,
)

from .correction import continuation_key, correction_for, prefetch_corrections
from .parameters import TEMPO
from .state import Frame, SearchState, move_before
from .transposition import TTEntry


@native
def mate_in_one_or_evaluate(state: pointer[SearchState], ply: i32, tt_entry: pointer[TTEntry]) -> bint:
    """Put a mate in one into the frame's PV and say so, or else set its evaluations.

    The mover is not in check. A position whose evaluation the table knows has been tested for a mate.
    """
    frame: pointer[Frame] = state.frames + ply
    position: pointer[Position] = frame.position
    frame.raw_eval = tt_entry.raw_eval
    frame.volatility = tt_entry.volatility
    is_corrected: bint = find_correction_keys(position, frame.correction_keys)
    if is_corrected:
        frame.correction_keys[4] = continuation_key(move_before(state, ply, 1), move_before(state, ply, 2))
        prefetch_corrections(address(state.corrections), frame.correction_keys, side_to_move(position))
    if tt_entry.raw_eval == NO_SCORE:
        maps: pointer[AttackMaps] = address(frame.picker.maps)
        mate: Move = find_mate_in_one(position, maps, frame.picker.moves) if ply else NO_MOVE
        if mate:
            frame.pv[0] = mate
            frame.pv_length = 1
            return True
        evaluation: Evaluation = evaluate_with_maps(address(state.path), ply, maps)
        frame.raw_eval = evaluation.score
        frame.volatility = evaluation.volatility
    frame.static_eval = frame.raw_eval
    if is_corrected:
        correction: i32 = correction_for(address(state.corrections), frame.correction_keys, side_to_move(position))
        frame.static_eval = bounded_evaluation(frame.raw_eval + correction + TEMPO)
    return False


@native_inline
def tt_adjusted_eval(static_eval: i32, tt_entry: pointer[TTEntry]) -> i32:
    """Prefer an earlier search's score to the evaluation, where its bound allows."""
    if abs(tt_entry.score) < MAX_EVALUATION and tt_entry.bound & (
        LOWER_BOUND if tt_entry.score > static_eval else UPPER_BOUND
    ):
        return tt_entry.score
    return static_eval
