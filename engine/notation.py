"""The parts of which every game's positions are spelled, and the `position … moves …` form of a game."""

import re
from typing import NamedTuple

from .core.constants import PIECES
from .errors import InvalidPositionError
from .text import quoted, without_marks

__all__: list[str] = []

EMPTY_TALLY = bytes(PIECES)
MOVE_SHAPE = re.compile(r"([1-9][a-i]|[a-i][1-9]|[A-Za-z][*@])([1-9][a-i]|[a-i][1-9]).?")
# A word with a letter that no field of a position has. It is compiled on use, which spares the launch.
_STRAY_WORD = r"(?=.*[acefhijmoqvxyz])[a-z_]{3,}"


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
    dashes = [rest.pop(0) for _ in range(2) if rest and rest[0] == "-"]
    counters = [rest.pop(0) for _ in range(2) if rest and is_number(rest[0])]
    # cutechess ends a shogi FEN with one dash and the move number.
    has_move_number = len(counters) == 2 or len(counters) == len(dashes) == 1
    return parse_move_number(counters[-1]) if has_move_number else 1, rest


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


def write_fen_tail(setup: Setup) -> str:
    """Return the fields from the side to move to the move number."""
    return f"{'wb'[setup.side]} - - 0 {max(0, setup.ply - setup.side + 1) // 2 + 1}"


def split_game(text: str) -> tuple[list[str], list[str]]:
    """Return the fields of a position and the moves after it. The keywords of a `position` command may stand before."""
    words = without_marks(text).split()
    if words and words[0] == "position":
        del words[0]
    if words and words[0] in ("sfen", "fen"):
        del words[0]
    if "moves" not in words:
        return words, []
    split = words.index("moves")
    return words[:split], words[split + 1 :]


def split_position_command(words: list[str]) -> tuple[str, list[str]]:
    """Return the first position and the moves. As the protocols ask, unknown words are passed over."""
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
    while len(fields) > 2 and len(fields[-1]) < 100 and re.fullmatch(_STRAY_WORD, fields[-1]):
        fields.pop()
    return " ".join(fields), moves
