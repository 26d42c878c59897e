import shutil
import subprocess
import sys

import pytest

from henka.engine.network import shipped_path
from henka.engine.training.game_file import GameReader
from tests.adapters.support import PATIENCE, wait_until
from tests.adapters.train.support import QUICK, games_in, has_games, run, start
from tests.cases import DATA
from tests.driver import HENKA


def self_play(out, positions=24_000):
    return ["selfplay", *QUICK, "--positions", positions, "--out", out]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("self-play") / "games.bin"
    run(*self_play(out), "--concurrency", 1)
    assert len(games_in(out)) > 3
    return games_in(out)


def test_a_run_that_was_killed_in_mid_write_resumes_to_the_same_games(tmp_path, undisturbed):
    out = tmp_path / "games.bin"
    with start(*self_play(out, 10**9), "--concurrency", 1) as process:
        wait_until(lambda: has_games(out))
        process.kill()
    out.write_bytes(out.read_bytes()[:-5])
    run(*self_play(out), "--concurrency", 3)
    assert games_in(out)[: len(undisturbed)] == undisturbed


def test_a_second_run_is_kept_out_and_a_signal_ends_the_first(tmp_path):
    out = tmp_path / "games.bin"
    with start(*self_play(out, 10**9), "--concurrency", 1) as process:
        try:
            wait_until(out.exists)
            assert "is in use by another henka train" in run(*self_play(out), status=2)[1]
        finally:
            process.terminate()
        _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 143
    assert "stopped by SIGTERM; the same command resumes" in errors


@pytest.mark.heavy
def test_a_cluster_plays_the_same_games_though_a_worker_dies(tmp_path, cluster, undisturbed):
    address, workers = cluster
    out = tmp_path / "games.bin"
    with start(*self_play(out), "--scheduler", address) as process:
        wait_until(lambda: has_games(out))
        workers[0].kill()
        _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    assert games_in(out) == undisturbed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--seed", 7], "holds other games (its seed is 0, not 7)"),
        (["--eval", shipped_path("shogi")], "holds other games (its evaluation is handwritten"),
        (["--eval", shipped_path("bario")], "bario.nnue is a network for bario, not shogi"),
        (["--eval", "absent.nnue"], "cannot read the network absent.nnue"),
        (["--variant", "more10"], "invalid choice: 'more10'"),
        (["--nodes", "many"], "--nodes"),
    ],
)
def test_a_bad_request_is_named_and_loses_nothing(tmp_path, words, message):
    out = tmp_path / "games.bin"
    run(*self_play(out, 1), "--concurrency", 1)
    before = out.read_bytes()
    assert message in run(*self_play(out), *words, status=2)[1]
    assert out.read_bytes() == before


def test_a_file_of_format_1_is_extended_with_its_own_settings(tmp_path):
    out = shutil.copy(DATA / "release-0.1.0" / "games-format-1.bin", tmp_path / "games.bin")
    before = games_in(out)
    run("selfplay", "--eval", "handwritten", "--positions", 1000, "--out", out)
    assert games_in(out)[:-1] == before
    assert (GameReader(out).version, GameReader(out).config.nodes) == (2, 100)


def test_a_file_that_holds_no_games_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "notes is not a file of Henka's self-play games" in run(*self_play(tmp_path / "notes"), status=2)[1]
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_too_little_memory_for_the_threads_is_one_line(tmp_path):
    command = ["sh", "-c", 'ulimit -v 600000; exec "$@"', "sh", HENKA, "train", *self_play(tmp_path / "games.bin")]
    done = subprocess.run([*map(str, command), "--concurrency", "2000"], capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr
    assert b"lower --concurrency" in done.stderr
