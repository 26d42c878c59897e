"""The files are never believed unless they are right, and a build survives what happens to builds."""

import errno
import random
import threading

import filelock
import pytest

from henka.adapters.match.openings.random_openings import tablebase_test
from henka.engine import Board
from henka.engine.core import ClassSolver, TablebaseReader
from henka.engine.errors import DamagedTablebaseError, MissingTablebaseError, TablebaseError
from henka.engine.games.more10.tablebase import Tablebase, Value
from henka.engine.games.more10.tablebase.core.constants import UNREADABLE_ENTRY
from henka.engine.games.more10.tablebase.files import TablebaseFile
from henka.engine.games.more10.tablebase.materials import Material
from tests.engine.games.more10.tablebase.positions import board_named, covers, flip_byte, random_name

TWO_EACH = Board("more10", "2/2/D1/Dd/1u b")
ONE_AGAINST_TWO = Board("more10", "2/2/uD/2/1T b")
ONE_EACH = Board("more10", "2/2/2/Ku/2 w")


def contents(table):
    return {path.name: path.read_bytes() for path in table.folder.glob("[!.]*")}


def test_a_question_builds_only_what_it_needs(tmp_path):
    table = Tablebase(tmp_path)
    with pytest.raises(MissingTablebaseError):
        table.value(ONE_EACH)
    assert table.build(ONE_AGAINST_TWO) == 3
    assert sorted(contents(table)) == ["1v1.v2.table", "1v2.v2.table", "2v1.v2.table"]
    assert (covers(table, ONE_EACH), covers(table, TWO_EACH)) == (True, False)
    with pytest.raises(MissingTablebaseError):
        table.check()
    assert table.value(ONE_EACH) == Value("win", 1)


def test_a_finished_game_needs_no_file(tmp_path):
    table = Tablebase(tmp_path / "never made")
    assert table.build(Board("more10", "2/2/2/KU/2 b")) == 0
    assert [str(table.value(Board("more10", f"2/2/2/KU/2 {side}"))) for side in "wb"] == [
        "win in 0 plies",
        "loss in 0 plies",
    ]
    assert not table.folder.exists()


def test_other_games_are_refused(endgames):
    with pytest.raises(ValueError, match="for more10, not shogi"):
        endgames.value(Board("shogi"))


def test_threads_do_not_change_the_files(tmp_path):
    tables = [Tablebase(tmp_path / name) for name in ("one", "three")]
    for table, threads in zip(tables, (1, 3), strict=True):
        table.build(Board("more10", "uu/2/2/U1/UU w"), threads=threads)
    assert contents(tables[0]) == contents(tables[1])


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "lengthened": lambda path: path.write_bytes(path.read_bytes() + b"\n"),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "another version": lambda path: flip_byte(path, 8),
    "a wrong checksum": lambda path: flip_byte(path, 17),
    "a wrong entry": lambda path: flip_byte(path, -1),
    "another class": lambda path: path.write_bytes(path.with_name("1v2.v2.table").read_bytes()),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_named_and_rebuilt(endgames, own_endgames, damage):
    path = own_endgames.folder / "2v1.v2.table"
    assert covers(own_endgames, ONE_AGAINST_TWO)
    damage(path)
    with pytest.raises(DamagedTablebaseError, match=r"2v1\.v2\.table"):
        own_endgames.totals(Material(2, 1))
    assert not covers(own_endgames, ONE_AGAINST_TWO)
    notes = []
    assert own_endgames.build(TWO_EACH, notify=notes.append) == 1
    assert [str(path) in note for note in notes] == [True]
    assert contents(own_endgames) == contents(endgames)
    assert own_endgames.value(TWO_EACH) == endgames.value(TWO_EACH)


def test_no_answer_comes_from_a_damaged_block(endgames, own_endgames):
    path = own_endgames.folder / "2v2.v2.table"
    path.write_bytes(path.read_bytes()[:-9000] + bytes(9000))
    chooser = random.Random(1)
    refusals = 0
    for _ in range(100):
        board = board_named(random_name(chooser, 2, 2))
        try:
            assert Tablebase(own_endgames.folder).move_values(board) == endgames.move_values(board)
        except DamagedTablebaseError:
            refusals += 1
    assert 0 < refusals < 100


def test_a_block_is_read_once_and_only_when_it_is_needed(endgames, own_endgames):
    asked, elsewhere = (Board("more10", fen)._game for fen in ("2/2/D1/Dd/1u b", "UU/2/2/2/uu w"))
    files = own_endgames._files.open([Material(2, 2)])
    entry = files.reader.entry(asked)
    (own_endgames.folder / "2v2.v2.table").write_bytes(b"")
    assert files.reader.entry(asked) == entry != UNREADABLE_ENTRY
    assert files.reader.entry(elsewhere) == UNREADABLE_ENTRY
    with pytest.raises(DamagedTablebaseError, match=r"2v2\.v2\.table"):
        files.raise_if_damaged()


def test_a_read_that_fails_once_is_an_error_and_is_tried_again(endgames, own_endgames, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    own_endgames._files.open(Material(2, 2).classes_needed())
    with monkeypatch.context() as patch:
        patch.setattr(TablebaseFile, "_read", refuse)
        with pytest.raises(DamagedTablebaseError, match="Too many open files"):
            own_endgames.value(TWO_EACH)
    assert own_endgames.value(TWO_EACH) == endgames.value(TWO_EACH)


def test_openings_name_a_damaged_table_and_do_without(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    Tablebase().build(ONE_EACH)
    (Tablebase().folder / "1v1.v2.table").write_bytes(b"")
    assert tablebase_test("more10") is None
    assert "1v1.v2.table has 0 bytes" in capsys.readouterr().err


def test_an_abandoned_build_resumes(endgames, tmp_path):
    def give_up_halfway(share):
        if share > 0.5:
            raise KeyboardInterrupt

    table = Tablebase(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        table.build(TWO_EACH, progress=give_up_halfway)
    (tmp_path / ".2v2.v2.table.partial").write_bytes(b"left by a build that was killed")
    shares = []
    assert table.build(TWO_EACH, progress=shares.append) == 1
    assert (shares == sorted(shares), shares[0] < 0.1, shares[-1]) == (True, True, 1)
    assert contents(table) == contents(endgames)


def test_a_second_build_waits_and_takes_over_the_work_of_the_first(endgames, tmp_path):
    def finish_the_other_build(note):
        notes.append(note)
        (tmp_path / "1v1.v2.table").write_bytes(contents(endgames)["1v1.v2.table"])
        inodes.append((tmp_path / "1v1.v2.table").stat().st_ino)
        lock.release()

    notes, inodes = [], []
    with filelock.FileLock(tmp_path / ".1v1.lock") as lock:
        Tablebase(tmp_path).build(ONE_EACH, notify=finish_the_other_build)
    assert notes == ["waiting for another build of the MORE10 tablebase"]
    assert inodes == [(tmp_path / "1v1.v2.table").stat().st_ino]


def test_threads_may_build_and_ask_at_once(endgames, tmp_path):
    table = Tablebase(tmp_path)
    answers = []

    def build_and_ask():
        table.build(TWO_EACH)
        answers.append(table.value(TWO_EACH))

    threads = [threading.Thread(target=build_and_ask) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == [endgames.value(TWO_EACH)] * 3


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TablebaseError, match="it is not a folder"):
        Tablebase(tmp_path / "file").build(ONE_EACH)


def test_the_core_refuses_what_would_be_unsafe():
    reader = TablebaseReader()
    solver = ClassSolver(1, 1, reader)
    for misuse in (
        lambda: reader.attach(1, 1, memoryview(b"short"), bool),
        lambda: reader.attach(5, 1, memoryview(b""), bool),
        lambda: reader.histogram(1, 1),
        lambda: reader.mark_knot(bytes(10), 96),
        lambda: ClassSolver(2, 1, reader),
        lambda: solver.weigh_captures(3),
        lambda: solver.sweep(solver, 255, 1),
        lambda: solver.fix(bytes([1, 1, 17, 0, 0, 0, 0, 0, 0, 0]), 96),
    ):
        with pytest.raises(ValueError):
            misuse()
