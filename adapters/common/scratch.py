"""Temporary folders that a later run clears away if `kill -9` leaves them behind."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .locks import hold_lock, is_locked

TEMPORARY = "henka-scratch-"
_LOCK = ".lock"
_WORK = "work"
# A folder has its `work` only once it is locked. One without is just being made, unless it is older than this.
_ABANDONED_SECONDS = 3600


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = TEMPORARY) -> Iterator[Path]:
    """Yield an empty folder under `parent`, by default the system's for temporary files."""
    sweep(parent, prefix)
    shell = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        with hold_lock(shell / _LOCK):
            (shell / _WORK).mkdir()
            yield shell / _WORK
    finally:
        # Windows may not yet have let go of the files of a program that was just killed. The next sweep gets those.
        shutil.rmtree(shell, ignore_errors=True)


def sweep(parent: Path | None = None, prefix: str = TEMPORARY) -> None:
    """Remove the scratch folders whose owners are dead."""
    for shell in list(Path(parent or tempfile.gettempdir()).glob(f"{prefix}*")):
        with contextlib.suppress(OSError):
            was_locked = (shell / _WORK).exists() or time.time() - shell.stat().st_mtime > _ABANDONED_SECONDS
            if was_locked and not is_locked(shell / _LOCK):
                shutil.rmtree(shell, ignore_errors=True)
