"""How strongly Henka plays on the page: points on the engine's `Skill Level`, and the longest that each thinks."""

from typing import NamedTuple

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

    def hurried(self, left: int, increment: int, byoyomi: int) -> "Level":
        """Think no longer than a clock allows. It is in milliseconds, and adds its increment after the move."""
        budget = min(left // _MOVES_TO_COME + increment, left // 2) + byoyomi - _DELAY_MILLISECONDS
        return self._replace(milliseconds=max(_SHORTEST_MILLISECONDS, min(self.milliseconds, budget)))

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
HINT = Level("Hint", _FULL_SKILL, 700)
# A forgotten tab must not keep a core busy for ever.
ANALYSIS = Level("Analysis", _FULL_SKILL, 120_000)
