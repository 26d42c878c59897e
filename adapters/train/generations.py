"""The whole loop in one folder: self-play, training, and a match that decides whether the new network leads."""

import contextlib
import functools
import json
import shutil
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import parse_entry, replace_file
from henka.adapters.common.output import TRAINING_MANIFEST as MANIFEST
from henka.engine.network import LoadedNetwork, load_network

from .config import TrainingConfig, load_trainer
from .files import locked, report, say
from .gate import Gate, play_gate
from .own_build import freeze_into
from .self_play import Machines, generate, name_of, settle

FORMAT = 1
FIRST = "first.nnue"
BEST = "best.nnue"
BUILDS = "builds"
# In a generation's folder.
GAMES = "games.bin"
NETWORK = "network.nnue"
MATCH = "match"
RESULT = "result.json"
_TYPE_NAMES = {int: "a whole number", str: "text", bool: "true or false"}


class Plan(NamedTuple):
    variant: str
    seed: int | None
    """None for the run's own, or in a new run for the last that the first network has met."""
    first: LoadedNetwork | None
    """The network that plays the first generation, or None for the hand-written evaluation."""
    generations: int | None
    """None for no end."""
    positions: int
    nodes: int | None
    window: int
    keep: int | None
    """How many of the latest generations keep their games, network and match. None for all."""
    config: TrainingConfig
    gate: Gate
    machines: Machines


def _status(leader: LoadedNetwork | None) -> str:
    if leader and not leader.extras.sources:
        return "The leader keeps no count of its positions"
    return f"The leader has learned from {leader.positions() if leader else 0:,} positions"


class Run:
    """Each generation's `result.json` says that it is over. Until then its stages resume themselves."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._seed = 0

    def prepare(self, has_chosen_first: bool) -> Path:
        """Make the folder or check it, and return a copy of this build in it."""
        with locked(self._folder / MANIFEST):
            self._open(has_chosen_first)
            return freeze_into(self._folder / BUILDS)

    def complete(self, has_chosen_first: bool) -> None:
        with locked(self._folder / MANIFEST):
            leader = self._open(has_chosen_first)
            for number in count(1):
                home = self._home(number)
                finished = self._read(home / RESULT, leads=bool)
                if not finished and number > (self._plan.generations or number):  # asking for fewer forgets none
                    break
                result = finished or self._play_generation(number, leader)
                if result["leads"]:
                    leader = home / NETWORK
                if not finished:
                    if leader:  # a run that is stopped later has its best so far
                        self._keep_best(leader)
                    self._prune(number, leader)
                report(f"Generation {number}: {result.get('summary')}")
            if leader:
                self._keep_best(leader)
            report(f"The best network is {self._folder / BEST}" if leader else "No network has won its match yet")

    def _prune(self, latest: int, leader: Path | None) -> None:
        for number in range(1, latest + 1 - (self._plan.keep or latest)):
            home = self._home(number)
            shutil.rmtree(home / MATCH, ignore_errors=True)
            for path in {home / GAMES, home / NETWORK} - {leader}:
                with contextlib.suppress(OSError):  # Windows deletes no open file; the next generation tries again
                    path.unlink()

    def _keep_best(self, leader: Path) -> None:
        replace_file(self._folder / BEST, [load_network(leader).packed])

    def _home(self, number: int) -> Path:
        return self._folder / f"generation-{number}"

    def _open(self, has_chosen_first: bool) -> Path | None:
        """Make the folder or check it, and return its first network."""
        plan, path = self._plan, self._folder / MANIFEST
        manifest = self._read(path, variant=str, seed=int, eval=str)
        usual_seed = manifest["seed"] if manifest else plan.first.last_seed() if plan.first else 0
        self._seed = usual_seed if plan.seed is None else plan.seed
        wanted = {"variant": plan.variant, "seed": self._seed, "eval": name_of(plan.first)}
        if manifest is None:
            self._refuse_foreign_files()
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

    def _refuse_foreign_files(self) -> None:
        """A new run would replace or prune them. One that was killed before its manifest left only its own copy."""
        found = [path for name in (BEST, BUILDS, "generation-[0-9]*") for path in self._folder.glob(name)]
        first, copy = self._plan.first, self._folder / FIRST
        if first and copy.exists() and not (copy.is_file() and copy.read_bytes() == first.packed):
            found.append(copy)
        if found:
            raise UsageError(f"{self._folder} holds a {found[0].name} but no {MANIFEST}; choose another --out")

    def _play_generation(self, number: int, leader: Path | None) -> dict[str, Any]:
        plan, home = self._plan, self._home(number)
        network, seed = home / NETWORK, self._seed + number
        teacher = load_network(leader) if leader else None
        if not network.exists():
            plan.config.width_after(teacher)  # refuses now, and not after the games
            say(f"Generation {number}: self-play. {_status(teacher)}")
            nodes = None if (home / GAMES).exists() else plan.nodes  # an unfinished file keeps its own
            datagen = settle(home / GAMES, plan.variant, nodes, seed, teacher)
            say(str(generate(home / GAMES, datagen, teacher, plan.positions, plan.machines)))
            say(f"Generation {number}: training")
            window = [self._home(each) / GAMES for each in range(max(1, number - plan.window + 1), number + 1)]
            config, write = plan.config._replace(seed=self._seed), functools.partial(replace_file, network)
            say(load_trainer()([path for path in window if path.exists()], network, config, teacher, write))
        if plan.gate.games:
            say(f"Generation {number}: the match")
        leads, line = play_gate(plan.variant, network, leader, home / MATCH, plan.gate, plan.machines, seed)
        status = _status(load_network(network) if leads else teacher)
        return self._write(home / RESULT, {"leads": leads, "summary": f"{line}. {status}"})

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
        written = {"format": FORMAT} | content
        replace_file(path, [json.dumps(written, indent=2), "\n"])
        return written
