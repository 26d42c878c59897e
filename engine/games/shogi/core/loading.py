"""Builds a position from Python values, and checks whatever memory safety depends on."""

from cython import bint, cfunc, int as i32, pointer, uchar as u8

from henka.engine.core.constants import KIND_MASK, NO_SQUARE, PIECES, SIDE_SHIFT, SQUARES
from henka.engine.core.native import count_squares
from henka.engine.core.native.memory import require
from henka.engine.core.rules.encoding import count_of, turn_key

from .bitboard import LINES, LIVING_SQUARES, SQUARE_BITS
from .constants import BLANK, GOLD, KING, LANCE, PAWN
from .position import (
    ShogiPosition,
    add_to_hand,
    add_to_pile,
    doubles_of,
    find_checks_and_pins,
    lacks_blanks,
    lend_blanks,
    occupied_squares,
    pass_turn,
    toggle_piece,
)


@cfunc
def load_shogi_board(position: pointer[ShogiPosition], board: bytes) -> bint:
    require(len(board) == SQUARES, "wrong board size")
    position.kings[0] = NO_SQUARE
    position.kings[1] = NO_SQUARE
    pieces: pointer[u8] = board
    square: i32
    for square in range(SQUARES):
        piece: i32 = pieces[square]
        if not piece:
            continue
        require(piece < PIECES and LIVING_SQUARES[piece] & SQUARE_BITS[square] != 0, "unknown or dead piece")
        side: i32 = piece >> SIDE_SHIFT
        if piece & KIND_MASK == KING:
            require(position.kings[side] == NO_SQUARE, "two kings of one side")
            position.kings[side] = square
        if piece & KIND_MASK == PAWN:
            require(not LINES[square].file & position.sets[PAWN] & position.sides[side], "two pawns on a file")
        toggle_piece(position, square, piece)
    return True


@cfunc
def load_shogi(
    position: pointer[ShogiPosition], has_blanks: bint, board: bytes, side: i32, hands: bytes, piles: bytes
) -> bint:
    position.is_bario = has_blanks
    load_shogi_board(position, board)
    require(len(hands) == PIECES and len(piles) == PIECES, "wrong tally size")
    in_hand: pointer[u8] = hands
    in_pile: pointer[u8] = piles
    count: i32 = count_squares(occupied_squares(position))
    piece: i32
    for piece in range(PIECES):
        kind: i32 = piece & KIND_MASK
        count += in_hand[piece] + in_pile[piece]
        if in_hand[piece]:
            require(PAWN <= kind <= BLANK, "this piece cannot be in hand")
            add_to_hand(position, piece >> SIDE_SHIFT, kind, in_hand[piece])
        if in_pile[piece]:
            require(LANCE <= kind <= GOLD, "this piece cannot be in a pile")
            add_to_pile(position, piece >> SIDE_SHIFT, kind, in_pile[piece])
    # No play can then overflow the seven bits that a tally has for a kind.
    require(count < 128, "too many pieces")
    if position.is_bario:
        has_doubles: bint = doubles_of(position, 0) | doubles_of(position, 1) != 0
        require(not (has_doubles and lacks_blanks(position)), "a reset is overdue")
    else:
        blanks_held: i32 = count_of(position.hands[0] | position.hands[1], BLANK)
        has_piles: bint = position.piles[0] | position.piles[1] != 0
        require(not position.sets[BLANK] and not blanks_held and not has_piles, "shogi has no blanks or piles")
    lend_blanks(position)
    position.side = side ^ 1
    position.board_key ^= (side ^ 1) * turn_key()
    find_checks_and_pins(position)
    require(not position.checkers, "the side not to move is in check")
    pass_turn(position)
    return True
