"""Lines to and from a program that may hang, die or never stop talking."""

import signal
import subprocess
from collections import deque
from collections.abc import Callable, Sequence
from time import perf_counter

from henka.adapters.common.system.pipes import ERRORS, OUTPUT
from henka.adapters.common.text import excerpt

from .errors import EngineFaultError
from .supervisor import Supervisor

LONGEST_LINE = 1 << 20
# On stdout and stderr together, between two of our commands.
LONGEST_ANSWER = 16 << 20
MOST_LINES = 500_000
# A program's child may hold its pipes open after it has died, so silence is checked on this often (seconds).
_PULSE = 0.25

Listener = Callable[[str, Sequence[bytes]], None]
SENT, RECEIVED, STDERR = "<", ">", "!"


class EngineProcess:
    """Death and floods raise `EngineFaultError`.

    Every wait has a deadline by `perf_counter`, since on Windows `monotonic` ticks only every 15 ms.
    """

    def __init__(self, supervisor: Supervisor, command: Sequence[str], directory: str | None = None) -> None:
        self._supervisor = supervisor
        self._child, self._pipes = supervisor.start(command, directory)
        self.pid = self._child.pid
        self._unfinished = {OUTPUT: b"", ERRORS: b""}
        self._lines: deque[bytes] = deque()
        self._latest: deque[bytes] = deque(maxlen=10)
        self._volume = self._line_count = 0
        self.heard_at = perf_counter()
        self.listener: Listener | None = None

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def send(self, text: bytes, deadline: float) -> None:
        """Write whole lines, reading meanwhile so that two full pipes cannot block each other."""
        if self.listener:
            self.listener(SENT, text.splitlines())
        self._volume = self._line_count = 0
        try:
            self._pipes.write(text)
            while self._pipes.is_writing():
                if perf_counter() >= deadline:
                    raise EngineFaultError("stall", "does not read its input")
                self._receive(_PULSE)
        except BrokenPipeError:
            raise self._death("closed its input") from None

    def read_line(self, deadline: float) -> bytes | None:
        """Return the next line of stdout, or None at the deadline. `heard_at` tells when it came."""
        while not self._lines:
            left = deadline - perf_counter()
            heard = self._receive(_PULSE if left > _PULSE else max(left, 0))
            if self._lines:
                break
            if OUTPUT not in self._unfinished or not (heard or self.alive):
                raise self._death("closed its output")
            if left <= 0:
                return None
        return self._lines.popleft()

    def buffer_output(self) -> None:
        """Empty the pipes without waiting. `read_line` gives the lines later."""
        self._receive(0)

    def discard_output(self) -> None:
        """Drop what was said out of turn, lest it pass for the answer to the next command."""
        self._receive(0)
        self._lines.clear()

    def last_output(self) -> list[str]:
        return [excerpt(line) for line in (*self._latest, *self._unfinished.values()) if line.strip()]

    def close(self, patience: float = 0) -> None:
        """End the program, after giving it so many seconds to leave by itself."""
        deadline = perf_counter() + patience
        try:
            if patience:
                self.send(b"quit\n", deadline)
                while self.read_line(deadline) is not None:
                    pass
        except EngineFaultError:
            pass  # its end is what we were waiting for
        finally:
            self._supervisor.end(self._child)

    def _receive(self, timeout: float) -> bool:
        chunks = self._pipes.receive(timeout)
        for stream, chunk, moment in chunks:
            self._take(stream, chunk, moment)
        return bool(chunks)

    def _take(self, stream: int, chunk: bytes, moment: float) -> None:
        self._volume += len(chunk)
        lines = (self._unfinished[stream] + chunk).splitlines()
        if not chunk:
            del self._unfinished[stream]
        else:
            self._unfinished[stream] = b"" if chunk.endswith((b"\n", b"\r")) else lines.pop()
        self._line_count += len(lines)
        self._latest.extend(lines)
        if stream == OUTPUT:
            self.heard_at = moment
            self._lines.extend(lines)
        if self.listener and lines:
            self.listener(RECEIVED if stream == OUTPUT else STDERR, lines)
        if self._volume > LONGEST_ANSWER:
            raise EngineFaultError("stall", f"flooded its output with over {LONGEST_ANSWER >> 20} MB")
        if self._line_count > MOST_LINES:
            raise EngineFaultError("stall", f"flooded its output with over {MOST_LINES:,} lines")
        if len(self._unfinished.get(stream, b"")) > LONGEST_LINE:
            raise EngineFaultError("stall", f"flooded its output with a line of over {LONGEST_LINE >> 20} MB")

    def _death(self, symptom: str) -> EngineFaultError:
        try:
            status = self._child.wait(_PULSE)
        except subprocess.TimeoutExpired:
            return EngineFaultError("crash", symptom)
        deadline = perf_counter() + _PULSE
        while self._unfinished and (left := deadline - perf_counter()) > 0:  # its last words
            self._receive(left)
        if status < 0:
            return EngineFaultError("crash", f"died of signal {-status} ({signal.strsignal(-status)})")
        return EngineFaultError("crash", f"exited with status {status}")
