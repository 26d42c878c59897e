"""How much a player will give up to end a stand-off. docs/bario.md has the matches behind it."""

from ..core import Worker
from ..core.search import parameters

__all__: list[str] = []


def discourage_waiting(worker: Worker) -> None:
    """Call this once the worker has loaded a game."""
    if (plies := worker.idle_plies() - parameters.IDLE_FREE_PLIES) > 0:
        worker.charge_idle_moves(min(plies * parameters.IDLE_TOLL_PER_PLY, parameters.IDLE_TOLL_LIMIT))
