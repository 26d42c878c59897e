"""Starting programs so that none outlives the command that wanted them."""

import contextlib
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from henka.adapters.common import system
from henka.adapters.common.system.pipes import Child, Pipes

from .errors import AbortedError

# On Windows a signal is handled only between waits (seconds).
_PULSE = 0.25


class Supervisor:
    """Ctrl-C does not reach its programs. They die, with all that they started, when it ends or its process does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._children: dict[Child, Pipes | None] = {}
        self._aborted = False
        self._trees = system.ProcessTrees()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abort()
        for child in list(self._children):
            self.end(child)
        self._trees.close()

    def start(self, command: Sequence[str], directory: str | Path | None = None) -> tuple[Child, Pipes]:
        """Start a program to talk to."""
        with self._lock:
            child = self._start(command, directory)
            self._children[child] = pipes = system.open_pipes(child)
        return child, pipes

    def run(self, command: Sequence[str], directory: str | Path | None = None) -> subprocess.CompletedProcess[bytes]:
        """Run a program to its end."""
        with self._lock:
            child = self._start(command, directory)
        try:
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output, errors = child.communicate(timeout=_PULSE)
                    return subprocess.CompletedProcess(command, child.returncode, output, errors)
        finally:
            self.end(child)

    def end(self, child: Child) -> None:
        """Kill a program and whatever it started."""
        with self._lock:
            if child not in self._children:
                return
            pipes = self._children.pop(child)
            self._trees.kill(child)
            self._trees.forget(child)
        if pipes:
            child.wait()
            pipes.close()
        else:
            with child:  # closes its pipes, and waits
                pass

    def abort(self) -> None:
        """Kill every program, from any thread, and start no more. Each one's owner then finds it dead."""
        with self._lock:
            self._aborted = True
            for child in self._children:
                self._trees.kill(child)

    def _start(self, command: Sequence[str], directory: str | Path | None) -> Child:
        if self._aborted:
            raise AbortedError
        child = self._trees.start(command, directory)
        self._children[child] = None
        return child
