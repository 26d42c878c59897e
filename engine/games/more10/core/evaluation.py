"""The hand-written evaluation of MORE10."""

from cython import int as i32, pointer

from henka.engine.core.constants import KIND_MASK
from henka.engine.core.native import count_bits, lowest_bit, native, native_inline

from .constants import MORE10_KING
from .position import More10Position, more10_destinations


@native_inline
def more10_value(piece: i32) -> i32:
    """A King captures everything, but everything captures a King, and it cannot change its type to flee."""
    return 0 if not piece else 340 if piece & KIND_MASK == MORE10_KING else 300


@native
def evaluate_more10_side(position: pointer[More10Position], side: i32) -> i32:
    score: i32 = 0
    pieces: i32 = position.sides[side]
    while pieces:
        square: i32 = lowest_bit(pieces)
        pieces &= pieces - 1
        reach: i32 = more10_destinations(position, square) & ~position.sides[side]
        score += more10_value(position.board[square]) + 8 * count_bits(reach)
        score += 12 * count_bits(reach & position.sides[side ^ 1])
    return score


@native
def evaluate_more10(position: pointer[More10Position]) -> i32:
    lead: i32 = evaluate_more10_side(position, position.side) - evaluate_more10_side(position, position.side ^ 1)
    # A lead counts for more as the board empties, so the side ahead trades.
    return lead * (20 - count_bits(position.sides[0] | position.sides[1])) // 12
