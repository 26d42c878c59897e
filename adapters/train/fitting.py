"""The second stage: from games to a checked network file."""

import io
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import replace_file
from henka.adapters.common.progress import progress_display
from henka.engine.network import (
    MOST_SOURCES,
    NO_EXTRAS,
    Extras,
    LoadedNetwork,
    pack_network,
    policy_for,
    unpack_network,
)
from henka.engine.training import RIVALS, Minibatch, Samples, comparisons

from .config import TrainingConfig, Writer
from .dataset import Dataset
from .files import locked, say
from .model import Model, Quantised, buffer_of
from .policy import refit_policy
from .preconditioning import Preconditioner
from .self_play import name_of
from .volatility import fit_volatility, trust_in

# Every step touches every row, so large batches are quicker. Few samples need small ones, to make enough steps.
SMALL_BATCH = 2048
LARGE_BATCH = 8192
MANY_SAMPLES = 1_000_000
LEARNING_RATE = 2e-3
# At that rate, the noise of the steps would cost a trained network more than a million positions teach it.
REFINING_RATES = (7e-4, 4.5e-4, 3e-4)  # of a row's own weights, of its groups', and of the last layer
WARM_UP_STEPS = 50
# A row's own weights decay much faster than those that it shares, so a rare row stays near its groups.
OWN_DECAY = 0.2
SHARED_DECAY = 0.05
# How much of a target is the game's result. The rest is the search's score.
RESULT_SHARE = 0.05
# The move played should also lead to a better score than other moves do. Its odds rise e-fold with this lead.
RANKING_CENTIPAWNS = 100
RANKING_WEIGHT = 0.0032
RANKED_PER_STEP = 1024
CHECKPOINT_FORMAT = 3
CHECKPOINT_SECONDS = 20.0
# Rounding moves a score by a few centipawns. Far more means that some weight does not fit 16 bits.
LARGEST_MEAN_ROUNDING = 25.0


def _labels(batch: Minibatch, device: torch.device | None = None) -> tuple[torch.Tensor, ...]:
    labels = torch.zeros(len(batch), 3)
    batch.write_labels(buffer_of(labels))
    return labels.to(device).unbind(1)


def _fair_sample(dataset: Dataset) -> Minibatch:
    count = dataset.shard_sizes[0]
    sample: Minibatch = Minibatch(dataset.shard(0), list(range(0, count, 1 + count // 50_000)))
    return sample


def _errors(scores: torch.Tensor, scale: int, chances: torch.Tensor) -> torch.Tensor:
    return (torch.sigmoid(scores / scale) - chances).square()


def _scale_of(scores: torch.Tensor, chances: torch.Tensor) -> int:
    """Return the centipawns for which sigmoid(score / scale) best predicts the chances."""
    return min(range(200, 6001, 5), key=lambda scale: float(_errors(scores, scale, chances).mean()))


def _add_new_rows(state: dict[str, Any], model: Model) -> None:
    """A checkpoint of format 1 lacks the last features and groups. They begin at zero, as do their moments."""
    for place, name in enumerate(("own", "shared")):
        moments = state["optimiser"]["state"][place]
        for holder, key in ((state["model"], name), (moments, "exp_avg"), (moments, "exp_avg_sq")):
            holder[key] = torch.nn.functional.pad(holder[key], (0, 0, 0, len(getattr(model, name)) - len(holder[key])))


class _Trainer:
    def __init__(
        self, dataset: Dataset, config: TrainingConfig, parent: LoadedNetwork | None, checkpoint: Path
    ) -> None:
        self._dataset, self._config, self._parent, self._checkpoint = dataset, config, parent, checkpoint
        self._batch_size = LARGE_BATCH if dataset.training_count >= MANY_SAMPLES else SMALL_BATCH
        torch.manual_seed(config.seed)
        width = config.width_after(parent)
        self.model = model = Model(width, Quantised.of(parent.width, parent.numbers()) if parent else None)
        sample = _fair_sample(dataset)
        if parent:
            model.precondition(sample)
        model.to("cuda" if torch.cuda.is_available() else "cpu")
        groups = [
            {"params": [model.own], "weight_decay": OWN_DECAY},
            {"params": [model.shared], "weight_decay": SHARED_DECAY},
            {"params": [model.bias, model.outputs, model.tempo, model.buckets], "weight_decay": 0.0},
        ]
        self._rates = REFINING_RATES if parent else (LEARNING_RATE,) * len(groups)
        self._optimiser = torch.optim.AdamW(groups, fused=True)
        scores, _, results = _labels(sample)
        self._search_scale = self._scale = _scale_of(scores, results)
        if parent:
            # A search scores more widely than its network. Learning that would stretch every generation's scores.
            self._scale = _scale_of(model(sample).detach(), self._targets(sample))
        self._identity = [dataset.checksum, name_of(parent), width, config.epochs, config.seed]

    def _targets(self, batch: Minibatch) -> torch.Tensor:
        _, td_targets, results = _labels(batch, self.model.own.device)
        return torch.lerp(torch.sigmoid(td_targets / self._search_scale), results, RESULT_SHARE)

    def loss(self, batch: Minibatch, rows: torch.Tensor | None = None) -> torch.Tensor:
        errors = _errors(self.model(batch, rows), self._scale, self._targets(batch))
        if not self._parent:
            return errors.mean()
        trust = trust_in(self._parent, batch).to(errors.device)
        return (trust * errors).sum() / trust.sum()

    def ranking_loss(self, batch: Minibatch, rows: torch.Tensor) -> torch.Tensor:
        """The scores after a move are the opponent's."""
        odds: torch.Tensor = -self.model(batch, rows).view(-1, 1 + RIVALS) / RANKING_CENTIPAWNS
        return (odds.logsumexp(1) - odds[:, 0]).mean()

    def _learn(self, samples: Samples, indices: list[int], step: int) -> None:
        rows = self.model.rows()
        loss = self.loss(Minibatch(samples, indices), rows)
        if compared := comparisons(self._dataset.variant, samples, indices[:RANKED_PER_STEP], step):
            loss += RANKING_WEIGHT * self.ranking_loss(compared, rows)
        self._optimiser.zero_grad()
        torch.autograd.backward(loss)
        self._optimiser.step()

    def train(self) -> None:
        first = self._restore()
        steps = self._config.epochs * sum(map(self._steps_for, self._dataset.shard_sizes))
        saved_at = time.monotonic()
        with progress_display("Training", steps=20) as progress:
            for step, (samples, indices) in enumerate(self._batches(first), first):
                for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
                    group["lr"] = rate * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
                self._learn(samples, indices, step)
                if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                    self._save(step + 1)
                    saved_at = time.monotonic()
                progress((step + 1) / steps)
        self.model.cpu()

    def _steps_for(self, samples: int) -> int:
        return max(1, samples // self._batch_size)

    def _batches(self, skipped: int) -> Iterator[tuple[Samples, list[int]]]:
        shards = list(enumerate(self._dataset.shard_sizes))
        for turn, (shard, size) in enumerate(shards * self._config.epochs):
            order = torch.randperm(size, generator=torch.Generator().manual_seed(self._config.seed + turn))
            for indices in torch.split(order, self._batch_size)[max(0, skipped) : self._steps_for(size)]:
                yield self._dataset.shard(shard), indices.tolist()
            skipped -= self._steps_for(size)

    def _save(self, step: int) -> None:
        state = {"identity": [CHECKPOINT_FORMAT, *self._identity], "step": step, "batch_size": self._batch_size}
        packed = io.BytesIO()
        torch.save(state | {"model": self.model.state_dict(), "optimiser": self._optimiser.state_dict()}, packed)
        replace_file(self._checkpoint, [packed.getvalue()])

    def _restore(self) -> int:
        """Return the first step that is still to do."""
        if not self._checkpoint.exists():
            return 0
        try:
            state: dict[str, Any] = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
            (version, *identity), step = state["identity"], int(state["step"])
        except Exception:  # PyTorch has many ways to refuse a file
            raise CommandError(f"{self._checkpoint} is damaged; delete it to train from the start") from None
        if identity != self._identity or version not in range(1, CHECKPOINT_FORMAT + 1):
            raise UsageError(f"{self._checkpoint} comes from other games or settings; delete it to train afresh")
        if version == 1:
            _add_new_rows(state, self.model)
        # Before format 3, batches were small, all buckets had the same weights, and nothing was preconditioned.
        self._batch_size = state.get("batch_size", SMALL_BATCH)
        plain = Preconditioner(self.model.own.shape[1]).state_dict(prefix="preconditioner.")
        self.model.load_state_dict(plain | {"buckets": torch.zeros_like(self.model.buckets)} | state["model"])
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state["optimiser"]["state"]})
        say(f"Resuming after {step:,} steps")
        return step


@torch.no_grad()
def checked_file(model: Model, variant: str, batch: Minibatch, extras: Extras) -> tuple[bytes, float]:
    """Quantise, and make sure that the engine reads the file as meant. Return it and the mean cost of rounding."""
    quantised = model.quantise()
    packed = pack_network(variant, quantised.rows.shape[1], quantised.numbers(), extras)
    engine = torch.tensor(batch.engine_scores(unpack_network(packed, "the new network").weights))
    if differences := int((engine != quantised.scores(batch)).sum()):
        raise CommandError(f"the engine and the trainer disagree on {differences} of {len(batch)} positions")
    rounding = float((engine - model(batch)).abs().mean())
    if not rounding <= LARGEST_MEAN_ROUNDING:
        raise CommandError(f"quantising moves the scores by {rounding:.0f} cp on average: the training has diverged")
    return packed, rounding


def fit(games: Sequence[Path], out: Path, config: TrainingConfig, parent: LoadedNetwork | None, write: Writer) -> str:
    """Train a network for the file `out`, hand it to `write`, and return a line about it."""
    torch.set_num_threads(1)  # the layers are so small that more threads mostly wait for each other
    torch.set_flush_denormal(True)  # the weights of unused rows decay into numbers that are slow to multiply
    with locked(out):
        dataset = Dataset(games)
        if parent and parent.variant != dataset.variant:
            raise UsageError(f"--eval is a network for {parent.variant}, and the games are {dataset.variant}")
        inherited = parent.extras if parent else NO_EXTRAS
        sources = dataset.sources_after(inherited.sources)
        if len(sources) > MOST_SOURCES:
            raise UsageError(f"a network can learn from {MOST_SOURCES:,} files of games at most")
        say(f"Learning from {dataset.training_count:,} quiet positions")
        checkpoint = out.with_name(f"{out.name}.checkpoint")
        trainer = _Trainer(dataset, config, parent, checkpoint)
        trainer.train()
        say("Refitting the policy")
        refit = refit_policy(dataset.variant, dataset.newest_games(), policy_for(dataset.variant, parent))
        sample = _fair_sample(dataset)
        volatility = fit_volatility(trainer.model.quantise(), sample, _labels(sample)[0])
        extras = Extras(inherited.lead, volatility, refit.policy, sources)
        packed, rounding = checked_file(trainer.model, dataset.variant, dataset.held_out, extras)
        write([packed])
        checkpoint.unlink(missing_ok=True)
    return (
        f"{out}: loss {trainer.loss(dataset.held_out).item():.5f} on {len(dataset.held_out):,} held-out positions. "
        f"The engine scores each as the trainer's integers do, which is {rounding:.1f} cp from its floats on average. "
        f"The policy's loss is {refit.loss:.3f} nats, from {refit.parents_loss:.3f}"
    )
