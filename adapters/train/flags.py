"""The command lines of `henka train` and of its stages."""

from collections.abc import Callable

from henka.adapters.common.arguments import CommandParser
from henka.adapters.common.output import add_force_flag
from henka.adapters.common.values import out_path, whole_number
from henka.engine.network import network_variants
from henka.engine.training import MAX_WIDTH, WIDTH_STEP
from henka.engine.variant import DEFAULT_VARIANT

from .config import TrainingConfig
from .self_play import NODES

KEPT_FOREVER = 20

_DESCRIPTION = """\
Learn an evaluation for Bario Shogi or shogi. Each generation plays games against itself,
trains a network on them, and tests it in a match. The same command resumes.

Two stages also run alone, each with its own --help:
  henka train selfplay    make or extend a file of games
  henka train fit         train, quantise and check a network"""


def _add_number(parser: CommandParser, flag: str, default: int | None, bounds: tuple[int, int], text: str) -> None:
    read: Callable[[str], int] = lambda word: whole_number(flag, word, *bounds)  # noqa: E731
    shown = text if default is None else f"{text} (default: {default:,})"
    parser.add_argument(flag, type=read, default=default, metavar="N", help=shown)


def _add_common(parser: CommandParser, out: str, text: str) -> None:
    parser.add_argument("--out", type=out_path, required=True, metavar=out, help=text)
    _add_number(
        parser, "--seed", None, (0, 10**15), "fixes all that is random (default: games that are new to the network)"
    )


def _add_self_play(parser: CommandParser) -> None:
    parser.add_argument(
        "--variant", choices=network_variants(), default=DEFAULT_VARIANT, help="the game (default: %(default)s)"
    )
    parser.add_argument("--eval", metavar="FILE", help="the network to start from, or `handwritten` (default: Henka's)")
    _add_number(parser, "--positions", 5_000_000, (1, 10**12), "searched positions in a file of games")
    _add_number(parser, "--nodes", None, (1, 10**9), f"nodes a move, on average (default: {NODES})")
    _add_number(parser, "--concurrency", None, (1, 10_000), "games at a time (default: one for each core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="self-play on the Dask cluster with this scheduler")


def _add_fitting(parser: CommandParser) -> None:
    widths = range(WIDTH_STEP, MAX_WIDTH + 1, WIDTH_STEP)
    text = f"hidden units for each side (default: as in the network to start from, or {WIDTH_STEP})"
    parser.add_argument("--width", type=int, choices=widths, help=text)
    _add_number(parser, "--epochs", TrainingConfig().epochs, (1, 10**6), "passes over the positions")


def loop_parser() -> CommandParser:
    parser = CommandParser("henka train", _DESCRIPTION, "henka train --variant bario --forever --out runs/bario")
    _add_common(parser, "DIR", "the run's folder")
    _add_number(parser, "--generations", 1, (1, 10**6), "how many the run is to have in all")
    parser.add_argument("--forever", action="store_true", help="go on until stopped, whatever --generations says")
    text = f"delete all but the result of generations before the latest N (default: {KEPT_FOREVER} with --forever)"
    _add_number(parser, "--keep", None, (1, 10**6), text)
    _add_self_play(parser)
    _add_fitting(parser)
    _add_number(parser, "--window", 4, (1, 10**6), "generations whose games a network learns from")
    _add_number(parser, "--match-nodes", 30_000, (1, 10**9), "the leader's nodes a move in the match")
    parser.add_argument("--tc", help="a clock for the match instead, such as 1+0.01")
    _add_number(parser, "--games", 200, (0, 10**9), "the most games of the match; with 0 every new network leads")
    return parser


def self_play_parser() -> CommandParser:
    parser = CommandParser(
        "henka train selfplay",
        "Play quick games into a file. The same command resumes, and more --positions extend it.",
        "henka train selfplay --variant shogi --positions 100000 --out games.bin",
    )
    _add_common(parser, "FILE", "the file of games")
    _add_self_play(parser)
    return parser


def fit_parser() -> CommandParser:
    parser = CommandParser(
        "henka train fit",
        "Train a network on files of games, quantise it, and check it against the engine.\nThe same command resumes.",
        "henka train fit old.bin new.bin --out new.nnue",
    )
    parser.add_argument("files", nargs="+", metavar="GAMES", help="files of games, the newest last")
    _add_common(parser, "FILE", "the network to write")
    add_force_flag(parser)
    parser.add_argument("--eval", metavar="FILE", help="the network to start from (default: random weights)")
    _add_fitting(parser)
    return parser
