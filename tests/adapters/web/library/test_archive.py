"""Download all, and the opening of what it gives."""

import base64
import io
import os
import zipfile

import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.library import store
from henka.adapters.web.library.archive import pack, unpack
from henka.adapters.web.library.store import Change, Store

NAME = "2026-01-02-030405-shogi-game-0123456789ab.pgn"


@pytest.fixture
def files(tmp_path):
    return Store(tmp_path / "games")


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def contents(files):
    return [(entry.id, files.read(entry.id), entry.changed // 10**9) for entry in files.entries()]


def test_the_games_arrive_whole_in_their_order_and_once(files, tmp_path):
    other = Store(tmp_path / "other")
    for number in range(3):
        name = other.keep(Change(str(number), "bario", "game", f"森 {number}".encode())).id
        os.utime(other.folder / f"{name}.pgn", (1_700_000_000 - 60 * number,) * 2)
    other.delete(name)
    content = base64.b64decode(pack(other)["base64"])
    assert unpack(files, content) == {"added": 2, "known": 0, "others": 0}
    assert unpack(files, content) == {"added": 0, "known": 2, "others": 0}
    assert contents(files) == contents(other)


def test_another_state_of_a_game_replaces_nothing(files):
    for content, added in ((b"one", 1), (b"two", 1), (b"two", 0), (b"one", 0)):
        assert unpack(files, zipped({NAME: content}))["added"] == added
    files.delete(NAME.removesuffix(".pgn"))
    unpack(files, zipped({NAME: b"three"}))
    files.restore(NAME.removesuffix(".pgn"))
    assert sorted(content for _, content, _ in contents(files)) == [b"one", b"three", b"two"]


def test_only_a_games_own_name_is_written(files, tmp_path):
    answer = unpack(files, zipped({f"../{NAME}": b"one", "../notes.pgn": b"", "folder/": b""}))
    assert answer == {"added": 1, "known": 0, "others": 1}
    assert list(tmp_path.rglob("*.pgn")) == [files.folder / NAME]


def test_a_game_that_cannot_be_packed_is_named(files):
    files.folder.mkdir()
    (files.folder / NAME).write_bytes(bytes(store.LARGEST_GAME + 1))
    assert pack(files)["faults"] == [f"{NAME} is larger than 1 MB"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({NAME: b"one"})[:-30], "damaged"),
        (zipped({NAME: b"one"}, zipfile.ZIP_STORED).replace(b"one", b"two"), "damaged"),
        (zipped({NAME: b"one"}, zipfile.ZIP_BZIP2), "unusual"),
        (zipped({"game.kif": b""}), "unpack it"),
        (zipped({NAME: bytes(store.LARGEST_GAME + 1)}), "may take 1 MB"),
        (zipped({NAME: b"one", NAME.replace("ab.", "cd."): b"two"}), "at most 2 games"),
    ],
    ids=["cut", "changed", "bzip2", "foreign", "large", "many"],
)
def test_a_bad_archive_is_refused_whole(files, monkeypatch, content, cause):
    monkeypatch.setattr(store, "MOST_GAMES", 2)
    files.keep(Change("writer", "shogi", "game", b"mine"))
    with pytest.raises(RequestError, match=cause):
        unpack(files, content)
    assert len(files.entries()) == 1
