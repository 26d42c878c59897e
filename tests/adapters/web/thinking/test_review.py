import json
import subprocess
import threading

from henka.adapters.engines.scores import MATE
from henka.adapters.web.board.moves import load_board
from henka.adapters.web.thinking.review import Reviews
from henka.adapters.web.thinking.tablebase import Tablebases
from tests.adapters.web.support import HENKA, THROWN_AWAY


def review(board, is_unwanted=lambda: False):
    reports = []
    Reviews(Tablebases(threading.Event())).run(board, reports.append, is_unwanted)
    return reports


def test_the_page_and_the_command_agree(tmp_path):
    start, moves = THROWN_AWAY
    reports = review(load_board("shogi", start, moves.split()))
    (tmp_path / "game.usi").write_text(f"position sfen {start} moves {moves}\n")
    command = [*HENKA, "analyse", "--variant", "shogi", "--json", str(tmp_path / "game.usi")]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [report["best"] for report in reports] == [move["best"] for move in printed["moves"]]
    assert [(report["before"], report["score"], report["mark"]) for report in reports] == [
        (MATE - 1, 1 - MATE, "??"),
        (1 - MATE, -MATE, None),
    ]
    assert [note["label"] for note in reports[0]["line"]] == ["G*5b"]


def test_a_review_that_nobody_wants_ends_early():
    moves = [move for file in "98765" for move in (f"{file}g{file}f", f"{file}c{file}d")]
    assert len(review(load_board("shogi", "startpos", moves), lambda: True)) < len(moves)
