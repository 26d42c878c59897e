"""Reads the MORE10 table. A block of a file is checked when it is first read, so opening costs nothing.

An entry is odd if the mover wins. Below REPETITION_RANK it is the plies to the end. From there on it is a rank in
a proof that needs the repetition rule: the winner can lower it with every move until a capture or a knot.
"""

import cython

if not cython.compiled:
    from .constants import MAX_ARMY, MORE10, MORE10_SQUARES, OPEN_ENTRY, TABLE_BLOCK_BYTES, UNREADABLE_ENTRY
    from .game import Game
    from .intrinsics import PyMemoryView_GET_BUFFER, calloc, count_bits, free, int64_t, memset
    from .loading import load_more10, require
    from .more10_position import More10Position
    from .position import as_more10
    from .table_index import (
        FIRST_SET_OF_SIZE,
        PLACEMENT_NUMBERS,
        SET_SQUARES,
        class_entries,
        entry_number,
        kind_choices,
        mirror_squares,
        prepare_table_index,
    )
    from .table_rules import prepare_table_rules

StoredClass = cython.struct(entries=cython.p_uchar, checked_blocks=cython.p_uchar, knot_ranks=cython.p_uchar)
Shelf = cython.struct(classes=StoredClass[MAX_ARMY + 1][MAX_ARMY + 1], owner=cython.p_void)

table_index_is_ready = cython.declare(cython.bint, False)


@cython.cfunc
def require_material(movers: cython.int, waiters: cython.int) -> cython.bint:
    global table_index_is_ready
    if not table_index_is_ready:
        prepare_table_index()
        prepare_table_rules()
        table_index_is_ready = True
    return require(1 <= movers <= MAX_ARMY and 1 <= waiters <= MAX_ARMY, "no such material")


@cython.cfunc
def zeroed(size: cython.size_t) -> cython.p_uchar:
    memory: cython.p_void = calloc(size, 1)
    if memory == cython.NULL:
        raise MemoryError
    return cython.cast(cython.p_uchar, memory)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pieces_of(position: cython.pointer[More10Position], turn: cython.int) -> cython.int:
    """Count the mover's pieces if `turn` is 0, the waiter's if it is 1."""
    return count_bits(position.sides[position.side ^ turn])


@cython.cfunc
def load_knot_position(position: cython.pointer[More10Position], board: bytes) -> cython.bint:
    memset(position, 0, cython.sizeof(More10Position))
    load_more10(position, board, 0)
    return require_material(pieces_of(position, 0), pieces_of(position, 1))


@cython.cfunc
@cython.with_gil
@cython.exceptval(check=False)
def check_block(
    shelf: cython.pointer[Shelf], movers: cython.int, waiters: cython.int, block: cython.int
) -> cython.bint:
    return cython.cast(TableReader, shelf.owner).block_checks[movers, waiters](block)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def probe_table(shelf: cython.pointer[Shelf], position: cython.pointer[More10Position]) -> cython.int:
    """Return a position's entry, or UNREADABLE_ENTRY if its class is missing or its block is damaged."""
    movers: cython.int = pieces_of(position, 0)
    waiters: cython.int = pieces_of(position, 1)
    if not movers:
        return 0
    stored: cython.pointer[StoredClass] = cython.address(shelf.classes[movers][waiters])
    if stored.entries == cython.NULL:
        return UNREADABLE_ENTRY
    number: cython.int = entry_number(position)
    block: cython.int = number // TABLE_BLOCK_BYTES
    if not stored.checked_blocks[block]:
        if not check_block(shelf, movers, waiters, block):
            return UNREADABLE_ENTRY
        stored.checked_blocks[block] = True
    return stored.entries[number]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def knot_rank(shelf: cython.pointer[Shelf], position: cython.pointer[More10Position]) -> cython.int:
    """Return the rank of the knot that a position belongs to, or OPEN_ENTRY if there is none."""
    ranks: cython.p_uchar = shelf.classes[pieces_of(position, 0)][pieces_of(position, 1)].knot_ranks
    rank: cython.int = 0 if ranks == cython.NULL else ranks[entry_number(position)]
    return rank if rank else OPEN_ENTRY


@cython.final
@cython.cclass
class TableReader:
    """The material classes that are at hand. A class is attached once and stays."""

    shelf = cython.declare(Shelf)
    block_checks = cython.declare(dict)
    # Held so that the memory stays mapped.
    views = cython.declare(list)

    def __cinit__(self) -> None:
        self.shelf.owner = cython.cast(cython.p_void, self)
        self.block_checks = {}
        self.views = []

    def __dealloc__(self) -> None:
        movers: cython.int
        waiters: cython.int
        for movers in range(MAX_ARMY + 1):
            for waiters in range(MAX_ARMY + 1):
                free(self.shelf.classes[movers][waiters].checked_blocks)
                free(self.shelf.classes[movers][waiters].knot_ranks)

    @staticmethod
    def class_size(movers: cython.int, waiters: cython.int) -> int:
        require_material(movers, waiters)
        return class_entries(movers, waiters)

    def attach(self, movers: cython.int, waiters: cython.int, entries: memoryview, block_is_sound: object) -> None:
        """`block_is_sound` takes a block's number and must not raise."""
        size: cython.int = TableReader.class_size(movers, waiters)
        stored: cython.pointer[StoredClass] = cython.address(self.shelf.classes[movers][waiters])
        view = entries.cast("B")
        require(len(view) == size and stored.entries == cython.NULL, "wrong size, or attached already")
        self.views.append(view)
        self.block_checks[movers, waiters] = block_is_sound
        stored.checked_blocks = zeroed(size // TABLE_BLOCK_BYTES + 1)
        stored.entries = cython.cast(cython.p_uchar, PyMemoryView_GET_BUFFER(view).buf)

    def mark_knot(self, board: bytes, rank: cython.uchar) -> None:
        """Record that a position, with the first player to move, belongs to a knot."""
        position = cython.declare(More10Position)
        load_knot_position(cython.address(position), board)
        movers: cython.int = pieces_of(cython.address(position), 0)
        waiters: cython.int = pieces_of(cython.address(position), 1)
        stored: cython.pointer[StoredClass] = cython.address(self.shelf.classes[movers][waiters])
        if stored.knot_ranks == cython.NULL:
            stored.knot_ranks = zeroed(class_entries(movers, waiters))
        stored.knot_ranks[entry_number(cython.address(position))] = rank

    def entry(self, game: Game) -> int:
        require(game.current().game == MORE10, "the table is for MORE10")
        return probe_table(cython.address(self.shelf), as_more10(game.current()))

    def histogram(self, movers: cython.int, waiters: cython.int) -> list[int]:
        """Count a class's positions by entry, mirror images apart. The caller has checked every block."""
        require_material(movers, waiters)
        entries: cython.p_uchar = self.shelf.classes[movers][waiters].entries
        require(entries != cython.NULL, "the class is missing")
        counts = cython.declare(int64_t[OPEN_ENTRY + 1])
        memset(counts, 0, cython.sizeof(counts))
        size: cython.int = kind_choices(movers + waiters)
        mover_set: cython.int
        waiter_set: cython.int
        index: cython.int
        for waiter_set in range(FIRST_SET_OF_SIZE[waiters], FIRST_SET_OF_SIZE[waiters + 1]):
            for mover_set in range(FIRST_SET_OF_SIZE[movers], FIRST_SET_OF_SIZE[movers + 1]):
                placement: cython.int = PLACEMENT_NUMBERS[mover_set][waiter_set]
                if placement >= 0:
                    both: cython.int = SET_SQUARES[mover_set] << MORE10_SQUARES | SET_SQUARES[waiter_set]
                    image: cython.int = mirror_squares(SET_SQUARES[mover_set]) << MORE10_SQUARES
                    image |= mirror_squares(SET_SQUARES[waiter_set])
                    for index in range(placement * size, (placement + 1) * size):
                        counts[entries[index]] += 1 + (image != both)
        return [counts[index] for index in range(OPEN_ENTRY + 1)]
