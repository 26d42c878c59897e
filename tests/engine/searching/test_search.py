import random
import threading

import pytest

from henka.engine import VARIANTS, Board, Limits, Score, SearchControl, Searcher, search
from tests.cases import after, assert_playable, known_positions, random_game, rows

SHORT_MORE10_GAMES = [
    (fen, int(value[6:])) for fen, value in rows("more10-plies.txt") if value[6:].isdigit() and int(value[6:]) <= 15
]


def wins_within(board, plies):
    """A plain minimax, as the judge of mate scores."""
    outcome = board.outcome()
    if outcome or plies <= 0:
        return bool(outcome) and outcome.winner == board.turn
    return any(after_move(board, move, loses_within, plies - 1) for move in board.legal_moves)


def loses_within(board, plies):
    outcome = board.outcome()
    if outcome or plies <= 0:
        return bool(outcome) and outcome.winner == board.turn.opponent
    return all(after_move(board, move, wins_within, plies - 1) for move in board.legal_moves)


def after_move(board, move, judge, plies):
    board.push(move)
    verdict = judge(board, plies)
    board.pop()
    return verdict


@pytest.mark.parametrize(("fen", "plies"), SHORT_MORE10_GAMES)
def test_more10_wins_and_losses_have_their_true_length(fen, plies):
    board = Board("more10", fen)
    found = search(board, depth=plies + 1)
    assert found.score.mate == (plies if plies % 2 else -plies)
    assert len(found.pv) == plies
    assert assert_playable(board, found.pv).outcome()


@pytest.mark.parametrize(
    ("variant", "position", "plies"),
    [
        ("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1", 1),
        ("shogi", "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1", 3),
        ("shogi", "4k4/9/9/4P4/9/9/9/9/4K4 b 3G 1", 3),
        ("shogi", "3sks3/4+B4/4S4/9/9/9/9/9/9 w S2rb4g4n4l18p 1", -2),
        ("bario", "1S1p2pg1/B1U2k1+P1/pSUPr4/3n1N1p1/NG3RS2/PP2pP1Bp/8u/G2+p1K1Us/3+nG4 b 6P 1 4l", 1),
    ],
)
def test_mates_have_their_true_length(variant, position, plies):
    board = Board(variant, position)
    found = search(board, depth=12)
    assert found.score.mate == plies
    assert assert_playable(board, found.pv).outcome().reason in ("checkmate", "no-moves")
    assert not (wins_within if plies > 0 else loses_within)(board, abs(plies) - 2)


@pytest.mark.parametrize("variant", VARIANTS)
def test_lines_are_playable_and_short_mate_scores_are_true(variant):
    searcher = Searcher()
    searcher.declarations = False
    proofs = 0
    for seed in range(8):
        for board in random_game(variant, seed, 160):
            if board.outcome() or (variant != "more10" and board.ply() % 5):
                continue
            reports = []
            best = searcher.search(board, Limits(nodes=1500), report=reports.append)
            assert reports[-1].pv == best.pv
            for report in reports:
                assert_playable(board, report.pv)
            mate = best.score.mate
            if mate and abs(mate) <= (5 if variant == "more10" else 2):
                proofs += 1
                assert (wins_within if mate > 0 else loses_within)(board, abs(mate)), board.sfen()
    assert proofs


def test_more10_never_makes_the_third_occurrence():
    board = after("more10", "k1/2/2/2/K1 w", "a1b1 a5b5 b1a1 b5a5 a1b1 a5b5 b1a1")
    assert search(board, depth=6).move.usi() != "b5a5"
    only = Limits(depth=6, moves=(board.parse_move("b5a5"),))
    forced = Searcher().search(board, only)
    assert (forced.score, len(forced.pv)) == (Score(mate=-1), 1)


def test_more10_lines_respect_the_history_whatever_the_table_holds():
    searcher = Searcher()
    chooser = random.Random(2)
    endings = set()
    for _ in range(40):
        board = Board("more10", "2/1d/2/1U/2 w")
        while not board.outcome():
            best = searcher.search(board, Limits(depth=7))
            end = assert_playable(board, best.pv)
            if best.score.mate and len(best.pv) == abs(best.score.mate):
                assert (end.outcome().winner == board.turn) == (best.score.mate > 0)
                endings.add(end.outcome().reason)
            board.push(best.move if chooser.random() < 0.97 else chooser.choice(board.legal_moves))
    assert {"repetition", "all-captured"} <= endings


def test_the_table_tells_the_sides_to_move_apart():
    searcher = Searcher()
    scores = [searcher.search(Board("more10", f"d1/1U/K1/2/d1 {side}"), Limits(depth=13)).score for side in "wb"]
    assert scores[1] == Score(mate=-12)


def test_the_checker_leaves_a_perpetual_check_in_time():
    board = after("shogi", "8k/9/9/9/8R/9/9/9/K8 w - 1", "1a2a 1e2e 2a1a 2e1e " * 2 + "1a2a 1e2e 2a1a")
    assert search(board, depth=4).move.usi() != "2e1e"


def test_the_checked_side_takes_the_win_by_perpetual_check():
    board = after("shogi", "8k/9/9/9/7R1/9/9/9/K8 b - 1", "2e1e 1a2a 1e2e 2a1a " * 2 + "2e1e 1a2a 1e2e")
    found = search(board, depth=4)
    assert (found.score.mate, [move.usi() for move in found.pv]) == (1, ["2a1a"])


def test_a_mate_beyond_the_last_ply_is_a_draw():
    board = Board("shogi", "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 11")
    searcher = Searcher()
    searcher.max_plies = 13
    assert searcher.search(board, Limits(depth=9)).score.mate == 3
    searcher.max_plies = 12
    assert searcher.search(board, Limits(depth=9)).score == Score(cp=0)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "limits", [Limits(nodes=1), Limits(depth=0), Limits(movetime=-5), Limits(nodes=10**30, depth=2)]
)
def test_any_limit_gives_a_legal_move(variant, limits):
    searcher = Searcher()
    for board in (Board(variant, position) for position in known_positions(variant)):
        assert searcher.search(board, limits).move in board.legal_moves


def test_a_node_limit_is_exact_and_repeatable():
    first, second = (search(Board("bario"), nodes=20_000) for _ in range(2))
    assert first.nodes == 20_000
    assert first._replace(time=0) == second._replace(time=0)


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_move_is_made_after_the_node_limit_wherever_it_falls(variant):
    board = Board(variant)
    limits = range(1000, 12_000, 97)
    assert [search(board, nodes=nodes).nodes for nodes in limits] == list(limits)


def test_clearing_or_changing_the_game_forgets_everything():
    searcher = Searcher()
    fresh = searcher.search(Board("shogi"), Limits(depth=7)).nodes
    assert searcher.search(Board("shogi"), Limits(depth=7)).nodes != fresh
    searcher.clear()
    assert searcher.search(Board("shogi"), Limits(depth=7)).nodes == fresh
    searcher.search(Board("more10"), Limits(depth=7))
    assert searcher.search(Board("shogi"), Limits(depth=7)).nodes == fresh


def test_several_threads_share_the_work():
    searcher = Searcher()
    searcher.threads = 3
    before = threading.active_count()
    board, control, running = Board("shogi"), SearchControl(), []

    def stop_once_all_have_searched(_):
        running.append(threading.active_count() - before)
        if all(worker.nodes() > 1000 for worker in searcher._workers):
            control.stop()

    found = searcher.search(board, Limits(), report=stop_once_all_have_searched, control=control)
    assert_playable(board, found.pv)
    assert (running[0], len(searcher._workers)) == (2, 3)
    assert found.nodes == sum(worker.nodes() for worker in searcher._workers)
    assert threading.active_count() == before


def test_a_search_without_limits_runs_until_stopped():
    control = SearchControl()
    found = Searcher().search(
        Board(), Limits(), control=control, report=lambda line: line.depth == 5 and control.stop()
    )
    assert found.depth == 5


def test_a_search_needs_a_limit():
    with pytest.raises(ValueError, match="depth, nodes or movetime"):
        search(Board())


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_the_evaluation_favours_neither_colour(variant):
    for board in random_game(variant, 5):
        squares, side, hands, number, *piles = board.sfen().swapcase().split()
        turned = "/".join(reversed(squares.split("/")))
        mirror = Board(variant, " ".join([turned, "w" if side == "B" else "b", hands, number, *piles]))
        assert mirror._game.evaluate() == board._game.evaluate()


@pytest.mark.parametrize(
    ("position", "move", "gain"),
    [
        ("4k4/9/9/4p4/9/9/9/4R4/K8 b - 1", "5h5d", 195),
        ("4k4/9/4g4/4p4/9/9/9/4R4/K8 b - 1", "5h5d", 195 - 1830),
        ("4k4/9/4g4/4p4/9/9/4L4/4R4/K8 b - 1", "5g5d", 195),
    ],
)
def test_static_exchange(position, move, gain):
    board = Board("shogi", position)
    code = board.parse_move(move)._code
    assert board._game.see_at_least(code, gain)
    assert not board._game.see_at_least(code, gain + 1)
