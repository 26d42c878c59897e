"""The checker accepts the strategies with memory, and no damaged one."""

import copy
import json
import lzma
import random
from functools import cache

import pytest

from tools.more10.checker.__main__ import KNOTS_PATHS, MEMORY_PATH
from tools.more10.checker.flaws import FlawError
from tools.more10.checker.knots import read_knots
from tools.more10.checker.memory import Knot, check_memory
from tools.more10.checker.rules import mirrored

KNOTS = read_knots(KNOTS_PATHS)
SHIPPED = json.loads(lzma.decompress(MEMORY_PATH.read_bytes()))
TREE = min(SHIPPED["trees"], key=lambda tree: len(tree["nodes"]))


def nodes_with(field, certificate):
    return [node[field] for node in certificate["trees"][0]["nodes"] if field in node]


def test_a_tree_decides_its_position_and_the_mirror_image():
    proven = check_memory(SHIPPED | {"trees": [TREE]}, KNOTS)
    assert proven == dict.fromkeys([TREE["start"], mirrored(TREE["start"])], TREE["mover_wins"])


def claim_the_opposite(certificate):
    certificate["trees"][0]["mover_wins"] ^= True


def forget_a_defence(certificate):
    max(nodes_with("moves", certificate), key=len).pop()


def forget_the_second_visits(certificate):
    for step in nodes_with("replies", certificate)[0]:
        del step[2:]


def stay_put(certificate):
    for step in nodes_with("replies", certificate)[0]:
        step[1] = step[0]


def leave_out_a_position(certificate):
    certificate["positions"].remove(TREE["start"])


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (claim_the_opposite, "a tree|the wrong side"),
        (forget_a_defence, "does not answer every move"),
        (forget_the_second_visits, "faced more often"),
        (stay_put, "not a move"),
        (leave_out_a_position, "a way out is open"),
    ],
)
def test_a_damaged_tree_is_refused(spoil, flaw):
    certificate = copy.deepcopy(SHIPPED | {"trees": [TREE]})
    spoil(certificate)
    with pytest.raises(FlawError, match=flaw):
        check_memory(certificate, KNOTS)


def test_a_leaf_passes_exactly_if_no_play_overruns_a_reply():
    """On small random graphs, against playing every game out."""
    chooser, verdicts = random.Random(1), []
    for _ in range(500):
        knot = Knot([])
        size = knot.size = 4
        moves = [chooser.sample(range(size), chooser.randint(1, 2)) for _ in range(2 * size)]
        knot.moves = [[size + after for after in afters] for afters in moves[:size]] + moves[size:]
        replies = [chooser.choice(afters) for afters in moves[:size]]
        left = tuple(chooser.choices((0, 1, 2), (1, 3, 6), k=2 * size))

        @cache
        def holds(position, left, knot=knot, replies=tuple(replies), size=size):
            for faced in knot.choices(position, left):
                reply = size + replies[faced]
                after = tuple(count - (number in (faced, reply)) for number, count in enumerate(left))
                if not left[reply] or not holds(reply, after):
                    return False
            return True

        steps = [[faced, reply, reply] for faced, reply in enumerate(replies)]
        verdicts.append(holds(size, left))
        if verdicts[-1]:
            knot.check_leaf(knot.choices(size, left), left, steps)
        else:
            with pytest.raises(FlawError, match="three times"):
                knot.check_leaf(knot.choices(size, left), left, steps)
    assert 100 < sum(verdicts) < 400
