"""The whole loop in one folder: self-play, training, and a match that decides whether the new network leads."""

import json
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import parse_entry, replace_file
from henka.engine.network import LoadedNetwork, load_network
from henka.engine.training.game_file import DatagenConfig

from .config import TrainingConfig, load_trainer
from .files import locked, report, say
from .gate import Gate, play_gate
from .self_play import Machines, generate, name_of

FORMAT = 1
MANIFEST = "train.json"
FIRST = "first.nnue"
BEST = "best.nnue"
_TYPE_NAMES = {int: "a whole number", str: "text", bool: "true or false"}


class Plan(NamedTuple):
    variant: str
    seed: int
    first: LoadedNetwork | None
    """The network that plays the first generation, or None for the hand-written evaluation."""
    generations: int
    positions: int
    nodes: int
    window: int
    config: TrainingConfig
    gate: Gate
    machines: Machines


class Run:
    """Each generation's `result.json` says that it is over. Until then its stages resume themselves."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._fit = load_trainer()

    def complete(self, has_chosen_first: bool) -> None:
        with locked(self._folder / MANIFEST):
            leader = self._open(has_chosen_first)
            for number in count(1):
                home = self._home(number)
                finished = self._read(home / "result.json", leads=bool)
                if not finished and number > self._plan.generations:  # asking for fewer forgets none that is over
                    break
                result = finished or self._play_generation(number, leader)
                if result["leads"]:
                    leader = home / "network.nnue"
                if leader and not finished:  # a run that is stopped later has its best so far
                    self._keep_best(leader)
                report(f"Generation {number}: {result.get('summary')}")
            if leader:
                self._keep_best(leader)
            report(f"The best network is {self._folder / BEST}" if leader else "No network has won its match yet")

    def _keep_best(self, leader: Path) -> None:
        replace_file(self._folder / BEST, [load_network(leader).packed])

    def _home(self, number: int) -> Path:
        return self._folder / f"generation-{number}"

    def _open(self, has_chosen_first: bool) -> Path | None:
        """Make the folder or check it, and return its first network."""
        plan, path = self._plan, self._folder / MANIFEST
        wanted = {"variant": plan.variant, "seed": plan.seed, "eval": name_of(plan.first)}
        manifest = self._read(path, variant=str, seed=int, eval=str)
        if manifest is None:
            if self._home(1).exists() or (self._folder / BEST).exists():
                raise UsageError(f"{self._folder} holds training files but no {MANIFEST}; choose another --out")
            if plan.first:
                replace_file(self._folder / FIRST, [plan.first.packed])
            manifest = self._write(path, wanted)
        if not has_chosen_first:
            # The run has its own copy, so a new shipped network does not disturb it.
            del wanted["eval"]
        for name, value in wanted.items():
            if manifest[name] != value:
                difference = f"its {name} is {json.dumps(manifest[name])}, not {json.dumps(value)}"
                advice = "repeat its settings to go on, or choose another --out for a new one"
                raise UsageError(f"{self._folder} holds another run ({difference}); {advice}")
        return None if manifest["eval"] == name_of(None) else self._folder / FIRST

    def _play_generation(self, number: int, leader: Path | None) -> dict[str, Any]:
        plan, home = self._plan, self._home(number)
        network = home / "network.nnue"
        if not network.exists():
            teacher = load_network(leader) if leader else None
            plan.config.width_after(teacher)  # refuses now, and not after the games
            datagen = DatagenConfig(plan.variant, plan.nodes, plan.seed + number, name_of(teacher))
            say(f"Generation {number}: self-play")
            say(str(generate(home / "games.bin", datagen, teacher, plan.positions, plan.machines)))
            say(f"Generation {number}: training")
            homes = map(self._home, range(max(1, number - plan.window + 1), number + 1))
            say(self._fit([home / "games.bin" for home in homes], network, plan.config, teacher))
        say(f"Generation {number}: the match")
        leads, summary = play_gate(plan.variant, network, leader, home / "match", plan.gate, plan.machines)
        return self._write(home / "result.json", {"leads": leads, "summary": summary})

    @staticmethod
    def _read(path: Path, **types: type) -> dict[str, Any] | None:
        if not path.exists():
            return None
        content = parse_entry(path.read_bytes())
        if content is None:
            raise CommandError(f"{path} is damaged: it is not a JSON object")
        if type(content.get("format")) is int and content["format"] != FORMAT:
            raise UsageError(f"{path} has format {content['format']}, and this Henka reads format {FORMAT}")
        for key, wanted in ({"format": int} | types).items():
            if type(content.get(key)) is not wanted:
                raise CommandError(f"{path} is damaged: its {key} must be {_TYPE_NAMES[wanted]}")
        return content

    @staticmethod
    def _write(path: Path, content: dict[str, Any]) -> dict[str, Any]:
        replace_file(path, [json.dumps({"format": FORMAT} | content, indent=2), "\n"])
        return content
