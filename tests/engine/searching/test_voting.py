import pytest

from henka.engine.core.constants import MATE
from henka.engine.searching.alpha_beta import elect
from henka.engine.searching.deepening import Line


@pytest.mark.parametrize(
    ("lines", "winner"),
    [
        pytest.param([(50, 1, 12), (50, 2, 12)], 0, id="a tie goes to the leader"),
        pytest.param([(50, 1, 12), (50, 2, 13)], 1, id="deeper"),
        pytest.param([(50, 1, 13), (120, 2, 12)], 1, id="better"),
        pytest.param([(60, 1, 12), (50, 2, 12), (50, 2, 12)], 1, id="two against one"),
        pytest.param([(50, 1, 12), (300, 1, 14)], 0, id="the leader keeps its line for its own move"),
        pytest.param([(900, 1, 20), (900, 1, 20), (MATE - 9, 2, 9), (MATE - 7, 3, 8)], 3, id="the shortest win"),
        pytest.param([(-900, 1, 20), (8 - MATE, 2, 9)], 1, id="a proven loss"),
    ],
)
def test_the_threads_vote(lines, winner):
    lines = [Line(value, [move], depth) for value, move, depth in lines]
    assert elect(lines) is lines[winner]
