"""A tuning run: a match whose two engines are the same one, with other values of the options in each pair."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.interruption import Interruption
from henka.adapters.common.journal import parse_entry, replace_file
from henka.adapters.match.game.record import FORFEITS, GameRecord
from henka.adapters.match.match import Match
from henka.adapters.match.output.display import MatchDisplay
from henka.adapters.match.players.player import Player
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.storage.manifest import first_difference
from henka.adapters.match.storage.reader import read_games
from henka.adapters.match.tournament.engine_pool import Task
from henka.protocol.options import option_key

from .parameters import choose_parameters
from .spsa import Spsa

PLUS, MINUS = "plus", "minus"
MANIFEST = "tune.json"
FORMAT = 1


class Plan(NamedTuple):
    requests: Sequence[Sequence[str]]
    rate: float


class Tuning(Match):
    def __init__(
        self, plan: Plan, settings: Settings, display: MatchDisplay, interruption: Interruption, cleanup: ExitStack
    ) -> None:
        super().__init__(settings, display, interruption, cleanup)
        client = self._players.entered[0].start(self._supervisor, settings.rules, settings.timeouts)
        client.process.close(patience=1)
        parameters = choose_parameters(plan.requests, client.option_types)
        self._spsa = Spsa(parameters, (settings.games or 2) // 2, plan.rate, settings.seed)
        self._forfeits = 0
        if settings.out:
            tuned = {parameter.name: parameter._asdict() for parameter in parameters}
            self._agree_with_folder({"format": FORMAT, "games": settings.games, "rate": plan.rate, "parameters": tuned})
            for _, record in read_games(settings.out, Standings(self.standings.names)):
                self._learn(record)

    def _agree_with_folder(self, manifest: dict[str, Any]) -> None:
        """The values are worked out again from the games, so all else that they depend on must stay."""
        assert self._folder
        path = self._folder.path / MANIFEST
        if not path.exists():
            if self.standings.games:
                raise UsageError(f"{self._folder.path} holds a match that is no tuning run; choose another --out")
            replace_file(path, [json.dumps(manifest, indent=2), "\n"])
        recorded = parse_entry(path.read_bytes())
        if recorded is None:
            raise CommandError(f"{path} is damaged: it is not a JSON object")
        if difference := first_difference(recorded, manifest):
            raise self._folder.other_match(difference)
        if list(recorded["parameters"]) != list(manifest["parameters"]):
            raise self._folder.other_match("its parameters stand in another order")

    def _task(self, game: int) -> Task:
        task = super()._task(game)
        values = dict(zip((PLUS, MINUS), self._spsa.sides(_pair_of(game)), strict=True))
        first, second = (self._with_values(player, values[player.settings.name]) for player in task.players)
        return replace(task, players=(first, second))

    def _with_values(self, player: Player, values: list[int]) -> Player:
        tuned = [(each.name, str(value)) for each, value in zip(self._spsa.parameters, values, strict=True)]
        keys = {option_key(name) for name, _ in tuned}
        fixed = [option for option in player.settings.options if option_key(option[0]) not in keys]
        return replace(player, settings=replace(player.settings, options=(*fixed, *tuned)))

    def _keep(self, record: GameRecord) -> None:
        super()._keep(record)
        self._learn(record)

    def _learn(self, record: GameRecord) -> None:
        firsts_lead = {"1-0": 1, "0-1": -1}.get(record.result, 0)
        self._spsa.learn(_pair_of(record.game), firsts_lead if record.first == PLUS else -firsts_lead)
        self._forfeits += record.reason in FORFEITS

    def _values(self) -> dict[str, float]:
        return {
            each.name: round(value, 2) for each, value in zip(self._spsa.parameters, self._spsa.values, strict=True)
        }

    def summary(self, status: str) -> dict[str, Any]:
        return super().summary(status) | {"values": self._values()}

    def report(self) -> list[str]:
        values = self._values()
        width = max(map(len, values))
        rows = [f"{each.name:{width}}  {each.start:8g} -> {values[each.name]:g}" for each in self._spsa.parameters]
        options = " ".join(_as_setting(name, round(value)) for name, value in values.items())
        forfeits = f", {self._forfeits} of them forfeited" if self._forfeits else ""
        return [f"Values after {self.standings.games} games{forfeits}:", *rows, options]


def _pair_of(game: int) -> int:
    return (game + 1) // 2


def _as_setting(name: str, value: int) -> str:
    """Spell it for `henka match`. Option names match in any spacing there."""
    return f"option.{name.replace(' ', '')}={value}"
