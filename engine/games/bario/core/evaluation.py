"""What Bario Shogi adds to the shogi evaluation: the piles, the blanks and control of the next reset."""

from cython import declare, int as i32, pointer

from henka.engine.core.constants import KIND_MASK
from henka.engine.core.native import Bitboard, count_squares, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import count_of
from henka.engine.games.shogi.core.attack_maps import AttackMaps
from henka.engine.games.shogi.core.constants import BISHOP, BLANK, GOLD, KING_STEPPERS, KNIGHT, LANCE, ROOK, SILVER
from henka.engine.games.shogi.core.evaluation import evaluate_shogi
from henka.engine.games.shogi.core.legality import lone_blank
from henka.engine.games.shogi.core.position import BASE_KINDS, ShogiPosition, blanks_of, doubles_of
from henka.engine.games.shogi.core.see import PIECE_VALUES

# What a tile in the pile adds to a blank. It is a little more than defining it would add, because the tile is not at
# risk there and lends its attacks to every blank.
TILE_VALUES = declare(i32[8], [0, 0, 40, 60, 160, 430, 570, 215])
BEST_TILE_FIRST = declare(i32[6], [ROOK, BISHOP, GOLD, SILVER, KNIGHT, LANCE])


@native_inline
def pile_score(position: pointer[ShogiPosition], side: i32) -> i32:
    blanks: i32 = count_squares(blanks_of(position, side)) + count_of(position.hands[side], BLANK)
    score: i32 = 0
    index: i32
    for index in range(6):
        kind: i32 = BEST_TILE_FIRST[index]
        tiles: i32 = count_of(position.piles[side], kind)
        playable: i32 = min(tiles, blanks)
        blanks -= playable
        # A tile with no blank for it must wait for a capture or a reset.
        score += TILE_VALUES[kind] * (playable + tiles) // 2
    # A blank with no tile for it only blocks.
    return score - 120 * blanks


@native_inline
def promotion_surplus(position: pointer[ShogiPosition], side: i32) -> i32:
    """Return the value of the promotions that a reset would undo."""
    doubles: Bitboard = doubles_of(position, side) & (position.sets[GOLD] | position.sets[KING_STEPPERS])
    surplus: i32 = 0
    while doubles:
        piece: i32 = position.board[lowest_square(doubles)]
        doubles &= doubles - 1
        surplus += PIECE_VALUES[piece & KIND_MASK] - PIECE_VALUES[BASE_KINDS[piece]]
    return surplus


@native_inline
def reset_control_score(position: pointer[ShogiPosition], side: i32) -> i32:
    """Score a side that can reset at will, by defining its last blank."""
    if not lone_blank(position, side) or not position.piles[side]:
        return 0
    return 20 + max(0, promotion_surplus(position, side ^ 1) - promotion_surplus(position, side)) // 2


@native
def evaluate_bario(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> i32:
    side: i32 = position.side
    score: i32 = evaluate_shogi(position, maps)
    score += pile_score(position, side) - pile_score(position, side ^ 1)
    return score + reset_control_score(position, side) - reset_control_score(position, side ^ 1)
