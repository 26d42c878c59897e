"""A small USI and UCI engine that plays legal moves at random, and misbehaves as it is told.

Its arguments are `key=value` words:
  fault=KIND    what goes wrong; see `misbehave` and `main`
  after=N       only from its Nth move of the process on
  once=FILE     only if this file does not exist yet; it is then made
  say=TEXT      answer `bestmove TEXT`
  script=A,B    play the game's moves from this list
  score=TEXT    report this score, like `cp 5`
  delay=S       think for so many seconds
  resign=P      resign at its first move of a game with this probability
  spare=S       think for `btime + binc` less so many seconds
  guess=A,B     expect the answers in this list of the game's moves, and so ponder
  pondering=HOW while it ponders: `exit`, `deaf` to stop, `slow` to stop, `early` with its move, or `talk` a lot
  declare=LINE  declare this option, or several with `|` between them
  refuse=NAME   complain of this option
  pids=FILE     append the id of this process and of a child that it starts
"""

import os
import random
import signal
import subprocess
import sys
import time

from henka.engine import Board

SETTINGS = dict(word.split("=", 1) for word in sys.argv[1:])
GAME = {"moves made": 0}


def say(*lines):
    print(*lines, sep=SETTINGS.get("newline", "\n"), end=SETTINGS.get("newline", "\n"), flush=True)


def is_due(moves_made):
    if moves_made < int(SETTINGS.get("after", 0)):
        return False
    if "once" in SETTINGS:
        if os.path.exists(SETTINGS["once"]):
            return False
        open(SETTINGS["once"], "w").close()
    return True


def misbehave(fault):
    if fault == "exit":
        sys.exit("out of luck")
    if fault == "signal":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "shutdown":
        os.kill(os.getppid(), signal.SIGTERM)
        os.kill(os.getpid(), signal.SIGTERM)
    if fault == "close":
        os.close(1)
    if fault == "garbage":
        os.write(1, b"\xff\x00\xfe noise\nbestmove \x1b[2J\xc3\x28}\n")
    while fault in ("flood", "flood-line", "flood-stderr"):
        os.write(2 if fault == "flood-stderr" else 1, b"x" * 60_000 + (b"" if fault == "flood-line" else b"\n"))
    while fault == "flood-lines":
        os.write(1, b"y\n" * 1000)
    while fault == "chatter":
        say("info nodes 1")
        time.sleep(0.005)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


def set_up(variant, words):
    split = words.index("moves") if "moves" in words else len(words)
    board = Board(variant, " ".join(words[2:split]) or None)
    for move in words[split + 1 :]:
        board.push(move)
    return board


def choose(board, protocol):
    if "say" in SETTINGS:
        return SETTINGS["say"]
    if "script" in SETTINGS:
        return SETTINGS["script"].split(",")[len(board.move_stack)]
    generator = random.Random(f"{board.sfen()} {SETTINGS.get('resign')}")
    if GAME["moves made"] == 0 and generator.random() < float(SETTINGS.get("resign", 0)):
        return "resign"
    return generator.choice(sorted(getattr(move, protocol)() for move in board.legal_moves))


def answer(board, protocol, go):
    if "spare" in SETTINGS:
        own = [word for word in go if word.endswith("time")][board.turn][0]
        milliseconds = sum(int(go[go.index(own + name) + 1]) for name in ("time", "inc"))
        time.sleep(max(milliseconds / 1000 - float(SETTINGS["spare"]), 0))
    time.sleep(float(SETTINGS.get("delay", 0)))
    score = [f"info depth 3 score {SETTINGS['score']} nodes 9"] if "score" in SETTINGS else []
    guesses = SETTINGS.get("guess", "").split(",")[len(board.move_stack) + 1 :]
    say(*score, f"bestmove {choose(board, protocol)}" + (f" ponder {guesses[0]}" if guesses else ""))
    GAME["moves made"] += 1


def ponder(board, protocol, go):
    how = SETTINGS.get("pondering")
    if how in ("exit", "deaf"):
        misbehave(how)
    if how == "early":
        return answer(board, protocol, go)
    if how == "talk":
        say(*["info string " + "x" * 1000] * 300, "info string done")
    if next(sys.stdin).strip() == "ponderhit":
        return answer(board, protocol, go)
    time.sleep(1 if how == "slow" else 0)
    return say("bestmove resign")


def main():
    fault, variant, moves_made = SETTINGS.get("fault"), "shogi", 0
    if "pids" in SETTINGS:
        child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"], stdin=subprocess.DEVNULL)
        with open(SETTINGS["pids"], "a") as file:
            file.write(f"{os.getpid()}\n{child.pid}\n")
    for line in sys.stdin:
        words = line.split()
        if words[0] in ("usi", "uci"):
            protocol = words[0]
            if fault == "no-start":
                say("loading the network")
                misbehave("exit")
            default = f"name {protocol.upper()}_Variant type combo default shogi var bario var more10 var shogi"
            options = [f"option {line}" for line in SETTINGS.get("declare", default).split("|")]
            say("id name Fake 1", *options, f"{protocol}ok")
        elif words[0] == "setoption" and words[2] == SETTINGS.get("refuse"):
            say(f"info string error: no good {words[2]}")
        elif words[0] == "setoption" and words[2].endswith("_Variant"):
            variant = words[-1]
        elif words[0].endswith("newgame") and fault == "no-game":
            misbehave("hang")
        elif words[0].endswith("newgame"):
            GAME["moves made"] = 0
        elif words[0] == "gameover" and fault == "leave":
            return
        elif words[0] == "isready":
            say("readyok")
        elif words[0] == "position":
            board = set_up(variant, words)
        elif words[:2] == ["go", "ponder"]:
            ponder(board, protocol, words)
        elif words[0] == "go":
            if fault not in (None, "leave", "noise") and is_due(moves_made):
                misbehave(fault)
            moves_made += 1
            if fault == "noise":
                os.write(1, b"\xff\x00 bestmove\n\n  \ninfo score cp\n")
            answer(board, protocol, words)
        elif words[0] == "quit":
            return


main()
