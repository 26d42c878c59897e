import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.match import match
from henka.adapters.match.cli.command import main
from henka.adapters.match.openings.book import Book, Opening
from henka.adapters.match.openings.random_openings import RandomOpenings
from henka.adapters.match.settings import OpeningSettings, Rules
from henka.engine import VARIANTS, Board
from henka.engine.errors import MissingTablebaseError
from henka.engine.variant import get_variant
from tests.adapters.match.support import fake, games, quick

START = Board("shogi").sfen()
LATER = "lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2"
CLEAN = f"startpos moves 7g7f 3c3d\n{LATER}\n"


@pytest.fixture
def book(tmp_path):
    def book(content, seed=0, **settings):
        path = tmp_path / "book.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Book(OpeningSettings(path, **settings), Rules("shogi", 10), seed)

    return book


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(True)),
        CLEAN.replace("startpos moves", "Position Startpos Moves"),
        f"# 定跡\n{CLEAN}".encode("shift_jis"),
        f"\n  position  startpos\tmoves c3c4 g7g6 # remark\n\nposition sfen {LATER} moves ",
        f'"startpos moves 7g7f 3c3d"\nfen {Board("shogi", LATER).fen()} ; id "x"',
    ],
)
def test_files_read_as_people_save_them(book, content):
    read = book(content)
    assert [read.get(1), read.get(2)] == [Opening(START, ("7g7f", "3c3d")), Opening(LATER)]
    assert read.get(3) == read.get(1)
    assert read.digest == book(CLEAN).digest


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nonsense", "line 4: "),
        ("startpos 7g7f 3c3d", "line 4: the word moves is missing"),
        ("moves 7g7f", "line 4: expected a position"),
        ("startpos moves 7g7f 7f7e", "line 4: move 2: .*7f7e"),
        ("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b", "line 4: .*already over"),
        ("startpos moves" + " 2h3h 8b7b 3h2h 7b8b" * 2 + " 7g7f 3c3d", "line 4: .*--max-plies 10"),
    ],
)
def test_a_bad_line_is_named(book, line, cause):
    with pytest.raises(UsageError, match=cause):
        book(f"{CLEAN}\n{line}\n")


def test_a_file_that_is_not_text_is_refused(book):
    with pytest.raises(UsageError, match="not text"):
        book(b"\x81\x00\xff\xd8\x81")


def test_a_file_without_openings_is_refused(book):
    with pytest.raises(UsageError, match="no opening"):
        book("# nothing\n")


def test_order_start_and_length(book):
    text = "".join(f"startpos moves {file}g{file}f 3c3d\n" for file in range(1, 10))

    def order(**settings):
        read = book(text, **settings)
        return "".join(read.get(number).moves[0][0] for number in range(1, 10))

    assert order(start=3) == "345678912"
    assert order(shuffled=True) == order(shuffled=True) != order(shuffled=True, seed=1)
    assert sorted(order(shuffled=True)) == list("123456789")
    assert book(text, plies=1).get(1).moves == ("1g1f",)


def starts(source, numbers):
    return [source.get(number).start for number in numbers]


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_openings_are_distinct_undecided_and_seeded(variant):
    # Two plies run out in MORE10, which must then go deeper.
    drawn = starts(RandomOpenings(variant, 5, 2, None, None), range(1, 41))
    assert len({Board(variant, start).key for start in drawn}) == 40
    assert not any(Board(variant, start).outcome() for start in drawn)
    assert drawn[:5] == starts(RandomOpenings(variant, 5, 2, None, None), range(1, 6))
    assert drawn[:5] != starts(RandomOpenings(variant, 6, 2, None, None), range(1, 6))


def test_a_resumed_run_draws_what_one_run_would(tmp_path):
    path = tmp_path / "openings.jsonl"
    whole = starts(RandomOpenings("more10", 0, 4, None, None), range(1, 21))
    starts(RandomOpenings("more10", 0, 4, None, path), range(1, 11))
    path.write_bytes(path.read_bytes()[:-9])
    assert starts(RandomOpenings("more10", 0, 4, None, path, first=7), range(7, 21)) == whole[6:]


def has_all_pieces(board):
    return len(board.piece_map()) == 8


@pytest.fixture
def play_more10(tmp_path, monkeypatch):
    """Play with a stand-in for the table, which takes too long to build here."""
    monkeypatch.setattr(match, "TABLEBASE_OPENINGS_AHEAD", 6)

    def play(name, total, is_open, status=0):
        def open_position_test():
            if is_open is None:
                raise MissingTablebaseError
            return is_open

        monkeypatch.setattr(get_variant("more10"), "open_position_test", open_position_test)
        assert main(["--variant", "more10", *fake("a"), *fake("b"), *quick(tmp_path / name, total, 1)]) == status
        return [game["start"] for game in games(tmp_path / name)]

    return play


def test_a_table_that_appears_changes_no_opening(play_more10):
    play_more10("resumed", 2, None)
    resumed = play_more10("resumed", 12, has_all_pieces)
    assert resumed == play_more10("whole", 12, None)
    assert not all(has_all_pieces(Board("more10", start)) for start in resumed)


def test_a_table_that_vanishes_changes_no_opening(play_more10, capsys):
    whole = play_more10("whole", 12, has_all_pieces)
    assert all(has_all_pieces(Board("more10", start)) for start in whole)
    play_more10("resumed", 2, has_all_pieces)
    assert play_more10("resumed", 14, None, status=1) == whole
    assert "run `henka solve`" in capsys.readouterr().err
