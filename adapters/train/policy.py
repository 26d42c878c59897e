"""Refits the policy, which orders quiet moves in the search, to the moves of self-play games."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from henka.engine.training.choices import CLASS_FEATURES, FEATURES_PER_MOVE, Choice, choices_in
from henka.engine.training.played_game import PlayedGame

BATCH_SIZE = 1024
MOST_GAMES = 10_000
# Choices are shuffled within this many games, which takes about 300 MB.
SHARD_GAMES = 1000
HELD_OUT_GAMES = 200
LEARNING_RATE = 0.003
DECAY = 0.1
# The engine's weights are bytes, in sixteenths.
SCALE = 16


class Refit(NamedTuple):
    policy: bytes
    loss: float
    """The mean surprise at the held-out moves, in nats."""
    parents_loss: float


class _Batch(NamedTuple):
    features: Tensor
    """Those of each move of each choice."""
    owners: Tensor
    played: Tensor

    @staticmethod
    def of(choices: Sequence[Choice]) -> "_Batch":
        features = numpy.frombuffer(bytearray().join(choice.features for choice in choices), numpy.int32)
        counts = torch.tensor([choice.moves for choice in choices])
        played = counts.cumsum(0) - counts + torch.tensor([choice.played for choice in choices])
        return _Batch(torch.from_numpy(features), torch.repeat_interleave(counts), played)

    def logits(self, weights: Tensor) -> Tensor:
        return weights.index_select(0, self.features).view(-1, FEATURES_PER_MOVE).sum(1)

    def log_totals(self, logits: Tensor) -> Tensor:
        return torch.zeros(len(self.played)).index_add(0, self.owners, logits.exp()).log()

    def loss(self, weights: Tensor) -> Tensor:
        logits = self.logits(weights)
        return (self.log_totals(logits) - logits[self.played]).mean()

    def entropy(self, logits: Tensor) -> float:
        surprises = self.log_totals(logits)[self.owners] - logits
        return float((surprises * (-surprises).exp()).sum()) / len(self.played)


def _learn(variant: str, games: list[PlayedGame], parent: Tensor) -> Tensor:
    """A class of move has its own weights, plus those of its kind and of its manner, which help a rare one."""
    own, by_kind, by_manner = (
        torch.zeros(*shape, CLASS_FEATURES, requires_grad=True) for shape in ((4, 16), (1, 16), (4, 1))
    )
    optimiser = torch.optim.AdamW([own, by_kind, by_manner], weight_decay=DECAY, fused=True)
    for first in range(0, len(games), SHARD_GAMES):
        shard = games[first : first + SHARD_GAMES]
        choices = list(choices_in(variant, shard))
        random.Random(first).shuffle(choices)
        for place in range(0, len(choices), BATCH_SIZE):
            done = (first + len(shard) * place / len(choices)) / len(games)
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - done)
            optimiser.zero_grad()
            batch = _Batch.of(choices[place : place + BATCH_SIZE])
            torch.autograd.backward(batch.loss((own + by_kind + by_manner).flatten() + parent))
            optimiser.step()
    return (own + by_kind + by_manner).flatten().detach() + parent


def _on_scale_of(parent: Tensor, weights: Tensor, batch: _Batch) -> Tensor:
    """Give the logits the parent's level and entropy, which the search's margins are tuned to.

    A search favours the moves that its policy likes, so otherwise each generation would be surer than the last.
    """
    old, new = batch.logits(parent), batch.logits(weights)
    wanted = batch.entropy(old)
    stretch = min((step / 100 for step in range(60, 121)), key=lambda each: abs(batch.entropy(each * new) - wanted))
    return stretch * weights + (batch.log_totals(old) - batch.log_totals(stretch * new)).mean() / FEATURES_PER_MOVE


def refit_policy(variant: str, newest_games: Iterator[PlayedGame], parent_policy: bytes) -> Refit:
    """The parent's stays unless the new one is better at the held-out games."""
    games = list(islice(newest_games, MOST_GAMES))
    count = min(HELD_OUT_GAMES, (len(games) + 1) // 2)
    choices = list(choices_in(variant, games[:count]))
    if not choices:
        return Refit(parent_policy, 0, 0)
    held_out = _Batch.of(choices)
    parent = torch.frombuffer(bytearray(parent_policy), dtype=torch.int8) / SCALE
    weights = _on_scale_of(parent, _learn(variant, games[count:][::-1], parent), held_out)
    rounded = (SCALE * weights).round().clamp(-127, 127)
    loss, parents_loss = float(held_out.loss(rounded / SCALE)), float(held_out.loss(parent))
    if not loss < parents_loss:
        return Refit(parent_policy, parents_loss, parents_loss)
    return Refit(rounded.to(torch.int8).numpy().tobytes(), loss, parents_loss)
