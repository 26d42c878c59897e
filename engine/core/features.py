"""Which rows of a network's first layer a position selects, as one side sees it.

A side sees the board with its own camp below and its own king on the right half, since the rules are the same in a
mirror. Pieces and tallies are numbered with its own first.
"""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, ZONES, advance
    from .constants import (
        BIAS_ROW,
        BLANK_ROWS,
        COUNT_ROWS,
        HAND_ROWS,
        KIND_MASK,
        KING,
        KING_OFFSETS,
        MAX_ACTIVE_ROWS,
        MOST_BLANKS,
        MOST_IN_HAND,
        MOST_IN_PILE,
        MOST_MOVES,
        NO_SQUARE,
        OFFSET_ROWS,
        PAWN,
        PILE_ROWS,
        RING_ROWS,
        SIDE_SHIFT,
        SQUARE_ROWS,
        SQUARES,
        THREAT_ROWS,
    )
    from .encoding import Tally, count_of, one_of
    from .influence import Influence
    from .intrinsics import Bitboard, Key, count_squares, lowest_bit, lowest_square
    from .shogi_evaluation import GRID, SECOND_RINGS
    from .shogi_position import ShogiPosition, blanks_of, occupied_squares

RowList = cython.struct(count=cython.int, rows=cython.ushort[MAX_ACTIVE_ROWS])

# A view is 2 if the ranks are turned over, plus 1 if the files are. `origin` is where the offsets' rows count from.
Viewpoint = cython.struct(view=cython.int, origin=cython.int)
VIEWPOINTS = cython.declare(Viewpoint[SQUARES + 1][2])
SEEN_SQUARES = cython.declare(cython.uchar[SQUARES][4])
SEEN_GRID = cython.declare(cython.uchar[SQUARES][4])
# By view and by a block of three files by three ranks: its outer eight squares as they are seen.
SEEN_RINGS = cython.declare(cython.uchar[512][4])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_view(view: cython.int) -> cython.void:
    square: cython.int
    for square in range(SQUARES):
        file: cython.int = 8 - square // 9 if view & 1 else square // 9
        SEEN_SQUARES[view][square] = 9 * file + (8 - square % 9 if view & 2 else square % 9)
        SEEN_GRID[view][square] = GRID[SEEN_SQUARES[view][square]]
    block: cython.int
    for square in range(9):
        seen: cython.int = 3 * (2 - square // 3 if view & 1 else square // 3)
        seen += 2 - square % 3 if view & 2 else square % 3
        for block in range(512):
            if square != 4 and block >> square & 1:
                SEEN_RINGS[view][block] |= 1 << (seen - (seen > 4))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_features() -> cython.void:
    index: cython.int
    for index in range(4):
        prepare_view(index)
    side: cython.int
    for side in range(2):
        for index in range(SQUARES + 1):
            # A missing king is taken to be at home.
            king: cython.int = 44 - 8 * side if index == NO_SQUARE else index
            view: cython.int = 2 * side + (king // 9 > 4 or (king // 9 == 4 and side == 1))
            VIEWPOINTS[side][index].view = view
            VIEWPOINTS[side][index].origin = OFFSET_ROWS + 4 * 17 + 8 - SEEN_GRID[view][king]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_row(rows: cython.pointer[RowList], row: cython.int) -> cython.void:
    rows.rows[rows.count] = row
    rows.count += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_piece(
    rows: cython.pointer[RowList],
    side: cython.int,
    viewpoint: cython.pointer[Viewpoint],
    piece: cython.int,
    square: cython.int,
) -> cython.void:
    """A piece has a row for its square, and one for where it stands from the king."""
    piece ^= side << SIDE_SHIFT
    list_row(rows, SQUARE_ROWS + piece * SQUARES + SEEN_SQUARES[viewpoint.view][square])
    list_row(rows, viewpoint.origin + piece * KING_OFFSETS + SEEN_GRID[viewpoint.view][square])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hand_row(owner: cython.int, kind: cython.int, others: cython.int) -> cython.int:
    """The nth piece of a kind has a row of its own. `owner` is 0 for the side that looks."""
    return HAND_ROWS + (8 * owner + kind - 1) * MOST_IN_HAND + min(others, MOST_IN_HAND - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pile_row(owner: cython.int, kind: cython.int, others: cython.int) -> cython.int:
    return PILE_ROWS + (8 * owner + kind - 1) * MOST_IN_PILE + min(others, MOST_IN_PILE - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_tally(rows: cython.pointer[RowList], owner: cython.int, tally: Tally, is_pile: cython.bint) -> cython.void:
    while tally:
        kind: cython.int = lowest_bit(tally) // 8 + 1
        tally -= one_of(kind)
        others: cython.int = count_of(tally, kind)
        list_row(rows, pile_row(owner, kind, others) if is_pile else hand_row(owner, kind, others))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_lasting_rows(
    rows: cython.pointer[RowList], position: cython.pointer[ShogiPosition], side: cython.int
) -> cython.void:
    """List the rows that an accumulator holds: a move changes only a few of them."""
    viewpoint: cython.pointer[Viewpoint] = VIEWPOINTS[side] + position.kings[side]
    list_row(rows, BIAS_ROW)
    half: cython.int
    for half in range(0, 128, 64):
        squares: Key = cython.cast(Key, occupied_squares(position) >> half)
        while squares:
            square: cython.int = half + lowest_bit(squares)
            squares &= squares - 1
            list_piece(rows, side, viewpoint, position.board[square], square)
    owner: cython.int
    for owner in range(2):
        list_tally(rows, owner ^ side, position.hands[owner], False)
        list_tally(rows, owner ^ side, position.piles[owner], True)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ring_bits(squares: Bitboard, king: cython.int, view: cython.int) -> cython.int:
    """Return which of a king's neighbours are among `squares`, as eight bits."""
    window: cython.uint = cython.cast(cython.uint, (squares & EMPTY_BOARD_REACH[KING][king]) << 10 >> king)
    return SEEN_RINGS[view][window & 7 | window >> 6 & 56 | window >> 12 & 448]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_passing_rows(
    rows: cython.pointer[RowList],
    position: cython.pointer[ShogiPosition],
    influence: cython.pointer[Influence],
    side: cython.int,
) -> cython.void:
    """List the rows that any move may change: the king's safety, mobility, threats and the way to a reset."""
    king: cython.int = position.kings[side]
    view: cython.int = VIEWPOINTS[side][king].view
    own: Bitboard = position.sides[side]
    attacked: Bitboard = influence.attacked[side ^ 1] | EMPTY_BOARD_REACH[KING][position.kings[side ^ 1]]
    defended: Bitboard = influence.attacked[side]
    besieged: cython.int = ring_bits(attacked, king, view)
    unguarded: cython.int = ring_bits(~defended, king, view)
    passable: cython.int = ring_bits(~own, king, view)
    list_row(rows, RING_ROWS + besieged)
    list_row(rows, RING_ROWS + 256 + (besieged & unguarded))
    list_row(rows, RING_ROWS + 512 + (passable & ~besieged))
    list_row(rows, RING_ROWS + 768 + (passable & unguarded))

    index: cython.int
    for index in range(3):
        list_row(rows, COUNT_ROWS + index * MOST_MOVES + min(influence.moves[side][index], MOST_MOVES - 1))
    defended |= EMPTY_BOARD_REACH[KING][king]
    list_row(rows, COUNT_ROWS + 3 * MOST_MOVES + count_squares(SECOND_RINGS[king] & attacked))
    list_row(rows, COUNT_ROWS + 4 * MOST_MOVES + count_squares(ZONES[side ^ 1] & ~defended & ~own))
    if position.is_bario:
        list_row(rows, BLANK_ROWS + min(count_squares(blanks_of(position, side)), MOST_BLANKS - 1))
        list_row(rows, BLANK_ROWS + MOST_BLANKS + min(count_squares(blanks_of(position, side ^ 1)), MOST_BLANKS - 1))

    victims: Bitboard = own & attacked & ~SQUARE_BITS[king]
    before_pawns: Bitboard = advance(side ^ 1, position.sets[PAWN] & position.sides[side ^ 1])
    while victims:
        square: cython.int = lowest_square(victims)
        victims &= victims - 1
        plight: cython.int = 4 * (position.side == side) + 2 * (SQUARE_BITS[square] & before_pawns != 0)
        plight += SQUARE_BITS[square] & defended != 0
        list_row(rows, THREAT_ROWS + 16 * plight + (position.board[square] & KIND_MASK))
