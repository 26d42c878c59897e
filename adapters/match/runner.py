"""The loop that hands games out and takes their results in."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from .arena import Task
from .record import GameRecord
from .schedule import partner
from .standings import Standings
from .venues import Venue

TICK = 0.1  # seconds


class Runner:
    def __init__(self, standings: Standings, games: int | None, venue: Venue, task: Callable[[int], Task]) -> None:
        self._standings, self._games, self._venue, self._task = standings, games, venue, task
        self._running: dict[Future[GameRecord], int] = {}
        self._unplayed = standings.played.missing()
        self._next = next(self._unplayed)

    def run(self, keep: Callable[[GameRecord], None], tick: Callable[[], None]) -> None:
        """Play to the end. `keep` must add each game to the standings."""
        self._fill()
        while self._running:
            tick()
            done, _ = wait(self._running, TICK, FIRST_COMPLETED)
            # A game that failed raises, so the good ones go first.
            for future in sorted(done, key=lambda future: (future.exception() is not None, self._running[future])):
                del self._running[future]
                keep(future.result())
            self._fill()

    def _fill(self) -> None:
        while len(self._running) < self._venue.capacity() and self._is_due():
            self._running[self._venue.submit(self._task(self._next))] = self._next
            self._next = next(self._unplayed)

    def _is_due(self) -> bool:
        """Tell whether to start the next game.

        A decided SPRT begins no new pair, but finishes those begun. Should they undo the verdict, the test goes on,
        so the figures at the end always bear the verdict out.
        """
        begun = (*self._standings.unpaired, *self._running.values())
        if any(partner(game) >= self._next for game in begun):
            return True
        return self._standings.verdict is None and (self._games is None or self._next <= self._games)
