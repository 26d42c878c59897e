import json
import re

import pexpect
import pytest

from henka.adapters.analyse import main
from henka.adapters.analyse.graph import draw_graph
from henka.adapters.common.arguments import UsageError
from henka.engine import Score, Side
from henka.engine.records import read_records
from henka.engine.review.judgement import Judgement, Prospect
from tests.adapters.engines.support import mock
from tests.adapters.match.support import fake
from tests.driver import HENKA, PATIENCE

GIFT = "先手：a\x1b[2J\n▲７六歩 △３四歩 ▲３三角成 △同　角\nまで4手で後手の勝ち\n"
THROWN = "2/2/D1/Dd/1u b moves b2a1t"


@pytest.fixture
def analyse(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def analyse(text, *arguments, status=0):
        (tmp_path / "game.txt").write_bytes(text.encode())
        assert main(["game.txt", "--nodes", "3000", *arguments]) == status
        return capsys.readouterr()

    return analyse


def test_the_review_for_people(analyse):
    out = analyse(GIFT).out
    assert out.startswith("game.txt: Sente (a\\x1b[2J) against Gote, 0-1 by resignation\n")
    for part in ("3  8h3c+??", "Blunder: from ", "Line: ", "Gote wins", "█", "0 mistakes, 1 blunder;"):
        assert part in out


def test_json_has_a_line_for_each_game(analyse):
    mate = "4k4/9/4P4/9/9/9/9/9/4K4 b G 7 moves G*5b"
    gift, mated, empty = map(
        json.loads, analyse(f"startpos 7g7f 3c3d 8h3c+\n{mate}\nstartpos", "--json").out.splitlines()
    )
    assert [(move["move"], move["loss"] > 0.3) for move in gift["moves"]] == [("7g7f", 0), ("3c3d", 0), ("8h3c+", 1)]
    assert (gift["summary"]["first"]["blunders"], gift["moves"][2]["score"] < -300, empty["moves"]) == (1, True, [])
    (move,) = mated["moves"]
    assert (move["number"], move["best"], move["score"], move["loss"]) == (7, "G*5b", 999_999, 0)


@pytest.mark.parametrize("name", ["out.kif", "out.pgn"])
def test_annotated_records(analyse, name):
    analyse(GIFT, "--out", name)
    (record,) = read_records(name)
    assert [(len(ply.variations), "Blunder" in ply.comment) for ply in record.plies] == [(0, 0), (0, 0), (1, 1), (0, 0)]


def test_a_bare_position_gets_its_best_lines(analyse):
    out = analyse("4k4/9/9/9/9/9/4p4/9/4K4 w g 2").out
    assert "Gote is to move. Scores are for Sente.\n\n        Score  Line\n   1      -M1  G*5h\n" in out
    lines = json.loads(analyse("startpos", "--json", "--lines", "5", "--out", "a.pgn").out)["lines"]
    assert len({line["line"][0] for line in lines}) == 5
    assert " ".join(lines[4]["line"]) in next(read_records("a.pgn")).comment
    assert json.loads(analyse("2/2/D1/Dd/1u b", "--json").out)["lines"][0]["value"] == "win by repetition"
    assert "The game is over: 0-1 by checkmate" in analyse("4k4/9/9/9/9/9/4p4/4g4/4K4 b - 1").out


@pytest.mark.parametrize("proto", ["usi", "uci", "ugi", "xboard"])
def test_another_process_reviews_in_any_protocol(analyse, proto):
    (game,) = map(json.loads, analyse(GIFT, "--json", "--engine", f"proto={proto}").out.splitlines())
    assert [move["mark"] == "blunder" for move in game["moves"]] == [False, False, True, False]


@pytest.mark.parametrize(
    ("limit", "status", "said"),
    [([], 0, "gets --movetime 1000"), (["--nodes=9"], 1, "give --depth or"), (["--movetime=500"], 0, "whole seconds")],
)
def test_an_xboard_engine_that_takes_no_node_limit(tmp_path, capsys, limit, status, said):
    (tmp_path / "game.txt").write_bytes(GIFT.encode())
    program, *arguments = mock()
    engine = ["--engine", f"cmd={program}", *(f"arg={word}" for word in arguments), "proto=xboard"]
    assert main([str(tmp_path / "game.txt"), *limit, *engine]) == status
    assert said in capsys.readouterr().err


def test_another_engines_scores_are_its_own(analyse):
    out = analyse("startpos", "--json", *fake("a", score="cp 123")).out
    assert [line["score"] for line in json.loads(out)["lines"]] == [123]


@pytest.mark.parametrize(
    ("behaviour", "cause"), [({"fault": "exit"}, "engine '.*' "), ({"score": "cp 5 lowerbound"}, "gave no score")]
)
def test_a_failing_engine_gives_no_review(analyse, tmp_path, behaviour, cause):
    out, err = analyse(GIFT, "--out", "a.pgn", *fake("a", **behaviour), status=1)
    assert (out, bool(re.search(cause, err)), (tmp_path / "a.pgn").exists()) == ("", True, False)


def test_more10_builds_what_it_needs_and_names_the_move(analyse):
    (game,) = map(json.loads, analyse(THROWN, "--json").out.splitlines())
    assert (game["decisive"], game["moves"][0]["score"], game["moves"][0]["loss"]) == (2, -999_996, 1)
    assert f"Black threw the game away with move 2, {THROWN.split()[-1]};" in analyse(THROWN).out
    assert json.loads(analyse(THROWN, "--json", "--no-table").out)["moves"][0]["value"] is None


def test_more10_is_searched_where_no_table_can_be_built(analyse, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "game.txt"))
    out, err = analyse(THROWN, "--json")
    assert json.loads(out)["moves"][0]["value"] is None
    assert "reviewing by search" in err


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (GIFT, ["--depth", "0"], "--depth must be at least 1"),
        (GIFT, ["--engine", "depth=3"], "limit a review by"),
        (GIFT, ["--to", "kif"], "--to needs --out"),
        (GIFT, ["--out", "a.usi"], "holds comments"),
        (THROWN, ["--out", "a.kif"], "KIF holds only shogi"),
        ("P-11OU21FU22FU\n+\n", [], "no game could reach its first position: two pawns"),
    ],
)
def test_a_wrong_call_names_its_cause(analyse, text, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        analyse(text, *arguments)


def test_ctrl_c_keeps_the_finished_games(tmp_path):
    (tmp_path / "games.txt").write_bytes(b"4k4/9/9/9/9/9/4p4/4g4/4K4 b - 1\nstartpos moves 7g7f\n")
    child = pexpect.spawn(
        str(HENKA), ["analyse", "games.txt", "--depth", "99", "--out", "a.pgn"], cwd=tmp_path, timeout=PATIENCE
    )
    child.expect("The game is over")
    child.sendintr()
    child.expect(pexpect.EOF)
    child.close()
    assert (child.exitstatus, [record.moves for record in read_records(tmp_path / "a.pgn")]) == (130, [[]])


def test_the_graph():
    def judgements(chances):
        best = Prospect(Score(), 0.5)
        return [Judgement(ply, Side.FIRST, "", Prospect(Score(), each), best, ()) for ply, each in enumerate(chances)]

    assert draw_graph(judgements([0.5, 0.57, 1, 0.32, 0]), 1, ("White", "Black"), 80) == [
        "White wins │  █",
        "           │  █",
        "           │  █",
        "           │ ▄█",
        "even       ┼─────",
        "           │   ██",
        "           │   ▀█",
        "           │    █",
        "Black wins │    █",
        "               mB",
        "            1",
    ]
    assert max(map(len, draw_graph(judgements([1] * 512), 1, ("White", "Black"), 80))) <= 80
