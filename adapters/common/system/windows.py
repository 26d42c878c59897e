"""Windows. It can be imported anywhere, so that what needs no Windows is tested everywhere."""

import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import PIPE

from .pipes import Child, Pipes, ThreadedPipes

HANGUP_SIGNALS: tuple[int, ...] = ()
RESUMING_SIGNALS: tuple[int, ...] = ()
PROGRAM_SUFFIXES: tuple[str, ...] = (".exe", ".bat", ".cmd", "")
VENV_PYTHON = "Scripts/python.exe"


def open_pipes(child: Child) -> Pipes:
    return ThreadedPipes(child)


def split_command(text: str) -> list[str]:
    """Split at spaces outside double quotes. A backslash or an apostrophe is part of a path."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split = True
    words.quotes, words.escape, words.commenters = '"', "", ""
    return list(words)


def allow_open_files(count: int) -> None:
    """The limit is fixed, at 8,192."""


def sync_folder(folder: Path) -> None:
    """A folder cannot be opened to be synced, and NTFS journals names by itself."""


if sys.platform == "win32":
    import psutil

    from .jobs import Job

    ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
    _CREATE_SUSPENDED = 4
    # A hidden console of its own also keeps Ctrl-C from the child.
    _CREATION_FLAGS = subprocess.CREATE_NO_WINDOW | _CREATE_SUSPENDED

    class ProcessTrees:
        """Runs each program in a job of its own, which Windows kills when we end, however we do."""

        def __init__(self) -> None:
            self._jobs: dict[Child, Job] = {}

        def start(self, command: Sequence[str], directory: str | Path | None) -> Child:
            # It is suspended until it is in the job, so that nothing it starts is left outside.
            child = subprocess.Popen(
                command, cwd=directory, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0, creationflags=_CREATION_FLAGS
            )
            try:
                self._jobs[child] = Job(child.pid)
                psutil.Process(child.pid).resume()
            except BaseException as error:
                with child:
                    child.kill()
                self.forget(child)
                if isinstance(error, psutil.Error):
                    raise OSError(0, str(error)) from None
                raise
            return child

        def kill(self, child: Child) -> None:
            self._jobs[child].kill()

        def forget(self, child: Child) -> None:
            if job := self._jobs.pop(child, None):
                job.close()

        def close(self) -> None:
            """Windows is the watchdog, so there is none to end."""
