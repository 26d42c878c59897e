"""Fixing which programs play a match, and making sure that a resumed match has the same ones."""

import contextlib
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.engines.dialects import DEFAULT_PROTOCOL
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.process import Listener
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.settings import EngineSettings, Settings
from henka.engine.system import cache_directory, write_atomically

from . import builds
from .named_files import NamedFiles
from .player import Player, command_player
from .variety import can_vary

BENCH_TIMEOUT = 300.0
ADVICE = "put it back to go on, or choose another --out for a new match"
_BENCH_TOTAL = re.compile(r"Nodes searched\s*:\s*(\d+)")

Identity = dict[str, Any]  # one entry of `engines` in match.json


class Players:
    """The players of a match, each started once to see that it can be, and what is known of each."""

    def __init__(
        self,
        settings: Settings,
        supervisor: Supervisor,
        say: Callable[[str], None],
        listener: Callable[[str], Listener | None],
    ) -> None:
        self.entered: list[Player] = []
        self.identities: list[Identity] = []
        self.can_vary = False  # whether any of them may play one opening in two ways
        self._settings, self._supervisor, self._say, self._listener = settings, supervisor, say, listener

    def create(self, scratch: Path) -> None:
        """Resolve and build revisions, and snapshot the working build into `scratch`."""
        engines, supervisor = self._settings.engines, self._supervisor
        # Everything quick comes before the first build, so that a slip shows at once and no commit comes between.
        commands = {engine: command_player(engine) for engine in engines if engine.command}
        commits = {
            engine: builds.resolve_revision(supervisor, engine.revision, engine.directory)
            for engine in engines
            if engine.revision
        }
        if len(commands) + len(commits) < len(engines):
            working = builds.snapshot_working_build(supervisor, scratch)
            if working.stale_source:
                self._say(f"warning: the build is older than its source ({working.stale_source}); run `make build`")
        for engine in engines:
            if engine in commands:
                self._enter(commands[engine], {"program": commands[engine].fingerprint})
                continue
            build = builds.build_commit(supervisor, *commits[engine], self._say) if engine in commits else working
            origin: Identity = {"commit": build.commit, "dirty": build.dirty, "build": build.folder.name}
            origin |= {"stale": bool(build.stale_source), "platform": builds.PLATFORM}
            self._enter(_build_player(engine, build.folder), origin)

    def keep(self, folder: Path) -> None:
        """Copy the builds to where they last as long as the match."""
        self.entered = [
            replace(player, build=builds.copy_build(player.build, folder)) if player.build else player
            for player in self.entered
        ]

    def resume(self, recorded: list[Identity], folder: Path) -> None:
        for engine, identity in zip(self._settings.engines, recorded, strict=True):
            if engine.command:
                player = command_player(engine)
                self._enter(self._with_same_files(player, identity), {"program": player.fingerprint})
                for key in ("program", "id_name", "bench"):
                    if self.identities[-1][key] != identity.get(key):
                        raise UsageError(
                            f"engine {engine.name!r} is not the build that began this match (its {key} was "
                            f"{identity.get(key)!r} and is {self.identities[-1][key]!r}); {ADVICE}"
                        )
            else:
                build = folder / str(identity.get("build"))
                if builds.digest(build) != build.name:
                    raise CommandError(f"{build}, the build of engine {engine.name!r}, is missing or was changed")
                if identity.get("platform", builds.PLATFORM) != builds.PLATFORM:
                    raise CommandError(
                        f"the build of engine {engine.name!r} was compiled for {identity['platform']}, "
                        f"and this is {builds.PLATFORM}; resume the match on the system that began it"
                    )
                builds.drop_bytecode(build)
                self._enter(self._with_same_files(_build_player(engine, build), identity), identity)

    def _with_same_files(self, player: Player, identity: Identity) -> Player:
        name = player.settings.name
        if not isinstance(identity.get("files"), dict):
            for setting in NamedFiles.take(player.settings, player.directory).digests:
                self._say(f"note: this folder's format cannot tell whether {setting} of {name!r} is the same file")
            return player
        files = NamedFiles(identity["files"])
        if changed := files.first_change(player.settings, player.directory):
            raise UsageError(f"{changed} of engine {name!r} is not the file that began this match; {ADVICE}")
        return replace(player, files=files)

    def _enter(self, player: Player, origin: Identity) -> None:
        settings, name = self._settings, player.settings.name
        player = replace(player, is_strict=bool(settings.is_strict))
        before = NamedFiles.take(player.settings, player.directory)
        client = player.start(self._supervisor, settings.rules, settings.timeouts, self._listener(name))
        client.process.close(patience=1)
        for warning in client.warnings:
            self._say(f"warning: engine {name!r} {warning}")
        files = player.files or before.without_changes(NamedFiles.take(player.settings, player.directory))
        identity = {"name": name, "id_name": client.id_name, "commit": None, "bench": None} | origin
        identity |= {"files": files.digests, "refusals": client.refusals}
        self.can_vary |= can_vary(player.settings, client.option_types)
        if settings.out and "bench" not in origin and (client.id_name or "").startswith("Henka"):
            identity["bench"] = self._signature(player)
        self.entered.append(replace(player, files=files))
        self.identities.append(identity)

    def _signature(self, player: Player) -> int | None:
        if not player.build:
            return self._bench(player)
        name = Path("builds", "signatures", f"{player.build.name}-{self._settings.rules.variant}")
        with contextlib.suppress(OSError, ValueError):
            return int((cache_directory() / name).read_bytes())
        signature = self._bench(player)
        with contextlib.suppress(OSError):  # the cache only saves time
            remembered = cache_directory() / name
            remembered.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(remembered, [str(signature).encode()], sync=False)
        return signature

    def _bench(self, player: Player) -> int | None:
        """Return the node count of `bench`, run without the match's options, which could change it."""
        self._say(f"Taking the bench signature of {player.settings.name!r}")
        settings = replace(player.settings, options=(), protocol=DEFAULT_PROTOCOL)
        plain = replace(player, settings=settings, files=None, is_strict=False)
        client = plain.start(self._supervisor, replace(self._settings.rules, max_plies=0), self._settings.timeouts)
        try:
            if total := _BENCH_TOTAL.match(client.ask("bench", "Nodes searched", BENCH_TIMEOUT)[-1]):
                return int(total[1])
        except EngineFaultError as fault:
            self._say(f"warning: engine {player.settings.name!r} {fault.detail} in its bench")
        finally:
            client.process.close()
        return None


def _build_player(engine: EngineSettings, build: Path) -> Player:
    return Player(engine, os.path.abspath(engine.directory or "."), build=build.absolute())
