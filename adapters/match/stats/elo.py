"""Elo, its error and the likelihood of superiority, from the counts of pairs that scored 0, 1/2, 1, 3/2 and 2."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from .sprt import NORMALIZED_ELO_SCALE, mean_and_deviation

CONFIDENCE = 0.95
_NORMAL = NormalDist()
_QUANTILE = _NORMAL.inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Estimate:
    """Each figure is NaN before the first pair, and infinite where the games set it no bound."""

    elo: float = math.nan
    error: float = math.nan  # half the width of the 95% interval
    los: float = math.nan  # likelihood of superiority, from 0 to 1
    normalized_elo: float = math.nan


def elo_of(score: float) -> float:
    """Return the logistic Elo difference at which this share of the points is expected."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def estimate(pentanomial: Sequence[int]) -> Estimate:
    pairs = sum(pentanomial)
    if not pairs:
        return Estimate()
    mean, deviation = mean_and_deviation([count / pairs for count in pentanomial])
    if max(pentanomial) < pairs:
        margin = _QUANTILE * deviation / math.sqrt(pairs)
        normalized = (mean - 0.5) / deviation * NORMALIZED_ELO_SCALE
    else:
        # Identical pairs have no variance, but prove no certainty: allow for the share of pairs with the farthest
        # other result that so long a run could have missed.
        margin = (1 - (1 - CONFIDENCE) ** (1 / pairs)) * max(mean, 1 - mean)
        normalized = 0.0 if mean == 0.5 else math.copysign(math.inf, mean - 0.5)
    error = (elo_of(mean + margin) - elo_of(mean - margin)) / 2
    return Estimate(elo_of(mean), error, _NORMAL.cdf((mean - 0.5) / margin * _QUANTILE), normalized)
