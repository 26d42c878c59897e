"""The geometry of the 9x9 board. Tables have an empty row for NO_SQUARE, so a missing king needs no special case."""

from cython import bint, cast, declare, int as i32, pointer, sizeof, struct, uchar as u8, void

from henka.engine.core.constants import PIECES, SQUARES
from henka.engine.core.native import (
    Bitboard,
    count_squares,
    lowest_square,
    memset,
    native,
    native_inline,
    reverse_bytes,
)
from henka.engine.core.rules.encoding import piece_of

from .constants import BISHOP, BLANK, DRAGON, GOLD, HORSE, KING, KNIGHT, LANCE, PAWN, ROOK, SILVER, TOKIN

SQUARE_BITS = declare(Bitboard[SQUARES + 1])
WHOLE_BOARD = declare(Bitboard)
RANKS = declare(Bitboard[9])
# By a step's change of rank, plus one: where it can end.
LANDINGS = declare(Bitboard[3])
ZONES = declare(Bitboard[2])
# Where a piece may stand without being dead.
LIVING_SQUARES = declare(Bitboard[PIECES])
# Where a piece could move on an empty board.
EMPTY_BOARD_REACH = declare(Bitboard[SQUARES + 1][PIECES])

# Directions are numbered 3 * (file step + 1) + (rank step + 1); number 4 stands for squares that share no line.
RAYS = declare(Bitboard[9][SQUARES + 1])
DIRECTIONS = declare(u8[SQUARES][SQUARES + 1])
BETWEEN = declare(Bitboard[SQUARES][SQUARES + 1])

# The lines through a square, itself left out. `mirror` is its bit with the bytes reversed.
Lines = struct(file=Bitboard, rank=Bitboard, diagonal=Bitboard, antidiagonal=Bitboard, mirror=Bitboard)
LINES = declare(Lines[SQUARES])
FILE_SHIFTS = declare(u8[SQUARES])
# By rank and by the occupancy of a file's seven inner squares: the ranks that a rook reaches, on every file.
FILE_SLIDES = declare(Bitboard[128][9])

# Where a piece must stand to have a step or a line to some neighbour of a square.
STEP_APPROACHES = declare(Bitboard[SQUARES + 1])
ROOK_APPROACHES = declare(Bitboard[SQUARES + 1])
BISHOP_APPROACHES = declare(Bitboard[SQUARES + 1])
LANCE_APPROACHES = declare(Bitboard[SQUARES + 1][2])


@native_inline
def has_several(squares: Bitboard) -> bint:
    return squares & (squares - 1) != 0


@native_inline
def has_square(squares: pointer[Bitboard], square: i32) -> i32:
    """Return 1 or 0. A byte is read, which spares a branch and a shift of 128 bits."""
    return cast(pointer[u8], squares)[square >> 3] >> (square & 7) & 1


@native_inline
def slide_along(line: Bitboard, square: i32, occupied: Bitboard) -> Bitboard:
    """Hyperbola quintessence. Ranks and diagonals have at most one square a byte, so a byte swap reverses them."""
    blockers: Bitboard = occupied & line
    backward: Bitboard = reverse_bytes(reverse_bytes(blockers) - LINES[square].mirror)
    return ((blockers - SQUARE_BITS[square]) ^ backward) & line


@native_inline
def slide_on_files(square: i32, occupied: Bitboard) -> Bitboard:
    shift: i32 = FILE_SHIFTS[square]
    return FILE_SLIDES[square + 1 - shift][cast(i32, occupied >> shift) & 127]


@native_inline
def lance_attacks(side: i32, square: i32, occupied: Bitboard) -> Bitboard:
    return slide_on_files(square, occupied) & EMPTY_BOARD_REACH[piece_of(side, LANCE)][square]


@native_inline
def rook_attacks(square: i32, occupied: Bitboard) -> Bitboard:
    return slide_on_files(square, occupied) & LINES[square].file | slide_along(LINES[square].rank, square, occupied)


@native_inline
def bishop_attacks(square: i32, occupied: Bitboard) -> Bitboard:
    diagonal: Bitboard = slide_along(LINES[square].diagonal, square, occupied)
    return diagonal | slide_along(LINES[square].antidiagonal, square, occupied)


@native_inline
def attacks_as(kind: i32, side: i32, square: i32, occupied: Bitboard) -> Bitboard:
    """Return the attacks of an unpromoted kind or a king."""
    if kind == LANCE:
        return lance_attacks(side, square, occupied)
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    return EMPTY_BOARD_REACH[piece_of(side, kind)][square]


@native_inline
def advance(side: i32, squares: Bitboard) -> Bitboard:
    """Shift squares one rank forward. Those on the last rank fall off."""
    return (squares & ~RANKS[0]) >> 1 if side == 0 else (squares & ~RANKS[8]) << 1


@native_inline
def sideways(squares: Bitboard) -> Bitboard:
    return (squares << 9 | squares >> 9) & WHOLE_BOARD


@native_inline
def files_without(pawns: Bitboard) -> Bitboard:
    """Return the files that hold none of `pawns`, which has at most one a file: a pawn borrows its file's top bit."""
    tops: Bitboard = (RANKS[8] - pawns) & RANKS[8]
    return tops | (tops - (tops >> 8))


@native_inline
def shifted(squares: Bitboard, step: i32) -> Bitboard:
    return squares << step if step > 0 else squares >> -step


@native_inline
def flood(sliders: Bitboard, occupied: Bitboard, files: i32, ranks: i32) -> Bitboard:
    """Return what a whole set of sliders attacks in one direction (a Kogge-Stone fill)."""
    step: i32 = 9 * files + ranks
    landings: Bitboard = LANDINGS[1 + ranks]
    passable: Bitboard = landings & ~occupied
    sliders |= passable & shifted(sliders, step)
    passable &= shifted(passable, step)
    sliders |= passable & shifted(sliders, 2 * step)
    passable &= shifted(passable, 2 * step)
    sliders |= passable & shifted(sliders, 4 * step)
    return shifted(sliders, step) & landings


@native
def flood_as(kind: i32, side: i32, sliders: Bitboard, occupied: Bitboard) -> Bitboard:
    if kind == LANCE:
        return flood(sliders, occupied, 0, 1) if side else flood(sliders, occupied, 0, -1)
    if kind == BISHOP:
        rightward: Bitboard = flood(sliders, occupied, -1, -1) | flood(sliders, occupied, -1, 1)
        return rightward | flood(sliders, occupied, 1, -1) | flood(sliders, occupied, 1, 1)
    on_files: Bitboard = flood(sliders, occupied, 0, -1) | flood(sliders, occupied, 0, 1)
    return on_files | flood(sliders, occupied, -1, 0) | flood(sliders, occupied, 1, 0)


@native_inline
def slider_attack_map(kind: i32, side: i32, sliders: Bitboard, occupied: Bitboard) -> Bitboard:
    """Return what lances, bishops or rooks attack together. Blanks can make them many, and then a fill is quicker."""
    if count_squares(sliders) > (2 if kind == LANCE else 3):
        return flood_as(kind, side, sliders, occupied)
    attacked: Bitboard = 0
    while sliders:
        attacked |= attacks_as(kind, side, lowest_square(sliders), occupied)
        sliders &= sliders - 1
    return attacked


@native
def trace_rays(square: i32) -> void:
    direction: i32
    for direction in range(9):
        file: i32 = square // 9 + direction // 3 - 1
        rank: i32 = square % 9 + direction % 3 - 1
        while direction != 4 and 0 <= file < 9 and 0 <= rank < 9:
            DIRECTIONS[square][9 * file + rank] = direction
            BETWEEN[square][9 * file + rank] = RAYS[square][direction]
            RAYS[square][direction] |= SQUARE_BITS[9 * file + rank]
            file += direction // 3 - 1
            rank += direction % 3 - 1
    LINES[square].file = RAYS[square][3] | RAYS[square][5]
    LINES[square].rank = RAYS[square][1] | RAYS[square][7]
    LINES[square].diagonal = RAYS[square][0] | RAYS[square][8]
    LINES[square].antidiagonal = RAYS[square][2] | RAYS[square][6]
    LINES[square].mirror = reverse_bytes(SQUARE_BITS[square])
    FILE_SHIFTS[square] = square - square % 9 + 1


@native
def trace_pieces(side: i32, square: i32) -> void:
    here: Bitboard = SQUARE_BITS[square]
    ahead: Bitboard = advance(side, here)
    behind: Bitboard = advance(side ^ 1, here)
    reach = declare(Bitboard[16])
    reach[0] = 0
    reach[BLANK] = 0
    reach[PAWN] = ahead
    reach[LANCE] = RAYS[square][3 + 2 * side]
    reach[KNIGHT] = sideways(advance(side, ahead))
    reach[SILVER] = ahead | sideways(ahead | behind)
    reach[GOLD] = ahead | behind | sideways(ahead | here)
    reach[KING] = reach[SILVER] | reach[GOLD]
    reach[BISHOP] = LINES[square].diagonal | LINES[square].antidiagonal
    reach[ROOK] = LINES[square].file | LINES[square].rank
    reach[HORSE] = reach[BISHOP] | reach[KING]
    reach[DRAGON] = reach[ROOK] | reach[KING]
    kind: i32
    for kind in range(TOKIN, HORSE):
        reach[kind] = reach[GOLD]
    for kind in range(16):
        EMPTY_BOARD_REACH[piece_of(side, kind)][square] = reach[kind]
        if reach[kind] or kind == BLANK:
            LIVING_SQUARES[piece_of(side, kind)] |= here


@native
def trace_file_slides(rank: i32, inner: i32) -> void:
    step: i32
    for step in range(-1, 2, 2):
        other: i32 = rank + step
        while 0 <= other < 9:
            FILE_SLIDES[rank][inner] |= RANKS[other]
            if (inner << 1) >> other & 1:
                break
            other += step


@native
def trace_approaches(square: i32) -> void:
    neighbours: Bitboard = EMPTY_BOARD_REACH[KING][square]
    while neighbours:
        neighbour: i32 = lowest_square(neighbours)
        neighbours &= neighbours - 1
        STEP_APPROACHES[square] |= EMPTY_BOARD_REACH[KING][neighbour] | EMPTY_BOARD_REACH[KNIGHT][neighbour]
        STEP_APPROACHES[square] |= EMPTY_BOARD_REACH[piece_of(1, KNIGHT)][neighbour]
        ROOK_APPROACHES[square] |= EMPTY_BOARD_REACH[ROOK][neighbour]
        BISHOP_APPROACHES[square] |= EMPTY_BOARD_REACH[BISHOP][neighbour]
        LANCE_APPROACHES[0][square] |= EMPTY_BOARD_REACH[piece_of(1, LANCE)][neighbour]
        LANCE_APPROACHES[1][square] |= EMPTY_BOARD_REACH[piece_of(0, LANCE)][neighbour]


@native
def prepare_bitboards() -> void:
    global WHOLE_BOARD
    square: i32
    index: i32
    for square in range(SQUARES):
        SQUARE_BITS[square] = cast(Bitboard, 1) << square
        WHOLE_BOARD |= SQUARE_BITS[square]
        RANKS[square % 9] |= SQUARE_BITS[square]
    LANDINGS[0] = WHOLE_BOARD & ~RANKS[8]
    LANDINGS[1] = WHOLE_BOARD
    LANDINGS[2] = WHOLE_BOARD & ~RANKS[0]
    ZONES[0] = RANKS[0] | RANKS[1] | RANKS[2]
    ZONES[1] = RANKS[6] | RANKS[7] | RANKS[8]
    memset(DIRECTIONS, 4, sizeof(DIRECTIONS))
    for square in range(SQUARES):
        trace_rays(square)
        trace_pieces(0, square)
        trace_pieces(1, square)
    for square in range(SQUARES):
        trace_approaches(square)
    for index in range(9 * 128):
        trace_file_slides(index // 128, index % 128)
