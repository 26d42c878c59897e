"""Piece values, and static exchange evaluation, for shogi and Bario Shogi."""

from cython import bint, declare, int as i32, pointer

from henka.engine.core.constants import DEFINES, KIND_MASK, NO_SQUARE, PROMOTED, PROMOTES, SIDE_SHIFT
from henka.engine.core.native import Bitboard, Move, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import destination_of, landing_piece, origin_of

from .bitboard import SQUARE_BITS, ZONES
from .constants import BISHOP, BLANK, GOLD, KNIGHT, LANCE, PAWN, ROOK, SILVER
from .position import BASE_KINDS, ShogiPosition, attackers_of, occupied_squares

PIECE_VALUES = declare(i32[16], [0, 90, 280, 320, 460, 720, 860, 520, 330, 500, 490, 500, 520, 980, 1180, 0])
HAND_VALUES = declare(i32[16], [0, 105, 320, 365, 520, 810, 970, 590, 380, 0, 0, 0, 0, 0, 0, 0])
CHEAPEST_FIRST = declare(i32[8], [PAWN, BLANK, LANCE, KNIGHT, SILVER, GOLD, BISHOP, ROOK])


@native_inline
def capture_swing(piece: i32) -> i32:
    """Return what capturing a piece is worth: one side loses it, and the other gets it in hand."""
    return PIECE_VALUES[piece & KIND_MASK] + HAND_VALUES[BASE_KINDS[piece]]


@native_inline
def shogi_gain(position: pointer[ShogiPosition], move: Move) -> i32:
    """Return the material that a move wins at once."""
    gain: i32 = capture_swing(position.board[destination_of(move)])
    if move & PROMOTES:
        kind: i32 = landing_piece(move) & KIND_MASK
        gain += PIECE_VALUES[kind] - PIECE_VALUES[kind - PROMOTED]
    return gain


@native_inline
def cheapest_attacker(position: pointer[ShogiPosition], attackers: Bitboard) -> i32:
    index: i32
    for index in range(8):
        found: Bitboard = attackers & position.sets[CHEAPEST_FIRST[index]]
        if found:
            return lowest_square(found)
    return lowest_square(attackers)


@native
def shogi_see_at_least(position: pointer[ShogiPosition], move: Move, threshold: i32) -> bint:
    """Tell whether a move wins at least `threshold` once both sides have recaptured as they please."""
    square: i32 = destination_of(move)
    # Always for the mover: the material won so far, less the threshold.
    balance: i32 = shogi_gain(position, move) - threshold
    at_stake: i32 = capture_swing(landing_piece(move))
    occupied: Bitboard = occupied_squares(position) & ~SQUARE_BITS[origin_of(move)]
    side: i32 = position.side
    while True:
        side ^= 1
        movers_turn: bint = side == position.side
        content: bint = (balance >= 0) == movers_turn
        recaptured: i32 = balance + at_stake if movers_turn else balance - at_stake
        if content or (recaptured >= 0) != movers_turn:
            return balance >= 0
        attackers: Bitboard = attackers_of(position, side, square, occupied)
        if not attackers:
            return balance >= 0
        attacker: i32 = cheapest_attacker(position, attackers)
        occupied ^= SQUARE_BITS[attacker]
        if attacker == position.kings[side]:
            return (balance if attackers_of(position, side ^ 1, square, occupied) else recaptured) >= 0
        balance = recaptured
        at_stake = capture_swing(position.board[attacker])


@native_inline
def declines_promotion(move: Move) -> bint:
    """Tell whether a pawn, bishop or rook stays unpromoted, which helps only to avoid a pawn-drop mate."""
    piece: i32 = landing_piece(move)
    kind: i32 = piece & KIND_MASK
    if (kind != PAWN and not BISHOP <= kind <= ROOK) or origin_of(move) == NO_SQUARE or move & DEFINES:
        return False
    return (SQUARE_BITS[origin_of(move)] | SQUARE_BITS[destination_of(move)]) & ZONES[piece >> SIDE_SHIFT] != 0
