"""How large a table this machine can hold."""

import os

from .core.constants import MAX_HASH_MEGABYTES

__all__: list[str] = []

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_KEPT_FREE_MEGABYTES = 64


def largest_table_megabytes() -> int:
    """Allocation alone proves nothing: the system promises pages and kills the process when they are touched."""
    sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _CONTAINER_LIMITS:
        sizes += [int(line) for line in _lines(path) if line.strip().isdigit()]
    sizes += [int(line.split()[1]) << 10 for line in _lines("/proc/meminfo") if line.startswith("MemAvailable:")]
    return max(1, min(MAX_HASH_MEGABYTES, (min(sizes) >> 20) - _KEPT_FREE_MEGABYTES))


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="ascii") as file:
            return file.readlines()
    except OSError:
        return []
