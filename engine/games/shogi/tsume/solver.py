"""Solves mating problems in shogi and Bario Shogi, around the compiled proof-number search."""

import operator
from collections import defaultdict, deque
from collections.abc import Iterator

from henka.engine.board import Board
from henka.engine.core import Game, MateProver, Signals
from henka.engine.core.constants import SECOND_SIDE
from henka.engine.mate import MateRequest, MateResult
from henka.engine.system import largest_table_megabytes

from ..core.constants import BLANK, PAWN
from .core.constants import ESCAPED, ESCAPED_BY_CYCLE, MATED, MAX_MATE_PLIES, UNSOLVED

__all__: list[str] = []

_LEAST_SHORTENING_NODES = 300_000
# Each holds about 600 bytes.
_MOST_POSITIONS_CHECKED = 100_000

_Snapshot = tuple[bytes, int, bytes, bytes]


class _OutOfTimeError(Exception):
    pass


def solve_mating_problem(request: MateRequest) -> MateResult:
    solver = _Solver(request.board, request.hash_megabytes, request.control._signals)
    try:
        line = tuple(request.board._moves(solver.main_line())) if solver.has_mate() else ()
    except _OutOfTimeError:
        return MateResult("unknown", (), solver._prover.nodes(), request.control._elapsed())
    result = MateResult("mate" if line else "nomate", line, solver._prover.nodes(), request.control._elapsed())
    if line:
        request.report(result)
    return result


def _snapshot(game: Game) -> _Snapshot:
    hands, piles = game.tallies()
    return game.board(), game.side(), hands, piles


class _Positions:
    """Positions taken to have no mate. Each stands for every smaller hand of the attacker too."""

    def __init__(self, attacker: int) -> None:
        self._attackers_pieces = slice(attacker * SECOND_SIDE + PAWN, attacker * SECOND_SIDE + BLANK + 1)
        self._hands: defaultdict[tuple[bytes, int, bytes], list[bytes]] = defaultdict(list)
        self.count = 0

    def add(self, position: _Snapshot) -> None:
        board, side, hands, piles = position
        self._hands[board, side, piles].append(hands[self._attackers_pieces])
        self.count += 1

    def covers(self, position: _Snapshot) -> bool:
        board, side, hands, piles = position
        hand = hands[self._attackers_pieces]
        return any(all(map(operator.le, hand, other)) for other in self._hands.get((board, side, piles), ()))


class _Solver:
    def __init__(self, board: Board, megabytes: int, signals: Signals) -> None:
        self._kind = board._variant.number
        self._root = _snapshot(board._game)
        self._attacker = board._game.side()
        self._signals = signals
        self._prover: MateProver = MateProver(self._attacker, min(megabytes, largest_table_megabytes()), signals)
        self._shortening_ends = 0

    def has_mate(self) -> bool:
        while self._solve(self._game_at(self._root))[0] != MATED:
            if self._escape_is_real():
                return False
            self._prover.forget_cycles()
        return True

    def main_line(self) -> list[int]:
        """Follow the quickest mate against the longest defence, as far as a fair share of work can tell them."""
        self._shortening_ends = 3 * self._prover.nodes() + _LEAST_SHORTENING_NODES
        game = self._game_at(self._root)
        line: list[int] = []
        while game.has_moves():
            if len(line) > MAX_MATE_PLIES:
                raise _OutOfTimeError
            line.append(self._quickest_check(game) if game.side() == self._attacker else self._longest_defence(game))
            game.push(line[-1])
        return line

    def _game_at(self, snapshot: _Snapshot) -> Game:
        game: Game = Game(self._kind, *snapshot)
        return game

    def _branches(self, game: Game) -> Iterator[int]:
        """Yield each check or defence, with `game` standing after it."""
        attacks = game.side() == self._attacker
        for move in game.legal_moves():
            game.push(move)
            if not attacks or game.is_check():
                yield move
            game.pop()

    def _solve(self, game: Game) -> tuple[int, int]:
        status, length = self._prover.solve(game)
        if status == UNSOLVED:
            raise _OutOfTimeError
        return status, length

    def _escape_is_real(self) -> bool:
        """Check that the defender can stay for ever among unmated positions. If not, some new mate has been proven."""
        waiting = deque([self._root])
        seen = _Positions(self._attacker)
        seen.add(self._root)
        while waiting:
            if self._signals.should_stop() or seen.count > _MOST_POSITIONS_CHECKED:
                raise _OutOfTimeError
            game = self._game_at(waiting.popleft())
            status = self._solve(game)[0]
            if status == ESCAPED:
                continue
            moves = list(self._branches(game)) if game.side() == self._attacker else self._escape(game, seen)
            if status == MATED or moves is None:
                return False
            for move in moves:
                game.push(move)
                if not seen.covers(after := _snapshot(game)):
                    seen.add(after)
                    waiting.append(after)
                game.pop()
        return True

    def _escape(self, game: Game, seen: _Positions) -> list[int] | None:
        """Choose one defence that is not known to lose, preferring those that leave the least to check."""
        choices = []
        for move in self._branches(game):
            status = self._prover.probe(game)[0]
            if status != MATED:
                choices.append((status != ESCAPED, not seen.covers(_snapshot(game)), status != ESCAPED_BY_CYCLE, move))
        return [min(choices)[-1]] if choices else None

    def _mate_length(self, game: Game) -> int:
        """Return the length of the shortest mate that can be found from a position that is known to have one."""
        status, length = self._solve(game)
        while status != MATED:
            # The proof was lost from the table, and an old repetition hides it.
            self._prover.forget_cycles()
            if self._signals.should_stop():
                raise _OutOfTimeError
            status, length = self._solve(game)
        while 2 < length <= MAX_MATE_PLIES and (allowance := self._shortening_ends - self._prover.nodes()) > 0:
            status, shorter = self._prover.solve(game, length - 2, min(allowance, 2**30))
            if status != MATED:
                break
            length = shorter
        return length

    def _quickest_check(self, game: Game) -> int:
        self._mate_length(game)
        mates = []
        for move in self._branches(game):
            status, length = self._prover.probe(game) if game.has_moves() else (MATED, 0)
            if status == MATED:
                mates.append((length, move))
        if not mates:
            mates = [(0, move) for move in self._branches(game) if self._solve(game)[0] == MATED]
        if not mates:
            raise _OutOfTimeError
        return min(mates)[1]

    def _longest_defence(self, game: Game) -> int:
        return max((self._mate_length(game), move) for move in self._branches(game))[1]
