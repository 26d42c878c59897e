"""The one engine that `henka check` or `henka suite` examines: its flags, its start, and the end of the command."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.adapters.common.progress import write_lines
from henka.adapters.common.values import number
from henka.adapters.engines.process import EngineProcess, Listener
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.cli.engine_flags import ALIASES, LIMIT_KEYS, read_engines
from henka.adapters.match.players import builds
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.players.player import command_player
from henka.adapters.match.settings import EngineSettings, Timeouts
from henka.engine.variant import DEFAULT_VARIANT

ENGINE_KEYS = """\
--engine takes, as in henka match:
  cmd=COMMAND        the program and its arguments (default: this Henka)
  git=REV            a revision of Henka, built once and cached
  name=NAME  dir=FOLDER  args=ARGUMENTS  proto=usi|uci  option.NAME=VALUE"""


def add_engine_flags(parser: CommandParser, stall: float, stall_help: str) -> None:
    parser.add_argument("--engine", nargs="*", action="append", default=[], metavar="KEY=VALUE", help="the engine")
    parser.add_argument("--each", nargs="+", action="extend", default=[], help=argparse.SUPPRESS)
    for flag, seconds, text in (
        ("--startup-ms", Timeouts.startup, "wait for usiok or uciok"),
        ("--ping-ms", Timeouts.ready, "wait for readyok"),
        ("--stall-ms", stall, stall_help),
    ):
        parser.add_argument(flag, metavar="MS", default=f"{seconds * 1000:.0f}", help=f"{text} (default: %(default)s)")


def names_a_limit(flags: argparse.Namespace) -> bool:
    keys = (word.partition("=")[0] for words in (flags.each, *flags.engine) for word in words)
    return any(ALIASES.get(key, key) in LIMIT_KEYS for key in keys)


def read_engine(flags: argparse.Namespace, margin: str = "0", limits: Sequence[str] = ()) -> EngineSettings:
    if len(flags.engine) > 1:
        raise UsageError(f"give one --engine, not {len(flags.engine)}")
    words = [*flags.each, *(flags.engine[0] if flags.engine else ()), *limits]
    return read_engines([words, []], [], margin)[0]


def read_timeouts(flags: argparse.Namespace) -> Timeouts:
    return Timeouts(
        startup=number("--startup-ms", flags.startup_ms, least=1) / 1000,
        ready=number("--ping-ms", flags.ping_ms, least=1) / 1000,
        silence=number("--stall-ms", flags.stall_ms, least=1) / 1000,
    )


@dataclass(frozen=True)
class Entrant:
    settings: EngineSettings
    timeouts: Timeouts
    supervisor: Supervisor
    command: tuple[str, ...]

    def launch(self, listener: Listener | None = None) -> PlayerClient:
        """Start the program, and say nothing to it yet."""
        directory = os.path.abspath(self.settings.directory or ".")
        try:
            process = EngineProcess(self.supervisor, [*self.command, *self.settings.arguments], directory)
        except OSError as error:
            raise CommandError(f"engine {self.settings.name!r} cannot start: {describe_os_error(error)}") from None
        process.listener = listener
        return PlayerClient(process, self.settings, self.timeouts)


def examine(command: str, settings: EngineSettings, timeouts: Timeouts, work: Callable[[Entrant], int]) -> int:
    """Return the status that `work` returns, or that of whatever ended it. No engine outlives it."""
    try:
        with Interruption(), Supervisor() as supervisor:
            return work(Entrant(settings, timeouts, supervisor, _command(settings, supervisor)))
    except Interrupted as signal:
        status, message = 128 + signal.number, f"stopped by {signal}"
    except CommandError as error:
        status, message = 1, str(error)
    except OSError as error:
        status, message = 1, describe_os_error(error)
    remark(f"henka {command}: {message}")
    return status


def remark(line: str) -> None:
    write_lines(sys.stderr, [line])


def _command(settings: EngineSettings, supervisor: Supervisor) -> tuple[str, ...]:
    if settings.command:
        return command_player(settings).command
    if settings.revision:
        repository, commit = builds.resolve_revision(supervisor, settings.revision, settings.directory)
        build = builds.build_commit(supervisor, repository, commit, remark)
        return tuple(builds.engine_command(build.folder, DEFAULT_VARIANT))
    return (sys.executable, "-P", "-m", "henka.adapters.cli")
