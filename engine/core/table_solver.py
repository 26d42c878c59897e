"""The retrograde analysis of one material class as Python sees it. Python deals the work out to threads."""

import cython

if not cython.compiled:
    from .constants import ALL_MORE10_SQUARES, OPEN_ENTRY, SWEEP_SCRATCH_BYTES
    from .intrinsics import Key, count_bits, free
    from .loading import require
    from .more10_position import More10Position
    from .table_captures import Ledger, weigh_captures
    from .table_index import (
        FIRST_SET_OF_SIZE,
        PLACEMENT_COUNTS,
        SET_SQUARES,
        class_entries,
        entry_number,
        kind_choices,
        mirror_squares,
        placement_number,
    )
    from .table_probe import Shelf, TableReader, load_knot_position, pieces_of, require_material, zeroed
    from .table_sweep import decide, leave_the_rest_open, sweep, sweep_is_due


@cython.final
@cython.cclass
class ClassSolver:
    """Work comes in shares, each named by the waiter's squares. Threads may run different shares of one step at once.

    First weigh the captures of every share. Then, for each ply in turn, sweep the shares that are due, here and in
    the class with the sides swapped. The caller has checked every block of the smaller classes.
    """

    ledger = cython.declare(Ledger)
    smaller = cython.declare(TableReader)
    entries = cython.declare(bytearray)

    def __cinit__(self, movers: cython.int, waiters: cython.int, smaller: TableReader) -> None:
        require_material(movers, waiters)
        shelf: cython.pointer[Shelf] = cython.address(smaller.shelf)
        require(waiters == 1 or shelf.classes[waiters - 1][movers].entries != cython.NULL, "a class is missing")
        require(movers == 1 or shelf.classes[waiters][movers - 1].entries != cython.NULL, "a class is missing")
        self.smaller = smaller
        self.entries = bytearray(class_entries(movers, waiters))
        ledger: cython.pointer[Ledger] = cython.address(self.ledger)
        ledger.movers = movers
        ledger.waiters = waiters
        ledger.rows = kind_choices(movers)
        ledger.columns = kind_choices(waiters)
        ledger.words = (ledger.columns + 63) // 64
        ledger.entries = self.entries
        words: cython.size_t = self.row_count() * ledger.words
        ledger.won = cython.cast(cython.pointer[Key], zeroed(4 * words * cython.sizeof(Key)))
        ledger.lost = ledger.won + words
        ledger.cannot_win = ledger.won + 2 * words
        ledger.cannot_lose = ledger.won + 3 * words
        ledger.next_capture_win = zeroed(self.row_count())
        ledger.changed_until = zeroed(PLACEMENT_COUNTS[movers][waiters])

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.ledger.won)
        free(self.ledger.next_capture_win)
        free(self.ledger.changed_until)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row_count(self) -> cython.int:
        return PLACEMENT_COUNTS[self.ledger.movers][self.ledger.waiters] * self.ledger.rows

    @cython.cfunc
    def require_share(self, share: cython.int) -> cython.bint:
        return require(0 < share <= ALL_MORE10_SQUARES and count_bits(share) == self.ledger.waiters, "no such share")

    @cython.cfunc
    def require_step(self, other: ClassSolver, ply: cython.int) -> cython.bint:  # noqa: F821
        matches: cython.bint = other.ledger.movers == self.ledger.waiters and other.ledger.waiters == self.ledger.movers
        return require(matches and 0 <= ply < OPEN_ENTRY, "wrong class or ply")

    def shares(self) -> list[int]:
        sets = range(FIRST_SET_OF_SIZE[self.ledger.waiters], FIRST_SET_OF_SIZE[self.ledger.waiters + 1])
        return [SET_SQUARES[number] for number in sets if SET_SQUARES[number] <= mirror_squares(SET_SQUARES[number])]

    def due_shares(self, other: ClassSolver, ply: cython.int) -> list[int]:  # noqa: F821
        self.require_step(other, ply)
        ledger: cython.pointer[Ledger] = cython.address(self.ledger)
        return [share for share in self.shares() if sweep_is_due(ledger, cython.address(other.ledger), share, ply)]

    def weigh_captures(self, share: cython.int) -> None:
        self.require_share(share)
        ledger: cython.pointer[Ledger] = cython.address(self.ledger)
        shelf: cython.pointer[Shelf] = cython.address(self.smaller.shelf)
        scratch: cython.p_uchar = zeroed(ledger.rows * ledger.columns)
        mover_set: cython.int
        with cython.nogil:
            for mover_set in range(FIRST_SET_OF_SIZE[ledger.movers], FIRST_SET_OF_SIZE[ledger.movers + 1]):
                if placement_number(SET_SQUARES[mover_set], share) >= 0:
                    weigh_captures(ledger, shelf, SET_SQUARES[mover_set], share, scratch)
        free(scratch)

    def sweep(self, other: ClassSolver, ply: cython.int, share: cython.int) -> None:  # noqa: F821
        self.require_step(other, ply)
        self.require_share(share)
        scratch: cython.pointer[Key] = cython.cast(cython.pointer[Key], zeroed(SWEEP_SCRATCH_BYTES))
        with cython.nogil:
            sweep(cython.address(self.ledger), cython.address(other.ledger), share, ply, scratch)
        free(scratch)

    def fix(self, board: bytes, entry: cython.uchar) -> None:
        """Give a position of a knot its entry, at that ply. OPEN_ENTRY, at the start, keeps the sweeps away from it."""
        position = cython.declare(More10Position)
        load_knot_position(cython.address(position), board)
        ledger: cython.pointer[Ledger] = cython.address(self.ledger)
        require(pieces_of(cython.address(position), 0) == ledger.movers, "wrong class")
        require(pieces_of(cython.address(position), 1) == ledger.waiters, "wrong class")
        row: cython.int = entry_number(cython.address(position)) // ledger.columns
        column: cython.int = entry_number(cython.address(position)) % ledger.columns
        bit: Key = cython.cast(Key, 1) << column % 64
        if entry == OPEN_ENTRY:
            ledger.cannot_win[row * ledger.words + column // 64] |= bit
            ledger.cannot_lose[row * ledger.words + column // 64] |= bit
        else:
            decide(ledger, row, column // 64, bit, entry)

    def finish(self) -> memoryview:
        with cython.nogil:
            leave_the_rest_open(cython.address(self.ledger), self.row_count())
        return memoryview(self.entries).toreadonly()
