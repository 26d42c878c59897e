"""Builds the whole table once, as a user does, and holds it against the independent analysis."""

import os
import random
import subprocess
from itertools import product

import pytest

from henka.engine import Board, Limits, Side
from henka.engine.errors import MissingTablebaseError
from henka.engine.games.more10.tablebase import Tablebase
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY, REPETITION_RANK
from henka.engine.games.more10.tablebase.materials import EVERYTHING
from henka.engine.variant import get_variant
from tests.cases import assert_playable, rows
from tests.driver import HENKA, best_moves, last_info, score, script, starting
from tests.engine.games.more10.tablebase.positions import KNOTS, analyse, board_named, random_name, searcher_with
from tools.more10.checker.rules import successors

pytestmark = pytest.mark.heavy

SAMPLES = {fen: None if plies == "plies open" else int(plies.split()[1]) for fen, plies in rows("more10-plies.txt")}


def solve(cache, *arguments):
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    return subprocess.run([HENKA, "solve", *arguments], capture_output=True, text=True, env=environment, check=True)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    cache = tmp_path_factory.mktemp("whole")
    done = solve(cache, "--threads", "2")
    assert "is complete: built 16 of its files" in done.stdout
    assert done.stderr.splitlines()[-1] == "Solving MORE10: 100%"
    yield cache
    for path in cache.rglob("*.table"):
        path.unlink()


@pytest.fixture(scope="module")
def table(cache):
    return Tablebase(cache / "henka" / "more10")


def test_totals(cache):
    lines = solve(cache, "--stats", "--repetition").stdout.splitlines()
    assert dict(line.strip().rsplit(maxsplit=1) for line in lines) == {
        "positions": "395,613,600",
        "wins": "246,509,353",
        "losses": "40,919,629",
        "with no move": "30,407",
        "open": "108,184,618",
        "won by repetition": "63,632,586",
        "lost by repetition": "38,412,454",
        "not proven": "6,139,578",
        "longest win, in plies": "89",
    }


def test_size_on_disk(table):
    assert sum(path.stat().st_size for path in table.folder.iterdir()) < 200_000_000


def test_a_second_build_only_checks(cache):
    done = solve(cache)
    assert (done.stdout.endswith("every file is sound.\n"), done.stderr) == (True, "")


def test_sample_values(table):
    assert {fen: table.value(Board("more10", fen)).plies for fen in SAMPLES} == SAMPLES


def test_first_moves(cache):
    lines = solve(cache, "dk/ut/2/TU/KD w - - 0 1").stdout.splitlines()
    assert lines[:4] == ["open", "b1b3t  open", "b2b3t  open", "a2b3u  loss in 34 plies"]
    assert [int(line.split()[3]) for line in lines[3:]] == [34, 32, 30, 30, 28, 26, 26, 24, 24]


def test_the_start_is_won_by_one_of_two_moves(cache):
    assert solve(cache, "--repetition", "startpos").stdout.splitlines()[:3] == [
        "open, win by repetition: White wins, with exactly one of b1b3t and b2b3t",
        "b1b3t  open",
        "b2b3t  open",
    ]


@pytest.mark.parametrize(("movers", "waiters"), list(product(range(1, 5), repeat=2)))
def test_each_entry_follows_from_the_next_by_independent_rules(table, movers, waiters):
    reader = table._files.open(EVERYTHING.classes_needed()).reader
    tied = {name for knot in KNOTS for name in knot.positions}
    chooser = random.Random(10 * movers + waiters)

    def entry_by(after):
        entry = reader.entry(board_named(after)._game)
        if entry >= REPETITION_RANK and entry != OPEN_ENTRY and after.count(".") > 10 - movers - waiters:
            return REPETITION_RANK + 1 - entry % 2
        return min(entry + 1, OPEN_ENTRY)

    for name in {random_name(chooser, movers, waiters) for _ in range(150)} - tied:
        entries = [entry_by(after) for after in successors(name)]
        wins = [entry for entry in entries if entry % 2]
        assert reader.entry(board_named(name)._game) == (min(wins) if wins else max(entries, default=0)), name


def test_the_engine_reports_true_mates_with_whole_lines(table):
    for fen, plies in SAMPLES.items():
        board = Board("more10", fen)
        best = analyse(table, board, nodes=1)
        assert best.score.mate == (plies and (plies if plies % 2 else -plies)), fen
        if plies:
            outcome = assert_playable(board, best.pv).outcome()
            assert (len(best.pv), outcome.winner == board.turn) == (plies, plies % 2 == 1), fen


def test_the_engine_process_finds_the_table_in_the_cache(cache):
    commands = ["uci", "position fen tk/u1/Tu/U1/UK w - - 0 1", "go depth 1", "position startpos", "go wtime 0 btime 0"]
    lines = script(commands, "more10", env={**os.environ, "XDG_CACHE_HOME": str(cache)})
    assert score(starting("info depth", lines)[0]) == "mate 45"
    assert best_moves(lines)[1] in ("b1b3t", "b2b3t")
    assert not starting("info string", lines)


def test_the_bench_ignores_the_table(cache):
    with_table = script(["bench depth 4"], "more10", env={**os.environ, "XDG_CACHE_HOME": str(cache)})
    assert starting("Nodes searched", with_table) == starting("Nodes searched", script(["bench depth 4"], "more10"))
    assert starting("Nodes searched", with_table)


def test_an_open_search_repeats_itself_and_obeys_stop(table, start_engine):
    first, second = (analyse(table, Board("more10"), nodes=20_000)._replace(time=0) for _ in range(2))
    assert first == second
    assert first.nodes == 20_000
    assert first.seldepth > 1.5 * first.depth, "forced moves cost no depth"
    assert analyse(table, Board("more10"), nodes=40_000).seldepth > 25
    engine = start_engine("more10", "usi")
    engine.ask(f"setoption name More10Table value {table.folder}\ngo infinite", "info depth 12")
    lines = engine.ask("stop", "bestmove")
    assert best_moves(lines)[0] in ("b1b3t", "b2b3t")
    assert score(last_info(lines)).startswith("cp")


def test_openings_are_tested_by_the_table_in_the_cache(cache, monkeypatch):
    with pytest.raises(MissingTablebaseError):
        get_variant("more10").open_position_test()
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    is_open = get_variant("more10").open_position_test()
    assert {fen: is_open(Board("more10", fen)) for fen in SAMPLES} == {fen: not SAMPLES[fen] for fen in SAMPLES}
    assert not is_open(Board("more10", "2/2/2/2/K1 w"))


def test_the_engine_beats_a_random_safe_player(table):
    chooser = random.Random(1)
    for side in [Side.FIRST, Side.SECOND] * 5:
        board, searcher = Board("more10"), searcher_with(table)
        while board.outcome() is None:
            if board.turn == side:
                board.push(searcher.search(board, Limits(nodes=3000)).move)
            else:
                values = table.move_values(board)
                safe = [move for move, value in values if value.result != "loss"]
                board.push(chooser.choice(safe) if safe else values[0][0])
        assert board.outcome().winner == side, board.move_stack
