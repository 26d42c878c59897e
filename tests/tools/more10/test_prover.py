"""What the prover finds, the checker accepts."""

import json
from functools import partial

import pytest

from henka.engine import Board
from henka.engine.games.more10.tablebase import Tablebase
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY
from henka.engine.games.more10.tablebase.materials import Material
from tests.engine.games.more10.tablebase.positions import KNOTS, name_of
from tools.more10.checker.hints import check_hints
from tools.more10.checker.knots import check_knots
from tools.more10.checker.rules import all_positions, canonical, mirrored
from tools.more10.prover.entries import entry_of
from tools.more10.prover.hints import HintFinder

pytestmark = pytest.mark.heavy

ONE_EACH = [knot for knot in KNOTS if knot.material() == (1, 1)]


@pytest.fixture
def packages():
    for name in ("networkx", "pysat", "scipy"):
        pytest.importorskip(name)


def relaxation_of(knot):
    from tools.more10.prover.relaxation import relax

    mirrors = [knot.positions.index(mirrored(name)) for name in knot.positions]
    return relax(knot.moves, set(range(len(knot.positions))), mirrors)


@pytest.mark.parametrize(
    "knot", [knot for knot in KNOTS if len(knot.positions) < 400], ids=lambda knot: knot.positions[0]
)
def test_the_relaxation_rules_out_no_strategy_without_shared_replies(packages, knot):
    relaxation = relaxation_of(knot)
    pairings = [dict(steps) for steps in knot.strategies if all(len(step) == 2 for step in steps)]
    assert pairings
    for replies in pairings:
        assert relaxation.playable.issuperset(replies.items())
        assert all((reply in replies.values()) == (faced in replies) for reply, faced in relaxation.tight)


def test_the_relaxation_counts_pigeons(packages):
    from tools.more10.prover.relaxation import relax

    # The only reply, 0, lets the opponent choose between two positions, and both need it.
    assert relax([[1, 2], [0], [0]], {0}, [0, 1, 2]).playable == set()
    # With a reply for each, there is none to spare.
    both = relax([[2, 3], [2, 3], [0, 1], [0, 1]], {0, 1}, [0, 1, 2, 3])
    assert both == ({(2, 0), (2, 1), (3, 0), (3, 1)}, {(0, 2), (0, 3), (1, 2), (1, 3)})


def test_the_knots_of_one_piece_each_are_found_again(packages, monkeypatch):
    from tools.more10.prover.knots import certificate_text, find_knots

    monkeypatch.setattr("tools.more10.prover.finders.CONFLICT_BUDGET", 100)
    found = check_knots(json.loads(certificate_text(find_knots(1, [])))["knots"])
    shipped = check_knots([knot._asdict() for knot in ONE_EACH])
    assert {name for knot in ONE_EACH[:3] for name in knot.positions} < found.keys()
    assert [name for name in found.keys() & shipped.keys() if found[name] != shipped[name]] == []


def test_hints_for_a_small_position(tmp_path):
    board = Board("more10", "dt/d1/1U/2/1K b")
    table = Tablebase(tmp_path)
    table.build(board)
    entry = partial(entry_of, table._files.open(Material(3, 2).classes_needed()).reader)
    finder = HintFinder(entry)
    finder.prove(name_of(board))
    assert canonical(name_of(board)) in finder.hints
    check_hints(finder.hints, {name: entry(name) % 2 == 1 for name in all_positions(2) if entry(name) != OPEN_ENTRY})
