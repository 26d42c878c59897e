"""How many processor cores this process may use."""

import os

__all__: list[str] = []


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
