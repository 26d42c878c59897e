"""Self-play, its file of games, and the samples that a trainer learns from. Private: `henka train` is the interface."""

from ..board import Board
from ..core import Minibatch, Samples, add_comparisons
from ..core.constants import MAX_EVALUATION
from ..core.nnue.constants import (
    BIAS_FEATURE,
    LEAD_PER_STEP,
    LEAST_SWING,
    LEVEL_VOLATILITY,
    MAX_WIDTH,
    OUTPUT_BUCKETS,
    RIVALS,
    SQUARED_UNIT,
    STEPS_PER_DOUBLING,
    UNIT,
    VOLATILE_LEAD,
    WIDTH_STEP,
)
from ..games.shogi.core.constants import FEATURES
from ..games.shogi.feature_groups import memberships

__all__ = [
    "BIAS_FEATURE",
    "FEATURES",
    "LEAD_PER_STEP",
    "LEAST_SWING",
    "LEVEL_VOLATILITY",
    "MAX_EVALUATION",
    "MAX_WIDTH",
    "OUTPUT_BUCKETS",
    "RIVALS",
    "SQUARED_UNIT",
    "STEPS_PER_DOUBLING",
    "UNIT",
    "VOLATILE_LEAD",
    "WIDTH_STEP",
    "Minibatch",
    "Samples",
    "comparisons",
    "empty_samples",
    "memberships",
]


def empty_samples(variant: str, td_lambda: float) -> Samples:
    samples: Samples = Samples(Board(variant)._game, td_lambda)
    return samples


def comparisons(variant: str, parents: Samples, indices: list[int], seed: int) -> Minibatch | None:
    """Return the positions after the moves played, each followed by those after RIVALS that were not."""
    children = empty_samples(variant, 0)
    add_comparisons(children, parents, indices, seed)
    return Minibatch(children, list(range(len(children)))) if len(children) else None
