"""A USI and UCI engine that keeps to the protocol, but for the one fault that its argument names.

It does not think: it takes a win in one, or else the first legal move, and only waits.
"""

import os
import sys
import threading
import time
from itertools import pairwise

from henka.engine import Board

FAULT = sys.argv[1] if len(sys.argv) > 1 else ""
OPTIONS = [
    "Variant type combo default shogi var bario var more10 var shogi",
    "Ponder type check default false",
    "MultiPV type spin default 1 min 1 max 3",
]
OPTIONS = {"bare": [], "bad-option": [*OPTIONS, "Hash type spin default 0 min 1 max 9"]}.get(FAULT, OPTIONS)
NEVER = 600
LATE = 1.0 if FAULT in ("slow-once", "loses-early-stop") else 0.05  # seconds


def say(*lines):
    os.write(1, "".join(f"{line}\n" for line in lines).encode())


class Engine:
    def __init__(self):
        self.protocol, self.options = "usi", {"Variant": "shogi", "MultiPV": "1"}
        self.released, self.search = threading.Event(), None
        self.searches = 0

    def spell(self, move):
        return getattr(move, "uci" if FAULT == "spelling" else self.protocol)()

    def is_searching(self):
        return self.search is not None

    def moves(self):
        board, moves = self.board, sorted(self.board.legal_moves, key=str)
        return sorted(moves, key=lambda move: not after(board, move, board.outcome))

    def think(self, words, moves):
        if FAULT == "loses-early-stop":
            self.released.wait(LATE)  # its thread is slow to start
            self.released.clear()
        if "infinite" in words or "ponder" in words or (FAULT == "bare" and {"depth", "nodes"} & {*words}):
            is_decided = moves and after(self.board, moves[0], self.board.outcome)
            is_hasty = FAULT == "hasty" or (FAULT == "hasty-mate" and is_decided)
            if not (is_hasty or (FAULT == "hasty-ponder" and "ponder" in words)):
                self.released.wait()
        elif self.overspends(words):
            time.sleep(LATE)
        lines = self.answer(words, moves)
        self.search = None
        say(*lines, *(lines[-1:] if FAULT == "twice" else ()))

    def overspends(self, words):
        numbers = {word: int(value) for word, value in pairwise(words) if value.isdigit()}
        return {
            "wrong-clock": numbers.get("btime") != numbers.get("wtime"),
            "unearned-increment": numbers.get("winc", 0) > numbers.get("wtime", NEVER),
            "slow-byoyomi": numbers.get("byoyomi"),
            "slow-once": self.searches == 1,
        }.get(FAULT)

    def answer(self, words, moves):
        board = self.board
        if not moves:
            return [f"bestmove {'resign' if self.protocol == 'usi' and FAULT != 'none' else '(none)'}"]
        if FAULT == "resigns-at-stop" and "infinite" in words:
            return ["bestmove resign"]
        if FAULT == "pawn-drop-mate" and board.sfen().startswith("7nk/9/7G1"):
            return ["bestmove P*1b"]
        if "searchmoves" in words and FAULT != "bare":
            moves = [board.parse_move(words[-1])]
        best = self.spell(moves[0])
        if "mate" in words and FAULT != "bare":
            is_mate = after(board, moves[0], board.outcome) and FAULT != "false-nomate"
            return [f"checkmate {best if is_mate or FAULT == 'false-mate' else 'nomate'}"]
        if FAULT == "bare":
            return [f"bestmove {best}"]
        score = "mate 1" if after(board, moves[0], board.outcome) else "cp 0"
        if FAULT == "absolute-score" and board.turn:
            score = score.replace(" ", " -")
        if FAULT == "long-mate":
            score = score.replace("mate 1", "mate 3")
        if FAULT == "false-score":
            score = "mate 1"
        lines = [
            f"info depth 1 multipv {rank} score {score} pv {self.spell(move)}{f' {best}' * (FAULT == 'illegal-pv')}"
            for rank, move in enumerate(moves[: int(self.options["MultiPV"])], 1)
        ]
        replies = moves if FAULT == "illegal-ponder" else after(board, moves[0], lambda: board.legal_moves)
        return [*lines, f"bestmove {best}" + "".join(f" ponder {self.spell(reply)}" for reply in replies[:1])]

    def perft(self, depth):
        board = self.board
        counts = {self.spell(move): after(board, move, lambda: count(board, depth - 1)) for move in allowed(board)}
        say(*(f"{move}: {nodes}" for move, nodes in counts.items()), f"Nodes searched: {sum(counts.values())}")

    def go(self, words):
        if "perft" in words and FAULT != "bare":
            return self.perft(int(words[-1]))
        if FAULT not in ("stale-stop", "loses-early-stop"):
            self.released.clear()
        self.searches += 1
        self.search = threading.Thread(target=self.think, args=(words, self.moves()), daemon=True)
        return self.search.start()

    def stop(self):
        if FAULT == "answers-idle-stop" and not self.is_searching():
            say(f"bestmove {self.spell(self.moves()[0])}")
        if FAULT != "deaf":
            self.released.set()

    def position(self, words):
        split = words.index("moves") if "moves" in words else len(words)
        self.board = Board(self.options["Variant"], " ".join(words[2:split]) or None)
        for move in words[split + 1 :][: 255 if FAULT == "short-buffer" else None]:
            self.board.push(move)

    def read(self, command, words):
        if command in ("usi", "uci") and FAULT != "mute":
            self.protocol = command
            name = [] if FAULT == "nameless" else ["id name Faulty"]
            say(*name, "id author nobody", *(f"option name {option}" for option in OPTIONS), f"{command}ok")
        elif command == "setoption":
            self.options[words[2]] = words[-1]
        elif command == "isready":
            if not (FAULT == "busy" and self.is_searching()):
                say("readyok")
        elif command == "position":
            self.position(words)
        elif command == "go":
            self.go(words)
        elif command == "stop":
            self.stop()
        elif command == "ponderhit" and FAULT != "ignores-hit":
            self.released.set()
        elif command == "quit":
            if FAULT == "stays" or (FAULT == "stays-searching" and self.is_searching()):
                time.sleep(NEVER)
            os._exit(0)
        elif FAULT == "touchy" and command not in ("usinewgame", "gameover"):
            sys.exit(f"what is {command}?")


def after(board, move, look):
    board.push(move)
    try:
        return look()
    finally:
        board.pop()


def allowed(board):
    return [move for move in board.legal_moves if not (FAULT == "no-drops" and move.drop)]


def count(board, depth):
    if FAULT != "no-drops" or not depth:
        return board.perft(depth)
    return sum(after(board, move, lambda: count(board, depth - 1)) for move in allowed(board))


engine = Engine()
for line in sys.stdin:
    if words := line.split():
        engine.read(words[0], words)
