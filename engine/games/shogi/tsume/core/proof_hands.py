"""For which hands of the attacker a settled mating problem has the same result (proof and disproof pieces)."""

from cython import int as i32, pointer

from henka.engine.core.constants import KIND_MASK, NO_SQUARE
from henka.engine.core.native import Move, native_inline
from henka.engine.core.rules.encoding import Tally, count_of, destination_of, landing_piece, one_of, origin_of
from henka.engine.games.shogi.core.legality import check_answers
from henka.engine.games.shogi.core.position import BASE_KINDS, ShogiPosition

from .proof_table import at_least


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
    if not check_answers(position) & ~position.checkers:
        return 0
    return position.hands[position.side ^ 1] & at_least(0, position.hands[position.side])


@native_inline
def hand_without_new_checks(position: pointer[ShogiPosition]) -> Tally:
    """Return the most that the attacker, to move, could hold without having a new kind to drop."""
    return (position.hands[0] + position.hands[1]) & ~at_least(0, position.hands[position.side])
