import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings, strategies as st

import henka.adapters
from henka.engine import VARIANTS, Board, InvalidMoveError, Piece, Side
from henka.engine.games.more10.look import NUMERALS
from henka.engine.games.shogi.look import BODY, LETTERS, SHAPES
from henka.engine.variant import get_variant
from tests.cases import varied_boards

SVG = "{http://www.w3.org/2000/svg}"


def elements(picture, tag):
    return list(ElementTree.fromstring(picture.encode()).iter(SVG + tag))


def texts(picture):
    return [each.text for each in elements(picture, "text")]


def tinted(picture):
    """Return the squares as counted across and down."""
    squares = [each for each in elements(picture, "rect") if each.get("width") == "100" and each.get("opacity")]
    return {(int(each.get("x")) // 100, int(each.get("y")) // 100) for each in squares}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_picture_tells_positions_apart_without_a_font(variant):
    seen = {}
    for board in list(map(Board.copy, varied_boards(variant)))[::3]:
        picture = Board(variant, board.sfen()).svg()
        assert all(map(str.isascii, texts(picture)))
        position = get_variant(variant).at_move_one(board.sfen())
        assert seen.setdefault(re.sub("<desc>.*</desc>", "", picture), position) == position


@pytest.mark.parametrize("kanji", [False, True])
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_piece_has_a_picture_of_its_own(variant, kanji):
    rules = get_variant(variant)
    pieces = [Piece(side, kind) for side in Side for kind in rules.piece_names]
    assert len({rules.look(kanji=kanji).piece(piece, bool(piece.side)) for piece in pieces}) == len(pieces)


def test_the_pieces_are_the_pages():
    scripts = "".join(path.read_text("utf-8") for path in Path(henka.adapters.__file__).parent.rglob("pieces.js"))
    outlines = [BODY, *LETTERS.values(), *NUMERALS.values(), *(SHAPES[kind] for kind in "KRBSNLP")]
    assert [outline for outline in outlines if f'"{outline}"' not in scripts] == []


def test_the_last_move_a_check_and_chosen_squares_are_tinted():
    board = Board("shogi", "startpos moves 7g7f")
    assert tinted(board.root().svg()) == set()
    assert tinted(board._repr_svg_()) == {(2, 6), (2, 5)}
    assert tinted(board.svg(flipped=True, squares=["1a"])) == {(6, 2), (6, 3), (0, 8)}
    assert tinted(Board("shogi", "4k4/9/9/9/9/9/9/9/K8 b R 1 moves R*5e").svg()) == {(4, 4), (4, 0)}


def test_hands_and_piles_show_their_counts():
    picture = Board("bario", "4k3u/9/9/9/9/9/9/9/U3K4 b 17P 1 3G2r").svg()
    assert texts(picture)[:7] == ["Gote", "2", "0", "0", "0", "0", "0"]
    assert texts(picture)[-8:] == ["Sente", "0", "0", "3", "0", "0", "0", "17"]


def test_an_arrow_is_a_move_in_any_form_or_two_squares():
    board = Board("shogi")
    pictures = {board.svg(arrows=[arrow]) for arrow in ("7g7f", "c3c4", board.parse_move("7g7f"), ("7g", "c4"))}
    assert len(pictures) == 1
    assert 'transform="translate(250 650) rotate(-90.0)"' in pictures.pop()
    assert (
        len({board.svg(arrows=arrows) for arrows in ([], ["8h2b"], ["8h2b+"], ["P*5e"], ["G*5e"], [("5e", "5e")])}) == 6
    )


@settings(max_examples=60)
@given(st.text(st.characters(), max_size=60))
@example('</text><script>alert("&amp;")</script>')
@example("\0\x1b\ud800\uffff]]>")
def test_users_text_stays_text(words):
    picture = Board("more10").svg(names=(words, words), caption=words)
    plain = Board("more10").svg(names=("a", "a"), caption="a" * bool(words))
    assert [each.tag for each in ElementTree.fromstring(picture.encode()).iter()] == [
        each.tag for each in ElementTree.fromstring(plain).iter()
    ]
    if words and words.isprintable():
        assert elements(picture, "title")[0].text == words
        assert words.startswith(texts(picture)[-1].removesuffix("…"))


def test_size_is_the_width():
    (root,) = elements(Board().svg(size=300), "svg")
    *_, width, height = map(int, root.get("viewBox").split())
    assert (root.get("width"), root.get("height")) == ("300", str(round(300 * height / width)))


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"arrows": ["resign"]}, InvalidMoveError),
        ({"arrows": [("7g", "z9")]}, ValueError),
        ({"arrows": [5]}, TypeError),
        ({"arrows": "7g7f"}, TypeError),
        ({"squares": ["z9"]}, ValueError),
        ({"names": "ab"}, TypeError),
        ({"caption": 5}, TypeError),
        ({"size": 0}, ValueError),
        ({"size": '1" onload="'}, TypeError),
    ],
)
def test_a_wrong_argument_is_refused(arguments, error):
    with pytest.raises(error):
        Board("shogi").svg(**arguments)
