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

HAS_THREADS = sys.platform != "emscripten"
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_KEPT_FREE_MEGABYTES = 64
_SHARING_PATIENCE_SECONDS = 2 if sys.platform == "win32" else 0
_DRAFT_SUFFIX = ".partial"
_DRAFT_NAME_LENGTH = 50  # a name may have 255 bytes
_DRAFT_GRACE_SECONDS = 60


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


def write_atomically(
    path: "Path", content: bytes | Iterable[bytes | memoryview], *, replace: bool = True, sync: bool = True
) -> None:
    """Write a file at one stroke, or raise and leave it as it was. Of several writers at once, one wins whole.

    A file that is replaced keeps its mode; without `replace`, raise FileExistsError instead. A link is not followed.
    `sync` waits for the disk and clears away the drafts of killed writers, which is slow for many small files.
    """
    target = os.path.join(os.curdir, path)
    folder, name = os.path.split(target)
    prefix = f".{name[:_DRAFT_NAME_LENGTH]}."
    if sync:
        _remove_abandoned_drafts(folder, prefix)
    draft = os.path.join(folder, f"{prefix}{os.urandom(6).hex()}{_DRAFT_SUFFIX}")
    old = os.stat(target) if os.path.exists(target) else None
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
            _claim(file)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            if old and sys.platform != "win32":
                with contextlib.suppress(OSError):  # not every user, nor every file system, allows these
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                with contextlib.suppress(OSError):
                    os.fchmod(file.fileno(), old.st_mode & 0o777)
            if sync:
                os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()
            _patiently(lambda: (os.replace if replace else _rename_to_new)(draft, target))
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def _rename_to_new(draft: str, target: str) -> None:
    if sys.platform != "win32":  # whose rename refuses by itself
        with contextlib.suppress(OSError):  # FAT has no hard links
            return os.link(draft, target)
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    return os.rename(draft, target)


def _claim(draft: "BinaryIO") -> bool:
    """Lock a draft until it is closed, if nobody has. Windows needs no lock, since it deletes no open file."""
    if sys.platform != "win32" and sys.platform != "emscripten":
        import fcntl

        try:
            fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def _remove_abandoned_drafts(folder: str, prefix: str) -> None:
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith(prefix) and name.endswith(_DRAFT_SUFFIX):
                with contextlib.suppress(OSError):
                    _remove_if_abandoned(os.path.join(folder, name))


def _remove_if_abandoned(draft: str) -> None:
    with open(draft, "r+b", opener=open_without_waiting) as file:
        status = os.fstat(file.fileno())
        # A living writer's draft is unguarded for an instant: before its first byte, or on Windows after its last.
        is_past_that = status.st_size and sys.platform != "win32"
        is_abandoned = (is_past_that or time.time() - status.st_mtime > _DRAFT_GRACE_SECONDS) and _claim(file)
    if is_abandoned:
        os.unlink(draft)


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
