"""A near-instant USI shogi engine for the match benchmarks.

Given a file of moves it replays that one game. Otherwise it plays legal moves chosen by the position's key.
"""

import sys
from pathlib import Path

from henka.engine import Board


class Wanderer:
    def __init__(self) -> None:
        self.board = Board("shogi")
        self.known = "?"

    def reply(self, position: str) -> str:
        if not position.startswith(self.known):
            self.known = position.partition(" moves")[0]
            self.board = Board("shogi", self.known.removeprefix("position ").removeprefix("sfen "))
        for move in position.removeprefix(self.known).removeprefix(" moves").split():
            self.board.push(move)
        self.known = position
        moves = self.board.legal_moves
        return moves[self.board.key % len(moves)].usi()


def main() -> None:
    script = Path(sys.argv[1]).read_text().split() if sys.argv[1:] else []
    wanderer, position = Wanderer(), ""
    for line in sys.stdin:
        if line.startswith("position"):
            position = line.strip()
        elif line.startswith("go"):
            move = script[max(position.count(" ") - 2, 0)] if script else wanderer.reply(position)
            sys.stdout.write(f"info depth 1 seldepth 1 score cp 12 nodes 30 time 0 pv {move}\nbestmove {move}\n")
        elif line == "usi\n":
            sys.stdout.write("id name instant\nusiok\n")
        elif line == "isready\n":
            sys.stdout.write("readyok\n")
        elif line == "quit\n":
            return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
