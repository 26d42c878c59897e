"""The jobs that `go` starts. Each gives exactly one answer."""

import threading
import time

from henka.engine import Analysis, Board, Clock, MateResult, Move, Score, Side
from henka.engine.variant import get_variant

from .dialects import Dialect
from .requests import GoRequest
from .scheduler import Ticket, describe_fault
from .session import Session
from .tools import perft_lines

_SILENT_SECONDS = 1.0


class Reporter:
    """Says a search's lines, and its progress when a depth is long. The last words before the move are its lines."""

    def __init__(self, session: Session, dialect: Dialect, ticket: Ticket) -> None:
        self._session = session
        self._dialect = dialect
        self._control = ticket.control
        self._lock = threading.Lock()
        self._spoke_at: float | None = time.perf_counter()
        self._lines: list[str] = []
        self._has_interposed = False
        ticket.heartbeat = self._beat

    def report(self, analysis: Analysis) -> None:
        session = self._session
        wdl = session.engine.wins_draws_losses(session.variant, analysis.score) if session.shows_wdl else None
        if wdl and not analysis.pv and analysis.score.cp == 0:
            wdl = (0, 1000, 0)  # the game is over
        line = self._dialect.info(analysis, numbers_lines=session.engine.multipv > 1, wdl=wdl)
        with self._lock:
            self._lines[analysis.multipv - 1 :] = [line]
            self._spoke_at, self._has_interposed = time.perf_counter(), False
            self._session.output.say(line)

    def _beat(self) -> None:
        with self._lock:
            if self._spoke_at is not None and time.perf_counter() - self._spoke_at >= _SILENT_SECONDS:
                self._spoke_at, self._has_interposed = time.perf_counter(), True
                self._session.output.say(self._dialect.progress(*self._control.progress()))

    def close(self) -> None:
        with self._lock:
            self._spoke_at = None
            for line in self._lines if self._has_interposed else ():
                self._session.output.say(line)


class GoJob:
    def __init__(self, session: Session, dialect: Dialect, request: GoRequest) -> None:
        self._session = session
        self._dialect = dialect
        self._request = request
        self._say = session.output.say
        # A `ponderhit` may be read before the position is set, and so before it is known whose clock counts.
        self._lock = threading.Lock()
        self._mover: Side | None = None
        self.ticket = Ticket(
            has_limit=request.has_limit(),
            infinite=request.infinite and not request.asks_perft,
            ponder=request.ponder and not request.asks_perft,
            is_tool=request.asks_perft,
        )

    def ponderhit(self, clocks: GoRequest) -> None:
        with self._lock:
            if clocks.has_clock() and self._request.ponder:
                self._request.take_clocks(clocks)
                self.ticket.has_limit = True
            self.ticket.ponderhit(self._clock())

    def _clock(self) -> Clock | None:
        if self._mover is None:
            return None
        return self._request.clock(self._mover, self._dialect, self._session.increment_follows_move)

    def start(self) -> None:
        if self._session.engine.is_capped() and not self._is_problem():
            self.ticket.has_limit = True
        self._session.scheduler.start_job(self.ticket, self._run)

    def _is_problem(self) -> bool:
        return self._request.asks_mate and self._dialect.solves_mating_problems

    def _run(self) -> None:
        if self.ticket.waited_for_job and not self._request.has_clock():
            # A script that queues several fixed-time searches means each to get its time.
            self.ticket.control.restart_clock()
        for fault in self._request.faults:
            self._session.complain(fault)
        if self._request.asks_perft:
            self._perft()
        elif self._is_problem():
            self._say(f"checkmate {self._solve_problem()}")
        else:
            answer = self._answer()
            self.ticket.hold_answer()
            self._say(f"bestmove {answer}")

    def _answer(self) -> str:
        try:
            return self._choose_move(self._session.board)
        except Exception as fault:
            self._session.complain(describe_fault(fault))
        moves = self._session.board.legal_moves if self._session.has_position() else []
        return self._dialect.move(moves[0]) if moves else self._dialect.no_move

    def _choose_move(self, board: Board) -> str:
        session, dialect = self._session, self._dialect
        reporter = Reporter(session, dialect, self.ticket)
        try:
            outcome = session.outcome()
            if outcome and (dialect.reports_result or not board.legal_moves):
                has_won = dialect.reports_result and outcome.winner == board.turn
                reporter.report(Analysis(Score(cp=0) if outcome.winner is None else Score(mate=int(has_won))))
                return "0000" if has_won else dialect.no_move
            with self._lock:
                self._mover = board.turn
                limits = self._request.limits(self._clock())
            limits = limits._replace(moves=self._searchmoves(board))
            is_analysis = self._request.infinite or self._request.asks_mate
            best = session.search(limits, reporter.report, self.ticket.control, is_analysis=is_analysis)
        finally:
            reporter.close()
        if best.declares:
            return "win"
        if dialect.declares and not is_analysis and session.would_resign(best):
            return "resign"
        ponders = dialect.offers_ponder_move and (session.suggests_ponder_move or self._request.ponder)
        return " ponder ".join(map(dialect.move, best.pv[: 2 if ponders else 1]))

    def _searchmoves(self, board: Board) -> tuple[Move, ...]:
        moves = []
        for text in dict.fromkeys(self._request.searchmoves):
            try:
                moves.append(board.parse_move(text))
            except ValueError as fault:
                self._session.complain(f"searchmoves: {fault}")
        return tuple(moves)

    def _solve_problem(self) -> str:
        """`nomate` is a proof, so a failure is a timeout."""
        try:
            if not get_variant(self._session.variant).has_mate_solver:
                return "notimplemented"
            movetime = 1000 if self._request.faults else self._request.numbers.get("mate")
            found = self._session.engine.solve_mate(self._session.board, movetime, self.ticket.control, self._tell_of)
        except Exception as fault:
            self._session.complain(describe_fault(fault))
            return "timeout"
        return {"mate": self._spelled(found), "nomate": "nomate"}.get(found.status, "timeout")

    def _tell_of(self, found: MateResult) -> None:
        proof = f" score mate {len(found.pv)} pv {self._spelled(found)}" if found.pv else ""
        self._say(self._dialect.progress(found.nodes, found.time) + proof)

    def _spelled(self, found: MateResult) -> str:
        return " ".join(map(self._dialect.move, found.pv))

    def _perft(self) -> None:
        depth = self._request.whole("perft")
        if depth is not None:
            for line in perft_lines(self._session.board, depth, self._dialect, self.ticket.control):
                self._say(line)
