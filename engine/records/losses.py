"""What a format cannot hold, and text made safe for a format of lines."""

import re
from collections.abc import Callable, Container
from itertools import chain
from operator import attrgetter

from .record import Record, lines_of, noted_plies, times_of

Lose = Callable[[str], None]
"""Hears of something that is left out or changed, such as "variations"."""

# Some programs end a line at any of these, and others would obey them on a terminal.
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")
_LINE_END = re.compile(r"\r\n?|\n")
_CLOCK, _NAGS, _COMMENT = map(attrgetter, ("clock", "nags", "comment"))


def one_line(text: str, lose: Lose) -> str:
    safe, changes = _CONTROLS.subn(" ", text)
    if changes:
        lose("control characters")
    return safe


def comment_lines(text: str, lose: Lose) -> list[str]:
    return [one_line(line, lose).rstrip() for line in _LINE_END.split(text)] if text else []


def lose_all_but(held: Container[str], record: Record, lose: Lose) -> None:
    lines = list(lines_of(record))
    plies = [*chain.from_iterable(noted_plies(line).values() for line in lines)]
    forks = [*plies, *(line.ending for line in lines)]
    present = {
        "players": record.first or record.second,
        "tags": record.tags,
        "variations": len(lines) > 1,
        "comments": any(map(_COMMENT, lines)) or any(map(_COMMENT, forks)),
        "move times": any(line.ending.time or any(times_of(line)) for line in lines),
        "remaining times": any(map(_CLOCK, plies)),
        "move marks": any(map(_NAGS, plies)),
        "EPD operations": record.operations,
    }
    for name, is_present in present.items():
        if is_present and name not in held:
            lose(name)
