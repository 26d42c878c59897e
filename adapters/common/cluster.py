"""The connection to a Dask cluster."""

import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from time import monotonic
from typing import Any

from henka.engine.version import __version__

from .arguments import UsageError
from .errors import CommandError
from .text import excerpt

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
            raise CommandError(f"cannot reach a scheduler at {address}: {excerpt(str(error))}") from None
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

    def failure(self, task: str, error: BaseException) -> CommandError:
        """Explain an exception that a task ended with."""
        if isinstance(error, CommandError):
            return error
        if isinstance(error, CancelledError):
            return self._lost()
        cause = excerpt(f"{type(error).__name__}: {error}")
        return CommandError(f"the cluster failed {task} ({cause}); every machine needs Henka {__version__}")

    def _lost(self) -> CommandError:
        return CommandError(f"lost the scheduler at {self._address}")
