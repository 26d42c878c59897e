"""The site's Python, without a browser. A dictionary stands for the database."""

import json
import subprocess
import sys

import pytest

from henka.adapters.web.site.host import Host
from tests.adapters.web.support import game_of


class Tab:
    def __init__(self, folder, database):
        self.host, self.database, self.body = Host(str(folder)), database, folder.with_suffix(".body")

    def ask(self, name, *, is_stored=True, **question):
        for key in json.loads(self.host.catch_up(json.dumps(list(self.database)))):
            self.host.take(json.dumps([key, self.database[tuple(key)]]))
        self.body.write_text(json.dumps(question))
        answer = json.loads(self.host.answer(name, "{}", str(self.body), print, lambda: False))
        changes = json.loads(self.host.changes())
        if is_stored:
            for key in changes["gone"]:
                del self.database[tuple(key)]
            self.database |= {tuple(key): record for key, record in changes["new"]}
        return json.loads(answer["body"])

    def keep(self, moves, writer="one", **change):
        return self.ask("keep", writer=writer, count=len(moves), game=game_of("shogi", moves), **change)

    def lengths(self, **filters):
        games = self.ask("library", variant="", kinds=["game"], page=1, size=9, **filters)["games"]
        return sorted(game["plies"] for game in games)


@pytest.fixture
def tabs(tmp_path):
    database = {}
    return Tab(tmp_path / "one", database), Tab(tmp_path / "other", database)


def test_two_tabs_share_their_games_and_overwrite_nothing_unseen(tabs):
    one, other = tabs
    receipt = one.keep("7g7f")
    other.keep("7g7f 3c3d 2g2f", "other", **receipt)
    assert one.lengths() == [3]
    assert one.keep("7g7f 8c8d", **receipt)["id"] != receipt["id"]
    other.ask("delete", id=receipt["id"])
    assert (one.lengths(), one.lengths(inBin=True)) == ([2], [3])
    one.ask("restore", id=receipt["id"])
    assert (other.lengths(), len(one.database)) == ([2, 3], 2)


def test_a_change_that_another_tab_has_delivered_makes_no_copy(tabs):
    one, other = tabs
    receipt = one.keep("7g7f")
    other.keep("7g7f 3c3d", **receipt)
    one.keep("7g7f 3c3d 2g2f", **receipt)
    assert other.lengths() == [3]


def test_what_the_database_has_refused_does_not_seem_kept(tabs):
    one, _ = tabs
    receipt = one.keep("7g7f")
    one.keep("7g7f 3c3d", is_stored=False, **receipt)
    one.keep("2g2f 3c3d 2f2e", "new", is_stored=False)
    one.ask("delete", is_stored=False, id=receipt["id"])
    assert (one.lengths(), one.lengths(inBin=True)) == ([1], [])
    one.keep("7g7f 3c3d", **receipt)
    assert one.lengths() == [2]


def test_the_first_format_of_the_database_is_read(tabs):
    one, _ = tabs
    text = '[Variant "shogi"]\n[HenkaFormat "1"]\n[HenkaKind "game"]\n\n1. c3c4 *\n'
    record = {"text": text, "changed": 1_767_000_000_000, "lastWrite": ["writer", 1, "revision"]}
    one.database["2026-01-02-030405-shogi-game-0123456789ab.pgn", "token"] = record
    assert one.lengths() == [1]


def test_what_needs_a_machine_is_refused_in_words(tabs):
    one, _ = tabs
    assert "your own machine" in one.ask("match")["error"]
    assert "henka play --engine" in one.ask("move", variant="shogi", start="startpos", moves=[], level=7)["error"]


def test_it_imports_nothing_that_the_site_lacks():
    code = (
        "import sys; known = set(sys.modules); import henka.adapters.web.site.host; print(*sys.modules.keys() - known)"
    )
    imported = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True).stdout
    foreign = [name for name in imported.split() if name.partition(".")[0] not in sys.stdlib_module_names]
    shipped = ("henka.engine", "henka.adapters.web", "_cython", "cython_runtime")
    assert {name for name in foreign if not name.startswith(shipped)} <= {"henka", "henka.adapters"}
