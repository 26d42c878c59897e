"""What a search is asked, and what it answers."""

from typing import NamedTuple

from ..core.constants import MATE, PROVEN
from ..moves import Move
from .timing import Clock

__all__ = ["Analysis", "Limits", "Score"]


class Limits(NamedTuple):
    """A search ends at the first limit that it meets. With none, it runs until it is stopped."""

    depth: int | None = None
    nodes: int | None = None
    movetime: float | None = None
    clock: Clock | None = None
    mate: int | None = None
    """Stop at a win within this many plies."""
    moves: tuple[Move, ...] = ()
    """Search only these."""


class Score(NamedTuple):
    """For the side to move. One field is set: centipawns, or the plies to a proven end, negative for a loss."""

    cp: int | None = None
    mate: int | None = None


def score_from_core(value: int) -> Score:
    if abs(value) < PROVEN:
        return Score(cp=value)
    return Score(mate=MATE - value if value > 0 else -MATE - value)


def core_score(score: Score) -> int:
    """Return one number by which any two scores compare."""
    if score.mate is None:
        return score.cp or 0
    return (MATE if score.mate > 0 else -MATE) - score.mate


class Analysis(NamedTuple):
    """One line of play and its score. `time` is in milliseconds, `hashfull` in thousandths."""

    score: Score
    pv: tuple[Move, ...] = ()
    depth: int = 0
    seldepth: int = 0
    nodes: int = 0
    time: float = 0
    hashfull: int = 0
    multipv: int = 1
    is_lower_bound: bool = False
    declares: bool = False
    """The side to move wins by declaration, and `pv` is empty."""

    @property
    def move(self) -> Move | None:
        return self.pv[0] if self.pv else None
