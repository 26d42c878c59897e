"""Every search parameter, with its default, its range, and the step by which a tuner should first vary it.

Margins are in centipawns, and reductions in 1024ths of a ply. A release folds the defaults into the core as
literals. A build with HENKA_TUNING=1 makes them variables, which the engine offers as spin options.
"""

from typing import NamedTuple


class Parameter(NamedTuple):
    default: int
    least: int
    most: int
    step: int


_declared: list[Parameter] = []


def _tunable(default: int, least: int, most: int, step: int) -> int:
    _declared.append(Parameter(default, least, most, step))
    return default


def parameters() -> dict[str, Parameter]:
    return dict(zip(filter(str.isupper, globals()), _declared, strict=False))


ASPIRATION_DEPTH = _tunable(4, 2, 8, 1)
ASPIRATION_WINDOW = _tunable(68, 10, 150, 8)
ASPIRATION_LIMIT = _tunable(1500, 300, 4000, 200)
SELF_PLAY_WINDOW = _tunable(150, 30, 400, 20)

# The share of its target after which a search begins no new depth, in hundredths; see timing.py.
TIME_BASE = _tunable(55, 20, 100, 5)
TIME_PER_INSTABILITY = _tunable(45, 0, 100, 6)
TIME_NODE_FRACTION_BASE = _tunable(190, 150, 300, 10)
TIME_PER_NODE_FRACTION = _tunable(120, 0, 150, 10)
TIME_SCORE_FALL = _tunable(60, 10, 200, 10)

REVERSE_FUTILITY_DEPTH = _tunable(7, 3, 14, 1)
REVERSE_FUTILITY_PER_PLY = _tunable(150, 40, 350, 15)
REVERSE_FUTILITY_IMPROVING = _tunable(75, 0, 250, 15)
RAZORING_BASE = _tunable(560, 100, 1500, 60)
RAZORING_PER_PLY_SQUARED = _tunable(300, 50, 800, 35)
NULL_MOVE_DEPTH = _tunable(2, 1, 6, 1)
NULL_MOVE_REDUCTION = _tunable(4, 2, 7, 1)
NULL_MOVE_DEPTH_DIVISOR = _tunable(4, 2, 8, 1)
NULL_MOVE_LEAD_PER_PLY = _tunable(300, 80, 800, 35)
NULL_MOVE_LEAD_PLIES = _tunable(3, 0, 7, 1)
PROBCUT_DEPTH = _tunable(4, 3, 8, 1)
PROBCUT_MARGIN = _tunable(225, 80, 600, 25)
PROBCUT_REDUCTION = _tunable(4, 2, 6, 1)
TT_PROBCUT_MARGIN = _tunable(500, 200, 2000, 60)
HINDSIGHT_REDUCTION = _tunable(3, 1, 8, 1)
HINDSIGHT_MARGIN = _tunable(300, 0, 1500, 50)
INTERNAL_REDUCTION_DEPTH = _tunable(4, 2, 9, 1)

SINGULAR_DEPTH = _tunable(6, 4, 10, 1)
SINGULAR_TT_SLACK = _tunable(3, 1, 5, 1)
SINGULAR_MARGIN_PER_PLY = _tunable(3, 1, 12, 1)
DOUBLE_EXTENSION_MARGIN = _tunable(40, 0, 400, 10)
NEGATIVE_EXTENSION = _tunable(2, 1, 3, 1)
ALPHA_RAISE_REDUCTION = _tunable(1, 0, 2, 1)
DEEPER_MARGIN = _tunable(90, 0, 500, 15)
SHALLOWER_MARGIN = _tunable(15, -1, 100, 4)
CHECK_EXTENSION_DEPTH = _tunable(2, 0, 16, 1)
CHECK_EXTENSION_MOVES = _tunable(3, 0, 12, 1)

NON_PROMOTION_DEPTH = _tunable(10, 4, 20, 1)
LATE_MOVE_BASE = _tunable(5, 1, 16, 1)
LATE_MOVE_SCALE = _tunable(14, 4, 48, 2)
LATE_MOVE_IMPROVING = _tunable(32, 8, 64, 3)
SEE_PRUNING_DEPTH = _tunable(6, 2, 12, 1)
SEE_CAPTURE_PER_PLY = _tunable(290, 60, 600, 25)
SEE_QUIET_PER_PLY_SQUARED = _tunable(40, 5, 150, 6)
FUTILITY_DEPTH = _tunable(6, 2, 12, 1)
FUTILITY_BASE = _tunable(160, 0, 500, 22)
FUTILITY_PER_PLY = _tunable(140, 40, 400, 15)
CAPTURE_FUTILITY_BASE = _tunable(490, 0, 1500, 40)
FUTILITY_POLICY = _tunable(44, 0, 160, 8)
HISTORY_PRUNING_POLICY = _tunable(118, 0, 300, 16)
HISTORY_PRUNING_PER_PLY = _tunable(2600, 500, 9000, 400)

LMR_BASE = _tunable(570, 0, 2000, 100)
LMR_SCALE = _tunable(360, 200, 900, 32)
LMR_CAPTURE = _tunable(1300, 0, 3000, 150)
LMR_HISTORY = _tunable(10, 0, 32, 2)
LMR_POLICY = _tunable(27, 0, 80, 4)
LMR_PV_NODE = _tunable(512, 0, 3000, 150)
LMR_TT_PV = _tunable(768, 0, 3000, 150)
LMR_TT_CAPTURE = _tunable(768, 0, 3000, 150)
LMR_MANY_CUTOFFS = _tunable(768, 0, 3000, 150)
LMR_CUT_NODE = _tunable(1792, 0, 3000, 150)
LMR_NOT_IMPROVING = _tunable(512, 0, 2000, 120)
LMR_FAILED_TILE = _tunable(1024, 0, 3000, 150)
LMR_RESET = _tunable(1024, 0, 3000, 150)
LMR_KILLER_OR_CHECK = _tunable(1024, 0, 3000, 150)

QSEARCH_RECAPTURES_ONLY_PLY = _tunable(4, 1, 10, 1)
QSEARCH_MOVES = _tunable(2, 1, 8, 1)
QSEARCH_FUTILITY = _tunable(185, 0, 500, 22)

GOOD_CAPTURE_LOSS = _tunable(60, 0, 400, 20)
CAPTURE_GAIN_WEIGHT = _tunable(8, 2, 16, 1)
CAPTURE_HISTORY_DIVISOR = _tunable(4, 1, 12, 1)
PROMOTION_BONUS = _tunable(4000, 0, 16_000, 800)
CHECK_BONUS = _tunable(5000, 0, 16_000, 800)
POLICY_WEIGHT = _tunable(152, 0, 400, 16)
POLICY_CENTRE = _tunable(42, 0, 100, 5)
FAIL_LOW_BONUS = _tunable(48, 0, 200, 10)
EVALUATION_BONUS = _tunable(16, 0, 100, 4)
HISTORY_BONUS_PER_PLY = _tunable(200, 100, 500, 20)
HISTORY_BONUS_OFFSET = _tunable(80, 0, 100, 10)
HISTORY_BONUS_LIMIT = _tunable(1600, 400, 4000, 180)
CORRECTION_WEIGHT = _tunable(21, 0, 60, 3)
CORRECTION_BONUS_LIMIT = _tunable(2048, 256, 4096, 200)
