"""Moves, their two spellings, and the list of the legal ones."""

import functools
from collections.abc import Callable

from .core import MoveTable
from .core.constants import DEFINES, KIND_MASK, ORIGIN_SHIFT, PIECE_SHIFT, PROMOTES
from .errors import InvalidMoveError
from .pieces import Geometry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .variant import Variant

__all__ = ["Move"]


class Move:
    """A move, as `Board.legal_moves` and `Board.parse_move` return it. Squares have their UCI names."""

    __slots__ = ("_code", "_geometry", "_usi")
    _usi: str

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
        try:
            return self._usi
        except AttributeError:
            self._usi = self._spell_usi()
            return self._usi

    def _spell_usi(self) -> str:
        names = self._geometry.usi_square_names
        if names is None:
            return self.uci()
        origin = names.get(self._code >> ORIGIN_SHIFT & 255) or self._landing_kind() + "*"
        return origin + names[self._code & 255] + ("+" if self.promotion else self.becomes or "")

    def __str__(self) -> str:
        return self.usi()

    def __repr__(self) -> str:
        return f"<Move {self.usi()}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._code == other._code and self._geometry.kinds == other._geometry.kinds

    def __hash__(self) -> int:
        return self._code

    def __reduce__(self) -> tuple[Callable[..., "Move"], tuple[object, ...]]:
        return _shared_move, (tuple(self._geometry.kinds), self._code)


class LegalMoves(list[Move]):
    """A list in which a move is also found by its text."""

    __slots__ = ()

    def __contains__(self, wanted: object) -> bool:
        if not self or not isinstance(wanted, str):
            return super().__contains__(wanted)
        try:
            pattern = _variant_with(tuple(self[0]._geometry.kinds)).move_pattern(wanted.strip())
        except InvalidMoveError:
            return False
        free, fixed = divmod(pattern, 1 << 32)
        return fixed | free in [move._code | free for move in self]


@functools.cache
def move_table(geometry: Geometry) -> MoveTable:
    table: MoveTable = MoveTable(functools.partial(Move, geometry), LegalMoves)
    return table


@functools.cache
def _variant_with(kinds: tuple[str, ...]) -> "Variant":
    """Games with the same kinds share their moves, so any of them serves."""
    from .variant import VARIANTS, get_variant

    return next(variant for variant in map(get_variant, VARIANTS) if tuple(variant.geometry.kinds) == kinds)


def _shared_move(kinds: tuple[str, ...], code: int) -> Move:
    move: Move = _variant_with(kinds).moves.move(code)
    return move
