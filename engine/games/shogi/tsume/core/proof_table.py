"""The solver's table: its slots, its growth and its garbage collection.

A slot's key leaves out the hands, and probing is linear. So one run of slots holds all that is known of a board, with
whatever hands. The table starts small, which keeps an easy problem quick and in the cache.
"""

from cython import (
    NULL,
    address,
    bint,
    cast,
    declare,
    int as i32,
    pointer,
    short as i16,
    sizeof,
    struct,
    uchar as u8,
    ushort as u16,
    void,
)

from henka.engine.core.native import Key, int64_t, map_pages, native, native_inline, prefer_huge_pages, unmap_pages
from henka.engine.core.rules.encoding import Tally

from .constants import (
    EFFORT_SAMPLES,
    FIRST_TABLE_SLOTS,
    MAX_EFFORT,
    SLOTS_PER_POLL,
    SUPERSEDED,
    TABLE_GROWTH,
    TABLE_TAIL,
)
from .watch import Watch, must_halt

# `data` is the two numbers of an unsolved position, the anchor of a cycle, or a mark's serial number.
# `stamp` is the least ply at which an unsolved position was searched, or the generation of a cycle.
ProofSlot = struct(key=Key, hand=Tally, data=Key, effort=u16, length=i16, stamp=i16, status=u8, flag=u8)
ProofTable = struct(slots=pointer[ProofSlot], size=int64_t, used=int64_t, final_size=int64_t)


@native_inline
def home_slot(table: pointer[ProofTable], key: Key) -> pointer[ProofSlot]:
    return table.slots + ((key >> 34) * (table.size - TABLE_TAIL) >> 30)


@native_inline
def occupy_slot(table: pointer[ProofTable], empty: pointer[ProofSlot]) -> pointer[ProofSlot]:
    """Return the slot to write at the end of a run. The table's last stays empty, so that every run ends."""
    if empty == table.slots + table.size - 1:
        return empty - 1
    table.used += 1
    return empty


@native_inline
def insert_slot(table: pointer[ProofTable], content: pointer[ProofSlot]) -> void:
    slot: pointer[ProofSlot] = home_slot(table, content.key)
    while slot.status:
        slot += 1
    occupy_slot(table, slot)[0] = content[0]


@native
def map_proof_table(table: pointer[ProofTable], size: int64_t) -> bint:
    table.slots = cast(pointer[ProofSlot], map_pages(size * sizeof(ProofSlot)))
    table.size = size
    table.used = 0
    if table.slots != NULL and size > FIRST_TABLE_SLOTS:
        prefer_huge_pages(table.slots, size * sizeof(ProofSlot))
    return table.slots != NULL


@native
def unmap_proof_table(table: pointer[ProofTable]) -> void:
    if table.slots != NULL:
        unmap_pages(table.slots, table.size * sizeof(ProofSlot))


@native
def open_proof_table(table: pointer[ProofTable], megabytes: int64_t) -> bint:
    size: int64_t = (megabytes << 20) // sizeof(ProofSlot)
    # While the table grows for the last time, the old one must fit beside it.
    table.final_size = size if size <= FIRST_TABLE_SLOTS else size // (TABLE_GROWTH + 1) * TABLE_GROWTH
    size = table.final_size
    while size > FIRST_TABLE_SLOTS:
        size //= TABLE_GROWTH
    return map_proof_table(table, size)


@native
def grow_proof_table(table: pointer[ProofTable], watch: pointer[Watch]) -> void:
    larger = declare(ProofTable, table[0])
    if not map_proof_table(address(larger), TABLE_GROWTH * table.size):
        table.final_size = table.size
        return
    index: int64_t
    for index in range(table.size):
        if (index + 1) % SLOTS_PER_POLL == 0 and must_halt(watch, True):
            unmap_proof_table(address(larger))
            return
        if table.slots[index].status and table.slots[index].status != SUPERSEDED:
            insert_slot(address(larger), table.slots + index)
    unmap_proof_table(table)
    table[0] = larger


@native_inline
def slot_worth(slot: pointer[ProofSlot]) -> i32:
    return 0 if slot.status == SUPERSEDED else slot.effort


@native
def greatest_worth_to_drop(table: pointer[ProofTable]) -> i32:
    """Return a worth that a third of a sample of the slots do not exceed."""
    worth: i32 = 0
    while worth < MAX_EFFORT:
        balance: i32 = 0
        index: int64_t
        for index in range(min(table.size, EFFORT_SAMPLES)):
            slot: pointer[ProofSlot] = table.slots + index * max(1, table.size // EFFORT_SAMPLES)
            if slot.status:
                balance += 2 if slot_worth(slot) <= worth else -1
        if balance >= 0:
            break
        worth += 1 + worth // 2
    return worth


@native
def collect_garbage(table: pointer[ProofTable], watch: pointer[Watch]) -> void:
    """Drop what cost least to find (small-tree GC), and close the gaps in each run."""
    worth: i32 = greatest_worth_to_drop(table)
    next_poll: int64_t = SLOTS_PER_POLL
    content = declare(ProofSlot)
    index: int64_t
    for index in range(table.size):
        content = table.slots[index]
        if content.status:
            table.slots[index].status = 0
            table.used -= 1
            if slot_worth(address(content)) > worth:
                insert_slot(table, address(content))
        elif index >= next_poll:
            next_poll += SLOTS_PER_POLL
            if must_halt(watch, True):
                return


@native_inline
def keep_room(table: pointer[ProofTable], watch: pointer[Watch]) -> void:
    """Runs grow long quickly once the table is half full."""
    if 2 * table.used > table.size:
        if TABLE_GROWTH * table.size <= table.final_size:
            grow_proof_table(table, watch)
        else:
            collect_garbage(table, watch)
