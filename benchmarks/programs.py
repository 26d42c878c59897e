"""Finds and drives the programs that the benchmarks measure."""

import atexit
import functools
import os
import shutil
import sys
import time
from pathlib import Path
from typing import Self

from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.supervisor import Supervisor

DATA = Path(__file__).parent.parent / "tests" / "data"
PATIENCE = 600.0  # seconds


def installed(name: str) -> str | None:
    """Return a program's path. It may be beside this Python, or where Debian keeps games."""
    folders = [str(Path(sys.executable).parent), os.environ.get("PATH", ""), "/usr/games"]
    return shutil.which(name, path=os.pathsep.join(folders))


def required(name: str) -> str:
    return installed(name) or sys.exit(f"this benchmark needs {name}, which is not installed")


@functools.cache
def _supervisor() -> Supervisor:
    supervisor = Supervisor()
    atexit.register(supervisor.__exit__)
    time.sleep(0.2)  # or its watchdog would still be starting during the first measurement
    return supervisor


class TimedEngine(EngineClient):
    """A USI engine under a stopwatch. `launch_seconds` is the time from starting it to `usiok`."""

    def __init__(self, *command: str) -> None:
        supervisor = _supervisor()
        started = time.perf_counter()
        super().__init__(EngineProcess(supervisor, command), patience=PATIENCE)
        self.handshake()
        self.launch_seconds = self.process.heard_at - started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.close(patience=1)

    def timed(self, command: str, last: str) -> tuple[list[str], float]:
        """Return what `ask` does, and the seconds until its last line came."""
        self.synchronize()
        started = time.perf_counter()
        lines = self.ask(command, last)
        return lines, self.process.heard_at - started
