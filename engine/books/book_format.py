"""YaneuraOu's text format: a line `sfen POSITION`, and under it a line for each move."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..notation import MOVE_SHAPE

__all__: list[str] = []

HEADER = "#YANEURAOU-DB2016 1.00"
# Henka's own addition, a comment to other programs: how far below the best a move may score and still be played.
MARGIN_TAG = "#HENKA-MARGIN:"
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")
_ABSENT = "none"


class BookMove(NamedTuple):
    """`ponder` may be empty. `score` is for the mover, and `weight` is the format's count of games."""

    move: str
    ponder: str = ""
    score: int = 0
    depth: int = 0
    weight: int = 1


def words_of(line: str) -> list[str]:
    """Return a line's words without its comment."""
    text = line.partition("#")[0].partition("//")[0].strip()
    fields = text.split(" ")
    # Some of ShogiHome's books leave the score and the depth empty, between their spaces.
    if len(fields) == 5 and fields[1] and "\t" not in text and MOVE_SHAPE.fullmatch(fields[0]):
        return [field or _ABSENT for field in fields]
    return text.split()


def parse_move_line(words: list[str]) -> BookMove | None:
    """Return None if the line is not a move's. Any field after the first may be `none`, and the last may be missing."""
    move, ponder, *numbers = (words + [_ABSENT] * 4)[:5]
    if not MOVE_SHAPE.fullmatch(move) or _NUMBER.fullmatch(ponder):
        return None
    if not all(_NUMBER.fullmatch(word) or word.lower() == _ABSENT for word in numbers):
        return None
    score, depth, weight = (
        default if word.lower() == _ABSENT else int(word) for word, default in zip(numbers, (0, 0, 1), strict=True)
    )
    return BookMove(move, ponder if MOVE_SHAPE.fullmatch(ponder) else "", score, depth, max(weight, 0))


def book_lines(positions: Mapping[str, Iterable[BookMove]], margin: int | None = None) -> Iterator[str]:
    """The positions are sorted, since other programs bisect a large book."""
    yield HEADER + "\n"
    if margin is not None:
        yield f"{MARGIN_TAG}{margin}\n"
    for position in sorted(positions):
        yield f"sfen {position}\n"
        for move, ponder, score, depth, weight in positions[position]:
            yield f"{move} {ponder or _ABSENT} {score} {depth} {weight}\n"
