"""Self-play, its file of games, and the samples that a trainer learns from. Private: `henka train` is the interface."""

from ..board import Board
from ..core import Minibatch, Samples
from ..core.constants import MAX_EVALUATION
from ..core.nnue.constants import BIAS_FEATURE, FEATURES, MAX_WIDTH, SQUARED_UNIT, UNIT, WIDTH_STEP

__all__ = [
    "BIAS_FEATURE",
    "FEATURES",
    "MAX_EVALUATION",
    "MAX_WIDTH",
    "SQUARED_UNIT",
    "UNIT",
    "WIDTH_STEP",
    "Minibatch",
    "Samples",
    "empty_samples",
]


def empty_samples(variant: str, td_lambda: float) -> Samples:
    samples: Samples = Samples(Board(variant)._game, td_lambda)
    return samples
