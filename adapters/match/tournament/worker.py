"""Playing a game on another machine. Nothing is kept between games, so a runner that vanishes leaves no engine."""

import os
from collections import deque
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from henka.adapters.engines.errors import AbortedError
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.players import builds
from henka.adapters.match.players.player import Player
from henka.engine.system import cache_directory

from .engine_pool import EnginePool, Task

LARGEST_LOG = 32 << 20  # characters of one game's dialogue that travel back; the end is kept

_playing: dict[Supervisor, str] = {}  # each game under way, with its run
_aborted: deque[str] = deque(maxlen=100)


@dataclass(frozen=True)
class RemoteTask:
    run: str
    task: Task
    logged: bool
    packed_builds: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class RemoteResult:
    record: GameRecord | None  # None asks for the task again, with its builds
    log: str = ""


class _Tail:
    def __init__(self) -> None:
        self.pieces: deque[str] = deque()
        self._size = 0

    def write(self, text: str) -> None:
        self.pieces.append(text)
        self._size += len(text)
        while self._size > LARGEST_LOG:
            self._size -= len(self.pieces.popleft())


def play_remotely(remote: RemoteTask) -> RemoteResult:
    received = cache_directory() / "builds" / "received"
    for packed in remote.packed_builds:
        builds.unpack(packed, received)
    first, second = (_settle(player, received) for player in remote.task.players)
    if any(player.build and builds.digest(player.build) != player.build.name for player in (first, second)):
        return RemoteResult(None)
    log = _Tail()
    with Supervisor() as supervisor, closing(EnginePool(supervisor, log.write if remote.logged else None)) as pool:
        _playing[supervisor] = remote.run
        try:
            if remote.run in _aborted:
                raise AbortedError
            record = pool.play(replace(remote.task, players=(first, second)))
        finally:
            del _playing[supervisor]
    return RemoteResult(record, "".join(log.pieces))


def abort_run(run: str) -> None:
    _aborted.append(run)
    for supervisor, owner in _playing.copy().items():
        if owner == run:
            supervisor.abort()


def _settle(player: Player, received: Path) -> Player:
    """Adapt a player to this machine, which may lack the runner's working folder and has its own programs."""
    lacks_folder = not player.settings.directory and not os.path.isdir(player.directory or "")
    return replace(
        player,
        directory=None if lacks_folder else player.directory,
        build=player.build and received / player.build.name,
        fingerprint=None,
    )
