"""Network files: their format, and the ones that ship with Henka."""

import functools
import os
import struct
import threading
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from .core import Network
from .core.constants import MAX_EVALUATION
from .core.nnue.constants import MAX_WIDTH, OUTPUT_BUCKETS
from .errors import InvalidNetworkError
from .games.shogi.core.constants import FEATURES, FORMAT_1_FEATURES, POLICY_FEATURES
from .system import open_without_waiting
from .variant import VARIANTS, get_variant

__all__: list[str] = []

MAGIC = b"HENKANET"
FORMAT = 4
_FORMATS = (1, 2, FORMAT)
MOST_SOURCES = 100_000
# The centipawns that win 73% of the points, as GUIs and tournament managers assume.
USUAL_LEAD = 600
# The checksum covers all that follows it.
_PREAMBLE = struct.Struct("<8sII")
_SHAPE = struct.Struct("<12sI")
# In format 4: the fields of Extras, of which the last three give only their sizes in bytes.
_EXTRAS = struct.Struct("<IIII")
_SOURCE = struct.Struct("<QIIQ")
_LARGEST = 2 * (FEATURES + 4 * OUTPUT_BUCKETS) * MAX_WIDTH + POLICY_FEATURES + MOST_SOURCES * _SOURCE.size
_loading = threading.Lock()


class Source(NamedTuple):
    """A file of games that a network or one of its ancestors has learned from. The first three fields fix the games."""

    seed: int
    nodes: int
    player: int
    """The checksum of the network that played them, or 0 for the hand-written evaluation."""
    positions: int


class Extras(NamedTuple):
    """What a file has besides the weights of its score. It may lack any of these."""

    lead: int = 0
    """The network's own score that wins 73% of the points, which is reported as USUAL_LEAD."""
    volatility: bytes = b""
    policy: bytes = b""
    sources: Sequence[Source] = ()


NO_EXTRAS = Extras()


class LoadedNetwork(NamedTuple):
    name: str
    variant: str
    checksum: str
    weights: Network
    width: int
    extras: Extras
    packed: bytes
    """The whole file."""

    def numbers(self) -> bytes:
        return _parts_of(self.packed)[0]

    def positions(self) -> int:
        return sum(source.positions for source in self.extras.sources)

    def last_seed(self) -> int:
        return max((source.seed for source in self.extras.sources), default=0)


def _deflated(numbers: bytes) -> bytes:
    """The high bytes are nearly all signs, so they shrink best apart. Looking for repeats gains little."""
    deflater = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return deflater.compress(numbers[0::2] + numbers[1::2]) + deflater.flush()


def _inflated(stream: bytes) -> bytes:
    inflater = zlib.decompressobj()
    halves = inflater.decompress(stream, _LARGEST)
    if not inflater.eof or inflater.unused_data:
        raise ValueError
    numbers, count = bytearray(len(halves)), len(halves) // 2
    numbers[0::2], numbers[1::2] = halves[:count], halves[count:]
    return bytes(numbers)


def _parts_of(packed: bytes) -> tuple[bytes, Extras]:
    """Return the numbers as today's format holds them."""
    version, start = _PREAMBLE.unpack_from(packed)[1], _PREAMBLE.size + _SHAPE.size
    if version >= 4:
        lead, *sizes = _EXTRAS.unpack_from(packed, start)
        ends = [start + _EXTRAS.size, *accumulate(sizes, initial=len(packed) - sum(sizes))]
        numbers, volatility, policy, listed = (packed[first:end] for first, end in pairwise(ends))
        if len(policy) not in (0, POLICY_FEATURES) or ends[1] < ends[0]:
            raise ValueError
        sources = tuple(map(Source._make, _SOURCE.iter_unpack(listed)))
        return _inflated(numbers), Extras(lead, volatility, policy, sources)
    # With zeros for the features that it lacks and the same weights in every bucket, it scores as it always has.
    row = 2 * min(_SHAPE.unpack_from(packed, _PREAMBLE.size)[1], MAX_WIDTH)
    features = FORMAT_1_FEATURES if version == 1 else FEATURES
    end = start + features * row
    rows = packed[start:end] + bytes((FEATURES - features) * row)
    return rows + OUTPUT_BUCKETS * packed[end:-2] + OUTPUT_BUCKETS * packed[-2:], NO_EXTRAS


def network_variants() -> list[str]:
    return [name for name in VARIANTS if get_variant(name).has_network]


def pack_network(variant: str, width: int, numbers: bytes, extras: Extras = NO_EXTRAS) -> bytes:
    parts = extras.volatility, extras.policy, b"".join(_SOURCE.pack(*source) for source in extras.sources)
    head = _SHAPE.pack(variant.encode(), width) + _EXTRAS.pack(extras.lead, *map(len, parts))
    content = b"".join((head, _deflated(numbers), *parts))
    return _PREAMBLE.pack(MAGIC, FORMAT, zlib.crc32(content)) + content


def unpack_network(packed: bytes, name: str) -> LoadedNetwork:
    magic, version, checksum = _PREAMBLE.unpack(packed[: _PREAMBLE.size].ljust(_PREAMBLE.size))
    if magic != MAGIC:
        raise InvalidNetworkError(f"{name} is not a Henka network")
    if version not in _FORMATS:
        known = ", ".join(map(str, _FORMATS))
        raise InvalidNetworkError(f"{name} has network format {version}, and this Henka reads formats {known}")
    content = memoryview(packed)[_PREAMBLE.size :]
    if len(content) < _SHAPE.size or zlib.crc32(content) != checksum:
        raise InvalidNetworkError(f"{name} is damaged: its checksum does not match")
    spelled, width = _SHAPE.unpack_from(content)
    variant = spelled.rstrip(b"\0").decode("ascii", "replace")
    if variant not in VARIANTS or not get_variant(variant).has_network:
        raise InvalidNetworkError(f"{name} is a network for an unknown game")
    try:
        numbers, extras = _parts_of(packed)
        weights = Network(width, numbers, extras.volatility)
    except (ValueError, OverflowError, struct.error, zlib.error):
        raise InvalidNetworkError(f"{name} is damaged: its size does not fit its width") from None
    return LoadedNetwork(name, variant, f"{checksum:08x}", weights, width, extras, packed)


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


def in_centipawns(value: int, network: LoadedNetwork | None) -> int:
    """Put one of the core's scores on the usual scale. A win stays what it is."""
    if not network or not network.extras.lead or abs(value) > MAX_EVALUATION:
        return value
    return max(-MAX_EVALUATION, min(round(value * USUAL_LEAD / network.extras.lead), MAX_EVALUATION))


def policy_for(variant: str, network: LoadedNetwork | None) -> bytes:
    """The hand-written evaluation, and a network that brings no policy, use the shipped one's."""
    if network and network.extras.policy:
        return network.extras.policy
    return shipped_network(variant).extras.policy if get_variant(variant).has_network else b""
