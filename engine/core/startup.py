"""What the loader calls before anything else."""

from cython import bint, declare

from henka.engine.core.native import cpu_runs_avx2_build
from henka.engine.core.nnue.features import prepare_features
from henka.engine.core.rules.dispatch import prepare_games
from henka.engine.core.rules.encoding import prepare_keys
from henka.engine.core.search.reductions import prepare_reductions

tables_are_ready = declare(bint, False)


def supports_avx2() -> bool:
    return bool(cpu_runs_avx2_build())


def prepare_tables() -> None:
    global tables_are_ready
    if tables_are_ready:
        return
    prepare_keys()
    prepare_games()
    prepare_features()
    prepare_reductions()
    tables_are_ready = True
