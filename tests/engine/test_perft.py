import pytest

from henka.engine import VARIANTS, Board
from tests.cases import rows


def counts():
    for variant in VARIANTS:
        for number, (position, *expected) in enumerate(rows(f"{variant}-perft.txt"), 1):
            for depth, nodes in (entry.split() for entry in expected):
                marks = [pytest.mark.slow] if int(nodes) > 120_000_000 else []
                yield pytest.param(
                    variant, position, int(depth[1:]), int(nodes), id=f"{variant}-{number}-{depth}", marks=marks
                )


@pytest.mark.parametrize(("variant", "position", "depth", "nodes"), list(counts()))
def test_perft(variant, position, depth, nodes):
    assert Board(variant, position).perft(depth) == nodes


@pytest.mark.parametrize("depth", [-1, 33, 10**30])
def test_an_absurd_depth_is_refused(depth):
    with pytest.raises(ValueError, match="perft depth"):
        Board().perft(depth)
