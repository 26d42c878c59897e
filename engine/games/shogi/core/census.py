"""Counts the pieces of a position that has not been loaded yet."""

from cython import declare, int as i32, pointer, sizeof, uchar as u8

from henka.engine.core.constants import KIND_MASK, PIECES, SQUARES
from henka.engine.core.native import memset
from henka.engine.core.native.memory import require

from .constants import BLANK, PAWN
from .position import BASE_KINDS


def count_base_kinds(board: bytes, hands: bytes, piles: bytes) -> list[int]:
    """Return how many there are of each kind from PAWN to BLANK, of both sides and promoted or not."""
    require(len(board) == SQUARES and len(hands) == PIECES and len(piles) == PIECES, "wrong board or tally size")
    pieces: pointer[u8] = board
    in_hand: pointer[u8] = hands
    in_pile: pointer[u8] = piles
    counts = declare(i32[KIND_MASK + 1])
    memset(counts, 0, sizeof(counts))
    index: i32
    for index in range(SQUARES):
        counts[BASE_KINDS[pieces[index] % PIECES]] += 1
    for index in range(PIECES):
        counts[BASE_KINDS[index]] += in_hand[index] + in_pile[index]
    return [counts[index] for index in range(PAWN, BLANK + 1)]
