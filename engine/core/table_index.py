"""Where the MORE10 table keeps a position.

Each side sees the board from its own end, so one entry serves both colours. An army is one side's pieces: ten bits
of squares, then two bits of kind for each piece, lowest square first. A placement is the squares of both armies;
of two mirror images only one is stored. A material class holds, for each placement, a matrix with a row for each
choice of the mover's kinds and a column for each choice of the waiter's.
"""

import cython

if not cython.compiled:
    from .constants import ALL_MORE10_SQUARES, ARMY_SETS, KIND_MASK, MAX_ARMY, MORE10_SQUARES
    from .intrinsics import count_bits, lowest_bit
    from .more10_position import More10Position

# The sets of up to four squares are numbered, smaller sets first.
SET_NUMBERS = cython.declare(cython.short[ALL_MORE10_SQUARES + 1])
SET_SQUARES = cython.declare(cython.short[ARMY_SETS])
FIRST_SET_OF_SIZE = cython.declare(cython.sint[MAX_ARMY + 2])
SEEN_FROM_OTHER_END = cython.declare(cython.short[ALL_MORE10_SQUARES + 1])
# By the mover's set and the waiter's: the placement's number in its class, or -1 if it is not stored.
PLACEMENT_NUMBERS = cython.declare(cython.short[ARMY_SETS][ARMY_SETS])
PLACEMENT_COUNTS = cython.declare(cython.sint[MAX_ARMY + 1][MAX_ARMY + 1])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mirror_squares(squares: cython.int) -> cython.int:
    return (squares & 0x155) << 1 | (squares & 0x2AA) >> 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def kind_choices(pieces: cython.int) -> cython.int:
    return 1 << 2 * pieces


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def kind_shift(army: cython.int, square: cython.int) -> cython.int:
    return MORE10_SQUARES + 2 * count_bits(army & (1 << square) - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def army_kind(army: cython.int, square: cython.int) -> cython.int:
    """Return the kind on an occupied square, counted from 0 for an Uno."""
    return army >> kind_shift(army, square) & 3


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def army_without(army: cython.int, square: cython.int) -> cython.int:
    shift: cython.int = kind_shift(army, square)
    return (army & (1 << shift) - 1) ^ 1 << square | army >> shift + 2 << shift


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def army_with(army: cython.int, square: cython.int, kind: cython.int) -> cython.int:
    shift: cython.int = kind_shift(army, square)
    return army & (1 << shift) - 1 | 1 << square | kind << shift | army >> shift << shift + 2


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def stored_kinds(army: cython.int, mirrored: cython.bint) -> cython.int:
    """Return the row or column of an army, or of its mirror image."""
    if not mirrored:
        return army >> MORE10_SQUARES
    image: cython.int = 0
    squares: cython.int = army & ALL_MORE10_SQUARES
    while squares:
        image = army_with(image, lowest_bit(squares) ^ 1, army_kind(army, lowest_bit(squares)))
        squares &= squares - 1
    return image >> MORE10_SQUARES


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def placement_number(mover: cython.int, waiter: cython.int) -> cython.int:
    return PLACEMENT_NUMBERS[SET_NUMBERS[mover]][SET_NUMBERS[waiter]]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def stored_placement(mover: cython.int, waiter: cython.int) -> cython.int:
    """Return the number of a placement or, if that is not stored, of its mirror image."""
    return max(placement_number(mover, waiter), placement_number(mirror_squares(mover), mirror_squares(waiter)))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def class_entries(movers: cython.int, waiters: cython.int) -> cython.int:
    return PLACEMENT_COUNTS[movers][waiters] * kind_choices(movers + waiters)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def own_squares(position: cython.pointer[More10Position], side: cython.int) -> cython.int:
    return SEEN_FROM_OTHER_END[position.sides[1]] if side else position.sides[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def kinds_on_board(position: cython.pointer[More10Position], side: cython.int, mirrored: cython.bint) -> cython.int:
    squares: cython.int = mirror_squares(own_squares(position, side)) if mirrored else own_squares(position, side)
    kinds: cython.int = 0
    shift: cython.int = 0
    while squares:
        square: cython.int = lowest_bit(squares) ^ mirrored
        kinds |= (position.board[MORE10_SQUARES - 1 - square if side else square] & KIND_MASK) - 1 << shift
        shift += 2
        squares &= squares - 1
    return kinds


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def entry_number(position: cython.pointer[More10Position]) -> cython.int:
    """Return a position's place in its class. Both sides must have pieces."""
    mover: cython.int = own_squares(position, position.side)
    waiter: cython.int = own_squares(position, position.side ^ 1)
    mirrored: cython.bint = placement_number(mover, waiter) < 0
    row: cython.int = stored_placement(mover, waiter) * kind_choices(count_bits(mover))
    row += kinds_on_board(position, position.side, mirrored)
    return row * kind_choices(count_bits(waiter)) + kinds_on_board(position, position.side ^ 1, mirrored)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def number_square_sets() -> cython.void:
    count: cython.int = 0
    size: cython.int
    squares: cython.int
    square: cython.int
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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_table_index() -> cython.void:
    number_square_sets()
    waiter_set: cython.int
    mover_set: cython.int
    for waiter_set in range(1, ARMY_SETS):
        for mover_set in range(1, ARMY_SETS):
            mover: cython.int = SET_SQUARES[mover_set]
            waiter: cython.int = SET_SQUARES[waiter_set]
            # The waiter decides first, so that no quiet move changes which way its pieces are stored.
            image: cython.int = mirror_squares(waiter) << MORE10_SQUARES | mirror_squares(mover)
            if mover & SEEN_FROM_OTHER_END[waiter] or image < (waiter << MORE10_SQUARES | mover):
                PLACEMENT_NUMBERS[mover_set][waiter_set] = -1
            else:
                PLACEMENT_NUMBERS[mover_set][waiter_set] = PLACEMENT_COUNTS[count_bits(mover)][count_bits(waiter)]
                PLACEMENT_COUNTS[count_bits(mover)][count_bits(waiter)] += 1
