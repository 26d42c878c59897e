"""The samples of some files of games: those held out, and shards to learn from, of which one is in memory."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.engine.network import Source, network_variants
from henka.engine.training import Minibatch, Samples, empty_samples
from henka.engine.training.game_file import Batch, GameFileError, GameReader
from henka.engine.training.played_game import PlayedGame, unpack_games

# How much of a position's target comes from the next one's.
TD_LAMBDA = 0.9
SHARD_SAMPLES = 2_000_000
_FEWEST = 1000
_MOST_HELD_OUT = 50_000


class _Block(NamedTuple):
    """Where a batch of games lies, and how many of its samples count."""

    reader: GameReader
    offset: int
    samples: int
    positions: int


class Dataset:
    """The last games of the last file are held out, whole, since the positions of one game are much alike."""

    def __init__(self, paths: Sequence[Path]) -> None:
        readers = [GameReader(path) for path in paths]
        self.variant = readers[0].config.variant
        if self.variant not in network_variants():
            raise GameFileError(f"{paths[0]} holds games of an unknown kind")
        self.checksum = 0
        self._blocks: list[_Block] = []
        for reader in readers:
            if reader.config.variant != self.variant:
                raise UsageError(f"{paths[0]} holds {self.variant} games, and {reader.path} does not")
            self._index(reader)
        count = _samples_in(self._blocks)
        if count < _FEWEST:
            raise UsageError(f"the games hold only {count} quiet positions, and training needs {_FEWEST}")
        self.held_out = self._hold_out(min(_MOST_HELD_OUT, count // 20))
        self.training_count = _samples_in(self._blocks)
        # Dealt in turn, so that each shard is a fair sample of every file.
        shards = -(-self.training_count // SHARD_SAMPLES)
        self._shards = [self._blocks[first::shards] for first in range(shards)]
        self.shard_sizes = [_samples_in(shard) for shard in self._shards]
        self._in_memory: dict[int, Samples] = {}

    def shard(self, number: int) -> Samples:
        """Only its first `shard_sizes[number]` samples may be learned from."""
        if number not in self._in_memory:
            self._in_memory.clear()
            self._in_memory[number] = self._load(self._shards[number])
        return self._in_memory[number]

    def sources_after(self, inherited: Sequence[Source]) -> list[Source]:
        """Return what a network has learned from once it has seen these games too. No game counts twice."""
        seen: Counter[GameReader] = Counter()
        for block in self._blocks:
            seen[block.reader] += block.positions
        most: dict[Source, int] = {}
        for source in [*inherited, *(reader.config.source(positions) for reader, positions in seen.items())]:
            games = source._replace(positions=0)
            most[games] = max(most.get(games, 0), source.positions)
        return [games._replace(positions=positions) for games, positions in most.items()]

    def newest_games(self) -> Iterator[PlayedGame]:
        for block in reversed(self._blocks):
            yield from unpack_games(_read_again(block).packed)

    def _index(self, reader: GameReader) -> None:
        offset = reader.intact_bytes
        for batch in reader.batches():
            self.checksum = zlib.crc32(batch.packed, self.checksum)
            self._blocks.append(_Block(reader, offset, len(self._replay([(reader, batch)])), batch.positions))
            offset = reader.intact_bytes

    def _hold_out(self, count: int) -> Minibatch:
        last: list[_Block] = []
        while _samples_in(last) < count:
            last.insert(0, self._blocks.pop())
        spare = _samples_in(last) - count
        self._blocks.append(last[0]._replace(samples=spare, positions=0))
        held_out: Minibatch = Minibatch(self._load(last), list(range(spare, spare + count)))
        return held_out

    def _load(self, blocks: list[_Block]) -> Samples:
        return self._replay((block.reader, _read_again(block)) for block in blocks)

    def _replay(self, batches: Iterable[tuple[GameReader, Batch]]) -> Samples:
        samples = empty_samples(self.variant, TD_LAMBDA)
        for reader, batch in batches:
            try:
                samples.add_games(batch.packed)
            except ValueError as fault:
                raise GameFileError(f"{reader.path} is damaged in batch {batch.number}: {fault}") from None
        return samples


def _samples_in(blocks: list[_Block]) -> int:
    return sum(block.samples for block in blocks)


def _read_again(block: _Block) -> Batch:
    for batch in block.reader.batches(block.offset):
        return batch
    raise GameFileError(f"{block.reader.path} has been cut short during the training")
