"""Setting one problem after another to an engine, and marking its answers."""

import math
from dataclasses import dataclass, field
from time import perf_counter

from henka.adapters.check.findings import Absence, Failure
from henka.adapters.check.perft import ask_perft, require_perft
from henka.adapters.common.errors import CommandError
from henka.adapters.common.text import excerpt
from henka.adapters.engines.client import TALKING_FACTOR
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import RESIGN, SearchInfo
from henka.adapters.engines.scores import LARGEST_CENTIPAWNS, MATE
from henka.adapters.entrants.entrant import Entrant, remark
from henka.adapters.match.game.clock import Clock
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.players.player import failed_start
from henka.adapters.match.settings import Rules
from henka.engine import Board, Move

from .problems import Problem

PASSED, FAILED, ERROR = STATUSES = ("passed", "failed", "error")
_PERFT_PROBE_SECONDS = 10.0


@dataclass
class Attempt:
    """`faults` are wrong answers. `error` is what kept the engine from giving any."""

    problem: Problem
    move: str | None = None
    report: SearchInfo | None = None
    counts: dict[int, int] = field(default_factory=dict)
    seconds: float = 0.0
    faults: list[str] = field(default_factory=list)
    error: str = ""

    @property
    def status(self) -> str:
        return ERROR if self.error else FAILED if self.faults else PASSED


class Solver:
    def __init__(self, entrant: Entrant) -> None:
        self.id_name: str | None = None
        self._entrant = entrant
        self._clients: dict[str, PlayerClient] = {}
        self._has_perft = False
        self._warned: set[str] = set()

    def attempt(self, problem: Problem) -> Attempt:
        attempt, client = Attempt(problem), self._client(problem.board.variant)
        started = perf_counter()
        try:
            client.new_game()  # so that no answer depends on the problems before it
            started = perf_counter()
            if problem.counts:
                self._count(client, attempt)
            if problem.needs_search:
                self._search(client, attempt)
        except (EngineFaultError, Failure) as fault:
            attempt.error = str(fault)
            self._clients.pop(problem.board.variant).process.close()
        attempt.seconds = perf_counter() - started
        return attempt

    def _client(self, variant: str) -> PlayerClient:
        if variant not in self._clients:
            client, name = self._entrant.launch(), self._entrant.settings.name
            try:
                client.set_up(Rules(variant))
            except EngineFaultError as fault:
                raise CommandError(failed_start(client, fault)) from None
            for warning in client.warnings:
                if warning not in self._warned:
                    remark(f"warning: engine {name!r} {warning}")
            self._warned.update(client.warnings)
            self._clients[variant], self.id_name = client, client.id_name
        return self._clients[variant]

    def _count(self, client: PlayerClient, attempt: Attempt) -> None:
        board, patience = attempt.problem.board, client.timeouts.silence
        if not self._has_perft:
            try:
                require_perft(client, board.variant, min(patience, _PERFT_PROBE_SECONDS))
            except Absence as absence:
                raise CommandError(f"engine {client.settings.name!r} {absence}") from None
            self._has_perft = True
        for depth, expected in attempt.problem.counts.items():
            count = ask_perft(client, board, depth, patience)
            if count is None:
                raise Failure(f"did not finish go perft {depth} (see --stall-ms)")
            attempt.counts[depth] = count.total
            if count.total != expected:
                attempt.faults.append(f"D{depth} is {count.total}, not {expected}")
                break  # the deeper counts take long and tell no more

    def _search(self, client: PlayerClient, attempt: Attempt) -> None:
        problem, clock = attempt.problem, Clock(client.settings.limit, client.dialect.prepays_increment)
        # Without this limit a longer mate may end the search.
        limits = clock.limits()._replace(mate=problem.mate and 2 * problem.mate - 1)
        patience = client.timeouts.silence
        longest = clock.allowance() + patience if clock.allowance() < math.inf else patience * TALKING_FACTOR
        deadline = perf_counter() + longest

        def note(report: SearchInfo) -> None:
            # No mate score says more than that the mate takes so long at most.
            proves_mate = report.rank <= 1 and report.bound == "lower" and report.score > LARGEST_CENTIPAWNS
            if report.scores_the_move or proves_mate:
                attempt.report = report

        said = client.search(Game.of(problem.board), limits, note, lambda: perf_counter() > deadline).move
        if perf_counter() > deadline:
            raise Failure(f"did not move in {longest:g} s (see --stall-ms)")
        attempt.move = excerpt(said, 40)
        if said == RESIGN or (said in ("win", "0000") and problem.board.can_declare()):
            attempt.faults.append("played no move")
            return
        try:
            move = problem.board.parse_move(said)
        except ValueError:
            raise Failure(f"played {attempt.move or 'nothing'}, which is no legal move") from None
        if problem.best and move not in problem.best:
            attempt.faults.append(f"expected {' or '.join(map(client.dialect.spell_move, problem.best))}")
        if move in problem.avoid:
            attempt.faults.append("a move to avoid")
        if problem.mate and (fault := _missed_mate(problem.board, problem.mate, move, attempt.report)):
            attempt.faults.append(fault)


def _missed_mate(board: Board, moves: int, move: Move, report: SearchInfo | None) -> str:
    """The rules judge a mate in one. A longer one rests on the engine's score, and on its line as far as that goes."""
    line = report.moves if report and report.moves[:1] in ([move.usi()], [move.uci()]) else [move.usi()]
    end, played = board.copy(), 0
    try:
        while played < len(line) and not end.outcome():
            end.push(line[played])
            played += 1
    except ValueError:
        return f"its line has the illegal move {excerpt(line[played], 40)}"
    outcome = end.outcome()
    is_won = outcome is not None and outcome.winner == board.turn
    if is_won and played == 1:
        return ""
    if not report or report.score <= LARGEST_CENTIPAWNS:
        return f"found no mate in {moves}"
    plies = MATE - report.score or played  # USI's `mate +` gives no distance
    if not is_won and (outcome or played >= plies):
        return "the mate that it claims is none"
    return f"found a mate in {(plies + 1) // 2}, not in {moves}" if plies >= 2 * moves else ""
