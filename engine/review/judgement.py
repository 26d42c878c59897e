"""The verdict on one move."""

from collections.abc import Sequence
from typing import NamedTuple

from ..pieces import Side
from ..records.scores import MATE
from ..searching.analysis import Score

DECLARATION = "win"


class Mark(NamedTuple):
    least_loss: float
    symbol: str


MARKS = {"blunder": Mark(0.2, "??"), "mistake": Mark(0.1, "?"), "inaccuracy": Mark(0.05, "?!")}


class Prospect(NamedTuple):
    """What a move leads to, for its player. A mate counts its plies from before the move."""

    score: Score
    chance: float
    """Of winning, from 0 to 1, with a draw as a half."""
    value: str = ""
    """In words, if it comes from a tablebase and so is exact."""


class BestLine(NamedTuple):
    side: Side
    prospect: Prospect
    moves: tuple[str, ...]


class Judgement(NamedTuple):
    ply: int
    """How many moves of the game came before."""
    side: Side
    move: str
    played: Prospect
    best: Prospect
    line: tuple[str, ...]
    """Best play in place of the move. A declaration is the one word `win`."""

    @property
    def best_move(self) -> str:
        return self.line[0]

    @property
    def loss(self) -> float:
        return max(0.0, self.best.chance - self.played.chance)

    @property
    def mark(self) -> str | None:
        return next((name for name, mark in MARKS.items() if self.loss >= mark.least_loss), None)

    @property
    def first_players_chance(self) -> float:
        return 1 - self.played.chance if self.side else self.played.chance


def decisive_move(judgements: Sequence[Judgement]) -> Judgement | None:
    """Return the move that threw the game away: by exact values, the one since which its player has been lost."""
    if not judgements or (final := judgements[-1].first_players_chance) not in (0, 1):
        return None
    for judgement in reversed(judgements):
        if not judgement.played.value or judgement.first_players_chance != final:
            return None
        if judgement.loss:
            return judgement
    return None


def as_integer(score: Score) -> int:
    if score.mate is None:
        return score.cp or 0
    return MATE - score.mate if score.mate > 0 else -MATE - score.mate


def format_score(prospect: Prospect, side: Side = Side.FIRST) -> str:
    """Write a score in pawns or as `+M5`, a mate in five plies. With `Side.SECOND`, write it for the opponent."""
    score, sign = prospect.score, -1 if side else 1
    if score.mate is not None:
        return f"{'+' if sign * score.mate > 0 else '-'}M{abs(score.mate)}"
    if prospect.value:
        return "open" if prospect.chance == 0.5 else f"{'+' if sign * (prospect.chance - 0.5) > 0 else '-'}rep"
    return f"{sign * (score.cp or 0) / 100:+.2f}"
