"""For which hands of the attacker a settled mating problem has the same result (proof and disproof pieces)."""

import cython

if not cython.compiled:
    from .constants import KIND_MASK, NO_SQUARE
    from .encoding import Tally, count_of, destination_of, landing_piece, one_of, origin_of
    from .intrinsics import Move
    from .proof_table import at_least
    from .shogi_legality import check_answers
    from .shogi_position import BASE_KINDS, ShogiPosition


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hand_before(position: cython.pointer[ShogiPosition], move: Move, hand: Tally) -> Tally:
    """Turn what the attacker holds after a move of its own into what it holds before."""
    if origin_of(move) == NO_SQUARE:
        return hand + one_of(landing_piece(move) & KIND_MASK)
    captured: cython.int = BASE_KINDS[position.board[destination_of(move)]]
    return hand - one_of(captured) if captured and count_of(hand, captured) else hand


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hand_that_denies_blocks(position: cython.pointer[ShogiPosition]) -> Tally:
    """Return what the attacker must hold so that the defender, to move, has no new kind to drop against the check."""
    if not check_answers(position) & ~position.checkers:
        return 0
    return position.hands[position.side ^ 1] & at_least(0, position.hands[position.side])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hand_without_new_checks(position: cython.pointer[ShogiPosition]) -> Tally:
    """Return the most that the attacker, to move, could hold without having a new kind to drop."""
    return (position.hands[0] + position.hands[1]) & ~at_least(0, position.hands[position.side])
