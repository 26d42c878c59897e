import math
import random

import pytest

from henka.adapters.connect.clock import Lag, ServerClock, TimeRule
from henka.adapters.connect.summary import read_summary
from henka.engine import Clock
from tests.adapters.connect.stand_in import summary


def terms(*arguments, **named):
    return read_summary(summary(*arguments, **named)[1:-1])


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ([], TimeRule()),
        (["Total_Time:0", "Byoyomi:0"], TimeRule()),
        (["Byoyomi:10"], TimeRule(0, byoyomi=10)),
        (["Time_Unit:1min", "Total_Time:10", "Time_Roundup:YES"], TimeRule(600, unit=60, rounds_up=True)),
        (["Time_Unit:500msec", "Increment:4", "Delay:2", "Least_Time_Per_Move:1"], TimeRule(0, 2, 0, 1, 0.5, 0.5)),
    ],
)
def test_time_rules(lines, rule):
    assert terms(time=lines).times == (rule, rule)


def test_each_side_may_have_its_own_time_and_unit():
    time = ["Total_Time:60", "END Time", "BEGIN Time-", "Time_Unit:1msec", "Total_Time:5000"]
    read = terms(time=time, position=["PI", "+", "+7776FU,T2", "-3334FU,T1500"])
    assert ([rule.total for rule in read.times], [ply.time for ply in read.record.plies]) == ([60, 5], [2000, 1500])


def test_shogi_servers_stopwatch_counts_seconds():
    read = terms(time=["Time_Unit:1min", "Total_Time:600", "Byoyomi:60"], Game_ID="a+b-600-060+c+d+1")
    assert read.times[0] == TimeRule(600)


@pytest.mark.parametrize(
    ("rule", "clock"),
    [
        (TimeRule(), None),
        (TimeRule(300, increment=10), Clock(309_500, 9500)),
        (TimeRule(600, byoyomi=10), Clock(600_000, byoyomi=9500)),
        (TimeRule(0, byoyomi=10, rounds_up=True), Clock(0, byoyomi=8500)),
        (TimeRule(60, delay=3), Clock(60_000, byoyomi=2500)),
        (TimeRule(0, byoyomi=0.25), Clock(0, byoyomi=1)),
        (TimeRule(600, least=1), Clock(539_500)),
    ],
)
def test_the_delay_is_kept_back(rule, clock):
    assert ServerClock(rule).reading(0.5) == clock


@pytest.mark.parametrize("rule", [TimeRule(5, 1), TimeRule(0, 2), TimeRule(3, 0, 1), TimeRule(9, 1, 2, rounds_up=True)])
def test_an_engine_that_spends_all_it_is_told_is_in_time(rule):
    generator, clock, lag = random.Random(1), ServerClock(rule), Lag(0.05)
    lag.note(0.2)
    for _ in range(200):
        told = clock.reading(lag.reserve())
        taken = (told.remaining + told.byoyomi) / 1000 * generator.choice([1, generator.random()]) + 0.2
        counted = (math.ceil if rule.rounds_up else math.floor)(taken)
        assert counted < clock.remaining + rule.increment + rule.byoyomi
        clock.charge(counted)


def test_the_first_positions_moves_earn_no_time():
    clock = ServerClock(TimeRule(60, increment=10))
    clock.charge(1)
    clock.begin()
    assert clock.allowance() == 70
