"""Squares, pieces, hands and piles of the shogi games, as SFEN and FEN spell them."""

from ...errors import InvalidPositionError
from ...notation import EMPTY_TALLY, Setup, is_number, parse_fen_counters, parse_move_number, parse_side
from ...pieces import Geometry

USI_SQUARE_NAMES = {square: f"{square // 9 + 1}{'abcdefghi'[square % 9]}" for square in range(81)}
GEOMETRY = Geometry(
    ["P", "L", "N", "S", "B", "R", "G", "U", "+P", "+L", "+N", "+S", "+B", "+R", "K"],
    [[9 * file + rank for file in reversed(range(9))] for rank in range(9)],
    USI_SQUARE_NAMES,
)
HAND_ORDER = "RBGSNLPU"
_TALLY_ORDER = bytes(GEOMETRY.pieces[symbol] for symbol in HAND_ORDER + HAND_ORDER.lower())
parse_tally = GEOMETRY.fields.read_tally
write_board = GEOMETRY.fields.write_board


def parse_up_to_piles(game: str, fields: list[str]) -> tuple[Setup, list[str]]:
    """Read an SFEN, or a FEN with its hands in brackets. Return the position and the fields that are left."""
    board_text, bracket, hands_text = fields[0].partition("[")
    board = GEOMETRY.fields.read_board(game, board_text)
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


def write_tally(tally: bytes) -> str:
    return GEOMETRY.fields.write_tally(tally, _TALLY_ORDER)


def write_bracketed_hands(hands: bytes) -> str:
    return "[" + "".join(GEOMETRY.symbols[piece] * hands[piece] for piece in _TALLY_ORDER) + "]"
