"""One material class on disk: a header, a CRC-32 for each block, a CRC-32 of all that, and then the entries."""

import mmap
import struct
import zlib
from pathlib import Path

from henka.engine.errors import DamagedTablebaseError, MissingTablebaseError, TablebaseError
from henka.engine.system import write_atomically

from .certificate import NEWEST_VERSION, shipped_certificate
from .core.constants import TABLEBASE_BLOCK_BYTES
from .materials import Material

_MAGIC = b"HENKAM10"
_HEADER = struct.Struct("<8sHBBI")
_CHECKSUM = struct.Struct("<I")
_Identity = tuple[int, int, int, int]


def file_path(folder: Path, material: Material, version: int) -> Path:
    return folder / f"{material}.v{version}.table"


def _header(material: Material, version: int) -> bytes:
    return _HEADER.pack(_MAGIC, version, *material, shipped_certificate(version).checksum)


def _block_count(material: Material) -> int:
    return -(-material.size() // TABLEBASE_BLOCK_BYTES)


def _block_checksum(entries: memoryview, block: int) -> int:
    return zlib.crc32(entries[block * TABLEBASE_BLOCK_BYTES : (block + 1) * TABLEBASE_BLOCK_BYTES])


def write_file(folder: Path, material: Material, entries: memoryview) -> None:
    """Replace a class's file at one stroke, or raise and leave nothing behind. The caller holds the class's lock."""
    checksums = (_CHECKSUM.pack(_block_checksum(entries, block)) for block in range(_block_count(material)))
    preamble = _header(material, NEWEST_VERSION) + b"".join(checksums)
    path = file_path(folder, material, NEWEST_VERSION)
    write_atomically(path, [preamble, _CHECKSUM.pack(zlib.crc32(preamble)), entries])


class TablebaseFile:
    """A file whose size and header are right. `entries` holds the blocks that have been loaded, and zeros elsewhere.

    The file is never mapped, and is open only while it is read: anyone may overwrite or replace it at any moment.
    """

    def __init__(self, folder: Path, material: Material, version: int) -> None:
        self.path = file_path(folder, material, version)
        self._fault: str | None = None
        self._blocks = _block_count(material)
        self._entries_start = _HEADER.size + _CHECKSUM.size * (self._blocks + 1)
        self._preamble = self._read_preamble(self._entries_start + material.size())
        if self._preamble[-_CHECKSUM.size :] != _CHECKSUM.pack(zlib.crc32(self._preamble[: -_CHECKSUM.size])):
            raise self._damage("has a damaged header")
        if not self._preamble.startswith(_header(material, version)):
            raise self._damage("belongs to another release or other material")
        try:
            # Unlike a bytearray, anonymous pages take no memory until they are written.
            self.entries = memoryview(mmap.mmap(-1, material.size()))
        except OSError:
            raise TablebaseError(f"too little memory for the MORE10 tablebase file {self.path}") from None

    def _read_preamble(self, size: int) -> bytes:
        try:
            self._identity: _Identity | None = _identity(self.path)
            if self._identity[0] != size:
                raise self._damage(f"has {self._identity[0]:,} bytes, not {size:,}")
            return self._read(0, self._entries_start)
        except (FileNotFoundError, NotADirectoryError):
            raise MissingTablebaseError(f"the MORE10 tablebase file {self.path} has not been built") from None
        except OSError as error:
            raise self._damage(f"cannot be read ({error.strerror})") from None

    def _read(self, offset: int, size: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def is_current(self) -> bool:
        """Tell whether the path still holds this file as it was."""
        try:
            return _identity(self.path) == self._identity
        except OSError:
            return False

    def _sound_block(self, block: int) -> bytes | None:
        start = block * TABLEBASE_BLOCK_BYTES
        size = min(TABLEBASE_BLOCK_BYTES, len(self.entries) - start)
        try:
            entries = self._read(self._entries_start + start, size)
        except OSError as error:
            self._fault = f"cannot be read ({error.strerror})"
            self._identity = None  # The cause may pass, so the next question opens the file anew.
            return None
        (checksum,) = _CHECKSUM.unpack_from(self._preamble, _HEADER.size + _CHECKSUM.size * block)
        if len(entries) == size and zlib.crc32(entries) == checksum:
            return entries
        self._fault = "fails its checksum"
        return None

    def load_block(self, block: int) -> bool:
        """Copy a block into `entries` if it is sound, and tell whether it was."""
        if entries := self._sound_block(block):
            start = block * TABLEBASE_BLOCK_BYTES
            self.entries[start : start + len(entries)] = entries
        return bool(entries)

    def load_every_block(self) -> None:
        all(map(self.load_block, range(self._blocks)))
        self.raise_if_damaged()

    def check_every_block(self) -> None:
        all(map(self._sound_block, range(self._blocks)))
        self.raise_if_damaged()

    def _damage(self, fault: str) -> DamagedTablebaseError:
        return DamagedTablebaseError(f"the MORE10 tablebase file {self.path} {fault}")

    def raise_if_damaged(self) -> None:
        if self._fault:
            raise self._damage(self._fault)


def _identity(path: Path) -> _Identity:
    status = path.stat()
    # `cp -p` changes only the last.
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
