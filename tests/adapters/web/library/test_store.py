import os

import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.library import store
from henka.adapters.web.library.store import Change, Store


@pytest.fixture
def files(tmp_path):
    return Store(tmp_path / "games")


def change(writer, content, seen=None, **more):
    return Change(writer, "shogi", "game", content.encode(), **(seen._asdict() if seen else {}), **more)


def contents(files):
    return sorted(files.read(entry.id).decode() for entry in files.entries())


def test_a_writer_replaces_what_it_has_seen(files):
    first = files.keep(change("one", "a"))
    assert files.keep(change("two", "ab", first)).id == first.id
    assert contents(files) == ["ab"]


def test_a_writer_that_is_behind_gets_a_copy_and_keeps_to_it(files):
    first = files.keep(change("one", "a"))
    files.keep(change("two", "ab", first))
    copy = files.keep(change("one", "ac", first))
    assert files.keep(change("one", "acd", first)).id == copy.id != first.id
    assert contents(files) == ["ab", "acd"]


def test_a_change_that_yields_is_dropped(files):
    first = files.keep(change("one", "a"))
    files.keep(change("two", "ab", first))
    assert files.keep(change("one", "ac", first, yields=True)) is None
    assert contents(files) == ["ab"]


def test_a_lost_answer_or_a_late_request_makes_no_copy(files):
    files.keep(change("one", "a", number=1))
    files.keep(change("one", "abc", number=3))
    files.keep(change("one", "ab", number=2))
    Store(files.folder).keep(change("one", "abc", number=3))  # after a restart
    assert contents(files) == ["abc"]


def test_a_file_edited_by_hand_is_not_written_over(files):
    first = files.keep(change("one", "a"))
    (files.folder / f"{first.id}.pgn").write_text("edited")
    files.keep(change("one", "ab", first))
    assert contents(files) == ["ab", "edited"]


@pytest.mark.parametrize(
    ("limit", "size", "cause"), [("MOST_GAMES", 2, "at most 2 games"), ("MOST_BYTES", 4, "in all")]
)
def test_at_the_cap_it_refuses_and_evicts_nothing(files, monkeypatch, limit, size, cause):
    monkeypatch.setattr(store, limit, size)
    first, second = files.keep(change("one", "a")), files.keep(change("two", "b"))
    with pytest.raises(RequestError, match=cause):
        files.keep(change("three", "ccc"))
    files.keep(change("one", "aa", first))
    assert contents(files) == ["aa", "b"]
    files.delete(second.id)
    files.keep(change("three", "c"))
    assert contents(files) == ["aa", "c"]


def test_a_deleted_game_waits_in_the_bin_until_there_is_room(files, monkeypatch):
    monkeypatch.setattr(store, "MOST_GAMES", 1)
    first = files.keep(change("one", "a"))
    for _ in range(2):  # any request may come twice
        files.delete(first.id)
    second = files.keep(change("two", "b"))
    with pytest.raises(RequestError, match="at most 1 games"):
        files.restore(first.id)
    assert (contents(files), contents(files.bin)) == (["b"], ["a"])
    files.delete(second.id)
    for _ in range(2):
        files.restore(first.id)
    files.purge([first.id, second.id, "../x"])
    assert (contents(files), contents(files.bin)) == (["a"], [])


def test_one_game_has_a_cap_too(files):
    with pytest.raises(RequestError, match="a game may take 1 MB"):
        files.keep(change("one", "a" * (store.LARGEST_GAME + 1)))


@pytest.mark.parametrize(
    "name", ["../outside", "..\\outside", "notes", "2026-01-01-000000-shogi-game-000000000000", "\0"]
)
def test_only_its_own_names_are_touched(files, tmp_path, name):
    files.keep(change("one", "a"))
    strangers = [tmp_path / "outside.pgn", files.folder / "notes.pgn"]
    for stranger in strangers:
        stranger.write_text("mine")
    kept = files.keep(Change("../two", "shogi", "game", b"b", id=name, revision=store.revision_of(b"mine")))
    files.delete(name)
    with pytest.raises(RequestError, match="no such game"):
        files.read(name)
    assert kept.id != name
    assert [stranger.read_text() for stranger in strangers] == ["mine", "mine"]
    assert contents(files) == ["a", "b"]


@pytest.mark.skipif(os.name == "nt", reason="a link takes a privilege on Windows")
def test_a_link_is_neither_read_nor_written(files, tmp_path):
    first = files.keep(change("one", "a"))
    path, outside = files.folder / f"{first.id}.pgn", tmp_path / "outside"
    path.rename(outside)
    path.symlink_to(outside)
    with pytest.raises(RequestError, match="no such game"):
        files.read(first.id)
    files.keep(change("one", "ab", first))
    assert (outside.read_text(), contents(files)) == ("a", ["ab"])


def test_a_folder_that_cannot_be_made_is_told(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(RequestError, match="cannot write to"):
        Store(tmp_path / "file" / "games").keep(change("one", "a"))
