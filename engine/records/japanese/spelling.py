"""Spells moves for KIF and KI2, by the Japan Shogi Association's rules."""

import functools

from ...board import Board
from ...core import spelling_keys
from ...core.constants import MOVE_MASK, PIECE_SHIFT, PROMOTED, PROMOTES
from ...errors import IllegalMoveError
from ...games.shogi.notation import GEOMETRY
from ...moves import Move
from ...pieces import Side
from ...variant import get_variant
from ..composed import AnyBoard
from ..movement import JAPANESE_VARIANTS, RANKS, SHOGI, SQUARES, displacement, may_promote, origins
from .notation import KIND_NAMES, MARKS, SQUARE_NAMES, last_target, sign
from .patterns import Memo, usi_of


def _kif_move(kind: str, move: str, is_recapture: bool) -> str:
    """Spell a move with its origin. `move` is in USI's spelling, and `kind` is the piece's before it."""
    place = "同　" if is_recapture else SQUARE_NAMES[move[2:4]]
    if move[1] == "*":
        return f"{place}{KIND_NAMES[kind]}打"
    return f"{place}{KIND_NAMES[kind]}{'成' * (len(move) > 4)}({move[0]}{RANKS.index(move[1]) + 1})"


def _ki2_move(side: Side, kind: str, move: str, is_recapture: bool, rivals: list[str]) -> str:
    """`rivals` are the side's other pieces of the kind that reach the square."""
    origin, target = move[:2], move[2:4]
    if move[1] == "*":
        words = KIND_NAMES[kind] + ("打" if rivals else "")
    else:
        promotion = "成" if len(move) > 4 else "不成" if may_promote(side, kind, origin, target) else ""
        words = KIND_NAMES[kind] + (_distinction(side, kind, origin, target, rivals) if rivals else "") + promotion
    place = SQUARE_NAMES[target] if not is_recapture else "同" if len(words) > 1 else "同　"
    return MARKS[side][0] + place + words


def _spell(board: AnyBoard, move: str, previous_target: str, with_origin: bool) -> str:
    side, target = board.turn, move[2:4]
    kind = move[0] if move[1] == "*" else kind_on(board, move[:2])
    if with_origin:
        return _kif_move(kind, move, target == previous_target)
    rivals = [each for each in origins(board, side, kind, target) if each != move[:2]]
    return _ki2_move(side, kind, move, target == previous_target, rivals)


def _words_of_key(key: int | tuple[int, ...], with_origin: bool) -> str:
    number, *rivals = key if isinstance(key, tuple) else (key,)
    is_recapture, code = number > MOVE_MASK, number & MOVE_MASK
    side, kind = GEOMETRY.numbered[(code >> PIECE_SHIFT & 255) - (PROMOTED if code & PROMOTES else 0)]
    if with_origin:
        return _kif_move(kind, usi_of(code), is_recapture)
    return _ki2_move(side, kind, usi_of(code), is_recapture, [SQUARES[square] for square in rivals])


_WORDS = [Memo(functools.partial(_words_of_key, with_origin=with_origin)) for with_origin in (False, True)]
_PATTERNS = Memo(get_variant(SHOGI).move_pattern)


def play_and_spell(board: AnyBoard, moves: list[str], previous_target: str, with_origin: bool) -> list[str]:
    """Play moves in USI's spelling, and return their words in KIF or, without the origin, in KI2."""
    spelled = []
    if isinstance(board, Board):
        first = board._game.plies()
        board._game.push_all(map(_PATTERNS.__getitem__, moves))
        spelled = list(map(_WORDS[with_origin].__getitem__, spelling_keys(board._game, first, not with_origin)))
    # What is left is a composed problem, or begins with an illegal move.
    for move in moves[len(spelled) :]:
        spelled.append(_spell(board, move, previous_target, with_origin))
        board.push(move)
        previous_target = move[2:4]
    return spelled


def _distinction(side: Side, kind: str, origin: str, target: str, rivals: list[str]) -> str:
    left, forward = displacement(side, origin, target)
    others = [displacement(side, rival, target) for rival in rivals]
    motion = "寄上引"[sign(forward)]
    if all(sign(other) != sign(forward) for _, other in others):
        return motion
    if kind in ("+B", "+R"):
        return "左" if left < others[0][0] else "右"
    if left == 0:
        return "直"
    lateral = "左" if left < 0 else "右"
    return lateral if all(sign(other) != sign(left) for other, _ in others) else lateral + motion


def kind_on(board: AnyBoard, square: str) -> str:
    if not (piece := board.piece_at(square)):
        raise IllegalMoveError(f"no piece stands on {square} in {board.sfen()}")
    return piece.kind


def japanese_move(board: Board, move: Move | str) -> str:
    """Spell a legal shogi move as KI2 does. The board stands before the move."""
    if board.variant not in JAPANESE_VARIANTS:
        raise ValueError(f"Japanese notation is for shogi, not {board.variant}")
    return _spell(board, board.parse_move(str(move)).usi(), last_target(board), with_origin=False)
