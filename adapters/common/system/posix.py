"""Linux and macOS."""

import contextlib
import os
import resource
import select
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE
from time import perf_counter

from . import reaper
from .pipes import CHUNK_BYTES, ERRORS, OUTPUT, Child, Chunk, Pipes

assert sys.platform != "win32"

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)
HANGUP_SIGNALS: tuple[int, ...] = (signal.SIGHUP,)
RESUMING_SIGNALS: tuple[int, ...] = (signal.SIGCONT,)
PROGRAM_SUFFIXES: tuple[str, ...] = ("",)
VENV_PYTHON = "bin/python"


class ProcessTrees:
    """Runs each program in a process group of its own, which a Ctrl-C misses and which can be killed whole."""

    def __init__(self) -> None:
        command = [sys.executable, "-I", "-S", reaper.__file__]
        self._reaper = subprocess.Popen(
            command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, bufsize=0, start_new_session=True
        )

    def start(self, command: Sequence[str], directory: str | Path | None) -> Child:
        child = subprocess.Popen(
            command, cwd=directory, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0, start_new_session=True
        )
        self._tell_reaper(child.pid)
        return child

    def kill(self, child: Child) -> None:
        reaper.kill_group(child.pid)

    def forget(self, child: Child) -> None:
        self._tell_reaper(-child.pid)

    def close(self) -> None:
        self._reaper.communicate()

    def _tell_reaper(self, group: int) -> None:
        assert self._reaper.stdin
        # Without the watchdog, every end but `kill -9` still cleans up.
        with contextlib.suppress(BrokenPipeError):
            self._reaper.stdin.write(b"%d\n" % group)


class _PolledPipes:
    """The caller's own thread waits on the pipes, so that no switch of threads is on an engine's clock."""

    def __init__(self, child: Child) -> None:
        assert child.stdin and child.stdout and child.stderr
        self._files = (child.stdin, child.stdout, child.stderr)
        self._input = child.stdin.fileno()
        self._streams = {child.stdout.fileno(): OUTPUT, child.stderr.fileno(): ERRORS}
        self._unwritten = b""
        os.set_blocking(self._input, False)
        self._poller = select.poll()
        for descriptor in self._streams:
            self._poller.register(descriptor, select.POLLIN)

    def write(self, text: bytes) -> None:
        try:
            self._unwritten = text[os.write(self._input, text) :]
        except BlockingIOError:
            self._unwritten = text
        except BrokenPipeError:
            self._unwritten = b""
            raise

    def is_writing(self) -> bool:
        if self._unwritten:
            self.write(self._unwritten)
        return bool(self._unwritten)

    def receive(self, timeout: float) -> list[Chunk]:
        if self._unwritten:
            self._poller.register(self._input, select.POLLOUT)
            ready = [event for event in self._poller.poll(timeout * 1000) if event[0] != self._input]
            self._poller.unregister(self._input)
        else:
            ready = self._poller.poll(timeout * 1000)
        chunks = []
        for descriptor, _ in ready:
            chunk = os.read(descriptor, CHUNK_BYTES)
            chunks.append((self._streams[descriptor], chunk, perf_counter()))
            if not chunk:
                self._poller.unregister(descriptor)
        return chunks

    def close(self) -> None:
        for file in self._files:
            file.close()


def open_pipes(child: Child) -> Pipes:
    return _PolledPipes(child)


def split_command(text: str) -> list[str]:
    return shlex.split(text)


def allow_open_files(count: int) -> None:
    """Raise the limit on open files to this, as far as it may be raised."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


def sync_folder(folder: Path) -> None:
    """Make the names of new files as durable as their contents."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # some file systems cannot
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
