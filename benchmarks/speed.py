"""Henka beside another USI engine, in turn and on one thread each: perft, search, launch and memory.

Then Henka on two threads beside itself on one.
"""

import argparse
import re
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from henka.engine import Board

from .programs import DATA, TimedEngine, required

HASH_MEGABYTES = 32
SHOGI_LINES = {"start": 1, "middlegame 1": 2, "middlegame 2": 4}
PERFT_DEPTHS = {"start": 5, "middlegame 1": 4, "middlegame 2": 4}
BARIO_LINES = {"start": 1, "middlegame 1": 33, "middlegame 2": 28}


def position_on_line(variant: str, line: int) -> str:
    text = (DATA / f"{variant}-perft.txt").read_text("utf-8").splitlines()[line - 1].split(";")[0]
    return f"position sfen {Board(variant, text).sfen()}"


def henka(variant: str = "shogi") -> TimedEngine:
    engine = TimedEngine(required(f"henka-{variant}"))
    engine.set_option("USI_Hash", HASH_MEGABYTES)
    return engine


class Peer(NamedTuple):
    command: list[str]
    options: list[str]

    def start(self) -> TimedEngine:
        engine = TimedEngine(*self.command)
        for option in [f"Hash={HASH_MEGABYTES}", f"USI_Hash={HASH_MEGABYTES}", "Threads=1", *self.options]:
            engine.set_option(*option.split("=", 1))
        return engine


def perft_speed(engine: TimedEngine, position: str, depth: int) -> tuple[int, float]:
    # No isready may come between the two, since it takes YaneuraOu back to the start.
    lines, seconds = engine.timed(f"{position}\ngo perft {depth}", "Nodes searched")
    nodes = int(lines[-1].split(":")[1])
    return nodes, nodes / seconds


def search_speed(engine: TimedEngine, position: str, milliseconds: int) -> float:
    """Use the engine's last report, whose node count and time belong together."""
    lines, _ = engine.timed(f"usinewgame\n{position}\ngo movetime {milliseconds}", "bestmove")
    nodes, time = re.findall(r"nodes (\d+) .*?time (\d+)", "\n".join(lines))[-1]
    return 1000 * int(nodes) / int(time)


def compare(title: str, names: tuple[str, str], measure: Callable[[str], tuple[float, float]], rounds: int) -> None:
    print(f"\n{title}\n{'':14}{names[0]:>18}{names[1]:>18}{'ratio':>8}")
    ratios = []
    for name in SHOGI_LINES:
        pairs = [measure(name) for _ in range(rounds)]
        ratios.append(median(ours / theirs for ours, theirs in pairs))
        ours, theirs = (median(column) for column in zip(*pairs, strict=True))
        print(f"{name:14}{ours:18,.0f}{theirs:18,.0f}{ratios[-1]:8.2f}", flush=True)
    print(f"{'geometric mean':50}{geometric_mean(ratios):8.2f}")


def compare_perft(peer: Peer, rounds: int) -> None:
    with henka() as ours, peer.start() as theirs:

        def measure(name: str) -> tuple[float, float]:
            position = position_on_line("shogi", SHOGI_LINES[name])
            (our_nodes, our_speed), (their_nodes, their_speed) = (
                perft_speed(engine, position, PERFT_DEPTHS[name]) for engine in (ours, theirs)
            )
            if our_nodes != their_nodes:
                # Fairy-Stockfish 11 counts a pawn-drop mate as a move.
                print(f"  ({name}: Henka counts {our_nodes}, the peer {their_nodes})")
            return our_speed, their_speed

        compare("Shogi perft, leaves a second", ("Henka", "peer"), measure, rounds)


def compare_search(peer: Peer, rounds: int) -> None:
    with henka() as shogi, henka("bario") as bario, peer.start() as theirs:

        def on_shogi(engine: TimedEngine, name: str) -> float:
            return search_speed(engine, position_on_line("shogi", SHOGI_LINES[name]), 1500)

        def against_peer(name: str) -> tuple[float, float]:
            return on_shogi(shogi, name), on_shogi(theirs, name)

        def against_shogi(name: str) -> tuple[float, float]:
            return search_speed(bario, position_on_line("bario", BARIO_LINES[name]), 1500), on_shogi(shogi, name)

        compare("Shogi search, nodes a second", ("Henka", "peer"), against_peer, rounds)
        compare("Bario search, nodes a second", ("Bario", "shogi"), against_shogi, rounds)


def compare_threads(rounds: int) -> None:
    with henka() as two, henka() as one:
        two.set_option("Threads", 2)

        def measure(name: str) -> tuple[float, float]:
            position = position_on_line("shogi", SHOGI_LINES[name])
            return search_speed(two, position, 1500), search_speed(one, position, 1500)

        compare("Shogi search, nodes a second", ("two threads", "one thread"), measure, rounds)


def compare_launch(peer: Peer, rounds: int) -> None:
    times: dict[str, list[float]] = {"Henka": [], "peer": []}
    for _ in range(7 * rounds):
        for command, launches in zip([[required("henka")], peer.command], times.values(), strict=True):
            with TimedEngine(*command) as engine:
                launches.append(1000 * engine.launch_seconds)
    print("\nLaunch to usiok, median:", ", ".join(f"{name} {median(ms):.0f} ms" for name, ms in times.items()))


def measure_memory(_: int) -> None:
    with henka("bario") as engine:
        search_speed(engine, position_on_line("bario", BARIO_LINES["middlegame 2"]), 3000)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{engine.process.pid}/status").read_text("utf-8"))[0]
    print(f"\nPeak memory beyond the {HASH_MEGABYTES} MB hash table: {int(peak) / 1024 - HASH_MEGABYTES:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="COMMAND", help="a USI engine that plays shogi (default: Fairy-Stockfish)")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="for the peer")
    parts = ("perft", "search", "threads", "launch", "memory")
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many (default: 3)")
    arguments = parser.parse_args()
    if arguments.peer:
        peer = Peer(shlex.split(arguments.peer), arguments.option)
    else:
        peer = Peer([required("fairy-stockfish")], ["UCI_Variant=shogi", *arguments.option])
    measures = {
        "perft": partial(compare_perft, peer),
        "search": partial(compare_search, peer),
        "threads": compare_threads,
        "launch": partial(compare_launch, peer),
        "memory": measure_memory,
    }
    for name in arguments.only or parts:
        measures[name](arguments.rounds)


if __name__ == "__main__":
    main()
