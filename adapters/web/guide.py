"""How each piece moves and what it captures, for the rules panel. The engine's rules are asked, not repeated."""

from functools import cache

from henka.engine import Piece, Side

from .games import Json
from .probes import probe

_SHOGI_KINDS = ("K", "R", "+R", "B", "+B", "G", "S", "+S", "N", "+N", "L", "+L", "P", "+P")
_MORE10_KINDS = ("U", "D", "T", "K")


@cache
def piece_guide(variant: str) -> Json:
    """A step is so many files to the right and so many ranks forward."""
    if variant == "more10":
        steps = {kind: _steps(variant, kind, ("a1", "b1", "a4", "b4")) for kind in _MORE10_KINDS}
        return {"steps": steps, "captures": {kind: _victims(kind) for kind in _MORE10_KINDS}}
    return {"steps": {kind: _steps("shogi", kind, ("e5",)) for kind in _SHOGI_KINDS}}


def _steps(variant: str, kind: str, origins: tuple[str, ...]) -> list[tuple[int, int]]:
    # MORE10 is over without an enemy.
    enemy = {"a5": Piece(Side.SECOND, "U")} if variant == "more10" else {}
    steps = {
        (ord(move.to_square[0]) - ord(origin[0]), int(move.to_square[1]) - int(origin[1]))
        for origin in origins
        for move in probe(variant, {origin: Piece(Side.FIRST, kind), **enemy}).legal_moves
    }
    return sorted(steps)


def _victims(kind: str) -> list[str]:
    def can_take(victim: str) -> bool:
        board = probe("more10", {"a3": Piece(Side.FIRST, kind), "b3": Piece(Side.SECOND, victim)})
        return any(map(board.is_capture, board.legal_moves))

    return list(filter(can_take, _MORE10_KINDS))
