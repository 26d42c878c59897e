"""What the page asks of an engine: a move, a hint, and a running analysis.

Only a move has limits. The others are stopped from here, since under a limit an engine plays: it may take a move from
its book, or give up a little to end a stand-off.
"""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from henka.engine import Analysis, Board, Limits
from henka.engine.review import as_integer

from ..answers import Emit, IsUnwanted, Json, RequestError
from ..board.moves import play_and_note
from .levels import ANALYSIS, HINT, Level


class Search(NamedTuple):
    """`report` gets each line. `poll` is called often, and returns True to stop the search."""

    board: Board
    level: Level
    limits: Limits
    poll: Callable[[], bool]
    report: Callable[[Analysis], None] = lambda _: None
    lines: int = 1


Run = Callable[[Search], Analysis]

MOST_LINES = 5
_REPORT_SECONDS = 0.15
# The lines of one depth come in a burst, and half of one would show a move at two ranks.
_BURST_SECONDS = 0.01
_LONGEST_LINE_SHOWN = 16


def choose_move(run: Run, board: Board, level: Level, limits: Limits, emit: Emit, is_unwanted: IsUnwanted) -> None:
    """Report `{"move": ...}`, `{"declares": true}` or `{"resigns": true}`."""
    _require_live(board)
    found = run(Search(board, level, limits, is_unwanted))
    if found.move:
        emit({"move": play_and_note(board.copy(), found.move)})
    else:
        emit({"declares" if found.declares else "resigns": True})


def hint(run: Run, board: Board, emit: Emit, is_unwanted: IsUnwanted) -> None:
    is_due = _timer(HINT)
    choose_move(run, board, HINT, Limits(), emit, lambda: is_due() or is_unwanted())


def _timer(level: Level) -> Callable[[], bool]:
    """It runs from its first call, which comes when the engine has started."""
    deadline = None

    def is_due() -> bool:
        nonlocal deadline
        deadline = deadline or monotonic() + level.milliseconds / 1000
        return monotonic() >= deadline

    return is_due


def analyse(run: Run, board: Board, count: int, emit: Emit, is_unwanted: IsUnwanted) -> None:
    """Report the best lines whenever they have changed, though not more often than an eye can follow."""
    _require_live(board)
    is_due = _timer(ANALYSIS)
    lines: dict[int, Analysis] = {}
    reported: dict[int, Analysis] = {}
    heard_at = reported_at = monotonic() - _REPORT_SECONDS / 2

    def keep(line: Analysis) -> None:
        nonlocal heard_at
        if line.multipv <= count and (line.pv or board.can_declare()):
            lines[line.multipv], heard_at = line, monotonic()

    def report() -> None:
        nonlocal reported, reported_at
        if lines != reported:
            reported, reported_at = dict(lines), monotonic()
            emit(_describe_lines(board, [lines[rank] for rank in sorted(lines)]))

    def poll() -> bool:
        if monotonic() >= max(reported_at + _REPORT_SECONDS, heard_at + _BURST_SECONDS):
            report()
        return is_due() or is_unwanted()

    run(Search(board, ANALYSIS, Limits(), poll, keep, count))
    if not lines and not is_unwanted():
        raise RequestError("the engine gave no line with a score", 502)
    report()


def _require_live(board: Board) -> None:
    if outcome := board.outcome():
        raise RequestError(f"the game is over ({outcome.reason})")


def _describe_lines(board: Board, lines: list[Analysis]) -> Json:
    described: dict[str, Json] = {}
    for line in lines:
        # A depth that was cut short may leave a move at both its new rank and its old one.
        described.setdefault(str(line.move), _describe_line(board, line))
    return {"depth": lines[0].depth, "nodes": max(line.nodes for line in lines), "lines": list(described.values())}


def _describe_line(board: Board, line: Analysis) -> Json:
    """The score is the first player's. A line without moves is a declaration."""
    ahead, score = board.copy(), as_integer(line.score)
    notes = [play_and_note(ahead, move) for move in line.pv[:_LONGEST_LINE_SHOWN]]
    return {"score": -score if board.turn else score, "moves": notes}
