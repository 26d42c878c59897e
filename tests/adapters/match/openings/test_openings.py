import gzip

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.match import match
from henka.adapters.match.cli.command import main
from henka.adapters.match.openings import book as book_module
from henka.adapters.match.openings.book import Book, Opening
from henka.adapters.match.openings.random_openings import RandomOpenings
from henka.adapters.match.settings import OpeningSettings, Rules
from henka.engine import VARIANTS, Board, handicaps
from henka.engine.books.openings import BalancedOpenings
from henka.engine.errors import MissingTablebaseError
from henka.engine.records import FORMATS, Ply, Record, encode_records
from henka.engine.variant import get_variant
from tests.adapters.match.support import after_opening, fake, games, quick, run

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
        CLEAN.replace(" moves", ""),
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
    assert read.digest() == book(CLEAN).digest()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nonsense", "line 4: "),
        (Board("more10").fen(), "line 4: this is a game of more10, and the match has --variant shogi"),
        ("moves 7g7f", "line 4: expected a position"),
        ("startpos moves 7g7f 7f7e", "line 4: .*7f7e"),
        ("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b", "line 4: .*already over"),
        ("startpos moves" + " 2h3h 8b7b 3h2h 7b8b" * 2 + " 7g7f 3c3d", "line 4: .*--max-plies 10"),
    ],
)
def test_a_bad_line_is_named(book, line, cause):
    with pytest.raises(UsageError, match=cause):
        book(f"{CLEAN}\n{line}\n")


def test_an_epd_line_keeps_its_move_number(book):
    position = " ".join(Board("shogi").fen().split()[:4])
    assert Board("shogi", book(f"{position} hmvc 0; fmvn 7;").get(1).start).fen().endswith(" 0 7")


@pytest.mark.parametrize("format", FORMATS)
def test_any_record_gives_openings(book, format):
    lines = [["7g7f", "3c3d", "2g2f"], ["2g2f", "8c8d", "7g7f"]]
    read = book(
        encode_records([Record(list(map(Ply, moves)), variant="shogi") for moves in lines], f".{format}"), plies=2
    )
    assert [read.get(1), read.get(2)] == [Opening(START, tuple(moves[:2])) for moves in lines]


def test_a_folder_a_pattern_a_packed_file_and_a_named_encoding(tmp_path):
    (tmp_path / "2.usi").write_bytes("# é\nstartpos moves 7g7f".encode("utf-16-be"))
    (tmp_path / "10.usi.gz").write_bytes(gzip.compress("startpos moves 2g2f".encode("utf-16-be")))
    for name in (tmp_path, tmp_path / "*.usi*"):
        read = Book(OpeningSettings(name, encoding="utf-16-be"), Rules("shogi"), 0)
        assert [read.get(number).moves for number in (1, 2, 3)] == [("7g7f",), ("2g2f",), ("7g7f",)]


def test_a_large_file_is_read_only_as_far_as_it_is_played(book, monkeypatch):
    monkeypatch.setattr(book_module, "CHECKED_AT_ONCE", 2)
    read = book(CLEAN * 50_000 + "nonsense", start=100_000)
    read.check(1)
    assert (len(read), read.get(1)) == (100_001, Opening(LATER))
    with pytest.raises(UsageError, match="line 100001"):
        read.check(2)


def test_a_late_opening_may_be_mended_but_a_played_one_may_not_change(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(book_module, "CHECKED_AT_ONCE", 1)
    path, out = tmp_path / "book", tmp_path / "out"

    def play(*moves):
        path.write_text("".join(f"startpos moves {move}\n" for move in moves))
        return main(["--variant", "shogi", *fake("a"), *fake("b"), *quick(out, 6, 2), "--openings", str(path)])

    assert play("7g7f", "2g2f", "5e5d") == 1
    assert "line 3" in capsys.readouterr().err
    with pytest.raises(UsageError, match="game 3 had another opening"):
        play("7g7f", "1g1f", "5g5f")
    assert play("7g7f", "2g2f", "5g5f") == 0
    assert [game["moves"][0] for game in games(out)[::2]] == ["7g7f", "2g2f", "5g5f"]


def test_random_openings_that_are_too_long_are_refused(tmp_path):
    assert "at most 200" in run("--variant", "more10", "--openings", "plies=1000", *quick(tmp_path), status=2).stderr
    assert not (tmp_path / "match.json").exists()


def test_drawing_an_opening_can_be_interrupted():
    def check():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        RandomOpenings(OpeningSettings(plies=200), Rules("more10"), 0, None, check).get(1)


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


def drawn(variant, seed, numbers, path=None):
    source = RandomOpenings(OpeningSettings(plies=4), Rules(variant), seed, None, lambda: None)
    if path:
        source.keep_in(path, numbers[0])
    return [source.get(number) for number in numbers]


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_openings_are_the_balanced_ones_of_their_seed(variant):
    series = BalancedOpenings(variant, 5, 4)
    assert drawn(variant, 5, (1, 2)) == [Opening(Board(variant).sfen(), series.draw(number).moves) for number in (1, 2)]


def test_a_resumed_run_draws_what_one_run_would(tmp_path):
    path = tmp_path / "openings.jsonl"
    whole = drawn("more10", 0, range(1, 21))
    drawn("more10", 0, range(1, 11), path)
    path.write_bytes(path.read_bytes()[:-9])
    assert drawn("more10", 0, range(7, 21), path) == whole[6:]


FEWER_TILES = "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU b - 1 RB2G2S2Nrb2g2s2n2l"


@pytest.mark.parametrize(
    ("variant", "position", "start"),
    [
        ("shogi", "Rook", handicaps("shogi")["rook"]),
        ("shogi", Board("shogi", LATER).fen(), LATER),
        ("bario", FEWER_TILES, FEWER_TILES),
    ],
)
def test_random_openings_from_any_position(tmp_path, variant, position, start):
    words = ["--variant", variant, *fake("a"), *fake("b"), *quick(tmp_path, 2, 12), "--openings"]
    run(*words, f"position={position}")
    assert "openings.position" in run(*words, "plies=8", status=2).stderr
    run("--out", tmp_path, "--games", 4)
    played = games(tmp_path)
    assert [(game["start"], game["opening_plies"], len(game["moves"])) for game in played] == [(start, 8, 12)] * 4
    assert len({after_opening(game).key for game in played}) == 2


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
        return [after_opening(game).sfen() for game in games(tmp_path / name)]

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
