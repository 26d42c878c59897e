"""The sequential probability ratio test on game pairs, in its maximum-likelihood form.

Under each hypothesis we find the distribution of pair scores that makes the observed counts most likely. The
log-likelihood ratio (LLR) compares those two distributions.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

MODELS = ("normalized", "logistic")
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# Normalized Elo per standard deviation of a pair's score.
NORMALIZED_ELO_SCALE = 800 / math.log(10) / math.sqrt(2)
# An outcome not seen yet is still possible, and a hypothesis may need to give it some probability.
UNSEEN_COUNT = 1e-3


@dataclass(frozen=True)
class Sprt:
    """A test of H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"

    def __str__(self) -> str:
        return f"SPRT [{self.elo0:g}, {self.elo1:g}] in {self.model} Elo"

    @property
    def lower(self) -> float:
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return math.log((1 - self.beta) / self.alpha)

    def llr(self, pentanomial: Sequence[int]) -> float:
        """Return the LLR of H1 over H0 for the counts of pairs that scored 0, 1/2, 1, 3/2 and 2 points."""
        if not any(pentanomial):
            return 0.0
        counts = [count or UNSEEN_COUNT for count in pentanomial]
        total = sum(counts)
        observed = [count / total for count in counts]
        fit = _fit_normalized if self.model == "normalized" else _fit_logistic
        null, alternative = fit(observed, self.elo0), fit(observed, self.elo1)
        return sum(count * math.log(p1 / p0) for count, p0, p1 in zip(counts, null, alternative, strict=True))

    def verdict(self, llr: float) -> str | None:
        """Return the hypothesis that this LLR accepts, or None while it lies between the bounds."""
        if llr >= self.upper:
            return "H1"
        return "H0" if llr <= self.lower else None


def mean_and_deviation(probabilities: Sequence[float], scores: Sequence[float] = PAIR_SCORES) -> tuple[float, float]:
    mean = variance = 0.0
    for probability, score in zip(probabilities, scores, strict=True):
        mean += probability * score
    for probability, score in zip(probabilities, scores, strict=True):
        variance += probability * (score - mean) ** 2
    return mean, math.sqrt(variance)


def _fit_logistic(observed: list[float], elo: float) -> list[float]:
    expected = 1 / (1 + 10 ** (-elo / 400))
    return _fit_zero_mean(observed, [score - expected for score in PAIR_SCORES])


def _fit_normalized(observed: list[float], elo: float) -> list[float]:
    """Fit under `mean - 1/2 = ratio * deviation`."""
    ratio = elo / NORMALIZED_ELO_SCALE
    starts = [mean_and_deviation([0.2] * 5)] if abs(elo) <= 200 else []
    if abs(elo) > 100:
        # So far from equality the likelihood may have several peaks, and an even spread is too far from any.
        starts += [(0.5 + math.copysign(lead, ratio), lead / abs(ratio)) for lead in (0.25, 0.5)]
    fits = [_climb(observed, ratio, *start) for start in starts]
    if len(fits) == 1:
        return fits[0]
    return max(fits, key=lambda fit: sum(seen * math.log(odds) for seen, odds in zip(observed, fit, strict=True)))


def _climb(observed: list[float], ratio: float, mean: float, deviation: float) -> list[float]:
    """The constraint is not linear, so fit under its tangent at the latest fit until nothing moves."""
    for _ in range(100):
        tangent = [score - 0.5 - ratio * (deviation + (score - mean) ** 2 / deviation) / 2 for score in PAIR_SCORES]
        fitted = _fit_zero_mean(observed, tangent)
        previous = mean, deviation
        mean, deviation = mean_and_deviation(fitted)
        if math.dist(previous, (mean, deviation)) < 1e-9:
            break
    return fitted


def _fit_zero_mean(observed: list[float], values: list[float]) -> list[float]:
    """Return the most likely distribution under which `values` average zero.

    It is `observed / (1 + multiplier * value)`. The average falls as the Lagrange multiplier grows, so Newton's method
    finds it, with bisection wherever a step would leave the range in which all probabilities are positive.
    """
    terms = list(zip(observed, values, strict=True))
    low, high = -1 / max(values), -1 / min(values)
    multiplier = 0.0
    for _ in range(200):
        average = slope = 0.0
        for frequency, value in terms:
            scaled = value / (1 + multiplier * value)
            average += frequency * scaled
            slope += frequency * scaled * scaled
        step = average / slope
        if abs(average) < 1e-13 or abs(step) < 1e-16:
            break
        low, high = (multiplier, high) if average > 0 else (low, multiplier)
        multiplier = multiplier + step if low < multiplier + step < high else (low + high) / 2
    weights = [frequency / (1 + multiplier * value) for frequency, value in terms]
    total = sum(weights)
    return [weight / total for weight in weights]
