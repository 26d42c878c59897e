"""`henka bench`."""

from functools import partial

from henka.adapters.common.arguments import CommandParser
from henka.engine import VARIANTS
from henka.engine.bench import run_bench
from henka.engine.core.constants import MAX_DEPTH


def main(argv: list[str]) -> int:
    parser = CommandParser(
        "henka bench",
        "Search fixed positions to a fixed depth. The node count is the build's signature.",
        "henka bench --variant shogi",
    )
    parser.add_argument("--variant", choices=VARIANTS, default="bario", help="the game (default: %(default)s)")
    parser.add_argument("--depth", type=int, help="another depth than the signature's")
    arguments = parser.parse_args(argv)
    if arguments.depth is not None and not 1 <= arguments.depth <= MAX_DEPTH:
        parser.error(f"--depth is from 1 to {MAX_DEPTH}")
    run_bench(arguments.variant, arguments.depth, partial(print, flush=True))
    return 0
