"""The efficiently updated network: its weights, its accumulators and its score. docs/network.md has the formula."""

from cython import (
    NULL,
    address,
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

from henka.engine.core.constants import MAX_EVALUATION
from henka.engine.core.native import (
    accumulate,
    map_pages,
    memcpy,
    native,
    native_class,
    native_inline,
    prefer_huge_pages,
    prefetch,
    unmap_pages,
    weigh_squares,
)
from henka.engine.core.native.memory import require
from henka.engine.core.rules.dispatch import (
    FEATURES,
    AttackMaps,
    Position,
    list_incremental_features,
    list_per_node_features,
    output_bucket,
    side_to_move,
)

from .constants import (
    LEAD_PER_STEP,
    LEVEL_VOLATILITY,
    MAX_VOLATILITY,
    MAX_WIDTH,
    OUTPUT_BUCKETS,
    VOLATILE_LEAD,
    WIDTH_STEP,
)
from .inputs import FeatureList

# `rows` has each feature's weights, or is NULL for no network. For each bucket, `outputs` has the weights of the
# mover's hidden units, then those of the other side's, and `tempos` the bonus for having the move.
# `volatility` has one more such set of weights, and then its bias.
Weights = struct(rows=pointer[i16], outputs=pointer[i16], tempos=pointer[i16], volatility=pointer[i16], width=i32)
Evaluation = struct(score=i32, volatility=i32)
# For each side, the summed weights of the incremental features that it sees.
Accumulator = struct(values=i16[MAX_WIDTH][2])
EMPTY_ACCUMULATOR = declare(i16[MAX_WIDTH])


@native
def refresh_accumulator(
    weights: pointer[Weights],
    values: pointer[i16],
    position: pointer[Position],
    side: i32,
) -> void:
    added = declare(FeatureList)
    added.count = 0
    list_incremental_features(address(added), position, side)
    accumulate(values, EMPTY_ACCUMULATOR, weights.rows, weights.width, added.indices, added.count, NULL, 0)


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


@native_inline
def prefetch_rows(weights: pointer[Weights], features: pointer[FeatureList]) -> void:
    """The processor fetches the rest of a row by itself. Asking for all of it is no quicker."""
    index: i32
    for index in range(features.count):
        prefetch(weights.rows + features.indices[index] * weights.width)


@native_inline
def bounded_evaluation(score: i32) -> i32:
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@native_inline
def evaluation_of(score: i32, guess: i32) -> Evaluation:
    """`guess` is what a network adds to the volatility."""
    evaluation = declare(Evaluation)
    evaluation.score = bounded_evaluation(score)
    guess += 64 * min(abs(evaluation.score), VOLATILE_LEAD) // LEAD_PER_STEP
    evaluation.volatility = max(0, min(LEVEL_VOLATILITY + (guess + 32 >> 6), MAX_VOLATILITY))
    return evaluation


@native
def evaluate_by_network(
    weights: pointer[Weights],
    accumulator: pointer[Accumulator],
    position: pointer[Position],
    maps: pointer[AttackMaps],
) -> Evaluation:
    """The score is for the side to move. Each side's first unit also counts as it is, which carries material."""
    units = declare(i16[2 * MAX_WIDTH])
    width: i32 = weights.width
    per_node = declare(FeatureList[2])
    list_per_node_features(per_node, position, maps)
    place: i32
    for place in range(2):
        values: pointer[i16] = accumulator.values[place ^ side_to_move(position)]
        added: pointer[FeatureList] = per_node + place
        accumulate(units + place * width, values, weights.rows, width, added.indices, added.count, NULL, 0)
    bucket: i32 = output_bucket(position)
    weighed: i32 = cast(i32, weigh_squares(units, weights.outputs + 2 * width * bucket, 2 * width))
    score: i32 = (weighed >> 12) + units[0] - units[width] + weights.tempos[bucket]
    weighed = cast(i32, weigh_squares(units, weights.volatility, 2 * width))
    return evaluation_of(score, (weighed >> 12) + weights.volatility[2 * width])


@native_class
class Network:
    """Weights that never change, so that any number of threads may share them."""

    weights = declare(Weights)
    size = declare(size_t)

    def __cinit__(self, width: i32, numbers: bytes, volatility: bytes) -> None:
        """`numbers` are 16 bits each: the rows, the output weights and the bonuses for having the move.

        An empty `volatility` is all zeros, as fresh pages are.
        """
        require(0 < width <= MAX_WIDTH and width % WIDTH_STEP == 0, "no such width")
        require(len(numbers) == 2 * (FEATURES * width + OUTPUT_BUCKETS * (2 * width + 1)), "wrong number of weights")
        require(len(volatility) in (0, 2 * (2 * width + 1)), "wrong number of weights")
        self.size = len(numbers) + 2 * (2 * width + 1)
        self.weights.rows = cast(pointer[i16], map_pages(self.size))
        if self.weights.rows == NULL:
            raise MemoryError
        prefer_huge_pages(self.weights.rows, self.size)
        memcpy(self.weights.rows, cast(p_char, numbers), len(numbers))
        self.weights.outputs = self.weights.rows + FEATURES * width
        self.weights.width = width
        self.weights.tempos = self.weights.outputs + OUTPUT_BUCKETS * 2 * width
        self.weights.volatility = self.weights.tempos + OUTPUT_BUCKETS
        memcpy(self.weights.volatility, cast(p_char, volatility), len(volatility))

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.weights.rows != NULL:
            unmap_pages(self.weights.rows, self.size)
