"""`--pgnout`, `--epdout` and `--log`."""

import shutil

import pytest

from henka.engine import Board
from tests.adapters.match.support import FAKE, fake, games, quick, run

ENGINES = ["--variant", "more10", *fake("a"), *fake("b")]
EARLIER = b'[Event "caf\xe9"]\n[Round "1"]\n\n1. e4 1-0\n\n'


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = tmp_path_factory.mktemp("played")
    run(*ENGINES, *quick("out", 6), "--pgnout", "all.pgn", "--epdout", "all.epd", cwd=home)
    return home


def without_games(pgn, *numbers):
    return b"".join(
        b"[Event " + game for number, game in enumerate(pgn.split(b"[Event ")) if number not in (0, *numbers)
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda pgn: pgn,
        lambda pgn: without_games(pgn, 6),
        lambda pgn: without_games(pgn, 3, 5),
        lambda pgn: pgn[:-25],
        lambda pgn: without_games(pgn, 6) + b"[Eve",
        lambda pgn: b"",
    ],
    ids=["whole", "last", "several", "torn", "torn at once", "all"],
)
def test_after_a_kill_each_file_has_every_game_once(played, tmp_path, damage):
    home = shutil.copytree(played, tmp_path / "copy")
    pgn, epd = home / "all.pgn", home / "all.epd"
    pgn.write_bytes(EARLIER + damage(pgn.read_bytes()))
    epd.write_text("".join(epd.read_text().splitlines(True)[:-1]))
    run(*ENGINES, *quick("out", 8), "--pgnout", "all.pgn", "--epdout", "all.epd", cwd=home)
    own = (home / "out" / "games.pgn").read_bytes()
    assert sorted(pgn.read_bytes().split(b"[Event ")) == sorted((EARLIER + own).split(b"[Event "))
    for game, line in zip(games(home / "out"), epd.read_text().splitlines(), strict=True):
        board = Board("more10", game["start"])
        for move in game["moves"]:
            board.push(move)
        assert line == board.fen()


def test_a_file_that_is_named_later_gets_the_games_from_then_on(played, tmp_path):
    out, pgn = shutil.copytree(played / "out", tmp_path / "out"), tmp_path / "later.pgn"
    for total in (8, 10):
        run(*ENGINES, *quick(out, total), "--pgnout", pgn)
        assert pgn.read_text().count("[Event ") == total - 6


def test_append_false_empties_a_file_only_for_a_new_match_that_starts(tmp_path):
    pgn = tmp_path / "all.pgn"
    pgn.write_text("[Event earlier]")
    words = ["-pgnout", f"file={pgn}", "append=false", "--variant", "more10", *fake("a")]
    run(*words, *fake("b", fault="no-start"), *quick(tmp_path / "out"), status=1)
    assert pgn.read_text() == "[Event earlier]"
    for total in (2, 4):
        run(*words, *fake("b"), *quick(tmp_path / "out", total))
        assert pgn.read_text().count("[Event ") == total


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--pgnout out/games.jsonl append=false", "files of the match in"),
        ("--log out/games.pgn", "files of the match in"),
        ("--epdout new/summary.json", "the match's own files"),
        ("--each option.DebugLog=new/games.jsonl", "the match's own files"),
        ("--epdout all.epd append=false --openings all.epd plies=0", "files to read"),
        ("--log all.pgn append=false --each option.BookFile=all.pgn", "files to read"),
        ("--log engine.py --engine cmd=./engine.py", "files to read"),
        ("--log all.pgn --pgnout ./all.pgn", "both name"),
    ],
)
def test_no_input_and_no_file_of_a_match_is_written(played, tmp_path, words, cause):
    home = shutil.copytree(played, tmp_path / "copy")
    shutil.copy(FAKE, home / "engine.py")
    (home / "all.epd").write_text("startpos\n")
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    assert cause in run(*ENGINES, *quick("new"), *words.split(), cwd=home, status=2).stderr
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before
