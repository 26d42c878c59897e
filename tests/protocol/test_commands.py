import os
import re

import pexpect
import pytest

from henka.engine import VARIANTS, Board
from tests.cases import rows
from tests.driver import HENKA, PATIENCE, best_moves, errors, field, last_info, posix_only, script, starting


@posix_only
def test_a_person_at_a_terminal():
    child = pexpect.spawn(HENKA, encoding="utf-8", timeout=PATIENCE)
    child.sendline("usi")
    child.expect("option name USI_Variant type combo default bario var bario var more10 var shogi")
    child.expect("usiok")
    child.sendline("go depth 4")
    child.expect(r"bestmove (\S+)\s")
    Board("bario").push(child.match[1])
    child.sendline("quit")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


@pytest.mark.parametrize(
    ("greeting", "names"),
    [
        ("usi", {"USI_Variant", "USI_Hash", "USI_Ponder", "ClearHash"}),
        ("uci", {"UCI_Variant", "Hash", "Ponder", "Clear Hash"}),
        ("ugi", {"UCI_Variant", "Hash", "Ponder", "Clear Hash"}),
    ],
)
def test_every_declared_option_takes_its_default(greeting, names):
    lines = script([greeting])
    assert (lines[0].startswith("id name Henka"), lines[-1]) == (True, f"{greeting}ok")
    options = dict(re.match(r"option name (.+?) type \w+(?: default (\S+))?", line).groups() for line in lines[2:-1])
    assert names | {"Threads", "MultiPV", "MoveOverhead", "MaxMovesToDraw", "DebugLog"} <= options.keys()
    assert not errors(script([greeting, *(f"setoption name {name} value {value}" for name, value in options.items())]))


@pytest.mark.parametrize("name", ["usi_variant", "UCI_VARIANT", "UCI Variant", "Usi_Variant  "])
def test_option_names_match_in_any_case_and_spacing(name):
    lines = script([f"setoption name {name} value More10", "setoption name clear hash value true", "d"])
    assert "Fen: dk/ut/2/TU/KD w - - 0 1" in lines
    assert not errors(lines)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("setoption name Hash value 99999999999999999999", "larger than memory"),
        ("setoption name Hash value 262144", "larger than memory"),
        ("setoption name Hash value 0", "Hash is from 1"),
        ("setoption name Threads value many", "Threads needs a whole number"),
        ("setoption name Ponder value maybe", "true or false"),
        ("setoption name USI_Variant value chess", "unknown game 'chess'"),
        ("setoption name DebugLog value /no/such/folder/log", "cannot write the log"),
        ("setoption name DebugLog value a\0b", "cannot write the log"),
        ("setoption name Contempt value 3", "unknown option 'Contempt'"),
        ("setoption", "needs a name"),
        ("castle", "unknown command 'castle'"),
        ("go perft 99", "depth from 0 to 32"),
        ("go perft", "needs a number"),
        ("usi\nuci", "speaks USI"),
    ],
)
def test_a_refused_command_names_its_cause_and_the_engine_lives(command, cause):
    lines = script([command, "go depth 1"])
    assert [cause in error for error in errors(lines)] == [True]
    assert len(best_moves(lines)) == 1


def test_the_debug_log_holds_both_sides_of_the_dialogue(start_engine, tmp_path):
    log = tmp_path / "my  log.txt"
    engine = start_engine()
    engine.send(f"setoption name DebugLog value {log}")
    engine.sync()
    engine.ask("go depth 1", "bestmove")
    assert re.search(r"\d\d:\d\d\.\d{3} > go depth 1\n.*\d{3} < bestmove", log.read_text(), re.DOTALL)


def test_the_game_and_the_hash_change_between_searches():
    commands = []
    for size, variant in enumerate([*VARIANTS, *VARIANTS], 1):
        commands += [f"setoption name USI_Variant value {variant}", "go depth 5", f"setoption name Hash value {size}"]
    for variant, move in zip([*VARIANTS, *VARIANTS], best_moves(script(commands)), strict=True):
        Board(variant).push(move)


@pytest.mark.parametrize(("variant", "start", "moves", "result"), rows("endings.txt"))
def test_d_prints_the_result(variant, start, moves, result):
    position = start if start == "startpos" else f"sfen {start}"
    assert script([f"position {position} moves {moves}", "d"], variant)[-1] == f"Result: {result}"


def test_d_and_eval():
    lines = script(["position startpos moves 2h7hR", "d", "eval"], "bario")
    assert "Piles: Sente B2G2S2N2L, Gote rb2g2s2n2l" in lines
    assert [line.split()[0] for line in lines[-5:]] == ["Fen:", "Sfen:", "Key:", "Result:", "Evaluation:"]


@pytest.mark.parametrize(("greeting", "move"), [("usi", "7g7f"), ("uci", "c3c4")])
def test_perft_divides_in_the_dialects_spelling(greeting, move):
    lines = script([greeting, "go perft 3", "quit"])
    assert f"{move}: 1110" in lines
    assert lines[-1] == "Nodes searched: 25470"


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_bench_signature_is_the_same_in_both_builds(variant):
    commands = ["setoption name Threads value 2", "setoption name Hash value 1", "bench depth 8"]
    fastest, plain = script(commands[2:], variant), script(commands, variant, {**os.environ, "HENKA_BUILD": "plain"})
    assert [re.sub(r"\d+$", "", line) for line in fastest[-3:]] == [
        "Total time (ms) : ",
        "Nodes searched  : ",
        "Nodes/second    : ",
    ]
    assert fastest[:-3] + fastest[-2:-1] == plain[:-3] + plain[-2:-1]


def test_a_new_game_gives_the_same_search_again():
    lines = script(["go nodes 30000", "usinewgame", "go nodes 30000"], "bario")
    lines = [re.sub(r" (nps|time) \d+", "", line) for line in starting(("info depth", "bestmove"), lines)]
    assert lines[: len(lines) // 2] == lines[len(lines) // 2 :]


def test_each_depth_is_reported_in_full():
    lines = starting("info depth", script(["go depth 6"]))
    shape = (
        r"info depth (\d) seldepth \d+ score cp -?\d+ nodes \d+ nps \d+ hashfull \d+ time \d+ pv( \w{4}\+?| \w\*\w\w)+"
    )
    assert [re.fullmatch(shape, line)[1] for line in lines] == list("123456")


def test_multipv_gives_distinct_moves_best_first():
    lines = script(["setoption name MultiPV value 4", "go depth 6"])
    last = starting("info depth 6", lines)
    assert [field(line, "multipv") for line in last] == list("1234")
    assert len({field(line, "pv") for line in last}) == 4
    scores = [int(field(line, "cp")) for line in last]
    assert scores == sorted(scores, reverse=True)
    assert best_moves(lines) == [field(last[0], "pv")]


@pytest.mark.parametrize("nodes", [1, 40, 700, 2500, 6000, 9000, 14_000, 23_000])
def test_the_last_set_of_lines_is_whole_wherever_the_search_ends(nodes):
    lines = script(["setoption name MultiPV value 3", "position startpos moves 7g7f 3c3d 2g2f", f"go nodes {nodes}"])
    last = lines[-4:-1]
    assert [field(line, "multipv") for line in last] == list("123")
    assert len({field(line, "pv") for line in last}) == 3
    assert best_moves(lines) == [field(last[0], "pv")]


@pytest.mark.parametrize("go", ["go infinite", "go mate infinite"])
def test_long_work_reports_its_progress(start_engine, go):
    engine = start_engine(greeting="usi")
    engine.send("setoption name MultiPV value 200", "position sfen 4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1", go)
    assert int(field(engine.until("info time")[-1], "nodes")) > 0
    ending = engine.ask("stop", ("bestmove", "checkmate"))
    assert "mate" in go or ending[-2].startswith("info depth")


def test_multipv_is_capped_by_the_legal_moves():
    assert len(starting("info depth 2 ", script(["setoption name MultiPV value 500", "go depth 2"]))) == 30


def test_searchmoves():
    lines = script(["go searchmoves 9g9f i3i4 5e5d depth 5"])
    assert best_moves(lines)[0] in ("9g9f", "1g1f")
    assert ["illegal move 5e5d" in error for error in errors(lines)] == [True]


@pytest.mark.parametrize(("greeting", "ponders"), [("usi", True), ("uci", True), ("ugi", False)])
def test_the_ponder_move(greeting, ponders):
    lines = script([greeting, "go depth 4", "setoption name Ponder value true", "go depth 4"])
    without, with_option = starting("bestmove", lines)
    assert "ponder" not in without
    assert with_option.split()[1::2] == last_info(lines).split(" pv ")[1].split()[: 1 + ponders]


def test_only_usi_declares():
    position = "position sfen RB2K2BR/GG5GG/S7S/9/9/9/9/9/4k4 b 2P 1"
    assert best_moves(script(["usi", position, "go byoyomi 100"])) == ["win"]
    Board("shogi", position[14:]).push(best_moves(script(["uci", position, "go depth 3"]))[0])


def test_max_moves_to_draw_counts_the_plies_of_the_whole_game():
    position = "position sfen 4k4/9/9/9/9/9/9/9/4K4 b 2R 250"
    assert int(field(last_info(script([position, "go depth 10"])), "mate")) > 2
    assert field(last_info(script(["setoption name MaxMovesToDraw value 251", position, "go depth 10"])), "cp") == "0"


@pytest.mark.parametrize(
    ("variant", "position", "limit", "answer"),
    [
        ("shogi", "sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1", "infinite", "G*5b"),
        ("shogi", "sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1", "30000", "G*5b"),
        ("shogi", "startpos", "30000", "nomate"),
        ("bario", "startpos", "infinite", "nomate"),
        ("shogi", "sfen 4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1", "20", "timeout"),
        ("more10", "startpos", "100", "notimplemented"),
    ],
)
def test_go_mate_in_usi(start_engine, variant, position, limit, answer):
    engine = start_engine(variant, "usi")
    assert engine.ask(f"position {position}\ngo mate {limit}", "checkmate")[-1] == f"checkmate {answer}"
    assert engine.finish() == []


def test_go_mate_in_uci_counts_moves():
    lines = script(["uci", "position sfen 3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1", "go mate 2"])
    assert (field(last_info(lines), "mate"), best_moves(lines)) == ("2", ["a4e8+"])
