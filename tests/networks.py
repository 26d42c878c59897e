"""Networks of random weights, in which every input matters."""

import random
import struct

from henka.engine.network import pack_network
from henka.engine.training import FEATURES


def random_network(variant, width=64, largest=60, largest_output=60, features=FEATURES):
    """Return a file's bytes. With weights as large as 32,767, the sums overflow."""
    dice = random.Random(0)

    def numbers(count, bound):
        values = [struct.pack("<h", dice.randint(-bound, bound)) for _ in range(256)]
        return b"".join(map(values.__getitem__, dice.randbytes(count)))

    return pack_network(variant, width, numbers(features * width, largest) + numbers(2 * width + 1, largest_output))
