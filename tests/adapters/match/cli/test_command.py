"""Whole matches through the command line."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pexpect
import pytest

from henka.engine import VARIANTS, Board
from tests.adapters.match.support import COMMAND, after_opening, fake, games, quick, run, start, summary
from tests.adapters.support import PATIENCE, line_count, survivors, wait_until

FAIRY_STOCKFISH = shutil.which("fairy-stockfish", path=f"{os.environ['PATH']}:/usr/games")


@pytest.mark.parametrize("variant", VARIANTS)
def test_henka_plays_itself_in_both_dialects(variant, tmp_path):
    engines = ["--engine", "name=usi", "--engine", "name=uci", "proto=uci", "--each", "nodes=300"]
    done = run("--variant", variant, *engines, "--games", 4, "--out", tmp_path)
    played = games(tmp_path)
    assert [game["first"] for game in played] == ["usi", "uci"] * 2
    openings = [after_opening(game).sfen() for game in played]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    assert {game["start"] for game in played} == {Board(variant).sfen()}
    for game in played:
        board = Board(variant, game["start"])
        for move in game["moves"]:
            board.push(move)
        if outcome := board.outcome():
            assert (outcome.result(), outcome.reason) == (game["result"], game["reason"])
        else:
            assert game["reason"] in ("max-plies", "declaration")
        assert len(game["scores"]) == len(game["times"]) == len(game["nodes"]) == len(game["moves"]) > 0
    figures = summary(tmp_path)
    assert figures["wins"] + figures["losses"] + figures["draws"] == figures["games"] == 4
    assert f"+{figures['wins']} -{figures['losses']} ={figures['draws']}" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert "warning" not in done.stderr


@pytest.mark.heavy
@pytest.mark.skipif(not FAIRY_STOCKFISH, reason="Fairy-Stockfish is not installed")
def test_fairy_stockfish_over_both_protocols(tmp_path):
    cshogi = pytest.importorskip("cshogi")
    engines = ["--engine", "name=usi", "--engine", "name=uci", "proto=uci", "--each", f"cmd={FAIRY_STOCKFISH}"]
    # A drawn opening would change with the network, and some lead to a game without a promotion or a drop.
    opening, out = tmp_path / "opening.txt", tmp_path / "match"
    opening.write_text("startpos moves 7g7f 3c3d\n")
    run("--variant", "shogi", *engines, "nodes=300", "--openings", f"file={opening}", "--games", 2, "--out", out)
    assert len(games(out)) == 2
    for game in games(out):
        board = cshogi.Board(game["start"])
        for move in game["moves"]:
            assert move in map(cshogi.move_to_usi, board.legal_moves)
            board.push_usi(move)
        assert game["reason"] in ("checkmate", "repetition", "max-plies")
        assert board.is_game_over() == (game["reason"] == "checkmate")
        assert all(any(sign in move for move in game["moves"]) for sign in "+*")


@pytest.mark.parametrize(
    ("engine", "status", "words"),
    [
        (fake("bad", fault="no-start"), 1, ["'bad' cannot start", "status 1", "loading the network", "out of luck"]),
        (fake("bad", declare="name UCI_Variant type combo var chess"), 1, ["does not offer bario"]),
        (["--engine", "cmd=sleep 600", "--startup-ms", "50"], 1, ["sent no usiok", "printed nothing"]),
        (["--engine", "cmd=no-such-engine"], 2, ["'no-such-engine' was not found"]),
    ],
)
def test_an_engine_that_cannot_start_stops_the_match(tmp_path, engine, status, words):
    done = run(*engine, *fake("good"), *quick(tmp_path), status=status)
    assert all(word in done.stderr for word in words), done.stderr
    assert not (tmp_path / "match.json").exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_signal(tmp_path, ending):
    pids, log = tmp_path / "pids", tmp_path / "log"
    engines = [*fake("a", fault="hang", pids=pids), *fake("b", fault="hang", pids=pids)]
    with start(*engines, *quick(tmp_path), "--concurrency", 2, "--log", log) as match:
        wait_until(lambda: line_count(log) and log.read_text().count("< go") == 2)
        match.send_signal(ending)
        _, errors = match.communicate(timeout=PATIENCE)
    wait_until(lambda: not survivors(pids))
    assert games(tmp_path) == []
    if ending != signal.SIGKILL:
        assert (match.returncode, summary(tmp_path)["status"]) == (128 + ending, "stopped")
        assert "the same command resumes" in errors


def test_an_engine_that_the_same_signal_ends_has_not_lost(tmp_path):
    assert run(*fake("a", fault="shutdown"), *fake("b"), *quick(tmp_path), status=128 + signal.SIGTERM).stdout == ""
    assert games(tmp_path) == []


def test_a_game_under_way_during_a_suspension_is_played_again(tmp_path):
    log, hung, pids = tmp_path / "log", tmp_path / "hung", tmp_path / "pids"
    engines = [*fake("a", fault="hang", once=hung, pids=pids), *fake("b")]
    with start(*engines, *quick(tmp_path), "--log", log) as match:
        wait_until(hung.exists)
        match.send_signal(signal.SIGSTOP)
        # A crash stands in for the loss on time that a long pause would bring.
        os.kill(int(pids.read_text().split()[-2]), signal.SIGKILL)
        match.send_signal(signal.SIGCONT)
        match.communicate(timeout=PATIENCE)
    assert [game["reason"] for game in games(tmp_path)] == ["max-plies"] * 2
    assert log.read_text().count("game 1 a < usinewgame") == 2


def test_forfeits_the_log_and_no_process_left(tmp_path):
    pids, log = tmp_path / "pids", tmp_path / "log"
    done = run(*fake("good", pids=pids), *fake("bad", fault="exit", pids=pids), *quick(tmp_path), "--log", log)
    assert re.match("Forfeits of bad: 2 crash.*`henka check`", done.stdout)
    figures = summary(tmp_path)
    assert (figures["wins"], figures["elo"], figures["pentanomial"]) == (2, None, [0, 0, 0, 0, 1])
    assert [engine["forfeits"] for engine in figures["engines"]] == [0, 2]
    assert re.search(r"^\d{4}-\d\d-\d\dT[\d:.]+Z game 2 bad ! out of luck$", log.read_text(), re.MULTILINE)
    wait_until(lambda: not survivors(pids))


@pytest.mark.parametrize(("resigns", "verdict"), [((0, 1), "H1"), ((1, 0), "H0")])
def test_an_sprt_stops_on_whole_pairs_and_stays_stopped(tmp_path, resigns, verdict):
    engines = [*fake("a", resign=resigns[0]), *fake("b", resign=resigns[1])]
    words = [*engines, *quick(tmp_path, 1000), "--variant", "more10", "--sprt", "elo0=0", "elo1=50", "--concurrency", 3]
    assert f"{verdict} accepted" in run(*words).stdout
    figures = summary(tmp_path)
    assert abs(figures["llr"]) > 2.944
    assert figures["games"] == 2 * sum(figures["pentanomial"]) < 100
    run(*words)
    assert len(games(tmp_path)) == figures["games"]


@pytest.mark.parametrize(("kind", "played"), [("round-robin", [8, 8, 8]), ("gauntlet", [12, 6, 6])])
def test_tournaments(tmp_path, kind, played):
    engines = [*fake("weak", resign=1), *fake("a"), *fake("b")]
    table = run(*engines, *quick(tmp_path, 12), "--tournament", kind).stdout.splitlines()
    figures = summary(tmp_path)
    assert [engine["games"] for engine in figures["engines"]] == played
    assert figures["crosstable"]["a"]["weak"]["wins"] == played[0] // 2
    assert table[3].split()[:2] == ["3", "weak"]
    assert table[3].count(f"+0 -{played[0] // 2} =0") == 2


def test_pgn_keeps_names_as_text(tmp_path):
    name, book, extra = 'x"]\n[Event "\\ \x1b[31m', tmp_path / "book", tmp_path / "extra.pgn"
    book.write_text("startpos moves 7g7f\n")
    engines = [*fake(name, score="cp 25", script="7g7f,3c3d,8h2b+"), *fake("b", say="3c3d}")]
    words = ["--variant", "shogi", "--each", "tc=600+1", "--openings", f"file={book}", "--pgnout", extra]
    done = run(*engines, *words, "--games", 2, "--out", tmp_path)
    assert "\x1b" not in done.stdout + done.stderr
    assert games(tmp_path)[0]["first"] == name
    text = (tmp_path / "games.pgn").read_text()
    assert text == extra.read_text()
    header, movetext = text.split("\n\n")[2:4]
    tags = dict(re.fullmatch(r'\[(\w+) "((?:[^"\\]|\\["\\])*)"\]', line).groups() for line in header.split("\n"))
    assert tags["Black"] == r"x\"]\\n[Event \"\\ \\x1b[31m"
    assert [tags[key] for key in ("Variant", "FEN", "TimeControl", "Termination", "Result")] == [
        *["shogi", Board("shogi").fen(), "600+1", "rules infraction", "0-1"]
    ]
    assert re.fullmatch(
        r"1\. c3c4 \{book\} g7g6 \{\+0\.25/3 [\d.]+s \[%clk 0:\d\d:\d\d\.\d+\]\}\s\{illegal-move: played 3c3d\)\}\s0-1",
        movetext,
    )


def test_henka_ponders_in_both_dialects_up_to_a_limit_counted_from_move_41(tmp_path):
    book = tmp_path / "book"
    book.write_text(Board("shogi").fen().replace(" 0 1", " 0 41") + "\n" + Board("shogi").sfen().replace(" b ", " w "))
    engines = ["--engine", "name=usi", "--engine", "name=uci", "proto=uci", "option.MaxMovesToDraw=12"]
    words = ["--variant", "shogi", "--openings", book, "--strict", "--each", "ponder=on"]
    run(*engines, *quick(tmp_path, 4, 12), *words, "depth=3")
    played = games(tmp_path)
    assert [(game["reason"], len(game["moves"])) for game in played] == [("max-plies", 12)] * 4
    assert all(
        hits + misses
        for game in played
        for hits, misses in zip(game["ponder_hits"], game["ponder_misses"], strict=True)
    )


def test_henka_declares_in_both_dialects(tmp_path):
    book = tmp_path / "book"
    book.write_text("RBGGSS3/L3K3L/NN7/9/9/9/9/9/4k4 b 13P 1")
    engines = ["--engine", "name=usi", "--engine", "name=uci", "proto=uci", "--variant", "shogi"]
    done = run(*engines, "--each", "depth=1", "--games", 2, "--openings", book, "--entering-king", "CSARule24")
    assert "Endings: 2 declaration" in done.stdout


def test_json_is_all_that_stdout_holds(tmp_path):
    done = run(*fake("a"), *fake("b"), *quick(tmp_path), "--json")
    assert json.loads(done.stdout) == summary(tmp_path)
    assert "Score of a vs b" in done.stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [("Nope=1", "declares no option 'Nope'"), ("EvalFile=x", "no good EvalFile"), ("Threads=9", "as 1 to 8, not '9'")],
)
def test_a_refused_option_stops_a_new_match(tmp_path, option, cause):
    declare = "name EvalFile type string|name Threads type spin default 1 min 1 max 8"
    engines = [*fake("a", f"option.{option}", declare=declare, refuse="EvalFile"), *fake("b")]
    words = [*engines, *quick(tmp_path), "--variant", "shogi", "--openings", "plies=0"]
    assert re.search(f"{cause}.*--no-strict", run(*words, status=1).stderr)
    assert not (tmp_path / "match.json").exists()
    for again in ([*words, "--no-strict"], words):
        assert cause in run(*again).stdout.splitlines()[0]
    assert cause in summary(tmp_path)["warnings"][0]
    assert cause in run(*words, "--strict", status=1).stderr


def test_a_terminal_shows_the_games_as_they_go(tmp_path):
    engines = [*fake("[red]a", delay=0.1), *fake("b", delay=0.1), "--sprt", "elo0=0", "elo1=5"]
    environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    words = [*COMMAND[1:], *engines, *quick(tmp_path, 100)]
    with pexpect.spawn(sys.executable, words, env=environment, dimensions=(40, 120), timeout=PATIENCE) as terminal:
        for sight in (r"Game \d+: \[red\]a vs b, ply \d", r"[2-9]/100 games", r"Elo: \+0\.0", r"H0 -2\.94 \["):
            terminal.expect(sight)
        terminal.sendintr()
        terminal.expect(pexpect.EOF)
        assert b"\x1b[?25h" in terminal.before  # the cursor is back
        assert terminal.wait() == 130


def test_a_match_outlasts_its_reader(tmp_path):
    words = [*COMMAND, *fake("a"), *fake("b"), *quick(tmp_path, 4)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as match:
        match.stdout.close()
    assert (match.returncode, len(games(tmp_path))) == (0, 4)
