import json
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.tune.parameters import choose_parameters
from henka.adapters.tune.spsa import DEFAULT_RATE, Parameter, Spsa
from tests.adapters.match.support import DATA, run
from tests.driver import HENKA, PATIENCE

HILL = f"cmd={shlex.join([Path(sys.executable).as_posix(), Path(__file__).with_name('hill.py').as_posix()])}"
DECLARED = {
    "Hash": "spin default 16 min 1 max 64",
    "QSEARCH_FUTILITY": "spin default 160 min 0 max 500",
    "Own": "check",
}


def tune(*words, status=0):
    command = [HENKA, "tune", "--variant", "shogi", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
    return done


@pytest.mark.parametrize("seed", range(3))
def test_it_converges_on_a_known_optimum_through_the_noise_of_games(seed):
    """Each of four values starts five steps off, which costs it 50 Elo. The last has only nine values."""
    optimum = [150, -50, 10, 2]
    parameters = [
        Parameter("a", 100, 0, 400, 10),
        Parameter("b", 0, -200, 200, 10),
        Parameter("c", 35, 0, 100, 5),
        Parameter("d", 7, 0, 8, 1),
    ]

    def elo(values):
        steps = [(value - best) / each.step for value, best, each in zip(values, optimum, parameters, strict=True)]
        return -2 * sum(step**2 for step in steps)

    spsa, dice = Spsa(parameters, 5000, DEFAULT_RATE, seed), random.Random(seed)
    assert elo(spsa.values) == -200
    for pair in range(1, 5001):
        plus, minus = spsa.sides(pair)
        for _ in range(2):
            spsa.learn(pair, 1 if dice.random() < 1 / (1 + 10 ** ((elo(minus) - elo(plus)) / 400)) else -1)
    assert elo(spsa.values) > -12


def test_both_sides_stay_within_the_range():
    spsa = Spsa([Parameter("edge", 10, 0, 10, 4)], 100, DEFAULT_RATE, 0)
    values = [value for pair in range(1, 101) for (value,) in spsa.sides(pair)]
    assert (max(values), min(values) >= 3) == (10, True)


def test_choosing_the_parameters():
    assert choose_parameters([], DECLARED) == [Parameter("QSEARCH_FUTILITY", 160, 0, 500, 22)]
    assert choose_parameters([["hash", "min=24", "max=44"]], DECLARED) == [Parameter("Hash", 24, 24, 44, 1)]
    assert choose_parameters([["*_futility", "start=99", "step=7"]], DECLARED)[0][1:] == (99, 0, 500, 7)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Own"], "no such spin"),
        (["Hash", "max=65"], "max="),
        (["Hash", "start=0"], "start="),
        (["Hash", "by=1"], "by"),
    ],
)
def test_a_wrong_parameter_is_named(words, cause):
    with pytest.raises(UsageError, match=cause):
        choose_parameters([words], DECLARED)


def test_a_real_engine_is_tuned_and_a_killed_run_ends_with_the_same_values(tmp_path):
    words = ["--engine", HILL, "depth=1", "--parameter", "Target", "step=10", "--parameter", "idleknob"]
    words += ["--rate", 0.3, "--games", 12, "--openings", "plies=2"]
    values = json.loads(tune(*words, "--out", tmp_path, "--json").stdout)["values"]
    assert 55 < values["Target"] < 85
    lines = (tmp_path / "games.jsonl").read_text().splitlines(keepends=True)
    assert len({tuple(json.loads(line)["scores"][2:4]) for line in lines}) > 6
    (tmp_path / "games.jsonl").write_text("".join(lines[:9]))
    said = tune("--out", tmp_path).stdout.splitlines()
    assert said[-1] == f"option.Target={round(values['Target'])} option.IdleKnob={round(values['Idle Knob'])}"
    assert "its rate is 0.3, not 0.1" in tune(*words, "--rate", 0.1, "--out", tmp_path, status=2).stderr
    assert "holds a tuning run" in run("--out", tmp_path, status=2).stderr
    (tmp_path / "tune.json").write_text("{")
    assert "tune.json is damaged" in tune("--out", tmp_path, status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the folder's engine is a shell script")
def test_a_released_folder_resumes_to_the_values_that_the_release_found(tmp_path, monkeypatch):
    released = DATA / "release-361f4c3" / "tune"
    journal = shutil.copytree(released, tmp_path / "tune") / "games.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:5]))
    monkeypatch.chdir(DATA / "release-0.1.0")  # for its engine.sh
    monkeypatch.setenv("FAKE_PYTHON", sys.executable)
    monkeypatch.setenv("FAKE_ENGINE", str(Path(__file__).with_name("hill.py")))
    done = tune("--out", journal.parent, "--json")
    assert "Resuming after 5 games" in done.stderr
    assert json.loads(done.stdout)["values"] == json.loads((released / "summary.json").read_bytes())["values"]


def test_a_run_that_could_not_begin_binds_nothing_and_the_next_starts_from_its_options(tmp_path):
    words = ["--rounds", 1, "--openings", "plies=0", "--out", tmp_path]
    assert "HENKA_TUNING=1" in tune("--engine", HILL, "depth=1", *words, status=2).stderr
    tune("--engine", HILL, "depth=1", "option.target=60", "--parameter", "*", *words)
    plan = json.loads((tmp_path / "tune.json").read_bytes())
    assert (plan["games"], [each["start"] for each in plan["parameters"].values()]) == (2, [60, 5])
    assert "Values after 2 games" in tune("--out", tmp_path).stdout


def test_a_pair_that_repeats_moves_no_value():
    """The sides always have 0 and 4, one way round or the other, so there are two different pairs."""
    words = ["--engine", HILL, "depth=1", "--parameter", "Target", "start=2", "max=4", "step=9", "--rate", 0.001]
    done = tune(*words, "--openings", "plies=0", "--games", 400, "--json", status=1)
    figures = json.loads(done.stdout)
    assert (sum(figures["pentanomial"]), figures["games"] < 60) == (2, True)
    assert 2 < figures["values"]["Target"] < 2.2
    assert "Repeated pairs" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [([], "HENKA_TUNING=1"), (["--engine", "--engine"], "one --engine"), (["--sprt", "elo0=0", "elo1=5"], "--sprt")],
)
def test_a_wrong_call(words, cause):
    assert cause in tune(*words, status=2).stderr.splitlines()[-1]
