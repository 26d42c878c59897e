"""A Japanese Windows 10 under Wine, for the tests and benchmarks."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Self

from .toolchain import run

_LOCALE = "ja_JP.UTF-8"


def windows_path(path: str | Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """A Wine of its own, which ends with the `with` block. Run `wine` with its `environment`."""

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory()
        home = Path(self._folder.name)
        # Wine takes its code page, here 932, from the locale.
        run("localedef", "--inputfile", "ja_JP", "--charmap", "UTF-8", home / _LOCALE)
        (home / "prefix").mkdir()
        self.environment = os.environ | {
            "LOCPATH": str(home),
            "LC_ALL": _LOCALE,
            "WINEPREFIX": str(home / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
        }
        # Its services would hold on to the pipes of whichever program came first.
        self._run("wineserver", "--persistent")
        self._run("wine", "wineboot", "--init")
        self._run("wine", "winecfg", "-v", "win10")
        return self

    def __exit__(self, *_: object) -> None:
        self._run("wineserver", "--kill")
        self._run("wineserver", "--wait")
        self._folder.cleanup()

    def _run(self, *command: str) -> None:
        nothing = subprocess.DEVNULL
        subprocess.run(command, env=self.environment, stdin=nothing, stdout=nothing, stderr=nothing, check=True)
