import os
import signal
import subprocess

import pytest

from tests.driver import HENKA, PATIENCE, best_moves, errors, field, last_info, posix_only, script, starting

CLEAN = b"usi\nposition startpos moves 7g7f\nd\ngo perft 1\n"


@pytest.fixture
def process():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([HENKA], **pipes, bufsize=0) as started:
        yield started
        started.kill()


@pytest.mark.parametrize(
    "untidy",
    [
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b" ", b"\t"),
        CLEAN.replace(b" ", b"   ").replace(b"\n", b" \n\n \t\n "),
        CLEAN.rstrip(),
        CLEAN.replace(b"position startpos", b"please position startpos now"),
        CLEAN.replace(b"startpos", b"sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1 extra"),
    ],
)
def test_untidy_input_reads_like_clean_input(untidy):
    assert script(untidy) == script(CLEAN)


def test_bytes_that_are_not_utf8_are_refused_and_the_engine_lives():
    lines = script(b"\xff\xfe\x00\x80\nposition startpos moves \xc3\x28\nposition startpos moves\ngo depth 1\n")
    assert (len(errors(lines)), len(best_moves(lines))) == (2, 1)


def test_a_list_of_ten_thousand_moves():
    lines = script(["position startpos moves" + " 5i5h 5a5b 5h5i 5b5a" * 2500, "d", "go depth 5"])
    assert starting("Sfen", lines)[0].endswith(" b - 10001")
    assert best_moves(lines) != ["resign"]


def test_an_endless_line_is_refused_once():
    assert script(b"x" * 20_000_000 + b"\nisready\n") == [
        "info string error: the line is too long: the limit is 1 MB",
        "readyok",
    ]


def test_end_of_input_waits_for_a_bounded_search():
    assert field(last_info(script(["go nodes 300000"])), "nodes") == "300000"


@pytest.mark.parametrize("go", ["go infinite", "go ponder btime 1000", "go"])
def test_end_of_input_stops_an_unbounded_search(go):
    assert len(best_moves(script([go]))) == 1


@pytest.mark.parametrize("go", [b"go infinite\n", b"go perft 12\n", b""])
def test_the_engine_ends_quietly_when_its_reader_goes_away(process, go):
    process.stdin.write(go + b"isready\n")
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(PATIENCE) == 0
    assert process.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_engine_quietly(process, number):
    process.stdin.write(b"go infinite\n")
    process.stdout.readline()
    process.send_signal(number)
    assert process.wait(PATIENCE) == -number
    assert process.stderr.read() == b""


@posix_only
def test_pipes_that_do_not_block():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([HENKA], stdin=reading, stdout=subprocess.PIPE) as engine:
        os.close(reading)
        for _ in range(3):
            os.write(writing, b"isready\n")
            assert engine.stdout.readline() == b"readyok\n"
        os.close(writing)
