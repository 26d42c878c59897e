"""A watchdog program: when its input ends, it kills the process groups that it was told of.

Its input ends when its parent does, even by `kill -9`. A line holds a group's id, negated once that group is gone.
"""

import os
import signal
import sys

assert sys.platform != "win32"


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    groups = set()
    for group in map(int, sys.stdin.buffer):
        if group > 0:
            groups.add(group)
        else:
            groups.discard(-group)
    for group in groups:
        kill_group(group)


def kill_group(group: int) -> None:
    try:
        os.killpg(group, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return  # already gone; macOS refuses a group of zombies


if __name__ == "__main__":
    main()
