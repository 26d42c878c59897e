"""What the loader calls before anything else."""

from cython import bint, declare, int as i32

from henka.engine.core.native import cpu_runs_avx2_build
from henka.engine.core.native.memory import require
from henka.engine.core.rules.dispatch import prepare_games
from henka.engine.core.rules.encoding import prepare_keys
from henka.engine.core.search.scaling import prepare_logarithms, prepare_powers

from .constants import IS_TUNING, TUNING_DEFAULTS

tables_are_ready = declare(bint, False)
# The search parameters, in a tuning build.
TUNED = declare(i32[256])


def supports_avx2() -> bool:
    return bool(cpu_runs_avx2_build())


def prepare_tables() -> None:
    global tables_are_ready
    if tables_are_ready:
        return
    for place, value in enumerate(TUNING_DEFAULTS):
        TUNED[place] = value
    prepare_keys()
    prepare_games()
    prepare_logarithms()
    prepare_powers()
    tables_are_ready = True


def is_tuning_build() -> bool:
    return IS_TUNING


def tune_parameter(place: i32, value: i32) -> None:
    """The caller keeps the value within its parameter's range."""
    require(0 <= place < len(TUNING_DEFAULTS), "no such parameter")
    TUNED[place] = value
