"""The parts of which every game's positions are spelled, and the `position … moves …` form of a game."""

import re
from typing import NamedTuple

from .core.constants import PIECES
from .errors import InvalidPositionError
from .pieces import Geometry
from .text import quoted

__all__: list[str] = []

EMPTY_TALLY = bytes(PIECES)
MOVE_SHAPE = re.compile(r"([1-9][a-i]|[a-i][1-9]|[A-Za-z][*@])([1-9][a-i]|[a-i][1-9]).?")
# A word with a letter that no field of a position has.
_STRAY_WORD = re.compile(r"(?=.*[acefhijmoqvxyz])[a-z_]{3,}")


class Setup(NamedTuple):
    """A position in the core's numbers. `ply` counts the half-moves played before it."""

    board: bytes
    side: int
    hands: bytes
    piles: bytes
    ply: int


def parse_fen_counters(fields: list[str]) -> tuple[int, list[str]]:
    """Read `- - 0 1`, any of which may be missing. Return the move number and the fields that follow."""
    rest = list(fields)
    for _ in range(2):
        if rest and rest[0] == "-":
            rest.pop(0)
    counters = [rest.pop(0) for _ in range(2) if rest and is_number(rest[0])]
    return parse_move_number(counters[1]) if len(counters) == 2 else 1, rest


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()


def parse_move_number(text: str) -> int:
    if len(text) > 9:
        raise InvalidPositionError(f"the move number {quoted(text)} is too large")
    return max(1, int(text))


def refuse_extra(fields: list[str]) -> None:
    if fields:
        raise InvalidPositionError(f"unexpected field {quoted(fields[0])} in the position")


def parse_side(fields: list[str], letters: str) -> int:
    if len(fields) < 2:
        raise InvalidPositionError("the side to move is missing")
    if fields[1] not in ("b", "w"):
        raise InvalidPositionError(f"the side to move is {quoted(fields[1])}, not b or w")
    return letters.index(fields[1])


def parse_board(game: str, geometry: Geometry, text: str) -> bytes:
    rows = text.split("/")
    if len(rows) != len(geometry.rows):
        raise InvalidPositionError(f"a {game} board has {len(geometry.rows)} ranks, not {len(rows)}")
    board = bytearray(len(geometry.square_names))
    for number, (row, squares) in enumerate(zip(rows, geometry.rows, strict=True), 1):
        pieces: list[int] = []
        for symbol in re.findall(r"\+?.", row[: 4 * len(squares)]):
            if len(symbol) == 1 and symbol in "123456789":
                pieces += [0] * int(symbol)
            elif symbol in geometry.pieces:
                pieces.append(geometry.pieces[symbol])
            else:
                raise InvalidPositionError(f"unknown piece {quoted(symbol)} on the board")
        if len(pieces) != len(squares):
            raise InvalidPositionError(
                f"row {number} of the board, {quoted(row)}, does not have {len(squares)} squares"
            )
        for square, piece in zip(squares, pieces, strict=True):
            board[square] = piece
    return bytes(board)


def write_board(geometry: Geometry, board: bytes) -> str:
    rows = ("".join(geometry.symbols.get(board[square], "1") for square in row) for row in geometry.rows)
    return re.sub("1+", lambda run: str(len(run[0])), "/".join(rows))


def write_fen_tail(setup: Setup) -> str:
    """Return the fields from the side to move to the move number."""
    return f"{'wb'[setup.side]} - - 0 {max(0, setup.ply - setup.side + 1) // 2 + 1}"


def split_position_command(words: list[str]) -> tuple[str, list[str]]:
    """Return the first position and the moves."""
    split = words.index("moves") if "moves" in words else len(words)
    head, moves = words[:split], words[split + 1 :]
    keyword = next((index for index, word in enumerate(head) if word in ("startpos", "sfen", "fen")), None)
    if keyword is None:
        raise ValueError("position needs startpos, sfen or fen")
    fields = head[keyword + 1 :]
    if head[keyword] == "startpos":
        if stray := next(filter(MOVE_SHAPE.fullmatch, fields), None):
            raise ValueError(f"the word moves is missing before {quoted(stray)}")
        return "startpos", moves
    while len(fields) > 2 and len(fields[-1]) < 100 and _STRAY_WORD.fullmatch(fields[-1]):
        fields.pop()
    return " ".join(fields), moves
