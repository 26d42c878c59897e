"""The search, callable without any protocol."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..board import Board
from ..core import Signals, TranspositionTable, Worker
from ..core.constants import MAX_PLY, WON
from ..network import LoadedNetwork, load_network, policy_for, shipped_network
from ..system import largest_table_megabytes
from ..variant import DEFAULT_ENTERING_KING_RULE, NO_ENTERING_KING, get_variant
from .alpha_beta import AlphaBeta
from .analysis import Analysis, Limits, Score
from .control import SearchControl
from .deepening import Request, node_limit
from .stand_off import discourage_waiting
from .timing import DEFAULT_OVERHEAD, Clock

__all__ = ["Searcher", "search"]

DEFAULT_HASH_MEGABYTES = 32
MAX_THREADS = 256
# Preparing a thread takes milliseconds. Any further ones find their memory as they search.
_PREPARED_THREADS = 8
# A smaller search, as at every skill level, takes one thread. Sharing its nodes would leave the leader too few.
_LEAST_NODES_PER_THREAD = 30_000
_LEAST_SHARED_DEPTH = 10


class Searcher:
    """Keeps a hash table and move statistics from one search to the next. It runs one search at a time.

    Attributes, which may change between searches:
        threads: how many threads search. With one, a depth or node limit always gives the same answer.
        multipv: how many best moves get a line of their own.
        move_overhead: milliseconds kept back from the clock for the answer to arrive.
        max_plies: the game is drawn at this length; 0 for no limit.
        declarations: whether either side may win by declaration.
        entering_king_rule: on what terms, as one of ENTERING_KING_RULES.
        use_network: whether the shogi games are evaluated by a network, or by hand-written rules.
        breaks_stand_offs: whether, as a player, it gives up a little to end a stand-off in Bario Shogi.
    """

    def __init__(self, hash_megabytes: int = DEFAULT_HASH_MEGABYTES) -> None:
        self.threads = 1
        self.multipv = 1
        self.move_overhead: float = DEFAULT_OVERHEAD
        self.max_plies = 0
        self.declarations = True
        self.entering_king_rule = DEFAULT_ENTERING_KING_RULE
        self.use_network = True
        self.breaks_stand_offs = False
        self._chosen_network: LoadedNetwork | None = None
        # The one whose scores the table holds.
        self._network_in_use: LoadedNetwork | None = None
        self._busy = threading.Lock()
        self._hash_megabytes = 0
        self._workers: list[Worker] = []
        self._variant: str | None = None
        self.resize(hash_megabytes)

    def load_network(self, path: str | os.PathLike[str] | None) -> str | None:
        """Use a network file for the game that it was made for, and return that game. None restores Henka's own.

        Raise InvalidNetworkError, and keep the old network, if the file cannot serve.
        """
        chosen = self._chosen_network = None if path is None else load_network(path)
        return chosen.variant if chosen else None

    def _loaded_network(self, variant: str) -> LoadedNetwork | None:
        if not self.use_network or not get_variant(variant).has_network:
            return None
        chosen = self._chosen_network
        return chosen if chosen and chosen.variant == variant else shipped_network(variant)

    def resize(self, hash_megabytes: int) -> None:
        """Replace the hash table. Raise ValueError, and keep the old one, if memory does not allow the size."""
        if hash_megabytes < 1:
            raise ValueError("a hash table needs at least 1 MB")
        # A table that has been used holds memory, which it now gives back.
        freed = self._hash_megabytes if self._workers else 0
        too_large = ValueError(f"a hash table of {hash_megabytes} MB is larger than memory allows")
        if hash_megabytes > DEFAULT_HASH_MEGABYTES and hash_megabytes > largest_table_megabytes() + freed:
            raise too_large
        try:
            self._tt = TranspositionTable(hash_megabytes)
        except MemoryError:
            raise too_large from None
        self._hash_megabytes = hash_megabytes
        self._workers = []
        self._variant = None

    def clear(self) -> None:
        """Forget every earlier search. On a new table, this claims its memory now rather than on the clock."""
        with self._exclusively():
            self._clear()

    def _clear(self) -> None:
        count = max(1, min(self.threads, _PREPARED_THREADS))
        if self._variant is not None or len(self._workers) < count:
            self._tt.clear()
            for worker in self._resize_workers(count):
                worker.clear()
            self._variant = None

    def _resize_workers(self, threads: int) -> list[Worker]:
        count = max(1, min(threads, MAX_THREADS))
        del self._workers[count:]
        try:
            while len(self._workers) < count:
                self._workers.append(Worker())
        except MemoryError:
            if not self._workers:
                raise
            # Each thread needs a stack too, and the rest of the program some room.
            self.threads = max(1, len(self._workers) // 8)
            del self._workers[self.threads :]
        return self._workers

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this Searcher is searching")
        try:
            yield
        finally:
            self._busy.release()

    def search(
        self,
        board: Board,
        limits: Limits,
        *,
        report: Callable[[Analysis], None] | None = None,
        control: SearchControl | None = None,
    ) -> Analysis:
        """Return the best line. `report` gets each line of each finished depth, and last of all the final ones.

        A position with legal moves always gets a move, unless the side to move declares.
        """
        _require_type(board, Board)
        _require_type(limits, Limits)
        _require_type(limits.clock or Clock(), Clock)
        control = control or SearchControl()
        _require_type(control, SearchControl)
        with self._exclusively():
            return self._search(board, limits, report or (lambda _: None), control)

    def _search(
        self, board: Board, limits: Limits, report: Callable[[Analysis], None], control: SearchControl
    ) -> Analysis:
        if verdict := self._verdict_without_search(board, limits):
            report(verdict)
            return verdict
        allowed = {board.parse_move(str(move))._code for move in limits.moves}
        control._plan(limits.movetime, limits.clock, self.move_overhead)
        helpers_signals = Signals()
        workers = self._loaded_workers(board, limits, control, helpers_signals)
        moves = [code for code in workers[0].ordered_moves() if code in allowed or not allowed]
        lines, network = max(1, self.multipv), self._network_in_use
        request = Request(board, moves, limits, lines, self.max_plies, control, report, self._tt, network)
        return self._choose(request, workers, helpers_signals)

    def _choose(self, request: Request, workers: list[Worker], helpers_signals: Signals) -> Analysis:
        search = AlphaBeta(request, workers)
        search.deepen_with_helpers(helpers_signals)
        return search.conclude(lambda: request.board._game.evaluate(request.network and request.network.weights))

    def _rule(self) -> str:
        return self.entering_king_rule if self.declarations else NO_ENTERING_KING

    def _verdict_without_search(self, board: Board, limits: Limits) -> Analysis | None:
        if not board._game.has_moves():
            return Analysis(Score(mate=1 if board._game.material_verdict() == WON else 0))
        if board.can_declare(self._rule()) and not limits.moves:
            return Analysis(Score(mate=1), depth=1, seldepth=1, declares=True)
        return None

    def _loaded_workers(self, board: Board, limits: Limits, control: SearchControl, helpers: Signals) -> list[Worker]:
        network = self._loaded_network(board.variant)
        if self._variant is not None and (self._variant != board.variant or self._network_in_use is not network):
            self._clear()
        self._variant, self._network_in_use = board.variant, network
        workers = self._resize_workers(self.threads)[: _useful_threads(limits)]
        self._tt.begin_search()
        nodes = node_limit(limits, len(workers))
        # A game that is already past its limit is being played on, so the limit no longer counts.
        plies_left = self.max_plies - board.ply()
        plies_left = plies_left if 0 < plies_left < 2 * MAX_PLY else 1_000_000
        bonuses = board._variant.declaration_bonuses(board._game, self._rule())
        weights, policy = network and network.weights, policy_for(board.variant, network)
        for index, worker in enumerate(workers):
            signals = helpers if index else control._signals
            worker.load(board._game, self._tt, signals, nodes, plies_left, bonuses, weights, policy)
            if self.breaks_stand_offs and self.multipv == 1:
                discourage_waiting(worker)
        return workers


def _useful_threads(limits: Limits) -> int:
    if limits.depth is not None and limits.depth < _LEAST_SHARED_DEPTH:
        return 1
    return MAX_THREADS if limits.nodes is None else max(1, limits.nodes // _LEAST_NODES_PER_THREAD)


def _require_type(value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise TypeError(f"a search needs a {expected.__name__}, not {type(value).__name__}")


def search(
    board: Board, *, depth: int | None = None, nodes: int | None = None, movetime: float | None = None
) -> Analysis:
    """Search a position once, to a depth, for a number of nodes, or for `movetime` milliseconds."""
    if depth is None and nodes is None and movetime is None:
        raise ValueError("a search needs a depth, nodes or movetime")
    searcher = Searcher()
    searcher.move_overhead = 0
    return searcher.search(board, Limits(depth=depth, nodes=nodes, movetime=movetime))
