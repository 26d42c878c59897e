"""Ending a game early on the engines' own scores."""

from typing import NamedTuple

from henka.adapters.match.settings import Rules


class Ending(NamedTuple):
    winner: int | None  # 0 for the first player, 1 for the second
    reason: str
    detail: str = ""


class Adjudicator:
    """Watches one game. A move without a score breaks every run."""

    def __init__(self, rules: Rules) -> None:
        self._resign, self._draw = rules.resign, rules.draw
        self._losing = [0, 0]
        self._winning = [0, 0]
        self._level = 0

    def judge(self, mover: int, score: int | None, plies: int) -> Ending | None:
        """Take in the score that came with a move, which made the game `plies` long by its move numbers."""
        if resign := self._resign:
            self._losing[mover] = self._losing[mover] + 1 if score is not None and score <= -resign.score else 0
            self._winning[mover] = self._winning[mover] + 1 if score is not None and score >= resign.score else 0
            for loser in (mover, 1 - mover):
                agreed = not resign.twosided or self._winning[1 - loser] >= resign.movecount
                if agreed and self._losing[loser] >= resign.movecount:
                    return Ending(1 - loser, "adjudication", "lost by its own score")
        if draw := self._draw:
            self._level = self._level + 1 if score is not None and abs(score) <= draw.score else 0
            if self._level >= 2 * draw.movecount and plies >= 2 * draw.movenumber:
                return Ending(None, "adjudication", "level by both scores")
        return None
