"""Solves mating problems in shogi and Bario Shogi, around the compiled proof-number search."""

from henka.engine.core import MateProver
from henka.engine.mate import MateRequest, MateResult
from henka.engine.system import largest_table_megabytes

from .core.constants import ESCAPED, MATED, MAX_MATE_PLIES, UNBOUNDED, UNSOLVED

__all__: list[str] = []

_PROGRESS_MILLISECONDS = 1000
_NO_NODE_LIMIT = 1 << 62
# An escape that was wrongly carried over from another path can hide a mate. So such escapes are forgotten after this
# many nodes, and again each time that the work has doubled.
_FIRST_ROUND_NODES = 1_000_000
# A proof that comes just before the time is up may take this many more nodes to find its line.
_GRACE_NODES = 5_000
# Shortening ends when it has gone this long, and as long again as the first proof took, without a shorter mate.
_PATIENCE_NODES = 1_000_000
_FIRST_ATTEMPT_NODES = 100


def solve_mating_problem(request: MateRequest) -> MateResult:
    megabytes = min(request.hash_megabytes, largest_table_megabytes())
    prover: MateProver = MateProver(request.board.turn, megabytes, request.control._signals)
    request.control._count_nodes = prover.nodes
    try:
        return _Solver(request, prover).solve()
    finally:
        # The control may outlive the call, and must not keep the table.
        nodes = prover.nodes()
        request.control._count_nodes = lambda: nodes


class _Solver:
    def __init__(self, request: MateRequest, prover: MateProver) -> None:
        self._request = request
        self._game = request.board.copy()._game
        self._prover = prover
        self._node_limit = _NO_NODE_LIMIT if request.nodes is None else int(min(request.nodes, _NO_NODE_LIMIT))
        self._next_progress = request.control._elapsed() + _PROGRESS_MILLISECONDS
        self._best = MateResult("unknown")
        # The main line of the latest proof: each move, and the length of the mate from before it.
        self._line: list[tuple[int, int]] = []
        # It is proven that no mate is quicker than this.
        self._least_length = 1

    def solve(self) -> MateResult:
        status, length = self._first_proof()
        if status == ESCAPED:
            self._best = MateResult("nomate")
        elif status == MATED:
            if self._request.omit_futile:
                self._prover.omit_futile()
            if self._trace(length, _GRACE_NODES + 4 * length) and self._request.shorten:
                self._shorten()
        return self._result()

    def _result(self) -> MateResult:
        return self._best._replace(
            nodes=self._prover.nodes(),
            time=self._request.control._elapsed(),
            is_shortest=len(self._best.pv) == self._least_length,
        )

    def _nodes_left(self) -> int:
        return 0 if self._request.control.is_stopped() else self._node_limit - self._prover.nodes()

    def _poll(self) -> None:
        if (now := self._request.control._elapsed()) >= self._next_progress:
            self._next_progress = now + _PROGRESS_MILLISECONDS
            self._request.progress(self._result())

    def _search(self, within: int, nodes: int) -> tuple[int, int]:
        return self._prover.solve(self._game, within, min(nodes, self._nodes_left()), self._poll)

    def _first_proof(self) -> tuple[int, int]:
        within = UNBOUNDED
        while self._nodes_left() > 0:
            status, length = self._search(within, max(_FIRST_ROUND_NODES, self._prover.nodes()))
            if status == UNSOLVED:
                self._prover.forget_cycles()
            elif status == MATED and length >= MAX_MATE_PLIES:
                within = MAX_MATE_PLIES - 1
            elif status == MATED or within == UNBOUNDED:
                return status, length
            else:
                break
        return UNSOLVED, 0

    def _trace(self, length: int, grace: int = 0) -> bool:
        """Take the main line from the table, and report it if it is the shortest so far."""
        line = self._prover.line(self._game, length, max(grace, self._nodes_left()), grace, self._poll)
        if line is None:
            return False
        self._line = line
        known = len(self._best.pv) or UNBOUNDED
        if len(line) <= known:
            pv = tuple(self._request.board._moves([move for move, _ in line]))
            self._best = MateResult("mate", pv)
            if len(line) < known:
                self._request.report(self._result())
        return True

    def _shorten(self) -> None:
        """Look for a quicker mate from each position of the line, the last first, with more nodes in each round."""
        patience = _PATIENCE_NODES + self._prover.nodes()
        last_node = self._node_limit
        self._node_limit = min(last_node, self._prover.nodes() + patience)
        nodes = _FIRST_ATTEMPT_NODES
        tried: set[tuple[int, int]] = set()
        while self._nodes_left() > 0:
            length = self._line[0][1]
            if not self._shorten_a_defence(nodes, tried):
                if self._least_length >= length:
                    return
                if not self._narrow_length(length, nodes):
                    nodes *= 3
                    tried.clear()
            # A disproof tells which defences really last, so the line is traced after that too.
            if not self._trace(length):
                return
            if self._line[0][1] < length:
                self._node_limit = min(last_node, self._prover.nodes() + patience)

    def _narrow_length(self, length: int, nodes: int) -> bool:
        """Work on the first position, from below and from above. Tell whether a mate or the last disproof came."""
        while self._least_length < length:
            status = self._search(self._least_length, 4 * nodes)[0]
            if status == UNSOLVED:
                # This can end the work, so it gets as much as all the other positions together.
                status = self._search(length - 2, nodes * (length + 1) // 2)[0]
                if status == ESCAPED:
                    self._least_length = length
                return status != UNSOLVED
            if status == MATED:
                break
            self._least_length += 2
        return True

    def _shorten_a_defence(self, nodes: int, tried: set[tuple[int, int]]) -> bool:
        """Tell whether some position of the line, with the defender to move, has a quicker mate than was known."""
        for move, _ in self._line:
            self._game.push(move)
        is_found = False
        for ply, (_, length) in reversed(list(enumerate(self._line))):
            self._game.pop()
            if ply % 2 and not is_found and (attempt := (self._game.key(), length)) not in tried:
                tried.add(attempt)
                is_found = self._search(length - 2, nodes)[0] == MATED
        return is_found
