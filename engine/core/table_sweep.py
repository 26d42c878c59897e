"""One ply of the retrograde analysis, on bit matrices.

A quiet move changes only the mover's army, so it does the same to every column of a row: one OR settles it for up
to 256 positions. The positions that it leads to have the roles swapped, so their matrices are transposed first.
All placements with the same waiter's squares are closed under quiet moves and are swept together.
"""

import cython

if not cython.compiled:
    from .constants import ARMY_SETS, MAX_KIND_CHOICES, MORE10_SQUARES, OPEN_ENTRY, OPEN_MERIT, UNO
    from .intrinsics import Key, lowest_bit
    from .more10_position import MORE10_REACH
    from .table_captures import Ledger, merit_of
    from .table_index import (
        FIRST_SET_OF_SIZE,
        SEEN_FROM_OTHER_END,
        SET_NUMBERS,
        SET_SQUARES,
        army_kind,
        army_with,
        army_without,
        mirror_squares,
        placement_number,
        stored_kinds,
        stored_placement,
    )
    from .table_rules import NEW_KINDS

# By the set that the mover has after its move: a matrix with a bit for each position that suits the mover.
GoodMoves = cython.struct(matrices=cython.pointer[Key][ARMY_SETS])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def transpose_bits(square: cython.pointer[Key]) -> cython.void:
    """Transpose 64 by 64 bits, by swapping the off-diagonal quarters of ever smaller blocks."""
    low_halves: Key = 0xFFFFFFFF
    stage: cython.int
    block: cython.int
    row: cython.int
    for stage in range(6):
        half: cython.int = 32 >> stage
        for block in range(1 << stage):
            for row in range(2 * half * block, 2 * half * block + half):
                differing: Key = (square[row] >> half ^ square[row + half]) & low_halves
                square[row] ^= differing << half
                square[row + half] ^= differing
        low_halves ^= low_halves << (half >> 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fetch_replies(
    other: cython.pointer[Ledger],
    moved: cython.int,
    waiter: cython.int,
    seeks_wins: cython.bint,
    out: cython.pointer[Key],
) -> cython.void:
    """Write, by the mover's kinds, the positions that the opponent has lost or, to seek losses, has not won."""
    mirrored: cython.bint = placement_number(waiter, moved) < 0
    source: cython.pointer[Key] = other.lost if seeks_wins else other.won
    source += stored_placement(waiter, moved) * other.rows * other.words
    negation: Key = 0 if seeks_wins else ~cython.cast(Key, 0)
    out_words: cython.int = (other.rows + 63) // 64
    source_rows = cython.declare(cython.sint[MAX_KIND_CHOICES])
    out_rows = cython.declare(cython.sint[MAX_KIND_CHOICES])
    index: cython.int
    for index in range(other.rows):
        source_rows[index] = stored_kinds(waiter | index << MORE10_SQUARES, mirrored)
    for index in range(other.columns):
        out_rows[index] = stored_kinds(mirror_squares(moved) | index << MORE10_SQUARES, mirrored)
    square = cython.declare(Key[64])
    out_word: cython.int
    source_word: cython.int
    for out_word in range(out_words):
        for source_word in range(other.words):
            for index in range(64):
                in_range: cython.bint = index < other.rows
                square[index] = (
                    source[source_rows[64 * out_word + index] * other.words + source_word] if in_range else 0
                )
            transpose_bits(square)
            for index in range(min(64, other.columns)):
                out[out_rows[64 * source_word + index] * out_words + out_word] = square[index] ^ negation


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_good_moves(
    good: cython.pointer[GoodMoves],
    army: cython.int,
    squares: cython.int,
    empty: cython.int,
    words: cython.int,
    found: cython.pointer[Key],
) -> cython.void:
    """Set in `found` the columns in which an army has a good quiet move."""
    word: cython.int
    origins: cython.int = squares
    while origins:
        origin: cython.int = lowest_bit(origins)
        origins &= origins - 1
        kind: cython.int = army_kind(army, origin)
        rest: cython.int = army_without(army, origin)
        destinations: cython.int = MORE10_REACH[UNO + kind][origin] & empty
        while destinations:
            destination: cython.int = lowest_bit(destinations)
            destinations &= destinations - 1
            matrix: cython.pointer[Key] = good.matrices[SET_NUMBERS[squares ^ 1 << origin | 1 << destination]]
            new_kinds: cython.int = NEW_KINDS[kind][origin][destination]
            while new_kinds:
                row: cython.int = army_with(rest, destination, lowest_bit(new_kinds)) >> MORE10_SQUARES
                new_kinds &= new_kinds - 1
                for word in range(words):
                    found[word] |= matrix[row * words + word]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def undecided_bits(ledger: cython.pointer[Ledger], excluded: cython.pointer[Key], word: cython.int) -> Key:
    return ~excluded[word] & ~cython.cast(Key, 0) >> max(0, 64 - ledger.columns)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def decide(
    ledger: cython.pointer[Ledger], row: cython.int, word: cython.int, bits: Key, ply: cython.int
) -> cython.void:
    """Give some positions of a row the entry `ply`."""
    if not bits:
        return
    index: cython.int = row * ledger.words + word
    outcomes: cython.pointer[Key] = ledger.won if ply & 1 else ledger.lost
    outcomes[index] |= bits
    ledger.cannot_win[index] |= bits
    ledger.cannot_lose[index] |= bits
    ledger.changed_until[row >> 2 * ledger.movers] = ply + 1
    entries: cython.p_uchar = ledger.entries + row * ledger.columns + 64 * word
    while bits:
        entries[lowest_bit(bits)] = ply
        bits &= bits - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def decide_wins(
    ledger: cython.pointer[Ledger], row: cython.int, found: cython.pointer[Key], ply: cython.int
) -> cython.void:
    captures_are_due: cython.bint = ledger.next_capture_win[row] <= ply
    best_left: cython.int = 0
    word: cython.int
    for word in range(ledger.words):
        candidates: Key = undecided_bits(ledger, ledger.cannot_win, row * ledger.words + word)
        wins: Key = candidates & found[word]
        candidates = candidates ^ wins if captures_are_due else 0
        merits: cython.p_uchar = ledger.entries + row * ledger.columns + 64 * word
        while candidates:
            merit: cython.int = merits[lowest_bit(candidates)]
            wins |= cython.cast(Key, merit == merit_of(ply)) << lowest_bit(candidates)
            best_left = max(best_left, 0 if merit == merit_of(ply) else merit)
            candidates &= candidates - 1
        decide(ledger, row, word, wins, ply)
    if captures_are_due:
        ledger.next_capture_win[row] = 2 * (255 - best_left) + 1 if best_left > OPEN_MERIT else OPEN_ENTRY


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def decide_losses(
    ledger: cython.pointer[Ledger], row: cython.int, found: cython.pointer[Key], ply: cython.int
) -> cython.void:
    word: cython.int
    for word in range(ledger.words):
        candidates: Key = undecided_bits(ledger, ledger.cannot_lose, row * ledger.words + word) & ~found[word]
        merits: cython.p_uchar = ledger.entries + row * ledger.columns + 64 * word
        losses: Key = 0
        saved: Key = 0
        while candidates:
            merit: cython.int = merits[lowest_bit(candidates)]
            losses |= cython.cast(Key, merit <= merit_of(ply)) << lowest_bit(candidates)
            saved |= cython.cast(Key, merit >= OPEN_MERIT) << lowest_bit(candidates)
            candidates &= candidates - 1
        ledger.cannot_lose[row * ledger.words + word] |= saved
        decide(ledger, row, word, losses, ply)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sweep_placement(
    ledger: cython.pointer[Ledger],
    good: cython.pointer[GoodMoves],
    mover: cython.int,
    waiter: cython.int,
    ply: cython.int,
) -> cython.void:
    empty: cython.int = ~(mover | SEEN_FROM_OTHER_END[waiter])
    excluded: cython.pointer[Key] = ledger.cannot_win if ply & 1 else ledger.cannot_lose
    found = cython.declare(Key[4])
    kinds: cython.int
    word: cython.int
    for kinds in range(ledger.rows):
        row: cython.int = placement_number(mover, waiter) * ledger.rows + kinds
        pending: Key = 0
        for word in range(ledger.words):
            pending |= undecided_bits(ledger, excluded, row * ledger.words + word)
            found[word] = 0
        if not pending:
            continue
        # A literal width lets the compiler keep the row in one register.
        if ledger.words == 4:
            find_good_moves(good, mover | kinds << MORE10_SQUARES, mover, empty, 4, found)
        else:
            find_good_moves(good, mover | kinds << MORE10_SQUARES, mover, empty, 1, found)
        if ply & 1:
            decide_wins(ledger, row, found, ply)
        else:
            decide_losses(ledger, row, found, ply)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sweep_is_due(
    ledger: cython.pointer[Ledger], other: cython.pointer[Ledger], waiter: cython.int, ply: cython.int
) -> cython.bint:
    """Tell whether a ply can decide any position with these squares for the waiter."""
    if ply == 0 or ledger.capture_plies[SET_NUMBERS[waiter]][ply]:
        return True
    moved_set: cython.int
    for moved_set in range(FIRST_SET_OF_SIZE[ledger.movers], FIRST_SET_OF_SIZE[ledger.movers + 1]):
        placement: cython.int = stored_placement(waiter, SET_SQUARES[moved_set])
        if placement >= 0 and other.changed_until[placement] >= ply:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sweep(
    ledger: cython.pointer[Ledger],
    other: cython.pointer[Ledger],
    waiter: cython.int,
    ply: cython.int,
    scratch: cython.pointer[Key],
) -> cython.void:
    """Decide the positions whose entry is `ply`. An odd ply reads only losses and writes only wins, an even one the
    reverse, so threads may sweep different waiters at once."""
    good = cython.declare(GoodMoves)
    mover_set: cython.int
    for mover_set in range(FIRST_SET_OF_SIZE[ledger.movers], FIRST_SET_OF_SIZE[ledger.movers + 1]):
        if not SET_SQUARES[mover_set] & SEEN_FROM_OTHER_END[waiter]:
            fetch_replies(other, SET_SQUARES[mover_set], waiter, ply & 1, scratch)
            good.matrices[mover_set] = scratch
            scratch += ledger.rows * ledger.words
    for mover_set in range(FIRST_SET_OF_SIZE[ledger.movers], FIRST_SET_OF_SIZE[ledger.movers + 1]):
        if placement_number(SET_SQUARES[mover_set], waiter) >= 0:
            sweep_placement(ledger, cython.address(good), SET_SQUARES[mover_set], waiter, ply)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leave_the_rest_open(ledger: cython.pointer[Ledger], row_count: cython.int) -> cython.void:
    index: cython.int
    for index in range(row_count * ledger.words):
        bits: Key = undecided_bits(ledger, ledger.won, index) & ~ledger.lost[index]
        entries: cython.p_uchar = ledger.entries + index * min(64, ledger.columns)
        while bits:
            entries[lowest_bit(bits)] = OPEN_ENTRY
            bits &= bits - 1
