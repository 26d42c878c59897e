import pytest
from hypothesis import given, strategies as st

from henka.engine import Clock
from henka.engine.searching.timing import PrepaidClock, budget_for_clock, budget_for_move

TIMES = st.floats(-1000, 10_000_000) | st.just(0)


@given(TIMES, TIMES, TIMES, st.integers(-1, 100), st.integers(0, 1000))
def test_no_budget_exceeds_the_time_in_hand(remaining, increment, byoyomi, moves_to_go, overhead):
    budget = budget_for_clock(Clock(remaining, increment, byoyomi, moves_to_go), overhead)
    in_hand = max(0, remaining) + max(0, byoyomi)
    assert 0 < budget.limit <= max(1, in_hand - min(overhead, in_hand / 2)) + 1


@given(TIMES, TIMES, TIMES, st.integers(0, 1000))
def test_a_prepaid_increment_is_planned_for_and_never_overrun(remaining, increment, byoyomi, overhead):
    in_hand = max(0, remaining, increment)
    budget = budget_for_clock(PrepaidClock(in_hand, increment, byoyomi), overhead)
    assert budget.limit <= max(1, in_hand + max(0, byoyomi))
    assert byoyomi > 0 or budget.target >= 0.9 * increment - 3 * overhead


def test_byoyomi_and_movetime_are_used_in_full():
    assert budget_for_clock(Clock(byoyomi=1000), 20) == budget_for_move(1000, 20) == (float("inf"), 980)


def test_the_last_move_of_a_period_may_take_most_of_the_clock():
    assert 7000 < budget_for_clock(Clock(10_000, moves_to_go=1), 20).limit < 9900


def test_sudden_death_leaves_time_for_a_long_game_on_a_slow_pipe():
    clock = 5000
    for _ in range(200):
        clock -= budget_for_clock(Clock(clock), 20).target + 5
    assert clock > 0


@pytest.mark.parametrize(("clock", "increment"), [(1000, 10), (10_000, 100), (5000, 0), (100, 1000)])
def test_the_clock_survives_a_long_game_of_worst_cases(clock, increment):
    for _ in range(2000 if increment else 60):
        clock -= budget_for_clock(Clock(clock, increment), 20).limit + 1
        assert clock > 0
        clock += increment
