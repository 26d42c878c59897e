import json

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
from tools.more10.checker.knots import check_knots
from tools.more10.checker.rules import all_positions, successors

CERTIFICATE = json.loads(CERTIFICATE_PATH.read_text())


@pytest.fixture
def entry_of(endgames):
    reader = endgames._files.open(Material(2, 2).classes_needed()).reader
    return lambda name: reader.entry(Game(MORE10, position_squares(name), 0, b"", b""))


@pytest.mark.heavy
def test_the_certificate_holds_and_the_table_says_what_it_proves(entry_of):
    entries = {name: entry_of(name) for name in all_positions(2)}
    assert check_knots(CERTIFICATE) == {name: entry % 2 == 1 for name, entry in entries.items() if entry != OPEN_ENTRY}


def test_every_way_out_of_a_knot_ranks_below_it(entry_of):
    for knot in shipped_certificate().knots:
        ways_out = {after for name in knot.positions for after in successors(name)} - set(knot.positions)
        entries = {entry_of(after) for after in ways_out if material_named(after) in knot.material().pair()}
        assert max(entries - {OPEN_ENTRY}, default=0) < knot.rank
        assert {entry_of(knot.positions[number]) for number in knot.won} == {knot.rank + 1}
        assert {entry_of(knot.positions[number]) for number in knot.lost} <= {knot.rank}
