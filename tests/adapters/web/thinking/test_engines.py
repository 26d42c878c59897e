import contextlib
import random
import sys
from collections import Counter

import pytest

from henka.adapters.engines.replies import SearchInfo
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
    assert choose_move(engines, board, level, never, random.Random(1))["move"]["usi"] == "G*5b"


def test_a_weaker_level_errs_more_often():
    lines = [
        SearchInfo(1, 100, 1, 0, ["good"]),
        SearchInfo(2, 0, 1, 0, ["worse"]),
        SearchInfo(3, 2 - MATE, 1, 0, ["fatal"]),
    ]
    dice = random.Random(1)
    picks = [Counter(level.pick(lines, dice).moves[0] for _ in range(2000)) for level in LEVELS[:4]]
    errors = [counts["worse"] for counts in picks]
    assert errors == sorted(set(errors), reverse=True)
    assert not any(counts["fatal"] for counts in picks)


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
        choose_move(pool, Board("shogi"), LEVELS[0], never)
