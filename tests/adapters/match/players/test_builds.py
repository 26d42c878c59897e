"""`git=` and the snapshot of the working build, on a tiny stand-in for Henka that builds in a moment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.adapters.match.support import COMMAND, fake, games, quick, run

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

    for bytecode in build.rglob("*.pyc"):
        os.truncate(bytecode, 20)
    run(*words, *quick(tmp_path))

    (build / "henka" / "engine" / "version.py").write_text('__version__ = "changed"\n')
    greeting = subprocess.check_output([sys.executable, "-I", "-S", build], input="usi\n", text=True)
    assert "changed" in greeting
    assert "missing or was changed" in run(*words, *quick(tmp_path, 4), status=1).stderr
