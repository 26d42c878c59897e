"""One random opening, steered so that it stays level: few purely random ones do."""

import random
from collections.abc import Callable
from statistics import fmean

from ..board import Board
from ..pieces import Side
from ..searching.analysis import Analysis, Limits
from ..searching.searcher import Searcher

__all__: list[str] = []

PositionTest = Callable[[Board], bool]

# Each search has a window, in centipawns either side of level. A position must pass the cheap ones to earn the last.
_STEERING_NODES = 300
_STEERING_WINDOW = 100
_SCREENING_SHARE = 6
_SCREENING_WINDOW = 50
_LEVEL_WINDOW = 32
# A score swings from one depth to the next by more than that.
_AVERAGED_DEPTHS = 2
_MOVES_TRIED = 12
_STEPS_BACK = 6
# The further a score is from zero, the more it swings. A window grows by this share of the start's score.
_SWING = 0.1


class LevelWalker:
    """Serves one thread. With `is_open`, a tablebase judges in place of the search.

    From any but the game's own start, such as a handicap, to be level is to keep the score of that start.
    """

    def __init__(self, start: Board, nodes: int, is_open: PositionTest | None, check: Callable[[], None]) -> None:
        self._variant, self._start, self._nodes, self._check = start.variant, start.sfen(), nodes, check
        self._searcher = Searcher(hash_megabytes=1 + min(nodes >> 16, 63))
        is_usual = start.key == Board(start.variant).key
        self._is_open = is_open if is_open and (is_usual or is_open(start)) else None
        self._level = 0.0 if is_usual or self._is_open else self._score(Board(self._variant, self._start), nodes)

    def walk(self, dice: random.Random, plies: int) -> Board | None:
        """Return a level position so many plies from the start, or None after too many dead ends."""
        if self._level is None:
            return None
        self._searcher.clear()
        board = Board(self._variant, self._start)
        steps_back = 0
        while len(board.move_stack) < plies:
            if not self._step(board, dice, is_last=len(board.move_stack) == plies - 1):
                steps_back += 1
                if steps_back > _STEPS_BACK + plies or not board.move_stack:
                    return None
                for _ in range(min(len(board.move_stack), 1 + steps_back % 3)):
                    board.pop()
        return board

    def _step(self, board: Board, dice: random.Random, is_last: bool) -> bool:
        """Play a random move that keeps the game level, if one is soon found."""
        # Sorted, so that no change to the move generator changes the openings.
        moves = sorted(board.legal_moves, key=str)
        for _ in range(len(moves) if self._is_open else min(len(moves), _MOVES_TRIED)):
            self._check()
            # Unlike `choice`, `random` is promised to give the same numbers in every Python release.
            board.push(moves.pop(int(dice.random() * len(moves))))
            if board.repetitions() == 1 and not board.outcome() and self._is_level(board, is_last):
                return True
            board.pop()
        return False

    def _is_level(self, board: Board, is_last: bool) -> bool:
        if self._is_open:
            return self._is_open(board)
        if not self._scores_within(board, _STEERING_NODES, _STEERING_WINDOW):
            return False
        return not is_last or (
            not board.is_check()
            and self._scores_within(board, self._nodes // _SCREENING_SHARE, _SCREENING_WINDOW)
            and self._scores_within(board, self._nodes, _LEVEL_WINDOW)
        )

    def _scores_within(self, board: Board, nodes: int, window: int) -> bool:
        score, level = self._score(board, nodes), self._level or 0.0
        return score is not None and abs(score - level) <= window + _SWING * abs(level)

    def _score(self, board: Board, nodes: int) -> float | None:
        """Return the first player's score, or None if either side mates."""
        lines: list[Analysis] = []
        self._searcher.search(board, Limits(nodes=nodes), report=lines.append)
        by_depth = list({line.depth: line.score.cp for line in lines}.values())
        if by_depth[-1] is None:
            return None
        score = fmean(score for score in by_depth[-_AVERAGED_DEPTHS:] if score is not None)
        return score if board.turn == Side.FIRST else -score
