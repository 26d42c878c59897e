"""Waiting for other processes."""

import time

import psutil

PATIENCE = 120


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def survivors(pid_file):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_running, map(int, pid_file.read_text().split())))
