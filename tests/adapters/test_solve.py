import resource
import subprocess

import pexpect
import pytest

from tests.driver import HENKA, PATIENCE

TWO_EACH = "2/2/D1/Dd/1u b"


def solve(*arguments, **options):
    command = [HENKA, "solve", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


@pytest.mark.parametrize("fen", [["2/2/uD/2/1T w - - 0 1"], ["2/2/uD/2/1T", "w"], [" 2/2/uD/2/1T  w\r\n"]])
def test_a_position_and_its_moves(tmp_path, fen):
    done = solve(*fen, "--folder", tmp_path)
    value, *moves = done.stdout.splitlines()
    assert (done.returncode, value, moves[0].split(maxsplit=1)[1]) == (0, "win in 15 plies", "win in 15 plies")
    results = [move.split()[1] for move in moves]
    assert results == sorted(results, key=["win", "open", "loss"].index)


def test_what_the_repetition_rule_decides_is_shown_on_request(tmp_path):
    kings = ["k1/2/2/2/K1 w", "--folder", tmp_path]
    assert solve(*kings).stdout.splitlines()[0] == "open"
    assert solve(*kings, "--repetition").stdout.splitlines()[0] == "open, win by repetition"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2/2/2/2/2 w"], "empty"),
        (["dk/ut/2/TU w"], "rank"),
        (["startpos", "--stats"], "not both"),
        (["--threads", "0"], "--threads"),
        (["--repetition"], "--repetition"),
        (["--folder", ""], "--folder"),
        (["--fast"], "--fast"),
    ],
)
def test_a_wrong_call(arguments, cause):
    done = solve(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_a_damaged_file_is_named(tmp_path):
    before = solve(TWO_EACH, "--folder", tmp_path)
    (tmp_path / "2v2.v2.table").write_bytes(b"HENKA")
    after = solve(TWO_EACH, "--folder", tmp_path)
    assert (after.returncode, after.stdout) == (0, before.stdout)
    assert f"{tmp_path / '2v2.v2.table'} has 5 bytes" in after.stderr


def test_a_full_disk_does_no_harm(tmp_path):
    done = solve(
        TWO_EACH, "--folder", tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2)
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert (
        done.stderr.splitlines()[-1] == f"henka: error: cannot write the MORE10 tablebase in {tmp_path}: File too large"
    )
    assert sorted(files_in(tmp_path)) == ["1v1.v2.table", "1v2.v2.table", "2v1.v2.table"]
    assert solve(TWO_EACH, "--folder", tmp_path).returncode == 0


@pytest.mark.heavy
def test_two_builds_at_once(tmp_path):
    command = [HENKA, "solve", "dt/d1/1U/2/1K b", "--folder"]
    folders = [tmp_path / "shared", tmp_path / "shared", tmp_path / "alone"]
    builds = [
        subprocess.Popen([*command, folder], stdout=subprocess.PIPE, stderr=subprocess.PIPE) for folder in folders
    ]
    assert len({build.communicate(timeout=PATIENCE)[0] for build in builds}) == 1
    assert [build.returncode for build in builds] == [0, 0, 0]
    assert files_in(tmp_path / "shared") == files_in(tmp_path / "alone")


def test_a_terminal_gets_a_bar_and_an_interrupt_ends_the_build(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    child = pexpect.spawn(HENKA, ["solve", "--folder", str(tmp_path)], encoding="utf-8", timeout=PATIENCE)
    child.expect(r"Solving MORE10:? \d+%")
    child.sendintr()
    child.expect(pexpect.EOF)
    child.close()
    assert (child.exitstatus, "the same command resumes" in child.before) == (130, True)
    assert "Traceback" not in child.before
    assert all(name.endswith(".table") for name in files_in(tmp_path))
