"""Games on a Dask cluster."""

import functools
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from henka.adapters.common.cluster import ATTEMPTS, Cluster
from henka.adapters.common.errors import CommandError
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.players.builds import pack

from .engine_pool import Log, Task
from .worker import RemoteResult, RemoteTask, abort_run, play_remotely


class ClusterExecutor:
    def __init__(self, address: str, concurrency: int | None, log: Log | None, say: Callable[[str], None]) -> None:
        self._cluster = Cluster(address, concurrency, say)
        self._log = log
        self._run = uuid.uuid4().hex
        self._pack = functools.cache(pack)
        self._closed = False

    def capacity(self) -> int:
        return self._cluster.capacity()

    def submit(self, task: Task) -> Future[GameRecord]:
        game: Future[GameRecord] = Future()
        self._send(RemoteTask(self._run, task, logged=self._log is not None), game, ATTEMPTS)
        return game

    def in_play(self) -> dict[int, Referee]:
        return {}

    def close(self, abort: bool) -> None:
        self._closed = True
        if abort:
            # If the cluster is out of reach, each worker finishes its game and ends its engines itself.
            self._cluster.tell_workers(abort_run, self._run)
        self._cluster.close()

    def _send(self, remote: RemoteTask, game: Future[GameRecord], attempts: int) -> None:
        sent = self._cluster.executor.submit(play_remotely, remote)
        sent.add_done_callback(lambda _: self._receive(sent, remote, game, attempts - 1))

    def _receive(self, sent: Future[RemoteResult], remote: RemoteTask, game: Future[GameRecord], attempts: int) -> None:
        if self._closed:
            return
        try:
            answer = None if self._cluster.lost_its_workers(sent) else sent.result()
            if answer and answer.record:
                if self._log:
                    self._log(answer.log)
                game.set_result(answer.record)
                return
            if not attempts:
                raise CommandError(f"no worker could finish game {remote.task.game}")
            if answer:
                folders = {player.build for player in remote.task.players if player.build}
                remote = replace(remote, packed_builds=tuple(map(self._pack, folders)))
            self._send(remote, game, attempts)
        except Exception as error:
            game.set_exception(self._cluster.failure(f"game {remote.task.game}", error))
