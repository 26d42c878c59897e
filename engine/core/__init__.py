"""The compiled core, in the fastest build that this CPU runs. Private: it may change in any release.

The .py files here are Cython sources in pure Python mode; unit.pxi joins them. Only constants.py is ever imported.
"""

import os

__all__ = [
    "BUILD",
    "ClassSolver",
    "Game",
    "MateProver",
    "Minibatch",
    "Network",
    "Samples",
    "Signals",
    "TableReader",
    "TableWorker",
    "TranspositionTable",
    "Worker",
    "recorded_move",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .game import Game
    from .mate_prover import MateProver
    from .minibatch import Minibatch
    from .network import Network
    from .samples import Samples, recorded_move
    from .signals import Signals
    from .table_probe import TableReader
    from .table_solver import ClassSolver
    from .table_worker import TableWorker
    from .transposition import TranspositionTable
    from .worker import Worker

    BUILD: str
else:
    from . import _plain as _build

    if _build.supports_avx2() and os.environ.get("HENKA_BUILD") != "plain":
        from . import _avx2 as _build

    _build.prepare_tables()
    BUILD = _build.__name__.rpartition("_")[2]
    ClassSolver = _build.ClassSolver
    Game = _build.Game
    MateProver = _build.MateProver
    Minibatch = _build.Minibatch
    Network = _build.Network
    Samples = _build.Samples
    Signals = _build.Signals
    TableReader = _build.TableReader
    TableWorker = _build.TableWorker
    TranspositionTable = _build.TranspositionTable
    Worker = _build.Worker
    recorded_move = _build.recorded_move
