"""Network files: their format, and the ones that ship with Henka."""

import functools
import os
import struct
import zlib
from typing import NamedTuple

from .core import Network
from .core.nnue.constants import FEATURES, FORMAT_1_FEATURES, MAX_WIDTH
from .errors import InvalidNetworkError
from .system import open_without_waiting
from .variant import VARIANTS, get_variant

__all__: list[str] = []

MAGIC = b"HENKANET"
FORMAT = 2
# The checksum covers all that follows it.
_PREAMBLE = struct.Struct("<8sII")
_SHAPE = struct.Struct("<12sI")
_LARGEST = _PREAMBLE.size + _SHAPE.size + 2 * ((FEATURES + 2) * MAX_WIDTH + 1)


class LoadedNetwork(NamedTuple):
    name: str
    variant: str
    checksum: str
    weights: Network
    width: int
    packed: bytes
    """The whole file."""

    def numbers(self) -> bytes:
        return _numbers_of(self.packed)


def _numbers_of(packed: bytes) -> bytes:
    """Format 1 lacks the last features. With weights of zero for them, it scores as it always has."""
    numbers = packed[_PREAMBLE.size + _SHAPE.size :]
    if _PREAMBLE.unpack_from(packed)[1] == FORMAT:
        return numbers
    row = 2 * min(_SHAPE.unpack_from(packed, _PREAMBLE.size)[1], MAX_WIDTH)
    end = FORMAT_1_FEATURES * row
    return b"".join((numbers[:end], bytes((FEATURES - FORMAT_1_FEATURES) * row), numbers[end:]))


def network_variants() -> list[str]:
    return [name for name in VARIANTS if get_variant(name).has_network]


def pack_network(variant: str, width: int, numbers: bytes) -> bytes:
    content = _SHAPE.pack(variant.encode(), width) + numbers
    return _PREAMBLE.pack(MAGIC, FORMAT, zlib.crc32(content)) + content


def unpack_network(packed: bytes, name: str) -> LoadedNetwork:
    magic, version, checksum = _PREAMBLE.unpack(packed[: _PREAMBLE.size].ljust(_PREAMBLE.size))
    if magic != MAGIC:
        raise InvalidNetworkError(f"{name} is not a Henka network")
    if not 1 <= version <= FORMAT:
        raise InvalidNetworkError(f"{name} has network format {version}, and this Henka reads formats up to {FORMAT}")
    content = memoryview(packed)[_PREAMBLE.size :]
    if len(content) < _SHAPE.size or zlib.crc32(content) != checksum:
        raise InvalidNetworkError(f"{name} is damaged: its checksum does not match")
    spelled, width = _SHAPE.unpack_from(content)
    variant = spelled.rstrip(b"\0").decode("ascii", "replace")
    if variant not in VARIANTS or not get_variant(variant).has_network:
        raise InvalidNetworkError(f"{name} is a network for an unknown game")
    try:
        weights = Network(width, _numbers_of(packed))
    except (ValueError, OverflowError):
        raise InvalidNetworkError(f"{name} is damaged: its size does not fit its width") from None
    return LoadedNetwork(name, variant, f"{checksum:08x}", weights, width, packed)


def _read_file(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(os.path.expanduser(path), "rb", opener=open_without_waiting) as file:
            return file.read(_LARGEST + 1) or b""
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InvalidNetworkError(f"cannot read the network {os.fspath(path)}: {cause}") from None


def load_network(path: str | os.PathLike[str]) -> LoadedNetwork:
    return unpack_network(_read_file(path), os.fspath(path))


def shipped_path(variant: str) -> str:
    return get_variant(variant).shipped_file(f"{variant}.nnue")


@functools.cache
def shipped_network(variant: str) -> LoadedNetwork:
    return load_network(shipped_path(variant))._replace(name=f"{variant}.nnue")
