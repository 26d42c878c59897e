"""The network's sparse first layer for the trainer, forward and backward, over the engine's own features."""

import cython

if not cython.compiled:
    from .constants import MAX_WIDTH, NETWORK_ROWS, WIDTH_STEP
    from .features import RowList, list_lasting_rows, list_passing_rows
    from .game import resized
    from .influence import Influence, survey
    from .intrinsics import PyMemoryView_GET_BUFFER, add_floats, free, int64_t
    from .loading import require
    from .network import Accumulator, Network, Weights, network_score, refresh_sums
    from .position import bounded_evaluation
    from .samples import Sample, Samples, unpack_sample
    from .shogi_position import ShogiPosition


@cython.cfunc
def floats_in(view: memoryview, count: cython.size_t) -> cython.p_float:
    fits: cython.bint = view.format == "f" and view.c_contiguous and not view.readonly and view.nbytes == 4 * count
    require(fits, "wrong buffer")
    return cython.cast(cython.p_float, PyMemoryView_GET_BUFFER(view).buf)


@cython.final
@cython.cclass
class Minibatch:
    """Some samples and the rows that they select. Each has two lists of rows: the mover's, then the other side's."""

    chosen = cython.declare(cython.pointer[Sample])
    lists = cython.declare(cython.pointer[RowList])
    count = cython.declare(cython.int)
    is_bario = cython.declare(cython.bint)

    def __cinit__(self, samples: Samples, indices: list[int]) -> None:
        require(0 < len(indices) <= 1 << 20, "wrong batch size")
        self.count = len(indices)
        self.is_bario = samples.start.is_bario
        self.chosen = cython.cast(cython.pointer[Sample], resized(cython.NULL, self.count * cython.sizeof(Sample)))
        self.lists = cython.cast(cython.pointer[RowList], resized(cython.NULL, 2 * self.count * cython.sizeof(RowList)))
        place: cython.int
        for place in range(self.count):
            index: int64_t = indices[place]
            require(0 <= index < cython.cast(int64_t, samples.count), "no such sample")
            self.chosen[place] = samples.kept[index]
        with cython.nogil:
            for place in range(self.count):
                self.list_rows(place)

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.chosen)
        free(self.lists)

    def __len__(self) -> int:
        return self.count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def list_rows(self, place: cython.int) -> cython.void:
        position = cython.declare(ShogiPosition)
        influence = cython.declare(Influence)
        unpack_sample(cython.address(position), self.chosen + place, self.is_bario)
        survey(cython.address(position), cython.address(influence))
        side: cython.int
        for side in range(2):
            rows: cython.pointer[RowList] = self.lists + 2 * place + (side ^ position.side)
            rows.count = 0
            list_lasting_rows(rows, cython.address(position), side)
            list_passing_rows(rows, cython.address(position), cython.address(influence), side)

    def write_labels(self, out: memoryview) -> None:
        """Write each sample's score, its outlook, and its game's result from 0 to 1, all for the mover."""
        labels: cython.p_float = floats_in(out, 3 * self.count)
        place: cython.int
        for place in range(self.count):
            labels[3 * place] = self.chosen[place].score
            labels[3 * place + 1] = self.chosen[place].outlook
            labels[3 * place + 2] = 0.5 * self.chosen[place].half_points

    def gather(self, table: memoryview, out: memoryview, width: cython.int) -> None:
        """Add to each row of `out` the rows of `table` that its list selects."""
        self.transfer(table, out, width, False)

    def scatter(self, table: memoryview, gradients: memoryview, width: cython.int) -> None:
        """Add each row of `gradients` to the rows of `table` that its list selects."""
        self.transfer(table, gradients, width, True)

    @cython.cfunc
    def transfer(self, table: memoryview, sums: memoryview, width: cython.int, backward: cython.bint) -> cython.bint:
        require(0 < width <= MAX_WIDTH and width % WIDTH_STEP == 0, "no such width")
        rows: cython.p_float = floats_in(table, NETWORK_ROWS * width)
        total: cython.p_float = floats_in(sums, 2 * self.count * width)
        place: cython.int
        index: cython.int
        with cython.nogil:
            for place in range(2 * self.count):
                for index in range(self.lists[place].count):
                    row: cython.p_float = rows + self.lists[place].rows[index] * width
                    add_floats(row if backward else total, total if backward else row, width)
                total += width
        return True

    def engine_scores(self, network: Network) -> list[int]:
        """Return what the engine's integer arithmetic makes of each sample."""
        position = cython.declare(ShogiPosition)
        influence = cython.declare(Influence)
        accumulator = cython.declare(Accumulator)
        weights: cython.pointer[Weights] = cython.address(network.weights)
        scores: list[int] = []
        place: cython.int
        for place in range(self.count):
            unpack_sample(cython.address(position), self.chosen + place, self.is_bario)
            survey(cython.address(position), cython.address(influence))
            refresh_sums(weights, accumulator.sums[0], cython.address(position), 0)
            refresh_sums(weights, accumulator.sums[1], cython.address(position), 1)
            score: cython.int = network_score(
                weights, cython.address(accumulator), cython.address(position), cython.address(influence)
            )
            scores.append(bounded_evaluation(score))
        return scores
