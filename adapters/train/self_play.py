"""The first stage: self-play, on this machine's threads or on a cluster."""

import functools
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.executors import Cluster, LocalThreads
from henka.adapters.common.journal import AppendedFile, replace_file
from henka.adapters.common.progress import progress_display
from henka.engine import SearchControl
from henka.engine.network import LoadedNetwork, unpack_network
from henka.engine.system import usable_cores
from henka.engine.training.game_file import HANDWRITTEN, PREAMBLE, Batch, DatagenConfig, GameReader, batch_block, header
from henka.engine.training.self_play import Order, play_batch

from .files import locked, say

NODES = 250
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


def play_timed_batch(order: Order, network: bytes | None, signals: SearchControl | None = None) -> Batch:
    started = time.thread_time()
    games = play_batch(order, None if network is None else _unpacked(network), signals or SearchControl())
    return Batch.of(order.batch, games, time.thread_time() - started)


class _Batches:
    """Keeps an executor busy with the batches from `first` on, and hands them back in order."""

    def __init__(
        self, datagen: DatagenConfig, network: bytes | None, machines: Machines, first: int, cleanup: ExitStack
    ) -> None:
        self._datagen, self._network, self._unordered = datagen, network, first
        self._running: dict[Future[Batch], int] = {}  # with each batch's number
        self._finished: dict[int, Batch] = {}
        self._signals = None
        self._executor: LocalThreads | Cluster
        if machines.scheduler is None:
            self._executor = LocalThreads(machines.concurrency or usable_cores())
            self._signals = SearchControl()
        else:
            self._executor = Cluster(machines.scheduler, machines.concurrency, say)
        cleanup.callback(self._executor.close)
        if self._signals is not None:
            cleanup.callback(self._signals.stop)

    def batch(self, number: int) -> Batch:
        while number not in self._finished:
            while len(self._running) < self._executor.capacity():
                self._submit(self._unordered)
                self._unordered += 1
            for future in wait(self._running, _TICK, FIRST_COMPLETED).done:
                self._finished[self._running.pop(future)] = future.result()
        return self._finished.pop(number)

    def _submit(self, number: int) -> None:
        order = Order(self._datagen.variant, self._datagen.nodes, self._datagen.seed, number, GAMES_PER_BATCH)
        future = self._executor.submit(f"batch {number}", play_timed_batch, order, self._network, self._signals)
        self._running[future] = number


def _resume(path: Path, datagen: DatagenConfig, positions: int) -> Totals:
    if not path.exists():
        replace_file(path, [header(datagen)])
    reader = GameReader(path)
    for name, old, new in zip(DatagenConfig._fields, reader.config, datagen, strict=True):
        if old != new:
            raise UsageError(f"{path} holds other games (its {name} is {old}, not {new}); choose another --out")
    totals = functools.reduce(Totals.plus, reader.batches(), Totals())
    if totals.positions < positions:
        with path.open("r+b") as file:
            file.write(PREAMBLE)  # an older format only lacks some endings
            file.truncate(reader.intact_bytes)
    return totals


def settle(
    path: Path, variant: str, nodes: int | None, seed: int | None, network: LoadedNetwork | None
) -> DatagenConfig:
    """Fill in what the user has left open: as in the file, or for a new one with a seed that is new to the network."""
    unplayed = network.last_seed() + 1 if network and network.extras.sources else 0
    usual = GameReader(path).config if path.is_file() else DatagenConfig(variant, NODES, unplayed, "")
    return DatagenConfig(variant, nodes or usual.nodes, usual.seed if seed is None else seed, name_of(network))


def generate(
    path: Path, datagen: DatagenConfig, network: LoadedNetwork | None, positions: int, machines: Machines
) -> Totals:
    """Make a file of games, or extend it, until it holds so many positions."""
    with ExitStack() as cleanup:
        cleanup.enter_context(locked(path))
        totals = _resume(path, datagen, positions)
        if totals.positions >= positions:
            return totals
        if totals.batches:
            say(f"Resuming after {totals.positions:,} positions")
        file = cleanup.enter_context(AppendedFile(path))
        batches = _Batches(datagen, network.packed if network else None, machines, totals.batches, cleanup)
        progress = cleanup.enter_context(progress_display("Self-play", steps=100))
        while totals.positions < positions:
            try:
                batch = batches.batch(totals.batches)
            except MemoryError:
                raise CommandError("out of memory in self-play; lower --concurrency") from None
            file.write(batch_block(batch), sync=True)
            totals = totals.plus(batch)
            progress(min(1, totals.positions / positions))
    return totals
