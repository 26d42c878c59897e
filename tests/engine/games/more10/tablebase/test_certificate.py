import copy
import json
from itertools import permutations

import pytest

from henka.engine.core import Game
from henka.engine.core.constants import MORE10
from henka.engine.games.more10.tablebase.certificate import (
    CERTIFICATE_PATH,
    material_named,
    position_squares,
    shipped_certificate,
)
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY
from henka.engine.games.more10.tablebase.materials import Material
from tools.more10.check import FlawError, all_positions, check, successors

CERTIFICATE = json.loads(CERTIFICATE_PATH.read_text())


@pytest.fixture
def entry_of(endgames):
    reader = endgames._files.open(Material(2, 2).classes_needed()).reader
    return lambda name: reader.entry(Game(MORE10, position_squares(name), 0, b"", b""))


@pytest.mark.heavy
def test_the_certificate_holds_and_the_table_says_what_it_proves(entry_of):
    entries = {name: entry_of(name) for name in all_positions(2)}
    assert check(CERTIFICATE) == {name: entry % 2 == 1 for name, entry in entries.items() if entry != OPEN_ENTRY}


def test_every_way_out_of_a_knot_ranks_below_it(entry_of):
    for knot in shipped_certificate().knots:
        ways_out = {after for name in knot.positions for after in successors(name)} - set(knot.positions)
        entries = {entry_of(after) for after in ways_out if material_named(after) in knot.material().pair()}
        assert max(entries - {OPEN_ENTRY}, default=0) < knot.rank
        assert {entry_of(knot.positions[number]) for number in knot.won} == {knot.rank + 1}
        assert {entry_of(knot.positions[number]) for number in knot.lost} <= {knot.rank}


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
    ],
)
def test_the_checker_refuses_a_false_proof(spoil, flaw):
    knots = [copy.deepcopy(knot) for knot in CERTIFICATE["knots"] if knot["positions"][0].count(".") == 8]
    assert check({"version": 1, "knots": knots})
    spoil(knots)
    with pytest.raises(FlawError, match=flaw):
        check({"version": 1, "knots": knots})
