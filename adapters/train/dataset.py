"""The samples of some files of games, split into those to learn from and those held out."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.engine.network import network_variants
from henka.engine.training import Minibatch, empty_samples
from henka.engine.training.game_file import GameFileError, GameReader

# How much of a position's target comes from the next one's.
TD_LAMBDA = 0.75
_FEWEST = 1000
_MOST_HELD_OUT = 50_000


class Dataset:
    """The last games of the last file are held out, whole, since the positions of one game are much alike."""

    def __init__(self, paths: Sequence[Path]) -> None:
        readers = [GameReader(path) for path in paths]
        self.variant = readers[0].config.variant
        if self.variant not in network_variants():
            raise GameFileError(f"{paths[0]} holds games of an unknown kind")
        self.samples = empty_samples(self.variant, TD_LAMBDA)
        self.checksum = 0
        for reader in readers:
            if reader.config.variant != self.variant:
                raise UsageError(f"{paths[0]} holds {self.variant} games, and {reader.path} does not")
            self._add(reader)
        count = len(self.samples)
        if count < _FEWEST:
            raise UsageError(f"the games hold only {count} quiet positions, and training needs {_FEWEST}")
        self.training_count = count - min(_MOST_HELD_OUT, count // 20)
        self.held_out = Minibatch(self.samples, list(range(self.training_count, count)))

    def _add(self, reader: GameReader) -> None:
        for batch in reader.batches():
            self.checksum = zlib.crc32(batch.packed, self.checksum)
            try:
                self.samples.add_games(batch.packed)
            except ValueError as fault:
                raise GameFileError(f"{reader.path} is damaged in batch {batch.number}: {fault}") from None
