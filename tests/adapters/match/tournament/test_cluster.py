"""Matches on Dask."""

import pytest

from tests.adapters.match.support import fake, games, quick, run, start, summary
from tests.adapters.support import PATIENCE, line_count, survivors, wait_until

pytestmark = pytest.mark.heavy


def test_a_signal_ends_the_workers_engines(cluster, tmp_path):
    pids = tmp_path / "pids"
    engines = [*fake("a", fault="hang", pids=pids), *fake("b", fault="hang", pids=pids)]
    with start(*engines, *quick(tmp_path), "--stall-ms", 600_000, "--scheduler", cluster[0]) as match:
        wait_until(lambda: line_count(pids) == 12)  # six engines with their children: two tried here, four playing
        match.terminate()
        match.communicate(timeout=PATIENCE)
    assert (match.returncode, games(tmp_path)) == (143, [])
    wait_until(lambda: not survivors(pids))


def test_a_worker_killed_in_mid_match_loses_nothing(cluster, tmp_path):
    address, workers = cluster
    pids, log = tmp_path / "pids", tmp_path / "log"
    words = ["--variant", "more10", "--engine", "name=henka", *fake("fake", pids=pids, delay=0.02)]
    with start(*words, *quick(tmp_path, 10), "--scheduler", address, "--log", log) as match:
        wait_until(lambda: line_count(tmp_path / "games.jsonl") >= 3)
        workers[0].kill()
        assert line_count(tmp_path / "games.jsonl") < 10
        _, errors = match.communicate(timeout=PATIENCE)
    assert match.returncode == 0, errors
    assert [game["game"] for game in games(tmp_path)] == list(range(1, 11))
    assert [engine["forfeits"] for engine in summary(tmp_path)["engines"]] == [0, 0]
    assert "game 10 henka > bestmove" in log.read_text()
    wait_until(lambda: not survivors(pids))


def test_a_bad_address_is_named(tmp_path):
    pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    done = run(*fake("a"), *fake("b"), *quick(tmp_path), "--scheduler", "nonsense://127.0.0.1:1", status=1)
    assert "cannot reach a scheduler at nonsense://127.0.0.1:1" in done.stderr
