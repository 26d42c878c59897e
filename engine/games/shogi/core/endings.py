"""The ways other than mate in which the shogi games end: repetition and declaration."""

from cython import bint, int as i32, pointer

from henka.engine.core.constants import DRAWN, LOST, WON
from henka.engine.core.native import Bitboard, count_squares, native, native_inline
from henka.engine.core.rules.encoding import count_of
from henka.engine.core.rules.key_history import KeyHistory

from .bitboard import SQUARE_BITS, ZONES, has_square
from .constants import BISHOP, BLANK, PAWN, ROOK
from .position import ShogiPosition


@native
def judge_shogi_cycle(keys: pointer[KeyHistory], occurrences: i32) -> i32:
    """A cycle is a draw, unless every move of one side gave check."""
    last: i32 = keys.length - 1
    first: i32 = last
    _: i32
    for _ in range(occurrences - 1):
        first = keys.entries[first].previous
    moves_each: i32 = (last - first) // 2
    if keys.entries[last].checks >= moves_each:
        return WON
    return LOST if keys.entries[last - 1].checks >= moves_each else DRAWN


@native_inline
def may_declare_shogi(position: pointer[ShogiPosition], bonus: i32) -> bint:
    """Apply the 27-point rule. Each other rule is that one with a `bonus` for the side to move."""
    return has_square(ZONES + position.side, position.kings[position.side]) and has_entered_enough(position, bonus)


@native
def has_entered_enough(position: pointer[ShogiPosition], bonus: i32) -> bint:
    side: i32 = position.side
    entered: Bitboard = position.sides[side] & ZONES[side] & ~SQUARE_BITS[position.kings[side]]
    if position.checkers or count_squares(entered) < 10:
        return False
    majors: Bitboard = entered & (position.sets[ROOK] | position.sets[BISHOP]) & ~position.sets[BLANK]
    points: i32 = count_squares(entered) + 4 * count_squares(majors)
    kind: i32
    for kind in range(PAWN, BLANK + 1):
        points += count_of(position.hands[side], kind) * (5 if BISHOP <= kind <= ROOK else 1)
    return points + bonus >= 28 - side
