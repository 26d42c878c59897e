"""Positions and moves in few bytes, as the trainer's samples, the refresh cache and the file of games hold them."""

from cython import bint, int as i32, pointer, sizeof, struct, uchar as u8, void

from henka.engine.core.constants import DEFINES, KIND_MASK, NO_SQUARE, PROMOTED, PROMOTES, SIDE_SHIFT, SQUARES
from henka.engine.core.native import Move, memcpy, memset, native_inline
from henka.engine.core.rules.encoding import Tally, move_stem, piece_of

from .constants import KING
from .position import ShogiPosition, find_checks_and_pins, lend_blanks, toggle_piece

PackedPosition = struct(hands=Tally[2], piles=Tally[2], board=u8[SQUARES], side=u8)


@native_inline
def pack_shogi(packed: pointer[PackedPosition], position: pointer[ShogiPosition]) -> void:
    memcpy(packed.hands, position.hands, sizeof(packed.hands))
    memcpy(packed.piles, position.piles, sizeof(packed.piles))
    memcpy(packed.board, position.board, SQUARES)
    packed.side = position.side


@native_inline
def unpack_shogi(position: pointer[ShogiPosition], packed: pointer[PackedPosition], is_bario: bint) -> void:
    """Rebuild all but the keys."""
    memset(position, 0, sizeof(ShogiPosition))
    position.kings[0] = NO_SQUARE
    position.kings[1] = NO_SQUARE
    square: i32
    for square in range(SQUARES):
        piece: i32 = packed.board[square]
        if piece:
            toggle_piece(position, square, piece)
            if piece & KIND_MASK == KING:
                position.kings[piece >> SIDE_SHIFT] = square
    memcpy(position.hands, packed.hands, sizeof(packed.hands))
    memcpy(position.piles, packed.piles, sizeof(packed.piles))
    position.side = packed.side
    position.is_bario = is_bario
    lend_blanks(position)
    find_checks_and_pins(position)


@native_inline
def unpack_shogi_move(position: pointer[ShogiPosition], packed: i32) -> Move:
    """Return the move that a file of games spells in 16 bits. It may be illegal."""
    origin: i32 = packed // SQUARES % (SQUARES + 1)
    detail: i32 = packed // (SQUARES * (SQUARES + 1))
    move: Move = packed % SQUARES
    if origin == NO_SQUARE or detail > 1:
        return move | move_stem(origin, piece_of(position.side, detail)) | (0 if origin == NO_SQUARE else DEFINES)
    return move | move_stem(origin, position.board[origin] + detail * PROMOTED) | detail * PROMOTES
