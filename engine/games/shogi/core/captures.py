"""The legal captures, listed by victim. With the attack maps at hand, that is quicker than trying every piece."""

from cython import int as i32, pointer

from henka.engine.core.constants import CAPTURES, DEFINES, KIND_MASK, PROMOTED, PROMOTES
from henka.engine.core.native import Bitboard, Move, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import count_of, move_stem, piece_of

from .attack_maps import AttackMaps, covered_squares
from .bitboard import EMPTY_BOARD_REACH, LIVING_SQUARES, SQUARE_BITS, ZONES
from .constants import BLANK, GOLD, KING, LANCE
from .legality import lone_blank, pin_line
from .movegen import generate_shogi
from .position import ShogiPosition, attackers_of, occupied_squares


@native_inline
def add_captures_from(position: pointer[ShogiPosition], out: pointer[Move], origin: i32, square: i32) -> pointer[Move]:
    """Add the ways in which a piece takes one that it attacks. Each move is written, and kept if it is allowed."""
    side: i32 = position.side
    piece: i32 = position.board[origin]
    victim: Bitboard = SQUARE_BITS[square]
    kind: i32 = piece & KIND_MASK
    if kind == BLANK:
        for kind in range(LANCE, BLANK):
            piece = piece_of(side, kind)
            out[0] = move_stem(origin, piece) | DEFINES | square
            reaches: i32 = EMPTY_BOARD_REACH[piece][origin] & LIVING_SQUARES[piece] & victim != 0
            out += reaches & (count_of(position.piles[side], kind) != 0)
        return out
    out[0] = move_stem(origin, piece + PROMOTED) | PROMOTES | square
    out += (kind < GOLD) & (ZONES[side] & (SQUARE_BITS[origin] | victim) != 0)
    out[0] = move_stem(origin, piece) | square
    return out + (LIVING_SQUARES[piece] & victim != 0)


@native
def generate_shogi_captures(position: pointer[ShogiPosition], maps: pointer[AttackMaps], moves: pointer[Move]) -> i32:
    """Write the legal captures and return their number. In check, `maps` is not read."""
    side: i32 = position.side
    if position.checkers or (position.is_bario and lone_blank(position, 0) | lone_blank(position, 1)):
        return generate_shogi(position, moves, CAPTURES)
    guarded: Bitboard = maps.attacked[side ^ 1] | EMPTY_BOARD_REACH[KING][position.kings[side ^ 1]]
    king: Bitboard = SQUARE_BITS[position.kings[side]]
    victims: Bitboard = covered_squares(position, maps) & position.sides[side ^ 1]
    out: pointer[Move] = moves
    while victims:
        square: i32 = lowest_square(victims)
        victims &= victims - 1
        attackers: Bitboard = attackers_of(position, side, square, occupied_squares(position))
        attackers &= ~(king if guarded & SQUARE_BITS[square] else 0)
        while attackers:
            origin: i32 = lowest_square(attackers)
            attackers &= attackers - 1
            if not position.pinned & SQUARE_BITS[origin] or pin_line(position, origin) & SQUARE_BITS[square]:
                out = add_captures_from(position, out, origin, square)
    return out - moves
