"""Reads and writes positions as SFEN and FEN. Whether a position can occur is for validation.py to say."""

import re
from typing import NamedTuple

from .core.constants import BARIO, MORE10, PIECES, SHOGI
from .errors import InvalidPositionError, quoted
from .pieces import HAND_ORDER, SHOGI_GEOMETRY, Geometry
from .variants import BARIO_START_BOARD, FULL_PILES, Rules

__all__: list[str] = []

_EMPTY_TALLY = bytes(PIECES)
_TALLY_ORDER = HAND_ORDER + HAND_ORDER.lower()


class Setup(NamedTuple):
    """A position in the core's numbers. `ply` counts the half-moves played before it."""

    board: bytes
    side: int
    hands: bytes
    piles: bytes
    ply: int


def parse_position(rules: Rules, text: str) -> Setup:
    fields = text.replace("\ufeff", " ").split()
    if not fields:
        raise InvalidPositionError("the position is empty")
    if fields == ["startpos"]:
        fields = rules.start.split()
    if rules.number == MORE10:
        return _parse_more10(rules, fields)
    return _parse_fen(rules, fields) if "[" in fields[0] else _parse_sfen(rules, fields)


def _parse_more10(rules: Rules, fields: list[str]) -> Setup:
    board = _parse_board(rules, fields[0])
    side = _parse_side(fields, "wb")
    move_number, extra = _parse_fen_counters(fields[2:])
    _refuse_extra(extra)
    return Setup(board, side, _EMPTY_TALLY, _EMPTY_TALLY, 2 * (move_number - 1) + side)


def _parse_sfen(rules: Rules, fields: list[str]) -> Setup:
    board = _parse_board(rules, fields[0])
    side = _parse_side(fields, "bw")
    if len(fields) < 3:
        raise InvalidPositionError("the hands field is missing")
    hands = _parse_tally(fields[2], "hands", HAND_ORDER)
    rest = fields[3:]
    move_number = _parse_move_number(rest.pop(0)) if rest and _is_number(rest[0]) else 1
    return Setup(board, side, hands, _parse_piles(rules, fields[0], rest), move_number - 1)


def _parse_fen(rules: Rules, fields: list[str]) -> Setup:
    board_text, _, hands_text = fields[0].partition("[")
    board = _parse_board(rules, board_text)
    if not hands_text.endswith("]"):
        raise InvalidPositionError("the hands lack their closing bracket")
    hands = _parse_tally(hands_text[:-1] or "-", "hands", HAND_ORDER)
    side = _parse_side(fields, "wb")
    move_number, rest = _parse_fen_counters(fields[2:])
    return Setup(board, side, hands, _parse_piles(rules, board_text, rest), 2 * (move_number - 1) + side)


def _parse_fen_counters(fields: list[str]) -> tuple[int, list[str]]:
    """Read `- - 0 1`, any of which may be missing. Return the move number and the fields that follow."""
    rest = list(fields)
    for _ in range(2):
        if rest and rest[0] == "-":
            rest.pop(0)
    counters = [rest.pop(0) for _ in range(2) if rest and _is_number(rest[0])]
    return _parse_move_number(counters[1]) if len(counters) == 2 else 1, rest


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()


def _parse_move_number(text: str) -> int:
    if len(text) > 9:
        raise InvalidPositionError(f"the move number {quoted(text)} is too large")
    return max(1, int(text))


def _refuse_extra(fields: list[str]) -> None:
    if fields:
        raise InvalidPositionError(f"unexpected field {quoted(fields[0])} in the position")


def _parse_side(fields: list[str], letters: str) -> int:
    if len(fields) < 2:
        raise InvalidPositionError("the side to move is missing")
    if fields[1] not in ("b", "w"):
        raise InvalidPositionError(f"the side to move is {quoted(fields[1])}, not b or w")
    return letters.index(fields[1])


def _parse_piles(rules: Rules, board_text: str, fields: list[str]) -> bytes:
    if rules.number == SHOGI:
        _refuse_extra(fields)
        return _EMPTY_TALLY
    if not fields and board_text != BARIO_START_BOARD:
        raise InvalidPositionError("the piles field is missing: a Bario position ends with it (- if both are empty)")
    piles = _parse_tally(fields[0] if fields else FULL_PILES, "piles", "RBGSNL")
    _refuse_extra(fields[1:])
    return piles


def _parse_board(rules: Rules, text: str) -> bytes:
    geometry = rules.geometry
    rows = text.split("/")
    if len(rows) != len(geometry.rows):
        raise InvalidPositionError(f"a {rules.name} board has {len(geometry.rows)} ranks, not {len(rows)}")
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


def _parse_tally(text: str, field: str, letters: str) -> bytes:
    tally = bytearray(PIECES)
    if text == "-":
        return bytes(tally)
    for count, symbol in (match.groups() for match in re.finditer(r"([1-9][0-9]?)?(.)", text)):
        if symbol not in letters + letters.lower():
            raise InvalidPositionError(f"unexpected {quoted(symbol)} in the {field} field {quoted(text)}")
        piece = SHOGI_GEOMETRY.pieces[symbol]
        total = tally[piece] + int(count or 1)
        if total > 99:
            raise InvalidPositionError(f"too many pieces in the {field} field {quoted(text)}")
        tally[piece] = total
    return bytes(tally)


def _write_board(geometry: Geometry, board: bytes) -> str:
    rows = ("".join(geometry.symbols.get(board[square], "1") for square in row) for row in geometry.rows)
    return re.sub("1+", lambda run: str(len(run[0])), "/".join(rows))


def _counts(tally: bytes) -> list[tuple[str, int]]:
    counts = ((symbol, tally[SHOGI_GEOMETRY.pieces[symbol]]) for symbol in _TALLY_ORDER)
    return [(symbol, count) for symbol, count in counts if count]


def write_tally(tally: bytes) -> str:
    return "".join(f"{count}{symbol}" if count > 1 else symbol for symbol, count in _counts(tally)) or "-"


def _piles_field(rules: Rules, setup: Setup) -> str:
    return " " + write_tally(setup.piles) if rules.number == BARIO else ""


def write_fen(rules: Rules, setup: Setup) -> str:
    board = _write_board(rules.geometry, setup.board)
    if rules.number != MORE10:
        board += "[" + "".join(symbol * count for symbol, count in _counts(setup.hands)) + "]"
    move_number = max(0, setup.ply - setup.side + 1) // 2 + 1
    return f"{board} {'wb'[setup.side]} - - 0 {move_number}{_piles_field(rules, setup)}"


def write_sfen(rules: Rules, setup: Setup) -> str:
    if rules.number == MORE10:
        return write_fen(rules, setup)
    board = _write_board(rules.geometry, setup.board)
    return f"{board} {'bw'[setup.side]} {write_tally(setup.hands)} {setup.ply + 1}{_piles_field(rules, setup)}"
