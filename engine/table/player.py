"""Chooses MORE10 moves with the table. It never builds, and reads only the blocks that it needs."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..analysis import Analysis, Limits, Score, score_from_core
from ..board import Board
from ..control import SearchControl
from ..core import TableReader, TableWorker, TranspositionTable
from ..core.constants import DECIDED, OPEN_ENTRY
from ..deepening import Line, last_depth, node_limit
from .errors import MissingTableError, TableError
from .folder import TableFolder
from .materials import EVERYTHING, Material, material_of
from .strategies import add_strategy_proofs, prepare_strategies
from .table import default_folder

# The next depth takes several times as long as all before it.
_SHARE_OF_TARGET_TO_DEEPEN = 0.55


class Request(NamedTuple):
    """One search. `moves` are the core's numbers of the moves to choose from; `max_plies` is 0 for no limit."""

    board: Board
    moves: list[int]
    limits: Limits
    multipv: int
    max_plies: int
    control: SearchControl
    report: Callable[[Analysis], None]


class TablePlayer:
    def __init__(self, folder: str) -> None:
        """An empty name means the user's cache."""
        self._files = TableFolder(Path(os.path.expanduser(folder)) if folder else default_folder())
        self._command = f"henka solve --folder {self._files.path}" if folder else "henka solve"
        self._told: set[str] = set()

    def get_ready(self) -> None:
        """Do now what would otherwise delay the first search. Faults are told when they matter."""
        with contextlib.suppress(TableError):
            self._files.reader(EVERYTHING.classes_needed())
            prepare_strategies()

    def search(self, request: Request, hashes: TranspositionTable, notify: Callable[[str], None]) -> Analysis | None:
        """Return the best line, or None if the table cannot serve. `notify` hears of each fault once."""
        material = material_of(request.board)
        reader = self._reader(material, notify)
        if reader is None:
            return None
        nodes = node_limit(request.limits)
        worker = TableWorker(request.board._game, reader, hashes, request.control._signals, nodes)
        best = _Deepening(request, worker, hashes).run()
        if best is None:
            self._reader(material, notify)
        return best

    def _reader(self, material: Material, notify: Callable[[str], None]) -> TableReader | None:
        try:
            return self._files.reader(material.classes_needed())
        except MissingTableError:
            news = f"no MORE10 table, so playing by search; `{self._command}` builds it"
        except TableError as fault:
            news = f"{fault}, so playing by search; `{self._command}` rebuilds it"
        if news not in self._told:
            self._told.add(news)
            notify(news)
        return None


class _Deepening:
    def __init__(self, request: Request, worker: TableWorker, hashes: TranspositionTable) -> None:
        self._request = request
        self._worker = worker
        self._hashes = hashes

    def run(self) -> Analysis | None:
        """Return None if the search meets a damaged block."""
        request, worker = self._request, self._worker
        add_strategy_proofs(worker, request.board, request.moves, enough=request.multipv)
        # The most promising go first, should the limits allow no more; the sorting keeps that order among equals.
        moves = sorted(request.moves, key=lambda move: _worth_to_opponent(worker.position_after(move)[2]))
        scores = {move: worker.move_score(move) for move in moves}
        moves.sort(key=lambda move: -(scores[move] or 0))
        has_choice = list(scores.values()).count(None) > 1
        lines: list[Line] = []
        reported_nodes = -1
        for depth in range(1, last_depth(request.limits) + 1):
            found, finished = self._search_depth(depth, [*dict.fromkeys([line.codes[0] for line in lines] + moves)])
            if worker.met_damage():
                return None
            if not finished:
                # The old best move went first, so any other that leads now has beaten it.
                if found and (not lines or found[0].codes[0] != lines[0].codes[0]):
                    lines = found[:1]
                break
            lines = found
            self._report(lines)
            reported_nodes = worker.nodes()
            if self._is_settled(lines, has_choice):
                break
        lines = lines or [Line(0, moves[:1], depth=1)]
        if reported_nodes != worker.nodes():
            self._report(lines)
        return self._describe(lines[0], 1)

    def _search_depth(self, depth: int, moves: list[int]) -> tuple[list[Line], bool]:
        lines = []
        for _ in range(min(self._request.multipv, len(moves))):
            value, codes, finished = self._worker.search(depth, moves)
            if codes:
                lines.append(Line(value, codes, depth, is_lower_bound=not finished))
            if not finished:
                return lines, False
            moves.remove(codes[0])
        return sorted(lines, key=lambda line: -line.value), True

    def _is_settled(self, lines: list[Line], has_choice: bool) -> bool:
        control, limits = self._request.control, self._request.limits
        if all(abs(line.value) >= DECIDED for line in lines) or (limits.mate and lines[0].value >= DECIDED):
            return True
        is_obvious = lines[0].value >= DECIDED or not has_choice
        saves_time = limits.clock is not None and control._is_on_the_clock()
        return (is_obvious and saves_time) or control._has_used(_SHARE_OF_TARGET_TO_DEEPEN)

    def _report(self, lines: list[Line]) -> None:
        for rank, line in enumerate(lines, 1):
            self._request.report(self._describe(line, rank))

    def _describe(self, line: Line, rank: int) -> Analysis:
        board = self._request.board
        score, codes = score_from_core(line.value), line.codes
        plies_left = self._request.max_plies - board.ply()
        if plies_left > 0:
            codes = codes[:plies_left]
            if abs(score.mate or 0) > plies_left:
                score = Score(cp=0)
        return Analysis(
            score=score,
            pv=tuple(board._moves(codes)),
            depth=line.depth,
            seldepth=max(self._worker.selective_depth(), len(codes)),
            nodes=self._worker.nodes(),
            time=self._request.control._elapsed(),
            hashfull=self._hashes.permille_full(),
            multipv=rank,
            is_lower_bound=line.is_lower_bound,
        )


def _worth_to_opponent(entry: int) -> int:
    return OPEN_ENTRY - entry if entry % 2 else entry - OPEN_ENTRY
