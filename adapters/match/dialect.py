"""How USI and UCI spell what the runner says and hears."""

import re
from collections.abc import Sequence

from .clock import Clock
from .record import LARGEST_CENTIPAWNS, MATE

_SCORE = re.compile(rb"\sscore\s+(?:(cp|mate)\s+)?([-+]?)(\d*)")
_DEPTH = re.compile(rb"\sdepth\s+(\d{1,6})")
_NO_SCORE_FOR_THE_MOVE = re.compile(rb"\sstring\s.*\sscore\s|\sstring\sscore\s|\smultipv\s+(?![01]\b)")
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(.*)")


def go_command(protocol: str, clocks: Sequence[Clock], mover: int) -> bytes:
    """Return the `go` line. `clocks` holds the first player's, then the second's."""
    own = clocks[mover]
    limit = own.limit
    line = "go"
    if limit.has_clock:
        # Engines expect both clocks, so an opponent without one is shown with ours.
        first, second = (clock if clock.limit.has_clock else own for clock in clocks)
        one, two = "bw" if protocol == "usi" else "wb"
        line += f" {one}time {_clock_reading(first)} {two}time {_clock_reading(second)}"
        if limit.increment:
            line += f" {one}inc {_milliseconds(first.limit.increment)} {two}inc {_milliseconds(second.limit.increment)}"
        elif limit.byoyomi or protocol == "usi":
            line += f" byoyomi {_milliseconds(limit.byoyomi)}"
        if limit.moves:
            line += f" movestogo {own.moves_to_go}"
    if limit.per_move:
        line += f" movetime {_milliseconds(limit.per_move)}"
    if limit.depth:
        line += f" depth {limit.depth}"
    if limit.nodes:
        line += f" nodes {limit.nodes}"
    return f"{line}\n".encode()


def _clock_reading(clock: Clock) -> int:
    # Many engines take a clock of 0 without byoyomi to mean that there is no limit.
    return max(_milliseconds(clock.remaining), 0 if clock.limit.byoyomi else 1)


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def scores_the_move(line: bytes) -> bool:
    """Tell whether an `info` line holds a score, and for the best line."""
    return b"score" in line and not _NO_SCORE_FOR_THE_MOVE.search(line)


def read_score(protocol: str, line: bytes) -> int | None:
    """Return an `info` line's score as the records hold it."""
    found = _SCORE.search(line)
    if not found:
        return None
    kind, sign, digits = found.groups()
    size = min(int(digits[:12] or 0), LARGEST_CENTIPAWNS)
    if kind != b"mate":
        return (-size if sign == b"-" else size) if digits else None
    if not (sign or digits):
        return None
    # USI may give the sign alone. An unsigned `mate 0` is said by the side that is mated.
    losing = sign == b"-" or (not sign and not size)
    plies = size if protocol == "usi" else max(2 * size - (not losing), 0)
    return plies - MATE if losing else MATE - plies


def read_depth(line: bytes) -> int | None:
    found = _DEPTH.search(line)
    return int(found[1]) if found else None


def read_option(line: str) -> tuple[str, list[str]] | None:
    """Return the name and the choices, if any, of the option that a line declares."""
    found = _OPTION.match(line)
    return (found[1], re.findall(r"\bvar\s+(\S+)", found[2])) if found else None
