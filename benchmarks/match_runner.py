"""What the match runner itself costs, and what it survives. Each part exits 1 if it misses its target.

usage: python benchmarks/match_runner.py referee|cshogi|memory|kills|report
"""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.adjudication import Ending
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import RESULTS, GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.openings.book import Opening
from henka.adapters.match.output.pgn import format_game
from henka.adapters.match.players.player import command_player
from henka.adapters.match.settings import EngineSettings, Rules, Timeouts
from henka.adapters.match.storage.reader import load_match
from henka.engine import Board
from henka.engine.facade import MAX_GAME_PLIES

ENGINE = [sys.executable, str(Path(__file__).resolve().with_name("match_engine.py"))]


def scripted_engine(scratch: Path, plies: int) -> str:
    """Return a program that replays one random game of this length, with no check and no repeated position."""
    board, generator, moves = Board("shogi"), random.Random(1), []
    while len(moves) < plies:
        move = generator.choice(board.legal_moves)
        board.push(move)
        if board.is_check() or board.repetitions() > 1 or board.outcome():
            board.pop()
        else:
            moves.append(move.usi())
    (scratch / "game.txt").write_text(" ".join(moves))
    program = scratch / "engine"
    program.write_text(f"#!/bin/sh\nexec {shlex.join([*ENGINE, str(scratch / 'game.txt')])}\n")
    program.chmod(0o755)
    return str(program)


def long_match(folder: Path, games: int, plies: int) -> None:
    """Write a folder and its PGN as a long match would. The moves are shuffled, since no report replays them."""
    with tempfile.TemporaryDirectory() as scratch:
        command = match_command([scripted_engine(Path(scratch), plies)], 2, plies, folder, "--openings", "plies=0")
        subprocess.run([*command, "--each", "byoyomi=0", "tc=10+0.1"], check=True, capture_output=True)
    pair = [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]
    limits = dict.fromkeys("ab", Limit(base=10, increment=0.1))
    generator, moves = random.Random(1), pair[0]["moves"]
    assert len(moves) == plies, pair[0]["reason"]
    notes = {
        key: [None] * 8 + [generator.randrange(1, most) for _ in moves[8:]]
        for key, most in {"scores": 900, "depths": 25, "nodes": 500_000, "times": 600, "clocks": 10_000}.items()
    }
    with (folder / "games.jsonl").open("w") as journal, (folder / "games.pgn").open("w") as pgn:
        for number in range(games):
            if number % 2 == 0:
                shuffled = generator.sample(moves, len(moves))
            game = (
                pair[number % 2] | notes | {"game": number + 1, "moves": shuffled, "result": generator.choice(RESULTS)}
            )
            print(json.dumps(game, separators=(",", ":")), file=journal)
            pgn.write(format_game(GameRecord.from_json(game), limits, "?", "?"))


def match_command(engine: list[str], games: int, plies: int, out: Path, *more: str) -> list[str]:
    return [
        *(sys.executable, "-P", "-m", "henka.adapters.cli", "match", "--variant", "shogi"),
        *("--engine", "name=a", "--engine", "name=b", "--each", f"cmd={shlex.join(engine)}", "byoyomi=10"),
        *("--games", str(games), "--max-plies", str(plies), "--out", str(out), *more),
    ]


def referee(scratch: Path) -> bool:
    """Take the referee's processor time, system calls included, along the longest game there can be."""
    program, rules, stamps = scripted_engine(scratch, MAX_GAME_PLIES), Rules("shogi"), []

    sending = [0.0]

    def timed(send: Callable[[bytes, float], None]) -> Callable[[bytes, float], None]:
        def timed_send(text: bytes, deadline: float) -> None:
            before = time.thread_time()
            send(text, deadline)
            sending[0] += time.thread_time() - before

        return timed_send

    class TimedReferee(Referee):
        def _play_turn(self) -> Ending | None:
            stamps.append((time.thread_time(), sending[0]))
            return super()._play_turn()

    with Supervisor() as supervisor:
        engines = [EngineSettings(name, Limit(base=600, increment=1), (program,)) for name in "ab"]
        clients = [command_player(engine).start(supervisor, rules, Timeouts()) for engine in engines]
        for client in clients:
            client.process.send = timed(client.process.send)
        record = TimedReferee(rules, Opening(Board("shogi").sfen()), clients).play(1, 1)
    assert len(record.moves) == MAX_GAME_PLIES, record.reason
    costs = []
    for first, last in ((0, 250), (250, 500), (1000, 2000), (5000, 6000), (18_999, 19_999)):
        cost, sent = ((stamps[last][part] - stamps[first][part]) / (last - first) * 1000 for part in (0, 1))
        costs.append(cost)
        print(f"plies {first + 1:>6} to {last:>6}: {cost:.3f} ms a move, of which {sent:.3f} to write to the pipe")
    return max(costs) < 0.3


def cshogi(scratch: Path, games: int = 100, plies: int = 256, runs: int = 3) -> bool:
    """Have each runner referee the same games between the same engines, one at a time, start-up included."""
    program = scripted_engine(scratch, plies + 2)
    peer = [sys.executable, "-m", "cshogi.cli", program, program, "--name1", "a", "--name2", "b"]
    peer += ["--games", str(games), "--byoyomi", "10000", "--draw", str(plies)]
    rates = {}
    for run in range(runs):
        out = scratch / f"out-{run}"
        ours = match_command([program], games, plies, out, "--openings", "plies=0")
        commands = {
            "henka match --out": ours,
            "cshogi.cli": peer,
            "cshogi.cli --keep-process": [*peer, "--keep-process"],
        }
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            rates.setdefault(name, []).append(games * 60 / (time.perf_counter() - started))
        assert load_match(out).standings.reasons == {"max-plies": games}
    medians = {name: statistics.median(rate) for name, rate in rates.items()}
    henka = medians["henka match --out"]
    for name, median in medians.items():
        print(f"{name:<26} {median:6.0f} games a minute; Henka's rate is {henka / median:.2f} times that")
    return henka > medians["cshogi.cli"]


def memory(scratch: Path, plies: int = 20) -> bool:
    """Watch the runner's resident memory through one match with random openings."""
    sizes = {}
    command = match_command(ENGINE, 10_002, plies, scratch)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as match:
        for line in match.stderr:
            for games in (1000, 5000, 10_000):
                if line.startswith(f"Game {games}:"):
                    sizes[games] = psutil.Process(match.pid).memory_info().rss / 1e6
                    print(f"after {games:>6} games: {sizes[games]:.1f} MB")
    started = time.perf_counter()
    loaded = load_match(scratch)
    loaded.history()
    print(f"loading its {len(loaded.games)} games with their history: {time.perf_counter() - started:.2f} s")
    return sizes[10_000] < 1.05 * sizes[1000]


def kills(scratch: Path, count: int = 20, games: int = 2000, plies: int = 100) -> bool:
    """Kill a match again and again at random moments, and compare it with one that was left alone."""

    def command(out: str) -> list[str]:
        return match_command(ENGINE, games, plies, scratch / out, "--concurrency", "2")

    def played(out: str) -> list[list[object]]:
        lines = map(json.loads, (scratch / out / "games.jsonl").read_text().splitlines())
        return sorted([game[key] for key in ("game", "first", "start", "moves", "result")] for game in lines)

    started = time.perf_counter()
    subprocess.run(command("calm"), check=True, capture_output=True)
    longest = 1.5 * (time.perf_counter() - started) / count
    generator, journal, kept, lost = random.Random(1), scratch / "killed" / "games.jsonl", b"", 0
    for _ in range(count):
        with subprocess.Popen(command("killed"), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as match:
            time.sleep(generator.uniform(0, longest))
            assert match.poll() is None, "the match ended before its kill"
            match.kill()
            announced = [line.split()[1][:-1] for line in match.stderr if line.startswith(b"Game ")]
        now = journal.read_bytes().rpartition(b"\n")[0] if journal.exists() else b""
        lost += (not now.startswith(kept)) + sum(b'{"game":%s,' % game not in now for game in announced)
        kept = now
    subprocess.run(command("killed"), check=True, capture_output=True)
    time.sleep(1)
    left = sum(ENGINE[1] in (process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
    same = played("killed") == played("calm")
    in_pgn = (scratch / "killed" / "games.pgn").read_text().count("[Event ")
    print(f"{count} kills in the first {len(kept.splitlines())} of {games} games: {lost} lost, {left} engines left")
    print(f"the same games as without kills: {same}; games in the PGN: {in_pgn}")
    return same and not lost and not left and in_pgn == games


def report(scratch: Path, games: int = 100_000, plies: int = 120) -> bool:
    """Take the processor time of `henka report` on a long match's folder, and on its PGN."""
    long_match(scratch, games, plies)
    seconds = []
    for path in (scratch / "games.jsonl", scratch / "games.pgn"):
        before = sum(os.times()[2:4])
        command = [sys.executable, "-P", "-m", "henka.adapters.cli", "report", str(path), "--json"]
        assert json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["games"] == games
        seconds.append(sum(os.times()[2:4]) - before)
        print(f"{games:,} games of {plies} plies in {path.name}, {path.stat().st_size >> 20} MB: {seconds[-1]:.1f} s")
    return max(seconds) < 30


def main() -> int:
    parts = {part.__name__: part for part in (referee, cshogi, memory, kills, report)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    with tempfile.TemporaryDirectory() as scratch:
        met = parts[parser.parse_args().part](Path(scratch))
    print("target met" if met else "target missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
