"""Any engine's process, behind the interface of the library's `Searcher`."""

import contextlib
import math
import os
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.engines.analysis import Report, analyse, has_end
from henka.adapters.engines.dialects import DEFAULT_PROTOCOL, DIALECTS
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.cli.engine_flags import read_command
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.players.player import failed_start
from henka.adapters.match.settings import EngineSettings, Rules, Timeouts
from henka.engine import Analysis, Board, Limits, SearchControl
from henka.engine.variant import get_variant

from .entrant import Entrant, find_command

_QUIT_PATIENCE = 1.0  # seconds
_MOVETIME_WITHOUT_NODES = 1000


class EngineError(CommandError):
    """An engine cannot start, refuses an option, or fails to answer by its protocol and the rules."""


class EngineSearcher:
    """Runs one search at a time. After an `EngineError`, the next search starts the engine anew.

    Attributes:
        name: the engine's own, if it tells one.
        dialect: that of its first process, which knows what limits it takes.
        multipv: how many best moves get a line of their own, if the engine has that option.
    """

    def __init__(self, settings: EngineSettings, timeouts: Timeouts, variant: str | None = None) -> None:
        """Without a `variant`, it plays the game of each board."""
        self.multipv = 1
        self._fixed_variant = None if variant is None else get_variant(variant).name
        self._busy = threading.Lock()
        self._client: PlayerClient | None = None
        self._variant: str | None = None  # that the process is set up for
        self._lines = 1  # that it has been asked for
        with contextlib.ExitStack() as cleanup:
            supervisor = cleanup.enter_context(Supervisor())
            self._entrant = Entrant(settings, timeouts, supervisor, find_command(settings, supervisor))
            client = self._ready(variant)
            self.name, self._games = client.id_name or settings.name, client.dialect.games()
            self.dialect = client.dialect
            self._end = weakref.finalize(self, cleanup.pop_all().close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the engine, and a search that another thread is waiting for."""
        if self._busy.locked():
            self._entrant.supervisor.abort()
        with self._busy:
            self._drop(_QUIT_PATIENCE)
            self._end()

    def nodes_or_time(self, nodes: int) -> Limits:
        """Return a limit of so many nodes, or one of time if the engine takes none on nodes."""
        limits = Limits(nodes=nodes)
        return Limits(movetime=_MOVETIME_WITHOUT_NODES) if self.dialect.unsupported(limits) else limits

    def plays(self, variant: str) -> bool:
        """Tell whether the engine offers a game. It may be asked during a search."""
        return variant in self._games

    def prepare(self, variant: str) -> None:
        """Set the engine up for a game now, so that a refused option is told before the first search."""
        with self._exclusively():
            self._ready(variant)

    def clear(self) -> None:
        """Begin a new game, so that the engine forgets its earlier searches."""
        with self._exclusively():
            if self._client and self._variant:
                self._client.new_game()

    def search(
        self, board: Board, limits: Limits, *, report: Report | None = None, control: SearchControl | None = None
    ) -> Analysis:
        """Return the engine's move with its line and score. The score has no field set if the engine gave none."""
        if not (isinstance(board, Board) and isinstance(limits, Limits)):
            raise TypeError("a search needs a Board and Limits")
        if self._fixed_variant not in (None, board.variant):
            raise ValueError(f"this engine was opened for {self._fixed_variant}, not {board.variant}")
        if not (control or has_end(limits)):
            raise ValueError("a search needs a depth, nodes, movetime or clock, or a control to stop it")
        limits = limits._replace(moves=tuple(board.parse_move(str(move)) for move in limits.moves))
        with self._exclusively():
            if self._client and self._client.dialect.needs_restart(limits):
                self._drop(_QUIT_PATIENCE)
            client = self._ready(board.variant)
            if self.multipv != self._lines and (option := client.dialect.declared_name("MultiPV")):
                client.set_option(option, self.multipv)
                client.synchronize()
                self._lines = self.multipv
            is_stopped = (control or SearchControl()).is_stopped
            return analyse(client, board, limits, report or (lambda _: None), is_stopped, client.timeouts.silence)

    @contextlib.contextmanager
    def _exclusively(self) -> Iterator[None]:
        if not self._end.alive:
            raise ValueError("the engine has been closed")
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this engine is searching")
        try:
            yield
        except BaseException as error:
            self._drop()  # it may still owe a move
            if isinstance(error, EngineFaultError):
                raise EngineError(f"engine {self.name!r} {error.detail}") from None
            raise
        finally:
            self._busy.release()

    def _drop(self, patience: float = 0) -> None:
        if self._client:
            self._client.process.close(patience)
        self._client, self._variant, self._lines = None, None, 1

    def _ready(self, variant: str | None) -> PlayerClient:
        if self._variant not in (None, variant):
            self._drop(_QUIT_PATIENCE)
        is_new = self._client is None
        try:
            client = self._client = self._client or self._entrant.launch()
        except CommandError as error:
            raise EngineError(str(error)) from None
        try:
            if is_new:
                client.greet()
            if variant and variant != self._variant:
                client.configure(Rules(variant))
                client.new_game()
        except EngineFaultError as fault:
            raise EngineError(failed_start(client, fault)) from None
        if client.refusals:
            raise EngineError(f"engine {client.settings.name!r} {client.refusals[0]}")
        self._variant = variant
        return client


def open_engine(
    command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    variant: str | None = None,
    proto: str = DEFAULT_PROTOCOL,
    *,
    options: Mapping[str, object] | None = None,
    directory: str | os.PathLike[str] | None = None,
    timeout: float = Timeouts.silence,
) -> EngineSearcher:
    """Start an engine, for use in a `with` block. `command` is a path, a command line or a list of words.

    The engine may be silent or overdue for `timeout` seconds. Without a `variant`, it plays the game of each board.
    """
    if proto not in DIALECTS:
        raise ValueError(f"unknown protocol {proto!r}: choose from {', '.join(DIALECTS)}")
    if not 0 < timeout < math.inf:
        raise ValueError("a timeout is a positive number of seconds")
    values = tuple(
        (name, str(value).lower() if isinstance(value, bool) else str(value)) for name, value in (options or {}).items()
    )
    if any(set(name + value) & set("\r\n") for name, value in values):
        raise ValueError("an option and its value must be on one line")
    folder = None if directory is None else os.fspath(directory)
    try:
        if isinstance(command, str):
            words = read_command(command, folder) if command.strip() else ()
        else:
            words = tuple(os.fspath(word) for word in ([command] if isinstance(command, os.PathLike) else command))
        if not words:
            raise ValueError("the command names no program")
        name = os.path.basename(words[0])
        settings = EngineSettings(name, Limit(), words, directory=folder, protocol=proto, options=values)
        return EngineSearcher(settings, Timeouts(timeout, timeout, timeout), variant)
    except UsageError as error:
        raise EngineError(str(error)) from None
