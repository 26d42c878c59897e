"""Evens out the steps of the first layer, whose features go together and whose units do too.

Adam moves every weight about as far. Along the few directions in which many weights act as one, that would shake the
score so much that no rate could suit the others, which hold most of what is still to learn.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from henka.engine.training import FEATURES

DIRECTIONS = 64
POWER_ITERATIONS = 4
# A direction of the features is damped once its second moment is above this, which is about that of the last one.
COMMON_MOMENT = 0.15
# The second moments of the units' directions count within these multiples of their median.
UNIT_MOMENTS = (0.3, 10_000)


class Preconditioner(torch.nn.Module):
    """Maps the learned weights to the change in the rows. Until it is fitted, that is the identity."""

    directions: Tensor
    damping: Tensor
    rotation: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("directions", torch.zeros(FEATURES, DIRECTIONS))
        self.register_buffer("damping", torch.zeros(DIRECTIONS, 1))
        self.register_buffer("rotation", torch.eye(width))

    def fit(self, times_moments: Callable[[Tensor], Tensor], slopes: Tensor) -> None:
        """`times_moments` multiplies by the features' second moments. `slopes` are some scores', by the units."""
        basis = torch.randn(FEATURES, DIRECTIONS)
        for _ in range(POWER_ITERATIONS):
            basis = torch.linalg.qr(times_moments(basis)).Q.contiguous()
        moments, axes = torch.linalg.eigh(basis.t() @ times_moments(basis))
        self.directions.copy_(basis @ axes)
        self.damping[:, 0] = 1 - (moments / COMMON_MOMENT).clamp(min=1) ** -0.5
        moments, axes = torch.linalg.eigh(slopes.t() @ slopes)
        self.rotation.copy_((axes * (moments / moments.median().clamp(min=1e-6)).clamp(*UNIT_MOMENTS) ** -0.25).t())

    def forward(self, weights: Tensor) -> Tensor:
        common = self.damping * (self.directions.t() @ weights)
        return torch.addmm(weights, self.directions, common, alpha=-1) @ self.rotation
