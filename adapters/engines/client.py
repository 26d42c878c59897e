"""The manager's side of one engine process: every wait and its deadline. The words are the dialect's."""

import math
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter

from henka.adapters.common.text import excerpt
from henka.engine import Clock, Limits, Move
from henka.engine.text import without_marks

from .dialects import DEFAULT_PROTOCOL, DIALECTS
from .dialects.base import OnInfo
from .errors import EngineFaultError
from .game import Game
from .process import EngineProcess
from .replies import Reply

# Without a clock, an engine that keeps talking gets this many times the silence timeout for a move.
TALKING_FACTOR = 20
POLL_INTERVAL = 0.02  # seconds
_MOST_COMPLAINTS = 20


class EngineClient:
    """Every method raises `EngineFaultError` when the engine misbehaves.

    `patience` is how many seconds the engine may leave a question unanswered.
    """

    def __init__(self, process: EngineProcess, protocol: str = DEFAULT_PROTOCOL, patience: float = 20.0) -> None:
        self.process = process
        self.dialect = DIALECTS[protocol]()
        self._patience = patience
        self._started = 0.0  # the clock of the latest search
        self._ponder_fault: EngineFaultError | None = None

    @property
    def id_name(self) -> str | None:
        return self.dialect.id_name

    @property
    def option_types(self) -> dict[str, str]:
        return self.dialect.option_types

    def handshake(self, timeout: float | None = None, init_lines: Sequence[str] = ()) -> list[str]:
        """Greet the engine, and return its complaints about the `init_lines`."""
        complaints: list[str] = []
        dialect, process, timeout = self.dialect, self.process, timeout or self._patience
        self.send(*init_lines, *dialect.greeting)
        deadline = perf_counter() + timeout
        while (line := process.read_line(min(deadline, process.heard_at + dialect.greeting_pause))) is not None:
            if dialect.hear_greeting(without_marks(line.decode(errors="replace")).strip()):
                break
            if init_lines:
                self._note_complaint(line, complaints)
            if process.heard_at > deadline:
                raise _silence(dialect.greeting_end, timeout)
        if line is None and dialect.greeting_pause == math.inf:
            raise _silence(dialect.greeting_end, timeout)
        self.send(*dialect.acknowledgements())
        return complaints

    def set_option(self, name: str, value: object) -> None:
        self.send(*self.dialect.set_option(name, str(value)))

    def synchronize(self) -> list[str]:
        """Wait until the engine is ready, and return its complaints about what it was sent."""
        complaints: list[str] = []
        if ping := self.dialect.ping():
            self.send(ping.command)
            for line in self._lines_until(ping.answer):
                if line.strip() == ping.answer.encode():
                    break
                self._note_complaint(line, complaints)
        return complaints

    def _note_complaint(self, line: bytes, complaints: list[str]) -> None:
        if self.dialect.is_complaint(line) and len(complaints) < _MOST_COMPLAINTS:
            complaints.append(excerpt(line))

    def new_game(self) -> None:
        self._ponder_fault = None
        self.send(*self.dialect.new_game())
        self.synchronize()  # keeps the clearing of tables off the clock

    def game_over(self, side: int, winner: int | None) -> None:
        self.send(*self.dialect.game_over(side, winner))

    # A search, step by step.

    def go(self, game: Game, limits: Limits, opponent: Clock | None = None) -> None:
        """Start a search and its clock."""
        self.process.discard_output()
        self._start_clock(self.dialect.request(game, limits, opponent))

    def poll(self, until: float, on_info: OnInfo | None = None) -> Reply | None:
        """Return the search's reply, or None if it has not come by that moment of `perf_counter`."""
        process, dialect = self.process, self.dialect
        while (line := process.read_line(until)) is not None:
            if reply := dialect.hear(line, on_info):
                return reply._replace(seconds=max(process.heard_at - self._started, 0.0))
            if on_info and (cause := dialect.refusal(line)):
                raise EngineFaultError("crash", f"refused the search: {cause}")
            if process.heard_at > until:
                break
        return None

    def stop(self) -> None:
        self.send(self.dialect.stop)

    def abandon(self, timeout: float | None = None) -> None:
        """Stop the search and wait for its move, lest that pass for the move of the next."""
        self._raise_ponder_fault()
        self.stop()
        timeout = min(timeout or math.inf, self._patience)
        deadline = perf_counter() + timeout
        while self.poll(deadline) is None:
            if perf_counter() >= deadline:
                raise _silence(f"{self.dialect.move_word} after {self.dialect.stop}", timeout)

    def ponder(self, game: Game, expected: Move, limits: Limits, opponent: Clock | None = None) -> None:
        """Search after the opponent's expected move. A fault from now on waits for `ponder_hit` or `abandon`."""
        try:
            self.process.discard_output()
            self._start_clock(self.dialect.request(game, limits, opponent, expected))
        except EngineFaultError as fault:
            self._ponder_fault = fault

    def hear_pondering(self) -> None:
        """Take in what a pondering engine has said, so that a full pipe does not halt it."""
        try:
            if not self._ponder_fault:
                self.process.buffer_output()
        except EngineFaultError as fault:
            self._ponder_fault = fault

    def ponder_hit(self) -> None:
        """Start the clock."""
        self._start_clock(b"ponderhit\n")

    def _start_clock(self, request: bytes) -> None:
        self._raise_ponder_fault()
        self._started = perf_counter()
        self.process.send(request, self._started + self._patience)

    def _raise_ponder_fault(self) -> None:
        fault, self._ponder_fault = self._ponder_fault, None
        if fault:
            raise fault

    # A search, to its end.

    def timed_move(self, allowance: float, silence: float, meanwhile: Callable[[], None] | None = None) -> Reply:
        """Wait for the move after `go` or `ponder_hit`.

        The engine has `allowance` seconds. If that is infinite, it may be silent for `silence` seconds at a time.
        `meanwhile` is called every 20 ms.
        """
        started = self._started
        if allowance < math.inf:
            silence = math.inf
        deadline = started + min(allowance, silence * TALKING_FACTOR)

        def due() -> float:
            return min(deadline, max(started, self.process.heard_at) + silence)

        while True:
            until = min(due(), perf_counter() + POLL_INTERVAL if meanwhile else math.inf)
            if reply := self.poll(until):
                if reply.seconds > allowance:
                    raise EngineFaultError("time", f"took {reply.seconds:.3f} s and had {allowance:.3f} s")
                return reply
            if until >= due():
                break
            if meanwhile:
                meanwhile()
        if allowance < math.inf:
            raise EngineFaultError("time", f"did not move in the {allowance:.3f} s it had")
        raise EngineFaultError("stall", f"did not move in {perf_counter() - started:.1f} s (see --stall-ms)")

    def search(
        self, game: Game, limits: Limits, on_info: OnInfo, should_stop: Callable[[], bool] = lambda: False
    ) -> Reply:
        """Follow a search as it goes. `should_stop` is asked every 20 ms."""
        self.go(game, limits)
        pinged, stopped_at = self._started, None
        # A deep search is silent for long, but a live engine answers a ping, if its dialect allows one now.
        ping = None if self.dialect.keeps_game else self.dialect.ping()
        longest_silence = self._patience * (1 if ping else TALKING_FACTOR)
        while (reply := self.poll(perf_counter() + POLL_INTERVAL, on_info)) is None:
            now, heard = perf_counter(), max(self._started, self.process.heard_at)
            if now - heard > longest_silence or (stopped_at and now - stopped_at > self._patience):
                raise EngineFaultError("stall", "has stopped answering")
            if stopped_at is None and should_stop():
                self.stop()
                stopped_at = now
            elif ping and now - max(heard, pinged) > self._patience / 5:
                self.send(ping.command)
                pinged = now
        return reply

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
        if lines:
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
        raise _silence(answer, timeout)


def _silence(answer: str, seconds: float) -> EngineFaultError:
    return EngineFaultError("stall", f"sent no {answer} in {seconds:g} s")
