"""The handle with which one thread steers a search that runs in another."""

import threading
import time
from collections.abc import Callable

from ..core import Signals
from .timing import Budget, Clock, budget_for_clock, budget_for_move

__all__ = ["SearchControl"]


class SearchControl:
    """Serves one search. Its methods may be called from any thread, even before the search has begun."""

    def __init__(self, *, pondering: bool = False) -> None:
        """The clock starts now, or under `pondering` at `ponderhit`."""
        self._signals = Signals()
        self._lock = threading.Lock()
        self._created = time.perf_counter()
        self._clock_started = None if pondering else self._created
        self._clock: Clock | None = None
        # The search's movetime and overhead, once it has begun.
        self._terms: tuple[float | None, float] | None = None
        self._budget: Budget | None = None
        self._count_nodes: Callable[[], int] = lambda: 0

    def stop(self) -> None:
        self._signals.stop()

    def stop_after(self, milliseconds: float) -> None:
        self._signals.stop_after(milliseconds / 1000)

    def is_stopped(self) -> bool:
        return self._signals.should_stop()

    def ponderhit(self, clock: Clock | None = None) -> None:
        """Start the clock. One that is given here replaces the search's own."""
        with self._lock:
            if self._clock_started is None:
                self._clock_started = time.perf_counter()
                self._clock = clock or self._clock
                self._arm()

    def restart_clock(self) -> None:
        """Count the time from now, rather than from when this was made."""
        with self._lock:
            self._created = time.perf_counter()
            if self._clock_started is not None:
                self._clock_started = self._created

    def progress(self) -> tuple[int, float]:
        """Return the nodes searched so far, and the milliseconds taken."""
        return self._count_nodes(), self._elapsed()

    def _plan(self, movetime: float | None, clock: Clock | None, overhead: float) -> None:
        with self._lock:
            self._terms = movetime, overhead
            self._clock = self._clock or clock
            self._arm()

    def _arm(self) -> None:
        if self._terms is None or self._clock_started is None:
            return
        movetime, overhead = self._terms
        budgets = [] if movetime is None else [budget_for_move(movetime, overhead)]
        budgets += [] if self._clock is None else [budget_for_clock(self._clock, overhead)]
        self._budget = min(budgets, key=lambda budget: budget.limit, default=None)
        if self._budget is not None:
            self._signals.stop_after(self._clock_started + self._budget.limit / 1000 - time.perf_counter())

    def _elapsed(self) -> float:
        """Return the milliseconds since the search was asked for, pondering included."""
        return 1000 * (time.perf_counter() - self._created)

    def _is_on_the_clock(self) -> bool:
        return self._budget is not None

    def _saves_time(self) -> bool:
        """Tell whether a clock is running, so that what is not spent may be kept."""
        return self._is_on_the_clock() and self._clock is not None

    def _has_used(self, share_of_target: float) -> bool:
        budget = self._budget
        return budget is not None and self._elapsed() >= share_of_target * budget.target
