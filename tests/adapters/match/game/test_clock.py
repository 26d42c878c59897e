import math
import random

import pytest

from henka.adapters.engines.dialects import DIALECTS
from henka.adapters.match.game.clock import Clock, Limit


def go_line(protocol, first, second, is_prepaid=False):
    dialect = DIALECTS[protocol]()
    dialect.prepays_increment = is_prepaid
    return "; ".join(dialect.go(first.limits(), 0, second.reading()))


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
        ("ugi", Limit(1, 0.1), Limit(2, 0.2), "go p1time 1000 p2time 2000 p1inc 100 p2inc 200"),
        ("xboard", Limit(90, 0.05), Limit(2), "level 0 1:30 0.05; time 9000; otim 200"),
        ("xboard", Limit(0.5, moves=40), Limit(depth=1), "level 40 0:01 0; time 50; otim 50"),
        ("xboard", Limit(per_move=2, depth=9), Limit(3), "st 2; sd 9; time 200; otim 200"),
        ("xboard", Limit(byoyomi=0.25), Limit(3), "level 1 0:01 0; st 0.25; time 25; otim 25"),
        ("xboard", Limit(60, byoyomi=5), Limit(3), "level 0 1:00 5; time 6500; otim 300"),
        ("xboard", Limit(depth=4), Limit(3), "st 86400; sd 4"),
        ("xboard", Limit(nodes=500), Limit(3), "nps 500; st 1"),
    ],
)
def test_go(protocol, first, second, line):
    assert go_line(protocol, Clock(first), Clock(second)) == line


@pytest.mark.parametrize(
    ("first", "second", "line"),
    [
        (Limit(5, 5), Limit(5, 5), "go btime 0 wtime 0 binc 5000 winc 5000"),
        (Limit(1, 0.01), Limit(1, 3), "go btime 990 wtime 0 binc 10 winc 3000"),
        (Limit(3), Limit(3, 1), "go btime 3000 wtime 3000 byoyomi 0"),
    ],
)
def test_usi_is_told_its_clock_less_the_increment(first, second, line):
    assert go_line("usi", Clock(first), Clock(second), is_prepaid=True) == line


@pytest.mark.parametrize("limit", [Limit(1, 5), Limit(0, 1), Limit(1, 0.01, margin=0.1), Limit(0.5, 2, 3, margin=0.3)])
def test_usi_is_always_allowed_what_was_announced(limit):
    generator, clock = random.Random(1), Clock(limit, is_prepaid=True)
    for _ in range(300):
        words = go_line("usi", clock, clock, is_prepaid=True).split()
        assert (int(words[2]) + int(words[6])) / 1000 <= clock.allowance() + 1e-9
        clock.charge(clock.allowance() * generator.choice([0, 1, 1, generator.random()]))


def test_what_usi_is_lent_for_its_first_move_is_neither_kept_nor_owed():
    for elapsed, left in ((0.25, 5.75), (4, 5)):
        clock = Clock(Limit(1, 5), is_prepaid=True)
        clock.charge(elapsed)
        assert clock.allowance() == left
