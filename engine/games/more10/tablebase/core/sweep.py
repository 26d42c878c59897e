"""One ply of the retrograde analysis, on bit matrices.

A quiet move changes only the mover's army, so it does the same to every column of a row: one OR settles it for up
to 256 positions. The positions that it leads to have the roles swapped, so their matrices are transposed first.
All placements with the same waiter's squares are closed under quiet moves and are swept together.
"""

from cython import address, bint, cast, declare, int as i32, pointer, struct, uchar as u8, void

from henka.engine.core.native import Key, lowest_bit, native, native_inline
from henka.engine.games.more10.core.constants import MORE10_SQUARES, UNO
from henka.engine.games.more10.core.position import MORE10_REACH

from .captures import ClassState, merit_of
from .constants import ARMY_SETS, MAX_KIND_CHOICES, OPEN_ENTRY, OPEN_MERIT
from .index import (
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
from .rules import NEW_KINDS

# By the set that the mover has after its move: a matrix with a bit for each position that suits the mover.
GoodMoves = struct(matrices=pointer[Key][ARMY_SETS])


@native
def transpose_bits(square: pointer[Key]) -> void:
    """Transpose 64 by 64 bits, by swapping the off-diagonal quarters of ever smaller blocks."""
    low_halves: Key = 0xFFFFFFFF
    stage: i32
    block: i32
    row: i32
    for stage in range(6):
        half: i32 = 32 >> stage
        for block in range(1 << stage):
            for row in range(2 * half * block, 2 * half * block + half):
                differing: Key = (square[row] >> half ^ square[row + half]) & low_halves
                square[row] ^= differing << half
                square[row + half] ^= differing
        low_halves ^= low_halves << (half >> 1)


@native
def fetch_replies(
    other: pointer[ClassState],
    moved: i32,
    waiter: i32,
    seeks_wins: bint,
    out: pointer[Key],
) -> void:
    """Write, by the mover's kinds, the positions that the opponent has lost or, to seek losses, has not won."""
    mirrored: bint = placement_number(waiter, moved) < 0
    source: pointer[Key] = other.lost if seeks_wins else other.won
    source += stored_placement(waiter, moved) * other.rows * other.words
    negation: Key = 0 if seeks_wins else ~cast(Key, 0)
    out_words: i32 = (other.rows + 63) // 64
    source_rows = declare(i32[MAX_KIND_CHOICES])
    out_rows = declare(i32[MAX_KIND_CHOICES])
    index: i32
    for index in range(other.rows):
        source_rows[index] = stored_kinds(waiter | index << MORE10_SQUARES, mirrored)
    for index in range(other.columns):
        out_rows[index] = stored_kinds(mirror_squares(moved) | index << MORE10_SQUARES, mirrored)
    square = declare(Key[64])
    out_word: i32
    source_word: i32
    for out_word in range(out_words):
        for source_word in range(other.words):
            for index in range(64):
                in_range: bint = index < other.rows
                square[index] = (
                    source[source_rows[64 * out_word + index] * other.words + source_word] if in_range else 0
                )
            transpose_bits(square)
            for index in range(min(64, other.columns)):
                out[out_rows[64 * source_word + index] * out_words + out_word] = square[index] ^ negation


@native_inline
def find_good_moves(
    good: pointer[GoodMoves],
    army: i32,
    squares: i32,
    empty: i32,
    words: i32,
    found: pointer[Key],
) -> void:
    """Set in `found` the columns in which an army has a good quiet move."""
    word: i32
    origins: i32 = squares
    while origins:
        origin: i32 = lowest_bit(origins)
        origins &= origins - 1
        kind: i32 = army_kind(army, origin)
        rest: i32 = army_without(army, origin)
        destinations: i32 = MORE10_REACH[UNO + kind][origin] & empty
        while destinations:
            destination: i32 = lowest_bit(destinations)
            destinations &= destinations - 1
            matrix: pointer[Key] = good.matrices[SET_NUMBERS[squares ^ 1 << origin | 1 << destination]]
            new_kinds: i32 = NEW_KINDS[kind][origin][destination]
            while new_kinds:
                row: i32 = army_with(rest, destination, lowest_bit(new_kinds)) >> MORE10_SQUARES
                new_kinds &= new_kinds - 1
                for word in range(words):
                    found[word] |= matrix[row * words + word]


@native_inline
def undecided_bits(state: pointer[ClassState], excluded: pointer[Key], word: i32) -> Key:
    return ~excluded[word] & ~cast(Key, 0) >> max(0, 64 - state.columns)


@native_inline
def decide(state: pointer[ClassState], row: i32, word: i32, bits: Key, ply: i32) -> void:
    """Give some positions of a row the entry `ply`."""
    if not bits:
        return
    index: i32 = row * state.words + word
    outcomes: pointer[Key] = state.won if ply & 1 else state.lost
    outcomes[index] |= bits
    state.cannot_win[index] |= bits
    state.cannot_lose[index] |= bits
    state.changed_until[row >> 2 * state.movers] = ply + 1
    entries: pointer[u8] = state.entries + row * state.columns + 64 * word
    while bits:
        entries[lowest_bit(bits)] = ply
        bits &= bits - 1


@native
def decide_wins(state: pointer[ClassState], row: i32, found: pointer[Key], ply: i32) -> void:
    captures_are_due: bint = state.next_capture_win[row] <= ply
    best_left: i32 = 0
    word: i32
    for word in range(state.words):
        candidates: Key = undecided_bits(state, state.cannot_win, row * state.words + word)
        wins: Key = candidates & found[word]
        candidates = candidates ^ wins if captures_are_due else 0
        merits: pointer[u8] = state.entries + row * state.columns + 64 * word
        while candidates:
            merit: i32 = merits[lowest_bit(candidates)]
            wins |= cast(Key, merit == merit_of(ply)) << lowest_bit(candidates)
            best_left = max(best_left, 0 if merit == merit_of(ply) else merit)
            candidates &= candidates - 1
        decide(state, row, word, wins, ply)
    if captures_are_due:
        state.next_capture_win[row] = 2 * (255 - best_left) + 1 if best_left > OPEN_MERIT else OPEN_ENTRY


@native
def decide_losses(state: pointer[ClassState], row: i32, found: pointer[Key], ply: i32) -> void:
    word: i32
    for word in range(state.words):
        candidates: Key = undecided_bits(state, state.cannot_lose, row * state.words + word) & ~found[word]
        merits: pointer[u8] = state.entries + row * state.columns + 64 * word
        losses: Key = 0
        saved: Key = 0
        while candidates:
            merit: i32 = merits[lowest_bit(candidates)]
            losses |= cast(Key, merit <= merit_of(ply)) << lowest_bit(candidates)
            saved |= cast(Key, merit >= OPEN_MERIT) << lowest_bit(candidates)
            candidates &= candidates - 1
        state.cannot_lose[row * state.words + word] |= saved
        decide(state, row, word, losses, ply)


@native
def sweep_placement(
    state: pointer[ClassState],
    good: pointer[GoodMoves],
    mover: i32,
    waiter: i32,
    ply: i32,
) -> void:
    empty: i32 = ~(mover | SEEN_FROM_OTHER_END[waiter])
    excluded: pointer[Key] = state.cannot_win if ply & 1 else state.cannot_lose
    found = declare(Key[4])
    kinds: i32
    word: i32
    for kinds in range(state.rows):
        row: i32 = placement_number(mover, waiter) * state.rows + kinds
        pending: Key = 0
        for word in range(state.words):
            pending |= undecided_bits(state, excluded, row * state.words + word)
            found[word] = 0
        if not pending:
            continue
        # A literal width lets the compiler keep the row in one register.
        if state.words == 4:
            find_good_moves(good, mover | kinds << MORE10_SQUARES, mover, empty, 4, found)
        else:
            find_good_moves(good, mover | kinds << MORE10_SQUARES, mover, empty, 1, found)
        if ply & 1:
            decide_wins(state, row, found, ply)
        else:
            decide_losses(state, row, found, ply)


@native
def sweep_is_due(state: pointer[ClassState], other: pointer[ClassState], waiter: i32, ply: i32) -> bint:
    """Tell whether a ply can decide any position with these squares for the waiter."""
    if ply == 0 or state.capture_plies[SET_NUMBERS[waiter]][ply]:
        return True
    moved_set: i32
    for moved_set in range(FIRST_SET_OF_SIZE[state.movers], FIRST_SET_OF_SIZE[state.movers + 1]):
        placement: i32 = stored_placement(waiter, SET_SQUARES[moved_set])
        if placement >= 0 and other.changed_until[placement] >= ply:
            return True
    return False


@native
def sweep(
    state: pointer[ClassState],
    other: pointer[ClassState],
    waiter: i32,
    ply: i32,
    scratch: pointer[Key],
) -> void:
    """Decide the positions whose entry is `ply`. An odd ply reads only losses and writes only wins, an even one the
    reverse, so threads may sweep different waiters at once."""
    good = declare(GoodMoves)
    mover_set: i32
    for mover_set in range(FIRST_SET_OF_SIZE[state.movers], FIRST_SET_OF_SIZE[state.movers + 1]):
        if not SET_SQUARES[mover_set] & SEEN_FROM_OTHER_END[waiter]:
            fetch_replies(other, SET_SQUARES[mover_set], waiter, ply & 1, scratch)
            good.matrices[mover_set] = scratch
            scratch += state.rows * state.words
    for mover_set in range(FIRST_SET_OF_SIZE[state.movers], FIRST_SET_OF_SIZE[state.movers + 1]):
        if placement_number(SET_SQUARES[mover_set], waiter) >= 0:
            sweep_placement(state, address(good), SET_SQUARES[mover_set], waiter, ply)


@native
def leave_the_rest_open(state: pointer[ClassState], row_count: i32) -> void:
    index: i32
    for index in range(row_count * state.words):
        bits: Key = undecided_bits(state, state.won, index) & ~state.lost[index]
        entries: pointer[u8] = state.entries + index * min(64, state.columns)
        while bits:
            entries[lowest_bit(bits)] = OPEN_ENTRY
            bits &= bits - 1
