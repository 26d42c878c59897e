"""Learns the policy, which orders quiet moves in the search, from the moves of self-play games. Needs PyTorch.

python -m tools.policy games.bin --out engine/games/shogi/policy.bin
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from henka.engine import Board
from henka.engine.core import quiet_move_features, recorded_move
from henka.engine.core.constants import NO_MOVE, PROVEN, QUIET_MOVES
from henka.engine.games.shogi.core.constants import CLASS_FEATURES, FEATURES_PER_MOVE
from henka.engine.training.game_file import GameReader
from henka.engine.training.played_game import PlayedGame, unpack_games
from henka.engine.variant import get_variant

BATCH_SIZE = 1024
# Choices are shuffled within this many games, which takes about 500 MB.
SHARD_GAMES = 1000
HELD_OUT_GAMES = 200
LEARNING_RATE = 0.015
REFINING_RATE = 0.003
OWN_DECAY = 0.1
# Any move may be played in a position that is lost by more than this.
HOPELESS = -3000
# The engine's weights are bytes, in sixteenths.
SCALE = 16


class Choice(NamedTuple):
    features: bytes
    count: int
    played: int


class Batch(NamedTuple):
    features: Tensor
    """A row for each move of each choice."""
    owners: Tensor
    played: Tensor

    @staticmethod
    def of(choices: Sequence[Choice]) -> "Batch":
        features = numpy.frombuffer(bytearray().join(choice.features for choice in choices), numpy.int32)
        counts = torch.tensor([choice.count for choice in choices])
        played = counts.cumsum(0) - counts + torch.tensor([choice.played for choice in choices])
        return Batch(torch.from_numpy(features), torch.repeat_interleave(counts), played)

    def loss(self, weights: Tensor) -> Tensor:
        """Return the mean surprise at the moves played, in nats."""
        logits = weights.index_select(0, self.features).view(-1, FEATURES_PER_MOVE).sum(1)
        totals = torch.zeros(len(self.played)).index_add(0, self.owners, logits.exp())
        return (totals.log() - logits[self.played]).mean()


def choices_in(variant: str, games: Sequence[PlayedGame]) -> Iterator[Choice]:
    """Yield each position in which a search chose a quiet move."""
    for played in games:
        game, last = Board(variant)._game, NO_MOVE
        for packed, score in zip(played.moves, played.scores, strict=True):
            move, quiets = recorded_move(game, packed), game.legal_moves(QUIET_MOVES)
            if HOPELESS < score < PROVEN and move in quiets:
                yield Choice(quiet_move_features(game, last), len(quiets), quiets.index(move))
            game.push(move)
            last = move


def fit(variant: str, games: list[PlayedGame], parent: Tensor | None) -> Tensor:
    """A class of move has its own weights, plus those of its kind and of its manner, which help a rare one."""
    own, by_kind, by_manner = (
        torch.zeros(*shape, CLASS_FEATURES, requires_grad=True) for shape in ((4, 16), (1, 16), (4, 1))
    )
    inherited, rate = (0, LEARNING_RATE) if parent is None else (parent, REFINING_RATE)
    optimiser = torch.optim.AdamW([own, by_kind, by_manner], weight_decay=OWN_DECAY, fused=True)
    for first in range(0, len(games), SHARD_GAMES):
        shard = games[first : first + SHARD_GAMES]
        choices = list(choices_in(variant, shard))
        random.Random(first).shuffle(choices)
        for place in range(0, len(choices), BATCH_SIZE):
            done = (first + len(shard) * place / len(choices)) / len(games)
            optimiser.param_groups[0]["lr"] = rate * (1 - done)
            optimiser.zero_grad()
            batch = Batch.of(choices[place : place + BATCH_SIZE])
            torch.autograd.backward(batch.loss((own + by_kind + by_manner).flatten() + inherited))
            optimiser.step()
    return (own + by_kind + by_manner).flatten().detach() + inherited


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, nargs="+", help="files of `henka train selfplay`, the best last")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--refine", action="store_true", help="begin with the shipped policy, not with zeros")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    readers = [GameReader(path) for path in arguments.games]
    variant = readers[0].config.variant
    games = [game for reader in readers for batch in reader.batches() for game in unpack_games(batch.packed)]
    count = len(games) - min(HELD_OUT_GAMES, len(games) // 2)
    shipped = torch.frombuffer(bytearray(get_variant(variant).policy), dtype=torch.int8) / SCALE
    weights = (SCALE * fit(variant, games[:count], shipped if arguments.refine else None)).round().clamp(-127, 127)
    arguments.out.write_bytes(weights.to(torch.int8).numpy().tobytes())
    held_out = Batch.of(list(choices_in(variant, games[count:])))
    print(f"Learned from {count:,} games. Held-out loss {held_out.loss(weights / SCALE):.3f} nats", end=", ")
    print(f"against {held_out.loss(shipped):.3f} for the shipped policy and {held_out.loss(0 * weights):.3f} for none")


if __name__ == "__main__":
    main()
