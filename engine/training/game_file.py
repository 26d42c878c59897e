"""The append-only file of self-play games: a header, then checksummed batches."""

import json
import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..network import Source
from .played_game import PlayedGame

MAGIC = b"HENKAGAM"
FORMAT = 2
HANDWRITTEN = "handwritten"
_PREAMBLE = struct.Struct("<8sI")
PREAMBLE = _PREAMBLE.pack(MAGIC, FORMAT)
# A block is its length, a checksum of that length, a checksum of its content, and the content.
_BLOCK = struct.Struct("<III")
_BATCH = struct.Struct("<IIII")
# A drawn game ends in some scores of zero, so a few do not show that a block was never written.
_FEWEST_ZEROS = 64


class GameFileError(ValueError):
    """The file cannot be read as self-play games."""


class DatagenConfig(NamedTuple):
    """What all the games of a file share. `evaluation` is a network's checksum, or HANDWRITTEN."""

    variant: str
    nodes: int
    seed: int
    evaluation: str

    def source(self, positions: int) -> Source:
        """Return what a network keeps of these games. Raise ValueError if it could not."""
        player = 0 if self.evaluation == HANDWRITTEN else int(self.evaluation, 16)
        widths = ((self.seed, 64), (self.nodes, 32), (player, 32))
        if not all(type(number) is int and 0 <= number < 1 << bits for number, bits in widths):
            raise ValueError
        return Source(self.seed, self.nodes, player, positions)


class Batch(NamedTuple):
    number: int
    games: int
    positions: int
    milliseconds: int
    """Of processor time."""
    packed: bytes

    @staticmethod
    def of(number: int, games: list[PlayedGame], seconds: float) -> "Batch":
        positions = sum(game.searched_plies() for game in games)
        return Batch(number, len(games), positions, round(1000 * seconds), b"".join(game.pack() for game in games))


def _block(content: bytes) -> bytes:
    length = struct.pack("<I", len(content))
    return _BLOCK.pack(len(content), zlib.crc32(length), zlib.crc32(content)) + content


def header(config: DatagenConfig) -> bytes:
    return PREAMBLE + _block(json.dumps(config._asdict()).encode())


def batch_block(batch: Batch) -> bytes:
    return _block(_BATCH.pack(*batch[:4]) + batch.packed)


class GameReader:
    """A last block that a kill cut short, or a power cut left as zeros, is passed over. Other damage is refused."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as file:
            magic, self.version = _PREAMBLE.unpack(file.read(_PREAMBLE.size).ljust(_PREAMBLE.size))
            if magic != MAGIC:
                raise GameFileError(f"{path} is not a file of Henka's self-play games")
            if not 1 <= self.version <= FORMAT:
                raise GameFileError(f"{path} has format {self.version}, and this Henka reads formats up to {FORMAT}")
            try:
                fields = json.loads(self._next_block(file) or b"")
                self.config = DatagenConfig(*(fields[name] for name in DatagenConfig._fields))
                self.config.source(0)
            except (ValueError, LookupError, TypeError):
                raise GameFileError(f"{path} is damaged: its header cannot be read") from None
            self._first_batch = self.intact_bytes = file.tell()

    def batches(self, offset: int = 0) -> Iterator[Batch]:
        """Begin at the first batch, or at the one that began when `intact_bytes` was `offset`."""
        with self._open() as file:
            self.intact_bytes = file.seek(offset or self._first_batch)
            while (content := self._next_block(file)) is not None:
                if len(content) < _BATCH.size:
                    raise self._damaged(self.intact_bytes)
                self.intact_bytes = file.tell()
                number, games, positions, milliseconds = _BATCH.unpack_from(content)
                yield Batch(number, games, positions, milliseconds, content[_BATCH.size :])

    def _open(self) -> BinaryIO:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise GameFileError(f"cannot read {self.path}: {error.strerror}") from None

    def _next_block(self, file: BinaryIO) -> bytes | None:
        start = file.tell()
        head = file.read(_BLOCK.size)
        if len(head) < _BLOCK.size:
            return None
        length, length_checksum, checksum = _BLOCK.unpack(head)
        if zlib.crc32(head[:4]) != length_checksum:
            self._require_zeros(file, start)
            return None
        if file.tell() + length > os.fstat(file.fileno()).st_size:
            return None
        content = file.read(length)
        if zlib.crc32(content) != checksum:
            file.seek(-min(length, _FEWEST_ZEROS), os.SEEK_CUR)
            self._require_zeros(file, start)
            return None
        return content

    def _require_zeros(self, file: BinaryIO, block: int) -> None:
        if any(file.read()):
            raise self._damaged(block)

    def _damaged(self, offset: int) -> GameFileError:
        return GameFileError(f"{self.path} is damaged in the block at byte {offset}; the bytes before it are sound")
