"""Games on a Dask cluster."""

import contextlib
import functools
import logging
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from dataclasses import replace
from time import monotonic
from typing import Any

from henka.adapters.arguments import UsageError
from henka.engine.version import __version__

from .arena import Log, Task
from .builds import pack
from .errors import MatchError
from .record import GameRecord
from .referee import Referee
from .text import excerpt
from .worker import Answer, Errand, abort_run, play_errand

CONNECT_TIMEOUT = 10.0
CENSUS_INTERVAL = 1.0
# Dask itself gives a game to another worker when its own dies, but only a few times.
ATTEMPTS = 5


class Cluster:
    """The connection to a scheduler, which matches and self-play use alike."""

    def __init__(self, address: str, concurrency: int | None, say: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("--scheduler needs Dask; install Henka's `cluster` extra") from None
        # Its warnings would tear the display, and whatever matters reaches us as an exception.
        logging.disable()
        self._dask: Any = distributed
        try:
            self._dask.comm.resolve_address(address)  # a client that fails on this hangs when it is collected
            self._client = self._dask.Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MatchError(f"cannot reach a scheduler at {address}: {excerpt(str(error))}") from None
        self.executor: Executor = self._client.get_executor(pure=False)
        self._address, self._concurrency, self._say = address, concurrency, say
        self._threads, self._counted_at = -1, -CENSUS_INTERVAL

    def capacity(self) -> int:
        if monotonic() - self._counted_at >= CENSUS_INTERVAL:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception:  # Dask has many ways to say that it is disconnected
                raise self._lost() from None
            if threads != self._threads:
                self._say(f"Worker threads in the cluster: {threads}" if threads else "Waiting for a worker")
            self._threads, self._counted_at = threads, monotonic()
        return self._concurrency or max(self._threads, 1)

    def tell_workers(self, function: Callable[[str], None], argument: str) -> None:
        with contextlib.suppress(Exception):
            self._client.run(function, argument, on_error="ignore", callback_timeout=CONNECT_TIMEOUT)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=CONNECT_TIMEOUT)

    def lost_its_workers(self, task: Future[Any]) -> bool:
        return isinstance(task.exception(), self._dask.KilledWorker)

    def failure(self, task: str, error: BaseException) -> MatchError:
        """Explain an exception that a task ended with."""
        if isinstance(error, MatchError):
            return error
        if isinstance(error, CancelledError):
            return self._lost()
        cause = excerpt(f"{type(error).__name__}: {error}")
        return MatchError(f"the cluster failed {task} ({cause}); every machine needs Henka {__version__}")

    def _lost(self) -> MatchError:
        return MatchError(f"lost the scheduler at {self._address}")


class ClusterVenue:
    def __init__(self, address: str, concurrency: int | None, log: Log | None, say: Callable[[str], None]) -> None:
        self._cluster = Cluster(address, concurrency, say)
        self._log = log
        self._run = uuid.uuid4().hex
        self._pack = functools.cache(pack)
        self._closed = False

    def capacity(self) -> int:
        return self._cluster.capacity()

    def submit(self, task: Task) -> Future[GameRecord]:
        game: Future[GameRecord] = Future()
        self._send(Errand(self._run, task, logged=self._log is not None), game, ATTEMPTS)
        return game

    def in_play(self) -> dict[int, Referee]:
        return {}

    def close(self, abort: bool) -> None:
        self._closed = True
        if abort:
            # If the cluster is out of reach, each worker finishes its game and ends its engines itself.
            self._cluster.tell_workers(abort_run, self._run)
        self._cluster.close()

    def _send(self, errand: Errand, game: Future[GameRecord], attempts: int) -> None:
        sent = self._cluster.executor.submit(play_errand, errand)
        sent.add_done_callback(lambda _: self._receive(sent, errand, game, attempts - 1))

    def _receive(self, sent: Future[Answer], errand: Errand, game: Future[GameRecord], attempts: int) -> None:
        if self._closed:
            return
        try:
            answer = None if self._cluster.lost_its_workers(sent) else sent.result()
            if answer and answer.record:
                if self._log:
                    self._log(answer.log)
                game.set_result(answer.record)
                return
            if not attempts:
                raise MatchError(f"no worker could finish game {errand.task.game}")
            if answer:
                folders = {player.build for player in errand.task.players if player.build}
                errand = replace(errand, packed_builds=tuple(map(self._pack, folders)))
            self._send(errand, game, attempts)
        except Exception as error:
            game.set_exception(self._cluster.failure(f"game {errand.task.game}", error))
