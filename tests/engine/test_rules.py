import pytest

from henka.engine import Board, IllegalMoveError, Side
from tests.cases import after, rows


def result_of(board):
    outcome = board.outcome()
    return f"{outcome.result()} {outcome.reason}" if outcome else "none"


@pytest.mark.parametrize(("variant", "start", "moves", "result"), rows("endings.txt"))
def test_known_endings(variant, start, moves, result):
    assert result_of(after(variant, start, moves)) == result


CHASE = "2e1e 1a2a 1e2e 2a1a "


@pytest.mark.parametrize(
    ("variant", "start", "moves", "result"),
    [
        # The checked side's move makes the fourth occurrence, or the checker's does.
        ("shogi", "8k/9/9/9/8R/9/9/9/K8 w - 1", "1a2a 1e2e 2a1a 2e1e " * 3, "0-1 perpetual-check"),
        # One quiet move since the first of the four occurrences makes it a draw.
        ("shogi", "8k/9/9/9/7R1/9/9/9/K8 b - 1", "2e3e 1a1b 3e2e 1b1a " + CHASE * 2, "1/2-1/2 repetition"),
        ("shogi", "8k/9/9/9/7R1/9/9/9/K8 b - 1", CHASE * 3 + "2e3e", "none"),
        ("shogi", "8k/6G2/7G1/9/9/9/9/9/K8 b - 1", "9i9h", "1-0 no-moves"),
        ("more10", "2/2/2/2/K1 w", "", "1-0 all-captured"),
        ("more10", "2/2/2/2/K1 b", "", "1-0 all-captured"),
    ],
)
def test_other_endings(variant, start, moves, result):
    assert result_of(after(variant, start, moves)) == result


@pytest.mark.parametrize(
    ("before", "move", "expected"),
    [
        ("4k3u/9/2+r6/9/9/9/9/1+B7/U3K4 b - 1 Gs", "9i9hG", "4k3u/9/2u6/9/9/9/9/UU7/4K4 w - 2 BGrs"),
        ("4k4/9/u8/9/9/9/9/R8/4K3U b - 1 Gs", "9h9c", "4k4/9/U8/9/9/9/9/9/4K3U w U 2 RGs"),
        ("4k3u/9/9/9/9/9/9/9/U3K4 b R 1 Gs", "9i9hG", "4k3u/9/9/9/9/9/9/U8/4K4 w R 2 Gs"),
        ("4k3u/9/9/9/9/9/9/9/4K4 b RU 1 Gs", "R*1e", "4k3u/9/9/9/8U/9/9/9/4K4 w U 2 RGs"),
    ],
)
def test_resets(before, move, expected):
    assert Board("bario", before).causes_reset(move)
    assert after("bario", before, move).sfen() == expected


@pytest.mark.parametrize(
    ("position", "move"),
    [("startpos", "2h7hR"), ("4k3u/9/9/9/9/9/9/9/4K4 b RU 1 Gs", "U*1e"), ("4k3u/9/9/9/9/9/9/9/4K4 b RU 1 Gs", "5i5h")],
)
def test_moves_that_reset_nothing(position, move):
    assert not Board("bario", position).causes_reset(move)


@pytest.mark.parametrize(
    ("variant", "position", "legal", "illegal"),
    [
        ("bario", "u3k4/r8/9/9/4g4/9/9/9/U3K4 b - 1 Gs", "5i4i", "9i8iG"),
        ("bario", "4k3u/9/9/9/9/9/9/3+r5/U3K4 b - 1 Gl", "9i9hG", "5i5h"),
        ("bario", "4k3u/9/9/U8/9/9/9/9/4K3U b - 1 RNLg", "9d9cR 9d9bL", "9d9c+ 9d9aL 9d8bN 9d9c 9d9cG"),
        ("bario", "7uk/9/7G1/9/9/9/9/9/U3K4 b P 1 Ns", "P*1c", "P*1b"),
        ("bario", "7uk/9/7G1/9/9/9/9/9/U3K4 b P 1 Ls", "P*1b", "P*1a"),
        # A pawn drop that leaves no move, but gives no check, is legal.
        ("shogi", "8k/6S2/9/7G1/9/9/9/9/K8 b P 1", "P*1c", "P*5a"),
        ("shogi", "8k/6G2/7G1/9/9/9/9/9/K8 b PL 1", "L*1b", "P*1b"),
        ("more10", "2/2/k1/2/D1 w", "a1b2u a1b1t", "a1a3u a1a2u a1b2d a1b2 a1b2k"),
        ("more10", "U1/2/2/2/kK w", "a5b5u a5b5k b1a1", "a5a4u b1a1k"),
    ],
)
def test_rulings_on_moves(variant, position, legal, illegal):
    board = Board(variant, position)
    assert [board.parse_move(move).usi() for move in legal.split()] == legal.split()
    for move in illegal.split():
        with pytest.raises(IllegalMoveError):
            board.push(move)


@pytest.mark.parametrize(("pile", "is_check"), [("Lg", True), ("Gg", False)])
def test_a_blank_checks_as_any_tile_of_its_pile(pile, is_check):
    assert Board("bario", f"4k3u/9/9/9/4U4/9/9/9/K7U w - 1 {pile}").is_check() == is_check


@pytest.mark.parametrize(
    ("variant", "position", "can_declare"),
    [
        ("shogi", "RB2K2BR/GG5GG/S7S/9/9/9/9/9/4k4 b 2P 1", True),
        ("shogi", "RB2K2BR/GG5GG/S7S/9/9/9/9/9/4k4 b P 1", False),
        ("shogi", "4K4/9/9/9/9/9/s7s/gg5gg/rb2k2br w p 1", True),
        ("shogi", "4K4/9/9/9/9/9/s7s/gg5gg/rb2k2br w - 1", False),
        ("shogi", "RB2K2BR/GG5GG/S8/8S/9/9/9/9/4k4 b 9P 1", False),
        ("shogi", "RB2K2BR/GG1s3GG/S7S/9/9/9/9/9/4k4 b 9P 1", False),
        ("shogi", "RB5BR/GG5GG/S7S/4K4/9/9/9/9/4k4 b 9P 1", False),
        ("bario", "UU2K2UU/UU5UU/U7U/9/9/9/9/9/4k4 b 18P 1 2R2B", True),
        ("bario", "UU2K2UU/UU5UU/U7U/9/9/9/9/9/4k4 b 17P 1 2R2B", False),
    ],
)
def test_declaration(variant, position, can_declare):
    assert Board(variant, position).can_declare() == can_declare


def test_the_winner_is_a_side():
    assert after("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "G*5b").outcome() == (Side.FIRST, "checkmate")


@pytest.mark.parametrize(
    ("variant", "position", "checkers"),
    [
        ("shogi", "startpos", []),
        ("more10", "startpos", []),
        ("shogi", "4k4/9/5N3/9/4R4/9/9/9/4K4 w - 1", ["e5", "f7"]),
        ("bario", "4k3u/9/9/9/4U4/9/9/9/K7U w - 1 Lg", ["e5"]),
    ],
)
def test_checkers(variant, position, checkers):
    assert sorted(Board(variant, position).checkers()) == checkers


def test_a_square_has_either_spelling():
    board = Board("shogi")
    assert (board.piece_at("2h"), board.piece_at("h8"), board.piece_at("5e")) == ((0, "R"), (1, "B"), None)
    assert sorted(move.usi() for move in board.legal_moves_to("7h")) == ["2h7h", "6i7h", "7i7h"]
