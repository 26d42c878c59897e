"""How strongly Henka plays on the page: points on the engine's `Skill Level`, and the longest that each thinks."""

from typing import NamedTuple

from henka.engine import Limits
from henka.engine.system import usable_cores

_FULL_SKILL = 20
_MOVES_TO_COME = 30
# The way to the page and back, and at worst the start of an engine.
_DELAY_MILLISECONDS = 700
_SHORTEST_MILLISECONDS = 20


class Level(NamedTuple):
    name: str
    skill: int
    milliseconds: int = 1000
    threads: int = 1

    def options(self, lines: int = 1) -> dict[str, object]:
        return {"SkillLevel": self.skill, "Threads": self.threads, "MultiPV": lines}


# A kept game names its level by its place here, counted from 1.
LEVELS = (
    Level("Beginner", 0),
    Level("Casual", 4),
    Level("Club", 8),
    Level("Strong", 12),
    Level("Expert", 17),
    Level("Full strength", _FULL_SKILL, 3000, threads=max(1, min(usable_cores() - 1, 8))),
)
GUEST_LEVEL = len(LEVELS) + 1  # the engine of --engine
HINT = Level("Hint", _FULL_SKILL, 700)
# A forgotten tab must not keep a core busy for ever.
ANALYSIS = Level("Analysis", _FULL_SKILL, 120_000)


def hurried(limits: Limits, left: int, increment: int, byoyomi: int) -> Limits:
    """Think no longer than a clock allows. It is in milliseconds, and adds its increment after the move."""
    budget = min(left // _MOVES_TO_COME + increment, left // 2) + byoyomi - _DELAY_MILLISECONDS
    return limits._replace(movetime=max(_SHORTEST_MILLISECONDS, min(limits.movetime or budget, budget)))
