import random
import time

import pytest

from henka.engine import VARIANTS, Board
from tests.driver import best_moves, errors, field, last_info, script, starting

MATE_IN_ONE = "position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1"
FOR_EVER = "movetime 100000000"


@pytest.mark.parametrize(
    "burst",
    ["go infinite\nstop", f"go {FOR_EVER}\nstop", "go ponder byoyomi 5\nponderhit", "go ponder\nstop", "go\nstop"],
)
def test_stop_or_ponderhit_right_behind_go(start_engine, burst):
    engine = start_engine()
    for _ in range(40):
        Board("shogi").push(best_moves(engine.ask(burst, "bestmove"))[0])
    assert not best_moves(engine.finish())


def test_a_stray_stop_or_ponderhit_does_not_touch_the_next_search():
    lines = script(["stop", "ponderhit", "gameover", "go nodes 50000"])
    assert field(last_info(lines), "nodes") == "50000"


def test_stop_applies_to_the_latest_go_only():
    lines = script(["go nodes 200000", f"go {FOR_EVER}", "stop"])
    first_answer = lines.index(starting("bestmove", lines)[0])
    assert (field(lines[first_answer - 1], "nodes"), len(best_moves(lines))) == ("200000", 2)


@pytest.mark.parametrize("go", ["infinite", FOR_EVER, f"{FOR_EVER}\nsetoption name Hash value 2", "perft 12"])
def test_isready_is_answered_in_mid_search(start_engine, go):
    engine = start_engine()
    engine.send(f"go {go}")
    assert not best_moves(engine.sync())
    engine.send("stop")
    assert len(starting(("bestmove", "info string perft stopped"), engine.finish())) == 1


def test_a_command_waits_for_a_bounded_search():
    lines = script(["go nodes 200000", "setoption name USI_Variant value more10", "d"])
    assert field(last_info(lines), "nodes") == "200000"
    assert starting(("bestmove", "Fen"), lines)[1] == "Fen: dk/ut/2/TU/KD w - - 0 1"


@pytest.mark.parametrize("go", ["infinite", "ponder btime 1000", ""])
@pytest.mark.parametrize("command", ["setoption name Hash value 2", "position startpos", "usinewgame", "go depth 1"])
def test_a_command_stops_an_unbounded_search(start_engine, go, command):
    engine = start_engine()
    engine.ask(f"go {go}\n{command}", "bestmove")
    assert len(best_moves(engine.finish())) == command.startswith("go")


@pytest.mark.parametrize(
    ("go", "release"), [("infinite", "stop"), ("ponder byoyomi 10", "ponderhit"), ("ponder", "stop")]
)
@pytest.mark.parametrize("position", [MATE_IN_ONE, f"{MATE_IN_ONE} moves G*5b", "position nonsense"])
def test_the_answer_is_held_even_when_the_search_has_ended(start_engine, position, go, release):
    engine = start_engine()
    engine.ask(f"{position}\ngo {go} depth 3", "info")
    time.sleep(0.1)
    assert not best_moves(engine.sync())
    engine.ask(release, "bestmove")
    assert engine.finish() == []


def test_ponderhit_does_not_release_an_infinite_search(start_engine):
    engine = start_engine()
    engine.ask("go infinite depth 1\nponderhit", "info")
    time.sleep(0.1)
    assert not best_moves(engine.sync())


@pytest.mark.parametrize("gameover", ["gameover", "gameover lose"])
@pytest.mark.parametrize("go", ["ponder btime 1000", FOR_EVER])
def test_a_move_is_still_owed_after_gameover(start_engine, go, gameover):
    engine = start_engine()
    engine.ask(f"go {go}\n{gameover}", "bestmove")
    assert engine.finish() == []


@pytest.mark.parametrize(
    "job", [f"go {FOR_EVER}", "go infinite", "go perft 12", "bench depth 100", f"go {FOR_EVER}\ngo depth 99"]
)
def test_quit_ends_whatever_runs(job):
    assert not errors(script([job, "quit", "nonsense"]))


def test_stop_ends_a_mate_search(start_engine):
    engine = start_engine()
    engine.send("position sfen 4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1", "go mate infinite")
    assert engine.sync() == []
    assert engine.ask("stop", "checkmate") == ["checkmate timeout"]


class Manager:
    """Sends random commands, and notes for each `go` the position that it must answer."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.board = Board("shogi")
        self.variant = "shogi"
        self.owed = []

    def command(self):
        return self.random.choice(
            [self.go, self.go, self.position, self.position, self.noise, self.noise, self.option]
        )()

    def go(self):
        self.owed.append(self.board and self.board.copy())
        limits = [
            "depth 3",
            "nodes 500",
            "movetime 3",
            "infinite",
            "ponder btime 50 wtime 50",
            "byoyomi 4",
            "",
            "btime 0",
        ]
        return f"go {self.random.choice(limits)}"

    def position(self):
        if self.random.random() < 0.1:
            self.board = None
            return "position startpos moves 1a1a"
        self.board = Board(self.variant)
        for _ in range(self.random.randrange(50)):
            if moves := self.board.legal_moves:
                self.board.push(self.random.choice(moves))
        return f"position startpos moves {' '.join(map(str, self.board.move_stack))}"

    def noise(self):
        return self.random.choice(["stop", "stop", "ponderhit", "isready", "gameover", "usinewgame", "d", "?", "eval"])

    def option(self):
        variant = self.random.choice(VARIANTS)
        if self.random.random() < 0.3 and variant != self.variant:
            self.variant, self.board = variant, Board(variant)
            return f"setoption name USI_Variant value {variant}"
        name = self.random.choice(["Hash", "Threads", "MultiPV", "MaxMovesToDraw", "Clear Hash"])
        # In UCI, a game that is as long as MaxMovesToDraw is over.
        return f"setoption name {name} value {self.random.randint(1, 3) + 49 * (name == 'MaxMovesToDraw')}"


@pytest.mark.parametrize("seed", range(8))
def test_random_command_sequences_get_one_legal_move_per_go(start_engine, seed):
    manager = Manager(seed)
    greeting = ("usi", "uci")[seed % 2]
    engine = start_engine(greeting=greeting)
    pings = 0
    for _ in range(250):
        command = manager.command()
        pings += command == "isready"
        engine.send(command)
        time.sleep(manager.random.choice([0, 0, 0, 0.001, 0.004]))
    lines = engine.finish()
    assert lines.count("readyok") == pings
    assert not [error for error in errors(lines) if "unexpected" in error]
    for board, move in zip(manager.owed, best_moves(lines), strict=True):
        if board is None or not board.legal_moves or (greeting == "uci" and board.outcome()):
            assert move in ("resign", "(none)", "0000")
        else:
            board.push(move)
