"""A run plays from its own copy of Henka, so that the checkout may be edited and rebuilt meanwhile."""

import runpy
import sys
from pathlib import Path

from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.players.builds import drop_unused, snapshot_working_build


def freeze_into(parent: Path) -> Path:
    """The caller has the run's lock."""
    with Supervisor() as supervisor:
        folder = snapshot_working_build(supervisor, parent).folder
    drop_unused(parent, [folder.name])
    return folder.resolve()


def is_running_from(build: Path) -> bool:
    return Path(__file__).resolve().is_relative_to(build)


def hand_over_to(build: Path, argv: list[str]) -> None:
    """Begin the command again with the copy's modules, and exit as it does. Windows has no true `exec`."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "henka"]:
        del sys.modules[name]
    sys.argv = ["henka", "train", *argv]
    runpy.run_path(str(build), run_name="__main__")
