"""Squares, pieces, hands and piles of the shogi games, as SFEN and FEN spell them."""

import re

from ...core.constants import PIECES
from ...errors import InvalidPositionError
from ...notation import EMPTY_TALLY, Setup, is_number, parse_board, parse_fen_counters, parse_move_number, parse_side
from ...pieces import Geometry
from ...text import quoted

USI_SQUARE_NAMES = {square: f"{square // 9 + 1}{'abcdefghi'[square % 9]}" for square in range(81)}
GEOMETRY = Geometry(
    ["P", "L", "N", "S", "B", "R", "G", "U", "+P", "+L", "+N", "+S", "+B", "+R", "K"],
    [[9 * file + rank for file in reversed(range(9))] for rank in range(9)],
    USI_SQUARE_NAMES,
)
HAND_ORDER = "RBGSNLPU"
_TALLY_ORDER = [(symbol, GEOMETRY.pieces[symbol]) for symbol in HAND_ORDER + HAND_ORDER.lower()]


def parse_up_to_piles(game: str, fields: list[str]) -> tuple[Setup, list[str]]:
    """Read an SFEN, or a FEN with its hands in brackets. Return the position and the fields that are left."""
    board_text, bracket, hands_text = fields[0].partition("[")
    board = parse_board(game, GEOMETRY, board_text)
    if bracket:
        if not hands_text.endswith("]"):
            raise InvalidPositionError("the hands lack their closing bracket")
        hands = parse_tally(hands_text[:-1] or "-", "hands", HAND_ORDER)
        side = parse_side(fields, "wb")
        move_number, rest = parse_fen_counters(fields[2:])
        return Setup(board, side, hands, EMPTY_TALLY, 2 * (move_number - 1) + side), rest
    side = parse_side(fields, "bw")
    if len(fields) < 3:
        raise InvalidPositionError("the hands field is missing")
    hands = parse_tally(fields[2], "hands", HAND_ORDER)
    rest = fields[3:]
    move_number = parse_move_number(rest.pop(0)) if rest and is_number(rest[0]) else 1
    return Setup(board, side, hands, EMPTY_TALLY, move_number - 1), rest


def parse_tally(text: str, field: str, letters: str) -> bytes:
    if text == "-":
        return EMPTY_TALLY
    tally = bytearray(PIECES)
    for count, symbol in (match.groups() for match in re.finditer(r"([1-9][0-9]?)?(.)", text)):
        if symbol not in letters + letters.lower():
            raise InvalidPositionError(f"unexpected {quoted(symbol)} in the {field} field {quoted(text)}")
        piece = GEOMETRY.pieces[symbol]
        total = tally[piece] + int(count or 1)
        if total > 99:
            raise InvalidPositionError(f"too many pieces in the {field} field {quoted(text)}")
        tally[piece] = total
    return bytes(tally)


def write_tally(tally: bytes) -> str:
    counts = ((symbol, tally[piece]) for symbol, piece in _TALLY_ORDER)
    return "".join(f"{count}{symbol}" if count > 1 else symbol for symbol, count in counts if count) or "-"


def write_bracketed_hands(hands: bytes) -> str:
    return "[" + "".join(symbol * hands[piece] for symbol, piece in _TALLY_ORDER) + "]"
