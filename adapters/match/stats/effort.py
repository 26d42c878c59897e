"""How an engine thought: its depth, its speed and its use of time."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, Self

Figures = Sequence[float | None]  # one for each of an engine's moves


class Effort(NamedTuple):
    """Sums over an engine's moves. Each counts only the moves for which it is known. Times are milliseconds."""

    depths: float = 0
    moves_with_depth: int = 0
    time: float = 0
    moves_with_time: int = 0
    nodes: float = 0
    time_for_nodes: float = 0
    longest_move: float = 0
    lowest_clock: float = math.inf

    @classmethod
    def of(cls, depths: Figures, times: Figures, nodes: Figures, clocks: Figures) -> Self:
        known_depths, known_times = list(filter(None, depths)), list(filter(None, times))
        return cls(
            sum(known_depths),
            len(known_depths),
            sum(known_times),
            len(times) - times.count(None),
            sum(filter(None, nodes)),
            sum(filter(None, compress(times, nodes))),
            max(known_times, default=0),
            0 if 0 in clocks else min(filter(None, clocks), default=math.inf),
        )

    def plus(self, other: Self) -> "Effort":
        return Effort(
            self.depths + other.depths,
            self.moves_with_depth + other.moves_with_depth,
            self.time + other.time,
            self.moves_with_time + other.moves_with_time,
            self.nodes + other.nodes,
            self.time_for_nodes + other.time_for_nodes,
            max(self.longest_move, other.longest_move),
            min(self.lowest_clock, other.lowest_clock),
        )

    def figures(self) -> dict[str, float | None]:
        """Return the means and extremes, with times in seconds."""
        return {
            "depth": _ratio(self.depths, self.moves_with_depth, 2),
            "nps": _ratio(1000 * self.nodes, self.time_for_nodes, None),
            "time_per_move": _ratio(self.time / 1000, self.moves_with_time, 4),
            "longest_move": _ratio(self.longest_move, 1000 if self.moves_with_time else 0, 3),
            "lowest_clock": _ratio(self.lowest_clock, 1000, 3),
        }


def _ratio(total: float, count: float, digits: int | None) -> float | None:
    return round(total / count, digits) if count and math.isfinite(total / count) else None
