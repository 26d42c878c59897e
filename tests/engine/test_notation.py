import contextlib

import pytest
from hypothesis import given, settings, strategies as st

from henka.engine import VARIANTS, Board, IllegalMoveError, InvalidMoveError, InvalidPositionError, Side, search
from tests.cases import known_positions

BARIO_BOARD = "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU"


def test_brackets_decide_what_w_means():
    assert Board("shogi", "4k4/9/9/9/9/9/9/9/4K4[] w - - 0 1").turn == Side.FIRST
    assert Board("shogi", "4k4/9/9/9/9/9/9/9/4K4 w - 1").turn == Side.SECOND


def test_both_spellings_of_a_position():
    board = Board("bario", "4k3u/9/9/9/9/9/9/9/U3K4 w 2PUb 12 2Gs")
    assert board.fen() == "4k3u/9/9/9/9/9/9/9/U3K4[PPUb] b - - 0 6 2Gs"
    assert Board("bario", board.fen()).sfen() == "4k3u/9/9/9/9/9/9/9/U3K4 w 2PUb 12 2Gs"


@pytest.mark.parametrize(
    ("variant", "text"),
    [
        ("bario", f"{BARIO_BOARD} b - 1"),
        ("bario", f"{BARIO_BOARD}[-] w 0 1"),
        ("bario", f"\ufeff {BARIO_BOARD}\tb  -\r\n"),
        ("more10", "dk/ut/2/TU/KD w"),
        ("shogi", "startpos"),
    ],
)
def test_short_and_untidy_spellings_of_the_start(variant, text):
    assert Board(variant, text).sfen() == Board(variant).sfen()


@pytest.mark.parametrize(
    ("variant", "position", "usi", "uci"),
    [
        ("shogi", None, "7g7f", "c3c4"),
        ("shogi", "4k4/9/9/9/9/9/9/1B7/4K4 b - 1", "8h2b+", "b2h8+"),
        ("bario", None, "2h7hR", "h2c2r"),
        ("bario", "4k3u/9/9/9/9/9/9/9/4K4 b U 1 -", "U*5e", "U@e5"),
        ("more10", None, "b2b3t", "b2b3t"),
        ("more10", None, "a1b2", "a1b2"),
    ],
)
def test_both_spellings_of_a_move(variant, position, usi, uci):
    board = Board(variant, position)
    move = board.parse_move(usi)
    assert move == board.parse_move(uci)
    assert (move.usi(), move.uci()) == (usi, uci)


@pytest.mark.parametrize(
    ("variant", "text", "cause"),
    [
        ("shogi", "", "empty"),
        ("shogi", "4k4/9/9/9/9/9/9/4K4 b - 1", "9 ranks, not 8"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K5 b - 1", "row 9"),
        ("shogi", "4k4/9/9/9/9/9/9/9/3+GK4 b - 1", r"unknown piece '\+G'"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4", "side to move is missing"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 x - 1", "not b or w"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b", "hands field is missing"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4[P w", "closing bracket"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b K 1", "hands field"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b P2 1", "hands field"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b 99P99P99P 1", "too many"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b - " + "9" * 5000, "too large"),
        ("shogi", "4k4/9/9/9/9/9/9/9/+R3K4 b Rr 1", "too many rooks"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b 19P 1", "too many pawns"),
        ("shogi", "4k4/9/9/P8/P8/9/9/9/4K4 b - 1", "two pawns .* file 9"),
        ("shogi", "P3k4/9/9/9/9/9/9/9/4K4 b - 1", "dead piece: the pawn on 9a"),
        ("shogi", "4k4/9/9/9/9/9/9/n8/4K4 b - 1", "dead piece: the knight on 9h"),
        ("shogi", "4k4/9/9/9/4R4/9/9/9/4K4 b - 1", "not to move is in check"),
        ("shogi", "4k4/4K4/9/9/9/9/9/9/9 b - 1", "not to move is in check"),
        ("shogi", "4k4/9/9/9/9/9/9/9/K3K4 b - 1", "two kings"),
        ("shogi", f"{BARIO_BOARD} b - 1", "no blanks"),
        ("bario", "4k3u/9/9/9/9/9/9/9/U3K4 b - 1", "piles field is missing"),
        ("bario", "4k3u/9/9/9/9/9/9/9/U3K4 b - 1 P", "piles field"),
        ("bario", "4k3u/9/9/9/9/9/9/9/U3K4 b R 1 2R", "too many rooks"),
        ("bario", f"{BARIO_BOARD} b G 1 -", "too many blanks: 21"),
        ("bario", "4k4/9/9/9/9/9/9/R8/U3K4 b - 1 -", "second player has no blank"),
        ("bario", "4k3u/9/9/9/4U4/9/9/9/K8 b - 1 L", "not to move is in check"),
        ("more10", "2/2/2/2/2 w", "board is empty"),
        ("more10", "k1/2/K1/KK/KK w", "too many pieces"),
        ("more10", "k1/2/2/2/P1 w", "unknown piece"),
    ],
)
def test_positions_are_refused_by_cause(variant, text, cause):
    with pytest.raises(InvalidPositionError, match=cause):
        Board(variant, text)


def test_a_mating_problem_needs_only_one_king():
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1")
    assert search(board, depth=3).move.usi() == "G*5b"


@pytest.mark.parametrize("text", ["", "7g", "7g7", "7g7f++", "K*5e", "0a1a", "7g7fP", "7g 7f"])
def test_text_that_is_no_move(text):
    with pytest.raises(InvalidMoveError):
        Board("shogi").push(text)


@st.composite
def damaged_positions(draw):
    variant = draw(st.sampled_from(VARIANTS))
    board = Board(variant, draw(st.sampled_from(known_positions(variant))))
    text = draw(st.sampled_from([board.sfen(), board.fen()]))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        patch = draw(st.text("0123456789/+[]- kKuUpPrRbBlLnNwdDtT\u00b2\u0663\0", max_size=2) | st.text(max_size=1))
        text = text[:start] + patch + text[start + draw(st.sampled_from([0, 1, 1, 1, 2, 99])) :]
    return variant, text


@settings(max_examples=1500)
@given(damaged_positions())
def test_fuzzed_positions_are_refused_or_sound(case):
    variant, text = case
    with contextlib.suppress(InvalidPositionError):
        board = Board(variant, text)
        assert Board(variant, board.sfen()).key == Board(variant, board.fen()).key == board.key
        assert board.perft(1) == len(set(board.legal_moves))


@settings(max_examples=1500)
@given(
    st.sampled_from(VARIANTS),
    st.from_regex(r"([1-9][a-i]|[a-i][1-9]|.[*@])([1-9][a-i]|[a-i][1-9]).?", fullmatch=True) | st.text(),
)
def test_fuzzed_moves_are_refused_or_legal(variant, text):
    board = Board(variant)
    legal = board.legal_moves
    try:
        board.push(text)
    except (InvalidMoveError, IllegalMoveError):
        assert board.sfen() == Board(variant).sfen()
    else:
        assert board.move_stack[0] in legal
