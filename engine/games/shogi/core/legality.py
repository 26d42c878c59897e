"""Whether one shogi or Bario move is legal, without playing it."""

from cython import address, bint, declare, int as i32, pointer, void

from henka.engine.core.constants import (
    ALL_MOVES,
    DEFINES,
    KIND_MASK,
    MAX_MOVES,
    NO_SQUARE,
    PROMOTED,
    PROMOTES,
    SECOND_SIDE,
    SIDE_SHIFT,
)
from henka.engine.core.native import Bitboard, Move, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import (
    Tally,
    count_of,
    destination_of,
    landing_piece,
    move_stem,
    one_of,
    origin_of,
    piece_of,
)

from .bitboard import (
    BETWEEN,
    DIRECTIONS,
    EMPTY_BOARD_REACH,
    LIVING_SQUARES,
    RAYS,
    SQUARE_BITS,
    WHOLE_BOARD,
    attacks_as,
    files_without,
    has_several,
)
from .constants import BISHOP, BLANK, DRAGON, HORSE, KING, LANCE, PAWN, ROOK
from .movegen import generate_shogi
from .position import (
    BASE_KINDS,
    ShogiPosition,
    aiming_at,
    attackers_of,
    blanks_of,
    doubles_of,
    occupied_squares,
    play_shogi,
)


@native_inline
def lone_blank(position: pointer[ShogiPosition], side: i32) -> Bitboard:
    """Return the last blank of a side, or nothing if it has more."""
    blanks: Bitboard = blanks_of(position, side)
    return 0 if has_several(blanks) else blanks


@native_inline
def removes_last_blank(position: pointer[ShogiPosition], move: Move) -> bint:
    if not position.sets[BLANK]:
        return False
    touched: Bitboard = SQUARE_BITS[origin_of(move)] | SQUARE_BITS[destination_of(move)]
    return touched & (lone_blank(position, 0) | lone_blank(position, 1)) != 0


@native
def attacked_after_reset(position: pointer[ShogiPosition], square: i32, occupied: Bitboard, captured: Bitboard) -> bint:
    """Tell whether the side not to move, less `captured`, attacks a square once its doubles are blanks again."""
    side: i32 = position.side
    enemies: Bitboard = position.sides[side ^ 1] & ~captured
    doubles: Bitboard = doubles_of(position, side ^ 1) & enemies
    blanks: Bitboard = doubles | position.sets[BLANK] & enemies
    if aiming_at(position, side ^ 1, square) & enemies & ~blanks:
        return True
    pile: Tally = position.piles[side ^ 1]
    while doubles:
        pile += one_of(BASE_KINDS[position.board[lowest_square(doubles)]])
        doubles &= doubles - 1
    kind: i32
    for kind in range(LANCE, BLANK):
        if count_of(pile, kind) and attacks_as(kind, side, square, occupied) & blanks:
            return True
    return False


@native
def survives_reset(position: pointer[ShogiPosition], move: Move) -> bint:
    """Tell whether the mover's king is safe after a board move and the reset that it causes."""
    destination: i32 = destination_of(move)
    king: i32 = destination if landing_piece(move) & KIND_MASK == KING else position.kings[position.side]
    occupied: Bitboard = occupied_squares(position) & ~SQUARE_BITS[origin_of(move)] | SQUARE_BITS[destination]
    return king == NO_SQUARE or not attacked_after_reset(position, king, occupied, SQUARE_BITS[destination])


@native_inline
def check_answers(position: pointer[ShogiPosition]) -> Bitboard:
    """Return where a piece other than the king may land, given the checks on the board."""
    if not position.checkers:
        return WHOLE_BOARD
    if has_several(position.checkers):
        return 0
    return position.checkers | BETWEEN[position.kings[position.side]][lowest_square(position.checkers)]


@native_inline
def pin_line(position: pointer[ShogiPosition], square: i32) -> Bitboard:
    king: i32 = position.kings[position.side]
    return RAYS[king][DIRECTIONS[king][square]]


@native
def pawn_drop_mates(position: pointer[ShogiPosition], square: i32) -> bint:
    """Tell whether a pawn dropped in front of the enemy king gives mate."""
    side: i32 = position.side
    if not attackers_of(position, side, square, occupied_squares(position)):
        return False
    after = declare(ShogiPosition)
    replies = declare(Move[MAX_MOVES])
    play_shogi(address(after), position, move_stem(NO_SQUARE, piece_of(side, PAWN)) | square)
    return generate_shogi(address(after), replies, ALL_MOVES) == 0


@native_inline
def pawn_drop_squares(position: pointer[ShogiPosition], side: i32, vacant: Bitboard) -> Bitboard:
    squares: Bitboard = vacant & LIVING_SQUARES[piece_of(side, PAWN)]
    squares &= files_without(position.sets[PAWN] & position.sides[side])
    checking: Bitboard = squares & EMPTY_BOARD_REACH[piece_of(side ^ 1, PAWN)][position.kings[side ^ 1]]
    if checking and pawn_drop_mates(position, lowest_square(checking)):
        squares ^= checking
    return squares


@native
def is_still_legal_shogi(position: pointer[ShogiPosition], move: Move) -> bint:
    """Tell whether a move that was legal in some position of this game is legal in this one."""
    side: i32 = position.side
    origin: i32 = origin_of(move)
    destination: i32 = destination_of(move)
    piece: i32 = landing_piece(move)
    kind: i32 = piece & KIND_MASK
    target: Bitboard = SQUARE_BITS[destination]
    occupied: Bitboard = occupied_squares(position)
    if piece >> SIDE_SHIFT != side or target & position.sides[side]:
        return False
    if origin == NO_SQUARE:
        target &= check_answers(position) & ~occupied
        if not count_of(position.hands[side], kind):
            return False
        return (pawn_drop_squares(position, side, target) if kind == PAWN else target) != 0

    mover: i32 = piece - PROMOTED if move & PROMOTES else piece
    if move & DEFINES:
        mover = piece_of(side, BLANK)
        if not count_of(position.piles[side], kind):
            return False
    if position.board[origin] != mover or BETWEEN[origin][destination] & occupied:
        return False
    if removes_last_blank(position, move):
        return survives_reset(position, move)
    if kind == KING:
        return not attackers_of(position, side ^ 1, destination, occupied ^ SQUARE_BITS[origin])
    if position.pinned & SQUARE_BITS[origin]:
        target &= pin_line(position, origin)
    return target & check_answers(position) != 0


@native_inline
def find_shogi_check_squares(position: pointer[ShogiPosition], squares: pointer[Bitboard]) -> void:
    """Write, for each of the 16 kinds, where a piece of the side to move would attack the enemy king."""
    enemy: i32 = position.side ^ 1
    king: i32 = position.kings[enemy]
    kind: i32
    for kind in range(16):
        squares[kind] = EMPTY_BOARD_REACH[piece_of(enemy, kind)][king]
    if king != NO_SQUARE:
        squares[BISHOP] = attacks_as(BISHOP, enemy, king, occupied_squares(position))
        squares[ROOK] = attacks_as(ROOK, enemy, king, occupied_squares(position))
        squares[LANCE] &= squares[ROOK]
        squares[HORSE] = squares[BISHOP] | squares[KING]
        squares[DRAGON] = squares[ROOK] | squares[KING]


@native_inline
def checks_directly(position: pointer[ShogiPosition], move: Move) -> bint:
    """Tell whether the piece that lands attacks the enemy king. Discoveries and resets are not seen."""
    king: i32 = position.kings[position.side ^ 1]
    destination: i32 = destination_of(move)
    if not EMPTY_BOARD_REACH[landing_piece(move) ^ SECOND_SIDE][king] & SQUARE_BITS[destination]:
        return False
    return not BETWEEN[king][destination] & occupied_squares(position) & ~SQUARE_BITS[origin_of(move)]
