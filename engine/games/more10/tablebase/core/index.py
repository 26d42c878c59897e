"""Where the MORE10 tablebase keeps a position.

Each side sees the board from its own end, so one entry serves both colours. An army is one side's pieces: ten bits
of squares, then two bits of kind for each piece, lowest square first. A placement is the squares of both armies;
of two mirror images only one is stored. A material class holds, for each placement, a matrix with a row for each
choice of the mover's kinds and a column for each choice of the waiter's.
"""

from cython import bint, declare, int as i32, pointer, short as i16, void

from henka.engine.core.constants import KIND_MASK
from henka.engine.core.native import count_bits, lowest_bit, native, native_inline
from henka.engine.games.more10.core.constants import ALL_MORE10_SQUARES, MAX_ARMY, MORE10_SQUARES
from henka.engine.games.more10.core.position import More10Position

from .constants import ARMY_SETS

# The sets of up to four squares are numbered, smaller sets first.
SET_NUMBERS = declare(i16[ALL_MORE10_SQUARES + 1])
SET_SQUARES = declare(i16[ARMY_SETS])
FIRST_SET_OF_SIZE = declare(i32[MAX_ARMY + 2])
SEEN_FROM_OTHER_END = declare(i16[ALL_MORE10_SQUARES + 1])
# By the mover's set and the waiter's: the placement's number in its class, or -1 if it is not stored.
PLACEMENT_NUMBERS = declare(i16[ARMY_SETS][ARMY_SETS])
PLACEMENT_COUNTS = declare(i32[MAX_ARMY + 1][MAX_ARMY + 1])


@native_inline
def mirror_squares(squares: i32) -> i32:
    return (squares & 0x155) << 1 | (squares & 0x2AA) >> 1


@native_inline
def kind_choices(pieces: i32) -> i32:
    return 1 << 2 * pieces


@native_inline
def kind_shift(army: i32, square: i32) -> i32:
    return MORE10_SQUARES + 2 * count_bits(army & (1 << square) - 1)


@native_inline
def army_kind(army: i32, square: i32) -> i32:
    """Return the kind on an occupied square, counted from 0 for an Uno."""
    return army >> kind_shift(army, square) & 3


@native_inline
def army_without(army: i32, square: i32) -> i32:
    shift: i32 = kind_shift(army, square)
    return (army & (1 << shift) - 1) ^ 1 << square | army >> shift + 2 << shift


@native_inline
def army_with(army: i32, square: i32, kind: i32) -> i32:
    shift: i32 = kind_shift(army, square)
    return army & (1 << shift) - 1 | 1 << square | kind << shift | army >> shift << shift + 2


@native
def stored_kinds(army: i32, mirrored: bint) -> i32:
    """Return the row or column of an army, or of its mirror image."""
    if not mirrored:
        return army >> MORE10_SQUARES
    image: i32 = 0
    squares: i32 = army & ALL_MORE10_SQUARES
    while squares:
        image = army_with(image, lowest_bit(squares) ^ 1, army_kind(army, lowest_bit(squares)))
        squares &= squares - 1
    return image >> MORE10_SQUARES


@native_inline
def placement_number(mover: i32, waiter: i32) -> i32:
    return PLACEMENT_NUMBERS[SET_NUMBERS[mover]][SET_NUMBERS[waiter]]


@native_inline
def stored_placement(mover: i32, waiter: i32) -> i32:
    """Return the number of a placement or, if that is not stored, of its mirror image."""
    return max(placement_number(mover, waiter), placement_number(mirror_squares(mover), mirror_squares(waiter)))


@native_inline
def class_entries(movers: i32, waiters: i32) -> i32:
    return PLACEMENT_COUNTS[movers][waiters] * kind_choices(movers + waiters)


@native_inline
def own_squares(position: pointer[More10Position], side: i32) -> i32:
    return SEEN_FROM_OTHER_END[position.sides[1]] if side else position.sides[0]


@native_inline
def kinds_on_board(position: pointer[More10Position], side: i32, mirrored: bint) -> i32:
    squares: i32 = mirror_squares(own_squares(position, side)) if mirrored else own_squares(position, side)
    kinds: i32 = 0
    shift: i32 = 0
    while squares:
        square: i32 = lowest_bit(squares) ^ mirrored
        kinds |= (position.board[MORE10_SQUARES - 1 - square if side else square] & KIND_MASK) - 1 << shift
        shift += 2
        squares &= squares - 1
    return kinds


@native
def entry_number(position: pointer[More10Position]) -> i32:
    """Return a position's place in its class. Both sides must have pieces."""
    mover: i32 = own_squares(position, position.side)
    waiter: i32 = own_squares(position, position.side ^ 1)
    mirrored: bint = placement_number(mover, waiter) < 0
    row: i32 = stored_placement(mover, waiter) * kind_choices(count_bits(mover))
    row += kinds_on_board(position, position.side, mirrored)
    return row * kind_choices(count_bits(waiter)) + kinds_on_board(position, position.side ^ 1, mirrored)


@native
def number_square_sets() -> void:
    count: i32 = 0
    size: i32
    squares: i32
    square: i32
    for size in range(MAX_ARMY + 1):
        for squares in range(ALL_MORE10_SQUARES + 1):
            if count_bits(squares) == size:
                SET_NUMBERS[squares] = count
                SET_SQUARES[count] = squares
                count += 1
        FIRST_SET_OF_SIZE[size + 1] = count
    for squares in range(ALL_MORE10_SQUARES + 1):
        for square in range(MORE10_SQUARES):
            SEEN_FROM_OTHER_END[squares] |= (squares >> square & 1) << MORE10_SQUARES - 1 - square


@native
def prepare_tablebase_index() -> void:
    number_square_sets()
    waiter_set: i32
    mover_set: i32
    for waiter_set in range(1, ARMY_SETS):
        for mover_set in range(1, ARMY_SETS):
            mover: i32 = SET_SQUARES[mover_set]
            waiter: i32 = SET_SQUARES[waiter_set]
            # The waiter decides first, so that no quiet move changes which way its pieces are stored.
            image: i32 = mirror_squares(waiter) << MORE10_SQUARES | mirror_squares(mover)
            if mover & SEEN_FROM_OTHER_END[waiter] or image < (waiter << MORE10_SQUARES | mover):
                PLACEMENT_NUMBERS[mover_set][waiter_set] = -1
            else:
                PLACEMENT_NUMBERS[mover_set][waiter_set] = PLACEMENT_COUNTS[count_bits(mover)][count_bits(waiter)]
                PLACEMENT_COUNTS[count_bits(mover)][count_bits(waiter)] += 1
