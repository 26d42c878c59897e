import cshogi
import pytest

from henka.adapters.web.board.moves import load_board, notes_of_game
from henka.adapters.web.board.positions import describe_position
from henka.adapters.web.board.variants import describe_variant
from henka.adapters.web.library.exchange import read_text
from henka.engine import VARIANTS, Board
from tests.adapters.web.support import RESET_POSITION, random_positions


def find_checkers(board):
    return {checker["square"]: checker["tiles"] for checker in describe_position(board)["checkers"]}


@pytest.mark.parametrize(
    ("position", "checkers"),
    [
        ("4k3u/9/9/9/4U4/9/9/9/K7U w - 1 RGLg", {"5e": ["R", "L"]}),
        ("4k3u/9/9/9/4U4/9/9/9/K7U w - 1 Gg", {}),
        ("4k3u/9/3U5/9/4U4/9/4U4/9/K8 w - 1 NLg", {"6c": ["N"], "5e": ["L"]}),
        ("4k3u/9/9/9/8+B/9/9/9/K7U w - 1 Bg", {"1e": []}),
        ("4k3U/9/9/9/9/9/9/3u5/4K4 b - 1 bgsl", {"6h": ["B", "G", "S"]}),
    ],
)
def test_who_gives_check(position, checkers):
    assert find_checkers(Board("bario", position)) == checkers


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_every_check_has_a_checker(variant):
    checks = [(board.sfen(), find_checkers(board)) for board in random_positions(variant, 12) if board.is_check()]
    assert len(checks) > 30
    assert [sfen for sfen, checkers in checks if not checkers] == []


def test_the_page_gets_the_moves_that_cshogi_finds():
    for board in random_positions("shogi", 1):
        if not board.outcome():
            moves = describe_position(board)["moves"]
            spelled = {f"{move['from'] or move['drop'] + '*'}{move['to']}{'+' * move['promotion']}" for move in moves}
            assert spelled == set(map(cshogi.move_to_usi, cshogi.Board(board.sfen()).legal_moves))


def test_a_reset_lists_each_double_with_its_tile():
    last = describe_position(load_board("bario", RESET_POSITION, ["9i9hG"]))["last"]
    assert {tuple(double.values()) for double in last["reset"]} == {("7c", 1, "+R"), ("8h", 0, "+B"), ("9h", 0, "G")}
    dropped = notes_of_game(load_board("bario", "4k3u/9/9/9/9/9/9/9/4K4 b RU 1 Gs", ["R*1e"]))
    assert dropped[0]["reset"] == [{"square": "1e", "side": 0, "kind": "R"}]


def test_only_the_moves_that_reset_are_marked():
    moves = describe_position(Board("bario", RESET_POSITION))["moves"]
    assert {move["usi"] for move in moves if move["resets"]} == {"9i9hG", "9i8iG", "8h1a"}


def test_the_guide_agrees_with_the_written_rules():
    more10 = describe_variant("more10")
    assert more10["captures"] == {"U": ["D", "K"], "D": ["T", "K"], "T": ["U", "K"], "K": ["U", "D", "T", "K"]}
    common = {(-1, 0), (1, 0), (-1, 1), (1, 1)}
    assert set(more10["steps"]["T"]) == common | {(0, 3), (0, -1), (0, -2), (0, -3)}
    assert set(more10["steps"]["D"]) == common | {(0, 2), (0, -1), (0, -2)}
    assert describe_variant("bario")["steps"]["N"] == [(-1, 2), (1, 2)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_what_the_page_shows_can_be_pasted_back(variant):
    for board in random_positions(variant, 1):
        for text in (board.sfen(), board.fen()):
            assert Board(variant, read_text(text, variant, None)["game"]["start"]).key == board.key
    notes = notes_of_game(board)
    for notation in notes[0].keys() & {"label", "japanese"}:
        listed = "\n".join(
            f"{ply} {note[notation]}" if notation == "label" else note[notation] for ply, note in enumerate(notes, 1)
        )
        assert [node["usi"] for node in read_text(listed, variant, None)["game"]["nodes"]] == [
            note["usi"] for note in notes
        ]
