import os
import subprocess
import sys

import pytest

from henka.engine.system import write_atomically

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and long paths")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("replace", [True, False])
def test_of_two_writers_at_once_one_wins_whole(tmp_path, replace):
    def overtaken():
        yield b"slow" * 10_000
        write_atomically(tmp_path / "a", b"quick", replace=replace)
        yield b"!"

    if replace:
        write_atomically(tmp_path / "a", overtaken())
    else:
        with pytest.raises(FileExistsError):
            write_atomically(tmp_path / "a", overtaken(), replace=False)
    assert contents(tmp_path) == {"a": b"slow" * 10_000 + b"!" if replace else b"quick"}


@posix_only
def test_the_mode_stays_and_the_draft_is_private(tmp_path):
    def pieces():
        yield from (b"%o" % (draft.stat().st_mode & 0o777) for draft in tmp_path.glob(".*"))

    (tmp_path / "a").write_bytes(b"old")
    (tmp_path / "a").chmod(0o640)
    write_atomically(tmp_path / "a", pieces())
    assert contents(tmp_path) == {"a": b"600"}
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o640


def test_a_killed_writer_leaves_the_old_file_and_the_next_clears_its_draft(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    program = "import os, henka.engine.system as system\n"
    program += "system.write_atomically('a', (os._exit(9) if last else bytes(10**6) for last in (0, 1)))"
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 9
    (draft,) = tmp_path.glob(".*")
    assert (tmp_path / "a").read_bytes() == b"old"
    os.utime(draft, (0, 0))
    write_atomically(tmp_path / "a", b"new")
    assert contents(tmp_path) == {"a": b"new"}


@posix_only
def test_the_longest_name(tmp_path):
    write_atomically(tmp_path / ("歩" * 85), b"new")
    assert contents(tmp_path) == {"歩" * 85: b"new"}
