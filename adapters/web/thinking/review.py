"""The review of a whole game, by the code behind `henka analyse`."""

import contextlib
import threading
from collections.abc import Iterator

from henka.adapters.analyse.command import DEFAULT_NODES
from henka.engine import Board, Limits, Side
from henka.engine.errors import TablebaseError
from henka.engine.records.scores import MATE
from henka.engine.review import MARKS, Judgement, NoScoreError, Reviewer
from henka.engine.review.judgement import DECLARATION, Prospect
from henka.engine.system import usable_cores

from ..answers import Emit, IsUnwanted, Json, RequestError
from ..board.moves import play_and_note
from .guest import Guest
from .tablebase import Tablebases

# What the engine's own search gives for a proven win of unknown length, which the page puts into words.
_PROVEN_WIN = 30_000
_QUEUE_SECONDS = 3.0
_POLL_SECONDS = 0.05


class Reviews:
    """One at a time, since each takes all the cores but one."""

    def __init__(self, tablebases: Tablebases) -> None:
        self._tablebases = tablebases
        self._running = threading.Lock()

    def run(self, game: Board, guest: Guest | None, emit: Emit, is_unwanted: IsUnwanted) -> None:
        """Report each move in turn."""
        if not self._running.acquire(timeout=_QUEUE_SECONDS):
            raise RequestError("another tab is reviewing a game: let it finish, or stop it", 503)
        try:
            board = game.root()
            keeper = self._tablebases.get(board.variant)
            tablebase = keeper.covering(board) if keeper and not guest else None
            with _reviewer(guest) as reviewer, _watching(reviewer, is_unwanted):
                for judgement in reviewer.review(game, tablebase):
                    emit(_describe(board, judgement))
                    board.push(judgement.move)
        except (TablebaseError, NoScoreError) as error:
            raise RequestError(str(error)) from None
        finally:
            self._running.release()


@contextlib.contextmanager
def _reviewer(guest: Guest | None) -> Iterator[Reviewer]:
    usual = Limits(nodes=DEFAULT_NODES)
    if not guest:
        yield Reviewer(usual, max(1, usable_cores() - 1))
        return
    with guest.engines.lend() as engine:
        yield Reviewer(usual if guest.limits == Limits() else guest.limits, engines=[engine.searcher])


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


def _describe(board: Board, judgement: Judgement) -> Json:
    """`board` stands before the move. Only a marked move gets the better `line`."""
    ahead, mark = board.copy(), judgement.mark
    better = judgement.line if mark and judgement.best_move != DECLARATION else ()
    return {
        "ply": judgement.ply + 1,
        "before": _first_players_score(judgement.best, judgement.side, plies_later=0),
        "score": _first_players_score(judgement.played, judgement.side, plies_later=1),
        "verdict": mark and MARKS[mark].symbol,
        "best": judgement.best_move,
        "line": [play_and_note(ahead, ahead.parse_move(move)) for move in better],
    }


def _first_players_score(prospect: Prospect, side: Side, plies_later: int) -> int:
    if (mate := prospect.score.mate) is not None:
        score = (MATE - max(0, abs(mate) - plies_later)) * (1 if mate > 0 else -1)
    elif prospect.value:
        score = round((2 * prospect.chance - 1) * _PROVEN_WIN)
    else:
        score = prospect.score.cp or 0
    return -score if side else score
