import pytest

from henka.engine import Board, Limits, SearchControl, Searcher
from henka.engine.core import Signals, TranspositionTable, Worker
from henka.engine.core.constants import MATE
from henka.protocol.dialects import get_dialect
from henka.protocol.handler import Handler
from henka.protocol.session import Session
from henka.protocol.streams import Output

KINGS_WALK = "5i5h 5a5b 5h4h 5b4b 4h3h 4b3b 3h4h 3b4b 4h5h 4b5b 5h6h 5b6b"


def played(moves, variant="bario", position="startpos"):
    board = Board(variant, position)
    for move in moves.split():
        board.push(move)
    return board


def stand_off():
    """The pawn's move gives it away, and the king's repeats the position."""
    walk = "1i1h 1a1b 1h2h 1b2b 2h3h 2b3b 3h3i 3b3a 3i2i 3a2a 2i1i 2a1a"
    return played(walk, position="u7k/9/9/4p4/9/4P4/9/9/U7K b - 1 -")


def loaded(board):
    worker = Worker()
    worker.load(board._game, TranspositionTable(1), Signals(), 1, 1, None, None, b"")
    return worker


@pytest.mark.parametrize(
    ("moves", "plies"),
    [("", 0), (KINGS_WALK, 12), ("5i5h 5a5b 7g7f", 0), ("7g7f 5a5b 5i5h", 2), ("5i5h 2b3bG 5h5i", 1)],
)
def test_idle_plies_are_counted_from_the_last_progress(moves, plies):
    assert loaded(played(moves)).idle_plies() == plies


def test_shogi_has_no_stand_offs():
    assert loaded(played(KINGS_WALK, "shogi")).idle_plies() == 0


def test_only_a_move_that_waits_pays_and_no_win_does():
    board = played(KINGS_WALK)
    worker = loaded(board)
    worker.charge_idle_moves(200)
    codes = {move: board.parse_move(move)._code for move in ("6h5h", "7g7f", "2h3hG")}
    assert [worker.with_toll(50, code, -1) for code in codes.values()] == [-150, 50, 50]
    assert worker.with_toll(MATE - 3, codes["6h5h"], -1) == MATE - 3
    with pytest.raises(ValueError, match="illegal root move"):
        worker.with_toll(0, 12345, 1)


def test_a_player_prefers_progress_to_a_draw_that_an_analyst_would_take():
    board = stand_off()
    moves = ("1i1h", "5f5e")
    analyst, player = Searcher(), Searcher()
    player.breaks_stand_offs = True
    analyst.use_network = player.use_network = False
    waits, breaks = (each.search(board, Limits(depth=4, moves=moves)) for each in (analyst, player))
    assert (waits.move.usi(), waits.score.cp) == ("1i1h", 0)
    assert breaks.move.usi() == "5f5e" and breaks.score.cp < -50


def test_a_score_is_reported_without_the_toll():
    player = Searcher()
    player.breaks_stand_offs = True
    assert player.search(stand_off(), Limits(depth=6, moves=("1i1h",))).score.cp == 0


@pytest.mark.parametrize("depth_limit", [0, 4])
@pytest.mark.parametrize("is_analysis", [False, True], ids=["pondering without a clock", "analysis"])
def test_a_player_pays_and_an_analyst_does_not_whatever_the_limits(is_analysis, depth_limit):
    session = Session("bario", Output(1))
    session.voice = Handler(session, get_dialect("usi"))
    session.engine.most_depth = depth_limit
    session.set_position("startpos", KINGS_WALK.split())
    control = SearchControl(pondering=not is_analysis)
    session.search(Limits(), lambda _: control.stop(), control, is_analysis=is_analysis)
    toll = session.engine._workers[0].with_toll(0, session.board.parse_move("6h5h")._code, 1)
    assert (toll == 0) == is_analysis
