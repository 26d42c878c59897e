"""The network in floating point, as PyTorch trains it, and its rounding to the engine's integers."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy
import torch
from torch import Tensor

from henka.engine.training import BIAS_FEATURE, FEATURES, MAX_EVALUATION, OUTPUT_BUCKETS, SQUARED_UNIT, UNIT, Minibatch

from .factors import membership_matrix
from .preconditioning import Preconditioner

# Centipawns for an output weight of 1.
OUTPUT_SCALE = 512


def buffer_of(tensor: Tensor) -> memoryview:
    return tensor.detach().numpy().data


def _gather(table: Tensor, batch: Minibatch) -> Tensor:
    """Return the sums of the selected rows, by sample, by side with the mover first, and by unit."""
    sums = torch.empty(len(batch), 2, table.shape[1])
    batch.gather(buffer_of(table), buffer_of(sums), table.shape[1])
    return sums


def _scatter(sums: Tensor, batch: Minibatch) -> Tensor:
    """The transpose of `_gather`."""
    table = torch.zeros(FEATURES, sums.shape[2])
    batch.scatter(buffer_of(table), buffer_of(sums.contiguous()), table.shape[1])
    return table


def _buckets_of(batch: Minibatch) -> Tensor:
    return torch.frombuffer(batch.output_buckets(), dtype=torch.uint8).long()


class _Context(Protocol):
    transposed: Callable[[Tensor], Tensor]


class _LinearMap(torch.autograd.Function):
    """A map with its own way back. PyTorch's sparse layers sort their indices there, which costs more than the rest."""

    @staticmethod
    def forward(context: _Context, values: Tensor, *maps: Callable[[Tensor], Tensor]) -> Tensor:
        direct, context.transposed = maps
        return direct(values)

    @staticmethod
    def backward(context: _Context, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradients[0]), None, None


def _mapped(values: Tensor, direct: Callable[[Tensor], Tensor], transposed: Callable[[Tensor], Tensor]) -> Tensor:
    mapped: Tensor = _LinearMap.apply(values, direct, transposed)  # type: ignore[no-untyped-call]
    return mapped


class Model(torch.nn.Module):
    """A row has the weights that it inherits, which stay fixed, and learns by its own and by those of its groups."""

    groups_of_rows: Tensor
    rows_of_groups: Tensor
    inherited: Tensor

    def __init__(self, width: int, parent: "Quantised | None") -> None:
        super().__init__()
        members = membership_matrix()
        with warnings.catch_warnings(action="ignore"):  # that the compressed layout is in beta
            self.register_buffer("groups_of_rows", members.to_sparse_csr(), persistent=False)
            self.register_buffer("rows_of_groups", members.t().to_sparse_csr(), persistent=False)
        self.register_buffer("inherited", torch.zeros(FEATURES, width), persistent=False)
        self.own = torch.nn.Parameter(torch.zeros(FEATURES, width))
        self.shared = torch.nn.Parameter(0.015 * torch.randn(members.shape[1], width))
        self.bias = torch.nn.Parameter(torch.full((width,), 0.25))
        mover = 0.1 * torch.randn(width)
        self.outputs = torch.nn.Parameter(torch.stack([mover, -mover]))
        self.tempo = torch.nn.Parameter(torch.zeros(()))
        # What each bucket adds to those two: its output weights, and last its tempo.
        self.buckets = torch.nn.Parameter(torch.zeros(OUTPUT_BUCKETS, 2 * width + 1))
        self.preconditioner = Preconditioner(width)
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

    def precondition(self, sample: Minibatch) -> None:
        """Call this on a CPU, before any step. It keeps the parent's units as they are."""
        sums = _gather(self.rows(), sample).requires_grad_()
        (slopes,) = torch.autograd.grad(self._scores(sums, sample).sum(), sums)
        lists = 2 * len(sample)
        self.preconditioner.fit(lambda table: _scatter(_gather(table, sample), sample) / lists, slopes.flatten(0, 1))
        self.shared.data = self.shared.data @ self.preconditioner.rotation.inverse()

    def rows(self) -> Tensor:
        of_groups = _mapped(self.shared, self.groups_of_rows.matmul, self.rows_of_groups.matmul)
        rows: Tensor = self.inherited + self.preconditioner(self.own + of_groups)
        return rows

    def sums_on_any_device(self, rows: Tensor, batch: Minibatch) -> Tensor:
        """The first layer in PyTorch's own operations, since the core's cannot reach a GPU's memory."""
        features, counts = (
            torch.frombuffer(numbers, dtype=torch.int16).to(rows.device).long() for numbers in batch.features()
        )
        sums = torch.nn.functional.embedding_bag(features, rows, counts.cumsum(0) - counts, mode="sum")
        return sums.view(len(batch), 2, -1)

    def _sums(self, rows: Tensor, batch: Minibatch) -> Tensor:
        if not rows.is_cpu:
            return self.sums_on_any_device(rows, batch)
        return _mapped(rows, partial(_gather, batch=batch), partial(_scatter, batch=batch))

    def forward(self, batch: Minibatch, rows: Tensor | None = None) -> Tensor:
        """Return each sample's score in centipawns. The batches of one step may share their `rows`."""
        return self._scores(self._sums(self.rows() if rows is None else rows, batch), batch)

    def _scores(self, sums: Tensor, batch: Minibatch) -> Tensor:
        units = sums + self.bias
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
