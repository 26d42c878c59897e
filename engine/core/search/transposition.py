"""The transposition table, which search threads share without locks."""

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
    short as i16,
    sizeof,
    struct,
    uint as u32,
    void,
)

from henka.engine.core.constants import EXACT, INFINITE, MAX_HASH_MEGABYTES, MOVE_MASK, NO_MOVE, NO_SCORE, ON_PV, PROVEN
from henka.engine.core.native import (
    Key,
    Move,
    map_pages,
    memset,
    native_class,
    native_inline,
    prefer_huge_pages,
    unmap_pages,
)
from henka.engine.core.native.memory import require

# `data` is the volatility, TT-PV flag, move, score, depth, and age with bound. `check` is the key xor the data, so an
# entry that two threads wrote at once matches no key; its low 16 bits hold the static evaluation instead.
TTSlot = struct(check=Key, data=Key)
TTCluster = struct(slots=TTSlot[4])
TT = struct(clusters=pointer[TTCluster], count=Key, age=i32)
TTEntry = struct(move=Move, score=i32, raw_eval=i32, volatility=i32, depth=i32, bound=i32, was_pv=bint)


@native_inline
def cluster_for(tt: pointer[TT], key: Key) -> pointer[TTCluster]:
    return tt.clusters + (cast(u32, key) * tt.count >> 32)


@native_inline
def slot_holds(check: Key, data: Key, key: Key) -> bint:
    return (check ^ data ^ key) >> 16 == 0 and data != 0


@native_inline
def slot_depth(data: Key) -> i32:
    return data >> 8 & 255


@native_inline
def slot_staleness(tt: pointer[TT], data: Key) -> i32:
    return (tt.age - cast(i32, data >> 2 & 63)) & 63


@native_inline
def tt_probe(tt: pointer[TT], key: Key, ply: i32, found: pointer[TTEntry]) -> void:
    """Fill `found`. Its bound is 0 if the table knows no score."""
    cluster: pointer[TTCluster] = cluster_for(tt, key)
    index: i32
    for index in range(4):
        check: Key = cluster.slots[index].check
        data: Key = cluster.slots[index].data
        if slot_holds(check, data, key):
            score: i32 = cast(i16, data >> 16)
            found.move = data >> 32 & MOVE_MASK
            found.was_pv = data >> 58 & 1
            found.volatility = data >> 59
            found.score = score - ply if score >= PROVEN else score + ply if score <= -PROVEN else score
            found.raw_eval = cast(i16, check)
            found.depth = slot_depth(data)
            found.bound = data & 3
            return
    found.move = NO_MOVE
    found.score = NO_SCORE
    found.raw_eval = NO_SCORE
    found.volatility = 0
    found.depth = -1
    found.bound = 0
    found.was_pv = False


@native_inline
def tt_store(
    tt: pointer[TT],
    key: Key,
    ply: i32,
    move: Move,
    score: i32,
    raw_eval: i32,
    depth: i32,
    flags: i32,
) -> void:
    """`flags` are the bound, and what constants.py says is stored with it."""
    cluster: pointer[TTCluster] = cluster_for(tt, key)
    victim: pointer[TTSlot] = cluster.slots
    least_worth: i32 = INFINITE
    index: i32
    for index in range(4):
        data: Key = cluster.slots[index].data
        if slot_holds(cluster.slots[index].check, data, key):
            if flags & EXACT != EXACT and depth + 3 < slot_depth(data) and not slot_staleness(tt, data):
                return
            victim = cluster.slots + index
            if move == NO_MOVE:
                move = data >> 32 & MOVE_MASK
            flags |= ON_PV * (data >> 58 & 1)
            break
        worth: i32 = slot_depth(data) - 4 * slot_staleness(tt, data) if data else -INFINITE
        if worth < least_worth:
            least_worth = worth
            victim = cluster.slots + index
    # A mate is stored as its distance from this position, not from the root.
    score = score + ply if score >= PROVEN else score - ply if score <= -PROVEN else score
    data = cast(Key, move) << 32 | cast(Key, score & 0xFFFF) << 16 | depth << 8 | tt.age << 2 | flags & EXACT
    data |= cast(Key, flags >> 2) << 58
    victim.data = data
    victim.check = (key ^ data) >> 16 << 16 | raw_eval & 0xFFFF


@native_class
class TranspositionTable:
    tt = declare(TT)
    game = declare(i32)

    def __cinit__(self, megabytes: i32) -> None:
        require(1 <= megabytes <= MAX_HASH_MEGABYTES, "no such table size")
        self.game = -1
        self.tt.count = (cast(Key, megabytes) << 20) // sizeof(TTCluster)
        self.tt.clusters = cast(pointer[TTCluster], map_pages(self.tt.count * sizeof(TTCluster)))
        if self.tt.clusters == NULL:
            raise MemoryError

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.tt.clusters != NULL:
            unmap_pages(self.tt.clusters, self.tt.count * sizeof(TTCluster))

    @cfunc
    def claim(self, game: i32) -> bint:
        """Bind the table to one game: a stored move is safe to test only in the game that it came from."""
        if self.game < 0:
            self.game = game
        return self.game == game

    def clear(self) -> None:
        """Empty the table. This touches every page, so that no later search waits for one."""
        self.tt.age = 0
        self.game = -1
        with nogil:
            prefer_huge_pages(self.tt.clusters, self.tt.count * sizeof(TTCluster))
            memset(self.tt.clusters, 0, self.tt.count * sizeof(TTCluster))

    def begin_search(self) -> None:
        self.tt.age = (self.tt.age + 1) & 63

    def permille_full(self) -> int:
        index: i32
        used: i32 = 0
        for index in range(1000):
            data: Key = self.tt.clusters[index // 4].slots[index % 4].data
            used += data != 0 and slot_staleness(address(self.tt), data) == 0
        return used
