"""Attack maps: what each side attacks. Both evaluations and the test for a mate in one start from them."""

from cython import address, int as i32, pointer, struct, void

from henka.engine.core.native import Bitboard, count_squares, native, native_inline

from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, slider_attack_map
from .constants import BISHOP, KING, LANCE, ROOK
from .position import ShogiPosition, occupied_squares, step_attack_map

# By side: the squares that its pieces but the king attack, and how many moves its lances, bishops and rooks have.
AttackMaps = struct(attacked=Bitboard[2], moves=i32[3][2])


@native_inline
def slider_moves(position: pointer[ShogiPosition], side: i32, kind: i32, attacked: pointer[Bitboard]) -> i32:
    """Count the moves of one set of sliders and add their attacks to `attacked`. Blanks count once, together."""
    sliders: Bitboard = position.sets[kind] & position.sides[side]
    reach: Bitboard = slider_attack_map(kind, side, sliders, occupied_squares(position))
    attacked[0] |= reach
    return count_squares(reach & ~position.sides[side])


@native_inline
def find_side_attacks(position: pointer[ShogiPosition], side: i32, maps: pointer[AttackMaps]) -> void:
    attacked: Bitboard = step_attack_map(position, side, position.sides[side] & ~SQUARE_BITS[position.kings[side]])
    maps.moves[side][0] = slider_moves(position, side, LANCE, address(attacked))
    maps.moves[side][1] = slider_moves(position, side, BISHOP, address(attacked))
    maps.moves[side][2] = slider_moves(position, side, ROOK, address(attacked))
    maps.attacked[side] = attacked


@native
def find_shogi_attack_maps(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> void:
    find_side_attacks(position, 0, maps)
    find_side_attacks(position, 1, maps)


@native_inline
def covered_squares(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> Bitboard:
    """Return what the side to move attacks, with its king too."""
    return maps.attacked[position.side] | EMPTY_BOARD_REACH[KING][position.kings[position.side]]
