"""Reads the MORE10 tablebase. A block of a file is checked when it is first read, so opening costs nothing.

An entry is odd if the mover wins. Below REPETITION_RANK it is the plies to the end. From there on it is a rank in
a proof that needs the repetition rule: the winner can lower it with every move until a capture or a knot.
"""

from cython import NULL, address, bint, cast, cfunc, declare, int as i32, p_void, pointer, sizeof, struct, uchar as u8

from henka.engine.core.native import (
    count_bits,
    free,
    int64_t,
    memset,
    native,
    native_class,
    native_inline,
    native_with_gil,
)
from henka.engine.core.native.memory import buffer_address, require, zeroed
from henka.engine.core.rules.dispatch import as_more10, is_more10
from henka.engine.core.rules.game import Game
from henka.engine.games.more10.core.constants import MAX_ARMY, MORE10_SQUARES
from henka.engine.games.more10.core.position import More10Position, load_more10

from .constants import OPEN_ENTRY, TABLEBASE_BLOCK_BYTES, UNREADABLE_ENTRY
from .index import (
    FIRST_SET_OF_SIZE,
    PLACEMENT_NUMBERS,
    SET_SQUARES,
    class_entries,
    entry_number,
    kind_choices,
    mirror_squares,
    prepare_tablebase_index,
)
from .rules import prepare_tablebase_rules

StoredClass = struct(entries=pointer[u8], checked_blocks=pointer[u8], knot_ranks=pointer[u8])
TablebaseSet = struct(classes=StoredClass[MAX_ARMY + 1][MAX_ARMY + 1], owner=p_void)

tablebase_index_is_ready = declare(bint, False)


@cfunc
def require_material(movers: i32, waiters: i32) -> bint:
    global tablebase_index_is_ready
    if not tablebase_index_is_ready:
        prepare_tablebase_index()
        prepare_tablebase_rules()
        tablebase_index_is_ready = True
    return require(1 <= movers <= MAX_ARMY and 1 <= waiters <= MAX_ARMY, "no such material")


@native_inline
def pieces_of(position: pointer[More10Position], turn: i32) -> i32:
    """Count the mover's pieces if `turn` is 0, the waiter's if it is 1."""
    return count_bits(position.sides[position.side ^ turn])


@cfunc
def load_knot_position(position: pointer[More10Position], board: bytes) -> bint:
    memset(position, 0, sizeof(More10Position))
    load_more10(position, board, 0)
    return require_material(pieces_of(position, 0), pieces_of(position, 1))


@native_with_gil
def check_block(tablebases: pointer[TablebaseSet], movers: i32, waiters: i32, block: i32) -> bint:
    return cast(TablebaseReader, tablebases.owner).block_checks[movers, waiters](block)


@native
def probe_tablebase(tablebases: pointer[TablebaseSet], position: pointer[More10Position]) -> i32:
    """Return a position's entry, or UNREADABLE_ENTRY if its class is missing or its block is damaged."""
    movers: i32 = pieces_of(position, 0)
    waiters: i32 = pieces_of(position, 1)
    if not movers:
        return 0
    stored: pointer[StoredClass] = address(tablebases.classes[movers][waiters])
    if stored.entries == NULL:
        return UNREADABLE_ENTRY
    number: i32 = entry_number(position)
    block: i32 = number // TABLEBASE_BLOCK_BYTES
    if not stored.checked_blocks[block]:
        if not check_block(tablebases, movers, waiters, block):
            return UNREADABLE_ENTRY
        stored.checked_blocks[block] = True
    return stored.entries[number]


@native
def knot_rank(tablebases: pointer[TablebaseSet], position: pointer[More10Position]) -> i32:
    """Return the rank of the knot that a position belongs to, or OPEN_ENTRY if there is none."""
    ranks: pointer[u8] = tablebases.classes[pieces_of(position, 0)][pieces_of(position, 1)].knot_ranks
    rank: i32 = 0 if ranks == NULL else ranks[entry_number(position)]
    return rank if rank else OPEN_ENTRY


@native_class
class TablebaseReader:
    """The material classes that are at hand. A class is attached once and stays."""

    tablebases = declare(TablebaseSet)
    block_checks = declare(dict)
    # Held so that the memory stays mapped.
    views = declare(list)

    def __cinit__(self) -> None:
        self.tablebases.owner = cast(p_void, self)
        self.block_checks = {}
        self.views = []

    def __dealloc__(self) -> None:
        movers: i32
        waiters: i32
        for movers in range(MAX_ARMY + 1):
            for waiters in range(MAX_ARMY + 1):
                free(self.tablebases.classes[movers][waiters].checked_blocks)
                free(self.tablebases.classes[movers][waiters].knot_ranks)

    @staticmethod
    def class_size(movers: i32, waiters: i32) -> int:
        require_material(movers, waiters)
        return class_entries(movers, waiters)

    def attach(self, movers: i32, waiters: i32, entries: memoryview, block_is_sound: object) -> None:
        """`block_is_sound` takes a block's number and must not raise."""
        size: i32 = TablebaseReader.class_size(movers, waiters)
        stored: pointer[StoredClass] = address(self.tablebases.classes[movers][waiters])
        view = entries.cast("B")
        require(len(view) == size and stored.entries == NULL, "wrong size, or attached already")
        self.views.append(view)
        self.block_checks[movers, waiters] = block_is_sound
        stored.checked_blocks = zeroed(size // TABLEBASE_BLOCK_BYTES + 1)
        stored.entries = cast(pointer[u8], buffer_address(view))

    def mark_knot(self, board: bytes, rank: u8) -> None:
        """Record that a position, with the first player to move, belongs to a knot."""
        position = declare(More10Position)
        load_knot_position(address(position), board)
        movers: i32 = pieces_of(address(position), 0)
        waiters: i32 = pieces_of(address(position), 1)
        stored: pointer[StoredClass] = address(self.tablebases.classes[movers][waiters])
        if stored.knot_ranks == NULL:
            stored.knot_ranks = zeroed(class_entries(movers, waiters))
        stored.knot_ranks[entry_number(address(position))] = rank

    def entry(self, game: Game) -> int:
        require(is_more10(game.current()), "the tablebase is for MORE10")
        return probe_tablebase(address(self.tablebases), as_more10(game.current()))

    def histogram(self, movers: i32, waiters: i32) -> list[int]:
        """Count a class's positions by entry, mirror images apart. The caller has checked every block."""
        require_material(movers, waiters)
        entries: pointer[u8] = self.tablebases.classes[movers][waiters].entries
        require(entries != NULL, "the class is missing")
        counts = declare(int64_t[OPEN_ENTRY + 1])
        memset(counts, 0, sizeof(counts))
        size: i32 = kind_choices(movers + waiters)
        mover_set: i32
        waiter_set: i32
        index: i32
        for waiter_set in range(FIRST_SET_OF_SIZE[waiters], FIRST_SET_OF_SIZE[waiters + 1]):
            for mover_set in range(FIRST_SET_OF_SIZE[movers], FIRST_SET_OF_SIZE[movers + 1]):
                placement: i32 = PLACEMENT_NUMBERS[mover_set][waiter_set]
                if placement >= 0:
                    both: i32 = SET_SQUARES[mover_set] << MORE10_SQUARES | SET_SQUARES[waiter_set]
                    image: i32 = mirror_squares(SET_SQUARES[mover_set]) << MORE10_SQUARES
                    image |= mirror_squares(SET_SQUARES[waiter_set])
                    for index in range(placement * size, (placement + 1) * size):
                        counts[entries[index]] += 1 + (image != both)
        return [counts[index] for index in range(OPEN_ENTRY + 1)]
