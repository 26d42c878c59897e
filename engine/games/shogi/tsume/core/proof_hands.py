"""For which hands of the attacker a solved position has the same result (proof and disproof pieces)."""

from cython import bint, cast, int as i32, pointer

from henka.engine.core.constants import KIND_MASK, NO_SQUARE
from henka.engine.core.native import Bitboard, Move, native_inline
from henka.engine.core.rules.encoding import Tally, count_of, destination_of, landing_piece, one_of, origin_of
from henka.engine.games.shogi.core.bitboard import files_without
from henka.engine.games.shogi.core.constants import KNIGHT, LANCE, PAWN
from henka.engine.games.shogi.core.legality import check_answers
from henka.engine.games.shogi.core.position import BASE_KINDS, REVERSE_ATTACKS, ShogiPosition, occupied_squares


@native_inline
def at_least(tally: Tally, other: Tally) -> Tally:
    """Return a mask of the kinds of which `tally` has at least as many as `other`."""
    guards: Tally = cast(Tally, 0x8080808080808080)
    flags: Tally = ((tally | guards) - other) & guards
    return flags | (flags - (flags >> 7))


@native_inline
def covers(tally: Tally, other: Tally) -> bint:
    guards: Tally = cast(Tally, 0x8080808080808080)
    return ((tally | guards) - other) & guards == guards


@native_inline
def most_of_each(tally: Tally, other: Tally) -> Tally:
    return other ^ (tally ^ other) & at_least(tally, other)


@native_inline
def least_of_each(tally: Tally, other: Tally) -> Tally:
    return tally ^ (tally ^ other) & at_least(tally, other)


@native_inline
def both_hands(position: pointer[ShogiPosition]) -> Tally:
    return position.hands[0] + position.hands[1]


@native_inline
def hand_before(position: pointer[ShogiPosition], move: Move, hand: Tally) -> Tally:
    """Turn what the attacker holds after a move of its own into what it holds before."""
    if origin_of(move) == NO_SQUARE:
        return hand + one_of(landing_piece(move) & KIND_MASK)
    captured: i32 = BASE_KINDS[position.board[destination_of(move)]]
    return hand - one_of(captured) if captured and count_of(hand, captured) else hand


@native_inline
def hand_that_denies_blocks(position: pointer[ShogiPosition]) -> Tally:
    """Return what the attacker must hold so that the defender, to move, has no new kind to drop against the check."""
    gaps: Bitboard = check_answers(position) & ~position.checkers
    if not gaps:
        return 0
    side: i32 = position.side
    hand: Tally = position.hands[side ^ 1] & at_least(0, position.hands[side])
    if not gaps & files_without(position.sets[PAWN] & position.sides[side]):
        hand &= ~(255 * one_of(PAWN))
    return hand


@native_inline
def hand_without_new_checks(position: pointer[ShogiPosition]) -> Tally:
    """Return the most that the attacker, to move, could hold without having a new kind to drop with check."""
    side: i32 = position.side
    lacking: Tally = at_least(0, position.hands[side])
    king: i32 = position.kings[side ^ 1]
    vacant: Bitboard = ~occupied_squares(position)
    open_files: Bitboard = files_without(position.sets[PAWN] & position.sides[side])
    if not REVERSE_ATTACKS[side][king][PAWN] & vacant & open_files:
        lacking &= ~(255 * one_of(PAWN))
    # In Bario a dropped tile may go straight to the pile, and give check through a blank elsewhere.
    if not position.is_bario:
        if not REVERSE_ATTACKS[side][king][PAWN] & vacant:
            lacking &= ~(255 * one_of(LANCE))
        if not REVERSE_ATTACKS[side][king][KNIGHT] & vacant:
            lacking &= ~(255 * one_of(KNIGHT))
    return both_hands(position) & ~lacking
