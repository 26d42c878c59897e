import signal
import threading
from collections import Counter

import cshogi
import pytest

from henka.engine import Board, SearchControl, Side, solve_mate
from henka.engine.core import MateProver, Signals
from henka.engine.games.shogi.tsume import solver
from tests.cases import assert_playable, known_positions, random_game, rows

ZUKO = {int(number): (position, int(plies)) for position, plies, number in rows("tsume.txt")}
# A bare king, which takes the best solvers hours.
TOO_HARD = "4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1"


def zuko(number):
    return Board("shogi", ZUKO[number][0])


def checks(board):
    found = []
    for move in board.legal_moves:
        board.push(move)
        if board.is_check():
            found.append(move)
        board.pop()
    return found


def mates_by_checks(board, plies):
    """A plain search, as the judge."""
    for move in checks(board) if plies > 0 else []:
        board.push(move)
        is_mate = every_defence_fails(board, plies - 1)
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


def assert_is_mate(board, line, *, but_for_drops=False):
    end = assert_playable(board, line)
    assert len(line) % 2
    assert all(move.drop for move in end.legal_moves) if but_for_drops else end.outcome().reason == "checkmate"
    for index in reversed(range(len(line))):
        assert index % 2 or end.is_check()
        end.pop()


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_the_generator_of_checks_finds_exactly_the_legal_checks(variant):
    prover = MateProver(0, 1, Signals())
    total = 0
    for seed, start in enumerate([*known_positions(variant), None, None, None, None]):
        for board in random_game(variant, seed, 20 if start else 200, start):
            found = board._moves(prover.checks(board._game))
            assert Counter(found) == Counter(checks(board)), board.sfen()
            total += len(found)
    assert total > 1000


def test_a_classic_three_mover():
    result = solve_mate(Board("shogi", "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1"))
    assert (result.status, result.pv[0].usi(), len(result.pv), result.is_shortest) == ("mate", "9f5b+", 3, True)


def test_a_check_given_by_a_reset_counts():
    board = Board("bario", "3UG3k/3G3R1/6s2/USG4B1/UU7/1PPPu2ss/1B2L1p2/2K2R3/9 b G14P2U 1 3L4n")
    assert len(solve_mate(board).pv) == 1


@pytest.mark.parametrize("number", [2, 3, 14, 26, 29, 30, 44])
def test_a_classic_gets_its_published_length_with_no_piece_left_over(number):
    board = zuko(number)
    result = solve_mate(board, nodes=100_000, omit_futile=True)
    assert len(result.pv) == ZUKO[number][1]
    assert_is_mate(board, result.pv, but_for_drops=True)
    assert assert_playable(board, result.pv).hand(Side.FIRST) == {}


@pytest.mark.heavy
@pytest.mark.parametrize("number", [1, 99, 100])
def test_a_long_classic_is_solved(number):
    assert_is_mate(zuko(number), solve_mate(zuko(number), nodes=20_000_000, shorten=False).pv)


def test_a_problem_larger_than_the_table_is_solved():
    board = Board("shogi", "8k/9/9/9/9/9/9/9/9 b R2GSr2b2g3s4n4l18p 1")
    result = solve_mate(board, hash_megabytes=1, shorten=False, nodes=2_000_000)
    assert_is_mate(board, result.pv)
    assert result.nodes > 2**20 // 32


def test_futile_interpositions_count_unless_they_are_left_out():
    board = Board("shogi", "8k/6G1p/9/9/9/9/9/9/R8 b rb 1")
    full, short = solve_mate(board), solve_mate(board, omit_futile=True)
    assert_is_mate(board, full.pv)
    assert_is_mate(board, short.pv, but_for_drops=True)
    assert (len(full.pv), len(short.pv)) == (5, 1)


def test_an_interposition_that_the_king_guards_is_not_futile():
    board = Board("shogi", "8k/8p/7G1/9/9/9/9/9/R8 b g 1")
    line = solve_mate(board, omit_futile=True).pv
    assert len(line) != 1
    assert len(solve_mate(Board("shogi", "8k/8p/7G1/9/9/9/9/9/R8 b - 1"), omit_futile=True).pv) == 1


@pytest.mark.parametrize(
    "position",
    [
        "startpos",
        "7nk/9/7G1/9/9/9/9/9/9 b P 1",
        "4k4/9/9/9/9/9/9/9/+R8 b - 1",
        "4k4/9/9/9/9/9/9/9/+B8 b - 1",
        "4k4/9/9/9/9/9/9/9/R8 b 2g2p 1",
        "9/9/9/9/9/9/9/9/R8 b - 1",
    ],
    ids=["no checks", "only a pawn drop", "endless dragon checks", "endless horse checks", "with drops", "no king"],
)
def test_no_mate(position):
    assert solve_mate(Board("shogi", position), nodes=500_000)[:2] == ("nomate", ())


@pytest.mark.parametrize("limit", [{"movetime": 1}, {"movetime": 0}, {"nodes": 1000}, {"nodes": 0}])
def test_reaching_a_limit_is_not_no_mate(limit):
    result = solve_mate(Board("shogi", TOO_HARD), **limit)
    assert result[:2] == ("unknown", ())
    assert result.nodes <= limit.get("nodes", result.nodes)


def test_the_first_proof_is_reported_and_then_each_shorter_one():
    reports = []
    result = solve_mate(zuko(3), nodes=100_000, report=reports.append)
    lengths = [len(report.pv) for report in reports]
    assert len(lengths) > 1
    assert lengths == sorted(set(lengths), reverse=True)
    assert lengths[-1] == len(result.pv)
    for report in reports:
        assert_is_mate(zuko(3), report.pv)
    assert solve_mate(zuko(3), shorten=False)[:3] == reports[0][:3]


def test_a_stop_during_shortening_keeps_the_proof():
    control = SearchControl()
    result = solve_mate(zuko(3), report=lambda _: control.stop(), control=control)
    assert result[:3] == solve_mate(zuko(3), shorten=False)[:3]
    assert not result.is_shortest


def test_progress_is_reported(monkeypatch):
    monkeypatch.setattr(solver, "_PROGRESS_MILLISECONDS", 0)
    reports = []
    solve_mate(Board("shogi", TOO_HARD), nodes=30_000, progress=reports.append)
    assert {report.status for report in reports} == {"unknown"}
    assert 0 < reports[0].nodes < reports[-1].nodes


def test_what_a_callback_raises_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(solver, "_PROGRESS_MILLISECONDS", 0)
    with pytest.raises(ZeroDivisionError):
        solve_mate(Board("shogi", TOO_HARD), progress=lambda _: 1 / 0)


def test_ctrl_c_interrupts():
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    control = SearchControl()
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        solve_mate(Board("shogi", TOO_HARD), movetime=30_000, control=control)
    assert not control.is_stopped()


@pytest.mark.parametrize(
    ("board", "arguments", "error", "cause"),
    [
        ("startpos", {}, TypeError, "Board"),
        (Board("more10"), {}, ValueError, "no mating problems"),
        (Board("shogi"), {"hash_megabytes": 0}, ValueError, "hash_megabytes"),
        (Board("shogi"), {"movetime": float("nan")}, ValueError, "movetime"),
        (Board("shogi"), {"nodes": -1}, ValueError, "nodes"),
    ],
)
def test_bad_arguments_are_refused_by_name(board, arguments, error, cause):
    with pytest.raises(error, match=cause):
        solve_mate(board, **arguments)


def problems(variant, games):
    """Yield positions from random games, with the answer, where a little work decides them."""
    for seed in range(games):
        for board in random_game(variant, seed, 150):
            if board.ply() > 40 and board.ply() % 7 == 0:
                result = solve_mate(board, nodes=3000, hash_megabytes=1)
                if result.status != "unknown":
                    yield board, result


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_answers_agree_with_a_plain_search(variant):
    lengths = []
    for board, result in problems(variant, 12):
        lengths.append(len(result.pv))
        if result.pv:
            assert_is_mate(board, result.pv)
        if result.is_shortest or not result.pv:
            assert mates_by_checks(board, 3) == (len(result.pv) in (1, 3)), board.sfen()
            assert mates_by_checks(board, 1) == (len(result.pv) == 1), board.sfen()
    assert {0, 1, 5} <= set(lengths)


def test_answers_agree_with_cshogis_solver():
    judge = cshogi.DfPn(61, 100_000, 1000)
    answers = Counter()
    for board, result in problems("shogi", 16):
        if not board.is_check():
            answers[bool(result.pv), judge.search(cshogi.Board(board.sfen()))] += 1
    assert answers[False, True] == 0
    assert min(answers[True, True], answers[False, False]) > 10
    # Its solver gives up on some mates, so a few are ours alone.
    assert answers[True, False] <= answers[True, True] // 10
