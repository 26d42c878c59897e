"""The lines of XBoard's protocol that have a grammar of their own: features, thinking output and time controls."""

import math
import re
from itertools import takewhile

from henka.adapters.engines.replies import SearchInfo
from henka.adapters.engines.scores import LARGEST_CENTIPAWNS, mate_plies, mate_score
from henka.engine import Limits
from henka.engine.notation import MOVE_SHAPE

# An engine always has a time control, so one that is to have none gets this many seconds for a move.
_A_DAY = 86_400
_MATE_BASE = 100_000
_FEATURE = re.compile(r'\b(\w{1,40})=(?:"([^"]*)"|(\S+))')
_OPTION = re.compile(r"(.+?) -(button|save|reset|check|string|file|path|spin|slider|combo)(?: (.*))?")
_THINKING = re.compile(rb"\s*(\d{1,6})[^\s\d]?\s+([-+]?\d{1,12})\s+\d{1,12}\s+(\d{1,20})(?:\s(.*))?")


def read_features(line: str) -> list[tuple[str, str]]:
    if line.split(None, 1)[:1] != ["feature"]:
        return []
    return [(name, quoted or bare) for name, quoted, bare in _FEATURE.findall(line)]


def uci_declaration(option: str) -> str:
    """Respell the value of `feature option`."""
    if not (found := _OPTION.fullmatch(option)):
        return f"option {option}"
    name, kind, setting = found[1], found[2], (found[3] or "").strip()
    if kind in ("spin", "slider"):
        fields = zip(("default", "min", "max"), setting.split(), strict=False)
        declared = " ".join(["spin", *map(" ".join, fields)])
    elif kind == "check":
        declared = "check default " + {"0": "false", "1": "true"}.get(setting, setting)
    elif kind == "combo":
        values = [value.strip() for value in setting.split("///")]
        default = next((value for value in values if value.startswith("*")), values[0])
        declared = " var ".join(value.removeprefix("*") for value in [f"combo default {default.lstrip('*')}", *values])
    else:
        declared = "button" if kind in ("button", "save", "reset") else f"string default {setting}"
    return f"option name {name} type {declared}"


def read_thinking(line: bytes) -> SearchInfo | None:
    """The line of play is free text, so only its leading moves in coordinates are kept."""
    if not (found := _THINKING.fullmatch(line)):
        return None
    score, rest = int(found[2]), (found[4] or b"").decode(errors="replace").rstrip()
    if abs(score) >= _MATE_BASE:
        moves = min(abs(score) - _MATE_BASE, LARGEST_CENTIPAWNS)
        score = mate_score(mate_plies(moves, is_losing=score < 0), is_losing=score < 0)
    words = (word.rstrip("!?=") for word in rest.rpartition("\t")[2].split() if not word.rstrip(".").isdigit())
    bound = {"!": "lower", "?": "upper"}.get(rest[-1:], "")
    return SearchInfo(1, score, int(found[1]), int(found[3]), list(takewhile(MOVE_SHAPE.fullmatch, words)), bound)


def time_for_move(limits: Limits) -> float | None:
    """Return the milliseconds of a move that cannot save time for later. The protocol knows no byoyomi."""
    clock, fixed = limits.clock, limits.movetime
    if clock is None:
        return fixed
    if fixed is not None:
        return min(fixed, max(clock.remaining, 0) + clock.byoyomi)
    return clock.byoyomi if clock.byoyomi and clock.remaining < clock.byoyomi else None


def time_control(limits: Limits) -> list[str]:
    fixed, clock = time_for_move(limits), limits.clock
    if fixed is not None:
        # Many engines read only whole seconds after `st`. Those fall back on a period of one move, and on `time`.
        fallback = [f"level 1 {_minutes(fixed)} 0"] if fixed % 1000 else []
        return [*fallback, f"st {_seconds(max(fixed, 1))}"]
    if clock is None:
        return [f"st {_A_DAY}"]
    return [f"level {clock.moves_to_go} {_minutes(clock.remaining)} {_seconds(clock.increment or clock.byoyomi)}"]


def _minutes(milliseconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(math.ceil(milliseconds / 1000), 1), 60))


def _seconds(milliseconds: float) -> str:
    return f"{round(milliseconds) / 1000:.15g}"
