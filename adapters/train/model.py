"""The network in floating point, as PyTorch trains it, and its rounding to the engine's integers."""

import warnings
from typing import Any, NamedTuple

import torch

from henka.engine.core import Minibatch
from henka.engine.core.constants import BIAS_ROW, MAX_EVALUATION, NETWORK_ROWS, SQUARED_UNIT, UNIT

from .factors import membership_matrix

# Centipawns for an output weight of 1.
OUTPUT_SCALE = 512


def buffer_of(tensor: torch.Tensor) -> memoryview:
    return tensor.detach().numpy().data


def _gather(table: torch.Tensor, batch: Minibatch) -> torch.Tensor:
    """Return the sums of the selected rows, by sample, by side with the mover first, and by unit."""
    sums = torch.zeros(len(batch), 2, table.shape[1])
    batch.gather(buffer_of(table), buffer_of(sums), table.shape[1])
    return sums


class _FirstLayer(torch.autograd.Function):
    """PyTorch's own sparse layer sorts its indices on the way back, which on a CPU costs more than all the rest."""

    @staticmethod
    def forward(context: Any, own: torch.Tensor, shared: torch.Tensor, model: "Model", batch: Minibatch) -> torch.Tensor:  # noqa: ANN401
        context.model, context.batch = model, batch
        return _gather(torch.addmm(own, model.groups_of_rows, shared), batch)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None, None]:  # noqa: ANN401
        table = torch.zeros_like(context.model.own)
        context.batch.scatter(buffer_of(table), buffer_of(gradients[0].contiguous()), table.shape[1])
        return table, context.model.rows_of_groups @ table, None, None


class Model(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        members = membership_matrix()
        with warnings.catch_warnings(action="ignore"):  # that the compressed layout is in beta
            self.groups_of_rows = members.to_sparse_csr()
            self.rows_of_groups = members.t().to_sparse_csr()
        self.own = torch.nn.Parameter(torch.zeros(NETWORK_ROWS, width))
        self.shared = torch.nn.Parameter(0.015 * torch.randn(members.shape[1], width))
        self.bias = torch.nn.Parameter(torch.full((width,), 0.25))
        mover = 0.1 * torch.randn(width)
        self.outputs = torch.nn.Parameter(torch.stack([mover, -mover]))
        self.tempo = torch.nn.Parameter(torch.zeros(()))

    def forward(self, batch: Minibatch) -> torch.Tensor:
        """Return each sample's score in centipawns."""
        units: torch.Tensor = _FirstLayer.apply(self.own, self.shared, self, batch) + self.bias  # type: ignore[no-untyped-call]
        squares = torch.nn.functional.hardtanh(units, 0, 1).square().flatten(1)
        first = units[:, :, 0]
        return OUTPUT_SCALE * (squares @ self.outputs.flatten() + self.tempo) + UNIT * (first[:, 0] - first[:, 1])

    @torch.no_grad()
    def quantise(self) -> "Quantised":
        rows = torch.addmm(self.own, self.groups_of_rows, self.shared)
        rows[BIAS_ROW] += self.bias
        scaled = (UNIT * rows, OUTPUT_SCALE * self.outputs, OUTPUT_SCALE * self.tempo)
        return Quantised(*(numbers.round().clamp(-32767, 32767).to(torch.int16) for numbers in scaled))


class Quantised(NamedTuple):
    rows: torch.Tensor
    outputs: torch.Tensor
    tempo: torch.Tensor

    def numbers(self) -> bytes:
        return b"".join(part.numpy().astype("<i2").tobytes() for part in self)

    def scores(self, batch: Minibatch) -> torch.Tensor:
        """Work out, in integers too wide to overflow, what the engine should answer."""
        units = _gather(self.rows.float(), batch).long()
        squares = units.clamp(0, UNIT).square() * SQUARED_UNIT // UNIT**2
        weighed = (squares * self.outputs).sum((1, 2)) // SQUARED_UNIT
        return (weighed + units[:, 0, 0] - units[:, 1, 0] + self.tempo).clamp(-MAX_EVALUATION, MAX_EVALUATION)
