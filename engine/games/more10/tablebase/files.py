"""One material class on disk: a header, a CRC-32 for each block, a CRC-32 of all that, and then the entries."""

import mmap
import os
import struct
import zlib
from pathlib import Path

from henka.engine.errors import DamagedTablebaseError, MissingTablebaseError
from henka.engine.system import write_atomically

from .certificate import shipped_certificate
from .core.constants import TABLEBASE_BLOCK_BYTES
from .materials import Material

FORMAT_VERSION = 1
_MAGIC = b"HENKAM10"
_HEADER = struct.Struct("<8sHBBI")
_CHECKSUM = struct.Struct("<I")


def file_path(folder: Path, material: Material) -> Path:
    return folder / f"{material}.v{FORMAT_VERSION}.table"


def _header(material: Material) -> bytes:
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, *material, shipped_certificate().checksum)


def _block_count(material: Material) -> int:
    return -(-material.size() // TABLEBASE_BLOCK_BYTES)


def _block_checksum(entries: memoryview, block: int) -> int:
    return zlib.crc32(entries[block * TABLEBASE_BLOCK_BYTES : (block + 1) * TABLEBASE_BLOCK_BYTES])


def write_file(folder: Path, material: Material, entries: memoryview) -> None:
    """Replace a class's file at one stroke, or raise and leave nothing behind. The caller holds the class's lock."""
    checksums = (_CHECKSUM.pack(_block_checksum(entries, block)) for block in range(_block_count(material)))
    preamble = _header(material) + b"".join(checksums)
    write_atomically(file_path(folder, material), [preamble, _CHECKSUM.pack(zlib.crc32(preamble)), entries])


class TablebaseFile:
    """A mapped file whose size and header are right. Its blocks are checked on request."""

    def __init__(self, folder: Path, material: Material) -> None:
        self.path = file_path(folder, material)
        self.is_damaged = False
        self._blocks = _block_count(material)
        entries_start = _HEADER.size + _CHECKSUM.size * (self._blocks + 1)
        contents = self._map(entries_start + material.size())
        self._preamble = bytes(contents[: entries_start - _CHECKSUM.size])
        if _CHECKSUM.unpack_from(contents, len(self._preamble))[0] != zlib.crc32(self._preamble):
            raise self._damage("has a damaged header")
        if not self._preamble.startswith(_header(material)):
            raise self._damage("belongs to another release or other material")
        self.entries = contents[entries_start:]

    def _map(self, size: int) -> memoryview:
        try:
            with self.path.open("rb") as file:
                self._identity = _identity(os.fstat(file.fileno()))
                if self._identity[0] != size:
                    raise self._damage(f"has {self._identity[0]:,} bytes, not {size:,}")
                return memoryview(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ))
        except (FileNotFoundError, NotADirectoryError):
            raise MissingTablebaseError(f"the MORE10 table file {self.path} has not been built") from None
        except OSError as error:
            raise self._damage(f"cannot be read ({error.strerror})") from None

    def is_current(self) -> bool:
        """Tell whether the path still holds this file as it was. Reading a mapped file that has shrunk is fatal."""
        try:
            return _identity(self.path.stat()) == self._identity
        except OSError:
            return False

    def block_is_sound(self, block: int) -> bool:
        (expected,) = _CHECKSUM.unpack_from(self._preamble, _HEADER.size + _CHECKSUM.size * block)
        self.is_damaged = self.is_damaged or _block_checksum(self.entries, block) != expected
        return not self.is_damaged

    def check_every_block(self) -> None:
        all(map(self.block_is_sound, range(self._blocks)))
        self.raise_if_damaged()

    def _damage(self, fault: str) -> DamagedTablebaseError:
        return DamagedTablebaseError(f"the MORE10 table file {self.path} {fault}")

    def raise_if_damaged(self) -> None:
        if self.is_damaged:
            raise self._damage("fails its checksum")


def _identity(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_ino, status.st_mtime_ns
