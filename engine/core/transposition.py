"""The transposition table, which search threads share without locks."""

import cython

if not cython.compiled:
    from .constants import EXACT, INFINITE, MAX_HASH_MEGABYTES, NO_MOVE, NO_SCORE, PROVEN
    from .intrinsics import Key, Move, map_pages, memset, prefer_huge_pages, unmap_pages
    from .loading import require

# `data` is move, score, depth, and age with bound. `check` is the key xor the data, so an entry that two threads
# wrote at once matches no key; its low 16 bits hold the static evaluation instead.
Slot = cython.struct(check=Key, data=Key)
Cluster = cython.struct(slots=Slot[4])
Table = cython.struct(clusters=cython.pointer[Cluster], count=Key, age=cython.int)
Recollection = cython.struct(move=Move, score=cython.int, evaluation=cython.int, depth=cython.int, bound=cython.int)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cluster_for(table: cython.pointer[Table], key: Key) -> cython.pointer[Cluster]:
    return table.clusters + (cython.cast(cython.uint, key) * table.count >> 32)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slot_holds(check: Key, data: Key, key: Key) -> cython.bint:
    return (check ^ data ^ key) >> 16 == 0 and data != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slot_depth(data: Key) -> cython.int:
    return data >> 8 & 255


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slot_staleness(table: cython.pointer[Table], data: Key) -> cython.int:
    return (table.age - cython.cast(cython.int, data >> 2 & 63)) & 63


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def recall(table: cython.pointer[Table], key: Key, ply: cython.int, found: cython.pointer[Recollection]) -> cython.void:
    """Fill `found`. Its bound is 0 if the table knows no score."""
    cluster: cython.pointer[Cluster] = cluster_for(table, key)
    index: cython.int
    for index in range(4):
        check: Key = cluster.slots[index].check
        data: Key = cluster.slots[index].data
        if slot_holds(check, data, key):
            score: cython.int = cython.cast(cython.short, data >> 16)
            found.move = data >> 32
            found.score = score - ply if score >= PROVEN else score + ply if score <= -PROVEN else score
            found.evaluation = cython.cast(cython.short, check)
            found.depth = slot_depth(data)
            found.bound = data & 3
            return
    found.move = NO_MOVE
    found.score = NO_SCORE
    found.evaluation = NO_SCORE
    found.depth = -1
    found.bound = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def remember(
    table: cython.pointer[Table],
    key: Key,
    ply: cython.int,
    move: Move,
    score: cython.int,
    evaluation: cython.int,
    depth: cython.int,
    bound: cython.int,
) -> cython.void:
    cluster: cython.pointer[Cluster] = cluster_for(table, key)
    victim: cython.pointer[Slot] = cluster.slots
    least_worth: cython.int = INFINITE
    index: cython.int
    for index in range(4):
        data: Key = cluster.slots[index].data
        if slot_holds(cluster.slots[index].check, data, key):
            if bound != EXACT and depth + 3 < slot_depth(data) and not slot_staleness(table, data):
                return
            victim = cluster.slots + index
            if move == NO_MOVE:
                move = data >> 32
            break
        worth: cython.int = slot_depth(data) - 4 * slot_staleness(table, data) if data else -INFINITE
        if worth < least_worth:
            least_worth = worth
            victim = cluster.slots + index
    # A mate is stored as its distance from this position, not from the root.
    score = score + ply if score >= PROVEN else score - ply if score <= -PROVEN else score
    data = cython.cast(Key, move) << 32 | cython.cast(Key, score & 0xFFFF) << 16 | depth << 8 | table.age << 2 | bound
    victim.data = data
    victim.check = (key ^ data) >> 16 << 16 | evaluation & 0xFFFF


@cython.final
@cython.cclass
class TranspositionTable:
    table = cython.declare(Table)
    game = cython.declare(cython.int)

    def __cinit__(self, megabytes: cython.int) -> None:
        require(1 <= megabytes <= MAX_HASH_MEGABYTES, "no such table size")
        self.game = -1
        self.table.count = (cython.cast(Key, megabytes) << 20) // cython.sizeof(Cluster)
        self.table.clusters = cython.cast(cython.pointer[Cluster], map_pages(self.table.count * cython.sizeof(Cluster)))
        if self.table.clusters == cython.NULL:
            raise MemoryError

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.table.clusters != cython.NULL:
            unmap_pages(self.table.clusters, self.table.count * cython.sizeof(Cluster))

    @cython.cfunc
    def claim(self, game: cython.int) -> cython.bint:
        """Bind the table to one game: a stored move is safe to test only in the game that it came from."""
        if self.game < 0:
            self.game = game
        return self.game == game

    def clear(self) -> None:
        """Empty the table. This touches every page, so that no later search waits for one."""
        self.table.age = 0
        self.game = -1
        with cython.nogil:
            prefer_huge_pages(self.table.clusters, self.table.count * cython.sizeof(Cluster))
            memset(self.table.clusters, 0, self.table.count * cython.sizeof(Cluster))

    def begin_search(self) -> None:
        self.table.age = (self.table.age + 1) & 63

    def permille_full(self) -> int:
        index: cython.int
        used: cython.int = 0
        for index in range(1000):
            data: Key = self.table.clusters[index // 4].slots[index % 4].data
            used += data != 0 and slot_staleness(cython.address(self.table), data) == 0
        return used
