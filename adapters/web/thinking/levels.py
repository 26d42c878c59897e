"""How strongly Henka plays. A weak level looks less far, and draws its move by lot, the better ones more often."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from henka.adapters.engines.replies import SearchInfo
from henka.adapters.engines.scores import LARGEST_CENTIPAWNS, MATE
from henka.engine.system import usable_cores

_EVERY_MOVE = 1000


class Level(NamedTuple):
    name: str
    limit: str
    candidates: int = 1
    temperature: float = 1
    """A move that is worse by so many centipawns is e times less likely."""
    threads: int = 1

    def options(self) -> dict[str, object]:
        # The MORE10 table would make every level perfect, and each new network would move them all.
        is_full = self.candidates == 1
        aids = {"More10Table": "auto" if is_full else "off", "UseNNUE": str(is_full).lower()}
        return {"MultiPV": self.candidates, "Threads": self.threads, **aids}

    def pick(self, lines: Sequence[SearchInfo], dice: random.Random) -> SearchInfo:
        worths = [_worth(line.score) for line in lines]
        best = max(worths)
        return dice.choices(lines, [math.exp((worth - best) / self.temperature) for worth in worths])[0]


def _worth(score: int) -> float:
    """Return centipawns, with a forced end worth more the nearer it is."""
    if abs(score) <= LARGEST_CENTIPAWNS:
        return score
    return math.copysign(LARGEST_CENTIPAWNS * (1 + 1 / (MATE - abs(score) + 1)), score)


LEVELS = (
    Level("Beginner", "depth 1", _EVERY_MOVE, temperature=550),
    Level("Casual", "depth 1", _EVERY_MOVE, temperature=120),
    Level("Club", "depth 2", _EVERY_MOVE, temperature=40),
    Level("Strong", "depth 4", 6, temperature=20),
    Level("Expert", "depth 8 movetime 1000", 3, temperature=8),
    Level("Full strength", "movetime 3000", threads=max(1, min(usable_cores() - 1, 8))),
)
HINT = Level("Hint", "movetime 700")
