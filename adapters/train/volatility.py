"""A network's guess at how far a search's score will lie from its own: fitting it, and weighing samples by it."""

import math

import torch
from torch import Tensor

from henka.engine.network import LoadedNetwork
from henka.engine.training import (
    LEAD_PER_STEP,
    LEAST_SWING,
    LEVEL_VOLATILITY,
    SQUARED_UNIT,
    STEPS_PER_DOUBLING,
    VOLATILE_LEAD,
    Minibatch,
)

from .model import Quantised

LARGEST_SWING = 3000
RIDGE = 1.0
ROUNDS = 20
TRUSTED_VOLATILITIES = (7, 23)
_NATS_PER_STEP = math.log(2) / STEPS_PER_DOUBLING


def trust_in(network: LoadedNetwork, batch: Minibatch) -> Tensor:
    """Weigh each sample inversely to its swing, or the noise of sharp positions drowns what calm ones teach."""
    volatilities = torch.tensor(batch.engine_volatilities(network.weights)).clamp(*TRUSTED_VOLATILITIES)
    return torch.exp(-_NATS_PER_STEP * volatilities)


def fit_volatility(weights: Quantised, batch: Minibatch, searched: Tensor) -> bytes:
    """A gamma regression of the swings on the hidden units, by Fisher's scoring."""
    scores = weights.scores(batch)
    swings = (searched - scores).abs().clamp(1, LARGEST_SWING) / LEAST_SWING
    given = _NATS_PER_STEP * (LEVEL_VOLATILITY + scores.abs().clamp(max=VOLATILE_LEAD) / LEAD_PER_STEP)
    inputs = torch.nn.functional.pad(weights.hidden(batch)[1].flatten(1) / SQUARED_UNIT, (0, 1), value=1)
    inverse = torch.linalg.inv((inputs.t() @ inputs).double() + RIDGE * torch.eye(inputs.shape[1])).float()
    fitted = torch.zeros(inputs.shape[1])
    for _ in range(ROUNDS):
        surprises = (swings * torch.exp(-given - inputs @ fitted)).clamp(max=20) - 1
        fitted += 0.5 * inverse @ (surprises @ inputs - RIDGE * fitted)
    return (64 * fitted / _NATS_PER_STEP).round().clamp(-32767, 32767).numpy().astype("<i2").tobytes()
