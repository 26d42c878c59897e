"""What the releases left behind keeps working: their match folders, and the first one's commit as an opponent.

Each wrote its folder with its `FLAGS` and `--games 4`. Both engines in it hand over to the fake engine, since a
real build is megabytes and fits one platform.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from henka.adapters.match.players.builds import PLATFORM
from henka.adapters.match.storage.reader import load_match
from tests.adapters.match.support import DATA, FAKE, games, run, summary

RELEASE = DATA / "release-0.1.0"
RELEASED_COMMIT = "1f7ed2e"
FLAGS = (
    "--variant bario --engine name=built git=HEAD --engine name=program cmd=./engine.sh proto=uci option.Hash=4 "
    "--each tc=600+1 --max-plies 6 --resign movecount=3 score=600 --sprt elo0=0 elo1=5"
)
SECOND_FOLDER = DATA / "release-361f4c3" / "match"
SECOND_FLAGS = (
    "--variant shogi -engine name=built nodes=200 -engine name=program cmd=./engine.sh proto=uci option.Nope=4 "
    "-each nodes=100 -maxmoves 3 --sprt elo0=0 elo1=5"
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX system")


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(RELEASE / "match", tmp_path / "match")


def resume(out, total, *words, status=0, flags=FLAGS):
    environment = os.environ | {"FAKE_PYTHON": sys.executable, "FAKE_ENGINE": str(FAKE)}
    return run(*flags.split(), "--games", total, "--out", out, *words, status=status, cwd=RELEASE, env=environment)


@pytest.mark.parametrize(
    ("folder", "pentanomial"), [(RELEASE / "match", [0, 2, 0, 0, 0]), (SECOND_FOLDER, [0, 1, 1, 0, 0])]
)
def test_its_folder_is_read_whole(folder, pentanomial):
    match, recorded = load_match(folder), summary(folder)
    assert not match.running
    assert not (folder / ".lock").exists()
    for game in games(folder):
        assert game.items() <= match.record(game["game"]).to_json().items()
    figures = match.standings.summary()
    assert (figures["games"], figures["pentanomial"]) == (4, pentanomial)
    assert (figures["elo"], figures["llr"]) == pytest.approx((recorded["elo"], recorded["llr"]))


@posix_only
def test_its_match_is_resumed_and_extended(out):
    journal, pgn = out / "games.jsonl", (out / "games.pgn").read_bytes()
    before = games(out)
    kept = b"".join(journal.read_bytes().splitlines(True)[:3])
    journal.write_bytes(kept)
    assert "Resuming after 3 games" in resume(out, 6).stderr
    after = games(out)
    assert journal.read_bytes().startswith(kept)
    assert [game["game"] for game in after] == [1, 2, 3, 4, 5, 6]
    assert (after[3]["start"], after[3]["moves"]) == (before[3]["start"], before[3]["moves"])
    assert (out / "games.pgn").read_bytes().startswith(pgn[: pgn.rindex(b"[Event ")])


@posix_only
def test_its_match_keeps_its_clocks_its_openings_and_its_format(out):
    stored, manifest = (out / "openings.jsonl").read_bytes(), (out / "match.json").read_bytes()
    (out / "games.jsonl").write_bytes(b"")
    resume(out, 6, "--log", out / "log")
    assert "built < go btime 600000 wtime 600000 binc 1000 winc 1000" in (out / "log").read_text()
    assert [game["start"] for game in games(out)[:4]] == [game["start"] for game in games(RELEASE / "match")]
    assert (out / "openings.jsonl").read_bytes().startswith(stored)
    assert ((out / "match.json").read_bytes(), summary(out)["format"]) == (manifest, 1)
    assert "entering_king" in resume(out, 8, "--entering-king", "CSARule24", status=2).stderr


@posix_only
def test_its_folder_supplies_the_settings(out):
    assert "LLR" in resume(out, 6, flags="").stdout
    assert len(games(out)) == 6


@pytest.mark.skipif(PLATFORM != "linux-x86_64", reason="the folder's build says that it is for Linux on x86-64")
@pytest.mark.parametrize("flags", [SECOND_FLAGS, ""], ids=["the same command", "alone"])
def test_a_match_of_the_second_release_goes_on_as_it_ran(tmp_path, flags):
    """It has a refused option, a conflict with `-each`, and random openings as positions."""
    out = shutil.copytree(SECOND_FOLDER, tmp_path / "match")
    journal, before = out / "games.jsonl", games(out)
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(True)[:3]))
    assert "declares no option 'Nope'" in resume(out, 6, flags=flags).stdout.splitlines()[0]
    after = games(out)
    assert [(game["start"], game["moves"]) for game in after[:4]] == [(game["start"], game["moves"]) for game in before]
    assert [game["opening_plies"] for game in after] == [0] * 6
    assert (out / "match.json").read_bytes() == (SECOND_FOLDER / "match.json").read_bytes()
    assert summary(out)["format"] == 2


@posix_only
def test_its_lock_keeps_a_run_out(out):
    import fcntl

    with (out / ".lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # as the release does
        assert load_match(out).running
        assert "in use" in resume(out, 6, status=2).stderr
    assert not load_match(out).running


@pytest.mark.heavy
@posix_only
def test_its_commit_is_built_and_played(tmp_path):
    checkout = Path(__file__).parents[3]
    probe = ["git", "-C", checkout, "cat-file", "-e", RELEASED_COMMIT]
    if not shutil.which("git") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("this checkout lacks the release's commit")
    engines = ["--engine", "name=new", "--engine", "name=released", f"git={RELEASED_COMMIT}"]
    words = ["--each", "nodes=300", "--games", 2, "--max-plies", 20, "--out", tmp_path]
    run(*engines, *words, cwd=checkout, timeout=1200)
    released = json.loads((tmp_path / "match.json").read_bytes())["engines"][1]
    assert (released["id_name"], released["commit"][:7]) == ("Henka 0.1.0", RELEASED_COMMIT)
    assert (summary(tmp_path)["games"], [engine["forfeits"] for engine in summary(tmp_path)["engines"]]) == (2, [0, 0])
