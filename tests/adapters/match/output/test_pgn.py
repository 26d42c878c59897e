import os
import re
from dataclasses import replace

import pytest

from henka.adapters.engines.scores import MATE
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.output.pgn import count_games, format_game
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
[BlackTimeControl "?"]
[BlackLimit "st=0.1"]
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


def test_moves_are_numbered_from_the_position():
    start = Board("shogi").fen().replace(" 0 1", " 0 41")
    game = replace(RECORD, variant="shogi", start=Board("shogi", start).sfen(), moves=["7g7f", "3c3d", "2g2f"])
    assert "\n\n41. c3c4 {book} g7g6 " in format_game(game, LIMITS, "Test", "?")


@pytest.mark.parametrize(
    ("limit", "control", "words"),
    [
        (Limit(10, 0.1), "10+0.1", None),
        (Limit(60, moves=40), "40/60", None),
        (Limit(byoyomi=0.5), "?", "byoyomi=0.5"),
        (Limit(byoyomi=2), "1/2", "byoyomi=2"),
        (Limit(per_move=3), "1/3", "st=3"),
        (Limit(60, byoyomi=2), "?", "tc=60 byoyomi=2"),
        (Limit(0.5, 0.01), "?", "tc=0.5+0.01"),
        (Limit(nodes=9), "-", "nodes=9"),
    ],
)
def test_the_time_control_is_one_that_readers_accept(limit, control, words):
    tags = dict(re.findall(r'\[(\w+) "(.*)"\]', format_game(RECORD, {"a": limit, "b": limit}, "Test", "?")))
    assert (tags["TimeControl"], tags.get("Limit")) == (control, words)
