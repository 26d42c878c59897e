"""Plays Henka, with the MORE10 table, against a player that picks at random among safe moves.

    henka solve
    python benchmarks/more10_repetition.py --games 200 --movetime 50

A move is safe if it is neither a loss in the table nor a third occurrence. Henka is the real engine process; it has
the first move in every other game.
"""

import argparse
import random
import subprocess
import sys
from collections import Counter
from statistics import median
from typing import NamedTuple

from henka.engine import Board, Move, Side
from henka.engine.games.more10.tablebase import Tablebase
from henka.engine.games.more10.tablebase.core.constants import DECIDED


class Game(NamedTuple):
    won: bool
    was_won: bool
    """At some move the table or the engine held the game to be won."""
    plies: int
    reason: str


class Henka:
    def __init__(self, limit: str) -> None:
        command = [sys.executable, "-P", "-m", "henka.adapters.cli", "--variant", "more10"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.limit = limit

    def ask(self, command: str, answer: str) -> list[list[str]]:
        print(command, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout or ():
            lines.append(line.split())
            if line.startswith(answer):
                return lines
        raise RuntimeError("the engine has stopped")

    def move(self, board: Board) -> tuple[str, bool]:
        """Return the move, and whether its score claims a win."""
        moves = " ".join(map(str, board.move_stack))
        *_, info, best = self.ask(f"position startpos moves {moves}\ngo {self.limit}", "bestmove")
        unit, number = info[info.index("score") + 1 :][:2]
        return best[1], int(number) >= (1 if unit == "mate" else DECIDED)


def safe_move(board: Board, table: Tablebase, chooser: random.Random) -> Move:
    """A table win is taken by the shortest way, and a table loss is dragged out."""
    values = table.move_values(board)
    safe = sorted((move for move, value in values if value.result == "open"), key=str)
    return chooser.choice(safe) if safe and values[0][1].result != "win" else values[0][0]


def play(henka: Henka, side: Side, table: Tablebase, chooser: random.Random) -> Game:
    henka.ask("usinewgame\nisready", "readyok")
    board = Board("more10")
    was_won = False
    while (outcome := board.outcome()) is None:
        if board.turn == side:
            value = table.value(board)
            move, claims_win = henka.move(board)
            was_won = was_won or claims_win or "win" in (value.result, value.by_repetition)
            board.push(move)
        else:
            board.push(safe_move(board, table, chooser))
    return Game(outcome.winner == side, was_won, len(board.move_stack), outcome.reason)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--movetime", type=int, default=50, help="Henka's milliseconds for a move")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    table = Tablebase()
    table.check()
    henka = Henka(f"movetime {arguments.movetime}")
    chooser = random.Random(arguments.seed)
    with henka.process:
        games = [play(henka, Side(number % 2), table, chooser) for number in range(arguments.games)]
    for side, name in enumerate(("White", "Black")):
        print(f"Won as {name}: {sum(game.won for game in games[side::2])} of {len(games[side::2])}")
    print(f"Lost from a won position: {sum(game.was_won and not game.won for game in games)}")
    lengths = [game.plies for game in games]
    print(f"Plies: {min(lengths)} to {max(lengths)}, median {median(lengths):.0f}")
    print(
        "Endings:", ", ".join(f"{count} {reason}" for reason, count in Counter(game.reason for game in games).items())
    )


if __name__ == "__main__":
    main()
