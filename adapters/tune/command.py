"""`henka tune`."""

import functools

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.values import number
from henka.adapters.match.cli.command import run
from henka.adapters.match.cli.flags import read_command_line

from .spsa import DEFAULT_RATE
from .tuning import MINUS, PLUS, Plan, Tuning

DEFAULT_GAMES = 10_000
DESCRIPTION = """\
Tune an engine's spin options by SPSA. In each pair of games the engine plays itself, with
every option moved up for one side and down for the other, and the values follow the winner.

The flags of `henka match` apply too, but --sprt and those of a tournament: --variant, --each,
--concurrency, --openings, --seed, --resign, --draw, --scheduler, --json, and --out to resume."""
EXAMPLE = "henka tune --variant shogi --parameter 'PRUNING_*' --each tc=1+0.01 --games 4000 --out runs/pruning"


def main(argv: list[str]) -> int:
    parser = CommandParser("henka tune", DESCRIPTION, EXAMPLE)
    parser.usage = "henka tune [--engine KEY=VALUE ...] [--parameter NAME [KEY=VALUE ...]]... [flags]"
    parser.add_argument(
        "--engine", "-engine", nargs="*", action="append", default=[], metavar="KEY=VALUE", help="as in `henka match`"
    )
    parser.add_argument(
        "--parameter",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "KEY=VALUE"),
        help="an option or a pattern, with any of start=, min=, max= and step= (default: all of a tuning build's)",
    )
    parser.add_argument("--games", "-games", default=str(DEFAULT_GAMES), metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--rate", default=str(DEFAULT_RATE), metavar="R", help="steps moved by a game at the end (default: %(default)s)"
    )
    flags, others = parser.parse_known_args(argv)
    if len(flags.engine) > 1:
        raise UsageError("henka tune takes one --engine, which plays itself")
    engine = [word for words in flags.engine for word in words]
    sides = [word for name in (PLUS, MINUS) for word in ("--engine", *engine, f"name={name}")]
    settings = read_command_line([*sides, "--games", flags.games, "--ratinginterval", "0", *others])
    if settings.sprt:
        raise UsageError("--sprt compares two engines; a tuning run plays all its --games")
    plan = Plan(flags.parameter, number("--rate", flags.rate, least=1e-6, most=10))
    return run(settings, functools.partial(Tuning, plan), "henka tune")
