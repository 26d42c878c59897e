"""Starting the engines of a match."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.system import PROGRAM_SUFFIXES
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.process import EngineProcess, Listener
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.settings import EngineSettings, Rules, Timeouts

from .builds import check_python, engine_command
from .client import PlayerClient
from .named_files import SCRIPT_SUFFIXES, NamedFiles, file_digest


@dataclass(frozen=True)
class Player:
    """An engine with everything resolved that is needed to start it."""

    settings: EngineSettings
    directory: str | None
    command: tuple[str, ...] = ()
    build: Path | None = None  # in place of a command
    fingerprint: str | None = None  # of the command's files, when they are to be checked at each start
    files: NamedFiles | None = None
    is_strict: bool = False

    def start(
        self, supervisor: Supervisor, rules: Rules, timeouts: Timeouts, listener: Listener | None = None
    ) -> PlayerClient:
        """Return the engine ready to play, or raise `CommandError` with its last output."""
        name = self.settings.name
        if self.fingerprint and fingerprint(self.command, self.directory) != self.fingerprint:
            raise CommandError(f"the program of engine {name!r} changed during the match; put it back to go on")
        self.check_files()
        if self.build:
            check_python(self.build, name)
        command = engine_command(self.build, rules.variant) if self.build else self.command
        try:
            process = EngineProcess(supervisor, [*command, *self.settings.arguments], self.directory)
        except OSError as error:
            raise CommandError(
                f"engine {name!r} cannot start: {error.filename or command[0]}: {error.strerror}"
            ) from None
        process.listener = listener
        client = PlayerClient(process, self.settings, timeouts)
        try:
            client.set_up(rules)
        except EngineFaultError as fault:
            raise CommandError(failed_start(client, fault)) from None
        if self.is_strict and client.refusals:
            process.close()
            raise CommandError(f"engine {name!r} {client.refusals[0]}; --no-strict plays on all the same")
        return client

    def check_files(self) -> None:
        if self.files and (changed := self.files.first_change(self.settings, self.directory)):
            raise CommandError(
                f"{changed} of engine {self.settings.name!r} changed during the match; put it back to go on"
            )


def failed_start(client: PlayerClient, fault: EngineFaultError) -> str:
    """End an engine that failed while it was set up, and return what to tell the user."""
    client.process.close()
    output = client.process.last_output()
    said = "; its last output was:" if output else ", and printed nothing"
    return "\n  ".join([f"engine {client.settings.name!r} cannot start: it {fault.detail}{said}", *output])


def command_player(settings: EngineSettings) -> Player:
    """Find a `cmd=` engine's program: in its `dir=`, from here, or on the PATH."""
    program, *arguments = settings.command
    directory = os.path.abspath(settings.directory or ".")
    places = [os.path.join(directory, program)] if settings.directory else []
    paths = [place + suffix for place in (*places, program, os.path.abspath(program)) for suffix in PROGRAM_SUFFIXES]
    found = next(filter(None, map(shutil.which, paths)), None)
    if not found:
        cause = "is not an executable file" if any(map(os.path.exists, [*places, program])) else "was not found"
        raise UsageError(f"engine {settings.name!r} cannot start: {program!r} {cause}")
    command = (os.path.abspath(found), *arguments)
    return Player(settings, directory, command, fingerprint=fingerprint(command, directory))


def fingerprint(command: tuple[str, ...], directory: str | None) -> str:
    """Return a digest of a command's program and of the scripts among its arguments."""
    summed = hashlib.sha256()
    for word in (command[0], *(word for word in command[1:] if word.endswith(SCRIPT_SUFFIXES))):
        path = os.path.join(directory or "", word)
        if os.path.isfile(path) and os.access(path, os.R_OK):
            summed.update(file_digest(path))
    return summed.hexdigest()[:16]
