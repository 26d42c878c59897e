"""The last stage: a new network's match against the one that leads."""

import contextlib
import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from henka.adapters.match.cli import command as match_command
from henka.adapters.match.cli.flags import read_command_line
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.settings import ResignRule, Settings, Timeouts
from henka.adapters.match.storage.folder import SUMMARY
from henka.adapters.match.storage.manifest import read_manifest
from henka.engine import Board, Limits, Searcher
from henka.engine.network import load_network
from henka.engine.system import usable_cores
from henka.engine.variant import get_variant

from .self_play import Machines

# At a low priority, an engine may wait long for a busy machine.
_PATIENT = Timeouts(300, 300, 300)
_TIMED_NODES = 50_000
_TIMED_ROUNDS = 5


class Gate(NamedTuple):
    nodes: int
    """A move, for the leader."""
    tc: str | None
    games: int

    def flags(self) -> list[str]:
        limit = f"tc={self.tc}" if self.tc else f"nodes={self.nodes}"
        resign = ["--resign", "movecount=3", "score=2000", "twosided=true"]
        return ["--each", limit, *resign, "--sprt", "elo0=0", "elo1=20", "--games", str(self.games)]

    def check(self) -> None:
        """Refuse now what the match would refuse in an hour."""
        if self.games:
            read_command_line(self.flags())


def speed_ratio(variant: str, network: Path, leader: Path | None) -> float:
    """Return a network's nodes a second over the leader's, by this thread's own time, which other work hardly moves."""
    if leader and load_network(leader).width == load_network(network).width:
        return 1
    searchers, nodes, seconds = [Searcher(), Searcher()], [0, 0], [0.0, 0.0]
    for searcher, path in zip(searchers, (network, leader), strict=True):
        searcher.load_network(path)
        searcher.use_network = path is not None
    for position in _TIMED_ROUNDS * get_variant(variant).bench_positions:
        for side, searcher in enumerate(searchers):
            searcher.clear()
            started = time.process_time()
            nodes[side] += searcher.search(Board(variant, position), Limits(nodes=_TIMED_NODES)).nodes
            seconds[side] += time.process_time() - started
    return nodes[0] * seconds[1] / (nodes[1] * seconds[0])


def _with_limits(settings: Settings, limits: list[Limit]) -> Settings:
    engines = zip(settings.engines, limits, strict=True)
    return replace(settings, engines=tuple(replace(engine, limit=limit) for engine, limit in engines))


def _as_begun(settings: Settings, begun: dict[str, Any]) -> Settings:
    """No speed is measured the same twice, and the defaults may have changed."""
    rules = replace(settings.rules, resign=begun["resign"] and ResignRule(**begun["resign"]))
    limits = [Limit(**engine["limit"]) for engine in begun["engines"]]
    return _with_limits(replace(settings, rules=rules, seed=begun["seed"]), limits)


def play_gate(
    variant: str, network: Path, leader: Path | None, out: Path, gate: Gate, machines: Machines, seed: int
) -> tuple[bool, str]:
    """Return whether the network won, and a line about the match."""
    if not gate.games:
        return True, "no match: it leads now"
    # Only this machine is sure to see the networks' files, so the match stays off the cluster.
    concurrency = min(machines.concurrency or usable_cores(), usable_cores())
    old = f"option.EvalFile={leader.resolve()}" if leader else "option.UseNNUE=false"
    words = ["--variant", variant, "--out", str(out), "--concurrency", str(concurrency), *gate.flags()]
    words += ["--engine", "name=new", f"option.EvalFile={network.resolve()}", "--engine", "name=old", old]
    # The networks are the run's own, wherever its folder has been moved to.
    settings = replace(read_command_line(words), seed=seed, timeouts=_PATIENT, is_strict=True, trusts_moved_files=True)
    if manifest := read_manifest(out):
        settings = _as_begun(settings, manifest["settings"])
    elif not gate.tc:
        limit, nodes = settings.engines[1].limit, max(1, round(gate.nodes * speed_ratio(variant, network, leader)))
        settings = _with_limits(settings, [replace(limit, nodes=nodes), limit])
    with contextlib.redirect_stdout(sys.stderr):
        if status := match_command.run(settings):
            raise SystemExit(status)
    return judge(json.loads((out / SUMMARY).read_bytes()))


def judge(summary: dict[str, Any]) -> tuple[bool, str]:
    """An undecided match goes by its pairs, of which none counts twice."""
    verdict = summary["sprt"]["verdict"]
    lead = sum((points - 2) * pairs for points, pairs in enumerate(summary["pentanomial"]))
    leads = verdict == "H1" if verdict else lead > 0
    line = f"+{summary['wins']} -{summary['losses']} ={summary['draws']}"
    if summary["elo"] is not None and summary["elo_error"] is not None:
        line += f", Elo {summary['elo']:+.0f} +/- {summary['elo_error']:.0f}"
    line += ": it leads now" if leads else ": the old evaluation stays"
    return leads, ". ".join([*summary["warnings"], line])
