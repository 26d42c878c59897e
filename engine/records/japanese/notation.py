"""Single moves in Japanese, such as ▲７六歩(77) and △同　銀右, by the Japan Shogi Association's rules."""

import functools
import re
from typing import NamedTuple

from ...board import Board
from ...errors import IllegalMoveError, InvalidMoveError
from ...moves import Move
from ...pieces import Side
from ...text import quoted
from ..composed import AnyBoard
from ..movement import FILES, JAPANESE_VARIANTS, RANKS, SQUARES, displacement, may_promote, origins
from .diagram import FULL_SET, KINDS, NUMERALS, WIDE_DIGITS

MARKS = ("▲▼☗⛊", "△▽☖⛉")
SIDE_NAMES = ("Sente", "Gote")
_NAMES = {kind: name for name, kind in reversed(KINDS.items())}
_SQUARE_NAMES = {square: WIDE_DIGITS[int(square[0]) - 1] + NUMERALS[RANKS.index(square[1])] for square in SQUARES}
_ORIGIN_NAMES = {square: f"({square[0]}{RANKS.index(square[1]) + 1})" for square in SQUARES}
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
                f"illegal move {quoted(text)}: {SIDE_NAMES[side]} has no {_NAMES[kind]} on {_SQUARE_NAMES[origin]}"
            )
        promotes = promotes or piece.kind != kind
    elif drops or not (origin := _choose_origin(board, side, wording, target, hastily)):
        if promotes or kind not in (FULL_SET if hastily else board.hand(side)):
            where = "in hand" if drops else f"that can go to {_SQUARE_NAMES[target]}"
            raise IllegalMoveError(f"illegal move {quoted(text)}: {SIDE_NAMES[side]} has no {_NAMES[kind]} {where}")
        return f"{kind}*{target}"
    return f"{origin}{target}+" if promotes else origin + target


def _choose_origin(board: AnyBoard, side: Side, wording: Wording, target: str, hastily: bool) -> str:
    """Return an empty name if the move can only be a drop."""
    lateral = wording.lateral
    found = origins(board, side, wording.kind, target)
    if lateral or wording.motion is not None:
        steps = {origin: displacement(side, origin, target) for origin in found}
        if wording.motion is not None:
            found = [origin for origin in found if _sign(steps[origin][1]) == wording.motion]
        if lateral == "直":
            found = [origin for origin in found if steps[origin][0] == 0 < steps[origin][1]]
        elif lateral and found:
            # The piece that stands furthest left goes least far to the left.
            extreme = (min if lateral == "左" else max)(steps[origin][0] for origin in found)
            found = [origin for origin in found if steps[origin][0] == extreme]
        if not found:
            raise IllegalMoveError(f"illegal move {quoted(wording.text)}: no {_NAMES[wording.kind]} moves that way")
    if not found or (hastily and len(found) == 1):
        return found[0] if found else ""
    # Some programs leave a pinned piece out of account.
    legal = [origin for origin in found if _is_legal(board, origin + target + "+" * wording.promotes)]
    if len(legal) > 1:
        places = " or ".join(_SQUARE_NAMES[origin] for origin in legal)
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


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def kif_move(board: AnyBoard, move: str, previous_target: str) -> str:
    """Spell a move with its origin. Like `ki2_move`, it takes a legal move in USI's spelling."""
    target = move[2:4]
    place = "同　" if target == previous_target else _SQUARE_NAMES[target]
    if move[1] == "*":
        return f"{place}{_NAMES[move[0]]}打"
    return f"{place}{_NAMES[kind_on(board, move[:2])]}{'成' * (len(move) > 4)}{_ORIGIN_NAMES[move[:2]]}"


def ki2_move(board: AnyBoard, move: str, previous_target: str) -> str:
    side, origin, target = board.turn, move[:2], move[2:4]
    if move[1] == "*":
        words = _NAMES[move[0]] + ("打" if origins(board, side, move[0], target) else "")
    else:
        kind = kind_on(board, origin)
        # No two kings, pawns or lances of a side ever reach one square.
        rivals = [] if kind in "KPL" else [each for each in origins(board, side, kind, target) if each != origin]
        promotion = "成" if len(move) > 4 else "不成" if may_promote(side, kind, origin, target) else ""
        words = _NAMES[kind] + (_distinction(side, kind, origin, target, rivals) if rivals else "") + promotion
    place = _SQUARE_NAMES[target] if target != previous_target else "同" if len(words) > 1 else "同　"
    return MARKS[side][0] + place + words


def _distinction(side: Side, kind: str, origin: str, target: str, rivals: list[str]) -> str:
    left, forward = displacement(side, origin, target)
    others = [displacement(side, rival, target) for rival in rivals]
    motion = "寄上引"[_sign(forward)]
    if all(_sign(other) != _sign(forward) for _, other in others):
        return motion
    if kind in ("+B", "+R"):
        return "左" if left < others[0][0] else "右"
    if left == 0:
        return "直"
    lateral = "左" if left < 0 else "右"
    return lateral if all(_sign(other) != _sign(left) for other, _ in others) else lateral + motion


def kind_on(board: AnyBoard, square: str) -> str:
    if not (piece := board.piece_at(square)):
        raise IllegalMoveError(f"no piece stands on {square} in {board.sfen()}")
    return piece.kind


def last_target(board: Board) -> str:
    moves = board.move_stack
    return moves[-1].usi()[2:4] if moves else ""


def japanese_move(board: Board, move: Move | str) -> str:
    """Spell a legal shogi move as KI2 does. The board stands before the move."""
    if board.variant not in JAPANESE_VARIANTS:
        raise ValueError(f"Japanese notation is for shogi, not {board.variant}")
    return ki2_move(board, board.parse_move(str(move)).usi(), last_target(board))
