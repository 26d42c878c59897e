"""A game record: a first position, and a tree of moves with their notes."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field

from ..board import Board
from ..pieces import Side
from ..variant import DEFAULT_VARIANT

UNFINISHED = "*"
DRAW = "1/2-1/2"
WINS = ("1-0", "0-1")  # by the winning side
RESULTS = (*WINS, DRAW, UNFINISHED)
# How a comment tells an ending that its format has no other way to tell.
END_COMMAND = re.compile(r"\[%end (?P<result>1-0|0-1|1/2-1/2|\*)(?: (?P<reason>[a-z-]+))?\]")


@dataclass(slots=True)
class Ply:
    """A move in USI's spelling. `time` was spent on it and `clock` was left after it, both in milliseconds."""

    move: str
    _: KW_ONLY
    comment: str = ""
    time: int | None = None
    clock: int | None = None
    nags: tuple[int, ...] = ()
    """PGN's numeric annotation glyphs, such as 2 for `?`."""
    variations: list["Line"] = field(default_factory=list)
    """Lines that are played instead of this move."""


@dataclass(slots=True)
class Ending:
    """How a line ends. `reason` is empty if the record gives none."""

    result: str = UNFINISHED
    reason: str = ""
    _: KW_ONLY
    comment: str = ""
    time: int | None = None
    variations: list["Line"] = field(default_factory=list)
    """Lines that play on after the last move."""

    @property
    def winner(self) -> Side | None:
        return Side(WINS.index(self.result)) if self.result in WINS else None


@dataclass(slots=True)
class Line:
    """Moves that follow one another. `comment` stands before the first."""

    plies: list[Ply] = field(default_factory=list)
    _: KW_ONLY
    comment: str = ""
    ending: Ending = field(default_factory=Ending)

    @property
    def moves(self) -> list[str]:
        return [ply.move for ply in self.plies]


@dataclass(slots=True, kw_only=True)
class Record(Line):
    """A game, as its main line. `first` plays Sente, or White in MORE10, whoever is to move in `start`."""

    variant: str = DEFAULT_VARIANT
    start: str = "startpos"
    first: str = ""
    second: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    operations: dict[str, str] = field(default_factory=dict)
    """The operands of an EPD line, by opcode."""

    def board(self) -> Board:
        """Return a new board with the main line played. Raise InvalidPositionError if no game could reach `start`."""
        board = Board(self.variant, self.start)
        for ply in self.plies:
            board.push(ply.move)
        return board


def end_command(ending: Ending) -> str:
    return f"[%end {ending.result} {re.sub('[^a-z-]', '-', ending.reason)}".rstrip() + "]"


def forks_of(line: Line) -> list[Ply | Ending]:
    """Return the places at which a line can branch. Each one's index is the number of moves before it."""
    return [*line.plies, line.ending]


def lines_of(line: Line) -> Iterator[Line]:
    """Yield a line and all its variations, however deep."""
    waiting = [line]
    while waiting:
        line = waiting.pop()
        yield line
        waiting += [variation for fork in forks_of(line) if fork.variations for variation in fork.variations]
