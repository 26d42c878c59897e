from collections import Counter

import cshogi
import pytest

from henka.engine import Board
from henka.engine.mate import solve_mate
from tests.cases import random_game


def solve(board, movetime=None):
    result = solve_mate(board, movetime=movetime, hash_megabytes=4)
    return None if result.status == "unknown" else list(result.pv)


def mates_by_checks(board, plies):
    """A plain search, as the judge."""
    for move in board.legal_moves if plies > 0 else []:
        board.push(move)
        is_mate = board.is_check() and every_defence_fails(board, plies - 1)
        board.pop()
        if is_mate:
            return True
    return False


def every_defence_fails(board, plies):
    for move in board.legal_moves:
        board.push(move)
        fails = mates_by_checks(board, plies - 1)
        board.pop()
        if not fails:
            return False
    return True


def assert_is_mate(board, line):
    board = board.copy()
    for index, move in enumerate(line):
        board.push(move)
        assert index % 2 or board.is_check()
    assert len(line) % 2
    assert board.outcome().reason == "checkmate"


def test_a_classic_three_mover():
    line = solve(Board("shogi", "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1"))
    assert (line[0].usi(), len(line)) == ("9f5b+", 3)


def test_a_check_given_by_a_reset_counts():
    board = Board("bario", "3UG3k/3G3R1/6s2/USG4B1/UU7/1PPPu2ss/1B2L1p2/2K2R3/9 b G14P2U 1 3L4n")
    assert len(solve(board)) == 1


@pytest.mark.parametrize(
    "position",
    [
        "startpos",
        "7nk/9/7G1/9/9/9/9/9/9 b P 1",
        "4k4/9/9/9/9/9/9/9/+R8 b - 1",
        "4k4/9/9/9/9/9/9/9/+B8 b - 1",
        "9/9/9/9/9/9/9/9/R8 b - 1",
    ],
    ids=["no checks", "only a pawn drop", "endless dragon checks", "endless horse checks", "no king"],
)
def test_no_mate(position):
    assert solve(Board("shogi", position)) == []


def test_running_out_of_time_is_not_no_mate():
    board = Board("shogi", "4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1")
    assert solve(board, 1) is None


def problems(variant, games):
    """Yield positions from random games, with the answer, where a little work decides them."""
    for seed in range(games):
        for board in random_game(variant, seed, 150):
            if board.ply() > 40 and board.ply() % 7 == 0:
                line = solve(board, 60)
                if line is not None:
                    yield board, line


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_answers_agree_with_a_plain_search(variant):
    lengths = []
    for board, line in problems(variant, 12):
        lengths.append(len(line))
        if line:
            assert_is_mate(board, line)
        if len(line) <= 3:
            assert mates_by_checks(board, 3) == bool(line), board.sfen()
    assert 0 in lengths
    assert max(lengths) >= 3


def test_answers_agree_with_cshogis_solver():
    judge = cshogi.DfPn(61, 100_000, 1000)
    answers = Counter()
    for board, line in problems("shogi", 16):
        if not board.is_check():
            answers[bool(line), judge.search(cshogi.Board(board.sfen()))] += 1
    assert answers[False, True] == 0
    assert min(answers[True, True], answers[False, False]) > 10
    # Its solver gives up on some mates, so a few are ours alone.
    assert answers[True, False] <= answers[True, True] // 10
