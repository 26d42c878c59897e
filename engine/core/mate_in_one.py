"""Finds most mates in one without listing the moves: those by a drop, or by a piece that lands beside the king."""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, ZONES
    from .constants import (
        ALL_MOVES,
        BLANK,
        DEFINES,
        GOLD,
        KIND_MASK,
        KING,
        KNIGHT,
        LANCE,
        NO_MOVE,
        NO_SQUARE,
        PROMOTED,
        PROMOTES,
    )
    from .encoding import count_of, move_stem, piece_of
    from .influence import Influence, covered_squares
    from .intrinsics import Bitboard, Move, lowest_square
    from .shogi_legality import is_still_legal_shogi
    from .shogi_moves import generate_shogi
    from .shogi_position import ShogiPosition, attackers_of, occupied_squares, play_shogi

# A mating piece must attack all of `duties`: the king, and the squares to which it could flee.
MateHunt = cython.struct(position=cython.pointer[ShogiPosition], duties=Bitboard, replies=cython.pointer[Move])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mates(hunt: cython.pointer[MateHunt], move: Move) -> cython.bint:
    """The tests before this one only guess. This one plays the move."""
    if not is_still_legal_shogi(hunt.position, move):
        return False
    after = cython.declare(ShogiPosition)
    play_shogi(cython.address(after), hunt.position, move)
    return generate_shogi(cython.address(after), hunt.replies, ALL_MOVES) == 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def could_mate(hunt: cython.pointer[MateHunt], piece: cython.int, square: cython.int) -> cython.bint:
    return not hunt.duties & ~EMPTY_BOARD_REACH[piece][square]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mating_drop(hunt: cython.pointer[MateHunt], square: cython.int) -> Move:
    side: cython.int = hunt.position.side
    blank_reach: Bitboard = 0
    kind: cython.int
    for kind in range(LANCE, BLANK):
        piece: cython.int = piece_of(side, kind)
        move: Move = move_stem(NO_SQUARE, piece) | square
        if count_of(hunt.position.hands[side], kind) and could_mate(hunt, piece, square) and mates(hunt, move):
            return move
        if count_of(hunt.position.piles[side], kind):
            blank_reach |= EMPTY_BOARD_REACH[piece][square]
    move = move_stem(NO_SQUARE, piece_of(side, BLANK)) | square
    return move if not hunt.duties & ~blank_reach and mates(hunt, move) else NO_MOVE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mating_definition(hunt: cython.pointer[MateHunt], origin: cython.int, square: cython.int) -> Move:
    side: cython.int = hunt.position.side
    kind: cython.int
    for kind in range(LANCE, BLANK):
        piece: cython.int = piece_of(side, kind)
        if could_mate(hunt, piece, square) and EMPTY_BOARD_REACH[piece][origin] & SQUARE_BITS[square]:
            move: Move = move_stem(origin, piece) | DEFINES | square
            if mates(hunt, move):
                return move
    return NO_MOVE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mating_step(hunt: cython.pointer[MateHunt], origin: cython.int, square: cython.int) -> Move:
    piece: cython.int = hunt.position.board[origin]
    kind: cython.int = piece & KIND_MASK
    if kind == BLANK:
        return mating_definition(hunt, origin, square)
    move: Move = move_stem(origin, piece + PROMOTED) | PROMOTES | square
    may_promote: cython.bint = (
        kind < GOLD and ZONES[hunt.position.side] & (SQUARE_BITS[origin] | SQUARE_BITS[square]) != 0
    )
    if may_promote and could_mate(hunt, piece + PROMOTED, square) and mates(hunt, move):
        return move
    move = move_stem(origin, piece) | square
    return move if could_mate(hunt, piece, square) and mates(hunt, move) else NO_MOVE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mate_on_squares(hunt: cython.pointer[MateHunt], squares: Bitboard, reachable: Bitboard) -> Move:
    position: cython.pointer[ShogiPosition] = hunt.position
    side: cython.int = position.side
    occupied: Bitboard = occupied_squares(position)
    beside_king: Bitboard = EMPTY_BOARD_REACH[KING][position.kings[side ^ 1]]
    while squares:
        square: cython.int = lowest_square(squares)
        squares &= squares - 1
        move: Move = NO_MOVE if position.board[square] else mating_drop(hunt, square)
        movers: Bitboard = attackers_of(position, side, square, occupied) if reachable & SQUARE_BITS[square] else 0
        movers &= ~SQUARE_BITS[position.kings[side]]
        while movers and not move:
            origin: cython.int = lowest_square(movers)
            movers &= movers - 1
            if not beside_king & SQUARE_BITS[square] or attackers_of(
                position, side, square, occupied ^ SQUARE_BITS[origin]
            ):
                move = mating_step(hunt, origin, square)
        if move:
            return move
    return NO_MOVE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mate_in_one(
    position: cython.pointer[ShogiPosition], influence: cython.pointer[Influence], replies: cython.pointer[Move]
) -> Move:
    """Return a legal move that leaves the enemy none, or NO_MOVE. `replies` has room for MAX_MOVES."""
    side: cython.int = position.side
    king: cython.int = position.kings[side ^ 1]
    ring: Bitboard = EMPTY_BOARD_REACH[KING][king]
    covered: Bitboard = covered_squares(position, influence)
    flights: Bitboard = ring & ~position.sides[side ^ 1] & ~covered
    squares: Bitboard = ring & covered
    if not flights:
        squares |= EMPTY_BOARD_REACH[piece_of(side ^ 1, KNIGHT)][king]
    squares &= ~influence.attacked[side ^ 1] & ~position.sides[side]
    if not squares:
        return NO_MOVE
    hunt = cython.declare(MateHunt)
    hunt.position = position
    hunt.duties = flights | SQUARE_BITS[king]
    hunt.replies = replies
    return mate_on_squares(cython.address(hunt), squares, influence.attacked[side])
