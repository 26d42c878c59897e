import subprocess
import sys
import threading

import pytest

from henka.adapters import EngineError, open_engine
from henka.adapters.engines.dialects import DIALECTS
from henka.engine import VARIANTS, Board, Clock, Limits, Score, SearchControl, Searcher
from tests.adapters.engines.support import DECLARABLE, HENKA, mock
from tests.adapters.support import PATIENCE

SHOGI, QUICK = Board("shogi"), Limits(depth=3)


@pytest.fixture(scope="module", params=DIALECTS)
def henka(request):
    with open_engine(HENKA, proto=request.param, timeout=PATIENCE) as engine:
        yield engine


@pytest.mark.parametrize("variant", VARIANTS)
def test_henka_answers_as_the_library_does(henka, variant):
    board = Board(variant)
    board.push(min(board.legal_moves, key=str))
    henka.clear()
    found, expected = henka.search(board, QUICK), Searcher().search(board, QUICK)
    assert (found.pv, found.score, found.depth, found.nodes) == (expected.pv, expected.score, 3, expected.nodes)
    assert henka.name.startswith("Henka")


def test_the_ends_of_a_game(henka):
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")
    found = henka.search(board, Limits(clock=Clock(60_000, 100), depth=3))
    assert (str(found.move), found.score) == ("G*5b", Score(mate=1))
    board.push(found.move)
    assert henka.search(board, QUICK)[:2] == (Score(mate=0), ())
    assert henka.search(Board("shogi", DECLARABLE), QUICK).declares


def test_a_search_is_held_to_its_moves(henka):
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")
    quiet, mate = board.parse_move("5i5h"), board.parse_move("G*5b")
    assert henka.search(board, QUICK._replace(moves=(quiet,))).move == quiet
    assert henka.search(board, QUICK._replace(moves=(quiet, mate)))[:2] == (Score(mate=1), (mate,))


def test_several_lines_are_ranked(henka):
    lines = {}
    henka.multipv = 3
    best = henka.search(SHOGI, QUICK, report=lambda line: lines.update({line.multipv: line}))
    henka.multipv = 1
    assert len({lines[rank].move for rank in (1, 2, 3)}) == 3
    assert (best.pv, best.score) == (lines[1].pv, lines[1].score)


def test_a_control_stops_a_search_without_limits(henka):
    control = SearchControl()
    assert henka.search(SHOGI, Limits(), report=lambda _: control.stop(), control=control).move in SHOGI.legal_moves
    with pytest.raises(ValueError, match="needs a depth"):
        henka.search(SHOGI, Limits())


@pytest.mark.parametrize("protocol", DIALECTS)
def test_no_score_is_made_up(protocol):
    for fault, score in (("", Score(cp=30)), ("mute", Score())):
        with open_engine(mock(fault), "shogi", protocol, timeout=PATIENCE) as engine:
            assert engine.search(SHOGI, QUICK).score == score


@pytest.mark.parametrize("protocol", ["usi", "xboard"])
@pytest.mark.parametrize(
    ("fault", "cause"), [("crash", "status 3"), ("illegal", "no legal move"), ("claim", "false declaration")]
)
def test_a_fault_is_an_error_each_time(protocol, fault, cause):
    with open_engine(mock(fault), "shogi", protocol, timeout=PATIENCE) as engine:
        for _ in range(2):
            with pytest.raises(EngineError, match=cause):
                engine.search(SHOGI, QUICK)


@pytest.mark.parametrize("protocol", ["usi", "xboard"])
def test_a_refused_option_is_an_error(protocol):
    with pytest.raises(EngineError, match="no such style"):
        open_engine(mock(), "shogi", protocol, options={"style": "wild"}, timeout=PATIENCE)


def test_an_xboard_engine_is_restarted_to_be_rid_of_a_limit():
    timed, clock = Limits(movetime=60_000), Limits(clock=Clock(60_000))
    steps = [(clock, False), (timed, False), (QUICK, False), (Limits(depth=2), False), (timed, True), (clock, True)]
    with open_engine(mock(), "shogi", "xboard", timeout=PATIENCE) as engine:
        for limits, restarts in steps:
            earlier = engine._client
            engine.search(SHOGI, limits)
            assert (engine._client is not earlier) == restarts


def test_an_engine_tells_which_games_it_plays():
    with open_engine(mock("", 'variants="normal,shogi" done=1'), proto="xboard", timeout=PATIENCE) as engine:
        assert list(filter(engine.plays, VARIANTS)) == ["shogi"]
        with pytest.raises(EngineError, match="does not offer bario"):
            engine.prepare("bario")


def test_closing_ends_a_search_in_another_thread():
    engine, errors, control = open_engine(HENKA, "shogi", timeout=PATIENCE), [], SearchControl()
    has_begun = threading.Event()

    def search():
        try:
            engine.search(SHOGI, Limits(), report=lambda _: has_begun.set(), control=control)
        except EngineError as error:
            errors.append(error)

    thread = threading.Thread(target=search)
    thread.start()
    assert has_begun.wait(PATIENCE)
    engine.close()
    thread.join()
    assert len(errors) == 1
    with pytest.raises(ValueError, match="closed"):
        engine.search(SHOGI, QUICK)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ({"command": "no-such-engine"}, EngineError, "was not found"),
        ({"command": [sys.executable, "-c", "print('bye')"]}, EngineError, "cannot start"),
        ({"command": " "}, ValueError, "names no program"),
        ({"command": HENKA, "proto": "csa"}, ValueError, "usi, uci, ugi, xboard"),
        ({"command": HENKA, "variant": "chess"}, ValueError, "unknown game"),
        ({"command": HENKA, "options": {"Hash": "1\nquit"}}, ValueError, "one line"),
    ],
)
def test_a_wrong_call_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        open_engine(**call)


def test_the_engine_process_does_not_import_it():
    code = "import sys, henka.adapters.cli; print([name for name in sys.modules if 'adapters.en' in name])"
    assert subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True).stdout == "[]\n"
