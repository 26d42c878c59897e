import sys
import time

import pytest

from henka.adapters.xboard.controls import TimeControl
from henka.engine import VARIANTS, Board
from tests.driver import script, starting


def xboard(commands, variant="shogi"):
    return script(["xboard", "new", f"variant {variant}", *commands], "bario")


def moves(lines):
    return [line.split()[1] for line in starting("move ", lines)]


def fens(lines):
    return [line.removeprefix("Fen: ") for line in starting("Fen: ", lines)]


def test_features():
    lines = script(["xboard", "protover 2"], "more10")
    assert lines[-1] == "feature done=1"
    for feature in [
        'variants="more10,bario,shogi"',
        "setboard=1",
        "usermove=1",
        "ping=1",
        "highlight=1",
        "colors=0",
        "sigint=0",
    ]:
        assert feature in lines[0].split()


@pytest.mark.parametrize(("variant", "move"), [("shogi", "c3c4"), ("bario", "h2c2r"), ("more10", "b2b3t")])
def test_the_engine_answers_a_move_and_then_the_ping(variant, move):
    lines = xboard(["sd 4", f"usermove {move}", "ping 7"], variant)
    board = Board(variant)
    board.push(move)
    assert lines[-2:] == [f"move {board.parse_move(moves(lines)[0]).uci()}", "pong 7"]
    assert len(starting("setup", lines)) == (variant != "shogi")


def test_force_undo_and_remove():
    lines = xboard(["force", "d", "usermove c3c4", "d", "g7g6=", "usermove b2h8+", "remove", "d", "undo", "d", "undo"])
    first, second, *later = fens(lines)
    assert (later, moves(lines), lines[-1]) == ([second, first], [], "Error (no move to take back): undo")


@pytest.mark.parametrize(
    ("variant", "sent"),
    [
        ("more10", "dk***/ut***/2***/TU***/KD*** w - - 0 1"),
        ("bario", "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU[-] w 0 1"),
        ("bario", "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU w - - 0 1"),
        ("shogi", "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w 0 1"),
        ("shogi", "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"),
    ],
)
def test_setboard_reads_xboards_spellings(variant, sent):
    assert fens(xboard(["force", f"setboard {sent}", "d"], variant)) == [Board(variant).fen()]


def test_errors_have_xboards_forms():
    lines = xboard(
        ["usermove a1a9", "usermove", "dance", "level 40", "time soon", "variant chess", "setboard 9/9 w", "c3c4", "go"]
    )
    assert [line.split(" (")[0] for line in lines] == [
        "Illegal move: a1a9",
        *["Error"] * 6,
        "Illegal move: c3c4",
        "Error",
    ]


@pytest.mark.parametrize(
    ("variant", "commands", "ending"),
    [
        (
            "shogi",
            ["force", "setboard 4k4/9/4P4/9/9/9/9/9/4K4[G] w 0 1", "sd 3", "go"],
            ["move G@e8", "1-0 {checkmate}"],
        ),
        ("shogi", ["setboard 4k4/9/4P4/9/9/9/9/9/4K4[G] w 0 1", "G@e8"], ["1-0 {checkmate}"]),
        ("more10", ["setboard Ut/t1/2/2/2 w - - 0 1", "go"], ["0-1 {no-moves}"]),
        ("bario", ["force", *["e1e2", "e9e8", "e2e1", "e8e9"] * 3], ["1/2-1/2 {repetition}"]),
    ],
)
def test_the_engine_announces_the_result(variant, commands, ending):
    assert xboard(commands, variant)[-len(ending) :] == ending


@pytest.mark.parametrize(
    "clock",
    [
        ["level 0 4:57 3.0", "time 20", "otim 99999999"],
        ["level 0 0:00.2 9999999"],
        ["level 1 0:01 0", "time 25"],
        ["level 0 9999999 0", "time -5"],
        ["level 0 9999999 0", "st 0.05"],
    ],
)
def test_clocks_that_leave_little_time(clock):
    assert len(moves(xboard([*clock, "go"]))) == 1


def test_level_reads_minutes_seconds_and_increment():
    control = TimeControl()
    control.set_level("0 4:57 3.0")
    assert control.limits(5).clock == (297_000, 3000, 0, 0)
    control.set_level("40 5 0")
    assert [control.limits(ply).clock.moves_to_go for ply in (0, 79, 80)] == [40, 1, 40]


@pytest.mark.parametrize(("base", "milliseconds"), [("25+5", 1_500_000), ("0:30+0:10", 30_000), ("1.5x", 90_000)])
def test_what_follows_the_time_in_level_is_ignored(base, milliseconds):
    control = TimeControl()
    control.set_level(f"40 {base} 0")
    assert control.limits(0).clock.remaining == milliseconds


def test_a_level_in_mid_game_counts_its_moves_from_there():
    control = TimeControl()
    control.set_level("10 0:04 0", ply=18)
    assert [control.limits(ply).clock.moves_to_go for ply in (18, 19, 20, 37, 38)] == [10, 10, 9, 1, 10]
    pawns = [move for file in "abcdefghi" for move in (f"{file}3{file}4", f"{file}7{file}6")]
    assert len(moves(xboard(["force", *pawns, "level 10 0:01 0", "go"]))) == 1


def test_options_can_end_the_game():
    assert xboard(["option MaxMovesToDraw=2", "force", "c3c4", "g7g6"])[-1] == "1/2-1/2 {max-plies}"
    entered = ["force", "setboard RB2K2BR/GG5GG/S7S/9/9/9/9/9/4k4[PP] w 0 1", "sd 1", "go"]
    assert moves(xboard(entered))
    assert xboard(["option EnteringKingRule=CSARule27", *entered])[-1] == "1-0 {declaration}"
    hopeless = ["force", "setboard 4k4/9/9/9/9/9/9/9/4K4[rrbbgg] w 0 1", "sd 2", "go"]
    assert xboard(["option ResignValue=1000", *hopeless])[-1] == "resign"


def test_move_now_and_abandoning_a_move():
    assert len(moves(xboard(["st 999999", "go", "?"]))) == 1
    for command in ("force", "result 1-0 {time}", "new"):
        assert [line for line in xboard(["st 999999", "go", command, "ping 1"]) if line[0] != "#"] == ["pong 1"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_analysis_follows_the_moves_and_never_plays(start_engine, variant):
    engine = start_engine(variant)
    board = Board(variant)
    board.push(engine.ask("xboard\nnew\nanalyze", "2 ")[-1].split()[4])
    engine.send(f"usermove {board.move_stack[0].uci()}")
    engine.ask("ping 1", "pong 1")
    time.sleep(0.05)
    lines = engine.ask("exit\nping 2", "pong 2")
    board.push(lines[-2].split()[4])
    assert not moves(lines + engine.finish())


def test_the_missing_table_is_a_comment_and_can_be_switched_off():
    assert len(starting("# no MORE10 tablebase", xboard(["sd 2", "go"], "more10"))) == 1
    assert not starting("#", xboard(["option More10Table=off", "sd 2", "go"], "more10"))


def test_a_mate_is_posted_in_moves():
    lines = xboard(["force", "setboard 3sks3/9/4S4/9/9/B8/9/9/9[S] w 0 1", "post", "sd 9", "go"])
    assert lines[-2].split()[1] == "100002"


def test_a_person_is_shown_targets_and_types_in_more10():
    lines = xboard(["lift b2", "put b3", "lift a1", "put b1"], "more10")
    assert lines[-3:] == ["highlight 5/5/MM3/5/5", "choice DT", "highlight 5/5/5/RR3/1R3"]


@pytest.mark.parametrize("option", ["BookFile", "EvalFile", "DebugLog"])
@pytest.mark.parametrize("name", ["no-such/file", "not found/Permission denied/unknown host/can't alloc"])
def test_an_error_has_no_words_at_which_xboard_drops_an_engine(option, name):
    error, pong = xboard([f"option {option}={name}", "ping 1"])
    assert (error[:7], pong) == ("Error (", "pong 1")
    if (sys.platform, option) != ("win32", "BookFile"):  # where the system words the cause, in its own language
        assert "does not exist" in error
    for fatal in ("No such file", "Permission denied", "not found", "unknown host", "can't alloc"):
        assert fatal not in error
