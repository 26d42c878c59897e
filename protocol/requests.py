"""Parses the arguments of `go` and `setoption`."""

import math
import re

from henka.engine import Clock, Limits, Side
from henka.engine.facade import PrepaidClock
from henka.engine.text import quoted

from .dialects import Dialect

_CLOCK_FIELDS = {prefix + suffix for prefix in ("b", "w", "p1", "p2") for suffix in ("time", "inc")} | {"byoyomi"}
_LIMIT_FIELDS = _CLOCK_FIELDS | {"depth", "nodes", "movetime", "mate", "perft"}
_NUMBER_FIELDS = _LIMIT_FIELDS | {"movestogo"}
_GO_WORDS = _NUMBER_FIELDS | {"infinite", "ponder", "searchmoves"}
_LARGEST_NUMBER = 1e15


class GoRequest:
    """A `go` command. Even a faulty one is owed its answer, so parsing never fails: see `faults`."""

    def __init__(self, words: list[str]) -> None:
        self.numbers: dict[str, float] = {}
        self.searchmoves: list[str] = []
        self.faults: list[str] = []
        self.infinite = "infinite" in words
        self.ponder = "ponder" in words
        self.asks_perft = "perft" in words
        self.asks_mate = "mate" in words
        keyword = ""
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if word in _GO_WORDS:
                keyword = word
                if word in _NUMBER_FIELDS and not (word == "mate" and following in ("infinite", "")):
                    self._read_number(word, following)
            elif keyword == "searchmoves":
                self.searchmoves.append(word)

    def _read_number(self, field: str, text: str) -> None:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if math.isnan(value):
            self.faults.append(f"go {field} needs a number, not {quoted(text)}")
        else:
            self.numbers[field] = max(-_LARGEST_NUMBER, min(value, _LARGEST_NUMBER))

    def has_limit(self) -> bool:
        return bool(self.faults or _LIMIT_FIELDS & self.numbers.keys())

    def has_clock(self) -> bool:
        return bool(_CLOCK_FIELDS & self.numbers.keys())

    def whole(self, field: str) -> int | None:
        return int(self.numbers[field]) if field in self.numbers else None

    def take_clocks(self, other: "GoRequest") -> None:
        kept = {field: value for field, value in self.numbers.items() if field not in _CLOCK_FIELDS}
        self.numbers = kept | other.numbers

    def clock(self, mover: Side, dialect: Dialect, increment_follows_move: bool) -> Clock | None:
        def movers(suffix: str) -> float:
            names = dialect.clock_names(mover, suffix)
            return next((self.numbers[name] for name in names if name in self.numbers), 0)

        if not self.has_clock():
            return None
        clock = Clock(movers("time"), movers("inc"), self.numbers.get("byoyomi", 0), self.whole("movestogo") or 0)
        if increment_follows_move or not dialect.prepays_increment:
            return clock
        if clock.remaining < 0 < clock.increment:  # the manager took the increment from a clock that was shorter
            return PrepaidClock(clock.remaining + clock.increment, *clock[1:])
        # Their sum is more than a manager allows that adds the increment after the move.
        return PrepaidClock(max(clock.remaining, clock.increment), *clock[1:])

    def limits(self, clock: Clock | None) -> Limits:
        mate = self.whole("mate")
        # With its limit unreadable, a search could run for ever.
        is_adrift = self.faults and not _LIMIT_FIELDS & self.numbers.keys()
        return Limits(
            depth=1 if is_adrift else self.whole("depth"),
            nodes=self.whole("nodes"),
            movetime=self.numbers.get("movetime"),
            clock=clock,
            mate=None if mate is None else max(1, 2 * mate),
        )


def parse_setoption(text: str) -> tuple[str, str]:
    """Return the name and the value. Spaces inside a value are kept, since it may be a path."""
    _, *named = re.split(r"(?i)(?:^|\s)name\s", text, maxsplit=1)
    if not named:
        raise ValueError("setoption needs a name")
    name, *value = re.split(r"(?i)\svalue(?:\s|$)", named[0], maxsplit=1)
    return name.strip(), value[0].strip() if value else ""
