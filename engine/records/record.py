"""A game record: a first position, and a tree of moves with their notes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, NamedTuple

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


class Run(NamedTuple):
    """Moves that a reader has checked, as columns. The last is a ply already, since it may yet get notes."""

    before: list[Ply]
    moves: list[str]
    times: list[int | None]
    comments: dict[int, str]
    last: Ply

    def plies(self) -> list[Ply]:
        plies = list(map(Ply, self.moves[:-1]))
        for ply, time in zip(plies, self.times, strict=False):
            ply.time = time
        for index, comment in self.comments.items():
            plies[index].comment = comment
        return [*self.before, *plies, self.last]


class _Unpacking:
    """Makes a line's `plies` on first use. That takes as long as the rest of reading, and many want only the moves."""

    __slots__ = ("_run",)
    _run: Run

    def _wait_with(self, run: Run) -> None:
        self._run = run
        delattr(self, "plies")

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> list[Ply]:
            if name != "plies":
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)
            self.plies = self._run.plies()
            return self.plies


@dataclass(slots=True)
class Line(_Unpacking):
    """Moves that follow one another. `comment` stands before the first."""

    plies: list[Ply] = field(default_factory=list)
    _: KW_ONLY
    comment: str = ""
    ending: Ending = field(default_factory=Ending)

    @property
    def moves(self) -> list[str]:
        if run := _waiting_run(self):
            return [*(ply.move for ply in run.before), *run.moves]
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
        for move in self.moves:
            board.push(move)
        return board


def add_run(line: Line, moves: list[str], times: list[int | None], comments: dict[int, str]) -> Ply:
    """Append moves that have been checked, and return the last ply."""
    run = Run(line.plies, moves, times, comments, Ply(moves[-1], time=times[-1]))
    if len(run.before) > 1:
        line.plies += run._replace(before=[]).plies()
    else:
        line._wait_with(run)
    return run.last


def _waiting_run(line: Line) -> Run | None:
    try:
        object.__getattribute__(line, "plies")
    except AttributeError:
        return line._run
    return None


def noted_plies(line: Line) -> dict[int, Ply]:
    """Return, to be read only, the plies that have more than a move and a time, by index."""
    plies: Iterable[tuple[int, Ply]]
    if run := _waiting_run(line):
        first = len(run.before)
        commented = [(first + index, Ply(run.moves[index], comment=text)) for index, text in run.comments.items()]
        plies = [*enumerate(run.before), *commented, (first + len(run.moves) - 1, run.last)]
    else:
        plies = enumerate(line.plies)
    return {index: ply for index, ply in plies if ply.comment or ply.variations or ply.nags or ply.clock is not None}


def times_of(line: Line) -> list[int | None]:
    if run := _waiting_run(line):
        return [*(ply.time for ply in run.before), *run.times[:-1], run.last.time]
    return [ply.time for ply in line.plies]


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
        forks: list[Ply | Ending] = [*noted_plies(line).values(), line.ending]
        waiting += [variation for fork in forks for variation in fork.variations]
