"""A few engine processes, shared by all pages: Henka's own, or those of `--engine`."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, Protocol, TypeVar

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.engines.analysis import analyse
from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.errors import AbortedError, EngineFaultError
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.supervisor import Supervisor
from henka.engine import Analysis

from ..answers import RequestError
from .search import Search

MOST_ENGINES = 4
_HENKA = (sys.executable, "-P", "-m", "henka.adapters.cli")
_QUEUE_SECONDS = 3.0
_PATIENCE_SECONDS = 15.0


class Thinker(Protocol):
    def run(self, search: Search) -> Analysis: ...
    def close(self) -> None: ...


_Thinker = TypeVar("_Thinker", bound=Thinker)


class EnginePool(Generic[_Thinker]):
    """Starts an engine when all are busy, and ends one that has failed."""

    def __init__(self, start: Callable[[], _Thinker]) -> None:
        self._start = start
        self._places = threading.Semaphore(MOST_ENGINES)
        self._idle: list[_Thinker] = []
        self._started: set[_Thinker] = set()

    def close(self) -> None:
        for engine in list(self._started):
            engine.close()

    def run(self, search: Search) -> Analysis:
        with self.lend() as engine:
            return engine.run(search)

    @contextlib.contextmanager
    def lend(self) -> Iterator[_Thinker]:
        if not self._places.acquire(timeout=_QUEUE_SECONDS):
            raise RequestError(f"all {MOST_ENGINES} engines are busy: stop the analysis in another tab", 503)
        try:
            with _telling_faults():
                engine = self._take()
                try:
                    yield engine
                except BaseException:
                    self._started.discard(engine)
                    engine.close()
                    raise
                self._idle.append(engine)
        finally:
            self._places.release()

    def _take(self) -> _Thinker:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        self._started.add(engine := self._start())
        return engine


@contextlib.contextmanager
def _telling_faults() -> Iterator[None]:
    try:
        yield
    except EngineFaultError as fault:
        raise RequestError(f"the engine {fault.detail}", 502) from None
    except AbortedError:
        raise RequestError("`henka play` is ending", 503) from None
    except (CommandError, UsageError) as error:
        raise RequestError(str(error), 502) from None
    except OSError as error:
        raise RequestError(f"the engine cannot start: {error.strerror}", 502) from None


class Henka:
    """Our own engine, whose game and skill change from one search to the next."""

    def __init__(
        self, supervisor: Supervisor, command: Sequence[str] = _HENKA, patience: float = _PATIENCE_SECONDS
    ) -> None:
        """`patience` is how many seconds it may leave a question unanswered."""
        self._supervisor, self._command, self._patience = supervisor, command, patience
        self._busy = threading.Lock()
        self._client: EngineClient | None = None
        self._options: dict[str, object] = {}

    def close(self) -> None:
        """Wait for a search to let go of the pipes. Aborting the supervisor hastens that."""
        with self._busy:
            if self._client:
                self._client.process.close()

    def run(self, search: Search) -> Analysis:
        with self._busy:
            client = self._ready({"USI_Variant": search.board.variant, **search.level.options(search.lines)})
            return analyse(client, search.board, search.limits, search.report, search.poll, self._patience)

    def _ready(self, options: dict[str, object]) -> EngineClient:
        if not (self._client and self._client.process.alive):
            if self._client:
                self._client.process.close()
            self._client = EngineClient(EngineProcess(self._supervisor, self._command), patience=self._patience)
            self._client.handshake()
            self._options = {}
        if options == self._options:
            self._client.synchronize()
        else:
            for name, value in options.items():
                self._client.set_option(name, value)
            self._client.new_game()  # or a weak level would remember what a hint has found
            self._options = options
        return self._client
