"""Every search parameter, with its default, its range, and the step by which a tuner should first vary it.

Margins are in centipawns at the usual volatility, and follow a position's own by a weight in 64ths; see scaling.py.
Reductions are in 1024ths of a ply, and odds as in odds.py.

A release folds the defaults into the core as literals.
A build with HENKA_TUNING=1 makes them variables, which the engine offers as spin options.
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
ASPIRATION_WINDOW = _tunable(74, 10, 200, 28)
ASPIRATION_LIMIT = _tunable(1500, 300, 4000, 200)
ASPIRATION_VOLATILITY = _tunable(48, 0, 80, 14)
SELF_PLAY_WINDOW = _tunable(150, 30, 400, 20)

# The share of its target after which a search begins no new depth, in hundredths; see timing.py.
TIME_BASE = _tunable(55, 20, 100, 5)
TIME_PER_INSTABILITY = _tunable(45, 0, 100, 6)
TIME_NODE_FRACTION_BASE = _tunable(190, 150, 300, 10)
TIME_PER_NODE_FRACTION = _tunable(120, 0, 150, 10)
TIME_SCORE_FALL = _tunable(60, 10, 200, 10)

# After so many idle plies, each further one adds to the toll on a move that only waits; see stand_off.py.
IDLE_FREE_PLIES = _tunable(4, 0, 40, 2)
IDLE_TOLL_PER_PLY = _tunable(40, 0, 200, 8)
IDLE_TOLL_LIMIT = _tunable(300, 0, 1000, 50)

REVERSE_FUTILITY_DEPTH = _tunable(7, 3, 14, 1)
REVERSE_FUTILITY_BASE = _tunable(-28, -200, 300, 45)
REVERSE_FUTILITY_PER_PLY = _tunable(141, 40, 350, 38)
REVERSE_FUTILITY_IMPROVING = _tunable(99, 0, 250, 15)
REVERSE_FUTILITY_TT_PV = _tunable(100, 0, 1500, 100)
REVERSE_FUTILITY_VOLATILITY = _tunable(33, 0, 96, 18)
USUAL_ODDS = _tunable(-768, -2000, 0, 100)
REVERSE_FUTILITY_ODDS = _tunable(2, -60, 100, 20)
RAZORING_BASE = _tunable(557, 100, 1500, 60)
RAZORING_PER_PLY_SQUARED = _tunable(309, 50, 800, 35)
RAZORING_VOLATILITY = _tunable(48, 0, 80, 14)
MARGIN_VOLATILITY = _tunable(44, 0, 80, 14)
NULL_MOVE_DEPTH = _tunable(2, 1, 6, 1)
NULL_MOVE_REDUCTION = _tunable(5567, 1000, 8000, 1200)
NULL_MOVE_PER_PLY = _tunable(256, 0, 600, 60)
NULL_MOVE_VOLATILITY = _tunable(-35, -400, 400, 110)
NULL_MOVE_LEAD = _tunable(56, 0, 200, 16)
NULL_MOVE_LEAD_LIMIT = _tunable(3072, 0, 8000, 800)
PROBCUT_DEPTH = _tunable(5, 3, 8, 1)
PROBCUT_MARGIN = _tunable(176, 30, 600, 80)
PROBCUT_REDUCTION = _tunable(5, 2, 6, 1)
TT_PROBCUT_MARGIN = _tunable(567, 200, 2000, 60)
HINDSIGHT_REDUCTION = _tunable(3, 1, 8, 1)
HINDSIGHT_MARGIN = _tunable(296, 0, 1500, 50)
INTERNAL_REDUCTION_DEPTH = _tunable(4, 2, 9, 1)
ALL_NODE_REDUCTION_DEPTH = _tunable(5, 2, 16, 2)

SINGULAR_DEPTH = _tunable(6, 4, 10, 1)
SINGULAR_TT_SLACK = _tunable(3, 1, 5, 1)
SINGULAR_MARGIN = _tunable(64, 8, 200, 26)
SINGULAR_VOLATILITY = _tunable(40, 0, 80, 14)
DOUBLE_EXTENSION_MARGIN = _tunable(40, 0, 400, 10)
NEGATIVE_EXTENSION = _tunable(2, 1, 3, 1)
DEEPER_MARGIN = _tunable(101, 0, 500, 15)
SHALLOWER_MARGIN = _tunable(20, -1, 100, 4)
CHECK_EXTENSION_DEPTH = _tunable(2, -2, 16, 3)
CHECK_EXTENSION_MOVES = _tunable(2, 0, 12, 1)

NON_PROMOTION_DEPTH = _tunable(10, 4, 20, 1)
PRUNING_BASE = _tunable(868, 200, 1600, 150)
PRUNING_PER_PLY = _tunable(89, 0, 300, 40)
PRUNING_PER_LOG_PLY = _tunable(98, -64, 256, 30)
PRUNING_CUT_NODE = _tunable(286, -400, 900, 180)
PRUNING_PV_NODE = _tunable(165, -400, 1200, 120)
PRUNING_CAPTURE = _tunable(733, -400, 1600, 300)
PRUNING_REST = _tunable(96, 0, 800, 60)
POINTED_QUIETS_DEPTH = _tunable(4, 0, 10, 1)
FUTILE_NODE = _tunable(342, -600, 900, 200)

LMR_ODDS = _tunable(957, 0, 2400, 200)
LMR_SLOPE = _tunable(37, 0, 160, 24)
LMR_SLOPE_PER_LOG_PLY = _tunable(11, -20, 64, 12)
LMR_CAPTURE = _tunable(1773, -2000, 4000, 1000)
LMR_PV_NODE = _tunable(1071, -1000, 3000, 800)
LMR_TT_PV = _tunable(34, -1000, 3000, 800)
LMR_MANY_CUTOFFS = _tunable(500, -1000, 3000, 350)
LMR_CUT_NODE = _tunable(904, -1000, 4000, 800)
LMR_NOT_IMPROVING = _tunable(300, -1000, 2000, 300)
LMR_CHECK = _tunable(357, -2000, 3000, 800)

# The terms of odds.py. A weight that multiplies a quantity is in 64ths.
ODDS_LEAD_SCALE = _tunable(1411, 300, 3000, 400)
ODDS_VOLATILITY = _tunable(33, 0, 96, 20)
ODDS_LEAD_FADE = _tunable(3, -10, 60, 6)
QUIET_ODDS = _tunable(-447, -1228, 200, 42)
QUIET_CUT_NODE = _tunable(95, -358, 650, 42)
QUIET_FAILED_LOW = _tunable(-108, -614, 394, 42)
QUIET_TT_MOVE = _tunable(-102, -594, 414, 42)
QUIET_TT_CAPTURE = _tunable(-231, -658, 350, 42)
QUIET_EVASION = _tunable(-22, -343, 665, 42)
QUIET_LEAD = _tunable(64, 0, 256, 10)
QUIET_SHALLOW_LEAD = _tunable(38, -50, 190, 10)
QUIET_ESTIMATE = _tunable(70, -85, 155, 10)
QUIET_RANK = _tunable(-72, -160, 28, 14)
QUIET_HISTORY = _tunable(56, 0, 128, 16)
QUIET_KILLER = _tunable(356, -107, 901, 42)
QUIET_POLICY = _tunable(6, -27, 45, 3)
QUIET_SHALLOW_POLICY = _tunable(16, -20, 52, 3)
QUIET_RELATIVE_POLICY = _tunable(29, 0, 128, 10)
QUIET_SHORT_LIST = _tunable(-57, -1165, 755, 80)
QUIET_CHECK = _tunable(341, -379, 1000, 180)
QUIET_CHECK_LEAD = _tunable(-30, -187, 53, 10)
QUIET_COUNTERMOVE = _tunable(318, 0, 800, 60)
QUIET_DROP = _tunable(77, -417, 591, 42)
QUIET_RESET = _tunable(863, 280, 2280, 200)
QUIET_LOSS = _tunable(-477, -1000, 389, 180)
QUIET_VOLATILITY = _tunable(15, -240, 240, 50)
QUIET_CHECK_VOLATILITY = _tunable(32, -360, 360, 30)
QUIET_DEEP_CHECK = _tunable(-99, -480, 480, 40)
QUIET_LOSS_VOLATILITY = _tunable(16, -360, 360, 30)
QUIET_DEEP_LOSS = _tunable(72, -480, 480, 40)
QUIET_PROMISE = _tunable(-17, -60, 60, 5)
QUIET_AFTER_CAPTURE = _tunable(-141, -504, 504, 42)
QUIET_PROMOTION = _tunable(51, -504, 504, 42)
QUIET_TILE = _tunable(300, -504, 504, 42)
QUIET_CUTOFFS = _tunable(9, -96, 96, 8)
CAPTURE_ODDS = _tunable(-531, -1106, 200, 42)
CAPTURE_CUT_NODE = _tunable(166, -276, 732, 42)
CAPTURE_FAILED_LOW = _tunable(-561, -942, 66, 42)
CAPTURE_TT_MOVE = _tunable(-454, -868, 140, 42)
CAPTURE_TT_CAPTURE = _tunable(-220, -763, 245, 42)
CAPTURE_EVASION = _tunable(-409, -660, 348, 42)
CAPTURE_ESTIMATE = _tunable(30, -91, 149, 10)
CAPTURE_RANK = _tunable(-63, -108, 36, 6)
CAPTURE_GAIN = _tunable(14, -13, 35, 2)
CAPTURE_HISTORY = _tunable(107, -20, 200, 6)
CAPTURE_CHECK = _tunable(127, -425, 583, 42)
CAPTURE_RECAPTURE = _tunable(382, -189, 819, 42)
CAPTURE_TILE = _tunable(-176, -770, 238, 42)
CAPTURE_RESET = _tunable(765, 80, 1088, 42)
CAPTURE_SMALL_LOSS = _tunable(-248, -330, 678, 42)
CAPTURE_LARGE_LOSS = _tunable(-632, -1200, 376, 42)
CAPTURE_PROMISE = _tunable(-34, -60, 60, 5)
CAPTURE_AFTER_CAPTURE = _tunable(-202, -504, 504, 42)
CAPTURE_LEAD = _tunable(67, -120, 120, 10)
LARGE_LOSS = _tunable(750, 200, 1500, 80)

QSEARCH_RECAPTURES_ONLY_PLY = _tunable(4, 1, 10, 1)
QSEARCH_MOVES = _tunable(2, 1, 8, 1)
QSEARCH_FUTILITY = _tunable(202, 0, 500, 22)
QSEARCH_SEE_MARGIN = _tunable(224, 0, 1500, 50)
QSEARCH_VOLATILITY = _tunable(32, 0, 80, 14)
STAND_PAT_SHARE = _tunable(54, 0, 64, 8)
FAIL_HIGH_WEIGHT = _tunable(19, 1, 64, 5)
TEMPO = _tunable(21, -150, 150, 30)

GOOD_CAPTURE_LOSS = _tunable(44, 0, 400, 20)
CAPTURE_GAIN_WEIGHT = _tunable(7, 2, 16, 1)
CAPTURE_HISTORY_DIVISOR = _tunable(2, 1, 12, 1)
PROMOTION_BONUS = _tunable(4232, 0, 16_000, 800)
CHECK_BONUS = _tunable(4771, 0, 16_000, 800)
COUNTERMOVE_BONUS = _tunable(7000, 0, 30_000, 2000)
DROP_BONUS = _tunable(1500, -4000, 8000, 700)
RESET_BONUS = _tunable(25_000, 0, 60_000, 5000)
RECAPTURE_BONUS = _tunable(3000, 0, 12_000, 1000)
POLICY_WEIGHT = _tunable(364, 0, 800, 30)
POLICY_CENTRE = _tunable(44, 0, 100, 5)
USUAL_BEST_PRIOR = _tunable(29, -20, 80, 6)
FAIL_LOW_BONUS = _tunable(47, 0, 200, 10)
EVALUATION_BONUS = _tunable(13, 0, 100, 4)
TT_CUTOFF_BONUS = _tunable(37, 0, 200, 20)
HISTORY_MALUS = _tunable(148, 16, 400, 20)
PIECE_HISTORY_WEIGHT = _tunable(8, 0, 48, 4)
PATH_HISTORY_WEIGHT = _tunable(7, 0, 48, 4)
LAST_HISTORY_WEIGHT = _tunable(14, 0, 48, 4)
PREVIOUS_HISTORY_WEIGHT = _tunable(8, 0, 48, 4)
HISTORY_BONUS_PER_PLY = _tunable(255, 100, 500, 20)
HISTORY_BONUS_OFFSET = _tunable(76, 0, 100, 10)
HISTORY_BONUS_LIMIT = _tunable(1600, 400, 4000, 180)
CORRECTION_WEIGHT = _tunable(19, 0, 60, 9)
CONTINUATION_CORRECTION_WEIGHT = _tunable(19, 0, 80, 5)
CORRECTION_RATE = _tunable(18, 2, 64, 3)
CORRECTION_BONUS_LIMIT = _tunable(2370, 256, 4096, 200)
