"""Games as tasks on a `concurrent.futures.Executor`, and the local one."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from .arena import Arena, Log, Task
from .record import GameRecord
from .referee import Referee
from .supervisor import Supervisor


class Venue(Protocol):
    def capacity(self) -> int:
        """Return how many games may be under way now."""

    def submit(self, task: Task) -> Future[GameRecord]: ...

    def in_play(self) -> dict[int, Referee]:
        """Return the games that can be watched from here, by number."""

    def close(self, abort: bool) -> None:
        """End every engine; with `abort`, in mid-game."""


class LocalVenue:
    """A thread for each game. The threads only wait on pipes: the engines do the work."""

    def __init__(self, concurrency: int, supervisor: Supervisor, log: Log | None) -> None:
        self._concurrency, self._supervisor = concurrency, supervisor
        self._arena = Arena(supervisor, log)
        self._executor = ThreadPoolExecutor(concurrency, thread_name_prefix="game")

    def capacity(self) -> int:
        return self._concurrency

    def submit(self, task: Task) -> Future[GameRecord]:
        return self._executor.submit(self._arena.play, task)

    def in_play(self) -> dict[int, Referee]:
        return self._arena.in_play.copy()

    def close(self, abort: bool) -> None:
        if abort:
            self._supervisor.abort()
        self._executor.shutdown(cancel_futures=True)
        self._arena.close()
