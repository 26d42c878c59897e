"""What Henka's own protocols and commands need beyond the public library. Private: it may change in any release."""

from collections.abc import Callable, Iterator

from .board import Board
from .core import Signals, Worker
from .core.constants import MAX_DEPTH, MAX_GAME_PLIES, MAX_HASH_MEGABYTES, MAX_PERFT_DEPTH
from .errors import TablebaseError
from .mate import solve_mate
from .moves import Move
from .network import LoadedNetwork
from .searching.analysis import Analysis
from .searching.bench import bench_searches
from .searching.control import SearchControl
from .searching.deepening import Request, TablebasePlayer
from .searching.searcher import DEFAULT_HASH_MEGABYTES, MAX_THREADS, Searcher
from .searching.timing import DEFAULT_OVERHEAD, budget_for_move
from .variant import get_variant

__all__ = [
    "DEFAULT_HASH_MEGABYTES",
    "DEFAULT_OVERHEAD",
    "MAX_DEPTH",
    "MAX_GAME_PLIES",
    "MAX_HASH_MEGABYTES",
    "MAX_PERFT_DEPTH",
    "MAX_THREADS",
    "Engine",
    "bench_searches",
    "divide",
]

# So shallow a count takes no time, so it is given even to a script that has already asked to stop.
_UNSTOPPABLE_PERFT_DEPTH = 3


class Engine(Searcher):
    """A Searcher that also plays from tablebases and solves mating problems."""

    def __init__(self, hash_megabytes: int = DEFAULT_HASH_MEGABYTES) -> None:
        super().__init__(hash_megabytes)
        self.on_tablebase_fault: Callable[[TablebaseError], None] = lambda _: None
        """Hears why a tablebase cannot serve, each time that the ordinary search stands in for it."""
        self.use_tablebase("")

    def use_tablebase(self, folder: str | None) -> None:
        """None is no tablebase, and an empty name the one in the user's cache."""
        self.tablebase_folder = folder
        self._tablebase_players: dict[str, TablebasePlayer] = {}

    @property
    def chosen_network(self) -> LoadedNetwork | None:
        return self._chosen_network

    def prepare(self, variant: str, *, is_idle: bool) -> None:
        """Do now what would otherwise delay the first search."""
        if is_idle and self._variant is None:
            self.clear()
        self._network(variant)
        if is_idle and (player := self._tablebase_player(variant)):
            player.prepare()

    def evaluate(self, board: Board) -> int:
        return board._game.evaluate(self._network(board.variant))

    def solve_mate(self, board: Board, movetime: float | None, control: SearchControl) -> list[Move] | None:
        """Return a mate, an empty list if there is none, or None. The table is as large as the search's."""
        milliseconds = None if movetime is None else budget_for_move(movetime, self.move_overhead).limit
        result = solve_mate(board, movetime=milliseconds, hash_megabytes=self._hash_megabytes, control=control)
        return None if result.status == "unknown" else list(result.pv)

    def _tablebase_player(self, name: str) -> TablebasePlayer | None:
        variant = get_variant(name)
        if variant.has_tablebase and self.tablebase_folder is not None and name not in self._tablebase_players:
            self._tablebase_players[name] = variant.tablebase_player(self.tablebase_folder)
        return self._tablebase_players.get(name)

    def _choose(self, request: Request, workers: list[Worker], helpers_signals: Signals) -> Analysis:
        try:
            if player := self._tablebase_player(request.board.variant):
                return player.search(request)
        except TablebaseError as fault:
            self.on_tablebase_fault(fault)
        return super()._choose(request, workers, helpers_signals)


def divide(board: Board, depth: int, control: SearchControl) -> Iterator[tuple[Move, int | None]]:
    """Yield each legal move with its share of a perft. If `control` is stopped, the last count is None."""
    board = board.copy()
    for move in board.legal_moves:
        board.push(move)
        count = board._game.perft(depth - 1, control._signals)
        board.pop()
        if depth > _UNSTOPPABLE_PERFT_DEPTH and control.is_stopped():
            yield move, None
            return
        yield move, count
