"""The first stage of solving a material class: the best capture of every position, from the smaller classes."""

from cython import bint, declare, int as i32, pointer, sizeof, struct, uchar as u8, void

from henka.engine.core.native import Key, count_bits, lowest_bit, memset, native, native_inline
from henka.engine.games.more10.core.constants import MORE10_KING, MORE10_SQUARES

from .constants import ARMY_SETS, MAX_KIND_CHOICES, OPEN_ENTRY, OPEN_MERIT, REPETITION_RANK
from .index import (
    SEEN_FROM_OTHER_END,
    SET_NUMBERS,
    army_kind,
    army_with,
    army_without,
    kind_choices,
    placement_number,
    stored_kinds,
    stored_placement,
)
from .probe import TablebaseSet
from .rules import NEW_KINDS, VICTIMS

# A material class while it is being solved. Until a position is decided, its entry is its best capture's merit.
ClassState = struct(
    movers=i32,
    waiters=i32,
    rows=i32,
    columns=i32,
    words=i32,  # for each row of the four bit matrices below
    entries=pointer[u8],
    won=pointer[Key],
    lost=pointer[Key],
    cannot_win=pointer[Key],
    cannot_lose=pointer[Key],
    next_capture_win=pointer[u8],  # by row: no undecided position wins sooner by a capture
    changed_until=pointer[u8],  # by placement: one past the last ply that decided a position
    capture_plies=u8[OPEN_ENTRY + 1][ARMY_SETS],  # by the waiter's set: the plies that a capture may decide
)


@native_inline
def merit_of(entry: i32) -> i32:
    """Map entries to bytes that grow with their worth to the mover."""
    return OPEN_MERIT if entry == OPEN_ENTRY else 255 - (entry >> 1) if entry & 1 else entry >> 1


@native_inline
def entry_before_capture(entry: i32) -> i32:
    """A capture clears the history, so a proof by repetition needs no rank beyond it."""
    if entry == OPEN_ENTRY:
        return entry
    return entry + 1 if entry < REPETITION_RANK else REPETITION_RANK + (~entry & 1)


@native
def gather_merits(
    state: pointer[ClassState],
    tablebases: pointer[TablebaseSet],
    moved: i32,
    waiter: i32,
    taken: i32,
    merits: pointer[u8],
) -> void:
    """Write what a capture is worth, by the mover's kinds after it and the waiter's before it.

    `moved` is the mover's squares afterwards; `taken` is the square that the waiter loses, or -1.
    """
    left: i32 = waiter if taken < 0 else waiter ^ 1 << taken
    rows: i32 = kind_choices(count_bits(moved))
    columns: i32 = state.columns
    plies: pointer[u8] = state.capture_plies[SET_NUMBERS[waiter]]
    if not left:
        memset(merits, merit_of(1), rows * columns)
        plies[1] = True
        return
    mirrored: bint = placement_number(left, moved) < 0
    size: i32 = rows * kind_choices(count_bits(left))
    matrix: pointer[u8] = tablebases.classes[count_bits(left)][count_bits(moved)].entries
    matrix += stored_placement(left, moved) * size
    merit_after = declare(u8[OPEN_ENTRY + 1])
    occurs = declare(u8[OPEN_ENTRY + 1])
    memset(occurs, 0, sizeof(occurs))
    index: i32
    for index in range(size):
        occurs[matrix[index]] = True
    for index in range(OPEN_ENTRY + 1):
        merit_after[index] = merit_of(entry_before_capture(index))
        plies[entry_before_capture(index)] |= occurs[index]
    offsets = declare(i32[MAX_KIND_CHOICES])
    for index in range(columns):
        army: i32 = waiter | index << MORE10_SQUARES
        offsets[index] = rows * stored_kinds(army if taken < 0 else army_without(army, taken), mirrored)
    row: i32
    for row in range(rows):
        source: pointer[u8] = matrix + stored_kinds(moved | row << MORE10_SQUARES, mirrored)
        for index in range(columns):
            merits[row * columns + index] = merit_after[source[offsets[index]]]


@native
def weigh_capture(
    state: pointer[ClassState],
    tablebases: pointer[TablebaseSet],
    mover: i32,
    waiter: i32,
    origin: i32,
    destination: i32,
    merits: pointer[u8],
) -> void:
    """Raise every entry of a placement to the merit of the capture between two squares, where its kinds allow it."""
    takes_own: bint = mover >> destination & 1
    taken: i32 = -1 if takes_own else MORE10_SQUARES - 1 - destination
    columns: i32 = state.columns
    allowed = declare(u8[MAX_KIND_CHOICES][MORE10_KING])
    any_victims: i32 = 0
    kind: i32
    column: i32
    for kind in range(MORE10_KING):
        victims: i32 = VICTIMS[kind][origin][destination] >> (0 if takes_own else 4) & 15
        any_victims |= victims
        for column in range(columns):
            may_take: bint = takes_own or victims >> army_kind(waiter | column << MORE10_SQUARES, taken) & 1
            allowed[kind][column] = 255 if may_take else 0
    if not any_victims:
        return
    gather_merits(state, tablebases, mover ^ 1 << origin | 1 << destination, waiter, taken, merits)
    row: i32
    for row in range(state.rows):
        army: i32 = mover | row << MORE10_SQUARES
        kind = army_kind(army, origin)
        new_kinds: i32 = NEW_KINDS[kind][origin][destination]
        if takes_own:
            new_kinds *= VICTIMS[kind][origin][destination] >> army_kind(army, destination) & 1
            army = army_without(army, destination)
        army = army_without(army, origin)
        best: pointer[u8] = state.entries + (placement_number(mover, waiter) * state.rows + row) * columns
        while new_kinds:
            after: pointer[u8] = (
                merits + (army_with(army, destination, lowest_bit(new_kinds)) >> MORE10_SQUARES) * columns
            )
            for column in range(columns):
                merit: u8 = after[column] & allowed[kind][column]
                best[column] = max(best[column], merit)
            new_kinds &= new_kinds - 1


@native
def weigh_captures(
    state: pointer[ClassState],
    tablebases: pointer[TablebaseSet],
    mover: i32,
    waiter: i32,
    scratch: pointer[u8],
) -> void:
    """Fill in a stored placement. A position without captures keeps merit 0: it is lost unless it has other moves."""
    occupied: i32 = mover | SEEN_FROM_OTHER_END[waiter]
    origin: i32
    destination: i32
    for origin in range(MORE10_SQUARES):
        for destination in range(MORE10_SQUARES):
            if mover >> origin & occupied >> destination & 1 and origin != destination:
                weigh_capture(state, tablebases, mover, waiter, origin, destination, scratch)
