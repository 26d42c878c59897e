"""The efficiently updated network: its weights, its accumulators and its score. docs/network.md has the formula."""

from cython import (
    NULL,
    address,
    bint,
    cast,
    compiled,
    declare,
    int as i32,
    p_char,
    pointer,
    short as i16,
    size_t,
    struct,
    void,
)

from henka.engine.core.constants import KIND_MASK
from henka.engine.core.native import (
    Bitboard,
    accumulate,
    lowest_square,
    map_pages,
    memcpy,
    native,
    native_class,
    native_inline,
    prefer_huge_pages,
    unmap_pages,
    weigh_squares,
)
from henka.engine.core.native.memory import require
from henka.engine.core.rules.encoding import count_of
from henka.engine.games.shogi.core.attack_maps import AttackMaps
from henka.engine.games.shogi.core.position import BASE_KINDS, ShogiPosition

from .constants import FEATURES, MAX_WIDTH, WIDTH_STEP
from .features import (
    VIEWPOINTS,
    FeatureList,
    Viewpoint,
    add_feature,
    add_piece_features,
    hand_feature,
    list_incremental_features,
    pile_feature,
)
from .per_node import list_per_node_features

# `rows` has each feature's weights, or is NULL for no network. `outputs` has the weights of the mover's hidden units,
# then those of the other side's.
Weights = struct(rows=pointer[i16], outputs=pointer[i16], width=i32, tempo=i32)
# For each side, the summed weights of the incremental features that it sees.
Accumulator = struct(values=i16[MAX_WIDTH][2])
EMPTY_ACCUMULATOR = declare(i16[MAX_WIDTH])


@native
def refresh_accumulator(
    weights: pointer[Weights],
    values: pointer[i16],
    position: pointer[ShogiPosition],
    side: i32,
) -> void:
    added = declare(FeatureList)
    added.count = 0
    list_incremental_features(address(added), position, side)
    accumulate(values, EMPTY_ACCUMULATOR, weights.rows, weights.width, added.indices, added.count, NULL, 0)


@native_inline
def is_reset_between(before: pointer[ShogiPosition], after: pointer[ShogiPosition]) -> bint:
    """Tell whether a reset has changed a piece that did not move. Any such reset returns a tile to its pile."""
    return after.piles[0] > before.piles[0] or after.piles[1] > before.piles[1]


@native_inline
def can_update(before: pointer[ShogiPosition], after: pointer[ShogiPosition], side: i32) -> bint:
    """Every feature of a side's accumulator hangs on its king, and a reset changes too many."""
    return before.kings[side] == after.kings[side] and not is_reset_between(before, after)


@native_inline
def add_change(
    weights: pointer[Weights],
    values: pointer[i16],
    old_values: pointer[i16],
    added: pointer[FeatureList],
    removed: pointer[FeatureList],
) -> void:
    accumulate(
        values, old_values, weights.rows, weights.width, added.indices, added.count, removed.indices, removed.count
    )


@native
def update_accumulator(
    weights: pointer[Weights],
    values: pointer[i16],
    old_values: pointer[i16],
    before: pointer[ShogiPosition],
    after: pointer[ShogiPosition],
    side: i32,
) -> void:
    """Follow one move or pass, of which `can_update` approves."""
    added = declare(FeatureList)
    removed = declare(FeatureList)
    added.count = 0
    removed.count = 0
    mover: i32 = before.side
    landed: Bitboard = after.sides[mover] & ~before.sides[mover]
    vacated: Bitboard = before.sides[mover] & ~after.sides[mover]
    if not landed:
        add_change(weights, values, old_values, address(added), address(removed))
        return
    viewpoint: pointer[Viewpoint] = VIEWPOINTS[side] + after.kings[side]
    destination: i32 = lowest_square(landed)
    kind: i32 = after.board[destination] & KIND_MASK
    add_piece_features(address(added), side, viewpoint, after.board[destination], destination)
    if not vacated:
        add_feature(address(removed), hand_feature(mover ^ side, kind, count_of(after.hands[mover], kind)))
        add_change(weights, values, old_values, address(added), address(removed))
        return
    origin: i32 = lowest_square(vacated)
    add_piece_features(address(removed), side, viewpoint, before.board[origin], origin)
    victim: i32 = before.board[destination]
    if victim:
        add_piece_features(address(removed), side, viewpoint, victim, destination)
        won: i32 = BASE_KINDS[victim]
        add_feature(address(added), hand_feature(mover ^ side, won, count_of(before.hands[mover], won)))
    if after.piles[mover] != before.piles[mover]:
        add_feature(address(removed), pile_feature(mover ^ side, kind, count_of(after.piles[mover], kind)))
    add_change(weights, values, old_values, address(added), address(removed))


@native_inline
def hidden_units(
    weights: pointer[Weights],
    units: pointer[i16],
    accumulator: pointer[Accumulator],
    position: pointer[ShogiPosition],
    maps: pointer[AttackMaps],
    side: i32,
) -> void:
    per_node = declare(FeatureList)
    per_node.count = 0
    list_per_node_features(address(per_node), position, maps, side)
    accumulate(units, accumulator.values[side], weights.rows, weights.width, per_node.indices, per_node.count, NULL, 0)


@native
def network_score(
    weights: pointer[Weights],
    accumulator: pointer[Accumulator],
    position: pointer[ShogiPosition],
    maps: pointer[AttackMaps],
) -> i32:
    """Return the score for the side to move. Each side's first unit also counts as it is, which carries material."""
    units = declare(i16[2 * MAX_WIDTH])
    width: i32 = weights.width
    mover: i32 = position.side
    hidden_units(weights, units + mover * width, accumulator, position, maps, 0)
    hidden_units(weights, units + (mover ^ 1) * width, accumulator, position, maps, 1)
    weighed: i32 = cast(i32, weigh_squares(units, weights.outputs, 2 * width))
    return (weighed >> 12) + units[0] - units[width] + weights.tempo


@native_class
class Network:
    """Weights that never change, so that any number of threads may share them."""

    weights = declare(Weights)
    size = declare(size_t)

    def __cinit__(self, width: i32, numbers: bytes) -> None:
        """`numbers` are 16 bits each: the rows, the output weights and the bonus for having the move."""
        require(0 < width <= MAX_WIDTH and width % WIDTH_STEP == 0, "no such width")
        require(len(numbers) == 2 * ((FEATURES + 2) * width + 1), "wrong number of weights")
        self.size = len(numbers)
        self.weights.rows = cast(pointer[i16], map_pages(self.size))
        if self.weights.rows == NULL:
            raise MemoryError
        prefer_huge_pages(self.weights.rows, self.size)
        memcpy(self.weights.rows, cast(p_char, numbers), self.size)
        self.weights.outputs = self.weights.rows + FEATURES * width
        self.weights.width = width
        self.weights.tempo = self.weights.outputs[2 * width]

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.weights.rows != NULL:
            unmap_pages(self.weights.rows, self.size)
