"""A USI engine that moves its left lance and then resigns. It notes what it hears in the file that it is given."""

import sys

position, owed = "", None
for line in sys.stdin:
    with open(sys.argv[1], "a") as log:
        log.write(line)
    words = line.split()
    if words == ["usi"]:
        print("id name Lance <b>\noption name Style type string default tame\nusiok")
    elif words == ["isready"]:
        print("readyok")
    elif words[0] == "position":
        position = line
    elif words[0] == "go":
        moves = position.partition(" moves ")[2].split()
        owed = "resign" if "9i9h" in moves[::2] and len(moves) % 2 == 0 else "1a1b" if len(moves) % 2 else "9i9h"
        print(f"info depth 1 score cp 123 pv {owed}")
    elif words == ["quit"]:
        break
    if owed and (words == ["stop"] or (words[0] == "go" and "infinite" not in words)):
        print(f"bestmove {owed}")
        owed = None
    sys.stdout.flush()
