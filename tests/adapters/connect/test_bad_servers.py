"""Servers that are slow, silent, rude or gone; and wrong calls."""

import contextlib
import os
import signal
import sys

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.connect import connection
from henka.adapters.connect.command import main
from henka.engine.records import read_records
from tests.adapters.connect.stand_in import PASSWORD, serving, summary
from tests.adapters.support import PATIENCE, wait_until


def good(peer):
    peer.log_in()
    peer.start("-")
    peer.resign()
    peer.log_out()


def test_it_logs_in_again_after_a_drop_and_keeps_the_unfinished_game(connect):
    def drops(peer):
        peer.log_in()
        peer.start()
        peer.echo()

    def still_holds_the_name(peer):
        peer.hear()
        peer.say("LOGIN:incorrect")

    done = connect(drops, still_holds_the_name, good)
    assert [(record.moves, record.ending.result) for record in done.records] == [(["1g1f"], "*"), ([], "0-1")]
    assert done.err.count("logging in again") == 2
    assert done.out.endswith("won 1, lost 0, drawn 0, unfinished 1\n")


def test_a_server_may_close_after_each_game(connect):
    def closes(peer):
        peer.log_in()
        peer.start("-")
        peer.resign()

    def closes_at_the_next_line(peer):
        closes(peer)
        assert peer.line() == ""

    assert "again" not in connect(closes, closes_at_the_next_line, closes, words=["--games", "3", "--retries", "0"]).err


def test_a_game_that_the_opponent_rejects_is_not_counted(connect):
    def script(peer):
        peer.log_in()
        peer.say(*summary())
        peer.hear()
        peer.say("REJECT:g1 by gote")
        peer.start("-")
        peer.resign()
        peer.log_out()

    done = connect(script)
    assert (len(done.records), "called off: REJECT:g1 by gote" in done.err) == (1, True)


def test_a_refused_login_is_not_tried_again_nor_its_password_shown(connect):
    done = connect(lambda peer: peer.say(f"what is {peer.hear()}?", f"LOGIN:incorrect {PASSWORD}"), status=1)
    assert "refused the login of me" in done.err.splitlines()[-1]


@pytest.mark.parametrize("game", ["floodgate-300-10F,", ""])
@pytest.mark.parametrize("secret", ["1", "6000", "FU", "sente"])
def test_a_short_secret_is_masked_only_where_it_is_told(game, secret):
    hide = connection.Server("127.0.0.1", 1, "me", game + secret, 1).hide
    lines = [*summary(Increment=1), "START:g1", "+7776FU,T1", "+7776FU,'* 1 -3334FU", "##[CHAT] 11 games", "#WIN"]
    assert list(map(hide, lines)) == lines
    assert hide(f"LOGIN me {game}{secret}") == "LOGIN me ****"
    for echo in ("wrong password '{}'", "Password:{}", "+5554FU,T2 {}"):
        assert hide(echo.format(secret)) == echo.format("****")


def test_a_server_that_is_not_there_is_given_up(connect, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError(111, "Connection refused")

    monkeypatch.setattr(connection.socket, "create_connection", refuse)
    assert connect(status=1).err.endswith("Connection refused; giving up after 3 tries\n")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "did not answer the login"),
        (["LOGIN:me OK", *summary()[:-1]], "did not finish its game summary"),
        (["LOGIN:me OK", *summary("-", ["Time_Unit:1msec", "Byoyomi:1"]), "START:g1"], "no move of the opponent"),
        (["LOGIN:me OK", *summary("+", ["Time_Unit:1msec", "Byoyomi:1"]), "START:g1"], "no answer to our move"),
        (["LOGIN:me OK", *summary("-"), "START:g1", "#TIME_UP"], "no verdict"),
    ],
    ids=["login", "summary", "move", "echo", "verdict"],
)
def test_a_silent_server_is_left(connect, lines, cause):
    def script(peer):
        peer.say(*lines)
        peer.outwait()

    done = connect(script, words=["--timeout", "2" if lines else "0.2", "--retries", "0"], status=1)
    assert cause in done.err.splitlines()[-1]
    assert [record.ending.result for record in done.records] in ([], ["*"])


def test_the_line_is_kept_alive_while_it_waits(connect, monkeypatch):
    def script(peer):
        peer.log_in()
        assert peer.line() == ""
        peer.say("")
        peer.start("-")
        assert peer.line() == ""
        peer.resign()
        peer.log_out()

    monkeypatch.setattr(connection, "KEEP_ALIVE", 0.05)
    assert connect(script).records[0].ending.result == "0-1"


@pytest.mark.parametrize(
    ("noise", "cause"),
    [(b"x" * 70_000, "a line of over 64 KB"), (b"\xff\x1b[2J\n" * 20_000, "mean nothing"), (b"\n" * 20_000, "nothing")],
    ids=["line", "lines", "blank"],
)
def test_a_flood_ends_the_connection(connect, noise, cause):
    def floods(peer):
        peer.log_in()
        with contextlib.suppress(ConnectionError):
            peer.link.sendall(noise)
        peer.outwait()

    done = connect(floods, good)
    assert cause in done.err
    assert len(done.err.splitlines()) < 15
    assert all(line.isprintable() for line in done.err.splitlines())


def test_noise_crlf_and_split_lines_do_no_harm(connect):
    def script(peer):
        peer.hear()
        peer.say("##[MOTD] hello\r", "LOGIN:me OK\r", *(f"{line}\r" for line in summary("-")))
        peer.hear()
        for piece in (b"START:g1\r\n##[CHAT] hi\n+77", b"76FU,T2\r", b"\n+7776FU,T2\n"):
            peer.link.sendall(piece)
        peer.echo()
        peer.resign()
        peer.log_out()

    assert connect(script).records[0].moves == ["7g7f", "1a1b"]


@pytest.mark.skipif(sys.platform == "win32", reason="uses a terminal and sends SIGINT")
def test_the_password_is_asked_for_and_ctrl_c_keeps_the_game(tmp_path):
    import pexpect

    def script(peer):
        peer.log_in()
        peer.start("-")
        peer.say("+7776FU,T1")
        peer.echo()
        peer.outwait()

    def saved():
        return [len(record.plies) for path in tmp_path.glob("*.csa") for record in read_records(path)]

    environment = {name: value for name, value in os.environ.items() if name != "HENKA_PASSWORD"}
    with serving(script) as address:
        code = "import sys; from henka.adapters.connect.command import main; sys.exit(main(sys.argv[1:]))"
        words = ["-P", "-c", code, address, "--user", "me", "--out", str(tmp_path), "--engine", "nodes=100"]
        child = pexpect.spawn(sys.executable, words, env=environment, timeout=PATIENCE, encoding="utf-8")
        child.expect("Password for me: ")
        child.sendline(PASSWORD)
        wait_until(lambda: saved() == [2])
        child.kill(signal.SIGINT)
        said = child.read()
        assert (child.wait(), saved()) == (130, [2])
    assert "unfinished 1" in said
    assert "s3cret" not in said


def test_the_engine_does_not_inherit_the_password(connect):
    code = "import os, sys; sys.exit(repr(os.environ.get('HENKA_PASSWORD')))"
    assert connect(engine=[f"cmd={sys.executable}", "arg=-c", f"arg={code}"], status=1).err.endswith("None\n")


@pytest.mark.parametrize(
    ("words", "password", "cause"),
    [
        (["127.0.0.1:0"], "a", "the port must be"),
        (["csa://127.0.0.1/"], "a", "the port must be"),
        (["me@127.0.0.1"], "a", "HOST:PORT"),
        (["127.0.0.1:1", "--user", "a\nLOGOUT"], "a", "one word"),
        (["127.0.0.1:1"], "a\nLOGOUT", "one word"),
        (["127.0.0.1:1"], "", "set HENKA_PASSWORD"),
        (["127.0.0.1:1", "--engine", "tc=10"], "a", "server sets the clock"),
        (["127.0.0.1:1", "--engine", "option.MaxMovesToDraw=9"], "a", "summary sets"),
        (["127.0.0.1:1", "--engine", "cmd=no-such-engine"], "a", "was not found"),
        (["127.0.0.1:1", "--out", __file__], "a", "is not a folder"),
        (["127.0.0.1:1", "--variant", "bario"], "a", "shogi"),
    ],
)
def test_a_wrong_call_names_its_cause(monkeypatch, words, password, cause):
    monkeypatch.setenv("HENKA_PASSWORD", password)
    with pytest.raises(UsageError, match=cause):
        main(["--user", "me", *words])
