"""What an engine may spend on its moves, and the clock that holds it to that. Times are in seconds."""

import math
from dataclasses import dataclass
from functools import cached_property

from henka.engine import Clock as Reading, Limits


@dataclass(frozen=True)
class Limit:
    base: float = 0.0
    increment: float = 0.0
    moves: int = 0  # the base is added again after so many moves
    byoyomi: float = 0.0
    per_move: float = 0.0
    depth: int = 0
    nodes: int = 0
    margin: float = 0.0

    @cached_property
    def has_main_time(self) -> bool:
        return bool(self.base or self.increment)

    @cached_property
    def has_clock(self) -> bool:
        return self.has_main_time or bool(self.byoyomi)

    def __str__(self) -> str:
        words = [f"tc={self.time_control()}"] if self.has_main_time else []
        others = {"byoyomi": self.byoyomi, "st": self.per_move, "depth": self.depth, "nodes": self.nodes}
        return " ".join(words + [f"{key}={value:.15g}" for key, value in others.items() if value])

    def time_control(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.base:.15g}" + (f"+{self.increment:.15g}" if self.increment else "")


class Clock:
    """One side's time in one game."""

    def __init__(self, limit: Limit, is_prepaid: bool = False) -> None:
        """`is_prepaid` means that the engine is promised its increment for every move, as in USI."""
        self.limit = limit
        # With no base time there would be nothing to make the first move with.
        self.remaining = limit.base or limit.increment
        self.moves_to_go = limit.moves
        # Only the first move needs this: later the clock has just gained an increment, and owes at most the margin.
        self._advance = max(limit.increment - self.remaining, 0.0) if is_prepaid else 0.0

    def allowance(self) -> float:
        """Return the longest that the next move may take, grace included."""
        limit = self.limit
        if limit.per_move:
            return limit.per_move + limit.margin
        return self.remaining + self._advance + limit.byoyomi + limit.margin if limit.has_clock else math.inf

    def reading(self) -> Reading | None:
        limit = self.limit
        if not limit.has_clock:
            return None
        return Reading(1000 * self.remaining, 1000 * limit.increment, 1000 * limit.byoyomi, self.moves_to_go)

    def limits(self) -> Limits:
        """Return what the engine is told for its next move."""
        limit = self.limit
        return Limits(limit.depth or None, limit.nodes or None, 1000 * limit.per_move or None, self.reading())

    def charge(self, elapsed: float) -> None:
        """Account for a move made in time. Grace that was used stays owed, or it would be an increment."""
        limit = self.limit
        if not limit.has_main_time:
            return
        self.remaining -= elapsed
        if self.remaining < 0:
            self.remaining = min(self.remaining + self._advance, 0.0)
        self._advance = 0.0
        if limit.byoyomi:
            self.remaining = max(self.remaining, 0.0)
        self.remaining += limit.increment
        if limit.moves:
            self.moves_to_go -= 1
            if not self.moves_to_go:
                self.moves_to_go = limit.moves
                self.remaining += limit.base
