import pytest

from henka.engine import VARIANTS, Board
from henka.engine.books.openings import shipped_suite


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_suite_has_2000_different_games_in_progress(variant):
    keys = []
    for moves in shipped_suite(variant):
        board = Board(variant)
        for move in moves:
            board.push(move)
        assert not board.outcome()
        keys.append(board.key)
    assert len(keys) == len(set(keys)) == 2000
