"""The first stage of solving a material class: the best capture of every position, from the smaller classes."""

import cython

if not cython.compiled:
    from .constants import (
        ARMY_SETS,
        MAX_KIND_CHOICES,
        MORE10_KING,
        MORE10_SQUARES,
        OPEN_ENTRY,
        OPEN_MERIT,
        REPETITION_RANK,
    )
    from .intrinsics import Key, count_bits, lowest_bit, memset
    from .table_index import (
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
    from .table_probe import Shelf
    from .table_rules import NEW_KINDS, VICTIMS

# A material class while it is being solved. Until a position is decided, its entry is its best capture's merit.
Ledger = cython.struct(
    movers=cython.int,
    waiters=cython.int,
    rows=cython.int,
    columns=cython.int,
    words=cython.int,  # for each row of the four bit matrices below
    entries=cython.p_uchar,
    won=cython.pointer[Key],
    lost=cython.pointer[Key],
    cannot_win=cython.pointer[Key],
    cannot_lose=cython.pointer[Key],
    next_capture_win=cython.p_uchar,  # by row: no undecided position wins sooner by a capture
    changed_until=cython.p_uchar,  # by placement: one past the last ply that decided a position
    capture_plies=cython.uchar[OPEN_ENTRY + 1][ARMY_SETS],  # by the waiter's set: the plies that a capture may decide
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def merit_of(entry: cython.int) -> cython.int:
    """Map entries to bytes that grow with their worth to the mover."""
    return OPEN_MERIT if entry == OPEN_ENTRY else 255 - (entry >> 1) if entry & 1 else entry >> 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def entry_before_capture(entry: cython.int) -> cython.int:
    """A capture clears the history, so a proof by repetition needs no rank beyond it."""
    if entry == OPEN_ENTRY:
        return entry
    return entry + 1 if entry < REPETITION_RANK else REPETITION_RANK + (~entry & 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gather_merits(
    ledger: cython.pointer[Ledger],
    shelf: cython.pointer[Shelf],
    moved: cython.int,
    waiter: cython.int,
    taken: cython.int,
    merits: cython.p_uchar,
) -> cython.void:
    """Write what a capture is worth, by the mover's kinds after it and the waiter's before it.

    `moved` is the mover's squares afterwards; `taken` is the square that the waiter loses, or -1.
    """
    left: cython.int = waiter if taken < 0 else waiter ^ 1 << taken
    rows: cython.int = kind_choices(count_bits(moved))
    columns: cython.int = ledger.columns
    plies: cython.p_uchar = ledger.capture_plies[SET_NUMBERS[waiter]]
    if not left:
        memset(merits, merit_of(1), rows * columns)
        plies[1] = True
        return
    mirrored: cython.bint = placement_number(left, moved) < 0
    size: cython.int = rows * kind_choices(count_bits(left))
    matrix: cython.p_uchar = shelf.classes[count_bits(left)][count_bits(moved)].entries
    matrix += stored_placement(left, moved) * size
    merit_after = cython.declare(cython.uchar[OPEN_ENTRY + 1])
    occurs = cython.declare(cython.uchar[OPEN_ENTRY + 1])
    memset(occurs, 0, cython.sizeof(occurs))
    index: cython.int
    for index in range(size):
        occurs[matrix[index]] = True
    for index in range(OPEN_ENTRY + 1):
        merit_after[index] = merit_of(entry_before_capture(index))
        plies[entry_before_capture(index)] |= occurs[index]
    offsets = cython.declare(cython.sint[MAX_KIND_CHOICES])
    for index in range(columns):
        army: cython.int = waiter | index << MORE10_SQUARES
        offsets[index] = rows * stored_kinds(army if taken < 0 else army_without(army, taken), mirrored)
    row: cython.int
    for row in range(rows):
        source: cython.p_uchar = matrix + stored_kinds(moved | row << MORE10_SQUARES, mirrored)
        for index in range(columns):
            merits[row * columns + index] = merit_after[source[offsets[index]]]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def weigh_capture(
    ledger: cython.pointer[Ledger],
    shelf: cython.pointer[Shelf],
    mover: cython.int,
    waiter: cython.int,
    origin: cython.int,
    destination: cython.int,
    merits: cython.p_uchar,
) -> cython.void:
    """Raise every entry of a placement to the merit of the capture between two squares, where its kinds allow it."""
    takes_own: cython.bint = mover >> destination & 1
    taken: cython.int = -1 if takes_own else MORE10_SQUARES - 1 - destination
    columns: cython.int = ledger.columns
    allowed = cython.declare(cython.uchar[MAX_KIND_CHOICES][MORE10_KING])
    any_victims: cython.int = 0
    kind: cython.int
    column: cython.int
    for kind in range(MORE10_KING):
        victims: cython.int = VICTIMS[kind][origin][destination] >> (0 if takes_own else 4) & 15
        any_victims |= victims
        for column in range(columns):
            may_take: cython.bint = takes_own or victims >> army_kind(waiter | column << MORE10_SQUARES, taken) & 1
            allowed[kind][column] = 255 if may_take else 0
    if not any_victims:
        return
    gather_merits(ledger, shelf, mover ^ 1 << origin | 1 << destination, waiter, taken, merits)
    row: cython.int
    for row in range(ledger.rows):
        army: cython.int = mover | row << MORE10_SQUARES
        kind = army_kind(army, origin)
        new_kinds: cython.int = NEW_KINDS[kind][origin][destination]
        if takes_own:
            new_kinds *= VICTIMS[kind][origin][destination] >> army_kind(army, destination) & 1
            army = army_without(army, destination)
        army = army_without(army, origin)
        best: cython.p_uchar = ledger.entries + (placement_number(mover, waiter) * ledger.rows + row) * columns
        while new_kinds:
            after: cython.p_uchar = (
                merits + (army_with(army, destination, lowest_bit(new_kinds)) >> MORE10_SQUARES) * columns
            )
            for column in range(columns):
                merit: cython.uchar = after[column] & allowed[kind][column]
                best[column] = max(best[column], merit)
            new_kinds &= new_kinds - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def weigh_captures(
    ledger: cython.pointer[Ledger],
    shelf: cython.pointer[Shelf],
    mover: cython.int,
    waiter: cython.int,
    scratch: cython.p_uchar,
) -> cython.void:
    """Fill in a stored placement. A position without captures keeps merit 0: it is lost unless it has other moves."""
    occupied: cython.int = mover | SEEN_FROM_OTHER_END[waiter]
    origin: cython.int
    destination: cython.int
    for origin in range(MORE10_SQUARES):
        for destination in range(MORE10_SQUARES):
            if mover >> origin & occupied >> destination & 1 and origin != destination:
                weigh_capture(ledger, shelf, mover, waiter, origin, destination, scratch)
