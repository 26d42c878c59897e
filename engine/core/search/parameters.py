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
REVERSE_FUTILITY_IMPROVING = _tunable(99, 0, 250, 15)
RAZORING_BASE = _tunable(557, 100, 1500, 60)
RAZORING_PER_PLY_SQUARED = _tunable(309, 50, 800, 35)
NULL_MOVE_DEPTH = _tunable(2, 1, 6, 1)
NULL_MOVE_REDUCTION = _tunable(4, 2, 7, 1)
NULL_MOVE_DEPTH_DIVISOR = _tunable(4, 2, 8, 1)
NULL_MOVE_LEAD_PER_PLY = _tunable(294, 80, 800, 35)
NULL_MOVE_LEAD_PLIES = _tunable(3, 0, 7, 1)
PROBCUT_DEPTH = _tunable(5, 3, 8, 1)
PROBCUT_MARGIN = _tunable(169, 80, 600, 25)
PROBCUT_REDUCTION = _tunable(5, 2, 6, 1)
TT_PROBCUT_MARGIN = _tunable(567, 200, 2000, 60)
HINDSIGHT_REDUCTION = _tunable(3, 1, 8, 1)
HINDSIGHT_MARGIN = _tunable(296, 0, 1500, 50)
INTERNAL_REDUCTION_DEPTH = _tunable(2, 2, 9, 1)

SINGULAR_DEPTH = _tunable(6, 4, 10, 1)
SINGULAR_TT_SLACK = _tunable(3, 1, 5, 1)
SINGULAR_MARGIN_PER_PLY = _tunable(3, 1, 12, 1)
DOUBLE_EXTENSION_MARGIN = _tunable(40, 0, 400, 10)
NEGATIVE_EXTENSION = _tunable(2, 1, 3, 1)
DEEPER_MARGIN = _tunable(101, 0, 500, 15)
SHALLOWER_MARGIN = _tunable(20, -1, 100, 4)
CHECK_EXTENSION_DEPTH = _tunable(2, 0, 16, 1)
CHECK_EXTENSION_MOVES = _tunable(2, 0, 12, 1)

NON_PROMOTION_DEPTH = _tunable(10, 4, 20, 1)
LATE_MOVE_BASE = _tunable(4, 1, 16, 1)
LATE_MOVE_SCALE = _tunable(16, 4, 48, 2)
LATE_MOVE_IMPROVING = _tunable(31, 8, 64, 3)
SEE_PRUNING_DEPTH = _tunable(6, 2, 12, 1)
SEE_CAPTURE_PER_PLY = _tunable(342, 60, 600, 25)
SEE_CHECK_PER_PLY = _tunable(334, 20, 600, 35)
SEE_QUIET_BASE = _tunable(40, 0, 400, 30)
SEE_QUIET_PER_PLY_SQUARED = _tunable(42, 5, 150, 6)
FUTILITY_DEPTH = _tunable(6, 2, 12, 1)
FUTILITY_BASE = _tunable(133, 0, 500, 22)
FUTILITY_PER_PLY = _tunable(119, 40, 400, 15)
CHECK_FUTILITY = _tunable(1482, 0, 4000, 200)
CAPTURE_FUTILITY_BASE = _tunable(512, 0, 1500, 40)
FUTILITY_POLICY = _tunable(56, 0, 160, 8)
HISTORY_PRUNING_POLICY = _tunable(159, 0, 300, 16)
HISTORY_PRUNING_PER_PLY = _tunable(4156, 500, 9000, 400)

LMR_BASE = _tunable(489, 0, 2000, 100)
LMR_SCALE = _tunable(351, 200, 900, 32)
LMR_CAPTURE = _tunable(1104, 0, 3000, 150)
LMR_HISTORY = _tunable(12, 0, 32, 2)
LMR_POLICY = _tunable(21, 0, 80, 4)
LMR_PV_NODE = _tunable(508, 0, 3000, 150)
LMR_TT_PV = _tunable(860, 0, 3000, 150)
LMR_TT_CAPTURE = _tunable(796, 0, 3000, 150)
LMR_MANY_CUTOFFS = _tunable(856, 0, 3000, 150)
LMR_CUT_NODE = _tunable(1512, 0, 3000, 150)
LMR_NOT_IMPROVING = _tunable(513, 0, 2000, 120)
LMR_FAILED_TILE = _tunable(1212, 0, 3000, 150)
LMR_RESET = _tunable(1112, 0, 3000, 150)
LMR_KILLER = _tunable(1338, 0, 3000, 200)
LMR_CHECK = _tunable(1034, -1000, 3000, 200)
LMR_LOSING = _tunable(598, -1000, 3000, 200)
LMR_GOOD_CAPTURE = _tunable(2683, 0, 5000, 300)
LMR_DEFICIT = _tunable(5, -16, 48, 5)

QSEARCH_RECAPTURES_ONLY_PLY = _tunable(4, 1, 10, 1)
QSEARCH_MOVES = _tunable(2, 1, 8, 1)
QSEARCH_FUTILITY = _tunable(202, 0, 500, 22)
QSEARCH_SEE_MARGIN = _tunable(224, 0, 1500, 50)
STAND_PAT_SHARE = _tunable(54, 0, 64, 8)
FAIL_HIGH_WEIGHT = _tunable(19, 1, 64, 5)
TEMPO = _tunable(21, -150, 150, 12)

GOOD_CAPTURE_LOSS = _tunable(44, 0, 400, 20)
CAPTURE_GAIN_WEIGHT = _tunable(7, 2, 16, 1)
CAPTURE_HISTORY_DIVISOR = _tunable(2, 1, 12, 1)
PROMOTION_BONUS = _tunable(4232, 0, 16_000, 800)
CHECK_BONUS = _tunable(5936, 0, 16_000, 800)
POLICY_WEIGHT = _tunable(178, 0, 400, 16)
POLICY_CENTRE = _tunable(44, 0, 100, 5)
FAIL_LOW_BONUS = _tunable(47, 0, 200, 10)
EVALUATION_BONUS = _tunable(13, 0, 100, 4)
TT_CUTOFF_BONUS = _tunable(37, 0, 200, 20)
HISTORY_MALUS = _tunable(148, 16, 400, 20)
PIECE_HISTORY_WEIGHT = _tunable(8, 0, 48, 4)
PATH_HISTORY_WEIGHT = _tunable(11, 0, 48, 4)
LAST_HISTORY_WEIGHT = _tunable(9, 0, 48, 4)
PREVIOUS_HISTORY_WEIGHT = _tunable(5, 0, 48, 4)
HISTORY_BONUS_PER_PLY = _tunable(255, 100, 500, 20)
HISTORY_BONUS_OFFSET = _tunable(76, 0, 100, 10)
HISTORY_BONUS_LIMIT = _tunable(1600, 400, 4000, 180)
CORRECTION_WEIGHT = _tunable(19, 0, 60, 3)
CONTINUATION_CORRECTION_WEIGHT = _tunable(19, 0, 80, 5)
CORRECTION_RATE = _tunable(18, 2, 64, 3)
CORRECTION_BONUS_LIMIT = _tunable(2370, 256, 4096, 200)
