"""A server's clocks, and what of them an engine may spend. Times are in seconds."""

import math
from collections import deque
from typing import NamedTuple

from henka.engine import Clock

_TRIPS_KEPT = 20
_JITTER = 1.25
# In sudden death, what every move costs is kept back for so many of them.
_MOVES_IN_RESERVE = 60


class TimeRule(NamedTuple):
    total: float = math.inf
    increment: float = 0.0
    """It is added before each move, the first included."""
    byoyomi: float = 0.0
    delay: float = 0.0
    """So much of each move is not counted."""
    least: float = 0.0
    """Each move counts as at least so long."""
    unit: float = 1.0
    rounds_up: bool = False

    def __str__(self) -> str:
        if self.total == math.inf:
            return "no clock"
        extras = {"increment": self.increment, "byoyomi": self.byoyomi, "delay": self.delay}
        return ", ".join([f"{self.total:g} s", *(f"{name} {time:g} s" for name, time in extras.items() if time)])


class Lag:
    """What a move takes on the server's clock beyond its time here: the way there and back."""

    def __init__(self, margin: float) -> None:
        self.margin = margin
        self._trips: deque[float] = deque([0.0], maxlen=_TRIPS_KEPT)

    def note(self, seconds: float) -> None:
        self._trips.append(seconds)

    def longest(self) -> float:
        return max(self._trips)

    def reserve(self) -> float:
        return _JITTER * self.longest() + self.margin


class ServerClock:
    """One side's time, kept by the server's own count of each move."""

    def __init__(self, rule: TimeRule) -> None:
        self.rule = rule
        self.remaining = rule.total

    def charge(self, seconds: float) -> None:
        self.remaining = max(self.remaining + self.rule.increment - seconds, 0.0)

    def begin(self) -> None:
        """Servers differ on whether the moves of the first position have earned increments, so none is counted on."""
        self.remaining = min(self.remaining, self.rule.total)

    def allowance(self) -> float:
        """Return how long the next move may take by the server's clock."""
        rule = self.rule
        whole = self.remaining + rule.increment + rule.byoyomi + rule.delay
        return whole - min(rule.unit, whole / 2) if rule.rounds_up else whole

    def reading(self, reserve: float = 0.0, moves_left: float = math.inf) -> Clock | None:
        """Return the clock for an engine, with `reserve` kept back from this move and from each later one."""
        rule = self.rule
        if rule.total == math.inf:
            return None
        usable = max(self.allowance() - reserve, 0.001)
        main = self.remaining + rule.increment
        if usable > main:
            return Clock(1000 * main, byoyomi=max(1000 * (usable - main), 1))
        net_increment = rule.increment - max(main - usable, rule.least)
        if net_increment < 0 and not rule.byoyomi:
            usable = max(usable + net_increment * min(moves_left, _MOVES_IN_RESERVE), usable / 4)
        # In tenths, so that it stays the same from move to move.
        return Clock(1000 * usable, 100 * max(math.floor(10 * net_increment + 1e-6), 0))
