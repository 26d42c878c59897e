import copy
from itertools import permutations

import pytest

from tools.more10.checker.__main__ import KNOTS_PATHS
from tools.more10.checker.flaws import FlawError
from tools.more10.checker.knots import check_knots, read_knots

KNOTS = read_knots(KNOTS_PATHS)


def claim_an_unproven_win(knots):
    knots[-1]["won"].append(min(set(range(len(knots[-1]["positions"]))) - {*knots[-1]["won"], *knots[-1]["lost"]}))


def claim_a_win_as_lost(knots):
    knots[0]["lost"].append(knots[0]["won"].pop())


def drop_a_step(knots):
    knots[0]["strategies"][0].pop()


def make_an_illegal_reply(knots):
    step = knots[0]["strategies"][0][0]
    step[1] = min(set(range(len(knots[0]["positions"]))) - set(knots[0]["moves"][step[0]]))


def share_a_reply(knots):
    steps, moves = knots[2]["strategies"][0], knots[2]["moves"]
    step, other = next((step, other) for step, other in permutations(steps, 2) if other[1] in moves[step[0]])
    step[1] = other[1]


def remove_the_guards(knots):
    for steps in knots[-1]["strategies"]:
        steps[:] = [[faced, reply, -1] for faced, reply, *_ in steps]


def hide_a_move(knots):
    knots[0]["moves"][0].pop()


def rely_on_a_later_knot(knots):
    knots.reverse()


def repeat_a_knot(knots):
    knots.append(knots[0])


def count_from_the_end(knots):
    knots[0]["strategies"][0][0][0] -= len(knots[0]["positions"])


def add_what_is_no_position(knots):
    knots[0]["positions"].append("K.k")


def add_too_many_pieces(knots):
    knots[0]["positions"].append("KDTU..utdk")


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (claim_an_unproven_win, "no strategy proves a claim"),
        (claim_a_win_as_lost, "no strategy proves a claim"),
        (drop_a_step, "a position has no reply"),
        (make_an_illegal_reply, "a reply is not a move"),
        (share_a_reply, "without passing its guard"),
        (remove_the_guards, "without passing its guard"),
        (hide_a_move, "the moves are wrong"),
        (rely_on_a_later_knot, "lets the opponent out"),
        (repeat_a_knot, "share a position"),
        (count_from_the_end, "names no position"),
        (add_what_is_no_position, "what is no position"),
        (add_too_many_pieces, "is no endgame"),
    ],
)
def test_the_checker_refuses_a_false_proof(spoil, flaw):
    knots = [copy.deepcopy(knot) for knot in KNOTS if knot["positions"][0].count(".") == 8]
    assert check_knots(knots)
    spoil(knots)
    with pytest.raises(FlawError, match=flaw):
        check_knots(knots)
