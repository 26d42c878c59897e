import itertools
import random
import threading
from collections import Counter

import pytest

from henka.engine import Board
from henka.engine.books import book_index
from henka.engine.books.book import Book, InvalidBookError
from henka.engine.books.book_format import HEADER, BookMove, book_lines

START = Board("shogi").sfen()
PLAIN = f"{HEADER}\nsfen {START}\n7g7f 3c3d 40 20 3\n2g2f none 25 18 1\n9g9f 9c9d -60 18 50\n"


def played(*moves, variant="shogi"):
    board = Board(variant)
    for move in moves:
        board.push(move)
    return board


@pytest.fixture
def book_of(tmp_path):
    def write(content, variant="shogi"):
        path = tmp_path / "book.db"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Book(str(path), variant)

    return write


def choices(book, board, allowed=()):
    dice = random.Random(1)
    drawn = (book.choose(board, dice, allowed, seconds=60) for _ in range(60))
    return Counter(choice and " ".join(map(str, choice.pv)) for choice in drawn)


def test_moves_near_the_best_are_played_by_their_counts(book_of):
    counts = choices(book_of(PLAIN), played())
    assert counts.keys() == {"7g7f 3c3d", "2g2f"}
    assert counts["7g7f 3c3d"] > 2 * counts["2g2f"]


def test_a_book_may_set_its_own_margin(book_of):
    moves = [BookMove("7g7f", score=50), BookMove("2g2f", score=-30), BookMove("1g1f", score=-31)]
    assert choices(book_of("".join(book_lines({START: moves}, margin=80))), played()).keys() == {"7g7f", "2g2f"}


@pytest.mark.parametrize(("counts", "expected"), [((0, 0), {"7g7f", "2g2f"}), ((0, 2), {"2g2f"})])
def test_a_count_of_zero_bars_a_move_only_beside_other_counts(book_of, counts, expected):
    book = book_of(f"sfen {START}\n7g7f none 0 0 {counts[0]}\n2g2f none 0 0 {counts[1]}\n")
    assert choices(book, played()).keys() == expected


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "  \n\n  "),
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", "  "),
        PLAIN.rstrip(),
        "\ufeff" + PLAIN,
        "\ufeff" + PLAIN.removeprefix(HEADER + "\n"),
        PLAIN.replace("\n", "\n// 定跡 sfen の説明\n# sfen files\n").encode("cp932"),
        PLAIN.replace(" 3\n", " 3 #main line\n"),
        PLAIN.replace("b - 1", "b - 77"),
        PLAIN.replace("b - 1", "b - 0"),
        PLAIN.replace("b - 1", "b -"),
        PLAIN.replace("none", "None"),
        PLAIN.replace("2g2f", f"sfen {START[:-1]}5\n7g7f none 999 1 1\n2g2f"),
        PLAIN + f"#sfen {START}\nsfen {START.replace(' b ', ' w ')}\n5g5f none 99 1 1\n",
        PLAIN + "7g7e none 900 1 1\nP*5e none 900 1 1\nresign none 900 1 1\n1g1f none many 1 1\n",
    ],
)
def test_a_book_reads_the_same_however_it_was_saved(book_of, content):
    expected = choices(book_of(PLAIN), played())
    assert choices(book_of(content), played()) == expected


def test_missing_fields_have_defaults_and_an_illegal_reply_is_dropped(book_of):
    book = book_of(f"sfen {START}\n7g7f\n2g2f 2g2f none none 1\n5g5f 5c5d 0\n")
    assert choices(book, played()).keys() == {"7g7f", "2g2f", "5g5f 5c5d"}


def test_an_empty_score_does_not_make_the_count_a_score(book_of):
    book = book_of(f"sfen {START}\n7g7f none   80\n2g2f 8c8d  20 3\n")
    expected = [BookMove("7g7f", weight=80), BookMove("2g2f", "8c8d", depth=20, weight=3)]
    assert list(book.moves(played(), seconds=60).values()) == expected


def test_hands_tell_positions_apart_in_any_order_of_spelling(book_of):
    book = book_of("sfen 4k4/9/9/9/9/9/9/9/4K4 b p2PG 9\nG*5e\nsfen 4k4/9/9/9/9/9/9/9/4K4 b GPp 9\nG*4e\n")
    assert choices(book, Board("shogi", "4k4/9/9/9/9/9/9/9/4K4 b G2Pp 1")).keys() == {"G*5e"}
    assert choices(book, Board("shogi", "4k4/9/9/9/9/9/9/9/4K4 b G 1")).keys() == {None}


@pytest.mark.parametrize(
    ("variant", "stored", "line", "asked", "expected"),
    [
        ("shogi", "3k5/9/9/9/9/9/9/9/4K4 b Gp 1", "G*2c P*1i", "4k4/9/9/9/9/9/9/9/5K3 w Pg 1", "G*8g"),
        ("bario", "u3k4/9/9/9/9/9/9/9/UU2K4 b - 1 Gs", "9i9hG 5a4a", "4k2uu/9/9/9/9/9/9/9/4K3U w - 1 Sg", "1a1bG 5i6i"),
    ],
)
def test_a_position_is_found_with_the_sides_swapped(book_of, variant, stored, line, asked, expected):
    book = book_of(f"sfen {stored}\n{line}\n", variant)
    assert choices(book, Board(variant, asked)).keys() == {expected}


def test_only_allowed_moves_are_played_and_never_a_poor_one_for_want_of_others(book_of):
    book, board = book_of(PLAIN), played()
    assert choices(book, board, [board.parse_move("2g2f")]).keys() == {"2g2f"}
    assert choices(book, board, [board.parse_move("9g9f")]).keys() == {None}


def test_a_move_that_repeats_is_left_to_the_search(book_of):
    board = played("2h3h", "8b7b", "3h2h")
    book = book_of(f"sfen {board.sfen()}\n7b8b\n")
    assert choices(book, board).keys() == {None}
    assert choices(book, Board("shogi", board.sfen())).keys() == {"7b8b"}


def test_every_position_of_an_unsorted_book_is_found_across_pages(book_of, monkeypatch):
    monkeypatch.setattr(book_index, "_PAGE_BYTES", 200)
    boards = [played(first, second) for first, second in itertools.product(played().legal_moves, ["3c3d", "5a5b"])]
    random.Random(1).shuffle(boards)
    entries = [(board, board.legal_moves[: 1 + number % 20]) for number, board in enumerate(boards)]
    book = book_of("".join(f"sfen {board.sfen()}\r\n" + "".join(f"{m} none\r\n" for m in ms) for board, ms in entries))
    for board, moves in entries:
        assert list(book.moves(board, seconds=60)) == moves


def test_a_probe_gives_up_rather_than_wait_for_a_slow_disk(book_of, monkeypatch):
    disk, build = threading.Event(), book_index.BookIndex._build
    monkeypatch.setattr(book_index.BookIndex, "_build", lambda self: disk.wait() and build(self))
    monkeypatch.setattr("henka.engine.books.book._OPENING_SECONDS", 0)
    book = book_of(PLAIN)
    assert book.choose(played(), random.Random(1), seconds=0.01) is None
    disk.set()
    assert book.choose(played(), random.Random(1), seconds=60)


def test_a_file_that_changes_gives_no_wrong_move(book_of, tmp_path):
    book = book_of(PLAIN)
    assert book.is_current()
    assert book.moves(played(), seconds=60)
    (tmp_path / "book.db").write_text(f"sfen {played('7g7f').sfen()}\n1g1f\n", encoding="ascii")
    assert not book.is_current()
    assert not book.moves(played())
    (tmp_path / "book.db").unlink()
    with pytest.raises(InvalidBookError, match=r"cannot read the book .*book\.db"):
        book.moves(played())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no move"),
        (HEADER, "holds no move"),
        (bytes(range(256)) * 9, "line 1: expected `sfen POSITION`"),
        ("startpos moves 7g7f", "line 1: expected `sfen POSITION`"),
        (PLAIN.encode("utf-16"), "UTF-16"),
        (PLAIN.replace("1.00", "2.00"), "version"),
        (PLAIN.replace(START, Board("bario").sfen()), "line 2: "),
        (PLAIN.replace(START, Board("shogi").fen()), "line 2: a position must be spelled out as in USI"),
        (PLAIN.replace("3c3d 40", "40"), "line 3: expected `move ponder"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(book_of, content, cause):
    with pytest.raises(InvalidBookError, match=rf"book\.db is no shogi book: .*{cause}"):
        book_of(content)


def test_what_is_no_file_is_refused(tmp_path):
    with pytest.raises(InvalidBookError, match="not a file"):
        Book.open(str(tmp_path), "shogi")
    with pytest.raises(InvalidBookError, match=r"cannot read the book .*absent"):
        Book.open(str(tmp_path / "absent"), "shogi")


def test_a_game_may_have_no_shipped_book():
    assert Book.open("", "more10") is None
