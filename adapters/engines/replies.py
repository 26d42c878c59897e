"""Reading what a USI or UCI engine says."""

import re

from .scores import LARGEST_CENTIPAWNS, MATE

_SCORE = re.compile(rb"\sscore\s+(?:(cp|mate)\s+)?([-+]?)(\d*)")
_DEPTH = re.compile(rb"\sdepth\s+(\d{1,6})")
_NO_SCORE_FOR_THE_MOVE = re.compile(rb"\sstring\s.*\sscore\s|\sstring\sscore\s|\smultipv\s+(?![01]\b)")
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(.*)")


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
