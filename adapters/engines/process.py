"""Lines to and from a program that may hang, die or never stop talking."""

import os
import select
import signal
import subprocess
from collections import deque
from collections.abc import Callable, Sequence
from time import monotonic

from henka.adapters.common.text import excerpt

from .errors import EngineFaultError
from .supervisor import Supervisor

LONGEST_LINE = 1 << 20
# On stdout and stderr together, between two of our commands.
LONGEST_ANSWER = 16 << 20
MOST_LINES = 500_000
_CHUNK = 1 << 16
# A program's child may hold its pipes open after it has died, so silence is checked on this often (seconds).
_PULSE = 0.25

Listener = Callable[[str, Sequence[bytes]], None]
SENT, RECEIVED, STDERR = "<", ">", "!"


class EngineProcess:
    """Every wait has a deadline on the `monotonic` clock. Death and floods raise `EngineFaultError`."""

    def __init__(self, supervisor: Supervisor, command: Sequence[str], directory: str | None) -> None:
        self._supervisor = supervisor
        self._child = child = supervisor.start(command, directory)
        assert child.stdin and child.stdout and child.stderr
        self._input, self._output, self._errors = child.stdin.fileno(), child.stdout.fileno(), child.stderr.fileno()
        os.set_blocking(self._input, False)
        self._poller = select.poll()
        self._poller.register(self._output, select.POLLIN)
        self._poller.register(self._errors, select.POLLIN)
        self._unfinished = {self._output: b"", self._errors: b""}
        self._lines: deque[bytes] = deque()
        self._latest: deque[bytes] = deque(maxlen=10)
        self._volume = self._line_count = 0
        self.heard_at = monotonic()
        self.listener: Listener | None = None

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def send(self, text: bytes, deadline: float) -> None:
        """Write whole lines, reading meanwhile so that two full pipes cannot block each other."""
        if self.listener:
            self.listener(SENT, text.splitlines())
        self._volume = self._line_count = 0
        while True:
            try:
                text = text[os.write(self._input, text) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                raise self._death("closed its input") from None
            if not text:
                return
            if monotonic() >= deadline:
                raise EngineFaultError("stall", "does not read its input")
            self._poller.register(self._input, select.POLLOUT)
            try:
                self._receive(_PULSE)
            finally:
                self._poller.unregister(self._input)

    def read_line(self, deadline: float) -> bytes | None:
        """Return the next line of stdout, or None at the deadline. `heard_at` tells when it came."""
        while not self._lines:
            left = deadline - monotonic()
            heard = self._receive(_PULSE if left > _PULSE else max(left, 0))
            if self._lines:
                break
            if self._output not in self._unfinished or not (heard or self.alive):
                raise self._death("closed its output")
            if left <= 0:
                return None
        return self._lines.popleft()

    def discard_output(self) -> None:
        """Drop what was said out of turn, lest it pass for the answer to the next command."""
        self._receive(0)
        self._lines.clear()

    def last_output(self) -> list[str]:
        return [excerpt(line) for line in (*self._latest, *self._unfinished.values()) if line.strip()]

    def close(self, patience: float = 0) -> None:
        """End the program, after giving it so many seconds to leave by itself."""
        deadline = monotonic() + patience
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
        ready = self._poller.poll(timeout * 1000)
        for stream, _ in ready:
            if stream != self._input:
                self._read_from(stream)
        return bool(ready)

    def _read_from(self, stream: int) -> None:
        chunk = os.read(stream, _CHUNK)
        now = monotonic()
        self._volume += len(chunk)
        lines = (self._unfinished[stream] + chunk).splitlines()
        if not chunk:
            self._poller.unregister(stream)
            del self._unfinished[stream]
        else:
            self._unfinished[stream] = b"" if chunk.endswith((b"\n", b"\r")) else lines.pop()
        self._line_count += len(lines)
        self._latest.extend(lines)
        if stream == self._output:
            self.heard_at = now
            self._lines.extend(lines)
        if self.listener and lines:
            self.listener(RECEIVED if stream == self._output else STDERR, lines)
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
        while self._receive(0):  # its last words
            pass
        if status < 0:
            return EngineFaultError("crash", f"died of signal {-status} ({signal.strsignal(-status)})")
        return EngineFaultError("crash", f"exited with status {status}")
