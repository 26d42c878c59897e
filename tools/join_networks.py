"""Sets the hidden units of two networks side by side, as a start for `henka train fit`. Needs PyTorch.

python -m tools.join_networks bario.nnue shogi.nnue --out joined.nnue

The result is for the first one's game. Networks that learned from different games err in different ways, so together
they err less, even when the second learned the other shogi game.
"""

import argparse
from pathlib import Path

import torch

from henka.adapters.train.model import Quantised
from henka.engine.network import LoadedNetwork, load_network, pack_network
from henka.engine.training import MAX_WIDTH

SECOND_SHARE = 0.25


def join(first: LoadedNetwork, second: LoadedNetwork) -> bytes:
    one, other = (Quantised.of(network.width, network.numbers()) for network in (first, second))
    outputs = torch.cat([(1 - SECOND_SHARE) * one.outputs, SECOND_SHARE * other.outputs], 2).round()
    joined = Quantised(torch.cat([one.rows, other.rows], 1), outputs, one.tempos)
    return pack_network(
        first.variant, first.width + second.width, joined.numbers(), first.extras._replace(volatility=b"")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("networks", type=Path, nargs=2)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    try:
        first, second = map(load_network, arguments.networks)
        if first.width + second.width > MAX_WIDTH:
            parser.error(f"together they have more than {MAX_WIDTH} units")
        with arguments.out.open("xb") as file:
            file.write(join(first, second))
    except (OSError, ValueError) as fault:
        parser.error(str(fault))


if __name__ == "__main__":
    main()
