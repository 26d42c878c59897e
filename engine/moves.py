"""Moves, and their two spellings."""

from .core import Game
from .core.constants import (
    DEFINES,
    KIND_MASK,
    MORE10,
    NO_SQUARE,
    ORIGIN_SHIFT,
    PIECE_SHIFT,
    PROMOTED,
    PROMOTES,
    SIDE_SHIFT,
)
from .errors import InvalidMoveError, quoted
from .pieces import HAND_ORDER, MORE10_GEOMETRY, SHOGI_GEOMETRY, USI_SQUARE_NAMES, Geometry
from .variants import Rules

__all__ = ["Move"]

_SHOGI_SQUARES = {
    name: square for names in (USI_SQUARE_NAMES, SHOGI_GEOMETRY.square_names) for square, name in names.items()
}
_MORE10_SQUARES = {name: square for square, name in MORE10_GEOMETRY.square_names.items()}
_DROPS = {kind + mark: SHOGI_GEOMETRY.pieces[kind] for kind in HAND_ORDER for mark in "*@"}
_TILES = {spelled: SHOGI_GEOMETRY.pieces[tile] for tile in "RBGSNL" for spelled in (tile, tile.lower())}
_MORE10_TYPES = {spelled: MORE10_GEOMETRY.pieces[kind] for kind in "UDTK" for spelled in (kind, kind.lower())}


class Move:
    """A move, as `Board.legal_moves` and `Board.parse_move` return it. Squares have their UCI names."""

    __slots__ = ("_code", "_geometry")

    def __init__(self, geometry: Geometry, code: int) -> None:
        self._geometry = geometry
        self._code = code

    @property
    def from_square(self) -> str | None:
        return self._geometry.square_names.get(self._code >> ORIGIN_SHIFT & 255)

    @property
    def to_square(self) -> str:
        return self._geometry.square_names[self._code & 255]

    @property
    def drop(self) -> str | None:
        """The kind that is dropped."""
        return self._landing_kind() if self.from_square is None else None

    @property
    def promotion(self) -> bool:
        return bool(self._code & PROMOTES)

    @property
    def becomes(self) -> str | None:
        """The tile that a Bario blank takes, or the new type of a MORE10 piece."""
        return self._landing_kind() if self._code & DEFINES else None

    def _landing_kind(self) -> str:
        return self._geometry.kinds[self._code >> PIECE_SHIFT & KIND_MASK]

    def uci(self) -> str:
        suffix = "+" if self.promotion else (self.becomes or "").lower()
        return f"{self.from_square or self._landing_kind() + '@'}{self.to_square}{suffix}"

    def usi(self) -> str:
        if len(self._geometry.rows) != 9:
            return self.uci()
        origin = USI_SQUARE_NAMES.get(self._code >> ORIGIN_SHIFT & 255) or self._landing_kind() + "*"
        return origin + USI_SQUARE_NAMES[self._code & 255] + ("+" if self.promotion else self.becomes or "")

    def __str__(self) -> str:
        return self.usi()

    def __repr__(self) -> str:
        return f"<Move {self.usi()}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._code == other._code and self._geometry.kinds == other._geometry.kinds

    def __hash__(self) -> int:
        return self._code


def encode_move(rules: Rules, game: Game, text: str) -> int:
    """Return the core's number for a move in either spelling. It may be illegal."""
    is_more10 = rules.number == MORE10
    squares = _MORE10_SQUARES if is_more10 else _SHOGI_SQUARES
    origin = squares.get(text[:2])
    destination = squares.get(text[2:4])
    suffix = text[4:]
    if destination is not None and origin is not None:
        path = origin << ORIGIN_SHIFT | destination
        if not suffix or (suffix == "=" and not is_more10):
            return path | game.piece(origin) << PIECE_SHIFT
        if suffix == "+" and not is_more10:
            return path | game.piece(origin) + PROMOTED << PIECE_SHIFT | PROMOTES
        if kind := (_MORE10_TYPES if is_more10 else _TILES).get(suffix):
            return path | (game.side() << SIDE_SHIFT | kind) << PIECE_SHIFT | DEFINES
    elif destination is not None and not is_more10 and not suffix and (kind := _DROPS.get(text[:2])):
        return NO_SQUARE << ORIGIN_SHIFT | destination | (game.side() << SIDE_SHIFT | kind) << PIECE_SHIFT
    raise InvalidMoveError(f"{quoted(text)} is not a {rules.name} move")
