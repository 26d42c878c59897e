import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from henka.adapters.cli import _COMMANDS
from henka.engine import VARIANTS, Board
from tests.driver import HENKA, PATIENCE

CHECKOUT = Path(__file__).parents[2]


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_launcher_picks_its_game(variant):
    for command in (
        [f"{HENKA}-{variant}"],
        [HENKA, f"--variant={variant}"],
        [sys.executable, CHECKOUT / "engine.py", "--variant", variant],
    ):
        assert f"Fen: {Board(variant).fen()}" in run(*command, text="d").stdout


def test_the_launcher_without_a_build_names_the_command_to_run(tmp_path):
    shutil.copy(CHECKOUT / "engine.py", tmp_path)
    done = run(sys.executable, "-S", tmp_path / "engine.py")
    assert (done.returncode, done.stderr) == (1, f"henka is not built yet. Run: make -C {tmp_path} build\n")


@pytest.mark.parametrize("command", [[], *([name] for name in _COMMANDS)])
def test_every_command_has_help_with_an_example(command):
    done = run(HENKA, *command, "--help")
    assert (done.returncode, "example:" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--variant chess", "chess"),
        ("--variant", "expected one"),
        ("dance", "dance"),
        ("bench --depth 0", "--depth"),
        ("--nope", "--nope"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(arguments, cause):
    done = run(HENKA, *arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    "command",
    ["match", "train", "train selfplay", "book make", "connect", "convert - --to kif", "analyse -"],
)
def test_an_empty_out_as_from_an_unset_variable_is_not_the_current_folder(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(HENKA, *command.split(), "--out", "")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "--out is empty" in done.stderr


@pytest.mark.parametrize("command", ["play", "connect 127.0.0.1 --user me --log"])
def test_another_empty_path_is_refused_too(command):
    done = run(HENKA, *command.split(), "")
    assert done.returncode == 2
    assert "is empty" in done.stderr


def test_bench_is_the_same_by_every_route():
    routes = [
        [HENKA, "bench", "--variant", "more10"],
        [HENKA, "--variant", "more10", "bench"],
        [f"{HENKA}-more10", "bench"],
    ]
    signatures = {run(*route, "--depth", "5").stdout.splitlines()[-2] for route in routes}
    assert signatures == {run(f"{HENKA}-more10", text="bench depth 5").stdout.splitlines()[-2]}
