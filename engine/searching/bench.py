"""A fixed search whose node count is the build's signature."""

from collections.abc import Iterator

from ..board import Board
from ..variant import get_variant
from .analysis import Analysis, Limits
from .control import SearchControl
from .searcher import Searcher

__all__: list[str] = []


def bench_searches(variant: str, depth: int | None, control: SearchControl) -> Iterator[tuple[Board, Analysis]]:
    """Search the game's bench positions, one thread and a fresh table each, until `control` is stopped."""
    game = get_variant(variant)
    searcher = Searcher()
    for position in game.bench_positions:
        board = Board(variant, position)
        searcher.clear()
        control.restart_clock()
        found = searcher.search(board, Limits(depth=depth or game.bench_depth), control=control)
        if control.is_stopped():
            return
        yield board, found
