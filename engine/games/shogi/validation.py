"""Refuses, by cause, a position of the shogi games that cannot occur."""

import operator

from ...core import count_base_kinds
from ...core.constants import SECOND_SIDE
from ...errors import InvalidPositionError
from ...notation import EMPTY_TALLY, Setup
from ...pieces import Side, player_name
from .notation import GEOMETRY, USI_SQUARE_NAMES

PIECE_NAMES = {
    "K": "king",
    "R": "rook",
    "+R": "dragon",
    "B": "bishop",
    "+B": "horse",
    "G": "gold",
    "S": "silver",
    "+S": "promoted silver",
    "N": "knight",
    "+N": "promoted knight",
    "L": "lance",
    "+L": "promoted lance",
    "P": "pawn",
    "+P": "promoted pawn",
}
# In the core's order.
_FULL_SET = {"P": 18, "L": 4, "N": 4, "S": 4, "B": 2, "R": 2, "G": 4}
_DEAD_RANKS = {"P": 1, "L": 1, "N": 2}
_KINDS = [*_FULL_SET, "U"]


def count_pieces(board: bytes, hands: bytes = EMPTY_TALLY, piles: bytes = EMPTY_TALLY) -> dict[str, int]:
    """Count both sides' pieces of each kind but the king, promoted or not."""
    return dict(zip(_KINDS, count_base_kinds(board, hands, piles), strict=True))


def missing_points(setup: Setup) -> int:
    """Count, as a declaration does, the pieces of the full set that the game lacks. A tile is no piece by itself."""
    pieces = sum(count_pieces(setup.board, setup.hands).values())
    with_tiles = count_pieces(setup.board, setup.hands, setup.piles)
    return sum(_FULL_SET.values()) - pieces + 4 * sum(_FULL_SET[kind] - with_tiles[kind] for kind in "RB")


def check_set(setup: Setup) -> None:
    counts = count_base_kinds(setup.board, setup.hands, setup.piles)
    if any(map(operator.gt, counts, _FULL_SET.values())):
        kind, count = next(each for each in zip(_FULL_SET, counts, strict=False) if each[1] > _FULL_SET[each[0]])
        raise InvalidPositionError(f"too many {PIECE_NAMES[kind]}s: {count}, and a set has {_FULL_SET[kind]}")


def check_placement(setup: Setup) -> None:
    for side in Side:
        if setup.board.count(_piece(side, "K")) > 1:
            raise InvalidPositionError(f"two kings of {player_name(side)}")
    for side in Side:
        _check_squares(setup.board, side)


def _piece(side: Side, kind: str) -> int:
    return GEOMETRY.pieces[kind] + side * SECOND_SIDE


def _check_squares(board: bytes, side: Side) -> None:
    for kind, dead_ranks in _DEAD_RANKS.items():
        for rank in range(9 - dead_ranks, 9) if side else range(dead_ranks):
            if (file := board[rank::9].find(_piece(side, kind))) >= 0:
                where = f"{USI_SQUARE_NAMES[9 * file + rank]} ({GEOMETRY.square_names[9 * file + rank]})"
                raise InvalidPositionError(f"dead piece: the {PIECE_NAMES[kind]} on {where} could never move")
    pawn = _piece(side, "P")
    for file in range(9):
        if board.count(pawn, 9 * file, 9 * file + 9) > 1:
            raise InvalidPositionError(f"two pawns of {player_name(side)} on file {file + 1} ({'ihgfedcba'[file]})")
