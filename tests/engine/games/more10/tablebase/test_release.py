"""Files that release 0.1.0 wrote still open, give right values and are left as they are."""

import shutil

import pytest

from henka.engine import Board
from henka.engine.games.more10.tablebase import Tablebase, Value
from tests.cases import DATA
from tests.engine.games.more10.tablebase.positions import analyse

RELEASED = DATA / "release-0.1.0" / "more10"
# As the release printed them.
VALUES = {
    "2/2/uD/2/1T w": Value("win", 15),
    "k1/2/2/2/K1 w": Value("open", by_repetition="win"),
    "2/2/2/1T/k1 w": Value("open", by_repetition="loss"),
    "2/2/D1/Dd/1u b": Value("open", by_repetition="win"),
    "1t/2/1k/1D/1K w": Value("open"),
}


@pytest.fixture
def released(tmp_path):
    return Tablebase(shutil.copytree(RELEASED, tmp_path / "released"))


def test_the_values_are_those_of_the_release(released):
    assert {fen: released.value(Board("more10", fen)) for fen in VALUES} == VALUES


def test_the_engine_plays_from_them(released):
    assert analyse(released, Board("more10", "2/2/uD/2/1T w"), depth=1).score.mate == 15


def test_a_build_finds_nothing_wrong_and_changes_none_of_them(released):
    notes = []
    released.build(Board("more10", "uu/2/2/2/UU w"), notify=notes.append)
    assert notes == []
    for path in RELEASED.iterdir():
        assert (released.folder / path.name).read_bytes() == path.read_bytes()
