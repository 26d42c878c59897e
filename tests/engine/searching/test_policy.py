from array import array

import pytest

from henka.engine import Board, Side
from henka.engine.core import Signals, TranspositionTable, Worker, quiet_move_features
from henka.engine.core.constants import NO_MOVE, QUIET_MOVES
from henka.engine.games.shogi.core.constants import FEATURES_PER_MOVE, POLICY_FEATURES
from henka.engine.network import policy_for
from tests.cases import known_positions, random_game


def features(board):
    numbers = array("i", quiet_move_features(board._game, NO_MOVE)).tolist()
    assert len(numbers) == FEATURES_PER_MOVE * len(board._game.legal_moves(QUIET_MOVES))
    return sorted(numbers[first : first + FEATURES_PER_MOVE] for first in range(0, len(numbers), FEATURES_PER_MOVE))


def seen_by_the_other_side(board):
    """Swap the colours and the ranks but not the files, which is a half turn and a mirror."""
    pieces = {
        f"{square[0]}{10 - int(square[1])}": piece._replace(side=piece.side.opponent)
        for square, piece in board.piece_map().items()
    }
    hands, piles = ([held(side.opponent) for side in Side] for held in (board.hand, board.pile))
    return Board(board.variant, board._variant.compose(pieces, board.turn.opponent, hands, piles))


def ordered(board, policy):
    worker = Worker()
    worker.load(board._game, TranspositionTable(1), Signals(), 1, 1, None, None, policy)
    return [board._moves([code])[0].usi() for code in worker.ordered_moves()]


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_features_lie_in_the_table_and_are_the_same_for_either_colour(variant):
    for seed, start in enumerate(known_positions(variant)):
        for board in random_game(variant, seed, 12, start):
            assert all(0 <= number < POLICY_FEATURES for move in features(board) for number in move)
            assert features(board) == features(seen_by_the_other_side(board)), board.sfen()


def test_the_shipped_policy_tries_a_fork_first():
    board = Board("shogi", "4k4/9/3r1g3/9/9/9/9/9/4K4 b N 1")
    assert ordered(board, policy_for("shogi", None))[0] == "N*5e"
    assert "N*5e" not in ordered(board, b"")[:5]


def test_a_policy_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="wrong size of policy"):
        ordered(Board("shogi"), bytes(POLICY_FEATURES - 1))
