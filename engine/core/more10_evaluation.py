"""The hand-written evaluation of MORE10."""

import cython

if not cython.compiled:
    from .constants import KIND_MASK, MORE10_KING
    from .intrinsics import count_bits, lowest_bit
    from .more10_position import More10Position, more10_destinations


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def more10_value(piece: cython.int) -> cython.int:
    """A King captures everything, but everything captures a King, and it cannot change its type to flee."""
    return 0 if not piece else 340 if piece & KIND_MASK == MORE10_KING else 300


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evaluate_more10_side(position: cython.pointer[More10Position], side: cython.int) -> cython.int:
    score: cython.int = 0
    pieces: cython.int = position.sides[side]
    while pieces:
        square: cython.int = lowest_bit(pieces)
        pieces &= pieces - 1
        reach: cython.int = more10_destinations(position, square) & ~position.sides[side]
        score += more10_value(position.board[square]) + 8 * count_bits(reach)
        score += 12 * count_bits(reach & position.sides[side ^ 1])
    return score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evaluate_more10(position: cython.pointer[More10Position]) -> cython.int:
    lead: cython.int = evaluate_more10_side(position, position.side) - evaluate_more10_side(position, position.side ^ 1)
    # A lead counts for more as the board empties, so the side ahead trades.
    return lead * (20 - count_bits(position.sides[0] | position.sides[1])) // 12
