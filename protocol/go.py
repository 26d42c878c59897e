"""The jobs that `go` starts. Each gives exactly one answer."""

from collections.abc import Callable

from henka.engine import Analysis, Board, Move, Score
from henka.engine.variant import get_variant

from .dialects import Dialect
from .requests import GoRequest
from .scheduler import Ticket, describe_fault
from .session import Session
from .tools import perft_lines


class GoJob:
    def __init__(self, session: Session, dialect: Dialect, request: GoRequest, complain: Callable[[str], None]) -> None:
        self._session = session
        self._dialect = dialect
        self._request = request
        self._complain = complain
        self._say = session.output.say
        self._is_problem = request.asks_mate and dialect.solves_mating_problems
        self.ticket = Ticket(
            has_limit=request.has_limit(),
            infinite=request.infinite and not request.asks_perft,
            ponder=request.ponder and not request.asks_perft,
            is_tool=request.asks_perft,
        )

    def run(self) -> None:
        if self.ticket.waited_for_job and not self._request.has_clock():
            # A script that queues several fixed-time searches means each to get its time.
            self.ticket.control.restart_clock()
        for fault in self._request.faults:
            self._complain(fault)
        if self._request.asks_perft:
            self._perft()
        elif self._is_problem:
            self._say(f"checkmate {self._answer(self._solve_problem, 'nomate')}")
        else:
            answer = self._answer(self._choose_move, self._dialect.no_move)
            self.ticket.hold_answer()
            self._say(f"bestmove {answer}")

    def _answer(self, find: Callable[[Board], str], fallback: str) -> str:
        try:
            return find(self._session.board)
        except Exception as fault:
            self._complain(describe_fault(fault))
            return fallback

    def _report(self, analysis: Analysis) -> None:
        self._say(self._dialect.info(analysis, numbers_lines=self._session.engine.multipv > 1))

    def _choose_move(self, board: Board) -> str:
        dialect = self._dialect
        outcome = board.outcome()
        if outcome and (dialect.reports_result or not board.legal_moves):
            has_won = dialect.reports_result and outcome.winner == board.turn
            self._report(Analysis(Score(cp=0) if outcome.winner is None else Score(mate=int(has_won))))
            return "0000" if has_won else dialect.no_move

        engine = self._session.engine
        engine.declarations = dialect.declares
        self._session.tell_news = lambda news: self._say(f"info string {news}")
        limits = self._request.limits(board, dialect)._replace(moves=self._searchmoves(board))
        best = engine.search(board, limits, report=self._report, control=self.ticket.control)
        if best.declares:
            return "win"
        ponders = dialect.offers_ponder_move and (self._session.suggests_ponder_move or self._request.ponder)
        return " ponder ".join(map(dialect.move, best.pv[: 2 if ponders else 1]))

    def _searchmoves(self, board: Board) -> tuple[Move, ...]:
        moves = []
        for text in dict.fromkeys(self._request.searchmoves):
            try:
                moves.append(board.parse_move(text))
            except ValueError as fault:
                self._complain(f"searchmoves: {fault}")
        return tuple(moves)

    def _solve_problem(self, board: Board) -> str:
        if not get_variant(board.variant).has_mate_solver:
            return "notimplemented"
        movetime = 1000 if self._request.faults else self._request.numbers.get("mate")
        line = self._session.engine.solve_mate(board, movetime, self.ticket.control)
        return "timeout" if line is None else " ".join(map(self._dialect.move, line)) or "nomate"

    def _perft(self) -> None:
        depth = self._request.whole("perft")
        if depth is not None:
            for line in perft_lines(self._session.board, depth, self._dialect, self.ticket.control):
                self._say(line)
