"""The manager's side of USI and UCI, for one engine process."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import NamedTuple

from henka.adapters.common.text import excerpt
from henka.engine.text import without_marks
from henka.protocol.options import option_key

from .errors import EngineFaultError
from .process import EngineProcess
from .replies import SearchInfo, read_info, read_nodes, read_option, read_option_type

# Without a clock, an engine that keeps talking gets this many times the silence timeout for a move.
TALKING_FACTOR = 20
# Scores are read once the clock has stopped, from among so many of the last lines that hold one.
REPORTS_KEPT = 1000
POLL_INTERVAL = 0.02  # seconds
_MOST_COMPLAINTS = 20
_COMPLAINTS = (b"info string error", b"no such option", b"error")
_REFUSAL = b"info string error:"


class Reply(NamedTuple):
    move: str
    seconds: float
    score: int | None
    depth: int | None
    nodes: int | None
    ponder: str = ""  # the answer that it expects


class EngineClient:
    """Every method raises `EngineFaultError` when the engine misbehaves.

    `patience` is how many seconds the engine may leave a question unanswered.
    """

    def __init__(self, process: EngineProcess, protocol: str = "usi", patience: float = 20.0) -> None:
        self.process = process
        self.protocol = protocol
        self.id_name: str | None = None
        self.declared_options: dict[str, list[str]] = {}  # each with its choices
        self.option_types: dict[str, str] = {}  # each with all that follows `type`
        self._patience = patience
        self._ponder_fault: EngineFaultError | None = None

    def handshake(self, timeout: float | None = None, init_lines: Sequence[str] = ()) -> None:
        self.send(*init_lines, self.protocol)
        answer = f"{self.protocol}ok"
        for raw in self._lines_until(answer, timeout):
            line = without_marks(raw.decode(errors="replace")).strip()
            if line == answer:
                return
            if line.startswith("id name "):
                self.id_name = line.removeprefix("id name ").strip()[:200]
            elif option := read_option(line):
                self.declared_options[option[0]] = option[1]
                self.option_types[option[0]] = read_option_type(line)

    def declared_name(self, name: str) -> str | None:
        """Return the engine's own spelling of an option's name, if it has that option."""
        if name in self.declared_options:
            return name
        return next((known for known in self.declared_options if option_key(known) == option_key(name)), None)

    def set_option(self, name: str, value: object) -> None:
        if value != "":
            self.send(f"setoption name {name} value {value}")
        else:
            is_button = self.option_types.get(name, "").startswith("button")
            self.send(f"setoption name {name}" if is_button else f"setoption name {name} value")

    def synchronize(self) -> list[str]:
        """Wait until the engine is ready, and return its complaints about what it was sent."""
        self.send("isready")
        complaints: list[str] = []
        for line in self._lines_until("readyok"):
            if line.strip() == b"readyok":
                break
            if line.lower().startswith(_COMPLAINTS) and len(complaints) < _MOST_COMPLAINTS:
                complaints.append(excerpt(line))
        return complaints

    def new_game(self) -> None:
        self.send(f"{self.protocol}newgame")
        self.synchronize()  # keeps the clearing of tables off the clock

    def game_over(self, verdict: str) -> None:
        """Tell a USI engine `win`, `lose` or `draw`."""
        if self.protocol == "usi":
            self.send(f"gameover {verdict}")

    def think(
        self, request: bytes, allowance: float, silence: float, meanwhile: Callable[[], None] | None = None
    ) -> Reply:
        """Send `position` and `go`, and time the move.

        The engine has `allowance` seconds. If that is infinite, it may be silent for `silence` seconds at a time.
        `meanwhile` is called every 20 ms.
        """
        self.process.discard_output()
        return self._time_move(request, allowance, silence, meanwhile)

    def ponder(self, request: bytes) -> None:
        """Send `position` and `go ponder`. A fault from now on waits for `ponder_hit` or `stop_pondering`."""
        self._ponder_fault = None
        try:
            self.process.discard_output()
            self.process.send(request, perf_counter() + self._patience)
        except EngineFaultError as fault:
            self._ponder_fault = fault

    def hear_pondering(self) -> None:
        """Take in what a pondering engine has said, so that a full pipe does not halt it."""
        try:
            if not self._ponder_fault:
                self.process.buffer_output()
        except EngineFaultError as fault:
            self._ponder_fault = fault

    def ponder_hit(self, allowance: float, silence: float, meanwhile: Callable[[], None] | None = None) -> Reply:
        """Do as `think`, with the clock starting at `ponderhit`."""
        if self._ponder_fault:
            raise self._ponder_fault
        return self._time_move(b"ponderhit\n", allowance, silence, meanwhile)

    def stop_pondering(self) -> None:
        """Wait for the move of the abandoned search, lest it pass for that of the next."""
        if self._ponder_fault:
            raise self._ponder_fault
        self.send("stop")
        for line in self._lines_until("bestmove after stop"):
            if line.split(None, 1)[:1] == [b"bestmove"]:
                return

    def _time_move(
        self, request: bytes, allowance: float, silence: float, meanwhile: Callable[[], None] | None
    ) -> Reply:
        process = self.process
        if allowance < math.inf:
            silence = math.inf
        started = perf_counter()
        deadline = started + min(allowance, silence * TALKING_FACTOR)
        process.send(request, min(deadline, started + silence))
        reports: deque[bytes] = deque(maxlen=REPORTS_KEPT)
        next_look = started + POLL_INTERVAL if meanwhile else math.inf
        while True:
            if meanwhile and perf_counter() >= next_look:
                meanwhile()
                next_look = perf_counter() + POLL_INTERVAL
            until = min(deadline, max(started, process.heard_at) + silence)
            line = process.read_line(min(until, next_look))
            if line is None and until <= next_look:
                break
            words = line.split(None, 4) if line else []
            if not (line and words):
                continue
            if words[0] == b"info":
                if b"score" in line or b"nodes" in line:
                    reports.append(line)
            elif words[0] == b"bestmove":
                seconds = max(process.heard_at - started, 0.0)
                if seconds > allowance:
                    raise EngineFaultError("time", f"took {seconds:.3f} s and had {allowance:.3f} s")
                infos = (read_info(self.protocol, report) for report in reversed(reports))
                last = next((info for info in infos if info and info.scores_the_move), None)
                nodes = next((count for count in map(read_nodes, reversed(reports)) if count is not None), None)
                expected = _move_after(words[2:]) if words[2:3] == [b"ponder"] else ""
                score, depth = (last.score, last.depth or None) if last else (None, None)
                return Reply(_move_after(words), seconds, score, depth, nodes, expected)
            if process.heard_at > deadline:
                break
        if allowance < math.inf:
            raise EngineFaultError("time", f"did not move in the {allowance:.3f} s it had")
        raise EngineFaultError("stall", f"did not move in {perf_counter() - started:.1f} s (see --stall-ms)")

    def search(
        self,
        position: str,
        limit: str,
        on_info: Callable[[SearchInfo], None],
        should_stop: Callable[[], bool] = lambda: False,
    ) -> str:
        """Follow a search as it goes, and return the word after `bestmove`.

        `position` and `limit` are what follows `position` and `go`. `should_stop` is asked at least every 20 ms.
        """
        self.send(f"position {position}", f"go {limit}")
        heard = pinged = perf_counter()
        stopped_at = None
        while True:
            line = self.process.read_line(perf_counter() + POLL_INTERVAL)
            now = perf_counter()
            if line is not None:
                heard = now
                if (words := line.split(None, 2))[:1] == [b"bestmove"]:
                    return _move_after(words)
                if line.startswith(_REFUSAL):
                    raise EngineFaultError("crash", f"refused the search: {excerpt(line[len(_REFUSAL) :].strip())}")
                if info := read_info(self.protocol, line):
                    on_info(info)
            if now - (stopped_at or heard) > self._patience:
                raise EngineFaultError("stall", "has stopped answering")
            if stopped_at is None and should_stop():
                self.send("stop")
                stopped_at = now
            elif now - max(heard, pinged) > self._patience / 5:
                # A deep search is silent for long, but a live engine always answers this.
                self.send("isready")
                pinged = now

    def ask(self, command: str, last: str, timeout: float | None = None) -> list[str]:
        """Send any command, and return the output up to and with the line that starts with `last`."""
        self.send(command)
        lines = []
        for line in self._lines_until(last, timeout):
            lines.append(line.decode(errors="replace").strip())
            if lines[-1].startswith(last):
                break
        return lines

    def send(self, *lines: str) -> None:
        text = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
        self.process.send(text, perf_counter() + self._patience)

    def _lines_until(self, answer: str, timeout: float | None = None) -> Iterator[bytes]:
        """Yield lines until the caller has found its answer among them, or the time is up."""
        timeout = timeout or self._patience
        deadline = perf_counter() + timeout
        while (line := self.process.read_line(deadline)) is not None:
            yield line
            if self.process.heard_at > deadline:
                break
        raise EngineFaultError("stall", f"sent no {answer} in {timeout:g} s")


def _move_after(words: list[bytes]) -> str:
    return words[1].decode(errors="replace") if len(words) > 1 else ""
