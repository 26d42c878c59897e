"""Lets Ctrl-C reach a program that waits for the compiled core."""

import threading
from collections.abc import Callable
from typing import TypeVar

from .core import Signals

__all__: list[str] = []

_Result = TypeVar("_Result")
# Windows delivers Ctrl-C only between waits.
_WAIT_SECONDS = 0.05


def interruptibly(work: Callable[[], _Result], signals: Signals) -> _Result:
    """Do work that heeds `signals`. Only the main thread runs signal handlers, so it hands the work to another."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    results: list[_Result] = []
    faults: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as fault:
            faults.append(fault)
        finally:
            done.set()

    try:
        threading.Thread(target=run, daemon=True).start()
    except RuntimeError:  # no room for a thread
        return work()
    try:
        while not done.wait(_WAIT_SECONDS):
            pass
    except BaseException:
        signals.stop()
        done.wait()
        raise
    if faults:
        raise faults[0]
    return results[0]
