"""One material class on disk: a header, a CRC-32 for each block, a CRC-32 of all that, and then the entries."""

import contextlib
import mmap
import os
import struct
import zlib
from pathlib import Path

from ..core.constants import TABLE_BLOCK_BYTES
from .certificate import shipped_certificate
from .errors import DamagedTableError, MissingTableError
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
    return -(-material.size() // TABLE_BLOCK_BYTES)


def _block_checksum(entries: memoryview, block: int) -> int:
    return zlib.crc32(entries[block * TABLE_BLOCK_BYTES : (block + 1) * TABLE_BLOCK_BYTES])


def write_file(folder: Path, material: Material, entries: memoryview) -> None:
    """Replace a class's file at one stroke, or raise and leave nothing behind. The caller holds the class's lock."""
    checksums = (_CHECKSUM.pack(_block_checksum(entries, block)) for block in range(_block_count(material)))
    preamble = _header(material) + b"".join(checksums)
    path = file_path(folder, material)
    draft = path.with_suffix(".partial")
    try:
        with draft.open("wb") as file:
            file.write(preamble + _CHECKSUM.pack(zlib.crc32(preamble)))
            file.write(entries)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


class TableFile:
    """A mapped file whose size and header are right. Its blocks are checked on request."""

    def __init__(self, folder: Path, material: Material) -> None:
        self.path = file_path(folder, material)
        self.is_damaged = False
        self._blocks = _block_count(material)
        entries_start = _HEADER.size + _CHECKSUM.size * (self._blocks + 1)
        contents = self._map(entries_start + material.size())
        self._preamble = bytes(contents[: entries_start - _CHECKSUM.size])
        if _CHECKSUM.unpack_from(contents, len(self._preamble))[0] != zlib.crc32(self._preamble):
            raise DamagedTableError(self.path, "has a damaged header")
        if not self._preamble.startswith(_header(material)):
            raise DamagedTableError(self.path, "belongs to another release or other material")
        self.entries = contents[entries_start:]

    def _map(self, size: int) -> memoryview:
        try:
            with self.path.open("rb") as file:
                self._identity = _identity(os.fstat(file.fileno()))
                if self._identity[0] != size:
                    raise DamagedTableError(self.path, f"has {self._identity[0]:,} bytes, not {size:,}")
                return memoryview(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ))
        except (FileNotFoundError, NotADirectoryError):
            raise MissingTableError(f"the MORE10 table file {self.path} has not been built") from None
        except OSError as error:
            raise DamagedTableError(self.path, f"cannot be read ({error.strerror})") from None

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

    def raise_if_damaged(self) -> None:
        if self.is_damaged:
            raise DamagedTableError(self.path, "fails its checksum")


def _identity(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_ino, status.st_mtime_ns
