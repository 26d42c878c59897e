"""How soon the engine answers `stop`, and how long it takes to read a long game."""

import random
import time
from statistics import median, quantiles

from henka.engine import VARIANTS, Board

from .programs import DATA, TimedEngine, required

STOPS = 300
LONG_GAME_PLIES = 2000


def stop_delays(engine: TimedEngine, variant: str, chooser: random.Random) -> list[float]:
    positions = [line.split(";")[0] for line in (DATA / f"{variant}-perft.txt").read_text("utf-8").splitlines()]
    delays = []
    for _ in range(STOPS):
        engine.ask(f"position sfen {chooser.choice(positions)}\nisready", "readyok")
        engine.send("go infinite")
        time.sleep(chooser.uniform(0, 0.03))
        started = time.perf_counter()
        engine.ask("stop", "bestmove")
        delays.append(1000 * (time.perf_counter() - started))
    return delays


def long_game(variant: str, chooser: random.Random) -> str:
    board = Board(variant)
    for _ in range(100 * LONG_GAME_PLIES):
        if board.ply() == LONG_GAME_PLIES:
            return " ".join(move.usi() for move in board.move_stack)
        if moves := board.legal_moves:
            board.push(chooser.choice(moves))
        else:
            for _ in range(min(board.ply(), 6)):
                board.pop()
    raise RuntimeError("no long game was found")


def position_delays(engine: TimedEngine, moves: str) -> list[float]:
    delays = []
    for _ in range(30):
        # Back to the start first, or the engine would see that it has played these moves already.
        engine.send("position startpos")
        lines, seconds = engine.timed(f"position startpos moves {moves}\nisready", "readyok")
        assert lines == ["readyok"], lines
        delays.append(1000 * seconds)
    return delays


def main() -> None:
    chooser = random.Random(0)
    for variant in VARIANTS:
        with TimedEngine(required(f"henka-{variant}")) as engine:
            stops = stop_delays(engine, variant, chooser)
            positions = position_delays(engine, long_game(variant, chooser))
        print(
            f"{variant}: stop to bestmove {median(stops):.2f} ms, 99% within {quantiles(stops, n=100)[-1]:.2f} ms; "
            f"position with {LONG_GAME_PLIES} moves {median(positions):.1f} ms, slowest {max(positions):.1f} ms"
        )


if __name__ == "__main__":
    main()
