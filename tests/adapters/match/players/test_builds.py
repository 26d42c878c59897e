"""`git=` and the snapshot of the working build, on a tiny stand-in for Henka that builds in a moment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from henka.adapters.common.errors import CommandError
from henka.adapters.match.cli.command import main
from henka.adapters.match.players import builds
from henka.engine.version import __version__
from tests.adapters.match.support import COMMAND, fake, games, quick, run, start
from tests.adapters.support import wait_until

PROJECT = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "henka"
version = "0"
[tool.setuptools]
packages = ["henka.engine", "henka.protocol", "henka.adapters"]
package-dir = {"henka.engine" = "engine", "henka.protocol" = "protocol", "henka.adapters" = "adapters"}
"""
ENGINE = """
import sys
answers = {"usi": "id name Henka 0\\nusiok", "isready": "readyok", "go": "bestmove MOVE", "bench": "Nodes searched: 42"}
for line in sys.stdin:
    if line == "quit\\n":
        break
    print(answers.get(line.split()[0], ""), flush=True)
"""


def git(repository, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, *words], cwd=repository, text=True).strip()


def commit(repository, move):
    (repository / "adapters" / "cli.py").write_text(ENGINE.replace("MOVE", move))
    git(repository, "add", ".")
    git(repository, "commit", "-m", move)
    return git(repository, "rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    root = tmp_path / "repository"
    for package in ("engine", "protocol", "adapters"):
        (root / package).mkdir(parents=True)
        (root / package / "__init__.py").touch()
    (root / "pyproject.toml").write_text(PROJECT)
    git(root, "init")
    return root


def identities(out):
    return json.loads((out / "match.json").read_text())["engines"]


@pytest.mark.heavy
def test_a_revision_is_built_once_and_stays_fixed(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    old = commit(repository, "resign")
    commit(repository, "win")
    (repository / "adapters" / "cli.py").write_text("unfinished work")
    engines, out = ["--engine", "git=HEAD~1", *fake("fake")], tmp_path / "out"
    assert "Building" in run(*engines, *quick(out), cwd=repository).stderr
    assert git(repository, "status", "--porcelain", "--ignored") == "M adapters/cli.py"
    assert [identities(out)[0][key] for key in ("name", "id_name", "commit", "bench")] == ["HEAD~1", "Henka 0", old, 42]
    assert "Building" not in run(*engines, *quick(tmp_path / "other"), cwd=repository).stderr

    commit(repository, "nonsense")
    shutil.rmtree(tmp_path / "cache")
    run(*engines, *quick(out, 4), cwd=repository)
    assert [game["reason"] for game in games(out)] == ["resignation"] * 4


def test_an_unknown_revision_is_named(repository, tmp_path):
    commit(repository, "resign")
    done = run("--engine", "git=--nope", "--engine", *quick(tmp_path / "out"), cwd=repository, status=2)
    assert "git=--nope: no such revision" in done.stderr


def test_the_working_build_is_played_from_its_snapshot(tmp_path):
    words = ["--variant", "more10", "--engine", "name=new", *fake("fake")]
    run(*words, *quick(tmp_path))
    recorded = identities(tmp_path)[0]
    build = tmp_path / "builds" / recorded["build"]
    bench = subprocess.check_output([*COMMAND[:-1], "bench", "--variant", "more10"], text=True)
    assert f"Nodes searched  : {recorded['bench']}\n" in bench

    assert recorded["id_name"] == f"Henka {__version__} ({recorded['commit'][:7]}{'-dirty' * recorded['dirty']})"

    for bytecode in build.rglob("*.pyc"):
        os.truncate(bytecode, 20)
    run(*words, *quick(tmp_path))

    with (build / "henka" / "engine" / "version.py").open("a") as file:
        file.write('__version__ = "changed"\n')
    greeting = subprocess.check_output([sys.executable, "-I", "-S", build], input="usi\n", text=True)
    assert "changed" in greeting
    assert "missing or was changed" in run(*words, *quick(tmp_path, 4), status=1).stderr


@pytest.mark.parametrize(
    "source", ["engine/core/search/pruning.py", "engine/games/a/core/moves.py", "engine/core/b.h", "setup.py"]
)
def test_a_core_that_is_older_than_its_source_is_found(tmp_path, source):
    for age, name in enumerate(["engine/board.py", "engine/core/_plain.abi3.so", source, "setup.py"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (100 - age, 100 - age))
    assert builds.stale_source(tmp_path) is None
    (tmp_path / source).write_text("edited")
    assert builds.stale_source(tmp_path) == source


def test_a_stale_build_is_reported(monkeypatch, capsys):
    monkeypatch.setattr(builds, "stale_source", lambda _: "engine/core/search/pruning.py")
    assert main(["--engine", *fake("b"), "--each", "depth=1", "--games", "2", "--max-plies", "1"]) == 0
    assert "the build is older than its source (engine/core/search/pruning.py)" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["_plain.cpython-39-x86_64-linux-gnu.so", "_plain.cp39-win_amd64.pyd"])
def test_a_build_for_another_python_is_named(tmp_path, name):
    core = tmp_path / "henka" / "engine" / "core"
    core.mkdir(parents=True)
    (core / name).touch()
    with pytest.raises(CommandError, match=r"'new' was compiled for Python 3\.9 .* this is Python 3"):
        builds.check_python(tmp_path, "new")


def test_what_a_kill_at_the_start_leaves_is_cleared_by_the_next_run(tmp_path, monkeypatch):
    temporary, out = tmp_path / "temporary", tmp_path / "out"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with start("--engine", "--engine", "name=b", *quick(out)) as match:
        wait_until(lambda: any(temporary.glob("*/work/*")))
        match.kill()
    (out / "builds" / ".new-killed" / "build").mkdir(parents=True)
    run(*fake("a"), *fake("b"), *quick(out))
    assert [*temporary.iterdir(), *(out / "builds").iterdir()] == []
