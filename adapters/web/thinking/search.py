"""The two things that the page asks of an engine: a move, and a running analysis."""

from time import monotonic

from henka.adapters.engines.replies import SearchInfo
from henka.engine import Board

from ..answers import Emit, IsUnwanted, Json, RequestError
from ..board.moves import play_and_note
from .engines import EnginePool, Search
from .levels import ANALYSIS, Level

MOST_LINES = 5
_REPORT_SECONDS = 0.15
# The lines of one depth come in a burst, and half of one would show a move at two ranks.
_BURST_SECONDS = 0.01
_LONGEST_LINE_SHOWN = 16


def choose_move(engines: EnginePool, board: Board, level: Level, emit: Emit, is_unwanted: IsUnwanted) -> None:
    """Report `{"move": ...}`, or `{"declares": true}`."""
    _require_live(board)
    answer = engines.run(Search(board, level.milliseconds, level.options(), lambda _: None, is_unwanted))
    if answer == "win" and board.can_declare():
        return emit({"declares": True})
    try:
        emit({"move": play_and_note(board.copy(), board.parse_move(answer))})
    except ValueError as error:
        raise RequestError(f"the engine gave no legal move: {error}", 502) from None


def analyse(engines: EnginePool, board: Board, count: int, emit: Emit, is_unwanted: IsUnwanted) -> None:
    """Report the best lines whenever they have changed, though not more often than an eye can follow."""
    _require_live(board)
    lines: dict[int, SearchInfo] = {}
    reported: dict[int, SearchInfo] = {}
    heard_at = reported_at = monotonic() - _REPORT_SECONDS / 2

    def keep(line: SearchInfo) -> None:
        nonlocal heard_at
        if not line.bound:
            lines[line.rank], heard_at = line, monotonic()

    def report() -> None:
        nonlocal reported, reported_at
        if lines != reported:
            reported, reported_at = dict(lines), monotonic()
            emit(_describe_lines(board, [lines[rank] for rank in sorted(lines)]))

    def poll() -> bool:
        if monotonic() >= max(reported_at + _REPORT_SECONDS, heard_at + _BURST_SECONDS):
            report()
        return is_unwanted()

    engines.run(Search(board, ANALYSIS.milliseconds, ANALYSIS.options(count), keep, poll))
    report()


def _require_live(board: Board) -> None:
    if outcome := board.outcome():
        raise RequestError(f"the game is over ({outcome.reason})")


def _describe_lines(board: Board, lines: list[SearchInfo]) -> Json:
    described: dict[str, Json] = {}
    for line in lines:
        # A depth that was cut short may leave a move at both its new rank and its old one.
        described.setdefault("".join(line.moves[:1]), _describe_line(board, line))
    return {"depth": lines[0].depth, "nodes": max(line.nodes for line in lines), "lines": list(described.values())}


def _describe_line(board: Board, line: SearchInfo) -> Json:
    """The score is the first player's. A line without moves is a declaration."""
    ahead = board.copy()
    try:
        notes = [play_and_note(ahead, ahead.parse_move(text)) for text in line.moves[:_LONGEST_LINE_SHOWN]]
    except ValueError as error:
        raise RequestError(f"the engine gave a line that cannot be played: {error}", 502) from None
    return {"score": -line.score if board.turn else line.score, "moves": notes}
