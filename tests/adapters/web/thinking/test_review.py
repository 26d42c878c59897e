import json
import subprocess
import threading

from henka.adapters.web.board.moves import load_board
from henka.adapters.web.thinking.reviews import Reviews
from henka.adapters.web.thinking.tablebase import Tablebases
from henka.engine import Searcher
from henka.engine.records.scores import MATE
from henka.engine.variant import get_variant
from tests.adapters.web.support import HENKA, THROWN_AWAY


def review(board, is_unwanted=lambda: False):
    reports = []
    Reviews(Tablebases(threading.Event())).run(board, None, reports.append, is_unwanted)
    return reports


def test_the_page_and_the_command_agree(tmp_path):
    start, moves = THROWN_AWAY
    reports = review(load_board("shogi", start, moves.split()))
    (tmp_path / "game.usi").write_text(f"position sfen {start} moves {moves}\n")
    command = [*HENKA, "analyse", "--variant", "shogi", "--json", str(tmp_path / "game.usi")]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [report["best"] for report in reports] == [move["best"] for move in printed["moves"]]
    assert [(report["before"], report["score"], report["verdict"]) for report in reports] == [
        (MATE - 1, 1 - MATE, "??"),
        (1 - MATE, -MATE, None),
    ]
    assert [note["label"] for note in reports[0]["line"]] == ["G*5b"]


def test_a_built_tablebase_gives_exact_values(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    game = load_board("more10", "2/2/k1/K1/2 w", ["a2b2", "a3b2"])
    get_variant("more10").tablebase().build(game.root(), threads=1)
    monkeypatch.setattr(Searcher, "search", None)
    assert [(report["score"], report["verdict"], report["best"]) for report in review(game)] == [
        (1 - MATE, "??", "a2a3"),
        (-MATE, None, "a3b2"),
    ]


def test_a_review_that_nobody_wants_ends_early():
    moves = [move for file in "98765" for move in (f"{file}g{file}f", f"{file}c{file}d")]
    assert len(review(load_board("shogi", "startpos", moves), lambda: True)) < len(moves)
