"""The options that people set in a GUI."""

import os
import subprocess

import pytest

from henka.engine import VARIANTS, Board
from tests.driver import HENKA, best_moves, errors, field, last_info, score, script, starting

HANDICAP_ENTRY = "+R+BK6/9/9/9/9/9/+p+p+p+p+p+p+p+p+p/g8/4k4 w 2G2S2N2L9Pg2s2n2l 120"
TWENTY_EIGHT_POINTS = "4K4/G8/+P+P+P+P+P+P+P+P+P/9/9/9/9/9/4k4 b 2RB3N 1"


def options(**values):
    return [f"setoption name {name} value {value}" for name, value in values.items()]


@pytest.mark.parametrize(
    ("rule", "position", "declares"),
    [
        ("CSARule27H", HANDICAP_ENTRY, True),
        ("CSARule27", HANDICAP_ENTRY, False),
        ("CSARule24H", HANDICAP_ENTRY, False),
        ("CSARule24H", HANDICAP_ENTRY.replace("9P", "5P"), True),
        ("csarule27", TWENTY_EIGHT_POINTS, True),
        ("CSARule27H", TWENTY_EIGHT_POINTS.replace("3N", "2N"), False),
        ("CSARule24", TWENTY_EIGHT_POINTS, False),
        ("CSARule24", TWENTY_EIGHT_POINTS.replace("3N", "3N2L"), False),
        ("CSARule24", TWENTY_EIGHT_POINTS.replace("3N", "3N3L"), True),
        ("NoEnteringKing", TWENTY_EIGHT_POINTS, False),
    ],
)
def test_entering_king_rules(rule, position, declares):
    commands = [*options(EnteringKingRule=rule), f"position sfen {position}", "go depth 1"]
    assert (best_moves(script(["usi", *commands])) == ["win"]) == declares
    in_uci = script(["uci", *commands])
    assert ((score(last_info(in_uci)), best_moves(in_uci)) == ("mate 1", ["0000"])) == declares


def test_the_search_foresees_a_declaration_under_the_rule_in_force():
    position, go = (
        "position sfen 4K4/9/1+P+P+P+P+P+P+P+P/G8/9/9/9/9/4k4 b 2RB3NS 1 moves S*1a 5i5h",
        "go depth 4 searchmoves 9d9c",
    )
    lines = script([position, go, *options(EnteringKingRule="CSARule24"), go])
    assert [score(line) == "mate 3" for line in starting("info depth 4", lines)] == [True, False]


def test_the_default_rule_and_the_type_of_a_file_depend_on_the_dialect():
    def declared(greeting, name):
        return starting(f"option name {name} ", script([greeting]))[0].split()[4:7]

    assert declared("usi", "EnteringKingRule") == ["combo", "default", "CSARule27"]
    assert declared("uci", "EnteringKingRule") == ["combo", "default", "NoEnteringKing"]
    assert [declared(greeting, "EvalFile")[0] for greeting in ("usi", "uci")] == ["filename", "string"]


def test_a_missing_tablebase_folder_is_an_error_and_is_remembered(tmp_path):
    lines = script([*options(More10Table=tmp_path / "typo"), "go depth 1"], "more10")
    assert ["is no folder" in line for line in errors(lines)] == [True]
    assert f"`henka solve --folder {tmp_path / 'typo'}` builds it" in "".join(lines)
    assert not errors(script([*options(More10Table=tmp_path), *options(More10Table="auto")], "more10"))


def test_uci_reports_the_draw_by_length():
    lines = script(["uci", *options(MaxMovesToDraw=2), "position startpos moves c3c4 g7g6", "go depth 3", "d"])
    assert (score(last_info(lines)), best_moves(lines), lines[-1]) == ("cp 0", ["(none)"], "Result: 1/2-1/2 max-plies")


@pytest.mark.parametrize("go", ["go", "go depth 50 nodes 99999999", "go byoyomi 99999999"])
def test_the_limits_cap_every_search(go):
    assert field(last_info(script([*options(NodesLimit=30_000), go])), "nodes") == "30000"
    assert field(last_info(script([*options(DepthLimit=9), go])), "depth") == "9"


def test_a_lower_limit_in_go_stands():
    assert field(last_info(script([*options(DepthLimit=9), "go depth 2"])), "depth") == "2"


@pytest.mark.parametrize(
    ("greeting", "value", "resigns"), [("usi", 1000, True), ("usi", 0, False), ("usi", 99999, False), ("uci", 1, False)]
)
def test_resigning(greeting, value, resigns):
    lines = script(
        [greeting, *options(ResignValue=value), "position sfen 4k4/9/9/9/9/9/9/9/4K4 b 2r2b2g 1", "go depth 4"]
    )
    assert (best_moves(lines) == ["resign"]) == resigns


def test_a_low_level_does_not_resign_over_a_bad_move_that_it_has_drawn():
    settings = [*options(ResignValue=300, Seed=1, UseNNUE="false"), "setoption name Skill Level value 0"]
    lines = script(["usi", *settings, "position startpos moves 7g7f 3c3d", *["go"] * 100])
    assert any(int(field(line, "cp")) <= -300 for line in lines if " cp " in line)
    assert "resign" not in best_moves(lines)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_skill_level_reports_the_legal_move_that_it_plays(variant):
    commands = [command for level in range(20) for command in (*options(SkillLevel=level), "go")]
    lines = starting(("info depth", "bestmove"), script(commands, variant))
    moves = [Board(variant).parse_move(move).usi() for move in best_moves(lines)]
    assert moves == [field(line, "pv") for line in lines[::2]]
    assert len(moves) == 20


def test_a_seed_makes_a_skill_level_reproducible():
    def moves(seed):
        return best_moves(script([*options(SkillLevel=0, Seed=seed), *["go"] * 12]))

    assert moves(7) == moves(7) != moves(8)
    assert moves(0) != moves(0)
    assert len(set(moves(7))) > 3


@pytest.mark.parametrize("variant", VARIANTS)
def test_threads_change_no_skill_level_and_no_small_search(variant):
    def searches(threads):
        commands = [command for level in range(20) for command in (*options(SkillLevel=level), "go")]
        lines = script([*options(Threads=threads, Seed=1), "go nodes 1000", "go depth 3", *commands], variant)
        return [(field(line, "nodes"), score(line), field(line, "pv")) for line in starting("info depth", lines)]

    assert searches(4) == searches(1)


def test_even_the_lowest_level_takes_a_mate_in_one():
    commands = [*options(SkillLevel=0), "position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1", *["go"] * 5]
    assert best_moves(script(commands)) == ["G*5b"] * 5


def test_the_evaluation_is_named_when_it_changes():
    lines = script(["go depth 1", "go depth 1", *options(UseNNUE="false"), "go depth 1"])
    assert [line.split()[2:4] for line in starting("info string", lines)] == [
        ["network", "shogi.nnue"],
        ["no", "network:"],
    ]


@pytest.mark.parametrize(
    ("commands", "status", "answers"),
    [
        ("go depth 8\ngo depth 1\n", 0, 2),
        ("go depth 8\ncastle\ngo depth 1\n", 1, 1),
        ("position startpos moves 1a1b\ngo depth 1\n", 1, 0),
        ("setoption name Hash value 0\ngo depth 1\n", 1, 0),
        ("xboard\nusermove a1a9\ngo\n", 1, 0),
    ],
)
def test_strict_ends_at_the_first_refusal(commands, status, answers):
    done = subprocess.run([HENKA, "--strict"], input=commands, capture_output=True, text=True, timeout=60)
    lines = done.stdout.splitlines()
    assert (done.returncode, len(best_moves(lines)), len(done.stderr.splitlines())) == (status, answers, status)
    assert len(errors(lines) + starting("Illegal", lines)) == status


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "my book.db"
    moves = "9g9f 1c1d 10 7 1\n1g1f none 10 7 1\n5e5d none 10 7 99\n"
    path.write_text(f"#YANEURAOU-DB2016 1.00\nsfen {Board('shogi').sfen()}\n{moves}")
    return path


def test_the_book_is_played_with_variety_and_only_when_asked(book):
    def moves(*commands, seed=5):
        return best_moves(script([*options(BookFile=book, Seed=seed), *commands]))

    games = [*options(USI_OwnBook="true"), *["usinewgame", "go depth 2"] * 20]
    assert set(moves(*games)) == {"9g9f", "1g1f"}
    assert moves(*games) == moves(*games) != moves(*games, seed=6)
    assert moves(games[0], "go searchmoves 1g1f 7g7f depth 2") == ["1g1f"]
    assert starting("info string book", script([*options(BookFile=book), "go depth 1", games[0], "go infinite"])) == []


def test_a_path_may_begin_at_home(book):
    at_home = os.environ | dict.fromkeys(("HOME", "USERPROFILE"), str(book.parent))
    assert not errors(script(options(BookFile=f"~/{book.name}", DebugLog="~/dialogue.log"), env=at_home))
    assert book.with_name("dialogue.log").exists()


def test_the_game_may_be_named_after_its_book(book):
    lines = script([*options(OwnBook="true", BookFile=book, USI_Variant="shogi"), "isready", "go depth 1"], "more10")
    assert best_moves(lines)[0] in ("9g9f", "1g1f")


def test_a_book_that_is_missing_or_vanishes_is_named_once(book, start_engine):
    assert ["absent.db" in error for error in errors(script([*options(BookFile="absent.db"), "isready"]))] == [True]
    engine = start_engine()
    engine.send(*options(OwnBook="true", BookFile=book))
    engine.sync()
    book.unlink()
    engine.send("go depth 1", "go depth 1")
    lines = engine.finish()
    assert ([book.name in error for error in errors(lines)], len(best_moves(lines))) == ([True], 2)


@pytest.mark.parametrize(
    ("position", "is_right"),
    [
        ("startpos", lambda wins, draws, losses: abs(wins - losses) < 100 and 0 < draws < 100),
        ("sfen 4k4/9/9/9/9/9/9/9/4K4 w 2R2B2G 1", lambda wins, draws, losses: losses > 900),
        ("sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1", lambda *chances: chances == (1000, 0, 0)),
        ("startpos moves" + " 5i5h 5a5b 5h5i 5b5a" * 3, lambda *chances: chances == (0, 1000, 0)),
    ],
)
def test_the_chances_of_winning_drawing_and_losing(position, is_right):
    line = last_info(script(["uci", *options(UCI_ShowWDL="true"), f"position {position}", "go depth 3"]))
    chances = [int(word) for word in line.partition(" wdl ")[2].split()[:3]]
    assert sum(chances) == 1000
    assert is_right(*chances)
