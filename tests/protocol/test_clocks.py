"""Which clock the engine obeys. A wrong one would think for minutes, so no test needs a stopwatch."""

import time

import pytest

from henka.engine import Board
from tests.driver import best_moves, errors, field, last_info, script

AGES = 10**10


@pytest.mark.parametrize(
    ("greeting", "variant", "moves", "mover", "other"),
    [
        ("usi", "shogi", "", "b", "w"),
        ("usi", "shogi", "7g7f", "w", "b"),
        ("uci", "shogi", "", "w", "b"),
        ("uci", "bario", "7g7f", "b", "w"),
        ("usi", "more10", "", "b", "w"),
        ("uci", "more10", "", "w", "b"),
        ("ugi", "shogi", "", "p1", "p2"),
        ("ugi", "shogi", "7g7f", "p2", "p1"),
    ],
)
def test_the_engine_reads_its_own_clock(greeting, variant, moves, mover, other):
    position = f"position startpos moves {moves}"
    hurried = script([greeting, position, f"go {mover}time 200 {other}time {AGES} {other}inc {AGES}"], variant)
    assert len(best_moves(hurried)) == 1
    relaxed = script([greeting, position, f"go {mover}time {AGES} {other}time 0 nodes 100000"], variant)
    assert field(last_info(relaxed), "nodes") == "100000"


@pytest.mark.parametrize(
    "limits",
    [
        "btime 0 wtime 0",
        "btime -250 wtime -3 binc -1",
        "btime 99.5 wtime 1e3 binc 0.25",
        "btime 0 wtime 0 byoyomi 0",
        "btime 300 wtime 300 movestogo 1",
        "btime 300 wtime 300 movestogo 0",
        f"wtime {AGES}",
        "byoyomi 50",
        "movetime 0",
        "nodes 1",
        "nodes 0",
        "depth 0",
        "colour blue depth 2",
    ],
)
def test_odd_limits_get_one_legal_move_with_a_score(limits):
    lines = script([f"go {limits}"], "bario")
    (move,) = best_moves(lines)
    assert field(last_info(lines), "pv") == Board("bario").parse_move(move).usi()
    assert not errors(lines)


@pytest.mark.parametrize("limits", ["depth", "depth x", "btime nan", "movetime 1s"])
def test_an_unreadable_limit_is_named_and_still_answered(limits):
    lines = script([f"go {limits}"])
    assert (len(errors(lines)), len(best_moves(lines))) == (1, 1)


@pytest.mark.parametrize("limits", ["byoyomi 400", "btime 0 wtime 0 byoyomi 400", "movetime 400"])
def test_byoyomi_and_movetime_are_used(limits):
    assert int(field(last_info(script([f"go {limits}"])), "time")) >= 370


@pytest.mark.parametrize(
    "setup", [["uci"], ["usi", "setoption name IncrementAfterMove value true"]], ids=["uci", "usi as released"]
)
def test_an_increment_that_follows_the_move_is_not_spent(setup):
    assert len(best_moves(script([*setup, f"go btime 100 wtime 100 binc {AGES} winc {AGES}"]))) == 1


def test_in_usi_the_increment_is_there_to_spend():
    assert field(last_info(script([f"go btime 0 wtime 0 binc {AGES} winc {AGES} nodes 100000"])), "nodes") == "100000"


@pytest.mark.parametrize("go", ["go", "go ponder\nponderhit"])
def test_a_negative_clock_is_taken_from_the_increment(go):
    assert len(best_moves(script([f"{go} btime {100 - AGES} wtime {100 - AGES} binc {AGES} winc {AGES}"]))) == 1


def test_what_a_negative_clock_leaves_of_the_increment_is_spent():
    lines = script([f"go btime -{AGES} wtime -{AGES} binc {2 * AGES} winc {2 * AGES} nodes 100000"])
    assert field(last_info(lines), "nodes") == "100000"


@pytest.mark.parametrize("pause", [0, 0.3], ids=["before the search begins", "during it"])
@pytest.mark.parametrize("first_clocks", ["", f"btime {AGES} wtime {AGES}"])
def test_the_clocks_of_a_ponderhit_replace_those_of_its_go(start_engine, first_clocks, pause):
    engine = start_engine(greeting="usi")
    engine.send("position startpos moves 7g7f", f"go ponder {first_clocks}")
    time.sleep(pause)
    engine.send(f"ponderhit btime {AGES} wtime 0 byoyomi 300")
    assert int(field(last_info(engine.finish()), "time")) >= 270


def test_move_overhead_is_kept_back():
    assert len(best_moves(script(["setoption name MoveOverhead value 60000", "go btime 100000 movestogo 1"]))) == 1


def test_the_clock_starts_when_go_is_read():
    lines = script(["go movetime 600", "go byoyomi 500"])
    assert int(field(last_info(lines), "time")) >= 570
    assert int(field(last_info(lines), "nodes")) < 300


def test_gameover_clears_the_table_before_the_next_games_clock_runs(start_engine):
    engine = start_engine(greeting="usi")
    first, second = (last_info(engine.ask(f"{before}go depth 6", "bestmove")) for before in ("", "gameover win\n"))
    assert field(first, "nodes") == field(second, "nodes")


def test_queued_fixed_time_searches_each_get_their_time():
    assert int(field(last_info(script(["go movetime 600", "usinewgame", "go movetime 500"])), "nodes")) > 1000


def test_under_ponder_the_clock_starts_at_ponderhit(start_engine):
    engine = start_engine(greeting="usi")
    engine.send("go ponder byoyomi 300")
    time.sleep(0.5)
    assert not best_moves(engine.sync())
    hit = time.monotonic()
    engine.ask("ponderhit", "bestmove")
    assert time.monotonic() - hit >= 0.27
