import math

import pytest

from henka.adapters.match.clock import Clock, Limit
from henka.adapters.match.dialect import go_command, read_option, read_score, scores_the_move
from henka.adapters.match.record import MATE


def test_the_increment_comes_after_the_move():
    clock = Clock(Limit(base=1, increment=5))
    assert clock.allowance() == 1
    clock.charge(0.25)
    assert clock.allowance() == 5.75


def test_grace_is_not_given_twice():
    clock = Clock(Limit(base=1, margin=0.5))
    clock.charge(1.25)
    assert clock.allowance() == 0.25


def test_byoyomi_is_fresh_for_each_move_and_never_saved():
    clock = Clock(Limit(base=1, byoyomi=2))
    allowances = [clock.allowance()]
    for elapsed in (2.5, 0.5):
        clock.charge(elapsed)
        allowances.append(clock.allowance())
    assert allowances == [3, 2, 2]


def test_a_period_of_moves_renews_the_clock():
    clock = Clock(Limit(base=10, moves=2))
    clock.charge(3)
    assert (clock.remaining, clock.moves_to_go) == (7, 1)
    clock.charge(3)
    assert (clock.remaining, clock.moves_to_go) == (14, 2)
    assert Clock(Limit(depth=3, margin=1)).allowance() == math.inf


@pytest.mark.parametrize(
    ("protocol", "first", "second", "line"),
    [
        ("usi", Limit(1, 0.1), Limit(2, 0.2), "go btime 1000 wtime 2000 binc 100 winc 200"),
        ("uci", Limit(1, 0.1), Limit(2, 0.2), "go wtime 1000 btime 2000 winc 100 binc 200"),
        ("usi", Limit(byoyomi=1), Limit(byoyomi=1), "go btime 0 wtime 0 byoyomi 1000"),
        ("usi", Limit(3), Limit(depth=1), "go btime 3000 wtime 3000 byoyomi 0"),
        ("uci", Limit(3, moves=40), Limit(3), "go wtime 3000 btime 3000 movestogo 40"),
        ("usi", Limit(per_move=0.1), Limit(3), "go movetime 100"),
        ("uci", Limit(depth=4, nodes=500), Limit(3), "go depth 4 nodes 500"),
    ],
)
def test_go(protocol, first, second, line):
    assert go_command(protocol, [Clock(first), Clock(second)], 0) == f"{line}\n".encode()


@pytest.mark.parametrize(
    ("protocol", "text", "score"),
    [
        ("usi", "cp -35 lowerbound", -35),
        ("usi", "cp 99999999999999999999", 100_000),
        ("usi", "mate 5", MATE - 5),
        ("usi", "mate -4", 4 - MATE),
        ("usi", "mate +", MATE),
        ("usi", "mate -", -MATE),
        ("uci", "mate 3", MATE - 5),
        ("uci", "mate -2", 4 - MATE),
        ("uci", "mate 0", -MATE),
        ("uci", "cp high", None),
    ],
)
def test_scores(protocol, text, score):
    assert read_score(protocol, f"info depth 2 score {text} nodes 7".encode()) == score


def test_only_the_best_lines_score_counts():
    assert scores_the_move(b"info multipv 1 score cp 5")
    assert scores_the_move(b"info score cp 5 string from the book")
    for line in (b"info multipv 2 score cp 5", b"info multipv 10 score cp 5", b"info string my score cp 5"):
        assert not scores_the_move(line)


def test_option_names_may_hold_spaces():
    assert read_option("option name Skill Level type combo default a var a var b") == ("Skill Level", ["a", "b"])
