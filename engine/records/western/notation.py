"""Single moves in Latin letters: USI's 7g7f, UCI's c3c4, Hodges' P-7f, Hosking's P76 and algebraic Pc4."""

import functools
import re
from typing import NamedTuple

from ...board import Board
from ...errors import IllegalMoveError, InvalidMoveError
from ...moves import Move
from ...text import quoted
from ...variant import get_variant
from ..composed import AnyBoard
from ..japanese import csa_reader
from ..japanese.notation import last_target, parse_wording, resolve, square_at
from ..movement import JAPANESE_VARIANTS

_SQUARE = "[1-9][a-i]|[a-i][1-9]"
_COORDINATES = re.compile(rf"(?:({_SQUARE})|([a-z][*@]))({_SQUARE})([+=a-z]?)", re.IGNORECASE | re.ASCII)
_WESTERN = re.compile(
    rf"(\+?[A-Z])?({_SQUARE}|[1-9]{{2}}|[1-9a-i])?([-x:*'@]?)({_SQUARE}|[1-9]{{2}})(=?\+?[A-Za-z]|=)?(\+)?#?"
)
# Algebraic notation has its own letters for the horse and the dragon.
_KIND_SYNONYMS = {"H": "+B", "D": "+R"}


class _Wording(NamedTuple):
    kind: str
    origin: str
    """A square, a file, a rank or nothing."""
    drops: bool | None
    """None if no sign tells."""
    target: str
    becomes: str
    has_plus: bool


def looks_like_move(word: str) -> bool:
    return bool(_coordinates(word) or _WESTERN.fullmatch(word))


def usi_spelling(board: AnyBoard, text: str) -> str:
    """Respell a move, which may be illegal."""
    if usi := _respelled(board.variant, text):
        return usi
    if isinstance(board, Board):
        return read_move(board, text).usi()
    raise InvalidMoveError(f"{quoted(text)} is not a USI or UCI move, as this position needs")


@functools.lru_cache(maxsize=1 << 16)
def _respelled(name: str, text: str) -> str:
    variant, plain = get_variant(name), _coordinates(text)
    try:
        origin = plain[0] + "*" if plain[1] in "*@" else variant.usi_square(plain[:2])
        target = variant.usi_square(plain[2:4])
    except LookupError:
        return ""
    suffix = plain[4:].upper() if variant.has_sfen else plain[4:].lower()
    return origin + target + (suffix.strip("=") if variant.has_promotion else suffix)


def read_move(board: Board, text: str) -> Move:
    """Return the legal move that a text spells, in any notation that records use."""
    text = text.strip()
    if plain := _coordinates(text):
        return board.parse_move(plain)
    if wording := _parse(text):
        return _choose(board, wording, text)
    if board.variant in JAPANESE_VARIANTS and (not text.isascii() or csa_reader.MOVE.fullmatch(text)):
        japanese = (csa_reader.parse_wording if text.isascii() else parse_wording)(text)
        return board.parse_move(resolve(board, japanese, last_target(board)))
    raise InvalidMoveError(f"{quoted(text)} is not a {board.variant} move")


def _coordinates(text: str) -> str:
    """Return a move of USI or UCI in its proper letter case, or nothing."""
    found = _COORDINATES.fullmatch(text)
    # B7g7f and G6i5h name their piece, though in lower case they would be squares.
    if not found or (text[0].isupper() and text[1].isdigit() and not text.isupper()):
        return ""
    return (found[2].upper() if found[2] else found[1].lower()) + found[3].lower() + found[4]


@functools.lru_cache(maxsize=1 << 15)
def _parse(text: str) -> _Wording | None:
    if not (found := _WESTERN.fullmatch(text)):
        return None
    kind, origin, separator, target, becomes, plus = found.groups("")
    origin, target = (square_at(name) if len(name) == 2 and name.isdigit() else name for name in (origin, target))
    drops = separator in "*'@" if separator else None if kind else False
    return _Wording(kind, origin, drops, target, becomes.lstrip("=").upper(), bool(plus))


def _choose(board: Board, wording: _Wording, text: str) -> Move:
    is_algebraic = wording.target[0].isalpha()
    try:
        found = [move for move in board.legal_moves_to(wording.target) if _comes_as_said(board, move, wording)]
    except ValueError:
        raise InvalidMoveError(f"{quoted(text)} is not a {board.variant} move") from None
    if wording.becomes:
        promoting = [move for move in found if move.promotion and wording.becomes[0] in "HDG+"]
        found = [move for move in found if move.becomes == wording.becomes] or promoting
    elif wording.has_plus:
        # In algebraic notation the sign may also mean check.
        found = [move for move in found if move.promotion] or (found if is_algebraic else [])
    else:
        found = [move for move in found if not move.promotion]
    found = [move for move in found if not move.drop] or found
    if len(found) > 1:
        raise InvalidMoveError(f"{quoted(text)} is ambiguous: it may be {' or '.join(map(str, found))}")
    if not found:
        raise IllegalMoveError(f"illegal move {text} in {board.sfen()}")
    return found[0]


def _comes_as_said(board: Board, move: Move, wording: _Wording) -> bool:
    kind = wording.kind or "P"
    if not move.from_square:
        return move.drop == kind and not wording.origin and wording.drops is not False
    if wording.drops:
        return False
    names = (move.from_square, move.usi()[:2])
    if len(wording.origin) == 2:
        return wording.origin in names
    piece = board.piece_at(move.from_square)
    kinds = (piece and piece.kind, move.becomes)
    return (kind in kinds or _KIND_SYNONYMS.get(kind, kind) in kinds) and (
        wording.origin in names[wording.target[0].isdigit()]
    )
