"""Reading what a USI or UCI engine says."""

import re
from typing import NamedTuple

from .scores import LARGEST_CENTIPAWNS, MATE

_SCORE = re.compile(rb"\sscore\s+(?:(cp|mate)\s+)?([-+]?)(\d*)")
_DEPTH = re.compile(rb"\sdepth\s+(\d{1,6})")
_BOUND = re.compile(rb"\s(lower|upper)bound\b")
_STRING = re.compile(rb"\sstring\s")
_NODES = re.compile(rb"\snodes\s+(\d{1,20})")
_RANK = re.compile(rb"\smultipv\s+(\d{1,6})")
_PV = re.compile(rb"\spv\s(.*)")
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(.*)")
_BOUNDS = re.compile(r"\smin\s+(-?\d+)\s+max\s+(-?\d+)")


class SearchInfo(NamedTuple):
    """An `info` line with a score, which is for the side to move and in the form of `scores`."""

    rank: int
    score: int
    depth: int
    nodes: int
    moves: list[str]
    bound: str = ""
    """`lower` or `upper` if the score is only that, and so must not be used as one."""

    @property
    def scores_the_move(self) -> bool:
        return self.rank <= 1 and not self.bound


def read_info(protocol: str, line: bytes) -> SearchInfo | None:
    """Return what a line says of a search, or None unless it is an `info` line with a score."""
    line = _STRING.split(b" ".join(line.split()), 1)[0]
    score = read_score(protocol, line)
    if not line.startswith(b"info ") or score is None:
        return None
    rank, bound, pv = _RANK.search(line), _BOUND.search(line), _PV.search(line)
    moves = pv[1].decode(errors="replace").split() if pv else []
    depth, nodes = read_depth(line) or 0, read_nodes(line) or 0
    return SearchInfo(int(rank[1]) if rank else 1, score, depth, nodes, moves, bound[1].decode() if bound else "")


def read_nodes(line: bytes) -> int | None:
    found = _NODES.search(_STRING.split(line, 1)[0])
    return int(found[1]) if found else None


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


def read_option_type(line: str) -> str:
    """Return all that follows `type` in an option's declaration."""
    found = _OPTION.match(line)
    return found[2] if found else ""


def allowed_values(option_type: str, value: str) -> str | None:
    """Say what a declaration allows, if that leaves `value` out. Many engines drop such a value in silence."""
    if option_type.startswith("check") and value.lower() not in ("true", "false", "1", "0"):
        return "true or false"
    choices = re.split(r"\s+var\s+", option_type)[1:] if option_type.startswith("combo") else []
    if choices and value.lower() not in map(str.lower, choices):
        return ", ".join(choices)
    if option_type.startswith("spin") and (bounds := _BOUNDS.search(option_type)):
        is_number = re.fullmatch(r"[-+]?\d{1,20}(\.\d*)?", value)
        if not (is_number and float(bounds[1]) <= float(value) <= float(bounds[2])):
            return f"{bounds[1]} to {bounds[2]}"
    return None
