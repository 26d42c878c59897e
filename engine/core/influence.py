"""What each side attacks. Both evaluations and the test for a mate in one start from it."""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, slider_attack_map
    from .constants import BISHOP, KING, LANCE, ROOK
    from .intrinsics import Bitboard, count_squares
    from .shogi_position import ShogiPosition, occupied_squares, step_attack_map

# By side: the squares that its pieces but the king attack, and how many moves its lances, bishops and rooks have.
Influence = cython.struct(attacked=Bitboard[2], moves=cython.sint[3][2])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slider_moves(
    position: cython.pointer[ShogiPosition], side: cython.int, kind: cython.int, attacked: cython.pointer[Bitboard]
) -> cython.int:
    """Count the moves of one set of sliders and add their attacks to `attacked`. Blanks count once, together."""
    sliders: Bitboard = position.sets[kind] & position.sides[side]
    reach: Bitboard = slider_attack_map(kind, side, sliders, occupied_squares(position))
    attacked[0] |= reach
    return count_squares(reach & ~position.sides[side])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def survey_side(
    position: cython.pointer[ShogiPosition], side: cython.int, influence: cython.pointer[Influence]
) -> cython.void:
    attacked: Bitboard = step_attack_map(position, side, position.sides[side] & ~SQUARE_BITS[position.kings[side]])
    influence.moves[side][0] = slider_moves(position, side, LANCE, cython.address(attacked))
    influence.moves[side][1] = slider_moves(position, side, BISHOP, cython.address(attacked))
    influence.moves[side][2] = slider_moves(position, side, ROOK, cython.address(attacked))
    influence.attacked[side] = attacked


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def survey(position: cython.pointer[ShogiPosition], influence: cython.pointer[Influence]) -> cython.void:
    survey_side(position, 0, influence)
    survey_side(position, 1, influence)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def covered_squares(position: cython.pointer[ShogiPosition], influence: cython.pointer[Influence]) -> Bitboard:
    """Return what the side to move attacks, with its king too."""
    return influence.attacked[position.side] | EMPTY_BOARD_REACH[KING][position.kings[position.side]]
