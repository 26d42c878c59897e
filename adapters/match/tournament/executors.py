"""Where games are played: here, or on a cluster."""

import functools
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Protocol

from henka.adapters.common.errors import CommandError
from henka.adapters.common.executors import Cluster, LocalThreads
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.players.builds import pack

from .engine_pool import EnginePool, Log, Task
from .worker import RemoteResult, RemoteTask, abort_run, play_remotely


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
        self._supervisor = supervisor
        self._pool = EnginePool(supervisor, log)
        self._threads = LocalThreads(concurrency)

    def capacity(self) -> int:
        return self._threads.capacity()

    def submit(self, task: Task) -> Future[GameRecord]:
        return self._threads.submit(f"game {task.game}", self._pool.play, task)

    def in_play(self) -> dict[int, Referee]:
        return self._pool.in_play.copy()

    def close(self, abort: bool) -> None:
        if abort:
            self._supervisor.abort()
        self._threads.close()
        self._pool.close()


class ClusterExecutor:
    """A game goes without its builds, and again with them if its worker lacks them."""

    def __init__(self, address: str, concurrency: int | None, log: Log | None, say: Callable[[str], None]) -> None:
        self._cluster = Cluster(address, concurrency, say)
        self._log = log
        self._run = uuid.uuid4().hex
        self._pack = functools.cache(pack)

    def capacity(self) -> int:
        return self._cluster.capacity()

    def submit(self, task: Task) -> Future[GameRecord]:
        game: Future[GameRecord] = Future()
        self._send(RemoteTask(self._run, task, logged=self._log is not None), game)
        return game

    def in_play(self) -> dict[int, Referee]:
        return {}

    def close(self, abort: bool) -> None:
        # If the cluster is out of reach, each worker finishes its game and ends its engines itself.
        self._cluster.close(functools.partial(abort_run, self._run) if abort else None)

    def _send(self, remote: RemoteTask, game: Future[GameRecord]) -> None:
        sent = self._cluster.submit(f"game {remote.task.game}", play_remotely, remote)
        sent.add_done_callback(lambda _: self._receive(sent, remote, game))

    def _receive(self, sent: Future[RemoteResult], remote: RemoteTask, game: Future[GameRecord]) -> None:
        try:
            result = sent.result()
            if result.record:
                if self._log:
                    self._log(result.log)
                game.set_result(result.record)
            elif remote.packed_builds:
                raise CommandError(f"no worker could finish game {remote.task.game}")
            else:
                folders = {player.build for player in remote.task.players if player.build}
                self._send(replace(remote, packed_builds=tuple(map(self._pack, folders))), game)
        except Exception as error:  # a callback has no caller to raise to
            game.set_exception(error)
