"""The network in floating point, as PyTorch trains it, and its rounding to the engine's integers."""

import warnings
from typing import NamedTuple, Protocol

import numpy
import torch
from torch import Tensor

from henka.engine.training import BIAS_FEATURE, FEATURES, MAX_EVALUATION, OUTPUT_BUCKETS, SQUARED_UNIT, UNIT, Minibatch

from .factors import membership_matrix

# Centipawns for an output weight of 1.
OUTPUT_SCALE = 512


def buffer_of(tensor: Tensor) -> memoryview:
    return tensor.detach().numpy().data


def _gather(table: Tensor, batch: Minibatch) -> Tensor:
    """Return the sums of the selected rows, by sample, by side with the mover first, and by unit."""
    sums = torch.empty(len(batch), 2, table.shape[1])
    batch.gather(buffer_of(table), buffer_of(sums), table.shape[1])
    return sums


def _buckets_of(batch: Minibatch) -> Tensor:
    return torch.frombuffer(batch.output_buckets(), dtype=torch.uint8).long()


class _Context(Protocol):
    model: "Model"
    batch: Minibatch


class _FirstLayer(torch.autograd.Function):
    """PyTorch's own sparse layer sorts its indices on the way back, which on a CPU costs more than all the rest."""

    @staticmethod
    def forward(context: _Context, own: Tensor, shared: Tensor, model: "Model", batch: Minibatch) -> Tensor:
        context.model, context.batch = model, batch
        return _gather(model.rows(), batch)

    @staticmethod
    def backward(context: _Context, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        table = torch.zeros_like(context.model.own)
        context.batch.scatter(buffer_of(table), buffer_of(gradients[0].contiguous()), table.shape[1])
        return table, context.model.rows_of_groups @ table, None, None


class Model(torch.nn.Module):
    """A row is the sum of the weights that it inherits, which stay fixed, of its own, and of those of its groups."""

    groups_of_rows: Tensor
    inherited: Tensor

    def __init__(self, width: int, parent: "Quantised | None") -> None:
        super().__init__()
        members = membership_matrix()
        with warnings.catch_warnings(action="ignore"):  # that the compressed layout is in beta
            self.register_buffer("groups_of_rows", members.to_sparse_csr(), persistent=False)
            self.rows_of_groups = members.t().to_sparse_csr()
        self.register_buffer("inherited", torch.zeros(FEATURES, width), persistent=False)
        self.own = torch.nn.Parameter(torch.zeros(FEATURES, width))
        self.shared = torch.nn.Parameter(0.015 * torch.randn(members.shape[1], width))
        self.bias = torch.nn.Parameter(torch.full((width,), 0.25))
        mover = 0.1 * torch.randn(width)
        self.outputs = torch.nn.Parameter(torch.stack([mover, -mover]))
        self.tempo = torch.nn.Parameter(torch.zeros(()))
        # What each bucket adds to those two: its output weights, and last its tempo.
        self.buckets = torch.nn.Parameter(torch.zeros(OUTPUT_BUCKETS, 2 * width + 1))
        if parent:
            self._inherit(parent)

    @torch.no_grad()
    def _inherit(self, parent: "Quantised") -> None:
        """Begin with the parent's scores. Units that it lacks begin nearly mute."""
        units = parent.rows.shape[1]
        self.inherited[:, :units] = parent.rows / UNIT
        self.shared[:, :units] = 0
        self.bias[:units] = 0
        self.outputs.mul_(0.2)
        self.outputs[:, :units] = 0
        self.buckets[:, :-1].view(OUTPUT_BUCKETS, 2, -1)[:, :, :units] = parent.outputs / OUTPUT_SCALE
        self.buckets[:, -1] = parent.tempos / OUTPUT_SCALE

    def rows(self) -> Tensor:
        return torch.addmm(self.own, self.groups_of_rows, self.shared).add_(self.inherited)

    def sums_on_any_device(self, batch: Minibatch) -> Tensor:
        """The first layer in PyTorch's own operations, since the core's cannot reach a GPU's memory."""
        features, counts = (
            torch.frombuffer(numbers, dtype=torch.int16).to(self.own.device).long() for numbers in batch.features()
        )
        sums = torch.nn.functional.embedding_bag(features, self.rows(), counts.cumsum(0) - counts, mode="sum")
        return sums.view(len(batch), 2, -1)

    def _sums(self, batch: Minibatch) -> Tensor:
        if not self.own.is_cpu:
            return self.sums_on_any_device(batch)
        sums: Tensor = _FirstLayer.apply(self.own, self.shared, self, batch)  # type: ignore[no-untyped-call]
        return sums

    def forward(self, batch: Minibatch) -> Tensor:
        """Return each sample's score in centipawns."""
        units = self._sums(batch) + self.bias
        squares = torch.nn.functional.hardtanh(units, 0, 1).square().flatten(1)
        first = units[:, :, 0]
        outputs, tempos = self._last_layer()
        scores = torch.addmm(tempos, squares, outputs.t()).gather(1, _buckets_of(batch).to(units.device)[:, None])
        return OUTPUT_SCALE * scores.flatten() + UNIT * (first[:, 0] - first[:, 1])

    def _last_layer(self) -> tuple[Tensor, Tensor]:
        return self.buckets[:, :-1] + self.outputs.flatten(), self.buckets[:, -1] + self.tempo

    @torch.no_grad()
    def quantise(self) -> "Quantised":
        rows = self.rows()
        rows[BIAS_FEATURE] += self.bias
        outputs, tempos = self._last_layer()
        scaled = (UNIT * rows, OUTPUT_SCALE * outputs.view(OUTPUT_BUCKETS, 2, -1), OUTPUT_SCALE * tempos)
        return Quantised(*(numbers.round().clamp(-32767, 32767).to(torch.int16) for numbers in scaled))


class Quantised(NamedTuple):
    rows: Tensor
    outputs: Tensor
    """By bucket, by side with the mover first, and by unit."""
    tempos: Tensor

    @staticmethod
    def of(width: int, numbers: bytes) -> "Quantised":
        flat = torch.from_numpy(numpy.frombuffer(numbers, "<i2").astype("int16"))
        table = flat[:-OUTPUT_BUCKETS].view(-1, width)
        return Quantised(table[:FEATURES], table[FEATURES:].view(OUTPUT_BUCKETS, 2, width), flat[-OUTPUT_BUCKETS:])

    def numbers(self) -> bytes:
        return b"".join(part.numpy().astype("<i2").tobytes() for part in self)

    def hidden(self, batch: Minibatch) -> tuple[Tensor, Tensor]:
        """Return the hidden units as the engine has them, before and after their activation."""
        units = _gather(self.rows.float(), batch).long()
        return units, units.clamp(0, UNIT).square() * SQUARED_UNIT // UNIT**2

    def scores(self, batch: Minibatch) -> Tensor:
        """Work out, in integers too wide to overflow, what the engine should answer."""
        (units, squares), buckets = self.hidden(batch), _buckets_of(batch)
        weighed = (squares * self.outputs[buckets]).sum((1, 2)) // SQUARED_UNIT
        return (weighed + units[:, 0, 0] - units[:, 1, 0] + self.tempos[buckets]).clamp(-MAX_EVALUATION, MAX_EVALUATION)
