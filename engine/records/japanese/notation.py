"""Reads single moves in Japanese, such as ▲７六歩(77) and △同　銀右, by the Japan Shogi Association's rules."""

import functools
import re
from typing import NamedTuple

from ...board import Board
from ...errors import IllegalMoveError, InvalidMoveError
from ...pieces import Side
from ...text import quoted
from ..composed import AnyBoard
from ..movement import FILES, RANKS, SQUARES, displacement, origins
from .diagram import FULL_SET, KINDS, NUMERALS, WIDE_DIGITS

MARKS = ("▲▼☗⛊", "△▽☖⛉")
SIDE_NAMES = ("Sente", "Gote")
KIND_NAMES = {kind: name for name, kind in reversed(KINDS.items())}
SQUARE_NAMES = {square: WIDE_DIGITS[int(square[0]) - 1] + NUMERALS[RANKS.index(square[1])] for square in SQUARES}
_INDEX = {digit: index for digits in (FILES, WIDE_DIGITS, NUMERALS) for index, digit in enumerate(digits)}
_DIGIT = f"[{''.join(_INDEX)}]"
_MOTIONS = {"上": 1, "行": 1, "入": 1, "寄": 0, "引": -1}
MOVE = re.compile(
    rf"([{''.join(MARKS)}])?\s*+(?=[同仝]|{_DIGIT})({_DIGIT}{{2}})?\s*+[同仝]?\s*+({'|'.join(KINDS)})"
    rf"([左右直])?([{''.join(_MOTIONS)}])?(打|合|成|不成|生)?(?:\s*+[(（]([0-9０-９]{{2}})[)）])?"
)


class Wording(NamedTuple):
    """What a written move says. A square is in USI's spelling, and `target` is empty for 同."""

    text: str
    side: Side | None
    target: str
    kind: str
    origin: str = ""
    lateral: str = ""
    motion: int | None = None
    drops: bool = False
    promotes: bool = False


@functools.lru_cache(maxsize=1 << 15)
def parse_wording(text: str) -> Wording:
    found = MOVE.fullmatch(text)
    if not found or (found[7] and int(found[7]) and not set(found[7]) <= _INDEX.keys()):
        raise InvalidMoveError(f"{quoted(text)} is not a move")
    mark, target, name, lateral, motion, action, origin = found.groups("")
    from_hand = bool(origin) and not int(origin)
    return Wording(
        text,
        Side(mark in MARKS[1]) if mark else None,
        square_at(target) if target else "",
        KINDS[name],
        square_at(origin) if origin and not from_hand else "",
        lateral,
        _MOTIONS.get(motion),
        drops=from_hand or action in ("打", "合"),
        promotes=action == "成",
    )


def square_at(digits: str) -> str:
    return FILES[_INDEX[digits[0]]] + RANKS[_INDEX[digits[1]]]


def resolve(board: AnyBoard, wording: Wording, previous_target: str, *, hastily: bool = False) -> str:
    """Return the move in USI's spelling. It may be illegal.

    `hastily` skips the costly tests that matter only if the move that it then returns is illegal.
    """
    text, marked_side, target, kind, origin, _, _, drops, promotes = wording
    side = board.turn
    if marked_side is not None and marked_side != side:
        raise IllegalMoveError(f"{quoted(text)} is out of turn: it is {SIDE_NAMES[side]}'s move")
    if not (target := target or previous_target):
        raise InvalidMoveError(f"{quoted(text)} follows no move, so 同 names no square")
    if origin:
        piece = board.piece_at(origin)
        # CSA, and a few writers of KIF, name the piece as it stands after promoting.
        if not piece or piece.side != side or (piece.kind != kind and "+" + piece.kind != kind):
            raise IllegalMoveError(
                f"illegal move {quoted(text)}: {SIDE_NAMES[side]} has no {KIND_NAMES[kind]} on {SQUARE_NAMES[origin]}"
            )
        promotes = promotes or piece.kind != kind
    elif drops or not (origin := _choose_origin(board, side, wording, target, hastily)):
        if promotes or kind not in (FULL_SET if hastily else board.hand(side)):
            where = "in hand" if drops else f"that can go to {SQUARE_NAMES[target]}"
            raise IllegalMoveError(f"illegal move {quoted(text)}: {SIDE_NAMES[side]} has no {KIND_NAMES[kind]} {where}")
        return f"{kind}*{target}"
    return f"{origin}{target}+" if promotes else origin + target


def _choose_origin(board: AnyBoard, side: Side, wording: Wording, target: str, hastily: bool) -> str:
    """Return an empty name if the move can only be a drop."""
    lateral = wording.lateral
    found = origins(board, side, wording.kind, target)
    if lateral or wording.motion is not None:
        steps = {origin: displacement(side, origin, target) for origin in found}
        if wording.motion is not None:
            found = [origin for origin in found if sign(steps[origin][1]) == wording.motion]
        if lateral == "直":
            found = [origin for origin in found if steps[origin][0] == 0 < steps[origin][1]]
        elif lateral and found:
            # The piece that stands furthest left goes least far to the left.
            extreme = (min if lateral == "左" else max)(steps[origin][0] for origin in found)
            found = [origin for origin in found if steps[origin][0] == extreme]
        if not found:
            raise IllegalMoveError(f"illegal move {quoted(wording.text)}: no {KIND_NAMES[wording.kind]} moves that way")
    if not found or (hastily and len(found) == 1):
        return found[0] if found else ""
    # Some programs leave a pinned piece out of account.
    legal = [origin for origin in found if _is_legal(board, origin + target + "+" * wording.promotes)]
    if len(legal) > 1:
        places = " or ".join(SQUARE_NAMES[origin] for origin in legal)
        raise InvalidMoveError(f"{quoted(wording.text)} is ambiguous: it may come from {places}")
    if legal:
        return legal[0]
    is_bare = not lateral and wording.motion is None and not wording.promotes
    return "" if is_bare and _is_legal(board, f"{wording.kind}*{target}") else found[0]


def _is_legal(board: AnyBoard, move: str) -> bool:
    try:
        board.push(move)
    except ValueError:
        return False
    board.pop()
    return True


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def last_target(board: Board) -> str:
    return move.usi()[2:4] if (move := board.peek()) else ""
