"""Games on a stand-in server that keeps to the protocol."""

import re
import threading
from pathlib import Path

import pytest

from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import replace_file
from henka.adapters.connect import game_file
from henka.adapters.connect.notation import read_move
from henka.adapters.engines.dialects import DIALECTS
from henka.engine import Board
from henka.engine.records import Record, format_record, read_records
from henka.engine.records.japanese.csa_writer import csa_move
from tests.adapters.connect.stand_in import summary
from tests.adapters.engines.support import DECLARABLE
from tests.adapters.support import PATIENCE, wait_until

HENKA = ["nodes=300", "option.Hash=1"]


def diagram(sfen):
    lines = format_record(Record(variant="shogi", start=sfen), "csa").splitlines()
    return [line for line in lines if line[0] in "P+-"]


def one_game(play, *arguments, **terms):
    def script(peer):
        peer.log_in()
        peer.start(*arguments, **terms)
        play(peer)
        peer.log_out()

    return script


def test_a_game_is_on_the_disk_move_by_move(connect):
    def saved():
        return [(game.moves, game.ending.result) for path in Path("out").glob("*.csa") for game in read_records(path)]

    def play(peer):
        assert peer.echo(3) == "+1716FU"
        peer.say("-3334FU,T7")
        assert peer.hear() == "+1615FU"
        wait_until(lambda: saved() == [(["1g1f", "3c3d"], "*")])
        peer.say("+1615FU,T0")
        peer.resign()

    done = connect(one_game(play))
    (record,) = done.records
    assert (record.first, record.second, record.tags["Event"]) == ("sente", "gote", "g1")
    assert [ply.time for ply in record.plies] == [3000, 7000, 0]
    assert (record.ending.result, record.ending.reason) == ("1-0", "resignation")
    assert done.out.startswith("Game 1: sente - gote 1-0 (won, resignation, 3 plies) out")
    assert done.out.endswith("won 1, lost 0, drawn 0, unfinished 0\n")
    assert "gameover win" in done.told


@pytest.mark.parametrize(
    ("lines", "result", "reason"),
    [
        ("%TORYO #RESIGN #WIN", "0-1", "resignation"),
        ("#TIME_UP #WIN", "0-1", "time"),
        ("+5554FU,T1 #ILLEGAL_MOVE #WIN", "0-1", "illegal-move"),
        ("%KACHI,T1 #ILLEGAL_MOVE #WIN", "0-1", "false-declaration"),
        ("%KACHI,T1 #JISHOGI #LOSE", "1-0", "declaration"),
        ("#ILLEGAL_ACTION #LOSE", "1-0", "illegal-move"),
        ("#OUTE_SENNICHITE #WIN", "0-1", "perpetual-check"),
        ("#SENNICHITE #DRAW", "1/2-1/2", "repetition"),
        ("#MAX_MOVES #CENSORED", "1/2-1/2", "max-plies"),
        ("#CENSORED", "*", ""),
        ("#CHUDAN", "*", ""),
    ],
)
def test_the_servers_verdict_is_recorded(connect, lines, result, reason):
    position = ("PI", "+", "+7776FU,T1", "-3334FU,T1")
    (record,) = connect(one_game(lambda peer: peer.say(*lines.split()), "-", position=position)).records
    assert (record.ending.result, record.ending.reason, record.moves) == (result, reason, ["7g7f", "3c3d"])


def test_the_engine_is_told_the_terms(connect):
    def play(peer):
        peer.echo()
        peer.resign()

    time = ("Time_Unit:1sec", "Total_Time:600", "Byoyomi:600")
    position = ("PI82HI", "-", "-3334FU,T12", "+7776FU,T100")
    done = connect(one_game(play, "-", time, position, Max_Moves=256, Declaration=None), engine=HENKA)
    assert "setoption name MaxMovesToDraw value 256" in done.told
    assert [line for line in done.told if "EnteringKing" in line][-1].endswith("NoEnteringKing")
    assert "position sfen lnsgkgsnl/7b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1 moves 3c3d 7g7f" in done.told
    go = re.search(r"go btime 500000 wtime 588000 byoyomi (\d+) nodes 300", "\n".join(done.told))
    assert 0 < int(go[1]) <= 599_800


def test_the_servers_count_shows_a_delay(connect):
    def play(peer):
        peer.echo(400)  # though the move came at once
        peer.say("-3334FU,T0")
        peer.echo()
        peer.resign()

    done = connect(one_game(play, time=["Byoyomi:1000"]))
    first, second = (int(line.split()[-1]) for line in done.told if line.startswith("go"))
    assert second < 650_000 < first


@pytest.mark.parametrize("protocol", DIALECTS)
def test_henka_plays_and_declares_in_each_protocol(connect, protocol):
    def script(peer):
        peer.log_in()
        peer.start("-", ["Total_Time:600", "Increment:10"])
        peer.say("+7776FU,T1")
        assert re.fullmatch(r"-\d{4}[A-Z]{2},'\* -?\d+( [-+]\d{4}[A-Z]{2})+", peer.echo())
        peer.resign()
        peer.start(position=diagram(DECLARABLE))
        assert peer.echo() == "%KACHI"
        peer.say("#JISHOGI", "#WIN")
        peer.log_out()

    done = connect(script, words=["--games", "2", "--floodgate"], engine=[*HENKA, f"proto={protocol}"])
    assert [record.ending.reason for record in done.records] == ["resignation", "declaration"]


def test_floodgates_score_is_sentes_and_no_bound(connect):
    def play(peer):
        peer.say("+7776FU,T1")
        assert peer.echo() == "-1112KY,'* -30"
        peer.resign()

    connect(one_game(play, "-"), words=["--floodgate"])


def test_it_ponders_through_a_hit_and_a_miss(connect):
    def expected():
        lines = [line for line in Path("log").read_text().splitlines() if " > bestmove" in line]
        return lines[-1].split()[-1]

    def play(peer):
        board = Board("shogi")
        for hits in (True, False):
            board.push(read_move(board, peer.echo()))
            answer = next(move for move in board.legal_moves if (str(move) == expected()) == hits)
            peer.say(f"{csa_move(board, answer.usi())},T1")
            board.push(answer)
        peer.echo()
        peer.resign()

    told = connect(one_game(play), engine=HENKA).told
    steps = ["ponder" if "go ponder" in line else line.split()[0] for line in told if re.match("go |ponder|stop", line)]
    assert steps == ["go", "ponder", "ponderhit", "ponder", "stop", "go", "ponder", "stop"]


def test_a_mated_side_resigns_and_no_move_follows_the_last(connect):
    def script(peer):
        peer.log_in()
        peer.start("-", position=diagram("4k4/9/4P4/9/9/9/9/9/4K4 b G 1"))
        peer.say("+0052KI,T1")
        assert peer.echo() == "%TORYO"
        peer.say("#RESIGN", "#LOSE")
        peer.start("-", Max_Moves=1)
        peer.say("+7776FU,T1", "#MAX_MOVES", "#CENSORED")
        peer.log_out()

    assert connect(script, words=["--games", "2"]).out.endswith("won 0, lost 1, drawn 1, unfinished 0\n")


def test_an_engine_that_overruns_its_clock_is_stopped(connect):
    def play(peer):
        assert peer.echo() == "+1716FU"
        peer.resign()

    assert "stop" in connect(one_game(play, time=["Time_Unit:1msec", "Byoyomi:300"]), engine="endless").told


def test_a_verdict_ends_a_search(connect):
    done = connect(one_game(lambda peer: peer.say("#TIME_UP", "#LOSE")), engine="endless")
    assert (done.records[0].ending.result, done.told[-2:]) == ("0-1", ["gameover lose", "quit"])


def test_an_engine_that_crashes_is_started_again(connect):
    def play(peer):
        assert peer.echo() == "+1716FU"
        peer.resign()

    assert "status 3; starting it again" in connect(one_game(play), engine="crash-once").err


@pytest.mark.parametrize(("fault", "cause"), [("illegal", "e5e6"), ("claim", "declaration"), ("crash", "status 3")])
def test_an_engine_that_fails_twice_resigns_and_ends_the_command(connect, fault, cause):
    def script(peer):
        peer.log_in()
        peer.start()
        assert peer.echo() == "%TORYO"
        peer.say("#RESIGN", "#LOSE")
        peer.outwait()

    done = connect(script, words=["--games", "2"], engine=fault, status=1)
    assert cause in done.err.splitlines()[-1]
    assert cause in done.records[0].ending.comment


def test_a_disk_that_hangs_holds_up_no_move(connect, monkeypatch):
    is_over = threading.Event()

    def slowly(*arguments, **how):
        assert is_over.wait(PATIENCE)
        replace_file(*arguments, **how)

    def play(peer):
        peer.echo()
        peer.resign()
        is_over.set()

    monkeypatch.setattr(game_file, "replace_file", slowly)
    (record,) = connect(one_game(play)).records
    assert (record.moves, record.ending.result) == (["1g1f"], "1-0")


def test_a_full_disk_costs_neither_the_game_nor_its_record(connect, monkeypatch):
    def fail(path, *_, **__):
        raise CommandError(f"cannot write {path}: No space left on device")

    def script(peer):
        peer.log_in()
        peer.start()
        peer.echo()
        peer.resign()
        peer.outwait()

    monkeypatch.setattr(game_file, "replace_file", fail)
    done = connect(script, status=1)
    assert {"+1716FU", "%TORYO"} <= set(done.out.splitlines())
    assert done.err.endswith("No space left on device\n")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"Format": "Chess 1.0"}, "not Shogi"),
        ({"side": "?"}, "Your_Turn"),
        ({"Max_Moves": "many"}, "Max_Moves"),
        ({"time": ["Time_Unit:1fortnight"]}, "Time_Unit"),
        ({"time": ["Total_Time:-5"]}, "Total_Time"),
        ({"position": []}, "no position"),
        ({"position": ["PI", "+", "+5554FU,T1"]}, "position is wrong"),
        ({"position": ["P1 what"]}, "position is wrong"),
    ],
    ids=str,
)
def test_a_game_that_cannot_be_played_is_rejected(connect, terms, cause):
    def script(peer):
        peer.log_in()
        peer.say(*summary(**terms))
        assert peer.hear() == "REJECT g1"
        peer.say("REJECT:g1 by me")
        peer.start("-")
        peer.resign()
        peer.log_out()

    assert cause in connect(script).err


def test_a_servers_text_names_no_path_and_replaces_no_file(connect):
    def script(peer):
        peer.log_in()
        for _ in range(3):
            peer.start("-", Game_ID="../../con:\x1b[2J" + "x" * 300, **{"Name+": "a\x1b[2J\rN-b"})
            peer.resign()
        peer.log_out()

    done = connect(script, words=["--games", "3"])
    assert [bool(re.fullmatch(r"[\w-]{1,120}\.csa", path.name)) for path in done.paths] == [True] * 3
    assert [record.second for record in done.records] == ["gote"] * 3
    assert "\x1b" not in done.out + done.err
