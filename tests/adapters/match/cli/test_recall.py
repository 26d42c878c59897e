"""`--out DIR` alone, and what may change on resuming."""

import json
import shutil

import pytest

from henka.adapters.match.storage.reader import load_match
from tests.adapters.match.support import fake, games, run, summary

SPRT = ["--sprt", "elo0=0", "elo1=5"]
ENGINES = ["--variant", "more10", *fake("a"), *fake("b"), "--each", "depth=1", "--max-plies", 6]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("played")
    run(*ENGINES, *SPRT, "--games", 4, "--out", out)
    return out


@pytest.fixture
def out(played, tmp_path):
    return shutil.copytree(played, tmp_path / "out")


def test_every_setting_is_recalled_from_any_working_folder(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "book").write_text("".join(f"startpos moves {file}g{file}f 3c3d\n" for file in range(1, 10)))
    (home / "net.nnue").write_text("weights")
    words = [*fake("a", "option.EvalFile=net.nnue", declare="name EvalFile type string"), *fake("b", "proto=uci")]
    words += [*fake("c", "restart=on"), "--each", "tc=600+1", "--variant", "shogi", "-maxmoves", 2, "--seed", -3]
    words += ["--tournament", "gauntlet", "--openings", "file=book", "plies=1", "order=random", "start=2"]
    words += ["--resign", "score=900", "twosided=true", "--draw", "movenumber=50", "--event=-x y"]
    run(*words, "--games", 8, "--out", "whole", cwd=home)
    run(*words, "--games", 4, "--out", "out", "--pgnout", "all.pgn", cwd=home)
    journal = home / "out" / "games.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(True)[:3]))
    (home / "all.pgn").write_text("")
    run("--out", "home/out", cwd=tmp_path)
    assert len(games(home / "out")) == 4
    run("--out", "home/out", "--games", 8, cwd=tmp_path)
    assert [game["moves"] for game in games(home / "out")] == [game["moves"] for game in games(home / "whole")]
    assert {len(game["moves"]) for game in games(home / "out")} == {5}
    assert (home / "all.pgn").read_text().count('[Event "-x y"]') == 8


@pytest.mark.parametrize("words", [["--seed", 1], ["--variant", "shogi"], ["--timemargin", 5], ["-maxmoves", 3]])
def test_a_flag_that_decides_games_may_not_differ(out, words):
    assert "other settings" in run("--out", out, *words, status=2).stderr


@pytest.mark.parametrize(
    ("words", "said", "elo1"),
    [
        (["--sprt", "elo0=0", "elo1=9"], "changed after 4 games, from elo0=0 elo1=5 ", 9),
        ([*ENGINES, "--sprt", "elo0=0", "elo1=9"], "changed after 4 games", 9),
        (["--no-sprt"], "dropped after 4 games", None),
        (ENGINES, "dropped after 4 games", None),
    ],
)
def test_the_sprt_may_change_and_the_report_says_so_from_then_on(out, played, words, said, elo1):
    for again in ([*words, "--games", 6], []):
        assert said in run("--out", out, *again).stdout.splitlines()[0]
        assert (summary(out)["games"], summary(out).get("sprt", {}).get("elo1")) == (6, elo1)
    assert load_match(out).standings.summary().get("llr") == summary(out).get("llr")
    assert (out / "match.json").read_bytes() == (played / "match.json").read_bytes()


@pytest.mark.parametrize(("name", "damage"), [("match.json", {"settings": {}}), ("latest-run.json", {"flags": 3})])
def test_a_damaged_file_is_named(out, name, damage):
    (out / name).write_text(json.dumps(json.loads((out / name).read_text()) | damage))
    assert f"{name} is damaged" in run("--out", out, status=1).stderr
