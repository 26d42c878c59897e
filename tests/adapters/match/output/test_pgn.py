import os
import random

import pytest

from henka.adapters.engines.scores import MATE
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.output.pgn import count_games, format_game, uci_spelling
from henka.engine import Board

RECORD = GameRecord(
    game=3,
    first="a",
    second="b",
    result="1-0",
    reason="time",
    detail="took {long}",
    time_used=[1, 2],
    variant="more10",
    start="dk/ut/2/TU/KD b - - 0 1",
    moves=["a4a3t", "b2b3t", "b5a4"],
    started="2025-03-04T05:06:07+00:00",
    opening_plies=1,
    scores=[None, MATE - 5, -7],
    depths=[None, 9, 8],
    times=[None, 1500, 20],
    clocks=[None, 3_725_004, None],
)
LIMITS = {"a": Limit(base=3600, increment=0.5, moves=40), "b": Limit(per_move=0.1)}
EXPECTED = """\
[Event "Test"]
[Site "?"]
[Date "2025.03.04"]
[Round "3"]
[White "a"]
[Black "b"]
[Result "1-0"]
[Variant "more10"]
[SetUp "1"]
[FEN "dk/ut/2/TU/KD b - - 0 1"]
[WhiteTimeControl "40/3600+0.5"]
[BlackTimeControl "st=0.1"]
[PlyCount "3"]
[Termination "time forfeit"]
[Reason "time"]

1... a4a3t {book} 2. b2b3t {+M5/9 1.500s [%clk 1:02:05.004]} b5a4
{-0.07/8 0.020s} {time: took (long)} 1-0

"""


def test_a_whole_game():
    assert format_game(RECORD, LIMITS, "Test", "?") == EXPECTED


def test_a_file_cut_anywhere_is_never_taken_for_whole(tmp_path):
    path = tmp_path / "games.pgn"
    whole = {0: 0, len(EXPECTED): 1, 2 * len(EXPECTED): 2}
    path.write_text(2 * EXPECTED)
    for length in range(2 * len(EXPECTED), -1, -1):
        os.truncate(path, length)
        assert count_games(path) == whole.get(length)


@pytest.mark.parametrize("variant", ["shogi", "bario"])
def test_moves_are_respelled_as_the_board_spells_them(variant):
    board, generator = Board(variant), random.Random(2)
    while board.ply() < 200 and (moves := board.legal_moves):
        assert [uci_spelling(variant, move.usi()) for move in moves] == [move.uci() for move in moves]
        board.push(generator.choice(moves))
