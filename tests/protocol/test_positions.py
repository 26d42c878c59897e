import pytest

from henka.engine import VARIANTS, Board
from tests.cases import assert_playable, random_game
from tests.driver import best_moves, errors, last_info, score, script, starting

ROOK_SHUFFLE = "startpos moves" + " 2h3h 8b7b 3h2h 7b8b" * 3
MATED = "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b"
KING_SHUFFLE = "fen k1/2/2/2/K1 w - - 0 1 moves" + " a1b1 a5b5 b1a1 b5a5" * 2


@pytest.mark.parametrize(
    ("variant", "position", "cause"),
    [
        ("shogi", "startpos moves 7g7f 3c3d 7f7d 8c8d", "move 3 of the list: illegal move 7f7d"),
        ("shogi", "startpos moves 7g7f resign", "move 2 of the list: 'resign'"),
        ("shogi", "startpos 7g7f", "moves is missing"),
        ("shogi", "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9", "9 ranks"),
        ("shogi", "sfen 4k4/9/9/9/4R4/9/9/9/4K4 b - 1", "not to move is in check"),
        ("shogi", "sfen", "empty"),
        ("shogi", "", "needs startpos"),
        ("bario", "sfen 4k3u/9/9/9/9/9/9/9/U3K4 b - 1", "piles"),
        ("shogi", "startpos moves" + " 5i5h 5a5b 5h5i 5b5a" * 5000 + " 7g7f", "20000 plies"),
        ("shogi", "startpos moves" + " 5i5h" * 250_000, "1 MB"),
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.parametrize(("greeting", "no_move"), [("usi", "resign"), ("uci", "(none)")])
def test_a_refused_position_is_never_replaced_by_the_one_before(variant, position, cause, greeting, no_move):
    commands = [greeting, "position startpos", f"position {position}", "go depth 1", "position startpos", "go depth 1"]
    lines = script(commands, variant)
    assert cause in errors(lines)[0]
    assert best_moves(lines)[0] == no_move
    Board(variant).push(best_moves(lines)[1])


def test_a_longer_shorter_or_different_list_is_followed():
    lists = ["7g7f", "7g7f 3c3d", "7g7f 3c3d 9i9a", "7g7f 3c3d", "7g7f", "2g2f 3c3d", ""]
    lines = script([command for moves in lists for command in (f"position startpos moves {moves}", "d")])
    expected = []
    for moves in lists[:2] + lists[3:]:
        expected.append(f"Sfen: {assert_playable(Board('shogi'), moves.split()).sfen()}")
    assert starting("Sfen", lines) == expected


@pytest.mark.parametrize("greeting", ["usi", "uci", "ugi"])
def test_every_dialect_reads_both_spellings_after_either_keyword(greeting):
    board = Board("bario")
    positions = [f"{keyword} {text}" for keyword in ("sfen", "fen") for text in (board.sfen(), board.fen())]
    commands = [command for text in positions for command in (f"position {text} moves 2h7hR c7c6", "d")]
    board.push("2h7hR")
    board.push("7c7d")
    assert starting("Fen", script([greeting, *commands], "bario")) == [f"Fen: {board.fen()}"] * 4


@pytest.mark.parametrize(
    ("greeting", "variant", "position", "expected_score", "move"),
    [
        ("usi", "shogi", MATED, "mate -0", "resign"),
        ("usi", "more10", "fen 2/2/2/2/K1 w", "mate -0", "resign"),
        ("uci", "shogi", MATED, "mate 0", "(none)"),
        ("uci", "shogi", ROOK_SHUFFLE, "cp 0", "(none)"),
        ("uci", "more10", KING_SHUFFLE, "mate 1", "0000"),
        ("uci", "more10", "fen 2/2/2/2/K1 w", "mate 1", "0000"),
        ("uci", "more10", "fen 2/2/2/2/K1 b", "mate 0", "(none)"),
        ("uci", "shogi", "sfen 8k/9/9/9/7R1/9/9/9/K8 b - 1 moves" + " 2e1e 1a2a 1e2e 2a1a" * 3, "mate 0", "(none)"),
    ],
)
def test_go_when_the_game_is_over(greeting, variant, position, expected_score, move):
    lines = script([greeting, f"position {position}", "go depth 3"], variant)
    assert (score(last_info(lines)), best_moves(lines)) == (expected_score, [move])


@pytest.mark.parametrize(("variant", "position"), [("shogi", ROOK_SHUFFLE), ("more10", KING_SHUFFLE)])
def test_usi_searches_on_after_a_repetition(variant, position):
    move = best_moves(script([f"position {position}", "go depth 4"], variant))[0]
    assert not errors(script([f"position {position} {move}"], variant))


def test_uci_never_shows_a_live_position_as_drawn():
    almost = "startpos moves" + " 2h3h 8b7b 3h2h 7b8b" * 2 + " 2h3h 8b7b 3h2h"
    line = last_info(script(["uci", f"position {almost}", "go depth 3 searchmoves c8b8"]))
    assert (score(line), line.split(" pv ")[1]) == ("cp 1", "c8b8")


@pytest.mark.parametrize(
    ("greeting", "winning", "losing"), [("usi", "3", "-2"), ("uci", "2", "-1"), ("ugi", "2", "-1")]
)
def test_mate_distance_is_in_the_dialects_unit(greeting, winning, losing):
    problem = "position sfen 3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1"
    for moves, distance in (("", winning), ("9f5b+", losing)):
        assert score(last_info(script([greeting, f"{problem} moves {moves}", "go depth 10"]))) == f"mate {distance}"


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_pv_is_legal_and_stops_with_the_game(start_engine, variant):
    engine = start_engine(variant, "uci")
    engine.send("setoption name MultiPV value 2")
    checked = 0
    for seed in range(3):
        for board in random_game(variant, seed, 60):
            if board.outcome():
                break
            engine.send(f"position startpos moves {' '.join(move.uci() for move in board.move_stack)}")
            for line in starting("info depth", engine.ask("go nodes 1500", "bestmove")):
                assert_playable(board, line.split(" pv ")[1].split())
                checked += 1
    assert checked > 50
