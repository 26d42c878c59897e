"""The efficiently updated network: its weights, its accumulators and its score. docs/network.md has the formula."""

import cython

if not cython.compiled:
    from .constants import KIND_MASK, MAX_WIDTH, NETWORK_ROWS, WIDTH_STEP
    from .encoding import count_of
    from .features import (
        VIEWPOINTS,
        RowList,
        Viewpoint,
        hand_row,
        list_lasting_rows,
        list_passing_rows,
        list_piece,
        list_row,
        pile_row,
    )
    from .influence import Influence
    from .intrinsics import (
        Bitboard,
        lowest_square,
        map_pages,
        memcpy,
        prefer_huge_pages,
        sum_rows,
        unmap_pages,
        weigh_squares,
    )
    from .loading import require
    from .shogi_position import BASE_KINDS, ShogiPosition

# `outputs` has the weights of the mover's hidden units, then those of the other side's. No `rows` means no network.
Weights = cython.struct(
    rows=cython.pointer[cython.short], outputs=cython.pointer[cython.short], width=cython.int, tempo=cython.int
)
# For each side, the sum of the lasting rows that it sees.
Accumulator = cython.struct(sums=cython.short[MAX_WIDTH][2])
NO_SUMS = cython.declare(cython.short[MAX_WIDTH])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def refresh_sums(
    weights: cython.pointer[Weights],
    sums: cython.pointer[cython.short],
    position: cython.pointer[ShogiPosition],
    side: cython.int,
) -> cython.void:
    added = cython.declare(RowList)
    added.count = 0
    list_lasting_rows(cython.address(added), position, side)
    sum_rows(sums, NO_SUMS, weights.rows, weights.width, added.rows, added.count, cython.NULL, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_reset_between(before: cython.pointer[ShogiPosition], after: cython.pointer[ShogiPosition]) -> cython.bint:
    """Tell whether a reset has changed a piece that did not move. Any such reset returns a tile to its pile."""
    return after.piles[0] > before.piles[0] or after.piles[1] > before.piles[1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def can_update(
    before: cython.pointer[ShogiPosition], after: cython.pointer[ShogiPosition], side: cython.int
) -> cython.bint:
    """Tell whether a side's sums can follow one move. Every row hangs on its king, and a reset changes too many."""
    return before.kings[side] == after.kings[side] and not is_reset_between(before, after)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_change(
    weights: cython.pointer[Weights],
    sums: cython.pointer[cython.short],
    old_sums: cython.pointer[cython.short],
    added: cython.pointer[RowList],
    removed: cython.pointer[RowList],
) -> cython.void:
    sum_rows(sums, old_sums, weights.rows, weights.width, added.rows, added.count, removed.rows, removed.count)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def update_sums(
    weights: cython.pointer[Weights],
    sums: cython.pointer[cython.short],
    old_sums: cython.pointer[cython.short],
    before: cython.pointer[ShogiPosition],
    after: cython.pointer[ShogiPosition],
    side: cython.int,
) -> cython.void:
    """Follow one move or pass, of which `can_update` approves."""
    added = cython.declare(RowList)
    removed = cython.declare(RowList)
    added.count = 0
    removed.count = 0
    mover: cython.int = before.side
    landed: Bitboard = after.sides[mover] & ~before.sides[mover]
    vacated: Bitboard = before.sides[mover] & ~after.sides[mover]
    if not landed:
        add_change(weights, sums, old_sums, cython.address(added), cython.address(removed))
        return
    viewpoint: cython.pointer[Viewpoint] = VIEWPOINTS[side] + after.kings[side]
    destination: cython.int = lowest_square(landed)
    kind: cython.int = after.board[destination] & KIND_MASK
    list_piece(cython.address(added), side, viewpoint, after.board[destination], destination)
    if not vacated:
        list_row(cython.address(removed), hand_row(mover ^ side, kind, count_of(after.hands[mover], kind)))
        add_change(weights, sums, old_sums, cython.address(added), cython.address(removed))
        return
    origin: cython.int = lowest_square(vacated)
    list_piece(cython.address(removed), side, viewpoint, before.board[origin], origin)
    victim: cython.int = before.board[destination]
    if victim:
        list_piece(cython.address(removed), side, viewpoint, victim, destination)
        won: cython.int = BASE_KINDS[victim]
        list_row(cython.address(added), hand_row(mover ^ side, won, count_of(before.hands[mover], won)))
    if after.piles[mover] != before.piles[mover]:
        list_row(cython.address(removed), pile_row(mover ^ side, kind, count_of(after.piles[mover], kind)))
    add_change(weights, sums, old_sums, cython.address(added), cython.address(removed))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hidden_units(
    weights: cython.pointer[Weights],
    units: cython.pointer[cython.short],
    accumulator: cython.pointer[Accumulator],
    position: cython.pointer[ShogiPosition],
    influence: cython.pointer[Influence],
    side: cython.int,
) -> cython.void:
    passing = cython.declare(RowList)
    passing.count = 0
    list_passing_rows(cython.address(passing), position, influence, side)
    sum_rows(units, accumulator.sums[side], weights.rows, weights.width, passing.rows, passing.count, cython.NULL, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def network_score(
    weights: cython.pointer[Weights],
    accumulator: cython.pointer[Accumulator],
    position: cython.pointer[ShogiPosition],
    influence: cython.pointer[Influence],
) -> cython.int:
    """Return the score for the side to move. Each side's first unit also counts as it is, which carries material."""
    units = cython.declare(cython.short[2 * MAX_WIDTH])
    width: cython.int = weights.width
    mover: cython.int = position.side
    hidden_units(weights, units + mover * width, accumulator, position, influence, 0)
    hidden_units(weights, units + (mover ^ 1) * width, accumulator, position, influence, 1)
    weighed: cython.int = cython.cast(cython.int, weigh_squares(units, weights.outputs, 2 * width))
    return (weighed >> 12) + units[0] - units[width] + weights.tempo


@cython.final
@cython.cclass
class Network:
    """Weights that never change, so that any number of threads may share them."""

    weights = cython.declare(Weights)
    size = cython.declare(cython.size_t)

    def __cinit__(self, width: cython.int, numbers: bytes) -> None:
        """`numbers` are 16 bits each: the rows, the output weights and the bonus for having the move."""
        require(0 < width <= MAX_WIDTH and width % WIDTH_STEP == 0, "no such width")
        require(len(numbers) == 2 * ((NETWORK_ROWS + 2) * width + 1), "wrong number of weights")
        self.size = len(numbers)
        self.weights.rows = cython.cast(cython.pointer[cython.short], map_pages(self.size))
        if self.weights.rows == cython.NULL:
            raise MemoryError
        prefer_huge_pages(self.weights.rows, self.size)
        memcpy(self.weights.rows, cython.cast(cython.p_char, numbers), self.size)
        self.weights.outputs = self.weights.rows + NETWORK_ROWS * width
        self.weights.width = width
        self.weights.tempo = self.weights.outputs[2 * width]

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.weights.rows != cython.NULL:
            unmap_pages(self.weights.rows, self.size)
