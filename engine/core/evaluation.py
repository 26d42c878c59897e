"""Scores the positions along a line, by network or by hand. Accumulators are brought up to date only when needed."""

import cython

if not cython.compiled:
    from .constants import MAX_PLY, MORE10
    from .influence import Influence, survey
    from .network import Accumulator, Network, Weights, can_update, network_score, refresh_sums, update_sums
    from .position import Position, as_shogi, bounded_evaluation, evaluate_by_hand

# The positions from the root on. Whoever writes one clears its `summed`, which has a bit for each side's sums.
# The accumulators come first, so that they are as well aligned as the whole.
Path = cython.struct(
    accumulators=Accumulator[MAX_PLY + 3],
    positions=Position[MAX_PLY + 3],
    summed=cython.uchar[MAX_PLY + 3],
    weights=Weights,
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def catch_up(path: cython.pointer[Path], ply: cython.int, side: cython.int) -> cython.void:
    """Bring one side's sums up to date at `ply`, and on the way there: the moves that follow will want those too."""
    weights: cython.pointer[Weights] = cython.address(path.weights)
    positions: cython.pointer[Position] = path.positions
    known: cython.int = ply
    while not path.summed[known] >> side & 1:
        if known and can_update(as_shogi(positions + known - 1), as_shogi(positions + known), side):
            known -= 1
        else:
            refresh_sums(weights, path.accumulators[known].sums[side], as_shogi(positions + known), side)
            path.summed[known] |= 1 << side
    while known < ply:
        known += 1
        update_sums(
            weights,
            path.accumulators[known].sums[side],
            path.accumulators[known - 1].sums[side],
            as_shogi(positions + known - 1),
            as_shogi(positions + known),
            side,
        )
        path.summed[known] |= 1 << side


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def survey_position(position: cython.pointer[Position], influence: cython.pointer[Influence]) -> cython.void:
    if position.game != MORE10:
        survey(as_shogi(position), influence)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evaluate_surveyed(path: cython.pointer[Path], ply: cython.int, influence: cython.pointer[Influence]) -> cython.int:
    position: cython.pointer[Position] = path.positions + ply
    if path.weights.rows == cython.NULL or position.game == MORE10:
        return evaluate_by_hand(position, influence)
    catch_up(path, ply, 0)
    catch_up(path, ply, 1)
    return bounded_evaluation(
        network_score(cython.address(path.weights), path.accumulators + ply, as_shogi(position), influence)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evaluate(path: cython.pointer[Path], ply: cython.int) -> cython.int:
    """Return the score for the side to move at `ply`."""
    influence = cython.declare(Influence)
    survey_position(path.positions + ply, cython.address(influence))
    return evaluate_surveyed(path, ply, cython.address(influence))


@cython.cfunc
@cython.exceptval(check=False)
def begin_path(path: cython.pointer[Path], root: cython.pointer[Position], network: Network | None) -> cython.void:
    """The caller keeps the network alive. Without one, the evaluation is the hand-written one."""
    path.positions[0] = root[0]
    path.summed[0] = 0
    path.weights.rows = cython.NULL
    if network is not None:
        path.weights = network.weights
