"""Iterative deepening with aspiration windows, around the compiled search."""

from collections.abc import Callable
from typing import NamedTuple

from .analysis import Limits
from .control import SearchControl
from .core import Worker
from .core.constants import INFINITE, MATE, MAX_DEPTH, MAX_EVALUATION, PROVEN
from .timing import share_to_use

__all__: list[str] = []

_NO_NODE_LIMIT = 2**62


class Line(NamedTuple):
    value: int
    codes: list[int]
    depth: int
    is_lower_bound: bool = False


def search_with_aspiration(worker: Worker, depth: int, moves: list[int], guess: int | None) -> tuple[Line | None, bool]:
    """Return the best line among `moves`, if one was found, and whether the depth was finished."""
    margin = 45
    alpha, beta = -INFINITE, INFINITE
    if guess is not None and depth >= 4 and abs(guess) < MAX_EVALUATION:
        alpha, beta = guess - margin, guess + margin
    best = None
    while True:
        value, codes, finished = worker.search(depth, alpha, beta, moves)
        if codes:
            best = Line(value, codes, depth, is_lower_bound=value >= beta or not finished)
            moves = _with_first(moves, codes[0])
        if not finished or alpha < value < beta:
            return best, finished
        margin *= 2
        gives_up = margin > 1500 or abs(value) >= MAX_EVALUATION
        if value <= alpha:
            best = None
            alpha = -INFINITE if gives_up else value - margin
        else:
            beta = INFINITE if gives_up else value + margin


def _with_first(moves: list[int], first: int) -> list[int]:
    return [first, *(move for move in moves if move != first)]


def search_one_depth(
    worker: Worker, depth: int, moves: list[int], count: int, previous: list[Line]
) -> tuple[list[Line], bool]:
    """Return up to `count` lines with different first moves, best first, and whether the depth was finished."""
    lines: list[Line] = []
    for _ in range(min(count, len(moves))):
        earlier = next((line for line in previous if line.codes[0] in moves), None)
        if earlier:
            moves = _with_first(moves, earlier.codes[0])
        line, finished = search_with_aspiration(worker, depth, moves, earlier.value if earlier else None)
        if line and (finished or not lines):
            lines.append(line)
            moves = [move for move in moves if move != line.codes[0]]
        if not finished:
            return sorted(lines, key=lambda line: -line.value), False
    return sorted(lines, key=lambda line: -line.value), True


def node_limit(limits: Limits, threads: int = 1) -> int:
    """Return each thread's share of the nodes."""
    return _NO_NODE_LIMIT if limits.nodes is None else max(1, min(limits.nodes // threads, _NO_NODE_LIMIT))


def last_depth(limits: Limits) -> int:
    depth = MAX_DEPTH if limits.depth is None else limits.depth
    if limits.mate is not None and limits.depth is None:
        # Reductions hide a mate until somewhat past its length.
        depth = 2 * limits.mate + 8
    return max(1, min(depth, MAX_DEPTH))


def deepen(
    worker: Worker,
    moves: list[int],
    limits: Limits,
    count: int,
    control: SearchControl,
    report: Callable[[list[Line]], None],
) -> list[Line]:
    """Search until a limit is met, and report each finished depth. Return the best lines, which may be none."""
    lines: list[Line] = []
    unrest = 0.0
    nodes = 0
    for depth in range(1, last_depth(limits) + 1):
        found, finished = search_one_depth(worker, depth, moves, count, lines)
        if not finished:
            # The old best move went first, so any other that leads now has beaten it at the new depth.
            if found and found[0].value > -PROVEN and (not lines or found[0].codes[0] != lines[0].codes[0]):
                return found[:1]
            break
        if lines:
            unrest = unrest / 2 + (found[0].codes[0] != lines[0].codes[0]) + (found[0].value < lines[0].value - 60)
        lines = found
        report(lines)
        effort = worker.best_move_nodes() / max(1, worker.nodes() - nodes) if count == 1 else 0.5
        nodes = worker.nodes()
        if _is_settled(lines[0], len(moves), limits, control) or control._has_used(share_to_use(unrest, effort)):
            break
    return lines


def _is_settled(line: Line, choices: int, limits: Limits, control: SearchControl) -> bool:
    plies_to_end = MATE - abs(line.value)
    if limits.mate is not None and line.value >= PROVEN and plies_to_end <= limits.mate:
        return True
    if not control._is_on_the_clock():
        return False
    is_forced = choices == 1 and limits.clock is not None and line.depth >= 4
    return is_forced or (abs(line.value) >= PROVEN and line.depth >= 2 * plies_to_end + 2)


def assist(worker: Worker, moves: list[int], first_depth: int) -> None:
    """Fill the shared table for the main thread until stopped (lazy SMP)."""
    lines: list[Line] = []
    for depth in range(first_depth, MAX_DEPTH + 1):
        lines, finished = search_one_depth(worker, depth, moves, 1, lines)
        if not finished:
            return
