import json
import signal
import subprocess
import sys

import pytest

from benchmarks.programs import installed
from henka.adapters.check.checks import CHECKS
from henka.adapters.check.command import main
from henka.adapters.check.samples import endings, level_samples, random_game, samples
from henka.adapters.common.arguments import UsageError
from henka.adapters.engines.dialects import DIALECTS
from henka.engine import VARIANTS, Side
from tests.adapters.check.support import AMPLE_MS, BRIEF, PATIENT, faulty
from tests.adapters.engines.support import mock
from tests.adapters.match.support import fake
from tests.adapters.support import PATIENCE, line_count, survivors, wait_until

QUICK = [*PATIENT, "--movetime", "10", "--timemargin", AMPLE_MS]
# The fake engine's guesses go by ply, and this is the one that the ponder check asks for.
PONDERS = {"guess": ",,,,,5a5b"}
STRICT = ["--timemargin", "0"]


@pytest.fixture
def check(capsys):
    def check(*words, variant="shogi"):
        status = main([*QUICK, "--json", *(["--variant", variant] if variant else []), *words])
        report = json.loads(capsys.readouterr().out)
        assert status == int(report["failed"] > 0)
        return report["checks"]

    return check


def having(status, results):
    return {result["check"]: result["detail"] for result in results if result["status"] == status}


@pytest.mark.parametrize("protocol", DIALECTS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_henka_passes(check, variant, protocol):
    results = check("--engine", f"proto={protocol}", "option.Hash=1", variant=variant)
    assert [result for result in results if result["status"] in ("failed", "skipped")] == []
    assert len(results) == sum(check.applies(DIALECTS[protocol]) for check in CHECKS)
    # In 10 ms on a busy machine, a search may get no further than one move.
    assert set(having("absent", results)) <= {"ponder", "go-mate"}
    warnings = [result for result in results if result["status"] == "warning"]
    assert [result for result in warnings if result["check"] not in ("increment", "multipv")] == []


def test_the_faulty_engine_passes_without_a_fault(check):
    # A busy machine can make it seem to think under byoyomi alone, which is a warning.
    assert {result["check"] for result in check(*faulty()) if result["status"] != "passed"} <= {"increment"}


def test_what_an_engine_need_not_have_is_no_failure(check):
    lacking = ["score", "perft", "ponder", "searchmoves", "multipv", "go-mate", "info"]
    results = check(*faulty("bare"), "--only", "move", *lacking)
    assert (list(having("passed", results)), list(having("absent", results))) == (["move"], lacking)
    assert list(having("absent", check(*faulty("bare"), *BRIEF, "--only", "depth", "nodes"))) == ["depth", "nodes"]


@pytest.mark.parametrize(
    ("fault", "name", "cause", "words"),
    [
        ("mute", "handshake", "needs proto=uci or proto=ugi or proto=xboard", ["--startup-ms", "100"]),
        ("nameless", "handshake", "no id name", []),
        ("bad-option", "handshake", "default lies from min to max", []),
        ("twice", "move", "second bestmove", []),
        ("spelling", "move", "is spelled 1g1f in USI", []),
        ("illegal-ponder", "move", "the ponder move 1g1f is no legal move", []),
        ("pawn-drop-mate", "positions", "no pawn drop may mate", []),
        ("short-buffer", "long-game", "after 500 plies", []),
        ("none", "no-move", "should be resign", []),
        ("absolute-score", "score", "a score is for the side to move", []),
        ("no-drops", "perft", "misses G*1a G*1b", []),
        ("illegal-pv", "info", "in pv 1g1f 1g1f, 1g1f is no legal move", []),
        ("wrong-clock", "own-clock", "btime is the first player's clock", STRICT),
        ("unearned-increment", "increment", "winc 40", ["proto=uci", *STRICT]),
        ("slow-byoyomi", "byoyomi", "and had 0.01 s", STRICT),
        ("deaf", "stop", "after stop", BRIEF),
        ("hasty", "stop", "before stop", ["--movetime", "60000"]),
        ("resigns-at-stop", "stop", "resigned a level position", []),
        ("hasty-mate", "infinite", "where the game is decided", ["--movetime", "60000"]),
        ("busy", "ping", "no readyok", BRIEF),
        ("loses-early-stop", "early-stop", "right behind its go", BRIEF),
        ("answers-idle-stop", "late-stop", "bestmove", []),
        ("stale-stop", "late-stop", "ended its next search", ["--movetime", "60000"]),
        ("hasty-ponder", "ponder", "before ponderhit", ["--movetime", "60000"]),
        ("false-nomate", "go-mate", "nomate where it mates in one", []),
        ("false-mate", "go-mate", "does not end in mate", []),
        ("touchy", "unknown", "exited with status 1", []),
        ("stays", "quit", "still running", BRIEF),
        ("stays-searching", "quit-search", "still running", BRIEF),
        ("ignores-hit", "ponder", "after ponderhit", ["--stall-ms", "2000"]),
    ],
)
def test_each_fault_fails_its_check(check, fault, name, cause, words):
    (result,) = check(*faulty(fault), *words, "--only", name)
    assert (result["check"], result["status"]) == (name, "failed")
    assert cause in result["detail"]
    assert result["dialogue"]


@pytest.mark.parametrize(
    ("behaviour", "name", "cause", "words"),
    [
        ({"fault": "no-start"}, "handshake", "status 1", []),
        ({"declare": "name USI_Variant type combo default chess var chess"}, "handshake", "does not offer shogi", []),
        ({"fault": "exit"}, "move", "status 1", []),
        ({"fault": "exit", "after": 5}, "game", "status 1", []),
        ({"fault": "signal"}, "move", "status" if sys.platform == "win32" else "signal 9", []),
        ({"fault": "close"}, "move", "closed its output", []),
        ({"fault": "flood"}, "move", "flooded", []),
        ({"fault": "flood-line"}, "move", "flooded", []),
        ({"fault": "flood-lines"}, "move", "flooded", []),
        ({"fault": "flood-stderr"}, "move", "flooded", []),
        ({"fault": "hang"}, "move", "no bestmove", BRIEF),
        ({"fault": "chatter"}, "move", "no bestmove", BRIEF),
        ({"fault": "garbage"}, "move", r"\x1b[2J", []),
        ({"fault": "noise"}, "info", "score is not followed by", []),
        ({"fault": "leave"}, "gameover", "status 0", []),
        ({"fault": "no-game"}, "new-game", "no readyok in 2 s", ["--ping-ms", "2000"]),
        ({"say": "5e5d"}, "move", "5e5d is no legal move", []),
        ({"say": ""}, "move", "names no move", []),
        ({"say": "(none)"}, "move", "(none) is no legal move", []),
        ({"say": "win"}, "move", "false declaration", []),
        ({"say": "resign"}, "move", "resigned a level position", []),
        ({"delay": 0.05}, "clock", "and had 0.01 s", STRICT),
        ({"spare": 0}, "increment", "and had 0.01 s", ["proto=uci", *STRICT]),
        ({"refuse": "Hash", "declare": "name Hash type spin default 1 min 1 max 2"}, "options", "no good Hash", []),
        (PONDERS | {"pondering": "exit"}, "ponder", "status 1", []),
        (PONDERS | {"pondering": "early"}, "ponder", "before ponderhit", ["--movetime", "60000"]),
        (PONDERS | {"pondering": "deaf"}, "ponder", "no bestmove", ["--stall-ms", "2000"]),
        (PONDERS | {"pondering": "slow"}, "ponder", "after stop", ["--timemargin", "900"]),
    ],
    ids=str,
)
def test_the_matches_fake_engine_fails(check, behaviour, name, cause, words):
    (result,) = check(*fake("bad", **behaviour), *words, "--only", name)
    assert (result["check"], result["status"]) == (name, "failed")
    assert cause in result["detail"]
    assert len(result["dialogue"]) < 100
    assert all(line.isprintable() for line in result["dialogue"])


@pytest.mark.parametrize(
    ("protocol", "fault", "name", "status", "cause", "words"),
    [
        ("xboard", "illegal", "move", "failed", "move e5e6 is no legal move", []),
        ("xboard", "claim", "move", "failed", "false declaration", []),
        ("xboard", "draw", "move", "failed", "claimed a draw", []),
        ("xboard", "refuse", "positions", "failed", "refused a legal", []),
        ("xboard", "restless", "force", "failed", "moved in force mode", []),
        ("xboard", "lenient", "illegal", "warning", "with Illegal move", BRIEF),
        ("xboard", "", "nodes", "absent", "takes no limit on nodes", []),
        ("ugi", "", "query", "failed", "answers query gameover with true, not false", []),
    ],
)
def test_each_protocol_has_checks_of_its_own(check, protocol, fault, name, status, cause, words):
    program, *arguments = mock(fault)
    engine = ["--engine", f"cmd={program}", *(f"arg={word}" for word in arguments), f"proto={protocol}"]
    (result,) = check(*engine, *words, "--only", name)
    assert (result["check"], result["status"]) == (name, status)
    assert cause in result["detail"]


def test_being_late_once_is_a_warning(check):
    (result,) = check(*faulty("slow-once"), "--timemargin", "900", "--only", "clock")
    assert (result["status"], result["detail"].endswith("in time at the next try")) == ("warning", True)


def test_a_mate_score_that_its_own_line_belies_is_a_warning(check):
    (result,) = check(*faulty("long-mate"), "--only", "score")
    assert (result["status"], result["detail"].startswith("scores +M3 where")) == ("warning", True)


def test_a_failure_skips_what_depends_on_it_and_shows_its_dialogue(capsys):
    assert main([*QUICK, "--variant", "more10", *fake("bad", fault="exit")]) == 1
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    start = lines.index("FAILED move exited with status 1")
    assert lines[0] == "Fake 1, USI, MORE10"
    assert [line.split(" ", 1)[1] for line in lines[start + 1 : start + 4]] == [
        "< position startpos",
        "< go btime 0 wtime 0 byoyomi 1",
        "! out of luck",
    ]
    assert {"skipped positions move failed", "skipped ponder move failed", "passed quit"} <= set(lines)


@pytest.mark.parametrize(
    ("engine", "games"),
    [(faulty(), VARIANTS), (faulty("bare"), ["shogi"]), (faulty("", "option.USI_Variant=more10"), ["more10"])],
)
def test_without_a_variant_each_game_on_offer_is_checked(check, engine, games):
    results = check(*engine, "--only", "move", variant=None)
    assert [(result["variant"], result["status"]) for result in results] == [(game, "passed") for game in games]


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_game_has_the_positions_that_the_checks_need(variant):
    assert [sample.board.turn for sample in level_samples(variant)] == list(Side)
    assert {sample.board.turn for sample in endings(variant, 1)} == set(Side)
    assert endings(variant, 0)
    assert endings(variant, 2)
    assert not any(sample.board.can_declare() for sample in samples(variant))
    assert len(random_game(variant, 500).move_stack) == 500


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--engine", "cmd=no-such-engine"], "was not found"),
        (["--engine", "--engine"], "one --engine"),
        (["--engine", "proto=csa"], "usi, uci, ugi, xboard"),
        (["--only", "nonsense"], "handshake, new-game"),
        (["--only", "movestogo"], "needs proto=uci"),
        (["--movetime", "0"], "--movetime"),
    ],
)
def test_a_wrong_call_names_its_cause(words, cause):
    with pytest.raises(UsageError, match=cause):
        main(words)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_leaves_no_engine(tmp_path):
    pids = tmp_path / "pids"
    words = [*PATIENT, "--only", "move", *fake("bad", fault="hang", pids=pids)]
    with subprocess.Popen([sys.executable, "-P", "-m", "henka.adapters.cli", "check", *words]) as process:
        wait_until(lambda: line_count(pids) == 4)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    wait_until(lambda: not survivors(pids))


@pytest.mark.heavy
@pytest.mark.skipif(not installed("fairy-stockfish"), reason="fairy-stockfish is not installed")
def test_fairy_stockfish_is_caught_allowing_a_pawn_drop_mate(check):
    results = check("--engine", f"cmd={installed('fairy-stockfish')}", "--only", "move", "perft", variant=None)
    assert list(having("passed", results)) == ["move"]
    assert "allows the illegal P*1b" in having("failed", results)["perft"]
