import gzip
import os
import subprocess
from xml.etree import ElementTree

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.convert import main
from henka.engine.records import parse_records, read_records
from tests.adapters.match.support import fake, games, quick
from tests.driver import HENKA
from tests.engine.records.support import CSA, KIF, PGN, SHOGI, read

MAIN_LINE = "position startpos moves 7g7f 3c3d 8h2b+ 3a2b B*4e\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.kif").write_bytes(KIF.encode("cp932"))
    (tmp_path / "two.csa").write_bytes(f"{CSA}/\n{CSA}".encode())
    (tmp_path / "bario.pgn").write_bytes(PGN.encode())
    (tmp_path / "bad.txt").write_bytes(b"startpos 7g7f\nstartpos 7g7e\nstartpos 2g2f\n")


def test_games_go_to_stdout_and_each_warning_once_to_stderr(capsys):
    assert main(["game.kif", "--to", "usi", "game.kif"]) == 0
    out, err = capsys.readouterr()
    assert (out, err.count("henka: warning: USI cannot hold variations\n")) == (MAIN_LINE * 2, 1)


def test_a_pipe_gets_utf8_whatever_the_locale():
    command = [HENKA, "convert", "-", "--to", "kif"]
    done = subprocess.run(
        command, input=KIF.encode("cp932"), capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, done.stderr, read(done.stdout.decode())) == (0, b"", read(KIF))


def test_the_suffix_gives_format_and_encoding(tmp_path):
    assert main(["game.kif", "--out", "new/a.kifu"]) == main(["new/a.kifu", "--out", "b.kif"]) == 0
    assert read((tmp_path / "new/a.kifu").read_bytes().decode()) == read(KIF)
    assert read((tmp_path / "b.kif").read_bytes().decode("cp932")) == read(KIF)


def test_a_folder_gets_a_file_for_each_game_and_keeps_the_originals(tmp_path):
    assert main(["game.kif", "two.csa", "--to", "kif", "--out", "."]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.kif")) == [
        "game (2).kif",
        "game.kif",
        "two-1.kif",
        "two-2.kif",
    ]
    assert (tmp_path / "game.kif").read_bytes() == KIF.encode("cp932")
    assert [record.moves for record in read_records("two-2.kif")] == [read(CSA).moves]


def test_moves_that_fit_shogi_are_shogi_for_its_formats(tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes(b"7g7f")
    assert main(["a.txt", "--to", "csa"]) == 0
    assert "+7776FU" in capsys.readouterr().out


def test_a_match_folder(tmp_path, capsys):
    from henka.adapters.match.cli.command import main as match

    assert match(["--variant", "more10", *fake("a"), *fake("b"), *quick(tmp_path / "match", 2, 1)]) == 0
    capsys.readouterr()
    with (tmp_path / "match/games.jsonl").open("ab") as journal:
        played = games(tmp_path / "match")
        journal.write(b'{"game": 3, "torn')
    assert main(["match", "--to", "pgn"]) == 0
    converted = list(parse_records(capsys.readouterr().out))
    told = [(each.first, each.start, each.moves, each.ending.result, each.ending.reason) for each in converted]
    assert told == [tuple(game[key] for key in ("first", "start", "moves", "result", "reason")) for game in played]
    assert [each.plies for each in converted] == [each.plies for each in read_records("match/games.pgn")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("game.kif", "name a format with --to"),
        ("missing.kif --to usi", "cannot read missing.kif: No such file"),
        ("game.kif --to sfen --ply 6", "game.kif: --ply is 6, but the game has only 5"),
        ("game.kif --to usi --ply 1", "--ply goes with"),
        ("two.csa --out a.svg", "an SVG file holds one position"),
        ("*.csv --to usi", "no file matches"),
        ("game.kif --out a.pgn.gz", "writes no compressed file"),
        ("game.kif --to usi --encoding rot13", "encoding 'rot13' is unknown"),
        ("game.kif --to usi --encoding utf-8", "game.kif: it is not text in utf-8"),
        ("bad.txt --out old.pgn --force", "bad.txt, line 2: move 1: illegal move 7g7e"),
        ("old.pgn --to usi", "old.pgn: there is no position and no move"),
        ("bario.pgn --to kif", "bario.pgn: KIF holds only shogi, not bario"),
        ("game.kif --to csa --out old.pgn", "--to csa does not go with"),
        ("game.kif --out ./game.kif", "is one of the files to read"),
        ("game.kif --out bad.txt/a.kif", "bad.txt is not a folder"),
    ],
)
def test_a_wrong_call_names_its_cause_and_changes_no_file(tmp_path, arguments, cause):
    (tmp_path / "old.pgn").write_bytes(b"\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UsageError, match=cause):
        main(arguments.split())
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_patterns_folders_and_compressed_files(tmp_path, capsys):
    (tmp_path / "d/deep").mkdir(parents=True)
    games = {
        "10.USI": "2g2f",
        "2.usi": "7g7f",
        "[a].usi": "1g1f",
        "deep/a.usi.gz": "5g5f",
        "notes.txt": "?",
        ".a.usi": "?",
    }
    for name, move in games.items():
        content = f"startpos moves {move}".encode()
        (tmp_path / "d" / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)

    def moves(name):
        assert main([name, "--to", "usi"]) == 0
        return " ".join(capsys.readouterr().out.split()[3::4])

    assert (moves("d"), moves("d/[0-9]*"), moves("d/[a].usi")) == ("7g7f 2g2f 1g1f 5g5f", "7g7f 2g2f", "1g1f")
    assert main(["d/**/*.gz", "--to", "csa", "--out", "new"]) == 0
    assert os.listdir("new") == ["a.csa"]
    with pytest.raises(UsageError, match="one of the files to read"):
        main(["d", "--out", "d/2.usi", "--force"])
    (tmp_path / "empty").mkdir()
    with pytest.raises(UsageError, match="empty holds no match, and no file"):
        main(["empty", "--to", "usi"])


@pytest.mark.parametrize(
    ("text", "name", "encoding", "flags", "note"),
    [
        ('[White "{}"]\n\n1. c3c4 *', "Gómez", "cp1252", [], ""),
        ('[White "{}"]\n\n1. c3c4 *', "Müller", "cp1252", [], ""),
        ('[White "{}"]\n\n1. c3c4 *', "羽生善治", "cp932", [], "Shift-JIS"),
        ('[Sente "{}"]\n\n1.P7g-7f', "山田太郎", "cp932", [], ""),
        ("V2.2\nN+{}\nPI\n+\n", "升田幸三", "euc_jp", [], "EUC-JP"),
        ("startpos\n", "", "ascii", [], ""),
        ("V2.2\nN+{}\nPI\n+\n", "森", "cp932", [], ""),
        ("V2.2\nN+{}\nPI\n+\n", "ポナンザ", "utf-8", [], ""),
        ("V2.2\nN+{}\nPI\n+\n", "Иванов", "cp1251", ["--encoding", "cp1251"], ""),
    ],
)
def test_a_name_tells_the_encoding_and_an_unusual_one_is_named(tmp_path, capsys, text, name, encoding, flags, note):
    (tmp_path / "a").write_bytes(text.format(name).encode(encoding))
    assert main(["a", "--to", "pgn", *flags]) == 0
    out, err = capsys.readouterr()
    assert (read(out).first, bool(err), note in err) == (name, bool(note), True)


def test_positions(tmp_path, capsys):
    board = read(KIF).board()
    assert main(["game.kif", "two.csa", "--to", "sfen"]) == main(["game.kif", "--to", "sfen", "--ply", "0"]) == 0
    assert capsys.readouterr().out.splitlines() == [board.sfen(), *[read(CSA).board().sfen()] * 2, SHOGI]
    board.pop()
    assert main(["game.kif", "--ply", "4", "--out", "a.svg"]) == main(["two.csa", "--to", "svg", "--out", "d"]) == 0
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == board.svg()
    assert sorted(os.listdir("d")) == ["two-1.svg", "two-2.svg"]
    assert main(["game.kif", "--out", "a.sfen"]) == main(["game.kif", "--to", "sfen", "--ply", "0", "--out", "b.sfen"])
    assert [(tmp_path / name).read_text() for name in ("a.sfen", "b.sfen")] == [MAIN_LINE, f"{SHOGI}\n"]


def test_a_composed_problem_is_drawn(tmp_path, capsys):
    (tmp_path / "a.csa").write_bytes(b"P-11OU21FU22FU\n+\n")
    assert main(["a.csa", "--to", "svg"]) == 0
    assert ElementTree.fromstring(capsys.readouterr().out).tag.endswith("svg")


def test_keep_going(capsys):
    assert main(["bad.txt", "missing", "game.kif", "--to", "usi", "--keep-going"]) == 1
    out, err = capsys.readouterr()
    assert out == f"position startpos moves 7g7f\nposition startpos moves 2g2f\n{MAIN_LINE}"
    assert err.count("henka: error: ") == 2
