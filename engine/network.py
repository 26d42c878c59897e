"""Network files: their format, and the ones that ship with Henka."""

import functools
import os
import struct
import threading
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from .core import Network
from .core.nnue.constants import MAX_WIDTH, OUTPUT_BUCKETS
from .errors import InvalidNetworkError
from .games.shogi.core.constants import FEATURES, FORMAT_1_FEATURES, POLICY_FEATURES
from .system import open_without_waiting
from .variant import VARIANTS, get_variant

__all__: list[str] = []

MAGIC = b"HENKANET"
FORMAT = 3
MOST_SOURCES = 100_000
# The checksum covers all that follows it.
_PREAMBLE = struct.Struct("<8sII")
_SHAPE = struct.Struct("<12sI")
# From format 3 on: the bytes of the policy, and the number of sources.
_EXTRAS = struct.Struct("<II")
_SOURCE = struct.Struct("<QIIQ")
_LARGEST = 2 * (FEATURES + 3 * OUTPUT_BUCKETS) * MAX_WIDTH + POLICY_FEATURES + MOST_SOURCES * _SOURCE.size
_loading = threading.Lock()


class Source(NamedTuple):
    """A file of games that a network or one of its ancestors has learned from. The first three fields fix the games."""

    seed: int
    nodes: int
    player: int
    """The checksum of the network that played them, or 0 for the hand-written evaluation."""
    positions: int


class LoadedNetwork(NamedTuple):
    name: str
    variant: str
    checksum: str
    weights: Network
    width: int
    policy: bytes
    """Empty if it brings none."""
    sources: tuple[Source, ...]
    packed: bytes
    """The whole file."""

    def numbers(self) -> bytes:
        return _parts_of(self.packed)[0]

    def positions(self) -> int:
        return sum(source.positions for source in self.sources)

    def last_seed(self) -> int:
        return max((source.seed for source in self.sources), default=0)


def _parts_of(packed: bytes) -> tuple[bytes, bytes, bytes]:
    """Return the numbers, the policy and the sources, as today's format holds them."""
    version, start = _PREAMBLE.unpack_from(packed)[1], _PREAMBLE.size + _SHAPE.size
    if version == FORMAT:
        policy_size, sources = _EXTRAS.unpack_from(packed, start)
        end = len(packed) - sources * _SOURCE.size
        if policy_size not in (0, POLICY_FEATURES) or end - policy_size < start:
            raise ValueError
        return packed[start + _EXTRAS.size : end - policy_size], packed[end - policy_size : end], packed[end:]
    # With zeros for the features that it lacks and the same weights in every bucket, it scores as it always has.
    row = 2 * min(_SHAPE.unpack_from(packed, _PREAMBLE.size)[1], MAX_WIDTH)
    features = FORMAT_1_FEATURES if version == 1 else FEATURES
    end = start + features * row
    rows = packed[start:end] + bytes((FEATURES - features) * row)
    return rows + OUTPUT_BUCKETS * packed[end:-2] + OUTPUT_BUCKETS * packed[-2:], b"", b""


def network_variants() -> list[str]:
    return [name for name in VARIANTS if get_variant(name).has_network]


def pack_network(
    variant: str, width: int, numbers: bytes, policy: bytes = b"", sources: Sequence[Source] = ()
) -> bytes:
    head = _SHAPE.pack(variant.encode(), width) + _EXTRAS.pack(len(policy), len(sources))
    content = b"".join((head, numbers, policy, *(_SOURCE.pack(*source) for source in sources)))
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
        numbers, policy, listed = _parts_of(packed)
        weights = Network(width, numbers)
    except (ValueError, OverflowError, struct.error):
        raise InvalidNetworkError(f"{name} is damaged: its size does not fit its width") from None
    sources = tuple(map(Source._make, _SOURCE.iter_unpack(listed)))
    return LoadedNetwork(name, variant, f"{checksum:08x}", weights, width, policy, sources, packed)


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


def shipped_network(variant: str) -> LoadedNetwork:
    """Every thread gets the same one, since a search forgets its table when the network is another."""
    with _loading:
        return _load_shipped(variant)


@functools.cache
def _load_shipped(variant: str) -> LoadedNetwork:
    return load_network(shipped_path(variant))._replace(name=f"{variant}.nnue")


def policy_for(variant: str, network: LoadedNetwork | None) -> bytes:
    """The hand-written evaluation, and a network that brings no policy, use the shipped one's."""
    if network and network.policy:
        return network.policy
    return shipped_network(variant).policy if get_variant(variant).has_network else b""
