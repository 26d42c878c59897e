"""All that the engine needs of an operating system: memory, cores, folders and atomic writes."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Callable, Iterable

from .core.constants import MAX_HASH_MEGABYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import BinaryIO, TypeVar

    _Result = TypeVar("_Result")

__all__: list[str] = []

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_KEPT_FREE_MEGABYTES = 64
_SHARING_PATIENCE_SECONDS = 2 if sys.platform == "win32" else 0


def largest_table_megabytes() -> int:
    """Allocation alone proves nothing: the system promises pages and kills the process when they are touched."""
    return max(1, min(MAX_HASH_MEGABYTES, (_available_bytes() >> 20) - _KEPT_FREE_MEGABYTES))


def _available_bytes() -> int:
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX: its own size, then the total and the available bytes of memory and of the commit limit.
        status = (ctypes.c_uint64 * 8)(64)
        if not ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            raise ctypes.WinError()
        return int(min(status[2], status[4]))
    sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _CONTAINER_LIMITS:
        sizes += [int(line) for line in _lines(path) if line.strip().isdigit()]
    sizes += [int(line.split()[1]) << 10 for line in _lines("/proc/meminfo") if line.startswith("MemAvailable:")]
    return min(sizes)


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="ascii") as file:
            return file.readlines()
    except OSError:
        return []


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cache_directory() -> "Path":
    """Return the user's folder for what Henka can rebuild. It may not exist yet. Raise OSError if they have no home."""
    return _user_directory("XDG_CACHE_HOME", linux=".cache", macos="Library/Caches", windows="Cache")


def data_directory() -> "Path":
    """Return the user's folder for what Henka keeps for them, on the same terms."""
    return _user_directory("XDG_DATA_HOME", linux=".local/share", macos="Library/Application Support", windows="Data")


def _user_directory(variable: str, linux: str, macos: str, windows: str) -> "Path":
    from pathlib import Path

    chosen = os.environ.get(variable, "")
    if os.path.isabs(chosen):
        return Path(chosen, "henka")
    if sys.platform == "win32":
        needed = "LOCALAPPDATA"
        folder = Path(os.environ.get(needed) or os.path.expanduser("~/AppData/Local"), "henka", windows)
    else:
        needed = "HOME"
        folder = Path(os.path.expanduser("~"), macos if sys.platform == "darwin" else linux, "henka")
    if not folder.is_absolute():
        raise OSError(errno.ENOENT, f"this user has no home folder; set {needed} or {variable}")
    return folder


def open_without_waiting(path: str, flags: int) -> int:
    """An opener for `open`. On POSIX a named pipe with nobody at its other end would block for ever."""
    return os.open(path, flags if sys.platform == "win32" else flags | os.O_NONBLOCK, 0o666)


def write_atomically(path: "Path", content: bytes | Iterable[bytes | memoryview]) -> None:
    """Replace a file at one stroke, or raise and leave it as it was. The caller keeps other writers of it away."""
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        _patiently(lambda: os.replace(draft, path))
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def open_replaceable(path: "Path") -> "BinaryIO":
    """Open for reading a file that another process may be writing with `write_atomically`."""
    return _patiently(lambda: path.open("rb"))


def _patiently(action: "Callable[[], _Result]") -> "_Result":
    """Windows refuses to replace a file while it is open, and to open one while it is being replaced."""
    deadline = time.monotonic() + _SHARING_PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()
