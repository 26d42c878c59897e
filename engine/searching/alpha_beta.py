"""Deepens the ordinary search: aspiration windows, the time manager's decisions, and lazy SMP."""

import threading
from collections import Counter, deque

from ..core import Signals, Worker
from ..core.constants import INFINITE, MATE, MAX_DEPTH, MAX_EVALUATION, PROVEN
from ..core.search import parameters
from .deepening import Deepening, Line, Request, with_first
from .timing import share_to_use

__all__: list[str] = []

_LEAST_VOTE = 30  # centipawns


def elect(lines: list[Line]) -> Line:
    """Choose among the threads' lines, the leader's first. A vote grows with a line's depth and its score."""
    if proofs := [line for line in lines if line.value >= PROVEN]:
        return max(proofs, key=lambda line: line.value)
    if proofs := [line for line in lines if line.value <= -PROVEN]:
        return min(proofs, key=lambda line: line.value)
    least = min(line.value for line in lines)
    votes: Counter[int] = Counter()
    for line in lines:
        votes[line.codes[0]] += (line.value - least + _LEAST_VOTE) * line.depth
    return max(lines, key=lambda line: votes[line.codes[0]])


class AlphaBeta(Deepening):
    """The first worker leads. The others fill the shared transposition table for it, and vote at the end."""

    def __init__(self, request: Request, workers: list[Worker]) -> None:
        super().__init__(request)
        self._workers = workers
        self._worker = workers[0]
        self._instability = 0.0
        self._earlier_nodes = 0

    def deepen_with_helpers(self, helpers_signals: Signals) -> None:
        helpers = [AlphaBeta(self.request._replace(multipv=1), [worker]) for worker in self._workers[1:]]
        threads = []
        try:
            for index, helper in enumerate(helpers, 1):
                depths = helper.depths(1 + index % 2, MAX_DEPTH)
                thread = threading.Thread(target=deque, args=(depths, 0), daemon=True)
                try:
                    thread.start()
                except RuntimeError:  # no room for more
                    break
                threads.append(thread)
            self.deepen()
        finally:
            helpers_signals.stop()
            for thread in threads:
                thread.join()
        # Whoever asks for a depth or for several lines wants the leader's own.
        if self.lines and self.request.multipv == 1 and self.request.limits.depth is None:
            elected = elect([*self.lines, *(line for helper in helpers for line in helper.lines)])
            if elected is not self.lines[0]:
                self.lines, self._reported_nodes = [elected], -1

    def search_line(self, depth: int, moves: list[int], guess: int | None) -> tuple[Line | None, bool]:
        margin = self._worker.aspiration_window()
        alpha, beta = -INFINITE, INFINITE
        if guess is not None and depth >= parameters.ASPIRATION_DEPTH and abs(guess) < MAX_EVALUATION:
            guess = self._worker.with_toll(guess, moves[0], -1)
            alpha, beta = guess - margin, guess + margin
        best = None
        while True:
            value, codes, finished = self._worker.search(depth, alpha, beta, moves)
            if codes:
                score = self._worker.with_toll(value, codes[0], 1)
                best = Line(score, codes, depth, is_lower_bound=value >= beta or not finished)
                moves = with_first(moves, codes[0])
            if not finished or alpha < value < beta:
                return best, finished
            margin *= 2
            gives_up = margin > parameters.ASPIRATION_LIMIT or abs(value) >= MAX_EVALUATION
            if value <= alpha:
                best = None
                alpha = -INFINITE if gives_up else value - margin
            else:
                beta = INFINITE if gives_up else value + margin

    def has_searched_enough(self, earlier: list[Line]) -> bool:
        best = self.lines[0]
        if earlier:
            has_fallen = best.value < earlier[0].value - parameters.TIME_SCORE_FALL
            self._instability = self._instability / 2 + (best.codes[0] != earlier[0].codes[0]) + has_fallen
        spent = self._worker.nodes() - self._earlier_nodes
        self._earlier_nodes += spent
        node_fraction = self._worker.best_move_nodes() / max(1, spent) if self.request.multipv == 1 else 0.5
        return self._is_settled(best) or self.request.control._has_used(share_to_use(self._instability, node_fraction))

    def _is_settled(self, best: Line) -> bool:
        limits = self.request.limits
        plies_to_end = MATE - abs(best.value)
        if limits.mate is not None and best.value >= PROVEN and plies_to_end <= limits.mate:
            return True
        if not self.request.control._is_on_the_clock():
            return False
        is_forced = len(self.request.moves) == 1 and self.request.control._saves_time() and best.depth >= 4
        return is_forced or (abs(best.value) >= PROVEN and best.depth >= 2 * plies_to_end + 2)

    def nodes(self) -> int:
        return sum(worker.nodes() for worker in self._workers)

    def seldepth(self) -> int:
        return self._worker.seldepth()
