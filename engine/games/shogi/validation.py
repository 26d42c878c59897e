"""Refuses, by cause, a position of the shogi games that cannot occur."""

from ...core.constants import SECOND_SIDE
from ...errors import InvalidPositionError
from ...notation import Setup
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
_FULL_SET = {"R": 2, "B": 2, "G": 4, "S": 4, "N": 4, "L": 4, "P": 18}
_DEAD_RANKS = {"P": 1, "L": 1, "N": 2}
_FORMS = {
    kind: [piece for symbol, piece in GEOMETRY.pieces.items() if symbol[-1].upper() == kind] for kind in "RBGSNLPU"
}


def count_on_board(setup: Setup, kind: str) -> int:
    """Count both sides' pieces of a kind, promoted or not."""
    return sum(map(setup.board.count, _FORMS[kind]))


def count_in_play(setup: Setup, kind: str) -> int:
    return count_on_board(setup, kind) + _count_held(setup.hands, kind)


def _count_held(tally: bytes, kind: str) -> int:
    return tally[GEOMETRY.pieces[kind]] + tally[GEOMETRY.pieces[kind.lower()]]


def missing_points(setup: Setup) -> int:
    """Count, as a declaration does, the pieces of the full set that the game lacks. A tile is no piece by itself."""
    pieces = sum(count_in_play(setup, kind) for kind in _FORMS)
    majors = sum(count_in_play(setup, kind) + _count_held(setup.piles, kind) for kind in "RB")
    return sum(_FULL_SET.values()) - pieces + 4 * (_FULL_SET["R"] + _FULL_SET["B"] - majors)


def check_shogi_pieces(setup: Setup) -> None:
    for side in Side:
        if setup.board.count(_piece(side, "K")) > 1:
            raise InvalidPositionError(f"two kings of {player_name(side)}")
    for kind, most in _FULL_SET.items():
        if (count := count_in_play(setup, kind) + _count_held(setup.piles, kind)) > most:
            raise InvalidPositionError(f"too many {PIECE_NAMES[kind]}s: {count}, and a set has {most}")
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
