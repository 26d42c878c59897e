"""Attack maps: what each side attacks. Both evaluations and the test for a mate in one start from them."""

from cython import int as i32, pointer, struct, void

from henka.engine.core.native import Bitboard, count_squares, native, native_inline

from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, WHOLE_BOARD, advance, slider_attack_map
from .constants import BISHOP, GOLD, KING, KING_STEPPERS, KNIGHT, LANCE, PAWN, ROOK, SILVER
from .position import ShogiPosition, occupied_squares

# By side: the squares that its pieces but the king attack, attack twice, and attack by a step or a leap. Then the
# reach of its lances, bishops and rooks, and how many moves those have. Blanks count once, together.
AttackMaps = struct(attacked=Bitboard[2], twice=Bitboard[2], steps=Bitboard[2], reach=Bitboard[3][2], moves=i32[3][2])


@native_inline
def add_attacks(maps: pointer[AttackMaps], side: i32, squares: Bitboard) -> void:
    maps.twice[side] |= maps.attacked[side] & squares
    maps.attacked[side] |= squares


@native_inline
def add_attacks_beside(maps: pointer[AttackMaps], side: i32, squares: Bitboard) -> void:
    add_attacks(maps, side, squares << 9 & WHOLE_BOARD)
    add_attacks(maps, side, squares >> 9)


@native_inline
def find_steps(position: pointer[ShogiPosition], side: i32, maps: pointer[AttackMaps]) -> void:
    """Leave out the steps that a piece can also make by sliding, so that they do not count twice."""
    pieces: Bitboard = position.sides[side] & ~SQUARE_BITS[position.kings[side]]
    like_gold: Bitboard = pieces & (position.sets[GOLD] | position.sets[KING_STEPPERS])
    like_silver: Bitboard = pieces & (position.sets[SILVER] | position.sets[KING_STEPPERS])
    forward: Bitboard = like_gold | like_silver | pieces & position.sets[PAWN]
    maps.attacked[side] = advance(side, forward & ~position.sets[ROOK] & ~position.sets[LANCE])
    maps.twice[side] = 0
    add_attacks(maps, side, advance(side ^ 1, like_gold & ~position.sets[ROOK]))
    add_attacks_beside(maps, side, like_gold & ~position.sets[ROOK])
    add_attacks_beside(maps, side, advance(side, (like_gold | like_silver) & ~position.sets[BISHOP]))
    add_attacks_beside(maps, side, advance(side ^ 1, like_silver & ~position.sets[BISHOP]))
    add_attacks_beside(maps, side, advance(side, advance(side, pieces & position.sets[KNIGHT])))
    maps.steps[side] = maps.attacked[side]


@native_inline
def find_slides(position: pointer[ShogiPosition], side: i32, kind: i32, index: i32, maps: pointer[AttackMaps]) -> void:
    sliders: Bitboard = position.sets[kind] & position.sides[side]
    maps.reach[side][index] = slider_attack_map(kind, side, sliders, occupied_squares(position))
    maps.moves[side][index] = count_squares(maps.reach[side][index] & ~position.sides[side])


@native_inline
def find_side_attacks(position: pointer[ShogiPosition], side: i32, maps: pointer[AttackMaps]) -> void:
    find_steps(position, side, maps)
    find_slides(position, side, LANCE, 0, maps)
    find_slides(position, side, BISHOP, 1, maps)
    find_slides(position, side, ROOK, 2, maps)
    add_attacks(maps, side, maps.reach[side][1])
    add_attacks(maps, side, maps.reach[side][0] | maps.reach[side][2])


@native
def find_shogi_attack_maps(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> void:
    find_side_attacks(position, 0, maps)
    find_side_attacks(position, 1, maps)


@native_inline
def covered_squares(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> Bitboard:
    """Return what the side to move attacks, with its king too."""
    return maps.attacked[position.side] | EMPTY_BOARD_REACH[KING][position.kings[position.side]]
