"""Single moves in Latin letters: USI's 7g7f, UCI's c3c4, Hodges' P-7f, Hosking's P76 and algebraic Pc4."""

import functools
import re
from typing import NamedTuple

from ...board import Board
from ...errors import IllegalMoveError, InvalidMoveError
from ...moves import Move
from ...text import quoted
from ...variant import get_variant
from ..builder import Plus
from ..composed import AnyBoard
from ..japanese import csa_reader
from ..japanese.notation import last_target, parse_wording, resolve, square_at
from ..movement import JAPANESE_VARIANTS

_SQUARE = "[1-9][a-i]|[a-i][1-9]"
_COORDINATES = re.compile(rf"(?:({_SQUARE})|([a-z][*@]))({_SQUARE})([+=a-z]?)", re.IGNORECASE | re.ASCII)
_WESTERN = re.compile(
    rf"(\+?[A-Z])?({_SQUARE}|[1-9]{{2}}|[1-9a-i])?([-x:*'@]?)({_SQUARE}|[1-9]{{2}})(=?\+?[A-Za-z]|=)?(\+)?#?"
)
# Fairy-Stockfish, and so PyChess, has letters for the horse and the dragon, and one for all that move as a gold.
_KIND_SYNONYMS = {"H": ("+B",), "D": ("+R",), "G": ("+P", "+L", "+N", "+S")}


class AmbiguousPlusError(InvalidMoveError):
    """The move is legal whether its `+` means promotion or check."""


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


def usi_spelling(board: AnyBoard, text: str, plus: Plus) -> str:
    """Respell a move, which may be illegal."""
    if usi := _respelled(board.variant, text):
        return usi
    if isinstance(board, Board):
        wording = None if _coordinates(text) else _parse(text)
        return (_choose(board, wording, text, plus) if wording else read_move(board, text)).usi()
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
        return _choose(board, wording, text, Plus.PROMOTION)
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


def _choose(board: Board, wording: _Wording, text: str, plus: Plus) -> Move:
    try:
        arriving = board.legal_moves_to(wording.target)
    except ValueError:
        raise InvalidMoveError(f"{quoted(text)} is not a {board.variant} move") from None
    kind, is_algebraic = wording.kind or "P", wording.target[0].isalpha()
    found = [move for move in arriving if _comes_as_said(board, move, wording, (kind,))]
    uses_synonym = False
    # A drop may go without its sign, but not in the notation that has these letters.
    if kind in _KIND_SYNONYMS and all(move.drop for move in found) and (kind != "G" or is_algebraic):
        others = [move for move in arriving if _comes_as_said(board, move, wording, _KIND_SYNONYMS[kind])]
        found, uses_synonym = others or found, bool(others)
    found = [move for move in found if not move.drop] or found
    promoting, plain = [move for move in found if move.promotion], [move for move in found if not move.promotion]
    if wording.becomes:
        found = [move for move in found if move.becomes == wording.becomes]
        found = found or (promoting if wording.becomes[0] in "HDG+" else [])
    elif not wording.has_plus or (is_algebraic and (Plus.CHECK in plus or not promoting)):
        found = plain
    elif is_algebraic and not plus and any(map(board.gives_check, plain)):
        choices = f"{promoting[0]} or {plain[0]}"
        raise AmbiguousPlusError(f"the + of {quoted(text)} may be promotion or check; write {choices}")
    else:
        found = promoting
    if len(found) > 1:
        raise InvalidMoveError(f"{quoted(text)} is ambiguous: it may be {' or '.join(map(str, found))}")
    if not found:
        raise IllegalMoveError(f"illegal move {text} in {board.sfen()}")
    if Plus.ON_TRIAL in plus and is_algebraic and not _suits(board, found[0], wording, plus, uses_synonym):
        raise InvalidMoveError(f"{quoted(text)} differs from other moves on whether + is promotion or check")
    return found[0]


def _suits(board: Board, move: Move, wording: _Wording, plus: Plus, uses_synonym: bool) -> bool:
    """Tell whether a program that gives `+` this meaning would have written the move so."""
    if Plus.PROMOTION in plus:
        return wording.has_plus == move.promotion and not (wording.becomes or uses_synonym)
    board.push(move)
    is_check, is_over = board.is_check(), board.outcome() is not None
    board.pop()
    return bool(wording.kind) and (wording.has_plus == is_check or (is_check and is_over))


def _comes_as_said(board: Board, move: Move, wording: _Wording, kinds: tuple[str, ...]) -> bool:
    if not move.from_square:
        return move.drop in kinds and not wording.origin and wording.drops is not False
    if wording.drops:
        return False
    names = (move.from_square, move.usi()[:2])
    if len(wording.origin) == 2:
        return wording.origin in names
    piece = board.piece_at(move.from_square)
    is_of_kind = (piece is not None and piece.kind in kinds) or move.becomes in kinds
    return is_of_kind and wording.origin in names[wording.target[0].isdigit()]
