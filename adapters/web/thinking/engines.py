"""A few engine processes, spoken to over USI and shared by all pages."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.errors import AbortedError, EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.replies import SearchInfo
from henka.adapters.engines.supervisor import Supervisor
from henka.engine import Board, Limits

from ..answers import RequestError

MOST_ENGINES = 4
_HENKA = (sys.executable, "-P", "-m", "henka.adapters.cli")
_QUEUE_SECONDS = 3.0
_PATIENCE_SECONDS = 15.0


class Search(NamedTuple):
    """`on_line` gets each line. `poll` is called often, and returns True to stop the search."""

    board: Board
    milliseconds: int
    options: Mapping[str, object]
    on_line: Callable[[SearchInfo], None]
    poll: Callable[[], bool]


class EnginePool:
    """`patience` is how many seconds an engine may leave a question unanswered."""

    def __init__(self, command: Sequence[str] = _HENKA, patience: float = _PATIENCE_SECONDS) -> None:
        self._command = command
        self._patience = patience
        self._cleanup = contextlib.ExitStack()
        self._supervisor = self._cleanup.enter_context(Supervisor())
        self._places = threading.Semaphore(MOST_ENGINES)
        self._idle: list[_Engine] = []

    def close(self) -> None:
        self._supervisor.abort()
        for _ in range(MOST_ENGINES):  # each search finds its engine dead, and lets go of the pipes
            self._places.acquire(timeout=1)
        self._cleanup.close()

    def run(self, search: Search) -> str:
        """Return the word after `bestmove`."""
        if not self._places.acquire(timeout=_QUEUE_SECONDS):
            raise RequestError(f"all {MOST_ENGINES} engines are busy: stop the analysis in another tab", 503)
        try:
            with self._lend() as engine:
                return engine.run(search)
        except EngineFaultError as fault:
            raise RequestError(f"the engine {fault.detail}", 502) from None
        except AbortedError:
            raise RequestError("`henka play` is ending", 503) from None
        except OSError as error:
            raise RequestError(f"the engine cannot start: {error.strerror}", 502) from None
        finally:
            self._places.release()

    @contextlib.contextmanager
    def _lend(self) -> Iterator["_Engine"]:
        engine = self._take_idle() or _Engine(
            EngineClient(EngineProcess(self._supervisor, self._command), patience=self._patience)
        )
        try:
            yield engine
        except BaseException:
            engine.client.process.close()
            raise
        self._idle.append(engine)

    def _take_idle(self) -> "_Engine | None":
        with contextlib.suppress(IndexError):
            while not (engine := self._idle.pop()).client.process.alive:
                engine.client.process.close()
            return engine
        return None


class _Engine:
    def __init__(self, client: EngineClient) -> None:
        self.client = client
        self._options: dict[str, object] = {}

    def run(self, search: Search) -> str:
        client, board = self.client, search.board
        if not self._options:
            client.handshake()
        options = {"USI_Variant": board.variant, **search.options}
        if options == self._options:
            client.synchronize()
        else:
            for name, value in options.items():
                client.set_option(name, value)
            client.new_game()  # or a weak level would remember what a hint has found
            self._options = options
        limits = Limits(movetime=search.milliseconds)
        return client.search(Game.of(board), limits, search.on_line, search.poll).move
