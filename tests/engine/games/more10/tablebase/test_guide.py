"""The guide and the lookahead, which guess where nothing is proven."""

import random

from henka.engine import Board, Limits
from henka.engine.games.more10.tablebase.core.constants import DECIDED, FORESEEN_WIN
from tests.engine.games.more10.tablebase.positions import analyse, searcher_with, shuffled_game

UNPROVEN = "2/1k/1u/U1/K1 w"


def play(searcher, board, plies, depth):
    searches = []
    while len(searches) < plies and board.outcome() is None:
        searches.append(searcher.search(board, Limits(depth=depth))._replace(time=0))
        board.push(searches[-1].move)
    return searches


def test_a_knot_is_listed_once_in_a_game(endgames):
    board, searcher = Board("more10", UNPROVEN), searcher_with(endgames)
    play(searcher, board, plies=20, depth=5)
    assert searcher.search(board, Limits(depth=5)).nodes * 2 < analyse(endgames, board, depth=5).nodes


def test_clearing_forgets_it(endgames):
    searcher = searcher_with(endgames)
    first = play(searcher, Board("more10", UNPROVEN), plies=1, depth=5)
    searcher.clear()
    assert play(searcher, Board("more10", UNPROVEN), plies=1, depth=5) == first


def test_a_deeper_search_proves_most_results_that_the_lookahead_foresees(endgames):
    """Not all, since the lookahead trusts a forced win that the history may have spoiled."""
    chooser, confirmed = random.Random(1), []
    for _ in range(400):
        board = shuffled_game(chooser, 1, 1, plies=40)
        guess = analyse(endgames, board, depth=3).score.cp or 0
        if FORESEEN_WIN <= abs(guess) < DECIDED:
            deeper = analyse(endgames, board, depth=12).score
            confirmed.append((deeper.mate or int(deeper.cp / DECIDED)) * guess > 0)
    assert len(confirmed) > 10
    assert sum(confirmed) > 0.8 * len(confirmed)
