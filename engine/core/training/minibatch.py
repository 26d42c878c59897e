"""The network's sparse first layer for the trainer, forward and backward, over the engine's own features."""

from cython import (
    NULL,
    address,
    bint,
    cast,
    cfunc,
    compiled,
    declare,
    int as i32,
    nogil,
    p_char,
    p_float,
    pointer,
    size_t,
    sizeof,
    ushort as u16,
)

from henka.engine.core.native import add_to_rows, free, int64_t, native, native_class, sum_rows
from henka.engine.core.native.memory import buffer_address, require, resized
from henka.engine.core.nnue.constants import MAX_WIDTH, WIDTH_STEP
from henka.engine.core.nnue.inputs import FeatureList
from henka.engine.core.nnue.network import (
    Accumulator,
    Evaluation,
    Network,
    Weights,
    evaluate_by_network,
    refresh_accumulator,
)
from henka.engine.core.rules.dispatch import (
    FEATURES,
    AttackMaps,
    Position,
    find_attack_maps,
    list_incremental_features,
    list_per_node_features,
    output_bucket,
    side_to_move,
    unpack_position,
)

from .samples import Sample, Samples


@cfunc
def floats_in(view: memoryview, count: size_t) -> p_float:
    fits: bint = view.format == "f" and view.c_contiguous and not view.readonly and view.nbytes == 4 * count
    require(fits, "wrong buffer")
    return cast(p_float, buffer_address(view))


@native_class
class Minibatch:
    """Some samples and their features. Each has two lists: the mover's, then the other side's."""

    chosen = declare(pointer[Sample])
    lists = declare(pointer[FeatureList])
    count = declare(i32)
    game = declare(i32)
    buckets = declare(bytearray)

    def __cinit__(self, samples: Samples, indices: list[int]) -> None:
        require(0 < len(indices) <= 1 << 20, "wrong batch size")
        self.count = len(indices)
        self.game = samples.start.game
        self.buckets = bytearray(self.count)
        buckets: p_char = self.buckets
        self.chosen = cast(pointer[Sample], resized(NULL, self.count * sizeof(Sample)))
        self.lists = cast(pointer[FeatureList], resized(NULL, 2 * self.count * sizeof(FeatureList)))
        place: i32
        for place in range(self.count):
            index: int64_t = indices[place]
            require(0 <= index < cast(int64_t, samples.count), "no such sample")
            self.chosen[place] = samples.kept[index]
        with nogil:
            for place in range(self.count):
                buckets[place] = self.list_features(place)

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.chosen)
        free(self.lists)

    def __len__(self) -> int:
        return self.count

    @native
    def list_features(self, place: i32) -> i32:
        """Return the sample's output bucket."""
        position = declare(Position)
        maps = declare(AttackMaps)
        unpack_position(address(position), address(self.chosen[place].position), self.game)
        find_attack_maps(address(position), address(maps))
        lists: pointer[FeatureList] = self.lists + 2 * place
        list_per_node_features(lists, address(position), address(maps))
        side: i32
        for side in range(2):
            list_incremental_features(lists + (side ^ side_to_move(address(position))), address(position), side)
        return output_bucket(address(position))

    def output_buckets(self) -> bytearray:
        return self.buckets[:]

    def write_labels(self, out: memoryview) -> None:
        """Write each sample's score, its TD target, and its game's result from 0 to 1, all for the mover."""
        labels: p_float = floats_in(out, 3 * self.count)
        place: i32
        for place in range(self.count):
            labels[3 * place] = self.chosen[place].score
            labels[3 * place + 1] = self.chosen[place].td_target
            labels[3 * place + 2] = self.chosen[place].result

    def features(self) -> tuple[bytearray, bytearray]:
        """Return all the lists end to end, and the length of each, in 16 bits a number."""
        features, counts = bytearray(), bytearray()
        place: i32
        for place in range(2 * self.count):
            count: u16 = self.lists[place].count
            features += cast(p_char, self.lists[place].indices)[: 2 * count]
            counts += cast(p_char, address(count))[:2]
        return features, counts

    def gather(self, table: memoryview, out: memoryview, width: i32) -> None:
        """Write to each row of `out` the sum of the rows of `table` that its list selects."""
        self.transfer(table, out, width, False)

    def scatter(self, table: memoryview, gradients: memoryview, width: i32) -> None:
        """Add each row of `gradients` to the rows of `table` that its list selects."""
        self.transfer(table, gradients, width, True)

    @cfunc
    def transfer(self, table: memoryview, values: memoryview, width: i32, backward: bint) -> bint:
        require(0 < width <= MAX_WIDTH and width % WIDTH_STEP == 0, "no such width")
        rows: p_float = floats_in(table, FEATURES * width)
        total: p_float = floats_in(values, 2 * self.count * width)
        place: i32
        with nogil:
            for place in range(2 * self.count):
                if backward:
                    add_to_rows(total, rows, width, self.lists[place].indices, self.lists[place].count)
                else:
                    sum_rows(total, rows, width, self.lists[place].indices, self.lists[place].count)
                total += width
        return True

    @native
    def evaluate_sample(self, weights: pointer[Weights], place: i32) -> Evaluation:
        position = declare(Position)
        maps = declare(AttackMaps)
        accumulator = declare(Accumulator)
        unpack_position(address(position), address(self.chosen[place].position), self.game)
        find_attack_maps(address(position), address(maps))
        refresh_accumulator(weights, accumulator.values[0], address(position), 0)
        refresh_accumulator(weights, accumulator.values[1], address(position), 1)
        return evaluate_by_network(weights, address(accumulator), address(position), address(maps))

    def engine_scores(self, network: Network) -> list[int]:
        """Return what the engine's integer arithmetic makes of each sample."""
        return [self.evaluate_sample(address(network.weights), place).score for place in range(self.count)]

    def engine_volatilities(self, network: Network) -> list[int]:
        return [self.evaluate_sample(address(network.weights), place).volatility for place in range(self.count)]
