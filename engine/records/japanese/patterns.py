"""Japanese moves as the core's patterns, by which it finds, checks and plays a move in one call."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from ...core import RunReader
from ...core.constants import (
    ANY_FLAGS,
    ANY_ORIGIN,
    ANY_SIDE,
    NO_SQUARE,
    ORIGIN_SHIFT,
    PIECE_SHIFT,
    PROMOTES,
    SIDE_SHIFT,
)
from ...errors import InvalidMoveError
from ...moves import Move
from ...variant import get_variant
from ..movement import SHOGI
from .notation import parse_wording

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_MOST_REMEMBERED = 1 << 17
_RULES = get_variant(SHOGI)


class Memo(dict[_Key, _Value], Generic[_Key, _Value]):
    """A function's results. Looking one up costs half of a call through `lru_cache`, and is done for every move."""

    def __init__(self, function: Callable[[_Key], _Value]) -> None:
        self._function = function

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        value = self[key] = self._function(key)
        return value


def usi_of(code: int) -> str:
    move: Move = _RULES.moves.move(code)
    return move.usi()


def run_reader(kinds: Mapping[str, str], is_csa: bool) -> RunReader:
    """Return the core's reader of CSA, or of KIF and KI2. `kinds` has their names, each one's commonest first."""
    names = {kind: name for name, kind in reversed(list(kinds.items()))}
    letters = "".join(names.get(kind, "").ljust(2) for kind in _RULES.geometry.kinds)
    reader: RunReader = RunReader(usi_of, letters, None if is_csa else Memo(_pattern))
    return reader


def _pattern(words: str) -> int:
    """Return 0 if the words take more than a pattern. For 同, return the complement of one that lacks its target."""
    try:
        wording = parse_wording(words)
    except InvalidMoveError:
        return 0
    geometry = _RULES.geometry
    piece = geometry.pieces.get("+" * wording.promotes + wording.kind)
    if not piece or wording.lateral or wording.motion is not None or (wording.drops and wording.promotes):
        return 0
    pattern = piece << PIECE_SHIFT | PROMOTES * wording.promotes
    pattern |= ANY_SIDE if wording.side is None else wording.side << SIDE_SHIFT << PIECE_SHIFT
    if wording.origin:
        # A few writers name the piece as it stands after promoting.
        pattern |= geometry.squares[wording.origin] << ORIGIN_SHIFT | (0 if wording.promotes else ANY_FLAGS)
    else:
        pattern |= NO_SQUARE << ORIGIN_SHIFT if wording.drops else ANY_ORIGIN
    return pattern | geometry.squares[wording.target] if wording.target else ~pattern
