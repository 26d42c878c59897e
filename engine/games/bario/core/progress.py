"""What moves a game of Bario Shogi forward. Blanks defend so well that both sides are tempted to wait."""

from cython import bint, pointer

from henka.engine.core.native import Bitboard, native_inline
from henka.engine.games.shogi.core.constants import KNIGHT, LANCE, PAWN
from henka.engine.games.shogi.core.position import ShogiPosition


@native_inline
def forward_pieces(position: pointer[ShogiPosition]) -> Bitboard:
    return position.sets[PAWN] | position.sets[LANCE] | position.sets[KNIGHT]


@native_inline
def has_bario_progressed(before: pointer[ShogiPosition], after: pointer[ShogiPosition]) -> bint:
    """Tell whether a move has captured, dropped, taken a tile, or advanced a piece that cannot go back."""
    if before.hands[before.side] != after.hands[before.side] or before.piles[before.side] != after.piles[before.side]:
        return True
    return forward_pieces(before) != forward_pieces(after)
