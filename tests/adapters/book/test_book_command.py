import json
import signal
import subprocess
import sys

import pytest

from henka.adapters.book.command import main
from henka.adapters.common.arguments import UsageError
from henka.adapters.common.locks import hold_lock
from henka.engine import VARIANTS, Board
from henka.engine.books.book import Book
from henka.engine.books.openings import opening_of
from henka.engine.records import parse_records
from henka.engine.variant import get_variant
from tests.adapters.support import PATIENCE, line_count, wait_until
from tests.driver import HENKA

QUICK = ["make", "--variant", "shogi", "--nodes", 50]


@pytest.fixture
def book(capsys, tmp_path, monkeypatch):
    """Run the command in a folder of its own, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        return capsys.readouterr()

    return run


def after(*moves, variant="shogi"):
    board = Board(variant)
    for move in moves:
        board.push(move)
    return board


def weights(path, *moves):
    return {entry.move: entry.weight for entry in Book(str(path), "shogi").moves(after(*moves), 60).values()}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_format_spells_the_same_openings(book, variant):
    words = ["--variant", variant, "openings", "--count", 3, "--nodes", 500, "--seed", 4]
    usi, sfen, fen = (book(*words, "--format", name).out.splitlines() for name in ("usi", "sfen", "fen"))
    assert all(line.startswith("startpos moves ") for line in usi)
    positions = [opening_of(after(*line.split()[2:], variant=variant)).position for line in usi]
    assert len(set(positions)) == 3
    assert sfen == [f"sfen {position}" for position in positions]
    assert fen == [Board(variant, position).fen() for position in positions]


def test_openings_from_a_handicap(book):
    words = ["openings", "--variant", "shogi", "--position", "Bishop", "--count", 2, "--nodes", 500, "--plies", 3]
    games = list(parse_records(book(*words).out))
    assert [(game.start, len(game.moves)) for game in games] == [(get_variant("shogi").handicaps["bishop"], 3)] * 2
    positions = [f"sfen {opening_of(game.board()).position}" for game in games]
    assert book(*words, "--format", "sfen").out.splitlines() == positions


def test_the_shipped_suite_goes_to_a_file(book, tmp_path):
    assert not book("openings", "--shipped", "--out", "new folder/suite.txt").out
    lines = (tmp_path / "new folder" / "suite.txt").read_text(encoding="ascii").splitlines()
    assert len(lines) == 2000
    assert book("openings", "--shipped", "--count", 5).out.splitlines() == lines[:5]


def test_running_out_of_openings_fails_and_keeps_the_old_file(book, tmp_path):
    (tmp_path / "suite").write_bytes(b"old")
    words = ["--variant", "more10", "--plies", 1, "--count", 11, "--nodes", 2000, "--out", "suite", "--force"]
    errors = book("openings", *words, status=1).err
    assert "henka solve" in errors
    assert "error: found only" in errors
    assert (tmp_path / "suite").read_bytes() == b"old"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "needs `openings` or `make`"),
        ("build", "not 'build'"),
        ("openings --count 0", "--count must be at least 1"),
        ("openings --variant more10 --plies 1000", "--plies must be at most 200"),
        ("openings --variant shogi --plies 2 --count 901", "allows only 900"),
        ("openings --shipped --count 2001", "only 2,000"),
        ("openings --shipped --seed 0", "--seed does not go with --shipped"),
        ("openings --shipped --position startpos", "--position does not go with --shipped"),
        ("openings --position rook", "--position: .* bario has no handicaps"),
        ("openings --out .", "must name a file"),
        ("openings --out -", "must name a file"),
        ("make", "--out"),
        ("make --out b --variant more10", "henka solve"),
        ("make --out b --variant shogi --position rock", "the handicaps are lance"),
        ("make --out b --min-games 2", "--min-games is for a book from records"),
        ("make --out b --margin 0 games.pgn", "--margin is for a book by search"),
        ("make --out b absent.pgn", "cannot read absent.pgn"),
    ],
)
def test_a_wrong_call_names_its_cause(book, words, cause):
    with pytest.raises(UsageError, match=cause):
        book(*words.split())


def test_a_book_is_the_same_after_a_torn_journal_an_extension_and_other_threads(book, tmp_path):
    assert "whole.db: 24 positions" in book(*QUICK, "--positions", 24, "--concurrency", 1, "--out", "whole.db").out
    book(*QUICK, "--positions", 10, "--concurrency", 3, "--out", "parts.db")
    journal = tmp_path / "parts.db.journal"
    journal.write_bytes(journal.read_bytes()[:-20])
    assert "Resuming after 9 " in book(*QUICK, "--positions", 24, "--concurrency", 3, "--out", "parts.db").err
    assert line_count(journal) == 25
    assert (tmp_path / "parts.db").read_bytes() == (tmp_path / "whole.db").read_bytes()
    assert len(weights(tmp_path / "whole.db")) > 3


def test_a_book_may_start_from_a_handicap_and_end_early(book, tmp_path):
    assert "b: 1 positions" in book(*QUICK, "--position", "bishop", "--plies", 1, "--out", "b").out
    handicap = Board("shogi", "lnsgkgsnl/1r7/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1")
    assert Book(str(tmp_path / "b"), "shogi").moves(handicap, 60)


@pytest.mark.parametrize("position", ["2-piece", "startpos moves 7g7f"])
def test_a_book_from_another_position_is_replaced_only_by_force(book, tmp_path, position):
    even = [*QUICK, "--positions", 2, "--out", "b"]
    other = [*even, "--position", position]
    for words, refused in ((even, other), (other, even)):
        book(*words, "--force")
        book(*words)
        saved = (tmp_path / "b").read_bytes()
        with pytest.raises(UsageError, match="--force"):
            book(*refused)
        assert (tmp_path / "b").read_bytes() == saved


def test_a_journal_of_other_work_or_in_use_or_damaged_is_left_alone(book, tmp_path):
    words = [*QUICK, "--positions", 2, "--out", "b"]
    book(*words)
    journal = tmp_path / "b.journal"
    saved = journal.read_text(encoding="ascii")
    with pytest.raises(UsageError, match="its nodes is 50, not 60"):
        book(*words, "--nodes", 60)
    with hold_lock(tmp_path / ".b.journal.lock"), pytest.raises(UsageError, match="in use"):
        book(*words)
    assert journal.read_text(encoding="ascii") == saved
    header, first, _ = map(json.loads, saved.splitlines())
    for moves, cause in [(7, "line 2: not a search"), ([["5e5d", "", 0, 1, 1]], "is damaged: illegal move 5e5d")]:
        journal.write_text(f"{json.dumps(header)}\n{json.dumps(first | {'moves': moves})}\n", encoding="ascii")
        assert cause in book(*words, status=1).err
    journal.write_text(saved.replace('"version":1', '"version":2'), encoding="ascii")
    with pytest.raises(UsageError, match="its version is 2, not 1"):
        book(*words)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_long_search_and_notes_nothing_of_it(tmp_path):
    command = [HENKA, "book", "make", "--nodes", str(10**10), "--out", tmp_path / "b"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "Searching" in process.stderr.readline()
            wait_until(lambda: line_count(tmp_path / "b.journal"))
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 130
        finally:
            process.kill()
        assert "the same command resumes" in process.stderr.read()
    assert line_count(tmp_path / "b.journal") == 1
    assert not (tmp_path / "b").exists()


GAMES = """\
[Variant "shogi"]
[Result "1-0"]

1. c3c4 g7g6 (1... b7b6 2. h3h4) 2. h3h4 1-0

[Variant "shogi"]
[Result "1/2-1/2"]

1. c3c4 g7g6 1/2-1/2

[Variant "shogi"]
[Result "0-1"]

1. h3h4 b7b6 0-1
"""


def test_a_book_from_records_weighs_moves_by_their_points(book, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES, encoding="ascii")
    path = tmp_path / "b"
    book("make", "games.pgn", "--out", path)
    assert weights(path) == {"7g7f": 3}
    assert weights(path, "7g7f") == {"3c3d": 1, "8c8d": 1}
    assert weights(path, "7g7f", "8c8d") == {"2g2f": 1}
    assert weights(path, "2g2f") == {"8c8d": 2}
    assert "7g7f 3c3d 0 0 3\n" in path.read_text(encoding="ascii")
    assert "2 positions, 2 moves" in book("make", "games.pgn", "--min-games", 2, "--out", path, "--force").out
    assert "1 positions, 1 moves" in book("make", "games.pgn", "--plies", 1, "--out", path, "--force").out
    assert "would be empty" in book("make", "games.pgn", "--min-games", 9, "--out", path, "--force", status=1).err


def test_records_of_two_games_do_not_mix_and_are_never_overwritten(book, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES, encoding="ascii")
    (tmp_path / "bario.txt").write_text("startpos moves 2h7hR\n", encoding="ascii")
    with pytest.raises(UsageError, match=r"bario\.txt: it is bario, and the games before it are shogi"):
        book("make", "games.pgn", "bario.txt", "--out", "b")
    assert "positions" in book("make", "games.pgn", "bario.txt", "--keep-going", "--out", "b", status=1).out
    with pytest.raises(UsageError, match="one of the files to read"):
        book("make", "games.pgn", "--out", "./games.pgn")
