"""The review of a whole game, by the code behind `henka analyse`."""

from typing import TYPE_CHECKING

from henka.engine import Board, Side
from henka.engine.errors import TablebaseError
from henka.engine.records.scores import MATE
from henka.engine.review import MARKS, Judgement, NoScoreError, Reviewer
from henka.engine.review.judgement import DECLARATION, Prospect

from ..answers import Emit, Json, RequestError
from ..board.moves import play_and_note

if TYPE_CHECKING:
    from henka.engine.games.more10.tablebase import Tablebase

# What the engine's own search gives for a proven win of unknown length, which the page puts into words.
_PROVEN_WIN = 30_000


def report_review(reviewer: Reviewer, game: Board, tablebase: "Tablebase | None", emit: Emit) -> None:
    """Report each move in turn."""
    board = game.root()
    try:
        for judgement in reviewer.review(game, tablebase):
            emit(_describe(board, judgement))
            board.push(judgement.move)
    except (TablebaseError, NoScoreError) as error:
        raise RequestError(str(error)) from None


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
