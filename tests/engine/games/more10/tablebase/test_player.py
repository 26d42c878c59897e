"""The engine process with the table, without it, and with a damaged one."""

import os
import subprocess

import pytest

from henka.engine import Board, Limits, search
from tests.driver import HENKA, PATIENCE, best_moves, field, last_info, score, script, starting
from tests.engine.games.more10.tablebase.positions import flip_byte, searcher_with

WIN_IN_15 = "2/2/uD/2/1T w - - 0 1"
UNPROVEN = "1t/2/1k/1D/1K w"
ASK = [f"position fen {WIN_IN_15}", "go depth 2"]


def using(table):
    return f"setoption name More10Table value {table.folder}"


def test_the_option_names_the_folder_or_turns_the_table_off(endgames):
    lines = script([using(endgames), *ASK, "setoption name More10Table value off", *ASK], "more10")
    assert score(starting("info depth", lines)[0]) == "mate 15"
    assert score(last_info(lines)).startswith("cp")
    assert not starting("info string", lines)


def test_without_the_table_the_engine_says_so_once_and_builds_nothing(tmp_path):
    lines = script([*ASK, "usinewgame", "isready", *ASK], "more10", env={"XDG_CACHE_HOME": str(tmp_path)})
    assert starting("info string", lines) == [
        "info string no MORE10 tablebase, so playing by search; `henka solve` builds it"
    ]
    assert (len(best_moves(lines)), list(tmp_path.iterdir())) == (2, [])
    assert not [line for line in script(["go depth 1"], "shogi") if "MORE10" in line]


def test_the_library_searches_without_the_table(endgames, monkeypatch, tmp_path):
    (tmp_path / "henka").mkdir()
    (tmp_path / "henka" / "more10").symlink_to(endgames.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert score(last_info(script(ASK, "more10"))) == "mate 15"
    assert search(Board("more10", WIN_IN_15), depth=2).score.mate is None


def test_a_running_engine_survives_damage_and_takes_up_the_rebuilt_table(own_endgames, start_engine):
    engine = start_engine("more10", "usi")
    engine.send(using(own_endgames), ASK[0])
    path = own_endgames.folder / "1v2.v2.table"
    for damage in (lambda: path.write_bytes(b""), lambda: flip_byte(path, -10_000)):
        assert score(last_info(engine.ask("go depth 2", "bestmove"))) == "mate 15"
        damage()
        lines = engine.ask("go depth 2", "bestmove") + engine.ask("go depth 2", "bestmove")
        assert [str(path) in line for line in starting("info string", lines)] == [True]
        assert not [line for line in lines if "score mate" in line]
        own_endgames.build(Board("more10", WIN_IN_15))


@pytest.mark.parametrize("copies_back", [False, True], ids=["emptied", "copied over"])
def test_the_files_may_be_overwritten_during_a_search(own_endgames, start_engine, copies_back):
    engine = start_engine("more10", "usi")
    engine.send(using(own_endgames), f"position fen {UNPROVEN}")
    engine.ask("go infinite", "info depth 2 ")
    contents = {path: path.read_bytes() for path in own_endgames.folder.glob("*.table")}
    for path in contents:
        path.write_bytes(b"")
    engine.until("info depth 12 ")
    if copies_back:
        for path, content in contents.items():
            path.write_bytes(content)
    assert Board("more10", UNPROVEN).parse_move(best_moves(engine.ask("stop", "bestmove"))[0])
    engine.send(ASK[0])
    assert (score(last_info(engine.ask(ASK[1], "bestmove"))) == "mate 15") == copies_back


@pytest.fixture
def homeless(tmp_path):
    """The environment of a user with no home and no passwd entry."""
    (tmp_path / "sitecustomize.py").write_text("import os\nos.getuid = lambda: 1_987_654_321\n", encoding="ascii")
    homes = ("HOME", "XDG_CACHE_HOME", "USERPROFILE", "HOMEPATH", "LOCALAPPDATA")
    return {name: value for name, value in os.environ.items() if name not in homes} | {"PYTHONPATH": str(tmp_path)}


def test_without_a_home_the_engine_plays_by_search(homeless):
    lines = script(["isready", *ASK], "more10", env=homeless)
    assert "readyok" in lines
    assert ["has no folder" in line for line in starting("info string", lines)] == [True]
    assert Board("more10", WIN_IN_15).parse_move(best_moves(lines)[0])


def test_without_a_home_solve_needs_a_folder(homeless, endgames):
    def solve(*arguments):
        command = [HENKA, "solve", WIN_IN_15, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=homeless)

    done = solve()
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "XDG_CACHE_HOME" in done.stderr
    assert solve("--folder", str(endgames.folder)).stdout.startswith("win in 15 plies")


def test_multipv_ranks_the_moves_as_the_table_does(endgames):
    lines = starting("info depth 1 ", script([using(endgames), "setoption name MultiPV value 99", *ASK], "more10"))
    values = endgames.move_values(Board("more10", WIN_IN_15))
    mates = {str(move): value.plies * (1 if value.result == "win" else -1) for move, value in values if value.plies}
    assert len(lines) == len(values)
    assert {field(line, "pv"): int(field(line, "mate")) for line in lines if " mate " in line} == mates
    assert field(lines[0], "mate") == "15"


def test_a_win_beyond_the_move_limit_is_no_mate(endgames):
    searcher = searcher_with(endgames)
    answers = []
    for searcher.max_plies in (15, 14):
        best = searcher.search(Board("more10", WIN_IN_15), Limits(depth=3))
        answers.append((best.score.mate, len(best.pv)))
    assert answers == [(15, 15), (None, 14)]
