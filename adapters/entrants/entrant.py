"""The start of the one engine that a command works with, and the end of that command."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass

from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.adapters.common.progress import write_lines
from henka.adapters.engines.process import EngineProcess, Listener
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.players import builds
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.players.player import command_player
from henka.adapters.match.settings import EngineSettings, Timeouts
from henka.engine.variant import DEFAULT_VARIANT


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
            return work(Entrant(settings, timeouts, supervisor, find_command(settings, supervisor)))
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


def find_command(settings: EngineSettings, supervisor: Supervisor) -> tuple[str, ...]:
    if settings.command:
        return command_player(settings).command
    if settings.revision:
        repository, commit = builds.resolve_revision(supervisor, settings.revision, settings.directory)
        build = builds.build_commit(supervisor, repository, commit, remark)
        return tuple(builds.engine_command(build.folder, DEFAULT_VARIANT))
    return (sys.executable, "-P", "-m", "henka.adapters.cli")
