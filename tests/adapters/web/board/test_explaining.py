import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.board.editing import judge_setup
from henka.adapters.web.board.obstacles import find_barrier, find_obstacle
from henka.adapters.web.board.positions import describe_position
from henka.engine import VARIANTS, Board
from tests.adapters.web.support import random_positions


@pytest.mark.parametrize(
    ("variant", "position", "place", "cause"),
    [
        (
            "bario",
            "u3k4/r8/9/9/4g4/9/9/9/U3K4 b - 1 Gs",
            "9i",
            "the blank on 9i cannot move: that causes a reset, after which the king would be in check "
            "from the blank on 5e, which could be a rook",
        ),
        ("bario", "4k3u/9/9/9/9/9/9/9/U3K4 b - 1 s", "9i", "its pile is empty"),
        ("bario", "4k3u/U8/9/9/9/9/9/9/4K4 b - 1 NLs", "9b", "no tile in the pile has a move from there"),
        ("shogi", "startpos", "8h", "its way is blocked"),
        ("shogi", "4k4/9/9/9/9/9/9/8P/4K2PR b - 1", "1i", "its way is blocked"),
        ("shogi", "4k4/9/9/9/9/9/9/8P/7KR b - 1", "1i", "its way is blocked"),
        ("shogi", "k3r4/9/9/9/9/9/4N4/9/4K4 b - 1", "5g", ": the king would be in check from the rook on 5a"),
        ("shogi", "k3r4/9/9/9/9/9/P8/9/4K4 b - 1", "9g", "none of its moves stops the check"),
        ("shogi", "k8/9/9/9/9/9/4g4/9/3PKP3 b - 1", "5i", "every square beside it"),
        ("shogi", "k8/9/9/9/9/9/3n5/9/4K4 b G 1", "*G", "no drop stops the check"),
        ("shogi", "k8/9/9/9/9/9/PPPPPPPPP/9/4K4 b P 1", "*P", "no square for it"),
    ],
)
def test_why_a_piece_cannot_move(variant, position, place, cause):
    board = Board(variant, position)
    is_free = any(move.usi().startswith(place[::-1] if "*" in place else place) for move in board.legal_moves)
    assert not is_free
    assert cause in find_obstacle(board, place)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_stuck_piece_has_a_cause(variant):
    causes = []
    for board in random_positions(variant, 12 if variant == "more10" else 1):
        position = describe_position(board)
        own = {square for square, piece in position["pieces"].items() if piece["side"] == board.turn}
        stuck = own - {move["from"] for move in position["moves"]} if position["moves"] else ()
        causes += [find_obstacle(board, square) for square in stuck]
    assert causes
    assert all("cannot move: " in cause for cause in causes)


def parts_of(variant, position="startpos"):
    described = describe_position(Board(variant, position))
    return {
        "variant": variant,
        "turn": int(described["turn"]),
        "hands": described["hands"],
        "piles": described["piles"],
    } | {"pieces": {square: piece | {"side": int(piece["side"])} for square, piece in described["pieces"].items()}}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_editor_spells_what_the_board_shows(variant):
    assert judge_setup(parts_of(variant)) == {"text": Board(variant).sfen(), "isOver": False}


@pytest.mark.parametrize(
    ("variant", "square", "kind", "fault"),
    [
        ("shogi", "5e", "K", "two kings of Sente"),
        ("shogi", "5e", "R", "too many rooks"),
        ("bario", "5e", "U", "too many blanks"),
        ("more10", "a3", "U", "White has 5"),
    ],
)
def test_the_editor_says_why_a_position_is_impossible(variant, square, kind, fault):
    parts = parts_of(variant)
    parts["pieces"][square] = {"side": 0, "kind": kind}
    assert fault in judge_setup(parts)["fault"]


@pytest.mark.parametrize(
    "change", [{"pieces": {"0z": {"side": 0, "kind": "K"}}}, {"hands": [{"Q": 1}, {}]}, {"hands": [{"P": 999}, {}]}]
)
def test_the_editor_refuses_what_is_no_part_of_the_game(change):
    with pytest.raises(RequestError):
        judge_setup(parts_of("shogi") | change)


@pytest.mark.parametrize(
    ("variant", "position", "place", "target", "cause"),
    [
        ("shogi", "k8/9/9/9/9/9/PPPPPPPP1/9/4K4 b P 1", "*P", "5e", "two unpromoted pawns on one file"),
        ("bario", "k7u/9/9/9/9/9/4P4/9/U3K4 b P 1 Gs", "*P", "5e", "two unpromoted pawns on one file"),
        ("shogi", "k8/9/9/9/9/9/9/9/4K4 b N 1", "*N", "5b", "could never move"),
        ("shogi", "kn7/9/1G7/9/9/9/9/9/4K4 b P 1", "*P", "9b", "may not give checkmate"),
        ("bario", "7uk/9/7G1/9/9/9/9/9/U3K4 b P 1 Ns", "*P", "1b", "may not give checkmate"),
        ("shogi", "k3r4/9/9/9/9/9/9/9/4K4 b G 1", "*G", "4e", "does not stop the check"),
        ("shogi", "k3r4/9/9/9/9/9/4G4/9/4K4 b - 1", "5g", "4g", "in check from the rook on 5a"),
        ("shogi", "k4r3/9/9/9/9/9/9/9/4K4 b - 1", "5i", "4h", "it would be in check there"),
        ("shogi", "startpos", "7g", "7e", None),
        ("shogi", "startpos", "5i", "5e", None),
        ("shogi", "k8/9/9/9/9/9/9/9/4K4 b G 1", "*G", "9a", None),
        ("more10", "startpos", "b2", "a4", None),
    ],
)
def test_why_a_piece_cannot_go_to_a_square(variant, position, place, target, cause):
    barrier = find_barrier(Board(variant, position), place, target)
    assert barrier is None if cause is None else cause in barrier


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_every_refused_drop_has_a_cause(variant):
    causes = []
    for board in list(random_positions(variant, 1))[::10]:
        squares = {file + rank for file in "123456789" for rank in "abcdefghi"} - set(
            describe_position(board)["pieces"]
        )
        drops = [(kind, square) for kind in board.hand(board.turn) for square in squares]
        causes += [find_barrier(board, f"*{kind}", to) for kind, to in drops if not board.is_legal(f"{kind}*{to}")]
    assert causes
    assert all("cannot be dropped" in cause for cause in causes)


def test_the_last_check_of_a_perpetual_check_is_marked():
    board = Board("shogi", "8k/9/9/9/9/9/9/9/K6R1 b - 1")
    marked = []
    for move in ["2i1i", "1a2a", "1i2i", "2a1a"] * 3:
        marks = {each["usi"]: each["repeats"] for each in describe_position(board)["moves"] if each["repeats"]}
        marked += [(board.ply(), marks)] if marks else []
        board.push(move)
    assert marked == [(10, {"1i2i": "risks"})]
    assert board.outcome() == (1, "perpetual-check")
