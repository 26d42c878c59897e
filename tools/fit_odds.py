"""Refits the odds of a move to deep searches, and prints new values for parameters.py. Needs NumPy and a tuning build.

python -m tools.fit_odds shogi-games.bin bario-games.bin --positions 1000

The files are those of `henka train selfplay`. docs/tuning.md has the method.
"""

import argparse
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

import numpy
from numpy.typing import NDArray

from henka.engine import Board, SearchControl
from henka.engine.core import Game, recorded_move
from henka.engine.network import shipped_network
from henka.engine.searching.tuning import tunable_parameters
from henka.engine.training.game_file import GameReader
from henka.engine.training.lone_worker import LoneWorker
from henka.engine.training.played_game import unpack_games

Numbers = NDArray[numpy.float64]

TERMS = ("QUIET_*", "CAPTURE_*", "ODDS_*")
# These two keep the mean odds of the moves that beat alpha, to which the bounds for pruning and reductions are tuned.
LEVELS = ("QUIET_ODDS", "CAPTURE_ODDS")
# A search remembers the earlier ones of its game, so the positions follow each other closely.
EVERY_PLIES = 5
DECIDED = 2500
DEPTHS = 12
# The doubt about a parameter before the fit, in its steps.
PRIOR_STEPS = 2
HASH_MEGABYTES = 32


def undecided_positions(reader: GameReader) -> Iterator[Game]:
    for batch in reader.batches():
        for played in unpack_games(batch.packed):
            game = Board(reader.config.variant)._game
            for ply, (move, score) in enumerate(zip(played.moves, played.scores, strict=True)):
                if ply % EVERY_PLIES == 0 and abs(score) < DECIDED:
                    yield game
                game.push(recorded_move(game, move))


def sample(path: Path, positions: int, nodes: int, steps: dict[int, int]) -> Iterator[bytes]:
    reader = GameReader(path)
    variant = reader.config.variant
    worker = LoneWorker(variant, shipped_network(variant), HASH_MEGABYTES, SearchControl())
    for game in islice(undecided_positions(reader), positions):
        yield worker.loaded_with(game).sampled_search(nodes, steps)


def regress(inputs: Numbers, outcomes: Numbers, ridge: Numbers) -> tuple[Numbers, float]:
    """Return the weights of a logistic regression, by Newton's method, and its mean loss in nats."""
    weights = numpy.zeros(inputs.shape[1])
    for _ in range(12):
        chances = 1 / (1 + numpy.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (chances * (1 - chances))[:, None]) + numpy.diag(ridge)
        weights += numpy.linalg.solve(curvature, (outcomes - chances) @ inputs - ridge * weights)
    logits = inputs @ weights
    return weights, float((numpy.logaddexp(0, logits) - outcomes * logits).mean())


def fit(rows: Numbers) -> tuple[Numbers, Numbers, float, float]:
    """Return the steps to move each parameter by, what that adds to each move's odds, and the loss before and after.

    The odds only rank moves. So they get a free slope, and a free level for each depth and for captures.
    """
    outcomes, depths, captures, odds, changes = *rows[:, :4].T, rows[:, 4:]
    levels = numpy.minimum(depths, DEPTHS)[:, None] == numpy.arange(1, DEPTHS + 1)
    given = numpy.column_stack([odds / 256, captures, levels])
    free = numpy.full(given.shape[1], 1e-3)
    (slope, *_), before = regress(given, outcomes, free)
    ridge = numpy.full(changes.shape[1], (PRIOR_STEPS * slope) ** -2)
    weights, after = regress(numpy.hstack([given, changes / 256]), outcomes, numpy.hstack([free, ridge]))
    steps = weights[len(free) :] / weights[0]
    return steps, changes @ steps, before, after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, nargs="+")
    parser.add_argument("--positions", type=int, default=1000, help="from each file (default: %(default)s)")
    parser.add_argument("--nodes", type=int, default=200_000, help="for each position (default: %(default)s)")
    parser.add_argument("--parameter", action="append", help="a name, or a pattern with * (default: every term)")
    arguments = parser.parse_args()
    known = tunable_parameters()
    if not known:
        parser.error("this needs a tuning build: HENKA_TUNING=1 make -B build")
    patterns = arguments.parameter or TERMS
    names = [name for name in known if name not in LEVELS and any(fnmatchcase(name, each) for each in patterns)]
    if not names:
        parser.error("no parameter has such a name")
    asked = {list(known).index(name): known[name].step for name in names}
    try:
        packed = b"".join(
            row for path in arguments.games for row in sample(path, arguments.positions, arguments.nodes, asked)
        )
    except ValueError as fault:
        parser.error(str(fault))
    rows = numpy.frombuffer(packed, numpy.int16).reshape(-1, 4 + len(names)).astype(float)
    successes = rows[:, 0] == 1
    if successes.sum() < 10 * len(names):
        parser.error("too few moves beat alpha; ask for more --positions")
    steps, added, before, after = fit(rows)
    print(f"# {len(rows):,} moves, of which {successes.mean():.1%} beat alpha")
    print(f"# The loss falls from {before:.4f} to {after:.4f} nats")
    changes = {name: known[name].step * step for name, step in zip(names, steps, strict=True)}
    changes |= {name: -added[successes & (rows[:, 2] == captures)].mean() for captures, name in enumerate(LEVELS)}
    for name, change in changes.items():
        if round(change):
            print(f"{name} = {known[name].default + round(change)}  # from {known[name].default}")


if __name__ == "__main__":
    main()
