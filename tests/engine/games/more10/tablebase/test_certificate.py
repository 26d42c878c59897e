import pytest

from henka.engine.games.more10.tablebase.certificate import NEWEST_VERSION, material_named, shipped_certificate
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY
from henka.engine.games.more10.tablebase.materials import Material
from tests.engine.games.more10.tablebase.positions import KNOTS
from tools.more10.checker.__main__ import KNOTS_PATHS
from tools.more10.checker.knots import check_knots, read_knots
from tools.more10.checker.rules import all_positions, successors
from tools.more10.prover.entries import entry_of


@pytest.fixture
def reader(endgames):
    return endgames._files.load(Material(2, 2).classes_needed(), NEWEST_VERSION)


def test_the_checker_reads_the_knots_that_the_tablebase_is_built_from():
    assert read_knots(KNOTS_PATHS) == [knot._asdict() for knot in KNOTS]


def test_no_version_changes_its_knots():
    """Users' files hold these checksums. New knots need a new version."""
    assert [shipped_certificate(version).checksum for version in range(1, NEWEST_VERSION + 1)] == [
        0xA906E38E,
        0x8BA4EEA0,
    ]


@pytest.mark.heavy
def test_the_certificate_holds_and_the_table_says_what_it_proves(reader):
    entries = {name: entry_of(reader, name) for name in all_positions(2)}
    decided = {name: entry % 2 == 1 for name, entry in entries.items() if entry != OPEN_ENTRY}
    assert check_knots(read_knots(KNOTS_PATHS)) == decided


def test_every_way_out_of_a_strategy_ranks_below_its_knot(reader):
    for knot in KNOTS:
        left = {*knot.lost, *(step[1] for steps in knot.strategies for step in steps)}
        ways_out = {after for number in left for after in successors(knot.positions[number])} - set(knot.positions)
        entries = {entry_of(reader, after) for after in ways_out if material_named(after) in knot.material().pair()}
        assert max(entries, default=0) < knot.rank
        assert {entry_of(reader, knot.positions[number]) for number in knot.won} == {knot.rank + 1}
        assert {entry_of(reader, knot.positions[number]) for number in knot.lost} <= {knot.rank}
