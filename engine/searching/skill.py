"""Weaker play. A level looks less far, and draws its move by lot, the better ones more often."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ..core.constants import MAX_MOVES
from .analysis import Analysis, core_score

__all__: list[str] = []


class Skill(NamedTuple):
    depth: int | None
    nodes: int | None
    candidates: int
    temperature: float
    """A move that is worse by so many centipawns is e times less likely."""

    def pick(self, lines: Sequence[Analysis], dice: Random) -> Analysis:
        values = [core_score(line.score) for line in lines]
        best = max(values)
        return dice.choices(lines, [math.exp((value - best) / self.temperature) for value in values])[0]


# By level, below full strength. A temperature under about 120 costs little, so from there on the nodes make the steps.
SKILLS = (
    *(Skill(1, None, MAX_MOVES, temperature) for temperature in (1320, 1040, 830, 650, 515, 405, 310, 230)),
    Skill(2, None, 12, 165),
    *(Skill(None, round(800 * 1.4**step), 3 - step // 6, 64 * 0.85**step) for step in range(11)),
)
