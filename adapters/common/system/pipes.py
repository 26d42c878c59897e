"""A child's three pipes, used without ever blocking on one of them."""

import contextlib
import queue
import subprocess
import threading
from time import perf_counter
from typing import IO, Protocol

Child = subprocess.Popen[bytes]
OUTPUT, ERRORS = 1, 2
CHUNK_BYTES = 1 << 16
# The stream, what it gave (nothing at its end), and when by `perf_counter`.
Chunk = tuple[int, bytes, float]

# A child that nobody listens to is held up after so many chunks, as it would be by a full pipe.
_BACKLOG = 64
_PULSE = 0.25  # seconds


class Pipes(Protocol):
    def write(self, text: bytes) -> None:
        """Begin to write. Raise `BrokenPipeError`, here or in `is_writing`, if the child has closed its input."""

    def is_writing(self) -> bool: ...

    def receive(self, timeout: float) -> list[Chunk]:
        """Wait so many seconds at most for some output, or for the writing to advance."""

    def close(self) -> None:
        """Call this once the child is dead."""


class ThreadedPipes:
    """A thread for each pipe, where pipes cannot be polled. Each closes its own: closing a pipe in use would block."""

    def __init__(self, child: Child) -> None:
        self._arrivals: queue.Queue[Chunk | None] = queue.Queue(_BACKLOG)  # None: a write has ended
        self._texts: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._begun = self._ended = 0  # writes
        self._is_broken = self._is_closed = False
        threading.Thread(target=self._write, args=(child.stdin,), daemon=True).start()
        for stream, pipe in ((OUTPUT, child.stdout), (ERRORS, child.stderr)):
            threading.Thread(target=self._read, args=(stream, pipe), daemon=True).start()

    def write(self, text: bytes) -> None:
        self._begun += 1
        self._texts.put(text)

    def is_writing(self) -> bool:
        is_writing = self._ended < self._begun
        if self._is_broken:
            raise BrokenPipeError
        return is_writing

    def receive(self, timeout: float) -> list[Chunk]:
        try:
            arrivals = [self._arrivals.get(timeout=timeout)]
        except queue.Empty:
            return []
        arrivals += [self._arrivals.get_nowait() for _ in range(self._arrivals.qsize())]
        return [chunk for chunk in arrivals if chunk]

    def close(self) -> None:
        self._is_closed = True
        self._texts.put(None)

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe:
            while (text := self._texts.get()) is not None:
                try:
                    while text:
                        text = text[pipe.write(text) :]
                except OSError:  # Windows has several errors for a closed pipe
                    self._is_broken = True
                self._ended += 1
                with contextlib.suppress(queue.Full):  # then nobody is waiting
                    self._arrivals.put_nowait(None)

    def _read(self, stream: int, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(OSError):
            while not self._is_closed and (chunk := pipe.read(CHUNK_BYTES)):
                self._deliver((stream, chunk, perf_counter()))
        self._deliver((stream, b"", perf_counter()))

    def _deliver(self, chunk: Chunk) -> None:
        while not self._is_closed:
            with contextlib.suppress(queue.Full):
                return self._arrivals.put(chunk, timeout=_PULSE)
