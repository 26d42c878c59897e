import cshogi
import pytest

from tests.cases import known_positions, random_game


def cshogi_moves(referee):
    return sorted(cshogi.move_to_usi(move) for move in referee.legal_moves)


@pytest.mark.parametrize("seed", range(40))
def test_random_games_have_the_same_moves(seed):
    starts = known_positions("shogi")
    start = starts[seed % len(starts)]
    referee = cshogi.Board(start)
    for board in random_game("shogi", seed, 250, start):
        referee.push_usi(board.move_stack[-1].usi())
        assert sorted(move.usi() for move in board.legal_moves) == cshogi_moves(referee), board.sfen()
        assert (board.is_check(), board.can_declare()) == (referee.is_check(), referee.is_nyugyoku())
        assert board.sfen() == referee.sfen()
