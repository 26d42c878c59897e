"""`henka bench`."""

from henka.adapters.common.arguments import CommandParser
from henka.engine import VARIANTS, SearchControl
from henka.engine.facade import MAX_DEPTH
from henka.engine.variant import DEFAULT_VARIANT
from henka.protocol.tools import bench_lines


def main(argv: list[str]) -> int:
    parser = CommandParser(
        "henka bench",
        "Search fixed positions to a fixed depth. The node count is the build's signature.",
        "henka bench --variant shogi",
    )
    parser.add_argument("--variant", choices=VARIANTS, default=DEFAULT_VARIANT, help="the game (default: %(default)s)")
    parser.add_argument("--depth", type=int, help="another depth than the signature's")
    arguments = parser.parse_args(argv)
    if arguments.depth is not None and not 1 <= arguments.depth <= MAX_DEPTH:
        parser.error(f"--depth is from 1 to {MAX_DEPTH}")
    for line in bench_lines(arguments.variant, arguments.depth, SearchControl()):
        print(line, flush=True)
    return 0
