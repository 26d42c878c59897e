"""The retrograde analysis of one material class as Python sees it. Python deals the work out to threads."""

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
    pointer,
    size_t,
    sizeof,
    uchar as u8,
)

from henka.engine.core.native import Key, count_bits, free, native, native_class
from henka.engine.core.native.memory import require, zeroed
from henka.engine.games.more10.core.constants import ALL_MORE10_SQUARES
from henka.engine.games.more10.core.position import More10Position

from .captures import ClassState, weigh_captures
from .constants import OPEN_ENTRY, SWEEP_SCRATCH_BYTES
from .index import (
    FIRST_SET_OF_SIZE,
    PLACEMENT_COUNTS,
    SET_SQUARES,
    class_entries,
    entry_number,
    kind_choices,
    mirror_squares,
    placement_number,
)
from .probe import TablebaseReader, TablebaseSet, load_knot_position, pieces_of, require_material
from .sweep import decide, leave_the_rest_open, sweep, sweep_is_due


@native_class
class ClassSolver:
    """Work comes in shares, each named by the waiter's squares. Threads may run different shares of one step at once.

    First weigh the captures of every share. Then, for each ply in turn, sweep the shares that are due, here and in
    the class with the sides swapped. The caller has checked every block of the smaller classes.
    """

    state = declare(ClassState)
    smaller = declare(TablebaseReader)
    entries = declare(bytearray)

    def __cinit__(self, movers: i32, waiters: i32, smaller: TablebaseReader) -> None:
        require_material(movers, waiters)
        tablebases: pointer[TablebaseSet] = address(smaller.tablebases)
        require(waiters == 1 or tablebases.classes[waiters - 1][movers].entries != NULL, "a class is missing")
        require(movers == 1 or tablebases.classes[waiters][movers - 1].entries != NULL, "a class is missing")
        self.smaller = smaller
        self.entries = bytearray(class_entries(movers, waiters))
        state: pointer[ClassState] = address(self.state)
        state.movers = movers
        state.waiters = waiters
        state.rows = kind_choices(movers)
        state.columns = kind_choices(waiters)
        state.words = (state.columns + 63) // 64
        state.entries = self.entries
        words: size_t = self.row_count() * state.words
        state.won = cast(pointer[Key], zeroed(4 * words * sizeof(Key)))
        state.lost = state.won + words
        state.cannot_win = state.won + 2 * words
        state.cannot_lose = state.won + 3 * words
        state.next_capture_win = zeroed(self.row_count())
        state.changed_until = zeroed(PLACEMENT_COUNTS[movers][waiters])

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.state.won)
        free(self.state.next_capture_win)
        free(self.state.changed_until)

    @native
    def row_count(self) -> i32:
        return PLACEMENT_COUNTS[self.state.movers][self.state.waiters] * self.state.rows

    @cfunc
    def require_share(self, share: i32) -> bint:
        return require(0 < share <= ALL_MORE10_SQUARES and count_bits(share) == self.state.waiters, "no such share")

    @cfunc
    def require_step(self, other: ClassSolver, ply: i32) -> bint:  # noqa: F821
        matches: bint = other.state.movers == self.state.waiters and other.state.waiters == self.state.movers
        return require(matches and 0 <= ply < OPEN_ENTRY, "wrong class or ply")

    def shares(self) -> list[int]:
        sets = range(FIRST_SET_OF_SIZE[self.state.waiters], FIRST_SET_OF_SIZE[self.state.waiters + 1])
        return [SET_SQUARES[number] for number in sets if SET_SQUARES[number] <= mirror_squares(SET_SQUARES[number])]

    def due_shares(self, other: ClassSolver, ply: i32) -> list[int]:  # noqa: F821
        self.require_step(other, ply)
        state: pointer[ClassState] = address(self.state)
        return [share for share in self.shares() if sweep_is_due(state, address(other.state), share, ply)]

    def weigh_captures(self, share: i32) -> None:
        self.require_share(share)
        state: pointer[ClassState] = address(self.state)
        tablebases: pointer[TablebaseSet] = address(self.smaller.tablebases)
        scratch: pointer[u8] = zeroed(state.rows * state.columns)
        mover_set: i32
        with nogil:
            for mover_set in range(FIRST_SET_OF_SIZE[state.movers], FIRST_SET_OF_SIZE[state.movers + 1]):
                if placement_number(SET_SQUARES[mover_set], share) >= 0:
                    weigh_captures(state, tablebases, SET_SQUARES[mover_set], share, scratch)
        free(scratch)

    def sweep(self, other: ClassSolver, ply: i32, share: i32) -> None:  # noqa: F821
        self.require_step(other, ply)
        self.require_share(share)
        scratch: pointer[Key] = cast(pointer[Key], zeroed(SWEEP_SCRATCH_BYTES))
        with nogil:
            sweep(address(self.state), address(other.state), share, ply, scratch)
        free(scratch)

    def fix(self, board: bytes, entry: u8) -> None:
        """Give a position of a knot its entry, at that ply. OPEN_ENTRY, at the start, keeps the sweeps away from it."""
        position = declare(More10Position)
        load_knot_position(address(position), board)
        state: pointer[ClassState] = address(self.state)
        require(pieces_of(address(position), 0) == state.movers, "wrong class")
        require(pieces_of(address(position), 1) == state.waiters, "wrong class")
        row: i32 = entry_number(address(position)) // state.columns
        column: i32 = entry_number(address(position)) % state.columns
        bit: Key = cast(Key, 1) << column % 64
        if entry == OPEN_ENTRY:
            state.cannot_win[row * state.words + column // 64] |= bit
            state.cannot_lose[row * state.words + column // 64] |= bit
        else:
            decide(state, row, column // 64, bit, entry)

    def finish(self) -> memoryview:
        with nogil:
            leave_the_rest_open(address(self.state), self.row_count())
        return memoryview(self.entries).toreadonly()
