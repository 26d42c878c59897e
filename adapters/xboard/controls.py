"""Turns XBoard's `level`, `st`, `sd` and `time` into the limits of a search."""

import math
import re

from henka.engine import Clock, Limits


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("not a number")
    return max(-1e12, min(value, 1e12))


class TimeControl:
    """Times are kept in milliseconds. Until told otherwise, it is XBoard's default of 40 moves in 5 minutes."""

    def __init__(self) -> None:
        self._moves_per_period = 40
        self._base = 300_000.0
        self._increment = 0.0
        self._per_move: float | None = None
        self._depth: int | None = None
        self._remaining = self._base
        self._first_ply = 0

    def new_game(self) -> None:
        self._first_ply = 0
        self._depth = None
        self._remaining = self._base

    def set_level(self, text: str, ply: int = 0) -> None:
        """Its periods count from `ply`."""
        fields = text.split()
        if len(fields) < 3:
            raise ValueError("level needs moves, base and increment")
        # The protocol reserves whatever follows the time, as in `25+5`, and asks engines to ignore it.
        minutes, _, seconds = re.sub(r"(?<=\d)[^\d.:].*", "", fields[1]).partition(":")
        moves, base, increment = number(fields[0]), 60 * number(minutes) + number(seconds or "0"), number(fields[2])
        self._moves_per_period = max(0, int(moves))
        self._remaining = self._base = 1000 * base
        self._increment = 1000 * increment
        self._per_move = None
        self._first_ply = ply

    def set_seconds_per_move(self, text: str) -> None:
        self._per_move = 1000 * number(text)

    def set_depth(self, text: str) -> None:
        self._depth = int(number(text))

    def set_centiseconds_left(self, text: str) -> None:
        self._remaining = 10 * number(text)

    def limits(self, ply: int) -> Limits:
        if self._per_move is not None:
            return Limits(depth=self._depth, movetime=self._per_move)
        period = self._moves_per_period
        moves_to_go = period - (ply - self._first_ply) // 2 % period if period else 0
        return Limits(depth=self._depth, clock=Clock(self._remaining, self._increment, moves_to_go=moves_to_go))
