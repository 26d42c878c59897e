"""The compiled core, in the fastest build that this CPU runs. Private: it may change in any release.

The modules that unit.pxi lists, here and in each game's `core` folder, run only compiled. Plain Python imports their
classes from this package, and their numbers from a constants.py or from search/parameters.py.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..games.more10.tablebase.core.guide import TablebaseGuide
    from ..games.more10.tablebase.core.probe import TablebaseReader
    from ..games.more10.tablebase.core.solver import ClassSolver
    from ..games.more10.tablebase.core.worker import TablebaseWorker
    from ..games.shogi.core.census import count_base_kinds
    from ..games.shogi.core.transcript import RunReader, TextCursor, spelling_keys
    from ..games.shogi.tsume.core.prover import MateProver
    from .native.stop_flag import Signals
    from .nnue.network import Network
    from .rules.fen_fields import FenFields
    from .rules.game import Game
    from .rules.move_table import MoveTable
    from .rules.tensors import Tensors
    from .search.transposition import TranspositionTable
    from .search.worker import Worker
    from .startup import is_tuning_build, tune_parameter
    from .training.choices import quiet_move_features
    from .training.minibatch import Minibatch
    from .training.rivals import add_comparisons
    from .training.samples import Samples, recorded_move

__all__ = [
    "ClassSolver",
    "FenFields",
    "Game",
    "MateProver",
    "Minibatch",
    "MoveTable",
    "Network",
    "RunReader",
    "Samples",
    "Signals",
    "TablebaseGuide",
    "TablebaseReader",
    "TablebaseWorker",
    "Tensors",
    "TextCursor",
    "TranspositionTable",
    "Worker",
    "add_comparisons",
    "count_base_kinds",
    "is_tuning_build",
    "quiet_move_features",
    "recorded_move",
    "spelling_keys",
    "tune_parameter",
]

if not TYPE_CHECKING:
    from . import _plain as _build

    if _build.supports_avx2() and os.environ.get("HENKA_BUILD") != "plain":
        from . import _avx2 as _build

    _build.prepare_tables()
    globals().update({name: getattr(_build, name) for name in __all__})
