"""Finds and drives the programs that the benchmarks measure."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

DATA = Path(__file__).parent.parent / "tests" / "data"


def installed(name: str) -> str | None:
    """Return a program's path. It may be beside this Python, or where Debian keeps games."""
    folders = [str(Path(sys.executable).parent), os.environ.get("PATH", ""), "/usr/games"]
    return shutil.which(name, path=os.pathsep.join(folders))


def required(name: str) -> str:
    return installed(name) or sys.exit(f"this benchmark needs {name}, which is not installed")


class UsiProcess:
    """An engine on pipes. `launch_seconds` is the time from starting it to `usiok`."""

    def __init__(self, *command: str) -> None:
        started = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("usi", "usiok")
        self.launch_seconds = time.perf_counter() - started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate("quit\n")

    def send(self, command: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(command + "\n")
        self.process.stdin.flush()

    def ask(self, command: str, last: str) -> list[str]:
        """Send a command, and return the output up to the line that starts with `last`."""
        self.send(command)
        assert self.process.stdout
        lines = []
        for line in self.process.stdout:
            lines.append(line.strip())
            if line.startswith(last):
                return lines
        raise RuntimeError(f"the engine exited after {command[:60]!r}")

    def timed(self, command: str, last: str) -> tuple[list[str], float]:
        self.ask("isready", "readyok")
        started = time.perf_counter()
        lines = self.ask(command, last)
        return lines, time.perf_counter() - started
