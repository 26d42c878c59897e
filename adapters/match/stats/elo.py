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


def score_and_margin(counts: Sequence[int]) -> tuple[float, float]:
    """Return the share of the points and its 95% margin, from counts of independent games or pairs by half points."""
    total, scores = sum(counts), [index / (len(counts) - 1) for index in range(len(counts))]
    mean, deviation = mean_and_deviation([count / total for count in counts], scores)
    if max(counts) < total:
        return mean, _QUANTILE * deviation / math.sqrt(total)
    # Equal results have no variance, but prove no certainty: allow for the share of the farthest other result
    # that so long a run could have missed.
    return mean, (1 - (1 - CONFIDENCE) ** (1 / total)) * max(mean, 1 - mean)


def format_share(counts: Sequence[int]) -> str:
    if not any(counts):
        return "unknown"
    share, margin = score_and_margin(counts)
    return f"{share:.1%} +/- {100 * margin:.1f}"


def estimate(pentanomial: Sequence[int]) -> Estimate:
    pairs = sum(pentanomial)
    if not pairs:
        return Estimate()
    mean, margin = score_and_margin(pentanomial)
    if deviation := mean_and_deviation([count / pairs for count in pentanomial])[1]:
        normalized = (mean - 0.5) / deviation * NORMALIZED_ELO_SCALE
    else:
        normalized = 0.0 if mean == 0.5 else math.copysign(math.inf, mean - 0.5)
    error = (elo_of(mean + margin) - elo_of(mean - margin)) / 2
    return Estimate(elo_of(mean), error, _NORMAL.cdf((mean - 0.5) / margin * _QUANTILE), normalized)
