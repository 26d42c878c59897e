"""One visit to a position, and how far its loop over the moves has come."""

from cython import bint, int as i32, pointer, struct

from henka.engine.core.constants import NO_SCORE
from henka.engine.core.native import Move, native_inline

from .state import SearchState

Node = struct(
    ply=i32,
    depth=i32,
    pv_node=bint,
    tt_pv=bint,
    cut_node=bint,
    tt_move=Move,
    tt_extension=i32,
    has_failed_low=bint,  # in an earlier search
    estimate=i32,  # the static evaluation, or an earlier search's score if that is better
    excluded=Move,  # left out, to see whether any other move comes close to it
    seen=i32,  # moves, with this one and those skipped
    tried=i32,  # moves searched before this one
    # odds.py sets the rest.
    scale=i32,  # of a lead over alpha, in 1024ths
    quiet_odds=i32,
    capture_odds=i32,
    check_odds=i32,  # added for a quiet move that checks
    loss_odds=i32,  # and for one that loses its piece
    least_odds=i32,  # that are worth a search
    odds=i32,  # of the move in hand
)


@native_inline
def is_improving(state: pointer[SearchState], ply: i32) -> bint:
    now: i32 = state.frames[ply].static_eval
    if now == NO_SCORE or ply < 2:
        return False
    return state.frames[ply - 2].static_eval == NO_SCORE or now > state.frames[ply - 2].static_eval
