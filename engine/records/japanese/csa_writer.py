"""Writes CSA: version 2.2, or 3.0 for a game that needs it."""

import re
from dataclasses import replace

from ...pieces import Side
from ..composed import AnyBoard, open_board
from ..losses import Lose, comment_lines, lose_all_but, one_line
from ..movement import RANKS, SQUARES
from ..record import Ending, Ply, Record
from ..scores import to_japanese
from .closing import close
from .csa_reader import KINDS, SIGNS
from .diagram import ROWS
from .endings import CSA_ENDINGS, WON
from .handicaps import EVEN_GAME, STARTS
from .headers import CSA_TAGS, headers_of
from .spelling import kind_on

_NAMES = {kind: name for name, kind in KINDS.items()}
# cshogi takes %TSUMI for a draw.
_WORDS = {word: meaning for word, meaning in CSA_ENDINGS.items() if word != "TSUMI"}
_DIGITS = {square: f"{square[0]}{RANKS.index(square[1]) + 1}" for square in SQUARES}


def write(record: Record, lose: Lose) -> str:
    lose_all_but(("players", "tags", "comments", "move times"), record, lose)
    board, start = open_board(record.variant, record.start)
    if board.ply():
        lose("the first position's move number")
    lines = [*_heading(record, lose), *_position(board, start), *_comment(record.comment, lose)]
    last_mover = (board.turn + len(record.plies) + 1) % 2
    words = _WORDS | {f"{SIGNS[last_mover]}ILLEGAL_ACTION": (WON, "illegal-move")}
    moves, word, comment = close(replace(record, ending=replace(record.ending, variations=[])), board.turn, words, lose)
    for ply in record.plies[: len(moves)]:
        lines.append(csa_move(board, ply.move))
        lines += _notes(ply, ply.comment and to_japanese(ply.comment, board.turn, is_csa=True), lose)
        board.push(ply.move)
    lines += [f"%{word}", *_notes(record.ending, comment, lose)]
    is_new = word == "MAX_MOVES" or any(line[0] == "T" and "." in line for line in lines)
    return "\n".join(["'CSA encoding=UTF-8", "V3.0" if is_new else "V2.2", *lines]) + "\n"


def _heading(record: Record, lose: Lose) -> list[str]:
    players = zip(SIGNS, (record.first, record.second), strict=True)
    lines = [f"N{sign}{one_line(name, lose)}" for sign, name in players if name]
    for key, value in headers_of(record.tags, CSA_TAGS).items():
        if re.fullmatch(r"[\w+-]+", key, re.ASCII):
            lines.append(f"${key}:{one_line(value, lose)}")
        else:
            lose(f"a tag named {key!r}")
    return lines


def _position(board: AnyBoard, sfen: str) -> list[str]:
    if sfen == STARTS[EVEN_GAME]:
        return ["PI", SIGNS[board.turn]]
    lines = []
    for rank, squares in enumerate(ROWS, 1):
        pieces = map(board.piece_at, squares)
        lines.append(f"P{rank}" + "".join(SIGNS[each.side] + _NAMES[each.kind] if each else " * " for each in pieces))
    for side in Side:
        if hand := board.hand(side):
            lines.append(f"P{SIGNS[side]}" + "".join(f"00{_NAMES[kind]}" * count for kind, count in hand.items()))
    return [*lines, SIGNS[board.turn]]


def csa_move(board: AnyBoard, move: str) -> str:
    kind = move[0] if move[1] == "*" else move[4:] + kind_on(board, move[:2])
    return f"{SIGNS[board.turn]}{_DIGITS.get(move[:2], '00')}{_DIGITS[move[2:4]]}{_NAMES[kind]}"


def _notes(noted: Ply | Ending, comment: str, lose: Lose) -> list[str]:
    time = [] if noted.time is None else [f"T{noted.time / 1000:.3f}".rstrip("0").rstrip(".")]
    return time + _comment(comment, lose) if comment else time


def _comment(comment: str, lose: Lose) -> list[str]:
    return [f"'*{line}" for line in comment_lines(comment, lose)]
