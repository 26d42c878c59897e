"""Refuses, by cause, a position that cannot occur."""

from collections import Counter

from .core import Game
from .core.constants import BARIO, MORE10, SIDE_SHIFT
from .errors import InvalidPositionError
from .notation import Setup
from .pieces import SHOGI_GEOMETRY, USI_SQUARE_NAMES, Piece, Side
from .variants import Rules

__all__: list[str] = []

_FULL_SET = {"R": 2, "B": 2, "G": 4, "S": 4, "N": 4, "L": 4, "P": 18}
_NAMES = {"R": "rook", "B": "bishop", "G": "gold", "S": "silver", "N": "knight", "L": "lance", "P": "pawn"}
_DEAD_RANKS = {"P": 1, "L": 1, "N": 2}
_MOST_BLANKS = 20


def load_game(rules: Rules, setup: Setup) -> Game:
    if rules.number == MORE10:
        _check_more10(setup)
    else:
        _check_shogi(rules, setup)
    try:
        game: Game = Game(rules.number, setup.board, setup.side, setup.hands, setup.piles)
    except ValueError as fault:
        # Only the core can tell that the side not to move is in check.
        raise InvalidPositionError(str(fault)) from None
    return game


def _player(side: Side) -> str:
    return f"the {side.name.lower()} player"


def _check_more10(setup: Setup) -> None:
    counts = Counter(Side(piece >> SIDE_SHIFT) for piece in setup.board if piece)
    if not counts:
        raise InvalidPositionError("the board is empty")
    for side, count in counts.items():
        if count > 4:
            raise InvalidPositionError(f"too many pieces: {_player(side)} has {count}, and a side has at most 4")


def _check_shogi(rules: Rules, setup: Setup) -> None:
    on_board = {square: SHOGI_GEOMETRY.piece(piece) for square, piece in enumerate(setup.board) if piece}
    in_play = Counter(piece.kind[-1] for piece in on_board.values()) + _kinds_in(setup.hands)
    for side in Side:
        if sum(piece == (side, "K") for piece in on_board.values()) > 1:
            raise InvalidPositionError(f"two kings of {_player(side)}")
    for kind, count in (in_play + _kinds_in(setup.piles)).items():
        if count > _FULL_SET.get(kind, count):
            raise InvalidPositionError(f"too many {_NAMES[kind]}s: {count}, and a set has {_FULL_SET[kind]}")
    _check_squares(on_board)
    if rules.number == BARIO:
        _check_blanks(list(on_board.values()), in_play)
    elif in_play["U"]:
        raise InvalidPositionError("shogi has no blanks (U): is this a Bario position?")


def _kinds_in(tally: bytes) -> Counter[str]:
    return Counter(SHOGI_GEOMETRY.piece(piece).kind for piece, count in enumerate(tally) for _ in range(count))


def _check_squares(on_board: dict[int, Piece]) -> None:
    pawn_files: set[tuple[Side, int]] = set()
    for square, (side, kind) in on_board.items():
        file, rank = divmod(square, 9)
        if (8 - rank if side else rank) < _DEAD_RANKS.get(kind, 0):
            where = f"{USI_SQUARE_NAMES[square]} ({SHOGI_GEOMETRY.square_names[square]})"
            raise InvalidPositionError(f"dead piece: the {_NAMES[kind]} on {where} could never move")
        if kind == "P":
            if (side, file) in pawn_files:
                raise InvalidPositionError(f"two pawns of {_player(side)} on file {file + 1} ({'ihgfedcba'[file]})")
            pawn_files.add((side, file))


def _check_blanks(on_board: list[Piece], in_play: Counter[str]) -> None:
    blanks = sum(in_play[kind] for kind in "URBGSNL")
    if blanks > _MOST_BLANKS:
        raise InvalidPositionError(f"too many blanks: {blanks} with those under doubles, and a set has {_MOST_BLANKS}")
    if any(piece.kind[-1] in "RBGSNL" for piece in on_board):
        for side in Side:
            if (side, "U") not in on_board:
                raise InvalidPositionError(f"a double is on the board while {_player(side)} has no blank there")
