"""An engine for any of the four protocols. It plays the first legal move, but for the fault that its argument names.

Further arguments are XBoard's features, which replace its own.
"""

import os
import sys
import time

from henka.engine import Board

FAULT, *FEATURES = sys.argv[1:] or [""]
FEATURES = " ".join(FEATURES) or 'myname="Mock 1" ping=1 setboard=1 usermove=1 variants="bario,more10,shogi" done=1'


def say(*lines):
    os.write(1, "".join(f"{line}\n" for line in lines).encode())


def think(board, spell):
    """Return the move that it is to give."""
    if FAULT == "crash" or (FAULT == "crash-once" and not os.path.exists("crashed") and not os.mkdir("crashed")):
        sys.exit(3)
    if FAULT == "hang":
        time.sleep(600)
    while FAULT == "flood":
        say("x" * 60_000)
    return {"illegal": "e5e6", "no-move": ""}.get(FAULT, min(map(spell, board.legal_moves)))


def serve_uci(protocol):
    spell, variant = (lambda move: move.usi() if protocol == "usi" else move.uci()), "shogi"
    say("id name Mock 1", "option name UCI_Variant type string", "option name Style type string", f"{protocol}ok")
    for command, *words in map(str.split, sys.stdin):
        if command == "isready" and FAULT != "unready":
            say("readyok")
        elif command == "setoption" and words[1] == "Style":
            say("info string error: no such style")
        elif command == "setoption" and words[1] == "UCI_Variant":
            variant = words[-1]
        elif command == "position":
            split = words.index("moves") if "moves" in words else len(words)
            board = Board(variant, " ".join(words[1:split]) or None)
            for move in words[split + 1 :]:
                board.push(move)
        elif command == "query":
            say("response true")
        elif command == "go" and FAULT == "claim":
            say("info score mate 1", f"bestmove {'win' if protocol == 'usi' else '0000'}")
        elif command == "go" and FAULT == "endless":
            pass
        elif command == "go" or (command, FAULT) == ("stop", "endless"):
            move = "resign" if FAULT == "resign" else think(board, spell)
            scores = [f"info depth 5 score cp 30 nodes 7 pv {move}", "info depth 6 score cp -900 upperbound nodes 9"]
            say(*scores * (FAULT != "mute"), f"bestmove {move}")
        elif command == "quit":
            return


def move_under_xboard(board):
    own, other = ("0-1", "1-0") if board.turn else ("1-0", "0-1")
    claims = {"claim": own, "concede": other, "draw": "1/2-1/2"}
    if FAULT in claims or FAULT == "resign":
        return say(f"{claims[FAULT]} {{so I say}}" if FAULT in claims else "resign")
    move = think(board, lambda move: move.uci())
    say(*[f"5 30 1 7 {move}", f"6 -900 2 9 {move}?"] * (FAULT != "mute"), f"move {move}")
    if FAULT == "late-claim":
        time.sleep(0.1)
        say(f"{other} {{so I say}}")
    return FAULT in ("illegal", "no-move") or board.push(move)


def serve_xboard():
    say(*['feature option="Style -string "'] * ("done=0" not in FEATURES), f"feature {FEATURES}")
    board, side = None, None
    for command, *words in map(str.split, sys.stdin):
        if command == "ping" and FAULT != "unready":
            say(f"pong {words[0]}")
        elif command == "option":
            say(f"Error (no such style): option {words[0]}")
        elif command == "post":
            say("Illegal move: post")
        elif command == "variant":
            board = Board(words[0])
        elif command == "setboard" and FAULT == "refuse":
            say("tellusererror Illegal position")
        elif command == "setboard":
            board = Board(board.variant, " ".join(words))
        elif command == "force" and FAULT != "restless":
            side = None
        elif command == "go":
            side = board.turn
            move_under_xboard(board)
        elif command == "usermove" or command[1:2] in tuple("123456789@"):
            move = words[0] if words else command
            if FAULT == "refuse" or move not in [legal.uci() for legal in board.legal_moves]:
                say(*[f"Illegal move (no): {move}"] * (FAULT != "lenient"))
                continue
            board.push(move)
            if board.turn == side:
                move_under_xboard(board)
        elif command == "quit":
            return


greeting = sys.stdin.readline().strip()
serve_xboard() if greeting == "xboard" else serve_uci(greeting)
