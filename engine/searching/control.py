"""The handle with which one thread steers a search that runs in another."""

import threading
import time

from ..core import Signals
from .timing import Budget

__all__ = ["SearchControl"]


class SearchControl:
    """Serves one search. Its methods may be called from any thread, even before the search has begun."""

    def __init__(self, *, pondering: bool = False) -> None:
        """The clock starts now, or under `pondering` at `ponderhit`."""
        self._signals = Signals()
        self._lock = threading.Lock()
        self._created = time.monotonic()
        self._clock_started = None if pondering else self._created
        self._budget: Budget | None = None

    def stop(self) -> None:
        self._signals.stop()

    def stop_after(self, milliseconds: float) -> None:
        self._signals.stop_after(milliseconds / 1000)

    def is_stopped(self) -> bool:
        return self._signals.should_stop()

    def ponderhit(self) -> None:
        with self._lock:
            if self._clock_started is None:
                self._clock_started = time.monotonic()
                self._arm()

    def restart_clock(self) -> None:
        """Count the time from now, rather than from when this was made."""
        with self._lock:
            self._created = time.monotonic()
            if self._clock_started is not None:
                self._clock_started = self._created

    def _set_budget(self, budget: Budget | None) -> None:
        with self._lock:
            self._budget = budget
            self._arm()

    def _arm(self) -> None:
        if self._budget is not None and self._clock_started is not None:
            self._signals.stop_after(self._clock_started + self._budget.limit / 1000 - time.monotonic())

    def _elapsed(self) -> float:
        """Return the milliseconds since the search was asked for, pondering included."""
        return 1000 * (time.monotonic() - self._created)

    def _is_on_the_clock(self) -> bool:
        return self._budget is not None and self._clock_started is not None

    def _has_used(self, share_of_target: float) -> bool:
        budget = self._budget
        return budget is not None and self._is_on_the_clock() and self._elapsed() >= share_of_target * budget.target
