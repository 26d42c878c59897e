from benchmarks.bario_statistics import Survey, first_player_scores
from henka.engine import Board
from henka.engine.core.constants import NO_SCORE
from henka.engine.training.played_game import PlayedGame, short_move


def five_plies(random_plies, half_points):
    game, moves = Board("bario")._game, []
    for _ in range(5):
        move = game.legal_moves()[0]
        moves.append(short_move(move))
        game.push(move)
    return PlayedGame(tuple(moves), (NO_SCORE,) * random_plies + (0,) * (5 - random_plies), half_points, "length")


def test_an_extra_random_move_does_not_count_against_the_first_move():
    survey = Survey()
    for random_plies, half_points in [(2, 2), (4, 2), (1, 0), (3, 0), (3, 0)]:
        survey.add(five_plies(random_plies, half_points))
    # A clean sweep of n games leaves a margin of 1 - 0.05 ** (1 / n).
    assert list(first_player_scores(survey)) == [
        "The first player scores 100.0% +/- 77.6 in 2 games with an even number of random plies",
        "The first player scores 0.0% +/- 63.2 in 3 games with an odd number of random plies",
    ]
