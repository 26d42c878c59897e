import contextlib
import sys

import pytest

from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.web.answers import RequestError
from henka.adapters.web.thinking.book import book_moves
from henka.adapters.web.thinking.engines import EnginePool, Henka
from henka.adapters.web.thinking.levels import LEVELS, hurried
from henka.adapters.web.thinking.search import analyse, choose_move, hint
from henka.engine import Analysis, Board, Limits, Score
from henka.engine.books.book import Book
from henka.engine.records.scores import MATE

MOCK = """
import sys, time
for line in sys.stdin:
    if line.startswith("go"):
        {}
    print({{"usi": "usiok", "isready": "readyok"}}.get(line.strip(), ""), flush=True)
"""


def never():
    return False


@contextlib.contextmanager
def pool_of(*settings):
    with Supervisor() as supervisor, contextlib.closing(EnginePool(lambda: Henka(supervisor, *settings))) as pool:
        yield pool


@pytest.fixture(scope="module")
def engines():
    with pool_of() as pool:
        yield pool


def move_of(engines, board, level):
    reports = []
    choose_move(engines.run, board, level, Limits(movetime=level.milliseconds), reports.append, never)
    [report] = reports
    return report["move"]["usi"]


@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.name)
def test_every_level_sees_a_win_in_one(engines, level):
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")
    assert move_of(engines, board, level) == "G*5b"


def test_the_weakest_level_takes_a_free_rook_less_surely_than_a_strong_one(engines):
    def moves_of(level):
        return {move_of(engines, Board("shogi", "4k4/9/9/9/4r4/4P4/9/9/4K4 b GS 1"), level) for _ in range(40)}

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
    assert least <= hurried(Limits(movetime=3000), left, increment, byoyomi).movetime <= most


def test_scores_are_the_first_players(engines):
    reports = []
    board = Board("shogi", "4k4/9/9/9/9/9/4p4/9/4K4 w g 1")
    analyse(engines.run, board, 1, reports.append, lambda: bool(reports))
    [line] = reports[-1]["lines"]
    assert (line["score"], line["moves"][0]["label"]) == (1 - MATE, "G*5h")


@pytest.mark.parametrize(
    ("misdeed", "patience", "message"),
    [
        ("sys.exit(3)", 60, "the engine exited with status 3"),
        ("time.sleep(600)", 1, "the engine has stopped answering"),
        ("print('bestmove 1a1a')", 60, "the engine played 1a1a, which is no legal move"),
        ("print('bestmove win')", 60, "the engine made a false declaration"),
        ("print('info string error: no')", 60, "the engine refused the search: no"),
    ],
)
def test_a_faulty_engine_gives_a_message(misdeed, patience, message):
    with (
        pool_of([sys.executable, "-c", MOCK.format(misdeed)], patience) as pool,
        pytest.raises(RequestError, match=message),
    ):
        move_of(pool, Board("shogi"), LEVELS[0])


def test_hints_and_analyses_set_no_limit_under_which_the_engine_would_break_a_stand_off():
    board, limits = Board("bario"), []

    def run(search):
        limits.append(search.limits)
        search.report(found := Analysis(Score(cp=0), (board.legal_moves[0],)))
        return found

    hint(run, board, print, never)
    analyse(run, board, 1, print, never)
    assert limits == [Limits(), Limits()]


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_the_books_moves_come_best_first_with_the_first_players_scores(variant):
    board, book = Board(variant), Book.open(None, variant)
    for sign in (1, -1):
        moves = book_moves(board)["moves"]
        assert {move["usi"]: sign * move["score"] for move in moves} == {
            move.usi(): entry.score for move, entry in book.moves(board).items()
        }
        assert sign * moves[0]["score"] == max(sign * move["score"] for move in moves)
        board.push(moves[0]["usi"])
    assert book_moves(Board("more10")) == {"moves": []}
