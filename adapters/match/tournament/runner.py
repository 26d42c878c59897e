"""The loop that hands games out and takes their results in."""

import math
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from henka.adapters.common.interruption import Interruption
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.stats.standings import Standings

from .engine_pool import Task
from .executors import GameExecutor
from .schedule import partner

TICK = 0.1  # seconds


class _Attempt(NamedTuple):
    task: Task
    suspensions: int  # of the runner, when the game began


class Runner:
    def __init__(
        self,
        standings: Standings,
        games: int | None,
        executor: GameExecutor,
        task: Callable[[int], Task],
        signals: Interruption,
        most_repeats: float = math.inf,
    ) -> None:
        """No pair is begun after `most_repeats` in a row have repeated earlier ones."""
        self._most_repeats = most_repeats
        self._standings, self._games, self._executor, self._task, self._signals = (
            standings,
            games,
            executor,
            task,
            signals,
        )
        self._running: dict[Future[GameRecord], _Attempt] = {}
        self._unplayed = standings.played.missing()
        self._next = next(self._unplayed)

    @property
    def has_games_left(self) -> bool:
        return self._standings.verdict is None and (self._games is None or self._next <= self._games)

    def run(self, keep: Callable[[GameRecord], None], tick: Callable[[], None]) -> None:
        """Play to the end, or until the pairs only repeat. `keep` must add each game to the standings."""
        self._fill()
        while self._running:
            tick()
            done, _ = wait(self._running, TICK, FIRST_COMPLETED)
            self._signals.check()  # before any result, since a shutdown ends the engines too
            # A game that failed raises, so the good ones go first.
            for future in sorted(done, key=lambda future: future.exception() is not None):
                attempt = self._running.pop(future)
                if attempt.suspensions == self._signals.suspensions:
                    keep(future.result())
                else:  # the pause was charged to an engine's clock
                    self._start(attempt.task)
            self._fill()

    def _fill(self) -> None:
        while len(self._running) < self._executor.capacity() and self._is_due():
            self._start(self._task(self._next))
            self._next = next(self._unplayed)

    def _start(self, task: Task) -> None:
        suspensions = self._signals.suspensions
        self._running[self._executor.submit(task)] = _Attempt(task, suspensions)

    def _is_due(self) -> bool:
        """Tell whether to start the next game.

        A decided SPRT begins no new pair, but finishes those begun. Should they undo the verdict, the test goes on,
        so the figures at the end always bear the verdict out.
        """
        begun = (*self._standings.unpaired, *(attempt.task.game for attempt in self._running.values()))
        if any(partner(game) >= self._next for game in begun):
            return True
        return self.has_games_left and self._standings.repeats_in_a_row < self._most_repeats
