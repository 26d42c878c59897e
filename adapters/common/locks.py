"""Keeping a second run away from what one is writing. On POSIX a lock is a `flock`, which every release respects."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

# `is_locked` holds the lock for an instant, so one refusal proves nothing.
_PATIENCE = 0.3  # seconds
_PAUSE = 0.003
_probing = threading.Lock()


class InUseError(Exception):
    """Another process has the lock."""


@contextlib.contextmanager
def hold_lock(path: Path) -> Iterator[None]:
    """Lock a file, making it and its folder if need be. The system lets go of the lock if we are killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path, timeout=_PATIENCE, poll_interval=_PAUSE, preserve_lock_file=True)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InUseError from None
    try:
        yield
    finally:
        lock.release()


def is_locked(path: Path) -> bool:
    """Tell whether a run holds the lock. Nothing is written, and the folder may be read-only."""
    # NFS locks only a file that is open for writing.
    with _probing, contextlib.suppress(OSError), path.open("r+b" if os.access(path, os.W_OK) else "rb") as file:
        for pause in (0, _PAUSE):  # another process may be asking too
            time.sleep(pause)
            if filelock.lock_descriptor(file.fileno(), blocking=False):
                filelock.unlock_descriptor(file.fileno())
                return False
        return True
    return False
