"""Learns the policy, which orders quiet moves in the search, from the moves of self-play games. Needs PyTorch.

python -m tools.policy games.bin --out engine/games/shogi/policy.bin
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import islice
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
from henka.engine.training.played_game import unpack_games

BATCH_SIZE = 512
LEARNING_RATE = 0.02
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


def read_choices(paths: Sequence[Path]) -> Iterator[Choice]:
    """Yield each position in which a search chose a quiet move."""
    for reader in map(GameReader, paths):
        for played in (game for batch in reader.batches() for game in unpack_games(batch.packed)):
            game = Board(reader.config.variant)._game
            last = previous = NO_MOVE
            for packed, score in zip(played.moves, played.scores, strict=True):
                move, quiets = recorded_move(game, packed), game.legal_moves(QUIET_MOVES)
                if HOPELESS < score < PROVEN and move in quiets:
                    yield Choice(quiet_move_features(game, last, previous), len(quiets), quiets.index(move))
                game.push(move)
                last, previous = move, last


def fit(choices: list[Choice], epochs: int) -> Tensor:
    """A class of move has its own weights, plus those of its kind and of its manner, which help a rare one."""
    own, by_kind, by_manner = (
        torch.zeros(*shape, CLASS_FEATURES, requires_grad=True) for shape in ((4, 16), (1, 16), (4, 1))
    )
    optimiser = torch.optim.AdamW([own, by_kind, by_manner], weight_decay=OWN_DECAY)
    shuffled = [choices[index] for index in torch.randperm(len(choices), generator=torch.Generator().manual_seed(0))]
    batches = [Batch.of(shuffled[first : first + BATCH_SIZE]) for first in range(0, len(shuffled), BATCH_SIZE)]
    for step, batch in enumerate(batches * epochs):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / (epochs * len(batches)))
        optimiser.zero_grad()
        torch.autograd.backward(batch.loss((own + by_kind + by_manner).flatten()))
        optimiser.step()
    return (own + by_kind + by_manner).flatten().detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, nargs="+", help="files of `henka train selfplay`, all of one game")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--choices", type=int, default=1_000_000, help="the most to read; each takes about 7 KB")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    choices = list(islice(read_choices(arguments.games), arguments.choices))
    count = len(choices) * 19 // 20
    weights = (SCALE * fit(choices[:count], arguments.epochs)).round().clamp(-127, 127)
    arguments.out.write_bytes(weights.to(torch.int8).numpy().tobytes())
    held_out = Batch.of(choices[count:])
    print(f"Learned from {count:,} choices. Held-out loss {held_out.loss(weights / SCALE):.3f} nats", end=", ")
    print(f"against {held_out.loss(0 * weights):.3f} for a blind guess")


if __name__ == "__main__":
    main()
