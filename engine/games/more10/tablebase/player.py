"""Chooses MORE10 moves with the tablebase. It never builds, and reads only the blocks that it needs."""

import contextlib
import os
from pathlib import Path

from henka.engine.core import TablebaseGuide, TablebaseWorker
from henka.engine.errors import TablebaseError
from henka.engine.searching.analysis import Analysis, Score
from henka.engine.searching.deepening import Deepening, Line, Request, TablebasePlayer, node_limit

from .core.constants import DECIDED, OPEN_ENTRY
from .folder import OpenFiles, TablebaseFolder
from .materials import EVERYTHING, material_of
from .strategies import add_strategy_proofs, prepare_strategies

# The next depth takes several times as long as all before it.
_SHARE_OF_TARGET_TO_DEEPEN = 0.55


class More10Player(TablebasePlayer):
    def __init__(self, folder: str) -> None:
        """An empty name means the user's cache."""
        self._files = TablebaseFolder(Path(os.path.expanduser(folder)) if folder else None)
        self.clear()

    def clear(self) -> None:
        self._guide = TablebaseGuide()

    def prepare(self) -> None:
        with contextlib.suppress(TablebaseError):
            prepare_strategies(self._files.open(EVERYTHING.classes_needed()).version)

    def search(self, request: Request) -> Analysis:
        files = self._files.open(material_of(request.board).classes_needed())
        nodes = node_limit(request.limits)
        worker = TablebaseWorker(request.board._game, files.reader, request.tt, request.control._signals, nodes)
        search = _SafeMoveSearch(request, worker, self._guide, files)
        search.deepen()
        return search.conclude(lambda: 0)


class _SafeMoveSearch(Deepening):
    def __init__(self, request: Request, worker: TablebaseWorker, guide: TablebaseGuide, files: OpenFiles) -> None:
        add_strategy_proofs(worker, files.version, request.board, request.moves, enough=request.multipv)
        # The most promising go first, should the limits allow no more; the sorting keeps that order among equals.
        moves = sorted(request.moves, key=lambda move: _worth_to_opponent(worker.position_after(move)[2]))
        scores = {move: worker.move_score(move) for move in moves}
        moves.sort(key=lambda move: -(scores[move] or 0))
        super().__init__(request._replace(moves=moves))
        self._worker = worker
        self._guide = guide
        self._files = files
        self._has_choice = list(scores.values()).count(None) > 1

    def search_line(self, depth: int, moves: list[int], guess: int | None) -> tuple[Line | None, bool]:
        value, codes, finished = self._worker.search(self._guide, depth, moves)
        if self._worker.met_damage():
            self._files.raise_if_damaged()
        return Line(value, codes, depth, is_lower_bound=not finished) if codes else None, finished

    def has_searched_enough(self, earlier: list[Line]) -> bool:
        control, limits, lines = self.request.control, self.request.limits, self.lines
        if all(abs(line.value) >= DECIDED for line in lines) or (limits.mate and lines[0].value >= DECIDED):
            return True
        is_obvious = lines[0].value >= DECIDED or not self._has_choice
        saves_time = limits.clock is not None and control._is_on_the_clock()
        return (is_obvious and saves_time) or control._has_used(_SHARE_OF_TARGET_TO_DEEPEN)

    def nodes(self) -> int:
        return self._worker.nodes()

    def seldepth(self) -> int:
        return self._worker.seldepth()

    def describe(self, line: Line, rank: int) -> Analysis:
        """The tablebase knows nothing of a limit on the game's length."""
        plies_left = self.request.max_plies - self.request.board.ply()
        if plies_left <= 0:
            return super().describe(line, rank)
        analysis = super().describe(line._replace(codes=line.codes[:plies_left]), rank)
        return analysis._replace(score=Score(cp=0)) if abs(analysis.score.mate or 0) > plies_left else analysis


def _worth_to_opponent(entry: int) -> int:
    return OPEN_ENTRY - entry if entry % 2 else entry - OPEN_ENTRY
