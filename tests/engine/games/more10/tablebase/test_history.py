"""What the engine claims must be true of the game as it has been played."""

import random

import pytest

from henka.engine import Board, Limits
from henka.engine.games.more10.tablebase import Value
from henka.engine.games.more10.tablebase.core.constants import DECIDED
from tests.cases import after, assert_playable
from tests.engine.games.more10.tablebase.positions import (
    KNOTS,
    analyse,
    board_named,
    game_with_round_trips,
    name_of,
    random_name,
    searcher_with,
    shuffled_game,
)

ROUND_TRIP = "a1b1 a5b5 b1a1 b5a5"


def played(fen, moves):
    return after("more10", fen, moves)


def forces_win(board, winner, plies):
    """Plain minimax over the Board's own rules."""
    if outcome := board.outcome():
        return outcome.winner == winner
    if plies == 0:
        return False

    def wins_after(move):
        board.push(move)
        wins = forces_win(board, winner, plies - 1)
        board.pop()
        return wins

    return (any if board.turn == winner else all)(map(wins_after, board.legal_moves))


def verdict(analysis):
    """Return 1 for a proven win, -1 for a proven loss, and 0 for a guess."""
    score = analysis.score
    proof = score.mate if score.cp is None else score.cp * (abs(score.cp) >= DECIDED)
    return (proof > 0) - (proof < 0)


def stubborn_move(table, board, chooser):
    """Pick at random, among the moves that stay in a knot if there are any, else among the slowest to lose."""
    tied = {name for knot in KNOTS for name in knot.positions}
    ranked = []
    for move, value in table.move_values(board):
        board.push(move)
        ranked.append((board.outcome() is None, name_of(board) in tied, value.result != "loss", chooser.random(), move))
        board.pop()
    return max(ranked)[-1]


def assert_wins(table, searcher, board, winner, chooser):
    while board.outcome() is None:
        if board.turn == winner:
            best = searcher.search(board, Limits(nodes=chooser.choice([1, 2000])))
            assert verdict(best) == 1, (board.root(), board.move_stack)
            board.push(best.move)
        else:
            board.push(stubborn_move(table, board, chooser))
    assert board.outcome().winner == winner, (board.root(), board.move_stack)


def test_a_third_occurrence_loses_at_once(endgames):
    board = played("k1/2/2/2/K1 w", f"{ROUND_TRIP} a1b1 a5b5 b1a1")
    assert endgames.move_values(board)[-1] == (board.parse_move("b5a5"), Value("loss", 1))
    assert str(analyse(endgames, board, depth=1).move) != "b5a5"
    forced = analyse(endgames, board, depth=1, moves=(board.parse_move("b5a5"),))
    assert (forced.score.mate, len(forced.pv)) == (-1, 1)
    board.push("b5a5")
    assert (endgames.value(board), endgames.move_values(board)) == (Value("win", 0), [])


def test_mate_scores_are_true_after_any_history(endgames):
    chooser = random.Random(1)
    changed = 0
    for number in range(300):
        if number % 2:
            board = shuffled_game(chooser, chooser.randint(1, 2), chooser.randint(1, 2), plies=30)
        else:
            board = game_with_round_trips(endgames, chooser, chooser.randint(1, 2), 2)
        best = analyse(endgames, board, nodes=2000)
        end = assert_playable(board, best.pv)
        if mate := best.score.mate:
            winner = board.turn if mate > 0 else board.turn.opponent
            assert (end.outcome().winner, len(best.pv)) == (winner, abs(mate))
            assert abs(mate) > 5 or forces_win(board, winner, abs(mate)), (board.root(), board.move_stack)
            changed += abs(mate) != endgames.value(Board("more10", board.fen())).plies
    assert changed


@pytest.mark.parametrize(
    ("fen", "moves", "fresh", "true"),
    [
        ("1U/k1/2/2/2 w", "b5a5t a4a3 a5b5u a3a4 b5a5t a4a3 a5b5u", Value("win", 3), Value("open")),
        ("DU/2/k1/2/2 w", "a5a4u a3a2 a4a5d a2a3 a5a4u a3b3 a4a5d", Value("win", 5), Value("loss", 14)),
    ],
)
def test_a_win_that_the_history_has_spoiled_is_not_claimed(endgames, fen, moves, fresh, true):
    board = played(fen, moves)
    assert (endgames.value(Board("more10", board.fen())), endgames.value(board)) == (fresh, true)
    assert not forces_win(board, board.turn, fresh.plies)
    assert analyse(endgames, board, depth=1).score.mate == (true.plies and -true.plies)


def test_a_loss_that_the_history_has_spoiled_must_be_proven_anew(endgames):
    board = played("2/1K/2/tk/2 w", "b4a3 a2a4d a3b4 a4a2t b4a3 b2a1")
    assert (endgames.value(Board("more10", board.fen())), endgames.value(board)) == (Value("loss", 10), Value("open"))
    best = analyse(endgames, board, nodes=20_000)
    assert (best.score.mate, assert_playable(board, best.pv).outcome().winner) == (-12, board.turn.opponent)


@pytest.mark.parametrize("knot", KNOTS, ids=lambda knot: f"{knot.material()}-{knot.positions[0]}")
def test_a_proven_knot_is_won_in_play(endgames, knot):
    chooser = random.Random(3)
    for starts, is_won in ((knot.won, True), (knot.lost, False)):
        for number in chooser.sample(starts, min(len(starts), 4)):
            board = board_named(knot.positions[number])
            assert endgames.value(board) == Value("open", by_repetition="win" if is_won else "loss")
            assert_wins(
                endgames, searcher_with(endgames), board, board.turn if is_won else board.turn.opponent, chooser
            )


def test_a_win_once_claimed_is_never_lost(endgames):
    chooser = random.Random(4)
    claims = 0
    while claims < 60:
        pieces = chooser.randint(1, 2)
        board = shuffled_game(chooser, pieces, pieces, plies=chooser.choice([0, 12, 30]))
        searcher = searcher_with(endgames)
        best = searcher.search(board, Limits(nodes=5000))
        if verdict(best) and abs(best.score.mate or 99) > 6:
            claims += 1
            assert_wins(endgames, searcher, board, board.turn if verdict(best) > 0 else board.turn.opponent, chooser)


def test_one_history_does_not_leak_into_the_search_of_another(endgames):
    chooser = random.Random(5)
    searcher = searcher_with(endgames)
    for _ in range(150):
        board = shuffled_game(chooser, 1, 1, plies=40)
        searcher.search(board, Limits(nodes=2000))
        fresh = Board("more10", board.fen())
        assert searcher.search(fresh, Limits(depth=1)).score == analyse(endgames, fresh, depth=1).score


def test_a_position_is_worth_its_best_move_to_either_colour(endgames):
    chooser = random.Random(6)
    for _ in range(200):
        board = board_named(random_name(chooser, 2, chooser.randint(1, 2)))
        turned = Board("more10", board.fen().split()[0][::-1].swapcase() + " b")
        values = [value for _, value in endgames.move_values(board)]
        assert values == [value for _, value in endgames.move_values(turned)]
        assert endgames.value(board) == (values[0] if values else Value("loss", 0))
