"""Where games are played: the engine processes of one machine, kept from game to game."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from time import monotonic

from henka.adapters.engines.log import Log as Log, log_listener
from henka.adapters.engines.process import Listener
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.record import FORFEITS, GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.openings.book import Opening
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.players.player import Player
from henka.adapters.match.settings import Rules, Timeouts

QUIT_PATIENCE = 1.0  # seconds between `quit` and the kill


@dataclass(frozen=True)
class Task:
    """All that playing one game takes."""

    game: int
    players: tuple[Player, Player]
    opening: Opening
    opening_number: int
    rules: Rules
    timeouts: Timeouts


def dialogue_listener(log: Log | None, name: str, game: int | None = None) -> Listener | None:
    """Return what writes one engine's lines to the log."""
    return log_listener(log, f"{'start' if game is None else f'game {game}'} {name}")


class EnginePool:
    """Any number of threads may play at once."""

    def __init__(self, supervisor: Supervisor, log: Log | None) -> None:
        self.in_play: dict[int, Referee] = {}
        self._supervisor, self._log = supervisor, log
        self._lock = threading.Lock()
        self._idle: defaultdict[str, list[PlayerClient]] = defaultdict(list)

    def close(self) -> None:
        deadline = monotonic() + QUIT_PATIENCE
        for clients in self._idle.values():
            for client in clients:
                client.process.listener = None  # the log may be what failed
                client.process.close(max(deadline - monotonic(), 0.05))

    def play(self, task: Task) -> GameRecord:
        clients: list[PlayerClient] = []
        try:
            for player in task.players:
                clients.append(self._take(player, task))
            self.in_play[task.game] = referee = Referee(task.rules, task.opening, clients)
            record = referee.play(task.game, task.opening_number)
        except BaseException:
            for client in clients:
                client.process.close()
            raise
        finally:
            self.in_play.pop(task.game, None)
        for client, loss in zip(clients, ("0-1", "1-0"), strict=True):
            if record.result == loss and record.reason in FORFEITS:
                client.process.close()
            elif client.settings.restart:
                client.process.close(QUIT_PATIENCE)
            else:
                with self._lock:
                    self._idle[client.settings.name].append(client)
        return record

    def _take(self, player: Player, task: Task) -> PlayerClient:
        player.check_files()  # an engine may read them at any time
        listener = dialogue_listener(self._log, player.settings.name, task.game)
        with self._lock:
            idle = self._idle[player.settings.name]
            client = idle.pop() if idle else None
        if client:
            client.process.listener = listener
            if client.is_ready_with(player.settings):
                return client
            # What befell it after its last game is no part of this one.
            client.process.close()
        return player.start(self._supervisor, task.rules, task.timeouts, listener)
