"""The first stage: self-play, on this machine's threads or on a cluster."""

import functools
import time
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.cluster import ATTEMPTS, Cluster
from henka.adapters.common.journal import AppendedFile, replace_file
from henka.adapters.common.progress import progress_display
from henka.engine.core import Signals
from henka.engine.cores import usable_cores
from henka.engine.network import LoadedNetwork, unpack_network
from henka.engine.training.game_file import HANDWRITTEN, Batch, GameReader, Recipe, batch_block, header
from henka.engine.training.self_play import Order, play_batch

from .files import locked, say

GAMES_PER_BATCH = 32
_TICK = 0.2  # seconds


class Machines(NamedTuple):
    concurrency: int | None
    scheduler: str | None


class Totals(NamedTuple):
    batches: int = 0
    games: int = 0
    positions: int = 0
    milliseconds: int = 0

    def plus(self, batch: Batch) -> "Totals":
        return Totals(
            self.batches + 1,
            self.games + batch.games,
            self.positions + batch.positions,
            self.milliseconds + batch.milliseconds,
        )

    def __str__(self) -> str:
        return f"{self.positions:,} positions in {self.games:,} games, {self.milliseconds / 60_000:.1f} core minutes"


@functools.lru_cache(maxsize=1)
def _unpacked(network: bytes) -> LoadedNetwork:
    return unpack_network(network, "the network that was sent")


def name_of(network: LoadedNetwork | None) -> str:
    return network.checksum if network else HANDWRITTEN


def play_timed_batch(order: Order, network: bytes | None, signals: Signals | None = None) -> Batch:
    started = time.thread_time()
    games = play_batch(order, None if network is None else _unpacked(network).weights, signals or Signals())
    return Batch.of(order.batch, games, time.thread_time() - started)


class _Batches:
    """Keeps an executor busy with the batches from `first` on, and hands them back in order."""

    def __init__(
        self, recipe: Recipe, network: bytes | None, machines: Machines, first: int, cleanup: ExitStack
    ) -> None:
        self._recipe, self._network, self._unordered = recipe, network, first
        self._running: dict[Future[Batch], tuple[int, int]] = {}  # each batch's number, and the attempts left
        self._finished: dict[int, Batch] = {}
        self._cluster = self._signals = None
        self._threads = machines.concurrency or usable_cores()
        self._executor: Executor
        if machines.scheduler is None:
            self._executor = cleanup.enter_context(ThreadPoolExecutor(self._threads, thread_name_prefix="self-play"))
            self._signals = Signals()
            cleanup.callback(self._signals.stop)
        else:
            self._cluster = Cluster(machines.scheduler, machines.concurrency, say)
            cleanup.callback(self._cluster.close)
            self._executor = self._cluster.executor

    def batch(self, number: int) -> Batch:
        while number not in self._finished:
            while len(self._running) < (self._cluster.capacity() if self._cluster else self._threads):
                self._submit(self._unordered, ATTEMPTS)
                self._unordered += 1
            for future in wait(self._running, _TICK, FIRST_COMPLETED).done:
                self._collect(future, *self._running.pop(future))
        return self._finished.pop(number)

    def _submit(self, number: int, attempts: int) -> None:
        order = Order(self._recipe.variant, self._recipe.nodes, self._recipe.seed, number, GAMES_PER_BATCH)
        self._running[self._executor.submit(play_timed_batch, order, self._network, self._signals)] = (
            number,
            attempts - 1,
        )

    def _collect(self, future: Future[Batch], number: int, attempts: int) -> None:
        try:
            if self._cluster and attempts and self._cluster.lost_its_workers(future):
                self._submit(number, attempts)
            else:
                self._finished[number] = future.result()
        except Exception as error:
            if not self._cluster:
                raise
            raise self._cluster.failure(f"batch {number}", error) from None


def _resume(path: Path, recipe: Recipe) -> Totals:
    if not path.exists():
        replace_file(path, [header(recipe)])
    reader = GameReader(path)
    for name, old, new in zip(Recipe._fields, reader.recipe, recipe, strict=True):
        if old != new:
            raise UsageError(f"{path} holds other games (its {name} is {old}, not {new}); choose another --out")
    totals = functools.reduce(Totals.plus, reader.batches(), Totals())
    if path.stat().st_size > reader.intact_bytes:
        with path.open("r+b") as file:
            file.truncate(reader.intact_bytes)
    return totals


def generate(path: Path, recipe: Recipe, network: LoadedNetwork | None, positions: int, machines: Machines) -> Totals:
    """Make a file of games, or extend it, until it holds so many positions."""
    with ExitStack() as cleanup:
        cleanup.enter_context(locked(path))
        totals = _resume(path, recipe)
        if totals.positions >= positions:
            return totals
        if totals.batches:
            say(f"Resuming after {totals.positions:,} positions")
        file = cleanup.enter_context(AppendedFile(path))
        batches = _Batches(recipe, network.packed if network else None, machines, totals.batches, cleanup)
        progress = cleanup.enter_context(progress_display("Self-play", steps=100))
        while totals.positions < positions:
            batch = batches.batch(totals.batches)
            file.write(batch_block(batch), sync=True)
            totals = totals.plus(batch)
            progress(min(1, totals.positions / positions))
    return totals
