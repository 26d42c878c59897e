"""No command destroys a file."""

import os
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest

from henka.adapters import analyse, convert
from henka.adapters.book import command as book
from henka.adapters.common.arguments import UsageError
from henka.adapters.common.output import Output
from tests.driver import HENKA, PATIENCE
from tests.engine.records.support import CSA, KIF

RELEASE = Path(__file__).parents[2] / "data/release-0.1.0"
COMMANDS = [
    "convert g.kif --to pgn",
    "analyse g.kif --nodes 100 --to pgn",
    "book make g.kif",
    "book make --variant shogi --nodes 10 --positions 1",
    "book openings --shipped",
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RELEASE / "match", "m")
    shutil.copytree(RELEASE / "training", "t")
    for name, text in {"g.kif": KIF, "a.csa": CSA, "g.csa": CSA, "old.pgn": "old"}.items():
        Path(name).write_bytes(text.encode())


def run(line):
    command, *words = line.split()
    return {"convert": convert, "analyse": analyse, "book": book}[command].main(words)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refuses(line, cause):
    before = everything()
    with pytest.raises(UsageError, match=cause):
        run(line)
    assert everything() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_only_force_replaces_a_file(command):
    refuses(f"{command} --out old.pgn", "old.pgn exists.*--force")
    assert run(f"{command} --out old.pgn --force") == 0
    assert len(Path("old.pgn").read_bytes()) > 30


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["m/games.jsonl", "t/../m/Games.pgn", "t/best.nnue", "t/generation-1/games.bin"])
def test_not_even_force_replaces_the_file_of_a_run(command, name):
    refuses(f"{command} --out {name} --force", "one of the files of the (match|training run)")


def test_other_files_beside_a_match_are_the_users():
    assert run("convert m --out m/all.pgn") == run("convert m --out m/all.pgn --force") == 0


@pytest.mark.skipif(os.name == "nt", reason="a link takes a privilege on Windows")
def test_a_link_stands_for_its_file():
    for link, target in {"a.pgn": "old.pgn", "b.pgn": "m/games.pgn", "c.kif": "g.kif"}.items():
        Path(link).symlink_to(target)
    refuses("convert g.kif --out b.pgn --force", "files of the match")
    refuses("convert g.kif --out c.kif --force", "files to read")
    assert run("convert g.kif --out a.pgn --force") == 0
    assert Path("old.pgn").read_bytes().startswith(b"[Event")


def test_a_folder_is_refused_before_its_first_file():
    refuses("convert a.csa g.csa --to kif --out .", "g.kif exists")
    refuses("analyse a.csa g.csa --to kif --out .", "g.kif exists")


def test_stdin_counts_as_a_file_to_read():
    with open("g.kif", "rb") as file:
        done = subprocess.run([HENKA, "convert", "-", "--out", "g.kif", "--force"], stdin=file, capture_output=True)
    assert (done.returncode, b"one of the files to read" in done.stderr) == (2, True)


def test_a_file_that_appears_during_the_work_stays():
    output = Output(Path("new"), force=False)
    Path("new").write_bytes(b"theirs")
    with pytest.raises(UsageError, match="new exists"):
        output.write(["ours"])
    assert Path("new").read_bytes() == b"theirs"


def test_a_search_extends_only_its_own_book_and_journal():
    search = f"{COMMANDS[3]} --out b"
    assert run(search) == run(f"{search} --positions 2") == run("book make g.kif --out b --force") == 0
    refuses(search, "b exists")
    Path("c.journal").write_bytes(b"Dear diary")
    with pytest.raises(UsageError, match="no journal of a book"):
        run(f"{COMMANDS[3]} --out c")
    assert Path("c.journal").read_bytes() == b"Dear diary"


def test_ctrl_c_leaves_the_old_review():
    Path("games.txt").write_bytes(b"4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b\nstartpos moves 7g7f\n")
    before = everything()
    words = ["analyse", "games.txt", "--depth", "99", "--out", "old.pgn", "--force"]
    child = pexpect.spawn(str(HENKA), words, timeout=PATIENCE)
    child.expect("average loss")
    child.sendintr()
    child.expect(pexpect.EOF)
    child.close()
    assert (child.exitstatus, everything()) == (130, before)
