"""The last stage: a new network's match against the one that leads."""

import contextlib
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from henka.adapters.match.cli import command as match_command
from henka.adapters.match.cli.flags import read_command_line
from henka.adapters.match.storage.folder import SUMMARY
from henka.engine.system import usable_cores

from .self_play import Machines


class Gate(NamedTuple):
    tc: str
    games: int

    def flags(self) -> list[str]:
        return ["--each", f"tc={self.tc}", "--sprt", "elo0=0", "elo1=20", "--games", str(self.games)]

    def check(self) -> None:
        """Refuse now what the match would refuse in an hour."""
        read_command_line(self.flags())


def play_gate(
    variant: str, network: Path, leader: Path | None, out: Path, gate: Gate, machines: Machines
) -> tuple[bool, str]:
    """Return whether the network won, and a line about the match."""
    # Only this machine is sure to see the networks' files, so the match stays off the cluster.
    concurrency = min(machines.concurrency or usable_cores(), usable_cores())
    old = f"option.EvalFile={leader.resolve()}" if leader else "option.UseNNUE=false"
    words = ["--variant", variant, "--out", str(out), "--concurrency", str(concurrency), *gate.flags()]
    words += ["--engine", "name=new", f"option.EvalFile={network.resolve()}", "--engine", "name=old", old]
    with contextlib.redirect_stdout(sys.stderr):
        # The networks are the run's own, wherever its folder has been moved to.
        if status := match_command.run(replace(read_command_line(words), is_strict=True, trusts_moved_files=True)):
            raise SystemExit(status)
    summary = json.loads((out / SUMMARY).read_bytes())
    wins, losses, verdict = summary["wins"], summary["losses"], summary["sprt"]["verdict"]
    leads = verdict == "H1" if verdict else wins > losses
    line = f"+{wins} -{losses} ={summary['draws']}"
    if summary["elo"] is not None and summary["elo_error"] is not None:
        line += f", Elo {summary['elo']:+.0f} +/- {summary['elo_error']:.0f}"
    return leads, f"{line}: {'it leads now' if leads else 'the old evaluation stays'}"
