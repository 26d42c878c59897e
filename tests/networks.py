"""Networks of random weights, in which every input matters."""

import random
import struct
import zlib

from henka.engine.network import pack_network
from henka.engine.training import FEATURES, OUTPUT_BUCKETS


def random_numbers(width=64, largest=60, largest_output=60, features=FEATURES, buckets=OUTPUT_BUCKETS):
    """With weights as large as 32,767, the sums overflow."""
    dice = random.Random(0)

    def numbers(count, bound):
        values = [struct.pack("<h", dice.randint(-bound, bound)) for _ in range(256)]
        return b"".join(map(values.__getitem__, dice.randbytes(count)))

    return numbers(features * width, largest) + numbers(buckets * (2 * width + 1), largest_output)


def random_network(variant, width=64, **how):
    """Return a file's bytes."""
    return pack_network(variant, width, random_numbers(width, **how))


def with_content(content, version):
    return b"HENKANET" + struct.pack("<II", version, zlib.crc32(content)) + content


def released_network(variant, version):
    """Return a file of format 1 or 2, which has one set of output weights and nothing after them."""
    numbers = random_numbers(features={1: 11_385, 2: 13_449}[version], buckets=1)
    return with_content(struct.pack("<12sI", variant.encode(), 64) + numbers, version)
