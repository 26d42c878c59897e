"""A tuning run: a match whose two engines are the same one, with other values of the options in each pair."""

import glob
import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.interruption import Interruption
from henka.adapters.common.journal import read_entries, replace_file
from henka.adapters.match.match import Match
from henka.adapters.match.output.display import MatchDisplay
from henka.adapters.match.players.player import Player
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.standings import Pair
from henka.adapters.match.storage.manifest import TUNING_MANIFEST, blamed_on, first_difference, read_json
from henka.adapters.match.storage.reader import GAMES
from henka.adapters.match.tournament.engine_pool import Task
from henka.protocol.options import option_key

from .parameters import choose_parameters
from .spsa import Spsa

PLUS, MINUS = "plus", "minus"
FORMAT = 1


class Plan(NamedTuple):
    requests: Sequence[Sequence[str]]
    rate: float


def recorded_plan(folder: Path) -> Plan | None:
    """Return the plan of the tuning run in a folder, if it holds one."""
    recorded = read_json(folder / TUNING_MANIFEST, FORMAT)
    if recorded is None:
        return None
    with blamed_on(folder / TUNING_MANIFEST):
        requests = [
            [
                glob.escape(name),
                f"start={each['start']}",
                f"min={each['least']}",
                f"max={each['most']}",
                f"step={each['step']}",
            ]
            for name, each in recorded["parameters"].items()
        ]
        return Plan(requests, float(recorded["rate"]))


class Tuning(Match):
    is_tuning = True
    _fewest_repeats = 16  # the values differ from pair to pair, and may yet change the play

    def __init__(
        self, plan: Plan, settings: Settings, display: MatchDisplay, interruption: Interruption, cleanup: ExitStack
    ) -> None:
        self._plan = plan
        super().__init__(settings, display, interruption, cleanup)

    def _prepare(self) -> None:
        settings, plan = self._settings, self._plan
        client = self._players.entered[0].start(self._supervisor, settings.rules, settings.timeouts)
        client.process.close(patience=1)
        # Before format 3, an engine's options gave no parameter its start.
        options = settings.engines[0].options if settings.rules.format > 2 else ()
        parameters = choose_parameters(plan.requests, client.option_types, options)
        self._spsa = Spsa(parameters, (settings.games or 2) // 2, plan.rate, settings.seed)
        if settings.out:
            tuned = {parameter.name: parameter._asdict() for parameter in parameters}
            self._agree_with_folder({"format": FORMAT, "games": settings.games, "rate": plan.rate, "parameters": tuned})

    def _agree_with_folder(self, manifest: dict[str, Any]) -> None:
        """The values are worked out again from the games, so all else that they depend on must stay."""
        assert self._folder
        path = self._folder.path / TUNING_MANIFEST
        if not path.exists():
            if next(read_entries(self._folder.path / GAMES), None):
                raise UsageError(f"{self._folder.path} holds a match that is no tuning run; choose another --out")
            replace_file(path, [json.dumps(manifest, indent=2), "\n"])
        recorded = read_json(path, FORMAT) or {}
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

    def _learn(self, pair: Pair) -> None:
        for game in pair:
            firsts_lead = game.half_points - 1
            self._spsa.learn(_pair_of(game.game), firsts_lead if game.first == PLUS else -firsts_lead)

    def _values(self) -> dict[str, float]:
        return {
            each.name: round(value, 2) for each, value in zip(self._spsa.parameters, self._spsa.values, strict=True)
        }

    def summary(self, status: str) -> dict[str, Any]:
        return super().summary(status) | {"values": self._values()}

    def _result(self) -> list[str]:
        values = self._values()
        width = max(map(len, values))
        rows = [f"{each.name:{width}}  {each.start:8g} -> {values[each.name]:g}" for each in self._spsa.parameters]
        options = " ".join(_as_setting(name, round(value)) for name, value in values.items())
        return [f"Values after {self.standings.games} games:", *rows, options]


def _pair_of(game: int) -> int:
    return (game + 1) // 2


def _as_setting(name: str, value: int) -> str:
    """Spell it for `henka match`. Option names match in any spacing there."""
    return f"option.{name.replace(' ', '')}={value}"
