"""Games as tasks on a `concurrent.futures.Executor`, and the local one."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.game.referee import Referee

from .engine_pool import EnginePool, Log, Task


class GameExecutor(Protocol):
    def capacity(self) -> int:
        """Return how many games may be under way now."""

    def submit(self, task: Task) -> Future[GameRecord]: ...

    def in_play(self) -> dict[int, Referee]:
        """Return the games that can be watched from here, by number."""

    def close(self, abort: bool) -> None:
        """End every engine; with `abort`, in mid-game."""


class LocalExecutor:
    """A thread for each game. The threads only wait on pipes: the engines do the work."""

    def __init__(self, concurrency: int, supervisor: Supervisor, log: Log | None) -> None:
        self._concurrency, self._supervisor = concurrency, supervisor
        self._pool = EnginePool(supervisor, log)
        self._executor = ThreadPoolExecutor(concurrency, thread_name_prefix="game")

    def capacity(self) -> int:
        return self._concurrency

    def submit(self, task: Task) -> Future[GameRecord]:
        return self._executor.submit(self._pool.play, task)

    def in_play(self) -> dict[int, Referee]:
        return self._pool.in_play.copy()

    def close(self, abort: bool) -> None:
        if abort:
            self._supervisor.abort()
        self._executor.shutdown(cancel_futures=True)
        self._pool.close()
