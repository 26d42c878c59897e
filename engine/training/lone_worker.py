"""One search thread with a table of its own, whose searches the core deepens, without a Searcher's cost in Python."""

from ..core import Game, TranspositionTable, Worker
from ..network import LoadedNetwork, policy_for
from ..searching.control import SearchControl

_NO_LIMIT = 1_000_000_000


class LoneWorker:
    def __init__(self, variant: str, network: LoadedNetwork | None, megabytes: int, control: SearchControl) -> None:
        self._weights, self._policy = network.weights if network else None, policy_for(variant, network)
        self._worker, self._tt, self._signals = Worker(), TranspositionTable(megabytes), control._signals
        self._worker.clear()
        self._tt.clear()

    def loaded_with(self, game: Game) -> Worker:
        """Return the worker, ready for one search of the game's last position."""
        self._tt.begin_search()
        self._worker.load(game, self._tt, self._signals, _NO_LIMIT, _NO_LIMIT, (0, 0), self._weights, self._policy)
        return self._worker
