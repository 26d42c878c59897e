"""Files that release 0.1.0 wrote still open, give right values and are left as they are."""

import errno
import shutil

import filelock
import pytest

from henka.engine import Board, Limits
from henka.engine.errors import TablebaseError
from henka.engine.games.more10.tablebase import Tablebase, Value
from henka.engine.games.more10.tablebase.core.constants import DECIDED, OPEN_ENTRY, REPETITION_RANK
from henka.engine.games.more10.tablebase.materials import Material
from tests.cases import DATA
from tests.engine.games.more10.tablebase.positions import KNOTS, analyse, board_named, searcher_with

RELEASED = DATA / "release-0.1.0" / "more10"
TWO_EACH = Board("more10", "uu/2/2/2/UU w")
NEWLY_WON = board_named(KNOTS[-1].positions[KNOTS[-1].won[0]])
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
    assert analyse(released, Board("more10", "k1/2/2/2/K1 w"), depth=1).score.cp >= DECIDED


def test_the_guide_foresees_what_only_the_better_files_prove(released):
    """Where neither side has the upper hand, the guide rightly says little. So only its clear verdicts count."""
    knot, searcher, verdicts = KNOTS[-1], searcher_with(released), []
    for numbers, sign in ((knot.won, 1), (knot.lost, -1)):
        for number in numbers[:: len(numbers) // 20]:
            guess = searcher.search(board_named(knot.positions[number]), Limits(depth=7)).score.cp
            if 200 < abs(guess) < DECIDED:
                verdicts.append(guess * sign > 0)
    assert len(verdicts) > 20
    assert all(verdicts)


def test_a_build_writes_better_files_beside_them(released):
    assert released.value(NEWLY_WON) == Value("open")
    notes = []
    assert released.build(TWO_EACH, notify=notes.append) == 4
    assert (released.value(NEWLY_WON), notes) == (Value("open", by_repetition="win"), [])
    for path in RELEASED.iterdir():
        assert (released.folder / path.name).read_bytes() == path.read_bytes()


def test_they_serve_what_the_better_files_do_not_cover_yet(released):
    assert released.build(Board("more10", "k1/2/2/2/K1 w")) == 1
    assert {fen: released.value(Board("more10", fen)) for fen in VALUES} == VALUES


def test_the_better_files_keep_every_result(released, endgames):
    for material in Material(2, 2).classes_needed():
        old, new = (table._files.open([material]).open(material) for table in (released, endgames))
        old.load_every_block()
        new.load_every_block()
        for before, after in set(zip(old.entries, new.entries, strict=True)):
            if before < REPETITION_RANK:
                assert after == before
            elif before != OPEN_ENTRY:
                assert (REPETITION_RANK <= after <= before, after % 2) == (True, before % 2)


def refuse_to_write(monkeypatch, number):
    def refuse(*_, **__):
        raise OSError(number, "refused")

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)


@pytest.mark.parametrize("number", [errno.EACCES, errno.EROFS])
def test_a_folder_that_is_read_only_still_serves(released, monkeypatch, number):
    refuse_to_write(monkeypatch, number)
    notes = []
    assert released.build(TWO_EACH, notify=notes.append) == 0
    assert ["earlier release" in note for note in notes] == [True]
    with pytest.raises(TablebaseError, match="cannot write"):
        released.build()


def test_a_full_disk_is_not_passed_over(released, monkeypatch):
    refuse_to_write(monkeypatch, errno.ENOSPC)
    with pytest.raises(TablebaseError, match="cannot write"):
        released.build(TWO_EACH)
