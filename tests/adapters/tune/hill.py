"""A USI engine whose strength peaks where its option Target is 70. The weaker side of a game resigns sooner."""

import random
import sys

from henka.engine import Board

values = {"Target": 20, "Idle Knob": 5}
board = Board("shogi")
for line in sys.stdin:
    words = line.split()
    if words == ["usi"]:
        print("option name Target type spin default 20 min 0 max 100")
        print("option name Idle Knob type spin default 5 min 0 max 10\nusiok", flush=True)
    elif words == ["isready"]:
        print("readyok", flush=True)
    elif words[0] == "setoption":
        name, _, value = line.removeprefix("setoption name ").partition(" value ")
        values[name] = int(value)
    elif words[0] == "position":
        split = words.index("moves") if "moves" in words else len(words)
        board = Board("shogi", " ".join(words[2:split]) or None)
        for move in words[split + 1 :]:
            board.push(move)
    elif words[0] == "go":
        gives_up = len(board.move_stack) >= 2 * (100 - abs(values["Target"] - 70)) // 5
        move = "resign" if gives_up else random.Random(board.key).choice(board.legal_moves)
        print(f"info depth 1 score cp {values['Target']}\nbestmove {move}", flush=True)
    elif words == ["quit"]:
        break
