"""Solves a pair of material classes in memory, on several threads."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from henka.engine.core import ClassSolver, TablebaseReader

from .certificate import Knot, material_named, position_squares
from .core.constants import OPEN_ENTRY, REPETITION_RANK
from .materials import Material

# Below this size, handing work to other threads takes longer than doing it.
_SMALLEST_SHARED_CLASS = 1_000_000
_CAPTURES_SHARE_OF_TIME = 0.2
_SWEEPS_SHARE_OF_TIME = {0: 0.45, REPETITION_RANK: 0.35}


def solve_pair(
    larger: Material, smaller: TablebaseReader, knots: list[Knot], threads: int, progress: Callable[[float], None]
) -> dict[Material, memoryview]:
    """Return the entries of both classes. `smaller` has, checked, every class that a capture leads to."""
    solvers = {material: ClassSolver(*material, smaller) for material in larger.pair()}
    given = _given_entries([knot for knot in knots if knot.material() == larger])

    def fix(entry: int) -> None:
        for name in given[entry]:
            solvers[material_named(name)].fix(position_squares(name), entry)

    pool = ThreadPoolExecutor(threads)
    spread = pool.map if threads > 1 and larger.size() >= _SMALLEST_SHARED_CLASS else map
    try:
        jobs = [partial(solver.weigh_captures, share) for solver in solvers.values() for share in solver.shares()]
        for done, _ in enumerate(spread(_run, jobs), 1):
            progress(_CAPTURES_SHARE_OF_TIME * done / len(jobs))
        fix(OPEN_ENTRY)
        for ply in range(OPEN_ENTRY):
            jobs = [
                partial(solver.sweep, solvers[material.swapped()], ply, share)
                for material, solver in solvers.items()
                for share in solver.due_shares(solvers[material.swapped()], ply)
            ]
            list(spread(_run, jobs))
            fix(ply)
            progress(_share_done(ply))
    finally:
        pool.shutdown(cancel_futures=True)
    return {material: solver.finish() for material, solver in solvers.items()}


def _run(job: Callable[[], None]) -> None:
    job()


def _given_entries(knots: list[Knot]) -> dict[int, list[str]]:
    """Every position of a knot starts open, out of the sweeps' reach, and the proven ones get their rank in turn."""
    given: dict[int, list[str]] = defaultdict(list)
    for knot in knots:
        given[OPEN_ENTRY] += knot.positions
        given[knot.rank] += [knot.positions[number] for number in knot.lost]
        given[knot.rank + 1] += [knot.positions[number] for number in knot.won]
    return given


def _share_done(ply: int) -> float:
    """Estimate the time spent. The plies thin out, once for plain wins and once more for wins by repetition."""
    waves = (share * (1 - 0.96 ** max(0, ply + 1 - first)) for first, share in _SWEEPS_SHARE_OF_TIME.items())
    return _CAPTURES_SHARE_OF_TIME + sum(waves)
