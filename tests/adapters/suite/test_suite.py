import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.suite.command import main
from henka.adapters.suite.problems import read_suite
from tests.adapters.check.support import BRIEF, PATIENT, faulty
from tests.adapters.match.support import fake

DATA = Path(__file__).parents[2] / "data"
MATE_IN_ONE = "4k4/9/4P4/9/9/9/9/9/4K4 b G 1"
MATE_IN_TWO = "8k/9/9/7G1/9/9/9/9/K8 b G 1"
START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"


@pytest.fixture
def file(tmp_path):
    def write(*lines, encoding="utf-8", newline="\n"):
        path = tmp_path / "suite.epd"
        path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding, newline=newline)
        return str(path)

    return write


@pytest.fixture
def suite(capsys):
    def run(*words, status):
        assert main([*PATIENT, "--json", *words]) == status
        return json.loads(capsys.readouterr().out)

    return run


def marks(report):
    return [(position["status"], position["detail"]) for position in report["positions"]]


def test_suites_come_from_folders_patterns_and_gzip_in_any_encoding(suite, tmp_path):
    line = f'{MATE_IN_ONE} bm G*5b; id "頭金";'.encode("euc-jp")
    (tmp_path / "a.epd").write_bytes(line)
    (tmp_path / "b.epd.gz").write_bytes(gzip.compress(line))
    report = suite(
        str(tmp_path),
        "--depth",
        "2",
        "--encoding",
        "euc-jp",
        "--engine",
        "proto=xboard",
        str(tmp_path / "*.gz"),
        status=0,
    )
    assert [position["id"] for position in report["positions"]] == ["頭金"] * 3


def test_xboards_protocol_has_no_perft(file, capsys):
    assert main([*PATIENT, file(f"{START} ;D1 30"), "--engine", "proto=xboard"]) == 1
    assert "cannot be asked for perft in XBoard's protocol" in capsys.readouterr().err


@pytest.mark.parametrize("protocol", ["usi", "uci", "ugi"])
def test_each_operation_passes_and_fails(suite, file, protocol):
    path = file(
        f'{MATE_IN_ONE} bm G*5b; id "head gold";',
        f"{MATE_IN_ONE} bm G*4b G*6b;",
        f"{MATE_IN_ONE} am G*4b;",
        f"{MATE_IN_ONE} am G*5b;",
        f"{MATE_IN_TWO} dm 2;",
        f"{START} dm 1;",
        "2/2/k1/K1/2 w - - bm a2a3; dm 1;",
        "startpos ;D1 86 ;D2 7396",
        "dk/ut/2/TU/KD w - - 0 1 ;D1 11 ;D2 114 ;D8 1",
    )
    report = suite(path, "--depth", "5", "--engine", f"proto={protocol}", status=1)
    passed = ("passed", "")
    assert marks(report) == [
        passed,
        ("failed", "expected G*4b or G*6b" if protocol == "usi" else "expected G@f8 or G@d8"),
        passed,
        ("failed", "a move to avoid"),
        passed,
        ("failed", "found no mate in 1"),
        passed,
        passed,
        ("failed", "D2 is 113, not 114"),
    ]
    first = report["positions"][0]
    assert (first["id"], first["line"], first["variant"], first["score"]) == ("head gold", 1, "shogi", {"mate": 1})
    assert (report["total"], report["passed"], report["failed"], report["limit"]) == (9, 5, 4, "depth=5")


def test_a_longer_mate_fails(suite, file):
    report = suite(file(f"{MATE_IN_TWO} dm 1;"), "--depth", "6", status=1)
    assert marks(report) == [("failed", "found a mate in 2, not in 1")]


def test_the_perft_files_pass(suite):
    report = suite(*map(str, sorted(DATA.glob("*-perft.txt"))), "--perft-depth", "2", status=0)
    assert {position["variant"] for position in report["positions"]} == {"bario", "more10", "shogi"}
    assert {tuple(position["perft"]) for position in report["positions"]} == {("1", "2")}


@pytest.mark.parametrize(("allowed", "status"), [("1", 1), ("2", 0)])
def test_so_many_failures_are_allowed(suite, file, allowed, status):
    path = file(*[f"{START} bm 7g7f;"] * 2, f"{START} bm 1g1f;")
    assert suite(*faulty(), path, "--allow", allowed, status=status)["failed"] == 2


@pytest.mark.parametrize(
    ("behaviour", "words", "cause"),
    [
        ({"fault": "exit"}, [], "exited with status 1"),
        ({"say": "5e5d"}, [], "played 5e5d, which is no legal move"),
        ({"say": "win"}, [], "played win, which is no legal move"),
        ({"fault": "chatter"}, [*BRIEF, "--movetime", "1", "--ping-ms", "2000"], "has stopped answering"),
    ],
)
def test_an_engines_fault_is_never_allowed(suite, file, behaviour, words, cause):
    report = suite(file(f"{START} am 7g7f;"), "--allow", "9", *words, *fake("bad", **behaviour), status=1)
    assert marks(report) == [("error", cause)]


def test_the_suite_goes_on_after_a_crash(suite, file, tmp_path):
    engine = fake("bad", fault="exit", once=tmp_path / "done", say="2g2f")
    report = suite(file(*[f"{START} bm 2g2f;"] * 2), *engine, status=1)
    assert [status for status, _ in marks(report)] == ["error", "passed"]


def test_neither_resigning_nor_boasting_passes(suite, file):
    assert marks(suite(file(f"{START} am 7g7f;"), *fake("bad", say="resign"), status=1)) == [
        ("failed", "played no move")
    ]
    report = suite(file(f"{START} dm 1;"), *faulty("false-score"), status=1)
    assert marks(report) == [("failed", "the mate that it claims is none")]


def test_an_engine_without_perft_is_named(capsys, file):
    assert main([file("startpos ;D1 86"), *PATIENT, *fake("plain")]) == 1
    assert "engine 'plain' does not answer go perft" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "limit"),
    [([], "st=1"), (["--movetime", "250", "--nodes", "9"], "st=0.25 nodes=9"), (["byoyomi=2"], "byoyomi=2")],
)
def test_the_limit_is_the_flags_or_the_engines(suite, file, words, limit):
    assert suite(file(f"{START} bm 1g1f;"), *faulty(), *words, status=0)["limit"] == limit


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_file_reads_as_people_save_it(file, encoding):
    lines = ["# 次の一手", "", f'sfen {START} bm P-7f, ▲２六歩!; id "初手の問題";', f"{START};D1 30; D3 25,470"]
    first, second = read_suite(file(*lines, encoding=encoding, newline="\r\n"), "bario", None, print)
    assert (first.line, first.name, list(map(str, first.best))) == (3, "初手の問題", ["7g7f", "2g2f"])
    assert second.counts == {1: 30, 3: 25470}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{START} bm 7g7e;", "bm: illegal move 7g7e"),
        (f"{START} bm;", "bm names no move"),
        (f"{START} dm two;", "dm needs a whole number"),
        (f"{START} dm 0;", "dm is from 1"),
        (f"{START} ;D1 thirty", "D1 needs a whole number"),
        (f"{START} ;D1 30 ;D1 31", "D1 needs a whole number"),
        (f"{START} ;D99 1", "depth is at most"),
        (f"{START} bm 7g7f; am 7g7f;", "both bm and am"),
        (f'{START} id "bare";', "nothing to test"),
        ("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1 am 5a4a;", "illegal move"),
        ("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1 dm 1;", "the game is over"),
        ("4k4/4G4/4P4/9/9/9/9/9/4K4 b - 1 dm 1;", "in check"),
    ],
)
def test_a_wrong_line_is_named_before_any_search(file, line, cause):
    with pytest.raises(UsageError, match=f"suite.epd.*2.*{cause}"):
        main([file(f"{START} bm 7g7f;", line), "--engine", "cmd=no-such-engine"])


def test_no_operation_is_dropped(file):
    (problem,) = read_suite(
        file(f"{MATE_IN_ONE} BM G*5b#; dm 1; AM G*4b; am G*6b; d1 85 # D2 1; dm 9"), "shogi", None, print
    )
    assert [list(map(str, moves)) for moves in (problem.best, problem.avoid)] == [["G*5b"], ["G*4b", "G*6b"]]
    assert (problem.mate, problem.counts) == (1, {1: 85})


def test_a_recapture_may_be_spelled_as_in_ki2(file):
    (problem,) = read_suite(file("startpos moves 7g7f 3c3d 8h2b+ bm △同　銀 △同　飛;"), "shogi", None, print)
    assert list(map(str, problem.best)) == ["3a2b", "8b2b"]


def test_an_empty_or_missing_file_is_no_pass(file, tmp_path):
    with pytest.raises(UsageError, match="holds no position"):
        main([file("# nothing")])
    with pytest.raises(UsageError, match="cannot read"):
        main([str(tmp_path / "missing.epd")])


def test_the_command_reads_a_pipe():
    command = [sys.executable, "-P", "-m", "henka.adapters.cli", "suite", "-", *PATIENT]
    done = subprocess.run(command, input=f"{START} ;D1 30\n{START} ;D1 31\n", capture_output=True, text=True)
    lines = done.stdout.splitlines()
    assert (done.returncode, lines[0].split()[:5]) == (1, ["passed", "line", "1", "D1", "30"])
    assert lines[1].endswith("D1 is 30, not 31")
    assert lines[2] == "passed 1 of 2, failed 1"
