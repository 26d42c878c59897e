"""Simultaneous perturbation stochastic approximation, with Spall's schedules for the step and the gain."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

DEFAULT_RATE = 0.02
_GAIN_EXPONENT = 0.602
_STEP_EXPONENT = 0.101
# As a share of the run. It keeps the first games from moving the values far.
_GAIN_DELAY = 0.1


class Parameter(NamedTuple):
    name: str
    start: float
    least: int
    most: int
    step: float
    """How far each side stands from the value at the end of the run."""

    def clamped(self, value: float) -> float:
        return max(self.least, min(value, self.most))


class Spsa:
    """A pair's directions depend on its number alone, so the results of the games are all the state that there is."""

    def __init__(self, parameters: Sequence[Parameter], pairs: int, rate: float, seed: int) -> None:
        """At the end of the run, a pair that one side wins twice moves each value by 2 * `rate` of its step."""
        self.parameters = parameters
        self.values = [parameter.start for parameter in parameters]
        self._pairs, self._rate, self._seed = pairs, rate, seed

    def sides(self, pair: int) -> tuple[list[int], list[int]]:
        """Return the whole numbers with which the plus side and the minus side play."""
        # Rounding by lot keeps a parameter of few values from sticking.
        dice = random.Random(f"{self._seed}/{pair}/rounding")
        plus, minus = [], []
        for parameter, value, direction in zip(self.parameters, self.values, self._directions(pair), strict=True):
            offset, carry = direction * parameter.step * self._step_factor(pair), dice.random()
            plus.append(math.floor(parameter.clamped(value + offset) + carry))
            minus.append(math.floor(parameter.clamped(value - offset) + carry))
        return plus, minus

    def learn(self, pair: int, lead: int) -> None:
        """Take in one game: `lead` is 1 if the plus side won, -1 if it lost and 0 for a draw."""
        delay = _GAIN_DELAY * self._pairs
        gain = self._rate * ((delay + self._pairs) / (delay + pair)) ** _GAIN_EXPONENT / self._step_factor(pair)
        self.values = [
            parameter.clamped(value + lead * direction * gain * parameter.step)
            for parameter, value, direction in zip(self.parameters, self.values, self._directions(pair), strict=True)
        ]

    def _directions(self, pair: int) -> list[int]:
        dice = random.Random(f"{self._seed}/{pair}")
        return [1 if dice.random() < 0.5 else -1 for _ in self.parameters]

    def _step_factor(self, pair: int) -> float:
        return float((self._pairs / pair) ** _STEP_EXPONENT)
