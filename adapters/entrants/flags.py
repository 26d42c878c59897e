"""The flags that name one engine, as in a match."""

import argparse
import os
from collections.abc import Sequence

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.values import number
from henka.adapters.engines.dialects import DIALECTS
from henka.adapters.match.cli.engine_flags import ALIASES, LIMIT_KEYS, read_engines
from henka.adapters.match.settings import EngineSettings, Timeouts

ENGINE_KEYS = f"""\
--engine takes, as in henka match:
  cmd=COMMAND        the program and its arguments (default: this Henka)
  git=REV            a revision of Henka, built once and cached
  name=NAME  dir=FOLDER  args=ARGUMENTS  proto={"|".join(DIALECTS)}  option.NAME=VALUE"""


def add_engine_flags(parser: CommandParser, stall: float, stall_help: str) -> None:
    parser.add_argument("--engine", nargs="*", action="append", default=[], metavar="KEY=VALUE", help="the engine")
    parser.add_argument("--each", nargs="+", action="extend", default=[], help=argparse.SUPPRESS)
    for flag, seconds, text in (
        ("--startup-ms", Timeouts.startup, "wait for the engine's greeting"),
        ("--ping-ms", Timeouts.ready, "wait for it to be ready"),
        ("--stall-ms", stall, stall_help),
    ):
        parser.add_argument(flag, metavar="MS", default=f"{seconds * 1000:.0f}", help=f"{text} (default: %(default)s)")


def names_a_limit(flags: argparse.Namespace, among: Sequence[str] = LIMIT_KEYS) -> bool:
    keys = (word.partition("=")[0] for words in (flags.each, *flags.engine) for word in words)
    return any(ALIASES.get(key, key) in among for key in keys)


def read_engine(
    flags: argparse.Namespace, margin: str = "0", limits: Sequence[str] = (), defaults: Sequence[str] = ()
) -> EngineSettings:
    """The user's settings displace the `defaults`, and `limits` displace those."""
    if len(flags.engine) > 1:
        raise UsageError(f"give one --engine, not {len(flags.engine)}")
    words = [*defaults, *flags.each, *(flags.engine[0] if flags.engine else ()), *limits]
    return read_engines([words, []], [], margin)[0]


def read_timeouts(flags: argparse.Namespace) -> Timeouts:
    return Timeouts(
        startup=number("--startup-ms", flags.startup_ms, least=1) / 1000,
        ready=number("--ping-ms", flags.ping_ms, least=1) / 1000,
        silence=number("--stall-ms", flags.stall_ms, least=1) / 1000,
    )


def files_first(argv: list[str]) -> list[str]:
    """`--engine` would take a file that follows its settings for one of them."""
    files, rest, is_in_settings = [], [], False
    for word in argv:
        if word.startswith("--"):
            is_in_settings = word in ("--engine", "--each")
            rest.append(word)
        elif is_in_settings and (word == "-" or ("=" not in word and (os.path.exists(word) or "*" in word))):
            files.append(word)
        else:
            rest.append(word)
    return files + rest
