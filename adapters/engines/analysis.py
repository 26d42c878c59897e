"""An engine's search, told as the library's `Analysis`."""

import contextlib
import math
from collections.abc import Callable
from time import perf_counter

from henka.adapters.common.text import excerpt
from henka.engine import Analysis, Board, Limits, Move, Score
from henka.engine.facade import core_score

from .client import TALKING_FACTOR, EngineClient
from .errors import EngineFaultError
from .game import Game
from .replies import RESIGN, Reply, SearchInfo
from .scores import library_score

Report = Callable[[Analysis], None]


def has_end(limits: Limits) -> bool:
    return bool(limits.depth or limits.nodes or limits.clock) or limits.movetime is not None


def analyse(
    client: EngineClient, board: Board, limits: Limits, report: Report, is_stopped: Callable[[], bool], timeout: float
) -> Analysis:
    """The engine may be overdue by `timeout` seconds. Raise `EngineFaultError` unless it answers by the rules."""
    if cause := client.dialect.unsupported(limits):
        raise EngineFaultError("crash", cause)
    outcome = board.outcome()
    if outcome and not board.legal_moves:
        report(verdict := Analysis(Score(mate=int(outcome.winner == board.turn))))
        return verdict
    if not (limits.moves and client.dialect.keeps_game):
        # Outside USI an engine would answer a game that a repetition has ended with no move.
        live = Board(board.variant, board.sfen()) if outcome else board
        found = _search(client, live, limits, report, is_stopped, timeout)
        if not limits.moves or found.move in limits.moves:
            return found

    def after(move: Move) -> Analysis:
        ahead = board.copy()
        ahead.push(move)
        answer = analyse(client, ahead, limits._replace(moves=()), lambda _: None, is_stopped, timeout)
        cp, mate = answer.score
        score = Score(cp and -cp, None if mate is None else -mate - 1 if mate > 0 else 1 - mate)
        return answer._replace(score=score, pv=(move, *answer.pv), is_lower_bound=False, declares=False)

    # The engine cannot be held to some moves, so it is asked about the position after each.
    report(best := max(map(after, limits.moves), key=lambda line: core_score(line.score)))
    return best


def _search(
    client: EngineClient, board: Board, limits: Limits, report: Report, is_stopped: Callable[[], bool], timeout: float
) -> Analysis:
    if (clock := limits.clock) and client.dialect.prepays_increment:
        # It would be free to spend an increment that it has not earned yet.
        limits = limits._replace(clock=clock._replace(increment=min(clock.increment, max(clock.remaining, 0))))
    allowed = [clock.remaining + clock.byoyomi] if clock else []
    allowed += [] if limits.movetime is None else [limits.movetime]
    longest = min(allowed) / 1000 + timeout if allowed else TALKING_FACTOR * timeout if has_end(limits) else math.inf
    started = perf_counter()
    lower_bound: SearchInfo | None = None

    def note(info: SearchInfo) -> None:
        nonlocal lower_bound
        if info.rank <= 1 and info.bound != "upper":
            lower_bound = info if info.bound else None
        if not info.bound:
            report(_line(board, info, perf_counter() - started))

    def should_stop() -> bool:
        if perf_counter() - started > longest:
            raise EngineFaultError("stall", f"did not move in {longest:g} s")
        return is_stopped()

    reply = client.search(Game.of(board), limits, note, should_stop)
    return _conclusion(board, reply, lower_bound)


def _conclusion(board: Board, reply: Reply, lower_bound: SearchInfo | None) -> Analysis:
    """`lower_bound` came after the last exact score, and may be all that is known of a new best move."""
    found = _line(board, reply.report, reply.seconds) if reply.report else Analysis(Score())
    found = found._replace(nodes=reply.nodes or 0, time=1000 * reply.seconds)
    if reply.move == RESIGN:
        return found._replace(pv=())
    if reply.declares:
        if not board.can_declare():
            raise EngineFaultError("false-declaration", f"made a false declaration in {board.sfen()}")
        return found._replace(score=Score(mate=1), pv=(), declares=True)
    try:
        move = board.parse_move(reply.move)
    except ValueError:
        said = excerpt(reply.move, 40) or "nothing"
        raise EngineFaultError("illegal-move", f"played {said}, which is no legal move in {board.sfen()}") from None
    if found.move == move:
        return found
    if reply.report and lower_bound and (line := _line(board, lower_bound, reply.seconds)).move == move:
        return line._replace(nodes=found.nodes)
    return found._replace(pv=(move,))


def legal_line(board: Board, words: list[str]) -> tuple[Move, ...]:
    """Return an engine's line up to its first word that is no legal move."""
    ahead = Board(board.variant, board.sfen())
    with contextlib.suppress(ValueError):
        for word in words:
            ahead.push(word)
    return tuple(ahead.move_stack)


def _line(board: Board, info: SearchInfo, seconds: float) -> Analysis:
    found = Analysis(library_score(info.score), legal_line(board, info.moves), info.depth, nodes=info.nodes)
    return found._replace(time=1000 * seconds, multipv=max(info.rank, 1), is_lower_bound=bool(info.bound))
