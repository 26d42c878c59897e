"""Where tasks run: on this machine's threads, or on a Dask cluster."""

import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from henka.engine.version import __version__

from .arguments import UsageError
from .errors import CommandError
from .text import excerpt

CONNECT_TIMEOUT = 10.0
CENSUS_INTERVAL = 1.0
# Dask itself gives a task to another worker when its own dies, but only a few times.
ATTEMPTS = 5


Result = TypeVar("Result")


class LocalThreads:
    """For tasks that wait on pipes or release the GIL."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._executor = ThreadPoolExecutor(count)

    def capacity(self) -> int:
        """Return how many tasks may be under way now."""
        return self._count

    def submit(self, name: str, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Begin a task. Its name, like `game 3`, is for messages."""
        try:
            return self._executor.submit(function, *arguments)
        except RuntimeError as error:
            raise CommandError(f"cannot begin {name} ({error}); lower --concurrency") from None

    def close(self) -> None:
        """Wait for the tasks under way."""
        self._executor.shutdown(cancel_futures=True)


class Cluster:
    """The same on a scheduler's workers. A task whose workers die is tried again; any failure is a `CommandError`."""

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
        self._executor: Executor = self._client.get_executor(pure=False)
        self._address, self._concurrency, self._say = address, concurrency, say
        self._threads, self._counted_at = -1, -CENSUS_INTERVAL
        self._is_closed = False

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

    def submit(self, name: str, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        outcome: Future[Result] = Future()

        def attempt(number: int) -> None:
            try:
                self._executor.submit(function, *arguments).add_done_callback(lambda sent: receive(sent, number))
            except Exception as error:
                outcome.set_exception(self._failure(name, error))

        def receive(sent: Future[Result], number: int) -> None:
            if self._is_closed:
                return
            error = CancelledError() if sent.cancelled() else sent.exception()
            if error is None:
                outcome.set_result(sent.result())
            elif isinstance(error, self._dask.KilledWorker) and number < ATTEMPTS:
                attempt(number + 1)
            else:
                outcome.set_exception(self._failure(name, error))

        attempt(1)
        return outcome

    def close(self, abort: Callable[[], None] | None = None) -> None:
        """Abandon the tasks under way. Every worker that can be reached first runs `abort`."""
        self._is_closed = True
        if abort:
            with contextlib.suppress(Exception):
                self._client.run(abort, on_error="ignore", callback_timeout=CONNECT_TIMEOUT)
        with contextlib.suppress(Exception):
            self._client.close(timeout=CONNECT_TIMEOUT)

    def _failure(self, task: str, error: BaseException) -> CommandError:
        if isinstance(error, CommandError):
            return error
        if isinstance(error, CancelledError):
            return self._lost()
        if isinstance(error, self._dask.KilledWorker):
            return CommandError(f"no worker could finish {task}")
        cause = excerpt(f"{type(error).__name__}: {error}")
        return CommandError(f"the cluster failed {task} ({cause}); every machine needs Henka {__version__}")

    def _lost(self) -> CommandError:
        return CommandError(f"lost the scheduler at {self._address}")
