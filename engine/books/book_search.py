"""Searches one position for a book."""

from collections import defaultdict
from statistics import fmean

from ..board import Board
from ..searching.analysis import Analysis, Limits, Score
from ..searching.control import SearchControl
from ..searching.searcher import Searcher
from ..variant import get_variant
from .book_format import BookMove
from .symmetry import Symmetry

__all__: list[str] = []

_MATE_SCORE = 30_000
# No depth is begun after this share of the nodes, which brings the average to about all of them.
_LAST_START = 0.7
_MOST_MEGABYTES = 256


def search_moves(board: Board, nodes: int, width: int, control: SearchControl) -> list[BookMove]:
    """Return the best `width` moves, best first. If the caller stops `control`, the answer is worthless.

    In a position that is its own mirror image, a move and its image count as one.
    """
    mirror = Symmetry(get_variant(board.variant), swaps_sides=False)
    is_symmetric = mirror.fixes(board.sfen())
    moves = tuple(move for move in board.legal_moves if not is_symmetric or str(move) <= mirror.move(str(move)))
    # A new one each time, so that the answer depends on no earlier search.
    searcher = Searcher(hash_megabytes=min(1 + (nodes >> 16), _MOST_MEGABYTES))
    searcher.multipv = min(width, len(moves))
    reported: dict[int, dict[str, Analysis]] = defaultdict(dict)

    def note(line: Analysis) -> None:
        if line.move and not control.is_stopped():
            reported[line.depth][str(line.move)] = line
            if line.multipv == searcher.multipv and line.nodes >= _LAST_START * nodes:
                control.stop()

    searcher.search(board, Limits(moves=moves), report=note, control=control)
    depths = list(reported.values())[-2:]
    found = [
        BookMove(move, "".join(map(str, line.pv[1:2])), _steady_score(move, depths), line.depth)
        for lines in depths[-1:]
        for move, line in lines.items()
    ]
    if is_symmetric:
        found += [image for entry in found if (image := mirror.book_move(entry)).move != entry.move]
    return sorted(found, key=lambda entry: -entry.score)


def _steady_score(move: str, depths: list[dict[str, Analysis]]) -> int:
    """Average the depths, since scores swing between odd and even. A move that one lacks did as its worst at best."""
    scores = [(lines.get(move) or [*lines.values()][-1]).score for lines in depths]
    if any(score.cp is None for score in scores):
        scores = scores[-1:]
    return round(fmean(map(_as_number, scores)))


def _as_number(score: Score) -> int:
    if score.mate is None:
        return score.cp or 0
    return (_MATE_SCORE if score.mate > 0 else -_MATE_SCORE) - score.mate
