"""The server's reviews: who searches, on how many threads, and for how long."""

import contextlib
import threading
from collections.abc import Iterator

from henka.engine import Board, Limits
from henka.engine.review import DEFAULT_NODES, Reviewer
from henka.engine.system import usable_cores

from ..answers import Emit, IsUnwanted, RequestError
from .guest import Guest
from .review import report_review
from .tablebase import Tablebases

_QUEUE_SECONDS = 3.0
_POLL_SECONDS = 0.05


class Reviews:
    """One at a time, since each takes all the cores but one."""

    def __init__(self, tablebases: Tablebases) -> None:
        self._tablebases = tablebases
        self._running = threading.Lock()

    def run(self, game: Board, guest: Guest | None, emit: Emit, is_unwanted: IsUnwanted) -> None:
        if not self._running.acquire(timeout=_QUEUE_SECONDS):
            raise RequestError("another tab is reviewing a game: let it finish, or stop it", 503)
        try:
            keeper = self._tablebases.get(game.variant)
            tablebase = keeper.covering(game.root()) if keeper and not guest else None
            with _reviewer(guest) as reviewer, _watching(reviewer, is_unwanted):
                report_review(reviewer, game, tablebase, emit)
        finally:
            self._running.release()


@contextlib.contextmanager
def _reviewer(guest: Guest | None) -> Iterator[Reviewer]:
    if not guest:
        yield Reviewer(Limits(nodes=DEFAULT_NODES), max(1, usable_cores() - 1))
        return
    with guest.engines.lend() as engine:
        limits = guest.limits if any(guest.limits) else engine.searcher.nodes_or_time(DEFAULT_NODES)
        yield Reviewer(limits, engines=[engine.searcher])


@contextlib.contextmanager
def _watching(reviewer: Reviewer, is_unwanted: IsUnwanted) -> Iterator[None]:
    has_ended = threading.Event()

    def watch() -> None:
        while not (has_ended.wait(_POLL_SECONDS) or is_unwanted()):
            pass
        reviewer.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
