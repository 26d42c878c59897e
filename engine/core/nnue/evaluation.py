"""Scores the positions along a line, by network or by hand. Accumulators are brought up to date only when needed."""

from cython import (
    NULL,
    address,
    bint,
    cfunc,
    declare,
    int as i32,
    pointer,
    short as i16,
    sizeof,
    struct,
    uchar as u8,
    void,
)

from henka.engine.core.constants import MAX_PLY
from henka.engine.core.native import memset, native, native_inline
from henka.engine.core.rules.dispatch import (
    AttackMaps,
    Position,
    can_follow_move,
    evaluate_by_hand,
    find_attack_maps,
    has_network,
    list_move_changes,
)

from .inputs import FeatureList
from .network import (
    Accumulator,
    Evaluation,
    Network,
    Weights,
    add_change,
    evaluate_by_network,
    evaluation_of,
    prefetch_rows,
)
from .refresh import RefreshCache, refresh_from_cache

# What the move to a position does to one side's features, unless that side's accumulator must be rebuilt.
Change = struct(can_follow=bint, added=FeatureList, removed=FeatureList)
# The positions from the root on. Whoever writes one calls `note_position`. `computed` has a bit for each side's
# accumulator. The accumulators come first, so that they are as well aligned as the whole.
Path = struct(
    accumulators=Accumulator[MAX_PLY + 3],
    cache=RefreshCache,
    positions=Position[MAX_PLY + 3],
    changes=Change[2][MAX_PLY + 3],
    computed=u8[MAX_PLY + 3],
    weights=Weights,
)


@native
def note_position(path: pointer[Path], ply: i32) -> void:
    """The rows that a move changes are seldom in the cache, so they are sent for long before they are summed."""
    after: pointer[Position] = path.positions + ply
    path.computed[ply] = 0
    side: i32
    for side in range(2 * (path.weights.rows != NULL)):
        change: pointer[Change] = path.changes[ply] + side
        change.can_follow = can_follow_move(after - 1, after, side)
        if change.can_follow:
            change.added.count = change.removed.count = 0
            list_move_changes(address(change.added), address(change.removed), after - 1, after, side)
            prefetch_rows(address(path.weights), address(change.added))
            prefetch_rows(address(path.weights), address(change.removed))


@native_inline
def catch_up(path: pointer[Path], ply: i32, side: i32) -> void:
    """Bring one side's accumulator up to date at `ply`, and on the way there: the next moves will want those too."""
    weights: pointer[Weights] = address(path.weights)
    latest: i32 = ply
    while not path.computed[latest] >> side & 1:
        if latest and path.changes[latest][side].can_follow:
            latest -= 1
        else:
            values: pointer[i16] = path.accumulators[latest].values[side]
            refresh_from_cache(weights, address(path.cache), values, path.positions + latest, side)
            path.computed[latest] |= 1 << side
    while latest < ply:
        latest += 1
        change: pointer[Change] = path.changes[latest] + side
        old_values: pointer[i16] = path.accumulators[latest - 1].values[side]
        values = path.accumulators[latest].values[side]
        add_change(weights, values, old_values, address(change.added), address(change.removed))
        path.computed[latest] |= 1 << side


@native_inline
def evaluate_with_maps(path: pointer[Path], ply: i32, maps: pointer[AttackMaps]) -> Evaluation:
    position: pointer[Position] = path.positions + ply
    if path.weights.rows == NULL:
        return evaluation_of(evaluate_by_hand(position, maps), 0)
    side: i32
    for side in range(2):
        catch_up(path, ply, side)
    return evaluate_by_network(address(path.weights), path.accumulators + ply, position, maps)


@native
def evaluate(path: pointer[Path], ply: i32) -> i32:
    """Return the score for the side to move at `ply`."""
    maps = declare(AttackMaps)
    find_attack_maps(path.positions + ply, address(maps))
    return evaluate_with_maps(path, ply, address(maps)).score


@cfunc
def begin_path(path: pointer[Path], root: pointer[Position], network: Network | None) -> void:
    """The caller keeps the network alive. Without one, the evaluation is the hand-written one."""
    path.positions[0] = root[0]
    path.computed[0] = 0
    memset(path.cache.is_filled, 0, sizeof(path.cache.is_filled))
    path.weights.rows = NULL
    if network is not None and has_network(root):
        path.weights = network.weights
