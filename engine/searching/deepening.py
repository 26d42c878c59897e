"""Iterative deepening and MultiPV, for any compiled search that can find one line to one depth."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ..board import Board
from ..core import TranspositionTable
from ..core.constants import MAX_DEPTH, PROVEN
from ..interruption import interruptibly
from ..network import LoadedNetwork, in_centipawns
from .analysis import Analysis, Limits, score_from_core
from .control import SearchControl

__all__: list[str] = []

_NO_NODE_LIMIT = 2**62
# Until a search has taken this long, its next depth is over before anyone could interrupt it.
_QUICK_MILLISECONDS = 5


class Request(NamedTuple):
    """One search. `moves` are the core's numbers of the moves to choose from; `max_plies` is 0 for no limit."""

    board: Board
    moves: list[int]
    limits: Limits
    multipv: int
    max_plies: int
    control: SearchControl
    report: Callable[[Analysis], None]
    tt: TranspositionTable
    network: LoadedNetwork | None


class Line(NamedTuple):
    value: int
    codes: list[int]
    depth: int
    is_lower_bound: bool = False


class TablebasePlayer(ABC):
    """Chooses moves in place of the ordinary search, for a game that has a tablebase."""

    @abstractmethod
    def prepare(self) -> None:
        """Do now what would otherwise delay the first search. Faults are raised when they matter."""

    @abstractmethod
    def clear(self) -> None:
        """Forget every earlier search."""

    @abstractmethod
    def search(self, request: Request) -> Analysis:
        """Raise TablebaseError if the tablebase cannot serve."""


def node_limit(limits: Limits, threads: int = 1) -> int:
    """Return each thread's share of the nodes."""
    return _NO_NODE_LIMIT if limits.nodes is None else max(1, min(limits.nodes // threads, _NO_NODE_LIMIT))


def with_first(moves: list[int], *first: int) -> list[int]:
    return [*dict.fromkeys([*first, *moves])]


class Deepening(ABC):
    """Serves one request, on one thread."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.lines: list[Line] = []
        self._reported_nodes = -1

    @abstractmethod
    def search_line(self, depth: int, moves: list[int], guess: int | None) -> tuple[Line | None, bool]:
        """Return the best line among `moves`, if one was found, and whether the search was finished."""

    @abstractmethod
    def has_searched_enough(self, earlier: list[Line]) -> bool:
        """Asked after each finished depth. `earlier` holds the lines of the one before."""

    @abstractmethod
    def nodes(self) -> int: ...

    @abstractmethod
    def seldepth(self) -> int: ...

    def depths(self, first: int, last: int) -> Iterator[list[Line]]:
        """Renew `lines` depth by depth until a search is cut short, and each time yield those that they replace."""
        control = self.request.control
        for depth in range(first, last + 1):
            search = partial(self._search_depth, depth)
            is_quick = control._elapsed() < _QUICK_MILLISECONDS
            found, finished = search() if is_quick else interruptibly(search, control._signals)
            if not finished:
                # The old best move went first, so any other that leads now has beaten it at the new depth.
                if (
                    found
                    and found[0].value > -PROVEN
                    and (not self.lines or found[0].codes[0] != self.lines[0].codes[0])
                ):
                    renewed = {line.codes[0] for line in found}
                    kept = [line for line in self.lines if line.codes[0] not in renewed]
                    self.lines = (found + kept)[: self.request.multipv]
                    self._reported_nodes = -1
                return
            earlier, self.lines = self.lines, found
            yield earlier

    def _search_depth(self, depth: int) -> tuple[list[Line], bool]:
        """Return lines with different first moves, best first, and whether the depth was finished."""
        guesses = {line.codes[0]: line.value for line in self.lines}
        moves = with_first(self.request.moves, *guesses)
        found: list[Line] = []
        finished = True
        while finished and moves and len(found) < self.request.multipv:
            line, finished = self.search_line(depth, moves, guesses.get(moves[0]))
            if line and (finished or not found):
                found.append(line)
                moves.remove(line.codes[0])
        return sorted(found, key=lambda line: -line.value), finished

    def deepen(self) -> None:
        """Search until a limit is met, and report each finished depth."""
        self.request.control._count_nodes = self.nodes
        for earlier in self.depths(1, _last_depth(self.request.limits)):
            self._report()
            if self.has_searched_enough(earlier):
                return

    def conclude(self, unsearched_value: Callable[[], int]) -> Analysis:
        """Return the best line, having reported the final lines. There are as many as asked even if no depth ended."""
        if len(self.lines) < min(self.request.multipv, len(self.request.moves)):
            value = min([unsearched_value(), *(line.value for line in self.lines)])
            moves = with_first(self.request.moves, *(line.codes[0] for line in self.lines))
            self.lines += [Line(value, [move], depth=1) for move in moves[len(self.lines) : self.request.multipv]]
        if self._reported_nodes != self.nodes():
            self._report()
        return self.describe(self.lines[0], 1)

    def _report(self) -> None:
        self._reported_nodes = self.nodes()
        for rank, line in enumerate(self.lines, 1):
            self.request.report(self.describe(line, rank))

    def describe(self, line: Line, rank: int) -> Analysis:
        return Analysis(
            score=score_from_core(in_centipawns(line.value, self.request.network)),
            pv=tuple(self.request.board._moves(line.codes)),
            depth=line.depth,
            seldepth=max(self.seldepth(), len(line.codes)),
            nodes=self.nodes(),
            time=self.request.control._elapsed(),
            hashfull=self.request.tt.permille_full(),
            multipv=rank,
            is_lower_bound=line.is_lower_bound,
        )


def _last_depth(limits: Limits) -> int:
    depth = MAX_DEPTH if limits.depth is None else limits.depth
    if limits.mate is not None and limits.depth is None:
        # Reductions hide a mate until somewhat past its length.
        depth = 2 * limits.mate + 8
    return max(1, min(depth, MAX_DEPTH))
