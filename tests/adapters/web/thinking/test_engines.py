import contextlib
import sys

import pytest

from henka.adapters.engines.scores import MATE
from henka.adapters.web.answers import RequestError
from henka.adapters.web.thinking.engines import EnginePool
from henka.adapters.web.thinking.levels import LEVELS
from henka.adapters.web.thinking.search import analyse, choose_move
from henka.engine import Board

MOCK = """
import sys, time
for line in sys.stdin:
    if line.startswith("go"):
        {}
    print({{"usi": "usiok", "isready": "readyok"}}.get(line.strip(), ""), flush=True)
"""


def never():
    return False


@pytest.fixture(scope="module")
def engines():
    with contextlib.closing(EnginePool()) as pool:
        yield pool


@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.name)
def test_every_level_sees_a_win_in_one(engines, level):
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")
    reports = []
    choose_move(engines, board, level, reports.append, never)
    assert [report["move"]["usi"] for report in reports] == ["G*5b"]


def test_the_weakest_level_takes_a_free_rook_less_surely_than_a_strong_one(engines):
    def moves_of(level):
        reports = []
        for _ in range(40):
            choose_move(engines, Board("shogi", "4k4/9/9/9/4r4/4P4/9/9/4K4 b GS 1"), level, reports.append, never)
        return {report["move"]["usi"] for report in reports}

    assert moves_of(LEVELS[3]) == {"5f5e"}
    assert len(moves_of(LEVELS[0])) > 1


@pytest.mark.parametrize(
    ("left", "increment", "byoyomi", "least", "most"),
    [
        (600_000, 0, 0, 3000, 3000),
        (2000, 5000, 0, 1, 1000),
        (0, 0, 1000, 1, 900),
        (0, 0, 10_000, 3000, 3000),
        (0, 0, 0, 1, 50),
    ],
)
def test_a_level_keeps_within_its_clock(left, increment, byoyomi, least, most):
    assert least <= LEVELS[-1].hurried(left, increment, byoyomi).milliseconds <= most


def test_scores_are_the_first_players(engines):
    reports = []
    board = Board("shogi", "4k4/9/9/9/9/9/4p4/9/4K4 w g 1")
    analyse(engines, board, 1, reports.append, lambda: bool(reports))
    [line] = reports[-1]["lines"]
    assert (line["score"], line["moves"][0]["label"]) == (1 - MATE, "G*5h")


@pytest.mark.parametrize(
    ("misdeed", "patience", "message"),
    [
        ("sys.exit(3)", 60, "the engine exited with status 3"),
        ("time.sleep(600)", 1, "the engine has stopped answering"),
        ("print('bestmove 1a1a')", 60, "the engine gave no legal move"),
        ("print('bestmove win')", 60, "the engine gave no legal move"),
        ("print('info string error: no')", 60, "the engine refused the search: no"),
    ],
)
def test_a_faulty_engine_gives_a_message(misdeed, patience, message):
    pool = EnginePool([sys.executable, "-c", MOCK.format(misdeed)], patience)
    with contextlib.closing(pool), pytest.raises(RequestError, match=message):
        choose_move(pool, Board("shogi"), LEVELS[0], print, never)
