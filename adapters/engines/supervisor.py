"""Starting programs so that none outlives the match."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Self

from . import reaper
from .errors import AbortedError

Child = subprocess.Popen[bytes]


class Supervisor:
    """Runs each program in a process group of its own, which a Ctrl-C misses and which can be killed whole."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._children: set[Child] = set()
        self._aborted = False
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abort()
        for child in list(self._children):
            self.end(child)
        self._reaper.communicate()

    def start(self, command: Sequence[str], directory: str | os.PathLike[str] | None = None) -> Child:
        with self._lock:
            if self._aborted:
                raise AbortedError
            pipe = subprocess.PIPE
            child = subprocess.Popen(
                command, cwd=directory, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
            )
            self._tell_reaper(child.pid)
            self._children.add(child)
        return child

    def run(
        self, command: Sequence[str], directory: str | os.PathLike[str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        child = self.start(command, directory)
        try:
            output, errors = child.communicate()
        finally:
            self.end(child)
        return subprocess.CompletedProcess(command, child.returncode, output, errors)

    def end(self, child: Child) -> None:
        """Kill a program and whatever it started."""
        with self._lock:
            if child not in self._children:
                return
            self._children.remove(child)
            reaper.kill_group(child.pid)
            self._tell_reaper(-child.pid)
        child.wait()
        for stream in (child.stdin, child.stdout, child.stderr):
            if stream:
                stream.close()

    def abort(self) -> None:
        """Kill every program, from any thread, and start no more. Each one's owner then finds it dead."""
        with self._lock:
            self._aborted = True
            for child in self._children:
                reaper.kill_group(child.pid)

    def _tell_reaper(self, group: int) -> None:
        assert self._reaper.stdin
        # Without its watchdog the match still cleans up after every end but `kill -9`.
        with contextlib.suppress(BrokenPipeError):
            self._reaper.stdin.write(b"%d\n" % group)
