"""A few engine processes, spoken to over USI and shared by all pages."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from time import monotonic
from typing import NamedTuple

from henka.adapters.engines.errors import AbortedError, EngineFaultError
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.replies import read_depth, read_score
from henka.adapters.engines.supervisor import Supervisor
from henka.engine import Board

from .errors import RequestError

MOST_ENGINES = 4
_HENKA = (sys.executable, "-P", "-m", "henka.adapters.cli")
_POLL_SECONDS = 0.02
_QUEUE_SECONDS = 3.0
_PATIENCE_SECONDS = 15.0


class Line(NamedTuple):
    """An `info` line. `score` is for the side to move, as in a match record."""

    rank: int
    score: int
    depth: int
    nodes: int
    moves: list[str]


class Search(NamedTuple):
    """`on_line` gets each line. `poll` is called often, and returns True to stop the search."""

    board: Board
    limit: str
    options: Mapping[str, object]
    on_line: Callable[[Line], None]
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
        engine = self._take_idle() or _Engine(EngineProcess(self._supervisor, self._command, None), self._patience)
        try:
            yield engine
        except BaseException:
            engine.process.close()
            raise
        self._idle.append(engine)

    def _take_idle(self) -> "_Engine | None":
        with contextlib.suppress(IndexError):
            while not (engine := self._idle.pop()).process.alive:
                engine.process.close()
            return engine
        return None


class _Engine:
    def __init__(self, process: EngineProcess, patience: float) -> None:
        self.process = process
        self._patience = patience
        self._options: dict[str, object] = {}

    def run(self, search: Search) -> str:
        if not self._options:
            self._ask("usi", b"usiok")
        options = {"USI_Variant": search.board.variant, **search.options}
        if options != self._options:
            for name, value in options.items():
                self._send(f"setoption name {name} value {value}")
            self._send("usinewgame")  # or a weak level would remember what a hint has found
            self._options = options
        self._ask("isready", b"readyok")
        moves = " ".join(move.usi() for move in search.board.move_stack)
        self._send(f"position sfen {search.board.root().sfen()} moves {moves}\ngo {search.limit}")
        return self._follow(search)

    def _follow(self, search: Search) -> str:
        heard = pinged = monotonic()
        stopped_at = None
        while True:
            line = self.process.read_line(monotonic() + _POLL_SECONDS)
            now = monotonic()
            if line is not None:
                heard = now
                words = line.decode(errors="replace").split()
                if words[:1] == ["bestmove"]:
                    return "".join(words[1:2])
                if words[:3] == ["info", "string", "error:"]:
                    raise EngineFaultError("crash", f"refused the search: {' '.join(words[3:])}")
                if found := _read_line(line, words):
                    search.on_line(found)
            if now - (stopped_at or heard) > self._patience:
                raise EngineFaultError("stall", "has stopped answering")
            if stopped_at is None and search.poll():
                self._send("stop")
                stopped_at = now
            elif now - max(heard, pinged) > self._patience / 5:
                # A deep search is silent for long, but a live engine always answers this.
                self._send("isready")
                pinged = now

    def _ask(self, question: str, answer: bytes) -> None:
        self._send(question)
        deadline = monotonic() + self._patience
        while (line := self.process.read_line(deadline)) != answer:
            if line is None:
                raise EngineFaultError("stall", "has stopped answering")

    def _send(self, text: str) -> None:
        self.process.send(f"{text}\n".encode(), monotonic() + self._patience)


def _read_line(line: bytes, words: list[str]) -> Line | None:
    score = read_score("usi", line)
    if words[:1] != ["info"] or words[1:2] == ["string"] or score is None:
        return None

    def number(name: str, default: int) -> int:
        return int(words[words.index(name) + 1]) if name in words else default

    moves = words[words.index("pv") + 1 :] if "pv" in words else []
    return Line(number("multipv", 1), score, read_depth(line) or 0, number("nodes", 0), moves)
