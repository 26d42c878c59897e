"""Ctrl-C, Ctrl-Z, SIGTERM and a closed terminal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from .system import ENDING_SIGNALS, HANGUP_SIGNALS, RESUMING_SIGNALS


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        self.number = number


class Interruption:
    """Turns the first signal into `Interrupted`, and ignores the rest so that the cleanup can finish."""

    def __init__(self) -> None:
        self.suspensions = 0
        self._number = 0
        self._deferred = False

    def __enter__(self) -> Self:
        # A script's background job starts with SIGINT ignored, yet `kill -INT` should end it. Only `nohup` is obeyed.
        hangups = [number for number in HANGUP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
        self._previous = {number: signal.signal(number, self._note) for number in (*ENDING_SIGNALS, *hangups)}
        self._previous |= {number: signal.signal(number, self._note_suspension) for number in RESUMING_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def defer(self) -> None:
        """From now on raise only in `check`, so that a game is never half recorded."""
        self._deferred = True

    @contextmanager
    def held(self) -> Iterator[None]:
        """Raise only once the block is done."""
        self._deferred = True
        yield
        self._deferred = False
        self.check()

    def check(self) -> None:
        if self._number:
            raise Interrupted(self._number)

    def _note_suspension(self, _number: int, _frame: object) -> None:
        self.suspensions += 1

    def _note(self, number: int, _frame: object) -> None:
        if not self._number:
            self._number = number
            if not self._deferred:
                self.check()
