"""What a script expects of a board, beyond the rules."""

import copy
import pickle
import random

import pytest

from henka.engine import VARIANTS, Board, IllegalMoveError, InvalidPositionError, Move, Side
from henka.engine.facade import Engine
from henka.engine.records import Ending, format_record, parse_records, read_move
from tests.cases import known_positions, random_game, varied_boards

KINGS = "4k4/9/9/9/9/9/9/9/4K4"


@pytest.mark.parametrize(
    "text",
    [
        "startpos moves 7g7f 3c3d",
        "position startpos moves c3c4 g7g6",
        f"sfen {Board('shogi').sfen()} moves 7g7f 3c3d",
        f"position fen {Board('shogi').fen()} moves 7g7f 3c3d\n",
        f"{Board('shogi').sfen()} moves 7g7f 3c3d",
    ],
)
def test_a_board_takes_a_position_command(text):
    board = Board("shogi", text)
    assert list(map(str, board.move_stack)) == ["7g7f", "3c3d"]
    assert board.root() == Board("shogi") == Board("shogi", text.partition("moves")[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("startpos moves 7g7f 7f7e", "move 2: illegal move 7f7e in "),
        ("startpos moves pass", "move 1: 'pass' is not a shogi move"),
        ("startpos 7g7f", "unexpected field '7g7f'"),
        ("position sfen moves 7g7f", "empty"),
    ],
)
def test_a_bad_position_command_is_an_invalid_position(text, cause):
    with pytest.raises(InvalidPositionError, match=cause):
        Board("shogi", text)


@pytest.mark.parametrize(("tail", "number"), [("- 2", 3), ("- - 2", 1), ("- - 7 2", 3), ("- 7 2", 3), ("2", 1)])
def test_a_lone_counter_after_one_dash_is_the_move_number(tail, number):
    assert Board("shogi", f"{KINGS}[-] w {tail}").sfen() == f"{KINGS} b - {number}"


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_way_to_ask_agrees_on_what_is_legal(variant):
    chooser, seen = random.Random(0), []
    for board in varied_boards(variant):
        listed = board.legal_moves
        legal = set(listed)
        seen += chooser.sample(listed, min(4, len(listed)))
        for move in chooser.sample(seen, min(6, len(seen))) + seen[-8:]:
            assert board.is_legal(move) == (move in listed) == (move in legal)
            is_spelled = move.usi() in map(Move.usi, listed)
            assert board.is_legal(move.usi()) == (move.usi() in listed) == (move.uci() in listed) == is_spelled


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_moves_to_each_square_make_up_all_moves(variant):
    squares = {move.to_square for board in varied_boards(variant) for move in board.legal_moves}
    for board in varied_boards(variant):
        by_square = [move for square in sorted(squares) for move in board.legal_moves_to(square)]
        assert by_square == sorted(board.legal_moves, key=lambda move: move.to_square), board.sfen()


@pytest.mark.parametrize("stranger", ["", "resign", "7g7e", "7g7f+", "P*5e", Board("more10").legal_moves[0]])
def test_what_is_no_move_here_is_not_legal(stranger):
    board = Board("shogi")
    assert not board.is_legal(stranger)
    assert stranger not in board.legal_moves


def test_a_listed_move_is_legal_only_in_its_own_position():
    board = Board("shogi")
    first = board.legal_moves
    board.push(first[0])
    assert not any(map(board.is_legal, first))
    second = board.legal_moves
    board.pop()
    assert not any(map(board.is_legal, second))


def test_legal_moves_is_a_list_of_its_own():
    board = Board("shogi")
    moves = board.legal_moves
    moves.remove(board.parse_move("7g7f"))
    assert ("7g7f" in moves, "7g7f" in board.legal_moves, 5 in moves) == (False, True, False)
    board.push("2g2f")
    for twin in (moves, copy.deepcopy(moves), pickle.loads(pickle.dumps(moves))):
        assert isinstance(twin, list)
        assert twin == moves and "2g2f" in twin


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_move_survives_a_pickle(variant):
    move = Board(variant).legal_moves[0]
    assert pickle.loads(pickle.dumps(move)) is copy.deepcopy(move) is move


def test_boards_are_equal_by_game_position_and_move_number():
    board = Board("shogi", "startpos moves 7g7f 3c3d 2g2f")
    assert board == Board("shogi", "startpos moves 2g2f 3c3d 7g7f") == Board("shogi", board.fen()) == board.copy()
    assert board != Board("shogi", board.sfen().replace(" 4", " 6"))
    assert board != board.sfen()
    assert Board("shogi", f"{KINGS} b - 1") != Board("bario", f"{KINGS} b - 1 -") != Board("bario", f"{KINGS} b - 1 G")
    with pytest.raises(TypeError, match="unhashable"):
        hash(board)


def test_a_subclass_may_keep_notes_of_its_own():
    class Counting(Board):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.pushes = 0

        def push(self, move):
            super().push(move)
            self.pushes += 1

    board = Counting("shogi", "startpos moves 7g7f")
    board.push(move="3c3d")
    assert (board.pushes, str(board.peek()), board.root().peek()) == (1, "3c3d", None)


@pytest.mark.parametrize("variant", VARIANTS)
def test_gives_check_foretells_is_check(variant):
    checks = 0
    for board in varied_boards(variant):
        for move in board.legal_moves:
            foretold = board.gives_check(move)
            board.push(move)
            assert foretold == board.is_check()
            board.pop()
            checks += foretold
    assert bool(checks) == (variant != "more10")


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("fact", ["is_capture", "gives_check", "causes_reset"])
def test_an_illegal_move_has_no_facts(variant, fact):
    with pytest.raises(IllegalMoveError):
        getattr(Board(variant), fact)("a1a5")


@pytest.mark.parametrize(
    ("variant", "position", "side", "square", "expected"),
    [
        ("shogi", None, Side.FIRST, "7h", {"c1", "d1", "h2"}),
        ("shogi", None, Side.FIRST, "c3", {"b1", "b2"}),
        ("shogi", None, Side.SECOND, "5e", set()),
        ("shogi", "k3r4/9/9/9/9/9/9/4G4/4K4 b - 1", Side.FIRST, "4h", {"e1", "e2"}),
        ("bario", "k7u/9/9/9/9/9/9/9/U7K b - 1 N", Side.FIRST, "8g", {"a1"}),
        ("bario", "k7u/9/9/9/9/9/9/9/U7K b - 1 G", Side.FIRST, "8g", set()),
        ("more10", "k1/2/du/U1/2 b", Side.FIRST, "a3", {"a2"}),
        ("more10", "k1/2/du/U1/2 b", Side.FIRST, "b3", set()),
    ],
)
def test_attackers(variant, position, side, square, expected):
    assert set(Board(variant, position).attackers(side, square)) == expected


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_mover_attacks_its_destination(variant):
    for board in varied_boards(variant):
        for move in board.legal_moves[::3]:
            assert move.drop or move.from_square in board.attackers(board.turn, move.to_square)


@pytest.mark.parametrize(
    ("variant", "ahead", "behind"),
    [
        ("shogi", f"{KINGS} b 2R 1", f"{KINGS} w 2R 1"),
        ("bario", "u3k4/9/9/9/9/9/9/9/4K3U b 2R2G 1 -", "u3k4/9/9/9/9/9/9/9/4K3U w 2R2G 1 -"),
        ("more10", "k1/2/2/TU/KD w", "k1/2/2/TU/KD b"),
    ],
)
def test_evaluate_is_the_engines_score_for_the_mover(variant, ahead, behind):
    ahead, behind = Board(variant, ahead), Board(variant, behind)
    assert Engine(1).evaluate(ahead) == ahead.evaluate() > 0 > behind.evaluate()


@pytest.mark.parametrize(
    ("variant", "before", "move", "readable"),
    [
        ("shogi", "", "7g7f", "P7g-7f"),
        ("shogi", "7g7f 3c3d", "b2h8+", "B8hx2b+"),
        ("shogi", "7g7f 3c3d 8h2b+ 3a2b", "B@e5", "B*5e"),
        ("bario", "", "2h7hR", "U2h-7h=R"),
        ("more10", "", "b2b3t", "Ub2-b3=T"),
    ],
)
def test_a_readable_move_names_its_piece(variant, before, move, readable):
    assert Board(variant, f"startpos moves {before}").readable(move) == readable


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_readable_move_is_read_back(variant):
    for board in varied_boards(variant):
        for move in board.legal_moves[::11]:
            assert read_move(board, board.readable(move)) == move


def test_a_japanese_move_knows_the_one_before():
    assert Board("shogi", "startpos moves 7g7f 3c3d 8h2b+").japanese("3a2b") == "△同\u3000銀"


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_board_makes_a_record_of_its_game(variant):
    *_, board = random_game(variant, 2, 40, known_positions(variant)[1])
    (read,) = parse_records(format_record(board.record(), "pgn"), variant)
    assert (read.board(), read.board().move_stack) == (board, board.move_stack)


def test_the_record_of_a_finished_game_has_its_ending():
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b")
    assert (board.record().ending, board.root().record().ending) == (Ending("1-0", "checkmate"), Ending())
