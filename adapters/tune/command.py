"""`henka tune`."""

import functools
import sys

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.progress import write_lines
from henka.adapters.common.values import named_path, number
from henka.adapters.match.cli.command import run
from henka.adapters.match.cli.flags import read_command_line
from henka.adapters.match.settings import Settings

from .spsa import DEFAULT_RATE
from .tuning import MINUS, PLUS, Plan, Tuning, recorded_plan

DEFAULT_GAMES = 10_000
DESCRIPTION = """\
Tune an engine's spin options by SPSA. In each pair of games the engine plays itself, with
every option moved up for one side and down for the other, and the values follow the winner.

The flags of `henka match` apply too, but --sprt and those of a tournament: --variant, --each,
--concurrency, --openings, --seed, --resign, --draw, --scheduler and --json."""
EXAMPLE = "henka tune --variant shogi --parameter 'PRUNING_*' --each tc=1+0.01 --games 4000 --out runs/pruning"


def main(argv: list[str]) -> int:
    try:
        settings, plan = _read_command_line(argv)
    except CommandError as error:  # the folder that was to supply the settings is damaged
        write_lines(sys.stderr, [f"henka tune: {error}"])
        return 1
    return run(settings, functools.partial(Tuning, plan), "henka tune")


def _read_command_line(argv: list[str]) -> tuple[Settings, Plan]:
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
    parser.add_argument("--games", "-games", metavar="N", help=f"default: {DEFAULT_GAMES}")
    parser.add_argument("--rate", metavar="R", help=f"steps moved by a game at the end (default: {DEFAULT_RATE})")
    parser.add_argument(
        "--out", "-out", metavar="DIR", help="keep the run here; the same command, or this alone, resumes"
    )
    flags, others = parser.parse_known_args(argv)
    if len(flags.engine) > 1:
        raise UsageError("henka tune takes one --engine, which plays itself")
    others += [f"--{name}={value}" for name in ("games", "out") if (value := getattr(flags, name)) is not None]
    given = {word.lstrip("-").partition("=")[0] for word in others}
    names_engine = flags.engine or "each" in given
    plan = recorded_plan(named_path("--out", flags.out)) if flags.out and not names_engine else None
    if plan is None:
        plan, engine = Plan([], DEFAULT_RATE), [word for words in flags.engine for word in words]
        sides = [word for name in (PLUS, MINUS) for word in ("--engine", *engine, f"name={name}")]
        games = [] if "rounds" in given else ["--games", str(DEFAULT_GAMES)]
        others = [*sides, *games, "--ratinginterval", "0", *others]
    settings = read_command_line(others)
    if settings.sprt:
        raise UsageError("--sprt compares two engines; a tuning run plays all its --games")
    rate = plan.rate if flags.rate is None else number("--rate", flags.rate, least=1e-6, most=10)
    return settings, Plan(flags.parameter or plan.requests, rate)
