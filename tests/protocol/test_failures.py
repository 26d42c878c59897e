"""No failure becomes an answer, and none leaves the manager waiting. Each test breaks a part of the real process."""

import subprocess
import sys

import pytest

from henka.engine import Board
from tests.driver import PATIENCE, best_moves, errors, field, last_info, script, starting

SABOTEUR = """
import pkgutil, sys
from henka.adapters.cli import shogi

def fail(*arguments, **keywords):
    raise {exception}

owner, _, name = sys.argv.pop().rpartition(".")
setattr(pkgutil.resolve_name(owner), name, fail)
shogi()
"""
EXCEPTIONS = ["MemoryError", "OSError(5, 'broken')", "ValueError('broken')", "KeyError('broken')"]
SEARCH_PARTS = [
    "henka.engine.searching.searcher.shipped_network",
    "henka.engine.searching.searcher.Worker",
    "henka.engine.searching.alpha_beta.AlphaBeta.search_line",
    "henka.engine.searching.alpha_beta.AlphaBeta.has_searched_enough",
    "henka.engine.board.Board.outcome",
    "henka.protocol.dialects.base.Dialect.info",
]


def with_broken(part, commands, exception="RuntimeError('broken')"):
    program = [sys.executable, "-P", "-c", SABOTEUR.format(exception=exception), part]
    done = subprocess.run(program, input="\n".join(commands), capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@pytest.mark.parametrize(("part", "exception"), list(zip(SEARCH_PARTS, EXCEPTIONS * 2, strict=False)))
@pytest.mark.parametrize("greeting", ["usi", "uci"])
def test_a_failed_search_is_told_and_still_gives_a_legal_move(greeting, part, exception):
    lines = with_broken(part, [greeting, "setoption name ResignValue value 1", "isready", "go depth 3"], exception)
    (move,) = best_moves(lines)
    Board("shogi").push(move)
    assert errors(lines)
    assert "readyok" in lines


@pytest.mark.parametrize("part", SEARCH_PARTS[:4])
def test_xboard_gets_its_move_and_its_pong(part):
    lines = with_broken(part, ["xboard", "ping 1", "sd 3", "go", "ping 2"])
    Board("shogi").push(starting("move ", lines)[0].removeprefix("move "))
    assert starting("Error", lines)
    assert starting("pong", lines) == ["pong 1", "pong 2"]


@pytest.mark.parametrize("exception", EXCEPTIONS)
def test_a_failed_mating_search_is_no_proof(exception):
    lines = with_broken("henka.engine.games.shogi.variant.Shogi.solve_mate", ["go mate 1000"], exception)
    assert (len(errors(lines)), lines[-1]) == (1, "checkmate timeout")


def test_a_failed_query_gets_a_response():
    lines = with_broken("henka.engine.board.Board.outcome", ["ugi", "query gameover", "query result"])
    assert (len(errors(lines)), starting("response", lines)) == (2, ["response false", "response none"])


def test_a_failure_while_reading_does_not_end_the_engine():
    lines = with_broken("henka.protocol.scheduler.Ticket.stop", ["stop", "isready"])
    assert (len(errors(lines)), lines[-1]) == (1, "readyok")


@pytest.mark.parametrize(
    ("greeting", "go", "answer"),
    [("usi", "mate 1000", "checkmate timeout"), ("usi", "depth 1", "bestmove resign"), ("uci", "", "bestmove (none)")],
)
def test_without_a_position_an_error_comes_before_the_answer(greeting, go, answer):
    lines = script([greeting, "position sfen 9/9", f"go {go}"])
    assert ("there is no position" in lines[-2], lines[-1]) == (True, answer)


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
@pytest.mark.parametrize("kilobytes", [700_000, 2_000_000])
def test_more_threads_than_memory_holds_become_fewer(kilobytes):
    program = ["sh", "-c", f'ulimit -v {kilobytes} && exec "$0" -P -m henka.adapters.cli', sys.executable]
    commands = "setoption name Threads value 256\nisready\ngo depth 10\ngo depth 10\n"
    lines = subprocess.run(
        program, input=commands, capture_output=True, text=True, timeout=PATIENCE
    ).stdout.splitlines()
    assert [Board().parse_move(move).usi() for move in best_moves(lines)][1:] == [field(last_info(lines), "pv")]
    assert (field(last_info(lines), "depth"), errors(lines)) == ("10", [])
