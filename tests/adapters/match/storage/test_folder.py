"""Resuming, and reading a match folder."""

import json
import os
import re
import shutil
import sys

import pytest

from henka.adapters.common.errors import CommandError
from henka.adapters.match.storage.reader import load_match
from tests.adapters.match.support import FAKE, fake, games, quick, run, start, summary
from tests.adapters.support import line_count, wait_until

# Under a limit on file size, Python would leave cut-off .pyc files in the checkout.
NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}
ENGINES = [*fake("a", resign=0.2, score="cp 7"), *fake("b", resign=0.5), "--sprt", "elo0=0", "elo1=5"]
ENGINES += ["--variant", "more10"]  # whose openings are the quickest to draw


def essentials(out):
    return [[game[key] for key in ("game", "first", "start", "moves", "result")] for game in games(out)]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    out = tmp_path_factory.mktemp("reference")
    run(*ENGINES, *quick(out, 40))
    return out


@pytest.fixture
def out(reference, tmp_path):
    return shutil.copytree(reference, tmp_path / "copy")


def assert_complete(out, reference):
    assert essentials(out) == essentials(reference)
    assert summary(out)["pentanomial"] == summary(reference)["pentanomial"]
    assert (out / "games.pgn").read_text().count("[Event ") == summary(out)["games"] == 40


def test_a_larger_total_extends(tmp_path, reference):
    run(*ENGINES, *quick(tmp_path, 4))
    before = (tmp_path / "games.jsonl").read_bytes()
    run(*ENGINES, *quick(tmp_path, 40), "--concurrency", 3)
    assert (tmp_path / "games.jsonl").read_bytes().startswith(before)
    assert_complete(tmp_path, reference)


def test_a_finished_match_is_left_alone(out, reference):
    assert "of 40 games" in run(*ENGINES, *quick(out, 10)).stdout
    for name in ("games.jsonl", "games.pgn", "match.json"):
        assert (out / name).read_bytes() == (reference / name).read_bytes()


def test_kills_lose_and_double_nothing(tmp_path, reference):
    words = [*ENGINES, *quick(tmp_path, 40), "--concurrency", 2]
    for reached in (1, 15):
        with start(*words) as match:
            wait_until(lambda reached=reached: line_count(tmp_path / "games.jsonl") >= reached)
            match.kill()
    run(*words)
    assert_complete(tmp_path, reference)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-30],
        lambda text: text[:-1],
        lambda text: text + b"\0" * 50 + b"\n",
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n")[:-30],
        lambda text: b"".join(line for number, line in enumerate(text.splitlines(True)) if number not in (2, 9, 10)),
    ],
    ids=["torn", "no newline", "zeros", "resaved", "gaps"],
)
def test_what_is_missing_is_played_again(out, reference, damage):
    journal = out / "games.jsonl"
    journal.write_bytes(damage(journal.read_bytes()))
    (out / "games.pgn").write_bytes((out / "games.pgn").read_bytes()[:-20])
    run(*ENGINES, *quick(out, 40))
    assert sorted(game.game for game in load_match(out).games) == list(range(1, 41))
    assert summary(out)["pentanomial"] == summary(reference)["pentanomial"]
    assert (out / "games.pgn").read_text().count("[Event ") == 40


needs_limits = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit the size of files")


def limit_file_size():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))


@needs_limits
def test_a_disk_too_full_for_the_build_is_one_line(tmp_path):
    stopped = run(*quick(tmp_path), status=1, preexec_fn=limit_file_size, env=NO_BYTECODE | os.environ)
    assert re.fullmatch("henka match: cannot copy a build into .*: File too large\n", stopped.stderr)


@needs_limits
def test_a_full_disk_stops_the_match_and_loses_nothing(tmp_path, reference):
    stopped = run(*ENGINES, *quick(tmp_path, 40), status=1, preexec_fn=limit_file_size, env=NO_BYTECODE | os.environ)
    assert "cannot write" in stopped.stderr
    assert 0 < len(games(tmp_path)) < 40
    run(*ENGINES, *quick(tmp_path, 40))
    assert_complete(tmp_path, reference)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--seed", "1"], "seed is 0, not 1"),
        (["--variant", "shogi"], "variant"),
        (["--each", "option.Hash=4"], "engines.1.options.Hash"),
        (["--entering-king", "CSARule24"], "entering_king"),
        (["--each", "ponder=on"], "engines.1.ponder"),
        (["--each", "depth=2"], "limit.depth is 1, not 2"),
    ],
)
def test_other_settings_are_refused(out, reference, words, cause):
    assert cause in run(*ENGINES, *quick(out, 50), *words, status=2).stderr
    assert essentials(out) == essentials(reference)


def test_another_program_is_refused(tmp_path):
    script = tmp_path / "engine.py"
    shutil.copy(FAKE, script)
    engines = [word.replace(str(FAKE), str(script)) for word in ENGINES]
    run(*engines, *quick(tmp_path / "out"))
    script.write_text(script.read_text() + "# rebuilt\n")
    assert "not the build that began" in run(*engines, *quick(tmp_path / "out", 4), status=2).stderr


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "games.pgn").write_text("mine")
    assert "no match.json" in run(*ENGINES, *quick(tmp_path), status=2).stderr
    assert (tmp_path / "games.pgn").read_text() == "mine"


def test_two_runs_cannot_share_a_folder(tmp_path):
    words = [*fake("a", fault="hang"), *fake("b"), *quick(tmp_path)]
    with start(*words) as match:
        try:
            wait_until((tmp_path / "summary.json").exists)
            assert "in use" in run(*words, status=2).stderr
            assert load_match(tmp_path).running
        finally:
            match.terminate()
    assert not load_match(tmp_path).running


def test_reading_passes_over_a_torn_line_and_writes_nothing(out):
    journal = out / "games.jsonl"
    expected, torn = games(out)[6], journal.read_bytes() + b'{"game":41,"fir'
    journal.write_bytes(torn)
    match = load_match(out)
    assert match.record(7).to_json() == expected
    assert match.standings.summary()["llr"] == summary(out)["llr"]
    history = match.history(points=4)
    assert [milestone.games for milestone in history] == [10, 20, 30, 40]
    assert (history[-1].rating.elo, history[-1].llr) == (summary(out)["elo"], summary(out)["llr"])
    assert journal.read_bytes() == torn


@pytest.mark.parametrize("line", ["{oops", "[]", '{"game": 99}', None])
def test_damage_in_the_middle_is_named(out, line):
    lines = (out / "games.jsonl").read_text().splitlines()
    lines[4] = line or lines[0]
    (out / "games.jsonl").write_text("\n".join(lines))
    with pytest.raises(CommandError, match="line 5"):
        load_match(out)


def test_a_journal_with_cr_line_ends_is_not_taken_for_one_torn_line(out):
    journal = out / "games.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b"\n", b"\r"))
    with pytest.raises(CommandError, match="CR alone"):
        load_match(out)


def test_a_newer_format_is_refused(out):
    manifest = json.loads((out / "match.json").read_text())
    (out / "match.json").write_text(json.dumps(manifest | {"format": 4}))
    with pytest.raises(CommandError, match="newer Henka"):
        load_match(out)


def test_reading_again_takes_up_where_it_left_off(out):
    journal = out / "games.jsonl"
    whole, expected, match = journal.read_bytes(), load_match(out), None
    ninth_end = sum(map(len, whole.splitlines(True)[:9]))
    for length, count in ((0, 0), (ninth_end - 1, 9), (ninth_end + 5, 9), (len(whole), 40), (ninth_end, 9)):
        journal.write_bytes(whole[:length])
        match = load_match(out, match)
        assert match.games == expected.games[:count]
        assert match.standings.summary() == load_match(out).standings.summary()
    assert match.games[0].moves.plies == len(match.record(1).moves)
