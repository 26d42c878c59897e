"""Finds most mates in one without listing the moves: those by a drop, or by a piece that lands beside the king."""

from cython import address, bint, declare, int as i32, pointer, struct

from henka.engine.core.constants import ALL_MOVES, DEFINES, KIND_MASK, NO_MOVE, NO_SQUARE, PROMOTED, PROMOTES
from henka.engine.core.native import Bitboard, Move, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import count_of, move_stem, piece_of

from .attack_maps import AttackMaps, covered_squares
from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, ZONES
from .constants import BLANK, GOLD, KING, KNIGHT, LANCE, SILVER
from .legality import is_still_legal_shogi
from .movegen import generate_shogi
from .position import ShogiPosition, attackers_of, occupied_squares, play_shogi

# A mating piece must attack all of `duties`: the king, and the squares to which it could flee.
MateHunt = struct(position=pointer[ShogiPosition], duties=Bitboard, replies=pointer[Move])


@native
def mates(hunt: pointer[MateHunt], move: Move) -> bint:
    """The tests before this one only guess. This one plays the move."""
    if not is_still_legal_shogi(hunt.position, move):
        return False
    after = declare(ShogiPosition)
    play_shogi(address(after), hunt.position, move)
    return generate_shogi(address(after), hunt.replies, ALL_MOVES) == 0


@native_inline
def could_mate(hunt: pointer[MateHunt], piece: i32, square: i32) -> bint:
    return not hunt.duties & ~EMPTY_BOARD_REACH[piece][square]


@native_inline
def mating_drop(hunt: pointer[MateHunt], square: i32) -> Move:
    side: i32 = hunt.position.side
    blank_reach: Bitboard = 0
    kind: i32
    for kind in range(LANCE, BLANK):
        piece: i32 = piece_of(side, kind)
        move: Move = move_stem(NO_SQUARE, piece) | square
        if count_of(hunt.position.hands[side], kind) and could_mate(hunt, piece, square) and mates(hunt, move):
            return move
        if count_of(hunt.position.piles[side], kind):
            blank_reach |= EMPTY_BOARD_REACH[piece][square]
    move = move_stem(NO_SQUARE, piece_of(side, BLANK)) | square
    return move if not hunt.duties & ~blank_reach and mates(hunt, move) else NO_MOVE


@native_inline
def mating_definition(hunt: pointer[MateHunt], origin: i32, square: i32) -> Move:
    side: i32 = hunt.position.side
    kind: i32
    for kind in range(LANCE, BLANK):
        piece: i32 = piece_of(side, kind)
        if could_mate(hunt, piece, square) and EMPTY_BOARD_REACH[piece][origin] & SQUARE_BITS[square]:
            move: Move = move_stem(origin, piece) | DEFINES | square
            if mates(hunt, move):
                return move
    return NO_MOVE


@native_inline
def mating_step(hunt: pointer[MateHunt], origin: i32, square: i32) -> Move:
    piece: i32 = hunt.position.board[origin]
    kind: i32 = piece & KIND_MASK
    if kind == BLANK:
        return mating_definition(hunt, origin, square)
    move: Move = move_stem(origin, piece + PROMOTED) | PROMOTES | square
    may_promote: bint = kind < GOLD and ZONES[hunt.position.side] & (SQUARE_BITS[origin] | SQUARE_BITS[square]) != 0
    if may_promote and could_mate(hunt, piece + PROMOTED, square) and mates(hunt, move):
        return move
    move = move_stem(origin, piece) | square
    return move if could_mate(hunt, piece, square) and mates(hunt, move) else NO_MOVE


@native
def mate_on_squares(hunt: pointer[MateHunt], squares: Bitboard, reachable: Bitboard) -> Move:
    position: pointer[ShogiPosition] = hunt.position
    side: i32 = position.side
    occupied: Bitboard = occupied_squares(position)
    beside_king: Bitboard = EMPTY_BOARD_REACH[KING][position.kings[side ^ 1]]
    while squares:
        square: i32 = lowest_square(squares)
        squares &= squares - 1
        move: Move = NO_MOVE if position.board[square] else mating_drop(hunt, square)
        movers: Bitboard = attackers_of(position, side, square, occupied) if reachable & SQUARE_BITS[square] else 0
        movers &= ~SQUARE_BITS[position.kings[side]]
        while movers and not move:
            origin: i32 = lowest_square(movers)
            movers &= movers - 1
            if not beside_king & SQUARE_BITS[square] or attackers_of(
                position, side, square, occupied ^ SQUARE_BITS[origin]
            ):
                move = mating_step(hunt, origin, square)
        if move:
            return move
    return NO_MOVE


@native_inline
def beside_leap(position: pointer[ShogiPosition], king: i32) -> Bitboard:
    """A blank that is dropped to check as a knight may also guard the row before the king, as another tile."""
    side: i32 = position.side
    if not (count_of(position.hands[side], BLANK) and count_of(position.piles[side], KNIGHT)):
        return 0
    return EMPTY_BOARD_REACH[piece_of(side ^ 1, GOLD)][king] & EMPTY_BOARD_REACH[piece_of(side ^ 1, SILVER)][king]


@native_inline
def mate_in_one(position: pointer[ShogiPosition], maps: pointer[AttackMaps], replies: pointer[Move]) -> Move:
    """Return a legal move that leaves the enemy none, or NO_MOVE. `replies` has room for MAX_MOVES."""
    side: i32 = position.side
    king: i32 = position.kings[side ^ 1]
    ring: Bitboard = EMPTY_BOARD_REACH[KING][king]
    covered: Bitboard = covered_squares(position, maps)
    flights: Bitboard = ring & ~position.sides[side ^ 1] & ~covered
    squares: Bitboard = ring & covered
    if not flights & ~beside_leap(position, king):
        squares |= EMPTY_BOARD_REACH[piece_of(side ^ 1, KNIGHT)][king]
    squares &= ~maps.attacked[side ^ 1] & ~position.sides[side]
    if not squares:
        return NO_MOVE
    hunt = declare(MateHunt)
    hunt.position = position
    hunt.duties = flights | SQUARE_BITS[king]
    hunt.replies = replies
    return mate_on_squares(address(hunt), squares, maps.attacked[side])
