"""Piece values, and static exchange evaluation, for shogi and Bario Shogi."""

import cython

if not cython.compiled:
    from .bitboard import SQUARE_BITS, ZONES
    from .constants import (
        BISHOP,
        BLANK,
        DEFINES,
        GOLD,
        KIND_MASK,
        KNIGHT,
        LANCE,
        NO_SQUARE,
        PAWN,
        PROMOTED,
        PROMOTES,
        ROOK,
        SIDE_SHIFT,
        SILVER,
    )
    from .encoding import destination_of, landing_piece, origin_of
    from .intrinsics import Bitboard, Move, lowest_square
    from .shogi_position import BASE_KINDS, ShogiPosition, attackers_of, occupied_squares

PIECE_VALUES = cython.declare(
    cython.sint[16], [0, 90, 280, 320, 460, 720, 860, 520, 330, 500, 490, 500, 520, 980, 1180, 0]
)
HAND_VALUES = cython.declare(cython.sint[16], [0, 105, 320, 365, 520, 810, 970, 590, 380, 0, 0, 0, 0, 0, 0, 0])
CHEAPEST_FIRST = cython.declare(cython.sint[8], [PAWN, BLANK, LANCE, KNIGHT, SILVER, GOLD, BISHOP, ROOK])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def capture_swing(piece: cython.int) -> cython.int:
    """Return what capturing a piece is worth: one side loses it, and the other gets it in hand."""
    return PIECE_VALUES[piece & KIND_MASK] + HAND_VALUES[BASE_KINDS[piece]]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def shogi_gain(position: cython.pointer[ShogiPosition], move: Move) -> cython.int:
    """Return the material that a move wins at once."""
    gain: cython.int = capture_swing(position.board[destination_of(move)])
    if move & PROMOTES:
        kind: cython.int = landing_piece(move) & KIND_MASK
        gain += PIECE_VALUES[kind] - PIECE_VALUES[kind - PROMOTED]
    return gain


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cheapest_attacker(position: cython.pointer[ShogiPosition], attackers: Bitboard) -> cython.int:
    index: cython.int
    for index in range(8):
        found: Bitboard = attackers & position.sets[CHEAPEST_FIRST[index]]
        if found:
            return lowest_square(found)
    return lowest_square(attackers)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def shogi_exchange_reaches(position: cython.pointer[ShogiPosition], move: Move, threshold: cython.int) -> cython.bint:
    """Tell whether a move wins at least `threshold` once both sides have recaptured as they please."""
    square: cython.int = destination_of(move)
    # Always for the mover: the material won so far, less the threshold.
    balance: cython.int = shogi_gain(position, move) - threshold
    at_stake: cython.int = capture_swing(landing_piece(move))
    occupied: Bitboard = occupied_squares(position) & ~SQUARE_BITS[origin_of(move)]
    side: cython.int = position.side
    while True:
        side ^= 1
        movers_turn: cython.bint = side == position.side
        content: cython.bint = (balance >= 0) == movers_turn
        recaptured: cython.int = balance + at_stake if movers_turn else balance - at_stake
        if content or (recaptured >= 0) != movers_turn:
            return balance >= 0
        attackers: Bitboard = attackers_of(position, side, square, occupied)
        if not attackers:
            return balance >= 0
        attacker: cython.int = cheapest_attacker(position, attackers)
        occupied ^= SQUARE_BITS[attacker]
        if attacker == position.kings[side]:
            return (balance if attackers_of(position, side ^ 1, square, occupied) else recaptured) >= 0
        balance = recaptured
        at_stake = capture_swing(position.board[attacker])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def declines_promotion(move: Move) -> cython.bint:
    """Tell whether a pawn, bishop or rook stays unpromoted, which helps only to avoid a pawn-drop mate."""
    piece: cython.int = landing_piece(move)
    kind: cython.int = piece & KIND_MASK
    if (kind != PAWN and not BISHOP <= kind <= ROOK) or origin_of(move) == NO_SQUARE or move & DEFINES:
        return False
    return (SQUARE_BITS[origin_of(move)] | SQUARE_BITS[destination_of(move)]) & ZONES[piece >> SIDE_SHIFT] != 0
