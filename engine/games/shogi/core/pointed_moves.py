"""The quiet moves that are worth listing near the leaves, where most drops and defining moves are never played."""

from cython import declare, int as i32, pointer

from henka.engine.core.constants import KIND_MASK, NO_SQUARE, PROMOTED
from henka.engine.core.native import Bitboard, Move, native
from henka.engine.core.rules.encoding import count_of, destination_of, landing_piece, move_stem, piece_of

from .bitboard import LIVING_SQUARES, SQUARE_BITS, WHOLE_BOARD, ZONES
from .checks import add_moves_toward
from .constants import BISHOP, BLANK, LANCE, PAWN, ROOK
from .legality import pawn_drop_squares
from .movegen import add_king_moves, add_many
from .policy_context import PolicyContext, surroundings
from .position import ShogiPosition, blanks_of, occupied_squares


@native
def generate_pointed_shogi_moves(
    position: pointer[ShogiPosition], context: pointer[PolicyContext], moves: pointer[Move], countermove: Move
) -> i32:
    """Write the quiet moves, but a drop or a defining move only if it has a point. The mover is not in check.

    It has one if it checks, or if the piece is safe and threatens, defends or comes near the enemy king. A drop may
    also shelter its own king. Pawns and blanks are dropped anywhere. No move may cause a reset.
    """
    side: i32 = position.side
    vacant: Bitboard = WHOLE_BOARD & ~occupied_squares(position)
    safe: Bitboard = vacant & ~context.undefended
    blanks: Bitboard = blanks_of(position, side)
    wanted = declare(Bitboard[16])
    kind: i32
    for kind in range(16):
        wanted[kind] = vacant
    out: pointer[Move] = add_king_moves(position, moves, side, vacant)
    out = add_moves_toward(position, out, position.sides[side] & ~blanks, wanted)
    for kind in range(LANCE, BLANK):
        squares: Bitboard = context.minor_threats[kind] | context.major_threats[kind] | context.defences[kind]
        squares |= surroundings(position.kings[side ^ 1]) | (ZONES[side] if BISHOP <= kind <= ROOK else 0)
        wanted[kind] = squares & safe | context.checks[kind] & vacant
        wanted[kind + PROMOTED] = 0
    wanted[landing_piece(countermove) & KIND_MASK] |= SQUARE_BITS[destination_of(countermove)] & vacant
    if blanks:
        out = add_moves_toward(position, out, blanks, wanted)
    wanted[PAWN] = pawn_drop_squares(position, side, vacant) if count_of(position.hands[side], PAWN) else 0
    shelter: Bitboard = surroundings(position.kings[side]) & safe
    for kind in range(PAWN, BLANK + 1):
        if count_of(position.hands[side], kind):
            piece: i32 = piece_of(side, kind)
            squares = wanted[kind] if kind == PAWN else (wanted[kind] | shelter) & LIVING_SQUARES[piece]
            out = add_many(out, move_stem(NO_SQUARE, piece), 1, squares)
    return out - moves
