"""What Bario Shogi adds to the shogi evaluation: the piles, the blanks and control of the next reset."""

import cython

if not cython.compiled:
    from .constants import BISHOP, BLANK, GOLD, KIND_MASK, KING_STEPPERS, KNIGHT, LANCE, ROOK, SILVER
    from .encoding import count_of
    from .influence import Influence
    from .intrinsics import Bitboard, count_squares, lowest_square
    from .shogi_evaluation import evaluate_shogi
    from .shogi_exchange import PIECE_VALUES
    from .shogi_legality import lone_blank
    from .shogi_position import BASE_KINDS, ShogiPosition, blanks_of, doubles_of

# What a tile in the pile adds to a blank. It is a little more than defining it would add, because the tile is not at
# risk there and lends its attacks to every blank.
TILE_VALUES = cython.declare(cython.sint[8], [0, 0, 40, 60, 160, 430, 570, 215])
BEST_TILE_FIRST = cython.declare(cython.sint[6], [ROOK, BISHOP, GOLD, SILVER, KNIGHT, LANCE])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pile_score(position: cython.pointer[ShogiPosition], side: cython.int) -> cython.int:
    blanks: cython.int = count_squares(blanks_of(position, side)) + count_of(position.hands[side], BLANK)
    score: cython.int = 0
    index: cython.int
    for index in range(6):
        kind: cython.int = BEST_TILE_FIRST[index]
        tiles: cython.int = count_of(position.piles[side], kind)
        playable: cython.int = min(tiles, blanks)
        blanks -= playable
        # A tile with no blank for it must wait for a capture or a reset.
        score += TILE_VALUES[kind] * (playable + tiles) // 2
    # A blank with no tile for it only blocks.
    return score - 120 * blanks


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def promotion_surplus(position: cython.pointer[ShogiPosition], side: cython.int) -> cython.int:
    """Return the value of the promotions that a reset would undo."""
    doubles: Bitboard = doubles_of(position, side) & (position.sets[GOLD] | position.sets[KING_STEPPERS])
    surplus: cython.int = 0
    while doubles:
        piece: cython.int = position.board[lowest_square(doubles)]
        doubles &= doubles - 1
        surplus += PIECE_VALUES[piece & KIND_MASK] - PIECE_VALUES[BASE_KINDS[piece]]
    return surplus


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reset_control_score(position: cython.pointer[ShogiPosition], side: cython.int) -> cython.int:
    """Score a side that can reset at will, by defining its last blank."""
    if not lone_blank(position, side) or not position.piles[side]:
        return 0
    return 20 + max(0, promotion_surplus(position, side ^ 1) - promotion_surplus(position, side)) // 2


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evaluate_bario(position: cython.pointer[ShogiPosition], influence: cython.pointer[Influence]) -> cython.int:
    side: cython.int = position.side
    score: cython.int = evaluate_shogi(position, influence)
    score += pile_score(position, side) - pile_score(position, side ^ 1)
    return score + reset_control_score(position, side) - reset_control_score(position, side ^ 1)
